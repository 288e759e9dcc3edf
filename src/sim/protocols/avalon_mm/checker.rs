//! The rules of an Avalon-MM port with `readdatavalid`, bursts and responses included.

use std::collections::VecDeque;

use super::port::{AvalonMm, Burst};
use crate::sim::Circuit;
use crate::sim::protocols::transaction::{Command, ProtocolChecker, Traffic};

pub struct AvalonMmChecker {
    bus: AvalonMm,
    /// The signals of the command on offer, and of the command that was stalled in the last cycle.
    offered: Vec<u64>,
    stalled: Vec<u64>,
    open_write: Option<Burst>,
    /// The commands that wait for an answer, each with the number of answers that it still needs.
    unanswered: VecDeque<Burst>,
    cycles_unanswered: u64,
}

impl AvalonMmChecker {
    pub fn new(bus: AvalonMm) -> Self {
        Self {
            bus,
            offered: Vec::new(),
            stalled: Vec::new(),
            open_write: None,
            unanswered: VecDeque::new(),
            cycles_unanswered: 0,
        }
    }

    /// Returns the command, if the agent takes it.
    fn accepted(&mut self, circuit: &Circuit) -> Result<Option<Burst>, String> {
        let bus = &self.bus;
        let offer = bus.offer(self.open_write, circuit)?;
        self.offered.clear();
        if let Some(burst @ Burst { is_write, address, words }) = offer {
            bus.check_length(burst)?;
            self.offered.extend([is_write.into(), address, words]);
            self.offered.extend(bus.byteenable.words(circuit)?.unwrap_or_default());
            if is_write {
                self.offered.extend(bus.written(circuit)?);
            }
        }
        if !self.stalled.is_empty() && self.stalled != self.offered {
            let label = bus.waitrequest.label();
            return Err(format!("the host changed or withdrew its command while {label} was high"));
        }
        self.stalled.clear();
        if bus.waitrequest.is_high(circuit)? {
            self.stalled.extend(&self.offered);
            return Ok(None);
        }
        Ok(offer)
    }

    /// The traffic with only this cycle's answer.
    fn answer(&mut self, timeout: u64, circuit: &Circuit) -> Result<Traffic, String> {
        let bus = &self.bus;
        let traffic = Traffic {
            readdata: bus.returned_data(circuit)?,
            read_response: bus.response_with(&bus.readdatavalid, circuit)?,
            write_response: bus.response_with(&bus.writeresponsevalid, circuit)?,
            ..Traffic::default()
        };
        let words = |is_write: bool| match is_write {
            true => (bus.writeresponsevalid.label(), "write", "a response"),
            false => (bus.readdatavalid.label(), "read", "data"),
        };
        let is_write = match (traffic.read_response, traffic.write_response) {
            (Some(_), Some(_)) => {
                return Err(format!("{} and {} are both high", words(false).0, words(true).0));
            }
            (None, None) => {
                if let Some(oldest) = self.unanswered.front() {
                    self.cycles_unanswered += 1;
                    if self.cycles_unanswered > timeout {
                        let (label, command, _) = words(oldest.is_write);
                        return Err(format!(
                            "{label} has not answered a {command} for {timeout} cycles"
                        ));
                    }
                }
                return Ok(traffic);
            }
            (_, write) => write.is_some(),
        };
        let (label, command, answer) = words(is_write);
        match self.unanswered.iter().position(|waiting| waiting.is_write == is_write) {
            None => {
                Err(format!("{label} is high, but no earlier {command} is waiting for {answer}"))
            }
            Some(1..) => {
                Err(format!("{label} is high before an earlier {} is answered", words(!is_write).1))
            }
            Some(0) => {
                self.unanswered[0].words -= 1;
                self.unanswered.pop_front_if(|oldest| oldest.words == 0);
                self.cycles_unanswered = 0;
                Ok(traffic)
            }
        }
    }
}

impl ProtocolChecker for AvalonMmChecker {
    fn reset(&mut self) {
        self.stalled.clear();
        self.unanswered.clear();
        (self.open_write, self.cycles_unanswered) = (None, 0);
    }

    fn sample_in_reset(&mut self, _: &Circuit) -> Result<(), String> {
        Ok(())
    }

    fn sample(&mut self, timeout: u64, circuit: &Circuit) -> Result<Traffic, String> {
        let accepted = self.accepted(circuit)?;
        // This cycle's own command is counted afterwards, since no answer may come that early.
        let mut traffic = self.answer(timeout, circuit)?;
        let Some(burst) = accepted else { return Ok(traffic) };
        let byteenable = self.bus.byteenable.value(circuit)?;
        let command = Command { word: burst.address, byteenable, writedata: None };
        if burst.is_write {
            self.open_write = burst.rest(self.bus.word_bytes());
            if self.open_write.is_none() && self.bus.writeresponsevalid.exists() {
                self.unanswered.push_back(burst);
            }
            traffic.write =
                Some(Command { writedata: self.bus.written(circuit)?.next(), ..command });
        } else {
            self.unanswered.push_back(burst);
            traffic.read = Some(command);
        }
        Ok(traffic)
    }
}
