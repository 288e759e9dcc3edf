//! Parses a board's ROM, and then makes every driver call on the result.

use std::hint::black_box;
use std::io;

use crate::Value;
use crate::board::{ID, SHORT_ROM, SHORT_ROM_ID, SPAN};
use crate::csr::VERSIONS;
use crate::host::autodiscovery::Device;
use crate::host::{Bus, Driver, Error, NdRange, Wait};

/// The bytes are the string, and also what a short ROM holds.
pub fn autodiscovery(input: &[u8]) -> bool {
    show(Device::read(&mut Board { rom: input, version: 0, span: SPAN }));
    let Some(device) = show(String::from_utf8_lossy(input).parse::<Device>()) else { return false };
    for version in VERSIONS {
        let map = device.register_map();
        let board = Board { rom: input, version: version.number, span: map.span() };
        if let Some(mut driver) = show(Driver::connect(board, map)) {
            make_every_call(&mut driver, &device);
        }
    }
    true
}

fn make_every_call(driver: &mut Driver<Board<'_>>, device: &Device) {
    let range = NdRange::new(&[4], &[2]).expect("2 divides 4");
    for kernel in &device.kernels {
        let args = Vec::from_iter(kernel.args.iter().map(|arg| (&*arg.name, Value::from(1))));
        show(driver.set_ndrange(&kernel.name, &range));
        show(driver.launch(&kernel.name, &args));
        show(driver.wait(&kernel.name));
        for (name, _) in args {
            show(driver.read_arg(&kernel.name, name));
        }
    }
    for pipe in &device.pipes {
        show(driver.write_pipe(&pipe.name, 1));
        show(driver.read_pipe(&pipe.name));
    }
    for global in &device.globals {
        show(driver.write_global(&global.name, -1));
        show(driver.write_global(&global.name, 1));
        show(driver.read_global(&global.name));
    }
    show(driver.reset_board());
}

/// Formats any error, since formatting can panic too.
fn show<T>(result: Result<T, Error>) -> Option<T> {
    result.map_err(|error| black_box(error.to_string())).ok()
}

/// Every register reads as its version, and no wait ends.
struct Board<'a> {
    rom: &'a [u8],
    version: u16,
    span: u64,
}

impl Bus for Board<'_> {
    type Error = io::Error;

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.write(address, bytes)?;
        let register = if address == ID { SHORT_ROM_ID } else { u32::from(self.version) << 16 };
        let register = register.to_le_bytes();
        let source = match address.checked_sub(SHORT_ROM.start) {
            Some(offset) => self.rom.get(offset as usize..).unwrap_or_default(),
            None => &register,
        };
        let length = source.len().min(bytes.len());
        bytes[..length].copy_from_slice(&source[..length]);
        bytes[length..].fill(0);
        Ok(())
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> io::Result<()> {
        assert!(address + bytes.len() as u64 <= self.span, "{address:#x} is outside the span");
        Ok(())
    }

    fn pause(&mut self, _: Wait) -> io::Result<()> {
        Err(io::ErrorKind::TimedOut.into())
    }
}
