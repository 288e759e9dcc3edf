//! Holds the registers to their rules, cycle by cycle, from the traffic on the ports alone.

use std::collections::VecDeque;

use super::{AvalonMmChecker, KernelChecker};
use crate::csr::{REGISTER_BYTES, Status};
use crate::design::pipe::Side;
use crate::design::ports::INTERRUPT;
use crate::design::{Csr, Design};
use crate::sim::interface::{AvalonSt, Command, Wire};
use crate::sim::signals::{hex, words_of};
use crate::sim::{Circuit, Error, Model};

const MAX_READ_LATENCY: u64 = 2;

pub struct RegisterScoreboard {
    csr: Csr,
    interrupt: Wire,
    kernels: Vec<KernelRegisters>,
    pipes: Vec<CsrPipe>,
    /// Every byte as the host last wrote it.
    written: Vec<u8>,
    /// Each read that awaits its data: its byte address, its cycle, and the right answer.
    reads: VecDeque<(u64, u64, u64)>,
    read_latency: Option<u64>,
    cycle: u64,
}

#[derive(Default)]
struct KernelRegisters {
    base: u64,
    arg_addresses: Vec<u64>,
    /// The bytes of `written` that hold the arguments, as they stood when the latest run was let go.
    launched: Vec<u8>,
    runs: Runs,
}

#[derive(Clone, Copy, Default)]
struct Runs {
    /// Starts that were accepted and are not yet done: the one that runs, and one that waits.
    outstanding: u8,
    start_is_due: bool,
    unread_finishes: u64,
}

struct CsrPipe {
    side: Side,
    address: u64,
    /// At the kernel.
    stream: AvalonSt,
    /// The latest beat from the kernel.
    latest: Vec<u64>,
}

impl RegisterScoreboard {
    /// `kernel_end` gives the kernel's side of a csr pipe, by the pipe's index.
    pub fn new(
        design: &Design,
        csr: &Csr,
        model: &Model,
        kernel_end: impl Fn(usize) -> Option<AvalonSt>,
    ) -> Result<Self, Error> {
        let kernels = design.kernels.iter().map(|kernel| KernelRegisters {
            base: kernel.base,
            arg_addresses: kernel.args.iter().map(|arg| arg.address).collect(),
            launched: vec![0; kernel.args.iter().map(|arg| arg.ty.bytes()).sum()],
            runs: Runs::default(),
        });
        let pipes = design.pipes.iter().enumerate().filter_map(|(index, pipe)| {
            let (end, stream) = (pipe.csr_end()?, kernel_end(index)?);
            Some(CsrPipe {
                side: end.side,
                address: end.address,
                latest: vec![0; stream.data.port.words().len()],
                stream,
            })
        });
        Ok(Self {
            csr: csr.clone(),
            interrupt: Wire::bind(model, INTERRUPT)?,
            kernels: kernels.collect(),
            pipes: pipes.collect(),
            written: vec![0; csr.span() as usize],
            reads: VecDeque::new(),
            read_latency: None,
            cycle: 0,
        })
    }

    pub fn reset(&mut self) {
        self.kernels.iter_mut().for_each(|kernel| kernel.runs = Runs::default());
        self.pipes.iter_mut().for_each(|pipe| pipe.latest.fill(0));
        self.written.fill(0);
        self.reads.clear();
    }

