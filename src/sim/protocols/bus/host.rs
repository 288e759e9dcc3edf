//! The host of a register bus, whichever protocol it speaks.

use std::collections::VecDeque;
use std::fmt;

use super::port::BusPort;
use crate::sim::harness::Attachment;
use crate::sim::protocols::transaction::{Addressing, BusDriver, Command};
use crate::sim::{Circuit, Error, Random};

/// Issues queued reads and writes of one word each. Signals that a command does not use carry
/// random values.
///
/// On Avalon-MM they go back to back and in order. On AXI4-Lite each channel stalls at random, so
/// reads keep their order and so do writes, but a read and a write may overtake each other.
pub struct BusHost {
    driver: Box<dyn BusDriver>,
    addressing: Addressing,
    /// The byte enables of a whole word.
    all_lanes: u64,
    /// `None` if the read data is not needed.
    readdata: Option<VecDeque<u64>>,
}

impl BusHost {
    /// A host with nothing queued.
    ///
    /// # Errors
    ///
    /// The circuit is not this port's agent, cannot both read and write, or has over 64 bits of
    /// data.
    pub fn new(port: &BusPort) -> Result<Self, Error> {
        let driver = port.driver()?;
        let addressing = driver.addressing();
        let all_lanes = (1 << addressing.word_bytes) - 1;
        Ok(Self { driver, addressing, all_lanes, readdata: Some(VecDeque::new()) })
    }

    /// Queues a read. The address is in the port's own unit: bytes on AXI4-Lite, and on an
    /// Avalon-MM agent usually words.
    ///
    /// # Errors
    ///
    /// The address is not that of a word which the port reaches.
    pub fn read(&mut self, address: u64) -> Result<(), Error> {
        self.push_checked(address, self.all_lanes, None)
    }

    /// Queues a write of a whole word.
    ///
    /// # Errors
    ///
    /// The data is wider than the bus, or as for [`read`](Self::read).
    pub fn write(&mut self, address: u64, data: u64) -> Result<(), Error> {
        self.write_bytes(address, data, self.all_lanes)
    }

    /// Queues a write of those bytes of a word whose bit in `byteenable` is set.
    ///
    /// # Errors
    ///
    /// The port cannot enable just those bytes, or as for [`write`](Self::write).
    pub fn write_bytes(&mut self, address: u64, data: u64, byteenable: u64) -> Result<(), Error> {
        self.push_checked(address, byteenable, Some(data))
    }

    fn push_checked(
        &mut self,
        address: u64,
        byteenable: u64,
        writedata: Option<u64>,
    ) -> Result<(), Error> {
        let Addressing { address_bits, address_step, has_byteenable, .. } = self.addressing;
        let fits = |value: u64, bits: u32| value.unbounded_shr(bits) == 0;
        let reason = if !address.is_multiple_of(address_step) || !fits(address, address_bits) {
            format!("no word of this bus has the address {address:#x}")
        } else if !fits(writedata.unwrap_or(0), 8 * self.all_lanes.count_ones()) {
            "the data is wider than the bus".into()
        } else if byteenable > self.all_lanes || !has_byteenable && byteenable != self.all_lanes {
            format!("this bus cannot enable the bytes {byteenable:#b}")
        } else {
            self.push(Command { word: address / address_step, byteenable, writedata });
            return Ok(());
        };
        Err(Error::Misuse(reason))
    }

    /// The data of the oldest read that has been answered and not yet taken.
    pub fn take_readdata(&mut self) -> Option<u64> {
        self.readdata.as_mut()?.pop_front()
    }

    /// How many commands have not been accepted and answered.
    pub fn pending(&self) -> usize {
        self.driver.backlog()
    }

    /// Sets the chance, from 0 to 1, that the host raises its valid or ready on an AXI4-Lite
    /// channel in a cycle.
    pub fn set_rate(&mut self, rate: f64) {
        self.driver.set_rate(rate);
    }

    pub(in crate::sim) fn push(&mut self, command: Command) {
        self.driver.push(command);
    }

    /// For a bench, which gets the data from its checker.
    pub(in crate::sim) fn without_readdata(self) -> Self {
        Self { readdata: None, ..self }
    }
}

impl Attachment for BusHost {
    fn reset(&mut self, circuit: &mut Circuit) {
        self.readdata.iter_mut().for_each(VecDeque::clear);
        self.driver.reset(circuit);
    }

    fn drive(&mut self, circuit: &mut Circuit, random: &mut Random) {
        self.driver.drive(circuit, random);
    }

    fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        let data = self.driver.sample(circuit)?;
        self.readdata.iter_mut().for_each(|queue| queue.extend(data));
        Ok(())
    }
}

impl fmt::Debug for BusHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BusHost").field("pending", &self.pending()).finish_non_exhaustive()
    }
}
