//! Holds a reset at each level, with all else unknown. This finds its polarity also where it passes
//! through a synchroniser or other logic.

use super::{Trial, clock_or_reset, compile};
use crate::engine::power_on::{Adjustable, Register};
use crate::engine::signals::RESET;
use crate::import::draft::Draft;
use crate::import::module::Module;
use crate::import::port::Port;
use crate::import::recognise::vocabulary::ENABLE;
use crate::verilog::ir::Direction;
use crate::verilog::logic::Word;

/// Enough for a reset to pass through a synchroniser and a tree of registers.
const CYCLES: usize = 16;

/// How many registers only its low level holds at a known value, and how many only its high level.
/// `idle` has each reset, with the level at which it is thought to do nothing.
pub fn held_registers(
    module: &Module,
    draft: &Draft<'_>,
    reset: &Port,
    idle: &[(&Port, bool)],
) -> Option<[u32; 2]> {
    let idle_level = |port: &Port| {
        let (_, level) = idle.iter().find(|(other, _)| other.name == port.name)?;
        Some(u8::from(*level).to_string())
    };
    let design = compile(module, |port| match clock_or_reset(draft, port).or(idle_level(port)) {
        _ if port.name == reset.name => RESET.into(),
        Some(value) => value,
        None if port.is_input_bit() && port.has(ENABLE) => "1".into(),
        // The engine does not list a register that nothing reads.
        None if port.direction == Direction::Output => "watched[0]".into(),
        None => String::new(),
    })?;
    let (low, high) = (are_held(&design, false)?, are_held(&design, true)?);
    let count = |wanted| low.iter().zip(&high).filter(|&pair| pair == wanted).count() as u32;
    Some([count((&true, &false)), count((&false, &true))])
}

/// For each register, whether it ends up known and at rest.
fn are_held(design: &Adjustable, level: bool) -> Option<Vec<bool>> {
    let mut trial = Trial::new(design, Word::X)?;
    let mut after = |cycles| {
        (0..cycles).try_for_each(|_| trial.cycle(level, false).map(drop))?;
        Some(trial.simulator.registers())
    };
    let (before, now) = (after(CYCLES)?, after(1)?);
    let is_held = |register: &Register| {
        register.words.clone().all(|word| now[word].unknown == 0 && now[word] == before[word])
    };
    Some(design.registers.iter().map(is_held).collect())
}
