//! The rules of an AXI4-Lite port.

use std::collections::VecDeque;

use super::port::{Axi4Lite, Channel, ChannelPayload};
use crate::sim::Circuit;
use crate::sim::protocols::transaction::{Command, ProtocolChecker, Traffic};

pub struct Axi4LiteChecker {
    bus: Axi4Lite,
    follows_reset: bool,
    /// The payload that was stalled on each channel in the last cycle.
    stalled: [Option<ChannelPayload>; 5],
    /// Write addresses that are waiting for their data, and data that is waiting for its address.
    addresses: VecDeque<ChannelPayload>,
    data: VecDeque<ChannelPayload>,
    writes: Responses,
    reads: Responses,
}

/// The outstanding responses on one channel.
#[derive(Default)]
struct Responses {
    unanswered: u32,
    cycles_waited: u64,
}

impl Axi4LiteChecker {
    pub fn new(bus: Axi4Lite) -> Self {
        Self {
            bus,
            follows_reset: false,
            stalled: [None; 5],
            addresses: VecDeque::new(),
            data: VecDeque::new(),
            writes: Responses::default(),
            reads: Responses::default(),
        }
    }

    fn check_quiet_after_reset(&self, circuit: &Circuit) -> Result<(), String> {
        for channel in self.bus.channels().into_iter().filter(|_| self.follows_reset) {
            if channel.valid.is_high(circuit)? {
                return Err(format!(
                    "{} is high after a cycle of reset, when AXI requires it to be low",
                    channel.valid.label
                ));
            }
        }
        Ok(())
    }

    /// What each channel transfers at the next clock edge.
    fn transfers(&mut self, circuit: &Circuit) -> Result<[Option<ChannelPayload>; 5], String> {
        let mut transfers = [None; 5];
        for (index, channel) in self.bus.channels().into_iter().enumerate() {
            let (offer, is_ready) = (channel.offer(circuit)?, channel.ready.is_high(circuit)?);
            if self.stalled[index].is_some_and(|held| offer != Some(held)) {
                let Channel { valid, ready, .. } = channel;
                return Err(format!(
                    "{} fell, or its payload changed, before {} was high",
                    valid.label, ready.label
                ));
            }
            (transfers[index], self.stalled[index]) =
                if is_ready { (offer, None) } else { (None, offer) };
        }
        Ok(transfers)
    }
}

impl Responses {
    /// `is_asking` says that a whole request is on offer. This cycle's own request is counted
    /// afterwards, since its response may not come that early.
    fn sample(
        &mut self,
        channel: &Channel,
        is_asking: bool,
        timeout: u64,
        circuit: &Circuit,
    ) -> Result<(), String> {
        let (label, is_answering) = (&channel.valid.label, channel.valid.is_high(circuit)?);
        if is_answering && self.unanswered == 0 {
            return Err(format!(
                "{label} is high, but no earlier request is waiting for a response"
            ));
        }
        let is_waiting = !is_answering && (is_asking || self.unanswered > 0);
        self.cycles_waited = if is_waiting { self.cycles_waited + 1 } else { 0 };
        if self.cycles_waited > timeout {
            return Err(format!("{label} has not answered a request for {timeout} cycles"));
        }
        self.unanswered -= u32::from(channel.moves(circuit)?);
        Ok(())
    }
}

impl ProtocolChecker for Axi4LiteChecker {
    fn reset(&mut self) {
        (self.follows_reset, self.stalled) = (false, [None; 5]);
        (self.writes, self.reads) = Default::default();
        self.addresses.clear();
        self.data.clear();
    }

    fn sample_in_reset(&mut self, circuit: &Circuit) -> Result<(), String> {
        self.check_quiet_after_reset(circuit)?;
        self.follows_reset = true;
        Ok(())
    }

    fn sample(&mut self, timeout: u64, circuit: &Circuit) -> Result<Traffic, String> {
        self.check_quiet_after_reset(circuit)?;
        self.follows_reset = false;
        let [aw, w, b, ar, r] = self.transfers(circuit)?;
        self.addresses.extend(aw);
        self.data.extend(w);

        let bus = &self.bus;
        let has_address = !self.addresses.is_empty() || bus.aw.valid.is_high(circuit)?;
        let has_data = !self.data.is_empty() || bus.w.valid.is_high(circuit)?;
        self.writes.sample(&bus.b, has_address && has_data, timeout, circuit)?;
        self.reads.sample(&bus.r, bus.ar.valid.is_high(circuit)?, timeout, circuit)?;

        let word_bytes = bus.word_bytes();
        let write = self.addresses.front().zip(self.data.front()).map(
            |(&[address, _], &[data, strobes])| Command {
                word: address / word_bytes,
                byteenable: strobes,
                writedata: Some(data),
            },
        );
        if write.is_some() {
            self.addresses.pop_front();
            self.data.pop_front();
            self.writes.unanswered += 1;
        }
        // A read asks for the bytes from its address to the end of the word.
        let read = ar.map(|[address, _]| Command {
            word: address / word_bytes,
            byteenable: (1 << word_bytes) - (1 << (address % word_bytes)),
            writedata: None,
        });
        self.reads.unanswered += u32::from(read.is_some());
        let [read_response, write_response] = [r, b].map(|moved| moved.map(|[code, _]| code));
        Ok(Traffic {
            read,
            write,
            readdata: r.map(|[_, data]| data),
            read_response,
            write_response,
        })
    }
}
