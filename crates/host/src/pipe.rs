//! Moves one beat at the host's end of a pipe, in the sequence that Intel's runtime uses.

use super::bus::{read_padded, read_register, write_padded};
use super::ports::no_stream;
use super::{Bus, Error, Ports};
use crate::internal::layout::PipeMap;

impl PipeMap {
    /// Returns whether the pipe took the beat.
    pub fn try_write(&self, bus: &mut impl Bus, beat: &[u8]) -> Result<bool, Error> {
        let Some(address) = self.data.address() else {
            return self.ports(bus)?.try_send(&self.data.name, beat).map_err(Error::Bus);
        };
        self.when_free(bus, |bus| write_padded(bus, address, beat))
    }

    /// Returns whether there was a beat.
    pub fn try_read(&self, bus: &mut impl Bus, beat: &mut [u8]) -> Result<bool, Error> {
        let Some(address) = self.data.address() else {
            return self.ports(bus)?.try_receive(&self.data.name, beat).map_err(Error::Bus);
        };
        self.when_free(bus, |bus| read_padded(bus, address, beat))
    }

    /// While the flag reads 0 the data register is the host's, so a wide beat cannot tear.
    fn when_free<B: Bus>(
        &self,
        bus: &mut B,
        access: impl FnOnce(&mut B) -> Result<(), B::Error>,
    ) -> Result<bool, Error> {
        match self.flag.map(|flag| read_register(bus, flag)).transpose()? {
            None | Some(0) => access(bus).map_err(Error::bus)?,
            Some(1) => return Ok(false),
            Some(found) => return Err(Error::Flag { pipe: self.data.name.clone(), found }),
        }
        if let Some(flag) = self.flag {
            bus.write(flag, &1u32.to_le_bytes()).map_err(Error::bus)?;
        }
        Ok(true)
    }

    fn ports<'b>(&self, bus: &'b mut impl Bus) -> Result<&'b mut dyn Ports, Error> {
        bus.ports().ok_or_else(|| Error::refused(no_stream(&self.data.name).to_string()))
    }
}
