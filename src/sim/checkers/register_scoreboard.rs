//! Holds the registers to their rules, cycle by cycle, from the traffic on the ports alone.

use std::ops::Range;

use super::RunScoreboard;
use super::csr_pipe_scoreboard::CsrPipeScoreboard;
use super::register_file::RegisterFile;
use crate::Design;
use crate::design::ports::INTERRUPT;
use crate::design::registers::Register;
use crate::sim::interface::{Command, Traffic, Wire, kernel_wire};
use crate::sim::roster::{Member, Roster};
use crate::sim::{Circuit, Error, Model, Port};
use crate::spec::csr::Settings;

/// Its traffic is that of the inner bus, so a board's window is already undone.
pub struct RegisterScoreboard {
    pub file: RegisterFile,
    pub interrupt: Option<Wire>,
    globals: Roster<Global>,
    pipes: Roster<CsrPipeScoreboard>,
}

/// With the kernels' ports that show it and that write it.
struct Global {
    register: Register,
    views: Vec<Wire>,
    /// Strobe and data.
    write: Option<[Wire; 2]>,
}

impl RegisterScoreboard {
    pub fn new(design: &Design, csr: Settings, model: &Model) -> Result<Self, Error> {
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
            globals: Roster::new(globals),
            pipes: Roster::new(pipes.collect::<Result<_, _>>()?),
        })
    }

    pub fn reset(&mut self, is_by_software: bool) {
        if is_by_software {
            self.file.reset_by_software()
        } else {
            self.file.reset()
        }
        self.pipes.rouse_all();
        self.globals.rouse_all();
    }

    /// Call it before `judge`, with the bytes that a write touches.
    pub fn notice_write(&mut self, bytes: &Range<u64>) {
        self.pipes.notice_access(bytes);
        self.globals.notice_access(bytes);
    }

    /// What a read in this cycle should give.
    pub fn answer<'r>(&self, read: Command, runs: impl Iterator<Item = &'r RunScoreboard>) -> u64 {
        runs.fold(self.file.read(read.word), |word, runs| word | runs.answer(read))
    }

    /// Judges this cycle, before any scoreboard has moved on from it.
    pub fn judge(
        &mut self,
        traffic: &Traffic,
        any_is_done: bool,
        circuit: &Circuit,
    ) -> Result<(), String> {
        if let Some(interrupt) = &self.interrupt {
            interrupt.expect_level(circuit, any_is_done)?;
        }
        self.pipes.notice_changes(circuit);
        self.globals.notice_changes(circuit);
        self.pipes.sample(|pipe| pipe.judge(&self.file, traffic, circuit))?;
        self.globals.sample(|Global { register, views, .. }| {
            views.iter().try_for_each(|view| {
                view.expect_words(circuit, self.file.value(register), "its register holds")
            })
        })
    }

    /// Moves on as the coming edge will. The host writes last, so its bytes win.
    pub fn advance(&mut self, traffic: &Traffic, circuit: &Circuit) -> Result<(), String> {
        self.pipes.sample(|pipe| pipe.advance(&mut self.file, traffic, circuit))?;
        self.globals.sample(|Global { register, write, .. }| {
            if let Some([strobe, data]) = write
                && strobe.is_high(circuit)?
            {
                self.file.store(register, data.words(circuit)?);
            }
            Ok(())
        })?;
        traffic.write.into_iter().for_each(|write| self.file.write(write));
        self.pipes.end_cycle(circuit);
        self.globals.end_cycle(circuit);
        Ok(())
    }
}

impl Member for Global {
    fn ports(&self) -> Vec<Port> {
        self.views.iter().chain(self.write.iter().flatten()).map(|wire| wire.port).collect()
    }

    fn addresses(&self) -> Option<Range<u64>> {
        Some(self.register.address..self.register.end())
    }

    fn is_busy(&self, circuit: &Circuit) -> bool {
        self.write.as_ref().is_some_and(|[strobe, _]| strobe.is_raised(circuit))
    }
}
