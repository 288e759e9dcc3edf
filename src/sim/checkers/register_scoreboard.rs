//! Holds the registers to their rules, cycle by cycle, from the traffic on the ports alone.

use std::collections::VecDeque;

use super::RunScoreboard;
use super::register_file::RegisterFile;
use crate::design::pipe::{End, Side};
use crate::design::ports::INTERRUPT;
use crate::design::registers::Register;
use crate::design::{Csr, Design};
use crate::sim::interface::{AvalonMm, Traffic, Wire, kernel_wire};
use crate::sim::{Circuit, Error, Model};

const MAX_READ_LATENCY: u64 = 2;

pub struct RegisterScoreboard {
    pub file: RegisterFile,
    pub interrupt: Option<Wire>,
    word_bytes: u64,
    shared: Vec<Shared>,
    /// The shell's half of each csr pipe's handshake.
    always_high: Vec<Wire>,
    reads: VecDeque<Read>,
    /// On this bus the shell also promises a pace.
    avalon_mm: Option<AvalonMm>,
    read_latency: Option<u64>,
    cycle: u64,
}

/// A global or a csr pipe, with the kernels' ports that show it and that write it.
struct Shared {
    register: Register,
    views: Vec<Wire>,
    /// Strobe and data.
    write: Option<[Wire; 2]>,
}

/// A read that awaits its data.
struct Read {
    address: u64,
    cycle: u64,
    right: u64,
}

impl RegisterScoreboard {
    pub fn new(
        design: &Design,
        csr: &Csr,
        model: &Model,
        avalon_mm: Option<AvalonMm>,
    ) -> Result<Self, Error> {
        let wire = |kernel: usize, port: &str| kernel_wire(model, &design.kernels[kernel], port);
        let (mut shared, mut always_high) = (Vec::new(), Vec::new());
        for (pipe, end) in design.pipes.iter().filter_map(|pipe| Some((pipe, pipe.csr_end()?))) {
            let ((End::Kernel { kernel, port, .. }, _) | (_, End::Kernel { kernel, port, .. })) =
                (&pipe.from, &pipe.to)
            else {
                continue;
            };
            let [data, valid, ready] =
                ["data", "valid", "ready"].map(|role| wire(*kernel, &format!("{port}_{role}")));
            let (views, write, ours) = match end.side {
                Side::Entering => (vec![data?], None, valid?),
                Side::Leaving => (Vec::new(), Some([valid?, data?]), ready?),
            };
            shared.push(Shared { register: end.register, views, write });
            always_high.push(ours);
        }
        for global in &design.globals {
            let views = global.readers.iter().map(|&reader| wire(reader, &global.port()));
            let write = match global
                .writer
                .map(|writer| global.write_ports().map(|port| wire(writer, &port)))
            {
                Some([strobe, data]) => Some([strobe?, data?]),
                None => None,
            };
            shared.push(Shared {
                register: global.register.clone(),
                views: views.collect::<Result<_, _>>()?,
                write,
            });
        }
        Ok(Self {
            file: RegisterFile::new(design, csr),
            interrupt: design.has_interrupt().then(|| Wire::bind(model, INTERRUPT)).transpose()?,
            word_bytes: csr.word_bytes,
            shared,
            always_high,
            reads: VecDeque::new(),
            avalon_mm,
            read_latency: None,
            cycle: 0,
        })
    }

    pub fn reset(&mut self) {
        self.file.reset();
        self.reads.clear();
    }

    /// Judges this cycle, before any scoreboard has moved on from it.
    pub fn judge<'r>(
        &mut self,
        traffic: &Traffic,
        runs: impl Iterator<Item = &'r RunScoreboard> + Clone,
        circuit: &Circuit,
    ) -> Result<(), String> {
        self.check_pace(traffic, circuit)?;
        self.check_response(traffic)?;
        if let Some(interrupt) = &self.interrupt {
            interrupt.expect_level(circuit, runs.clone().any(RunScoreboard::has_done_bit))?;
        }
        if let Some(read) = traffic.read {
            let right = runs.fold(self.file.read(read.word), |word, runs| word | runs.answer(read));
            self.reads.push_back(Read {
                address: read.word * self.word_bytes,
                cycle: self.cycle,
                right,
            });
        }
        for wire in &self.always_high {
            if !wire.is_high(circuit)? {
                return Err(format!(
                    "{} is low, but a csr pipe with no flag never blocks",
                    wire.label
                ));
            }
        }
        self.shared.iter().try_for_each(|Shared { register, views, .. }| {
            views.iter().try_for_each(|view| {
                view.expect_words(circuit, self.file.value(register), "its register holds")
            })
        })
    }

    /// Moves on as the coming edge will. The host writes last, so its bytes win.
    pub fn advance(&mut self, traffic: &Traffic, circuit: &Circuit) -> Result<(), String> {
        for Shared { register, write, .. } in &self.shared {
            if let Some([strobe, data]) = write
                && strobe.is_high(circuit)?
            {
                self.file.store(register, data.words(circuit)?);
            }
        }
        traffic.write.into_iter().for_each(|write| self.file.write(write));
        self.cycle += 1;
        Ok(())
    }

    fn check_response(&mut self, traffic: &Traffic) -> Result<(), String> {
        if traffic.has_error {
            return Err("the bus reports an error, but every access is OKAY".into());
        }
        match traffic.readdata.and_then(|data| Some((data, self.reads.pop_front()?))) {
            Some((data, Read { address, right, .. })) if data != right => Err(format!(
                "a read of the word at {address:#x} gives {data:#x}, but should give {right:#x}"
            )),
            _ => Ok(()),
        }
    }

    fn check_pace(&mut self, traffic: &Traffic, circuit: &Circuit) -> Result<(), String> {
        let Some(bus) = &self.avalon_mm else { return Ok(()) };
        if bus.waitrequest.is_high(circuit)? {
            return Err(format!(
                "{} is high, but the shell takes a command every cycle",
                bus.waitrequest.label
            ));
        }
        let Some(latency) = self.reads.front().map(|read| self.cycle - read.cycle) else {
            return Ok(());
        };
        match traffic.readdata {
            None if latency < self.read_latency.unwrap_or(MAX_READ_LATENCY) => Ok(()),
            Some(_) if latency == *self.read_latency.get_or_insert(latency) => Ok(()),
            _ => Err(format!(
                "{} does not follow each read by a fixed 1 or 2 cycles",
                bus.readdatavalid.label
            )),
        }
    }
}
