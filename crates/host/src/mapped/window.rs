//! Volatile, aligned accesses to a mapped range of a file.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::iter;
use std::ops::Range;

use memmap2::{MmapOptions, MmapRaw};

use super::barrier::barrier;

/// The widest access, so an address that is aligned in the shell is aligned in memory too.
const ALIGNMENT: u64 = 8;

#[derive(Debug)]
pub struct Window {
    mapping: MmapRaw,
    /// Where the shell's address 0 lies in the mapping.
    start: usize,
    pub widest_access: usize,
}

impl Window {
    /// The mapping begins at `offset` in the file, and the shell `start` bytes after that.
    pub fn new(file: &File, offset: u64, start: u64, length: u64) -> io::Result<Self> {
        if length == 0 {
            return Err(invalid(
                "the length is 0; a design with no registers needs no mapping".into(),
            ));
        }
        if !(offset | start).is_multiple_of(ALIGNMENT) {
            return Err(invalid(format!(
                "offset {:#x} is not a multiple of {ALIGNMENT}",
                offset | start
            )));
        }
        let mapped = start.saturating_add(length);
        let (metadata, end) = (file.metadata()?, offset.saturating_add(mapped));
        // An access past the end would kill the process. A device has no length, and checks for
        // itself.
        if metadata.is_file() && metadata.len() < end {
            return Err(invalid(format!(
                "it has {:#x} bytes, and the shell ends at {end:#x}",
                metadata.len()
            )));
        }
        let mapped = usize::try_from(mapped).map_err(|error| invalid(error.to_string()))?;
        let mapping = MmapOptions::new().offset(offset).len(mapped).map_raw(file)?;
        Ok(Self { mapping, start: start as usize, widest_access: 4 })
    }

    pub fn read(&self, address: u64, bytes: &mut [u8]) -> io::Result<()> {
        for (place, part) in self.accesses(address, bytes.len())? {
            let part = &mut bytes[part];
            barrier();
            // SAFETY: `accesses` gives only places inside the mapping, each aligned to its part's
            // length.
            unsafe {
                match part.len() {
                    8 => part.copy_from_slice(&place.cast::<u64>().read_volatile().to_ne_bytes()),
                    4 => part.copy_from_slice(&place.cast::<u32>().read_volatile().to_ne_bytes()),
                    2 => part.copy_from_slice(&place.cast::<u16>().read_volatile().to_ne_bytes()),
                    _ => part[0] = place.read_volatile(),
                }
            }
        }
        barrier();
        Ok(())
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> io::Result<()> {
        for (place, part) in self.accesses(address, bytes.len())? {
            barrier();
            // SAFETY: as in `read`, and the mapping is writable.
            unsafe {
                match bytes[part] {
                    [a, b, c, d, e, f, g, h] => place
                        .cast::<u64>()
                        .write_volatile(u64::from_ne_bytes([a, b, c, d, e, f, g, h])),
                    [a, b, c, d] => {
                        place.cast::<u32>().write_volatile(u32::from_ne_bytes([a, b, c, d]))
                    }
                    [a, b] => place.cast::<u16>().write_volatile(u16::from_ne_bytes([a, b])),
                    ref byte => place.write_volatile(byte[0]),
                }
            }
        }
        Ok(())
    }

    /// Each load or store: its place in memory, and its part of the caller's bytes.
    fn accesses(
        &self,
        address: u64,
        length: usize,
    ) -> io::Result<impl Iterator<Item = (*mut u8, Range<usize>)>> {
        let span = (self.mapping.len() - self.start) as u64;
        if address.saturating_add(length as u64) > span {
            return Err(invalid(format!(
                "an access at {address:#x} goes past the last mapped address, {:#x}",
                span - 1
            )));
        }
        let first = self.mapping.as_mut_ptr().wrapping_add(self.start + address as usize);
        Ok(aligned_parts(address as usize, length, self.widest_access)
            .map(move |part| (first.wrapping_add(part.start), part)))
    }
}

/// Cuts `0..length` into the fewest parts whose lengths are powers of two, each aligned at
/// `address`.
fn aligned_parts(
    address: usize,
    length: usize,
    widest: usize,
) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    iter::from_fn(move || {
        let fits = (length - next).checked_ilog2()?;
        let start = next;
        next += 1 << ((address + start) | widest).trailing_zeros().min(fits);
        Some(start..next)
    })
}

fn invalid(message: String) -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_access_is_cut_into_the_widest_aligned_parts() {
        let lengths = |address, length, widest| {
            Vec::from_iter(aligned_parts(address, length, widest).map(|part| part.len()))
        };
        assert_eq!(lengths(0x30, 4, 8), [4]);
        assert_eq!(lengths(0x80, 23, 4), [4, 4, 4, 4, 4, 2, 1]);
        assert_eq!(lengths(0x80, 23, 8), [8, 8, 4, 2, 1]);
        assert_eq!(lengths(0x8d, 10, 8), [1, 2, 4, 2, 1]);
        assert_eq!(lengths(0, 0, 8), [0; 0]);
    }
}
