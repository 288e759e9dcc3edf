//! The kernel interface: the one address space in which Intel's runtime sees a board. The Verilog,
//! the drivers and the checkers all read it from here.

use std::ops::Range;

/// The bytes that the bus reaches.
pub const SPAN: u64 = 0x4000;

/// The interface ID. The runtime uses it to locate the ROM.
pub const ID: u64 = 0x00;
/// Holds the register address at which the window starts.
pub const SEGMENT: u64 = 0x20;
/// A write starts a software reset, and it reads 1 once that is over.
pub const SOFTWARE_RESET: u64 = 0x30;
pub const WINDOW: Range<u64> = 0x1000..0x2000;
pub const WINDOW_BYTES: u64 = WINDOW.end - WINDOW.start;

/// The window can reach every register address of this many bits.
pub const REGISTER_ADDRESS_BITS: u32 = 30;
pub const REGISTER_SPAN: u64 = 1 << REGISTER_ADDRESS_BITS;

/// The segment that holds a register address, and the place in the window that then shows it.
pub fn through_window(address: u64) -> (u64, u64) {
    let offset = address % WINDOW_BYTES;
    (address - offset, WINDOW.start + offset)
}

/// The autodiscovery string, and where the runtime finds it.
#[derive(Clone, Debug, Default)]
pub struct Rom {
    pub text: String,
}

/// With this ID the ROM has a place of its own, and the string ends at its first NUL.
pub const SHORT_ROM_ID: u32 = 0xa0c0_0001;
pub const SHORT_ROM: Range<u64> = 0x2000..0x3000;
/// With this ID the ROM lies behind the window, at the top of the register addresses.
pub const LONG_ROM_ID: u32 = 0xa0c0_0002;
/// The last bytes of a long ROM give the string's length in hex digits.
pub const LENGTH_DIGITS: u64 = 8;
/// The longest string that cragen writes or reads.
pub const MAX_ROM_BYTES: u64 = 8 << 20;

/// The register addresses of a long ROM whose string has this length.
pub fn long_rom(length: u64) -> Range<u64> {
    REGISTER_SPAN.saturating_sub((length + LENGTH_DIGITS + 1).next_power_of_two())..REGISTER_SPAN
}

impl Rom {
    pub fn is_long(&self) -> bool {
        self.text.len() as u64 > SHORT_ROM.end - SHORT_ROM.start
    }

    pub fn id(&self) -> u32 {
        if self.is_long() { LONG_ROM_ID } else { SHORT_ROM_ID }
    }

    /// Where the ROM lies: register addresses if it is long, else addresses of the kernel
    /// interface. The range is aligned to its
    /// size, a power of two.
    pub fn addresses(&self) -> Range<u64> {
        let length = self.text.len() as u64;
        match self.is_long() {
            true => long_rom(length),
            false => SHORT_ROM.start..SHORT_ROM.start + length.next_power_of_two(),
        }
    }

    /// The ROM's contents: a byte for each of its addresses.
    pub fn image(&self) -> Vec<u8> {
        let Range { start, end } = self.addresses();
        let length =
            if self.is_long() { format!("{:08x}", self.text.len()) } else { String::new() };
        let mut image = self.text.clone().into_bytes();
        image.resize((end - start) as usize - length.len(), 0);
        image.extend(length.bytes());
        image
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_rom_starts_where_the_runtime_looks() {
        let starts = [158, 247, 248, 4436].map(|length| long_rom(length).start);
        assert_eq!(starts, [0x3fff_ff00, 0x3fff_ff00, 0x3fff_fe00, 0x3fff_e000]);
    }

    #[test]
    fn the_rom_moves_behind_the_window_with_its_4097th_character() {
        let [short, long] = [4096, 4097].map(|length| Rom { text: "x".repeat(length) });
        assert_eq!((short.id(), short.addresses()), (0xa0c0_0001, 0x2000..0x3000));
        assert_eq!((long.id(), long.addresses()), (0xa0c0_0002, 0x3fff_e000..0x4000_0000));
        assert_eq!(short.image(), short.text.as_bytes());
        assert!(long.image().ends_with(b"\x0000001001"));
    }
}
