//! The environment of the control bus: its host, its checker, and the scoreboards of the registers.

use super::kernel::KernelEnv;
use crate::board::{SEGMENT, through_window};
use crate::design::Design;
use crate::design::bus::{Agent, Space};
use crate::sim::harness::Attachment;
use crate::sim::protocols::bus::{BusChecker, BusHost, BusPort};
use crate::sim::protocols::transaction::{Command, Traffic};
use crate::sim::schedule::Schedule;
use crate::sim::scoreboards::{BoardScoreboard, RegisterScoreboard, ResponseScoreboard};
use crate::sim::{Circuit, Error, Model};

pub struct BusEnv {
    /// The address space of the outside port.
    pub space: Space,
    pub host: BusHost,
    pub checker: BusChecker,
    responses: ResponseScoreboard,
    pub board: Option<BoardScoreboard>,
    pub scoreboard: RegisterScoreboard,
    /// How many kernels have their done bit set, including those that are asleep.
    done_bits: usize,
    /// A read takes effect in the cycle after the one that accepts it.
    accepted_read: Option<Command>,
    /// The segment that a board's window will show after the queued commands, if it is known.
    queued_segment: Option<u64>,
}

impl BusEnv {
    pub fn new(design: &Design, agent: &Agent, model: &Model) -> Result<Self, Error> {
        let port = BusPort::bind(agent.space.bus, model, agent.prefix)?;
        Ok(Self {
            space: agent.space,
            host: BusHost::new(&port)?.without_readdata(),
            checker: BusChecker::new(&port).with_extra_timeout(design.clearing_cycles()),
            responses: ResponseScoreboard::new(design, agent, &port),
            board: design.board.as_ref().map(|board| BoardScoreboard::new(design, board)),
            scoreboard: RegisterScoreboard::new(design, agent.space.word_bytes, model)?,
            done_bits: 0,
            accepted_read: None,
            queued_segment: None,
        })
    }

    /// Queues a command for a register address, and first moves a board's window if necessary.
    pub fn push(&mut self, command: Command) {
        if self.board.is_none() {
            return self.host.push(command);
        }
        let word_bytes = self.space.word_bytes;
        let (segment, place) = through_window(command.word * word_bytes);
        if self.queued_segment.replace(segment) != Some(segment) {
            let word = SEGMENT / word_bytes;
            self.host.push(Command { word, byteenable: 0xf, writedata: Some(segment) });
        }
        self.host.push(Command { word: place / word_bytes, ..command });
    }

    /// Queues a command for an address of the port itself.
    pub fn push_to_port(&mut self, command: Command) {
        self.queued_segment = None;
        self.host.push(command);
    }

    pub fn reset(&mut self, circuit: &mut Circuit) {
        self.host.reset(circuit);
        self.checker.reset(circuit);
        self.responses.reset();
        self.board.iter_mut().for_each(BoardScoreboard::reset);
        self.scoreboard.reset(false);
        (self.done_bits, self.accepted_read, self.queued_segment) = (0, None, Some(0));
    }

    pub fn sample_in_reset(&mut self, circuit: &Circuit) -> Result<(), String> {
        self.checker.sample_in_reset(circuit)?;
        self.responses.sample_in_reset(circuit)
    }

    pub fn sample(
        &mut self,
        kernels: &mut Schedule<KernelEnv>,
        circuit: &Circuit,
    ) -> Result<(), String> {
        self.checker
            .sample(circuit)
            .map_err(|error| self.responses.take_unknown().unwrap_or(error))?;
        let is_resetting = self.board.as_ref().is_some_and(|board| board.reset_cycle.is_some());
        self.responses.sample(&self.checker.traffic, is_resetting, circuit)?;
        if is_resetting {
            self.scoreboard.reset(true);
            self.done_bits = 0;
        } else {
            self.sample_registers(kernels, circuit)?;
        }
        self.board.iter_mut().for_each(|board| board.advance(&self.checker.traffic));
        self.host.sample(circuit)
    }

    fn sample_registers(
        &mut self,
        kernels: &mut Schedule<KernelEnv>,
        circuit: &Circuit,
    ) -> Result<(), String> {
        let read = std::mem::replace(&mut self.accepted_read, self.checker.traffic.read);
        let at_port = &Traffic { read, ..self.checker.traffic };
        let inner = &self.board.as_ref().map_or(*at_port, |board| board.passed_on(at_port));
        let bytes = |command: Command| command.bytes(self.space.word_bytes);
        inner.read.map(bytes).iter().for_each(|bytes| kernels.notice_access(bytes));
        if let Some(bytes) = &inner.write.map(bytes) {
            kernels.notice_access(bytes);
            self.scoreboard.notice_write(bytes);
        }
        self.scoreboard.check(inner, self.done_bits > 0, circuit)?;
        let control = &self.scoreboard.for_control(inner);
        let runs = || kernels.awake().filter_map(|(_, part)| part.runs());
        let due = match (inner.read, at_port.read.zip(self.board.as_ref())) {
            (Some(read), _) => Some((read, self.scoreboard.answer(read, control, runs()))),
            (None, own) => own.map(|(read, board)| (read, board.answer(read))),
        };
        if let Some((read, expected)) = due {
            let unknown = inner.read.and_then(|read| self.scoreboard.unknown_in(read));
            self.responses.expect(read, expected, unknown);
        }
        kernels.sample(|part| {
            self.done_bits -= usize::from(part.has_done_bit());
            let verdict = part.sample_control(Some((&mut self.scoreboard.file, control)), circuit);
            self.done_bits += usize::from(part.has_done_bit());
            verdict
        })?;
        self.scoreboard.advance(inner, circuit)
    }
}
