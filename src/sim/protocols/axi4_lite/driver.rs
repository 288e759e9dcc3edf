//! An AXI4-Lite host whose five channels stall independently. So a write's address and data come in
//! either order, reads overlap writes, and responses are stalled.

use std::collections::VecDeque;

use super::port::{Axi4Lite, Channel, ChannelPayload};
use crate::sim::protocols::transaction::{Addressing, BusDriver, Command};
use crate::sim::random::DEFAULT_RATE;
use crate::sim::wire::require_inputs;
use crate::sim::{Circuit, Error, Random};

pub struct Axi4LiteDriver {
    address_bits: u32,
    word_bytes: u64,
    rate: f64,
    /// AXI requires every valid to be low in the first cycle after reset.
    follows_reset: bool,
    aw: Sender,
    w: Sender,
    ar: Sender,
    b: Receiver,
    r: Receiver,
}

struct Sender {
    channel: Channel,
    queue: VecDeque<ChannelPayload>,
    is_offering: bool,
}

struct Receiver {
    channel: Channel,
    outstanding: usize,
    /// A host may wait for valid before it raises ready, and for some responses this one does.
    waits_for_valid: Option<bool>,
    saw_valid: bool,
}

impl Axi4LiteDriver {
    pub fn new(bus: Axi4Lite) -> Result<Self, Error> {
        require_inputs("host", bus.host_wires())?;
        let (address_bits, word_bytes) = (bus.address_bits(), bus.word_bytes());
        let [aw, w, ar] = [bus.aw, bus.w, bus.ar].map(|channel| Sender {
            channel,
            queue: VecDeque::new(),
            is_offering: false,
        });
        let [b, r] = [bus.b, bus.r].map(|channel| Receiver {
            channel,
            outstanding: 0,
            waits_for_valid: None,
            saw_valid: false,
        });
        Ok(Self {
            address_bits,
            word_bytes,
            rate: DEFAULT_RATE,
            follows_reset: false,
            aw,
            w,
            ar,
            b,
            r,
        })
    }
}

impl BusDriver for Axi4LiteDriver {
    fn addressing(&self) -> Addressing {
        let Self { address_bits, word_bytes, .. } = *self;
        Addressing { address_bits, address_step: word_bytes, word_bytes, has_byteenable: true }
    }

    /// The address is that of the first enabled byte, as a processor would give it.
    fn push(&mut self, Command { word, byteenable, writedata }: Command) {
        let address =
            word * self.word_bytes + u64::from(byteenable.trailing_zeros()) % self.word_bytes;
        // The protection bits vary, since an agent that ignores them must accept any value.
        let request = [address, address ^ word];
        if let Some(data) = writedata {
            self.aw.queue.push_back(request);
            self.w.queue.push_back([data, byteenable]);
            self.b.outstanding += 1;
        } else {
            self.ar.queue.push_back(request);
            self.r.outstanding += 1;
        }
    }

    fn backlog(&self) -> usize {
        self.b.outstanding + self.r.outstanding
    }

    fn set_rate(&mut self, rate: f64) {
        self.rate = rate;
    }

    fn reset(&mut self, circuit: &mut Circuit) {
        self.follows_reset = true;
        for sender in [&mut self.aw, &mut self.w, &mut self.ar] {
            sender.queue.clear();
            sender.is_offering = false;
            circuit.set(sender.channel.valid.port, 0);
        }
        for receiver in [&mut self.b, &mut self.r] {
            (receiver.outstanding, receiver.waits_for_valid, receiver.saw_valid) = (0, None, false);
            circuit.set(receiver.channel.ready.port, 0);
        }
    }

    fn drive(&mut self, circuit: &mut Circuit, random: &mut Random) {
        let rate = if std::mem::take(&mut self.follows_reset) { 0.0 } else { self.rate };
        [&mut self.aw, &mut self.w, &mut self.ar]
            .into_iter()
            .for_each(|sender| sender.drive(rate, circuit, random));
        [&mut self.b, &mut self.r]
            .into_iter()
            .for_each(|receiver| receiver.drive(rate, circuit, random));
    }

    fn sample(&mut self, circuit: &Circuit) -> Result<Option<u64>, String> {
        [&mut self.aw, &mut self.w, &mut self.ar]
            .into_iter()
            .try_for_each(|sender| sender.sample(circuit))?;
        [&mut self.b, &mut self.r].into_iter().try_for_each(|receiver| receiver.sample(circuit))?;
        let moves = self.r.channel.moves(circuit)?;
        Ok(self.r.channel.offer(circuit)?.filter(|_| moves).map(|[_, data]| data))
    }
}

impl Sender {
    /// With `valid` low the payload is random, which the agent must ignore.
    fn drive(&mut self, rate: f64, circuit: &mut Circuit, random: &mut Random) {
        let offer = self.queue.front().filter(|_| self.is_offering || random.chance(rate));
        self.is_offering = offer.is_some();
        circuit.set(self.channel.valid.port, self.is_offering.into());
        for (index, wire) in self.channel.payload.iter().enumerate() {
            circuit.set(wire.port, offer.map_or_else(|| random.word(), |payload| payload[index]));
        }
    }

    fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        if self.channel.moves(circuit)? {
            self.queue.pop_front();
            self.is_offering = false;
        }
        Ok(())
    }
}

impl Receiver {
    fn drive(&mut self, rate: f64, circuit: &mut Circuit, random: &mut Random) {
        let waits = *self.waits_for_valid.get_or_insert_with(|| random.chance(0.25));
        let is_ready = (self.saw_valid || !waits) && random.chance(rate);
        circuit.set(self.channel.ready.port, is_ready.into());
    }

    fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        self.saw_valid = self.channel.valid.is_high(circuit)?;
        if self.channel.moves(circuit)? {
            (self.outstanding, self.waits_for_valid, self.saw_valid) =
                (self.outstanding.saturating_sub(1), None, false);
        }
        Ok(())
    }
}
