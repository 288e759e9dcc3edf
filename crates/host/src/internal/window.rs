//! Reaches register addresses through a board's window.

use std::ops::Range;

use crate::internal::board::{REGISTER_SPAN, SEGMENT, WINDOW, WINDOW_BYTES, through_window};
use crate::{Bus, Ports, Wait};

/// Another maker's board may keep a pipe in the kernel interface itself. Such an address is given
/// with this added, which no register address has.
const OUTSIDE_WINDOW: u64 = 4 * REGISTER_SPAN;

/// A bus whose addresses are register addresses, on a board or not.
#[derive(Debug)]
pub struct Window<B> {
    pub bus: B,
    is_board: bool,
    /// What the segment register is known to hold.
    pub segment: Option<u64>,
}

/// Converts an address of the kernel interface to one for a [`Window`], given the first segment.
pub(crate) fn register_address(address: u64) -> u64 {
    if WINDOW.contains(&address) { address - WINDOW.start } else { address + OUTSIDE_WINDOW }
}

impl<B: Bus> Window<B> {
    pub fn new(bus: B, is_board: bool) -> Self {
        Self { bus, is_board, segment: None }
    }

    pub fn select(&mut self, segment: u64) -> Result<(), B::Error> {
        // After a failed write the register could hold either value.
        if self.segment.take() != Some(segment) {
            self.bus.write(SEGMENT, &(segment as u32).to_le_bytes())?;
        }
        self.segment = Some(segment);
        Ok(())
    }

    /// Makes an access for each segment that the bytes touch. `access` gets the address in the
    /// window, and the range of the bytes that lie in that segment.
    fn in_parts(
        &mut self,
        address: u64,
        length: usize,
        mut access: impl FnMut(&mut B, u64, Range<usize>) -> Result<(), B::Error>,
    ) -> Result<(), B::Error> {
        if !self.is_board || address >= OUTSIDE_WINDOW {
            return access(&mut self.bus, address % OUTSIDE_WINDOW, 0..length);
        }
        let mut done = 0;
        while done < length {
            let (segment, place) = through_window(address + done as u64);
            let end = length.min((segment + WINDOW_BYTES - address) as usize);
            self.select(segment)?;
            access(&mut self.bus, place, done..end)?;
            done = end;
        }
        Ok(())
    }
}

impl<B: Bus> Bus for Window<B> {
    type Error = B::Error;

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), B::Error> {
        self.in_parts(address, bytes.len(), |bus, place, part| bus.read(place, &mut bytes[part]))
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), B::Error> {
        self.in_parts(address, bytes.len(), |bus, place, part| bus.write(place, &bytes[part]))
    }

    fn pause(&mut self, wait: Wait) -> Result<(), B::Error> {
        self.bus.pause(wait)
    }

    fn pause_for_interrupt(&mut self, wait: Wait) -> Result<(), B::Error> {
        self.bus.pause_for_interrupt(wait)
    }

    fn is_time_limit(&self, error: &B::Error) -> bool {
        self.bus.is_time_limit(error)
    }

    fn ports(&mut self) -> Option<&mut dyn Ports> {
        self.bus.ports()
    }
}