    /// Call it after the checkers. It judges this cycle, then moves on as the coming edge will.
    pub fn sample<'k>(
        &mut self,
        bus: &AvalonMmChecker,
        kernels: impl Iterator<Item = &'k KernelChecker>,
        circuit: &Circuit,
    ) -> Result<(), String> {
        self.check_bus(bus, circuit)?;
        let is_due = self.kernels.iter().any(|kernel| kernel.runs.unread_finishes > 0);
        if self.interrupt.is_high(circuit)? != is_due {
            return Err(format!(
                "{} is {}, but should be {}",
                self.interrupt.label,
                level(!is_due),
                level(is_due)
            ));
        }
        if let Some(read) = bus.accepted.filter(|command| command.writedata.is_none()) {
            self.reads.push_back((read.word * self.csr.word_bytes, self.cycle, self.answer(read)));
        }
        for (registers, checker) in self.kernels.iter_mut().zip(kernels) {
            registers.check(checker, circuit)?;
            registers.advance(
                &self.csr,
                bus.accepted,
                checker.ports.done.is_high(circuit)?,
                &self.written,
            );
        }
        for pipe in &mut self.pipes {
            pipe.sample(&self.written, circuit)?;
        }
        if let Some(Command { word, byteenable, writedata: Some(data) }) = bus.accepted {
            for lane in (0..self.csr.word_bytes).filter(|lane| byteenable >> lane & 1 == 1) {
                self.written[(word * self.csr.word_bytes + lane) as usize] =
                    (data >> (8 * lane)) as u8;
            }
        }
        self.cycle += 1;
        Ok(())
    }

    fn check_bus(&mut self, checker: &AvalonMmChecker, circuit: &Circuit) -> Result<(), String> {
        let bus = &checker.bus;
        if bus.waitrequest.is_high(circuit)? {
            return Err(format!(
                "{} is high, but the shell takes a command every cycle",
                bus.waitrequest.label
            ));
        }
        let Some(&(address, asked, right)) = self.reads.front() else { return Ok(()) };
        let latency = self.cycle - asked;
        match bus.response(circuit)? {
            None if latency < self.read_latency.unwrap_or(MAX_READ_LATENCY) => Ok(()),
            Some(data) if latency == *self.read_latency.get_or_insert(latency) => {
                self.reads.pop_front();
                if data != right {
                    return Err(format!(
                        "a read of the word at {address:#x} gives {data:#x}, but should give {right:#x}"
                    ));
                }
                Ok(())
            }
            _ => Err(format!(
                "{} does not follow each read by a fixed 1 or 2 cycles",
                bus.readdatavalid.label
            )),
        }
    }

    fn answer(&self, read: Command) -> u64 {
        let (version, address) = (self.csr.version, read.word * self.csr.word_bytes);
        let block = &self.kernels
            [self.kernels.partition_point(|kernel| kernel.base <= address).saturating_sub(1)];
        let Runs { outstanding, unread_finishes, .. } = block.runs;
        if address == block.base + version.status {
            let status = Status {
                version: version.number,
                done: unread_finishes > 0,
                busy: outstanding == 2,
                running: outstanding > 0,
            };
            return status.to_bits().into();
        }
        if address == block.base + version.finish_counter {
            let is_upper_half_only =
                read.byteenable != 0 && read.byteenable.trailing_zeros() as usize >= REGISTER_BYTES;
            let count = unread_finishes.min((1 << self.csr.finish_counter_bits) - 1);
            return if is_upper_half_only { count << (8 * REGISTER_BYTES) } else { count };
        }
        let word_of = |pipe: &CsrPipe| {
            pipe.latest
                .get((address.checked_sub(pipe.address)? / self.csr.word_bytes) as usize)
                .copied()
        };
        self.pipes.iter().find_map(word_of).unwrap_or(0)
    }
}

impl KernelRegisters {
    fn check(&self, checker: &KernelChecker, circuit: &Circuit) -> Result<(), String> {
        let (start, is_due) = (&checker.ports.start, self.runs.start_is_due);
        if start.is_high(circuit)? != is_due {
            return Err(format!(
                "{} is {}, but should be {}",
                start.label,
                level(!is_due),
                level(is_due)
            ));
        }
        for (arg, address) in checker.ports.args.iter().zip(&self.arg_addresses).filter(|_| is_due)
        {
            compare(arg, &self.launched[(address - self.arg_addresses[0]) as usize..], circuit)?;
        }
        Ok(())
    }

    fn advance(&mut self, csr: &Csr, accepted: Option<Command>, done: bool, written: &[u8]) {
        let at = |offset: u64| {
            accepted.filter(|command| command.word * csr.word_bytes == self.base + offset)
        };
        let start_written = at(csr.version.start).is_some_and(|write| {
            write.writedata.is_some_and(|data| data & write.byteenable & 1 == 1)
        });
        let counter_read =
            at(csr.version.finish_counter).is_some_and(|command| command.writedata.is_none());

        let runs = &mut self.runs;
        let run_goes_on = runs.outstanding > 0 && !done;
        // The finish frees its slot before this cycle's start looks for one.
        runs.outstanding = (runs.outstanding - u8::from(done) + u8::from(start_written)).min(2);
        runs.start_is_due = !run_goes_on && runs.outstanding > 0;
        runs.unread_finishes =
            if counter_read { 0 } else { runs.unread_finishes } + u64::from(done);
        if let Some(&first) = self.arg_addresses.first().filter(|_| runs.start_is_due) {
            let length = self.launched.len();
            self.launched.copy_from_slice(&written[first as usize..][..length]);
        }
    }
}

impl CsrPipe {
    fn sample(&mut self, written: &[u8], circuit: &Circuit) -> Result<(), String> {
        let AvalonSt { data, valid, ready, .. } = &self.stream;
        let ours = if self.side == Side::Entering { valid } else { ready };
        if !ours.is_high(circuit)? {
            return Err(format!("{} is low, but a csr pipe with no flag never blocks", ours.label));
        }
        match self.side {
            Side::Entering => compare(data, &written[self.address as usize..], circuit)?,
            Side::Leaving if valid.is_high(circuit)? => {
                self.latest.copy_from_slice(data.words(circuit)?)
            }
            Side::Leaving => {}
        }
        Ok(())
    }
}

/// A wire must show the bytes that the host wrote, less their padding.
fn compare(wire: &Wire, written: &[u8], circuit: &Circuit) -> Result<(), String> {
    let found = wire.words(circuit)?;
    let masked =
        |(index, word)| if index + 1 == found.len() { word & wire.port.top_mask() } else { word };
    let right = || words_of(written).take(found.len()).enumerate().map(masked);
    if !right().eq(found.iter().copied()) {
        return Err(format!(
            "{} is {}, but the host wrote {}",
            wire.label,
            hex(found.iter().copied()),
            hex(right())
        ));
    }
    Ok(())
}

fn level(is_high: bool) -> &'static str {
    if is_high { "high" } else { "low" }
}
