//! Writes a value change dump.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use super::Format;
use super::hierarchy::Entry;

const BUFFER_BYTES: usize = 64 << 10;

pub struct Vcd {
    file: BufWriter<File>,
    /// Each signal's code, and the end of its line.
    codes: Vec<String>,
}

impl Vcd {
    pub fn new(file: File, entries: &[Entry], signals: usize) -> io::Result<Self> {
        let mut file = BufWriter::with_capacity(BUFFER_BYTES, file);
        let mut codes = vec![String::new(); signals];
        let mut header = vcd::Writer::new(&mut file);
        header.timescale(1, vcd::TimescaleUnit::PS)?;
        for entry in entries {
            match entry {
                Entry::Enter(name) => header.add_module(name)?,
                Entry::Leave => header.upscope()?,
                Entry::Signal { name, bits, index } => {
                    codes[*index] = format!("{}\n", header.add_wire(*bits, name)?);
                }
            }
        }
        header.enddefinitions()?;
        Ok(Self { file, codes })
    }
}

impl Format for Vcd {
    fn advance(&mut self, picoseconds: u64) -> io::Result<()> {
        writeln!(self.file, "#{picoseconds}")
    }

    /// Not through the `vcd` crate, which formats each bit by itself.
    fn change(&mut self, signal: usize, digits: &[u8]) -> io::Result<()> {
        let code = self.codes[signal].as_bytes();
        let parts: &[&[u8]] =
            if digits.len() == 1 { &[digits, code] } else { &[b"b", digits, b" ", code] };
        parts.iter().try_for_each(|part| self.file.write_all(part))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.file.flush()
    }
}
