//! Fetches the string from a board.

use super::Device;
use crate::bus::read_register;
use crate::internal::board::{
    ID, LENGTH_DIGITS, LONG_ROM_ID, MAX_ROM_BYTES, REGISTER_SPAN, SHORT_ROM, SHORT_ROM_ID, long_rom,
};
use crate::internal::window::Window;
use crate::{Bus, Error};

/// The ROM is read in chunks, so that a slow link reads little past the end of a short string.
const CHUNK_BYTES: usize = 256;

impl Device {
    /// Reads the ROM of the board whose kernel interface this bus reaches. No run is disturbed, but
    /// with a long ROM the window is left on it.
    ///
    /// # Errors
    ///
    /// [`Error::Discovery`] if this is not a board, or its string is malformed. Or the bus fails.
    pub fn read(bus: &mut impl Bus) -> Result<Self, Error> {
        let bytes = match read_register(bus, ID)? {
            SHORT_ROM_ID => read_short(bus)?,
            LONG_ROM_ID => read_long(&mut Window::new(bus, true))?,
            found => {
                return Err(Error::discovery(format!(
                    "the ID at address 0 is {found:#010x}, not {SHORT_ROM_ID:#x} or {LONG_ROM_ID:#x}: \
                     is the design loaded and at this address, and does its spec have `board`?"
                )));
            }
        };
        String::from_utf8_lossy(&bytes).parse()
    }
}

fn read_short(bus: &mut impl Bus) -> Result<Vec<u8>, Error> {
    let mut text = Vec::new();
    for address in SHORT_ROM.step_by(CHUNK_BYTES) {
        let mut chunk = [0; CHUNK_BYTES];
        bus.read(address, &mut chunk).map_err(Error::bus)?;
        text.extend(chunk.iter().take_while(|&&byte| byte != 0));
        if chunk.contains(&0) {
            break;
        }
    }
    Ok(text)
}

fn read_long(window: &mut impl Bus) -> Result<Vec<u8>, Error> {
    let mut digits = [0; LENGTH_DIGITS as usize];
    window.read(REGISTER_SPAN - LENGTH_DIGITS, &mut digits).map_err(Error::bus)?;
    let length = u64::from_str_radix(&String::from_utf8_lossy(&digits), 16).ok();
    let length = length.filter(|length| (1..=MAX_ROM_BYTES).contains(length)).ok_or_else(|| {
        Error::discovery(format!(
            "the ROM gives its length as `{}`, not as 8 hex digits from 1 to {MAX_ROM_BYTES:x}",
            digits.escape_ascii()
        ))
    })?;
    let mut text = vec![0; length as usize];
    window.read(long_rom(length).start, &mut text).map_err(Error::bus)?;
    text.truncate(text.iter().take_while(|&&byte| byte != 0).count());
    Ok(text)
}
