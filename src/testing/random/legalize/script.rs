//! A test that touches each part of the design, and passes with stubs for kernels.

use std::collections::BTreeSet;

use super::pipe::{Payload, Transfer};
use crate::testing::random::draft::Test;
use crate::testing::random::yaml::{Map, list};
use crate::value::Type;

/// The steps so far.
pub struct Script<'a> {
    draft: &'a Test,
    steps: Vec<Map>,
    /// How many values have been handed out, so that the next differs.
    values: usize,
    allow: BTreeSet<&'static str>,
}

impl<'a> Script<'a> {
    pub fn new(draft: &'a Test) -> Self {
        Self { draft, steps: Vec::new(), values: 0, allow: draft.allow.into_iter().collect() }
    }

    /// The stub of an autorun cluster keeps sending beats while it has input, or if it has no input
    /// pipe.
    pub fn allow_results(&mut self, are_read_by_kernel: bool) {
        self.allow.insert(if are_read_by_kernel { "unread_beats" } else { "extra_beats" });
    }

    fn step(&mut self, action: &'static str, body: impl std::fmt::Display) {
        self.steps.push(Map::default().with(action, body));
    }

    fn bytes(&mut self, ty: &Type) -> Vec<u8> {
        self.values += 1;
        self.draft.bytes.iter().copied().cycle().skip(self.values).take(ty.bytes()).collect()
    }

    fn value(&mut self, ty: &Type) -> String {
        written(ty, &self.bytes(ty))
    }

    pub fn launch(
        &mut self,
        kernel: &str,
        args: &[(&str, Type)],
        is_ndrange: bool,
        has_runs: bool,
    ) {
        let args = Vec::from_iter(args.iter().map(|(it, ty)| format!("{it}: {}", self.value(ty))));
        let values = Map::default()
            .maybe("args", (!args.is_empty()).then(|| format!("{{{}}}", args.join(", "))))
            .maybe("ndrange", is_ndrange.then(|| self.ndrange()));
        if !values.is_empty() {
            self.step("launch", Map::default().with("kernel", kernel).and(values));
        }
        if has_runs {
            self.step("launch", kernel);
            self.step("wait", kernel);
        }
    }

    fn ndrange(&self) -> Map {
        let each =
            |number: fn(&(u32, u32, u32)) -> u32| list(self.draft.ndrange.iter().map(number));
        (Map::default().with("global_size", each(|(groups, local, _)| groups * local)))
            .with("local_size", each(|&(_, local, _)| local))
            .with("global_offset", each(|&(.., offset)| offset))
    }

    pub fn memory(&mut self, kernel: &str, memory: &str, word_bits: u32, address_bits: u32) {
        let word = Type::Unsigned(word_bits);
        let last_word = (1u128 << address_bits) - word.bytes() as u128;
        let ty = self.draft.memory_type.clone().filter(|ty| ty.bytes() <= word.bytes());
        let contents = (Map::default().with("kernel", kernel).with("memory", memory))
            .with("address", format!("{last_word:#x}"))
            .maybe("type", ty.clone())
            .with("data", list([self.value(&ty.unwrap_or(word))]));
        self.step("load", &contents);
        self.step("compare", contents);
    }

    pub fn global(&mut self, name: &str, ty: &Type, access: Option<&str>, init: &[u8]) {
        let global = || Map::default().with("global", name);
        let shown = |bytes| written(ty, if access == Some("write") { &[0] } else { bytes });
        self.step("get", global().with("expect", shown(init)));
        if access != Some("read") {
            let bytes = self.bytes(ty);
            self.step("set", global().with("value", written(ty, &bytes)));
            self.step("get", global().with("expect", shown(&bytes)));
        }
    }

    pub fn pipe(&mut self, name: &str, payload: &Payload, transfer: &Transfer) {
        let (ty, symbol_bits) = (&payload.ty, payload.symbol_bits());
        // A spec has one way to write all of the NaNs, so a float might not survive reordering.
        if transfer.reverses_symbols && matches!(ty, Type::F32 | Type::F64) {
            return;
        }
        let sent = Vec::from_iter((0..self.draft.beats).map(|_| self.bytes(ty)));
        let kept = &sent[if transfer.keeps_only_the_last { sent.len() - 1 } else { 0 }..];
        let arrive = |beat: &Vec<u8>| match transfer.reverses_symbols {
            true => written(ty, &reversed_symbols(beat, ty.bits(), symbol_bits)),
            false => written(ty, beat),
        };
        let symbols = (ty.bits() / symbol_bits) as usize;
        let beats = (Map::default().with("pipe", name)).maybe(
            "empty",
            (payload.uses_empty == Some(true)).then(|| self.draft.empty.index(symbols)),
        );
        let data = list(sent.iter().map(|beat| written(ty, beat)));
        self.step("send", beats.clone().with("data", data));
        let packet =
            self.draft.packet.filter(|&is_checked| payload.packets == Some(true) || !is_checked);
        let data = list(kept.iter().map(arrive));
        self.step("expect", beats.with("data", data).maybe("packet", packet));
    }

    /// Bits 31:16 of a bus hold the version or a board's ID, whatever the layout and the writes.
    pub fn constant(&mut self, expected: u32) {
        let access = || Map::default().with("address", 2).with("bytes", 2);
        let value = self.value(&Type::Unsigned(16));
        self.step("write", access().with("value", value));
        self.step("read", access().with("expect", expected));
    }

    pub fn finish(mut self) -> Map {
        self.step("idle", self.draft.idle);
        (Map::default().with("name", "touches each part"))
            .maybe("timeout", self.draft.timeout)
            .maybe("allow", (!self.allow.is_empty()).then(|| list(&self.allow)))
            .with_list("steps", &self.steps)
    }
}

/// The value that these bytes make when they are repeated, as a spec writes it.
pub fn written(ty: &Type, pattern: &[u8]) -> String {
    let value = ty.decode(&pattern.repeat(ty.bytes())[..ty.bytes()]);
    match (ty, value.to_u64()) {
        (Type::Bool, Some(bit)) => (bit == 1).to_string(),
        (Type::Pointer, Some(address)) => format!("{address:#x}"),
        _ => value.to_string().replace("inf", ".inf").replace("NaN", ".nan"),
    }
}

fn reversed_symbols(beat: &[u8], bits: u32, symbol_bits: u32) -> Vec<u8> {
    let mut reversed = vec![0; beat.len()];
    for from in 0..bits {
        let to = bits - (from / symbol_bits + 1) * symbol_bits + from % symbol_bits;
        reversed[to as usize / 8] |= (beat[from as usize / 8] >> (from % 8) & 1) << (to % 8);
    }
    reversed
}
