//! Holds the registers to their rules, cycle by cycle, from the traffic on the ports alone.

use std::collections::VecDeque;

use super::RunScoreboard;
use super::csr_pipe_scoreboard::CsrPipeScoreboard;
use super::register_file::RegisterFile;
use crate::design::ports::INTERRUPT;
use crate::design::registers::Register;
use crate::design::{Csr, Design};
use crate::sim::interface::{AvalonMm, BusKind, BusPort, Traffic, Wire, kernel_wire};
use crate::sim::{Circuit, Error, Model};

const MAX_READ_LATENCY: u64 = 2;

pub struct RegisterScoreboard {
    pub file: RegisterFile,
    pub interrupt: Option<Wire>,
    word_bytes: u64,
    globals: Vec<Global>,
    pipes: Vec<CsrPipeScoreboard>,
    reads: VecDeque<Read>,
    /// On this bus the shell also promises a pace.
    avalon_mm: Option<AvalonMm>,
    read_latency: Option<u64>,
    cycle: u64,
}

/// With the kernels' ports that show it and that write it.
struct Global {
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
    pub fn new(design: &Design, csr: &Csr, model: &Model, bus: &BusPort) -> Result<Self, Error> {
        let wire = |kernel: usize, port: &str| kernel_wire(model, &design.kernels[kernel], port);
        let pipes = design.csr_ends().map(|end| CsrPipeScoreboard::new(design, end, model));
        let mut globals = Vec::new();
        for global in &design.globals {
            let views = global.readers.iter().map(|&reader| wire(reader, &global.port()));
            let write = match global
                .writer
                .map(|writer| global.write_ports().map(|port| wire(writer, &port)))
            {
                Some([strobe, data]) => Some([strobe?, data?]),
                None => None,
            };
            globals.push(Global {
                register: global.register.clone(),
                views: views.collect::<Result<_, _>>()?,
                write,
            });
        }
        Ok(Self {
            file: RegisterFile::new(design, csr),
            interrupt: design.has_interrupt().then(|| Wire::bind(model, INTERRUPT)).transpose()?,
            word_bytes: csr.word_bytes,
            globals,
            pipes: pipes.collect::<Result<_, _>>()?,
            reads: VecDeque::new(),
            avalon_mm: match &bus.0 {
                BusKind::AvalonMm(bus) => Some((**bus).clone()),
                BusKind::Axi4Lite(_) => None,
            },
            read_latency: None,
            cycle: 0,
        })
    }

    pub fn reset(&mut self) {
        self.file.reset();
        self.reads.clear();
    }

    pub fn sample_in_reset(&self, circuit: &Circuit) -> Result<(), String> {
        match &self.avalon_mm {
            Some(AvalonMm { waitrequest, .. }) if !waitrequest.is_high(circuit)? => Err(format!(
                "{} is low during reset, so a command would be lost",
                waitrequest.label()
            )),
            _ => Ok(()),
        }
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
        self.pipes.iter().try_for_each(|pipe| pipe.judge(&self.file, traffic, circuit))?;
        self.globals.iter().try_for_each(|Global { register, views, .. }| {
            views.iter().try_for_each(|view| {
                view.expect_words(circuit, self.file.value(register), "its register holds")
            })
        })
    }

    /// Moves on as the coming edge will. The host writes last, so its bytes win.
    pub fn advance(&mut self, traffic: &Traffic, circuit: &Circuit) -> Result<(), String> {
        self.pipes.iter().try_for_each(|pipe| pipe.advance(&mut self.file, traffic, circuit))?;
        for Global { register, write, .. } in &self.globals {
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
                bus.waitrequest.label()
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
                bus.readdatavalid.label()
            )),
        }
    }
}
