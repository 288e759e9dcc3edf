//! How a driver reaches the registers.

use crate::internal::Subject;
use crate::internal::csr::REGISTER_BYTES;
use crate::{Cause, Error, Ports};

/// A way to the shell's registers: a simulation, a memory-mapped device, a JTAG link.
///
/// Addresses count bytes from the start of the shell's port, which on a board is the kernel
/// interface. Data is little-endian. An access may have any length and alignment, and must touch no
/// other byte. One that takes several bus words must take them in rising order, and each whole
/// 32-bit word at once.
pub trait Bus {
    /// Why an access failed.
    type Error: Into<Cause>;

    /// Fills `bytes` from `address` on.
    ///
    /// # Errors
    ///
    /// The access could not be made.
    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), Self::Error>;

    /// Writes `bytes` from `address` on.
    ///
    /// # Errors
    ///
    /// The access could not be made.
    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Self::Error>;

    /// Lets time pass between two polls of a register. The bus owns the time limit, since only it
    /// knows whether time is cycles or seconds.
    ///
    /// # Errors
    ///
    /// The wait has gone on for too long. This ends it.
    fn pause(&mut self, wait: Wait) -> Result<(), Self::Error>;

    /// Like [`pause`](Self::pause), but it may sleep until `kernel_irqs` is high. That is a level,
    /// so it must return if the line is high already. A bus with no interrupt just pauses.
    ///
    /// # Errors
    ///
    /// The wait has gone on for too long. This ends it.
    fn pause_for_interrupt(&mut self, wait: Wait) -> Result<(), Self::Error> {
        self.pause(wait)
    }

    /// Whether an error from a pause is the time limit, rather than a failure of the bus. A bus
    /// whose pauses can fail in other ways tells them apart here.
    fn is_time_limit(&self, _error: &Self::Error) -> bool {
        true
    }

    /// The way to streaming control, conduit arguments and streams, if this bus has one.
    fn ports(&mut self) -> Option<&mut dyn Ports> {
        None
    }
}

/// A wait that is under way. A polling loop starts from the default, and counts up `pauses`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Wait {
    /// How often this wait has paused before. A time limit starts when this is 0.
    pub pauses: u64,
    pub(crate) subject: Option<Subject>,
}

macro_rules! forward_bus {
    ($pointer:ty) => {
        impl<B: Bus + ?Sized> Bus for $pointer {
            type Error = B::Error;

            fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), B::Error> {
                B::read(self, address, bytes)
            }

            fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), B::Error> {
                B::write(self, address, bytes)
            }

            fn pause(&mut self, wait: Wait) -> Result<(), B::Error> {
                B::pause(self, wait)
            }

            fn pause_for_interrupt(&mut self, wait: Wait) -> Result<(), B::Error> {
                B::pause_for_interrupt(self, wait)
            }

            fn is_time_limit(&self, error: &B::Error) -> bool {
                B::is_time_limit(self, error)
            }

            fn ports(&mut self) -> Option<&mut dyn Ports> {
                B::ports(self)
            }
        }
    };
}
forward_bus!(&mut B);
forward_bus!(Box<B>);

pub(crate) fn read_register(bus: &mut impl Bus, address: u64) -> Result<u32, Error> {
    let mut bytes = [0; REGISTER_BYTES];
    bus.read(address, &mut bytes).map_err(Error::bus)?;
    Ok(u32::from_le_bytes(bytes))
}

/// No load or store has 3 bytes. So a value that fills the first 3 bytes of its last word takes the
/// fourth too, and that word stays one access.
fn with_padding(address: u64, length: usize) -> usize {
    let end = address + length as u64;
    length + usize::from(length >= 3 && end % REGISTER_BYTES as u64 == 3)
}

pub(crate) fn read_padded<B: Bus>(
    bus: &mut B,
    address: u64,
    bytes: &mut [u8],
) -> Result<(), B::Error> {
    let mut padded = vec![0; with_padding(address, bytes.len())];
    bus.read(address, &mut padded)?;
    bytes.copy_from_slice(&padded[..bytes.len()]);
    Ok(())
}

pub(crate) fn write_padded<B: Bus>(
    bus: &mut B,
    address: u64,
    bytes: &[u8],
) -> Result<(), B::Error> {
    let mut padded = bytes.to_vec();
    padded.resize(with_padding(address, bytes.len()), 0);
    bus.write(address, &padded)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Arguments are packed, so one can end at the last byte that the bus reaches.
    #[test]
    fn padding_completes_the_last_word_and_never_enters_the_next() {
        let cases = [(0x80, 3), (0x80, 7), (0x81, 6), (0xfd, 3), (0xf9, 7), (0x82, 1), (0x80, 2)];
        assert_eq!(
            cases.map(|(address, length)| with_padding(address, length)),
            [4, 8, 7, 3, 7, 1, 2]
        );
    }
}
