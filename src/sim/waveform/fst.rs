//! Writes FST, GTKWave's compressed format.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use fst_writer::{
    FstBodyWriter, FstFileType, FstHeaderWriter, FstInfo, FstScopeType, FstSignalId, FstSignalType,
    FstVarDirection, FstVarType, FstWriteError,
};

use super::Format;
use super::hierarchy::Entry;

/// The type and length of the header block, which comes first.
pub const MAGIC: &str = "\0\0\0\0\0\0\0\x01\x49";

/// Readers take no more than 512 bytes, with the final NUL.
const MAX_NAME_BYTES: usize = 511;
/// Changes wait in memory until they fill a block. The writer is quickest with one that fits the
/// cache.
const MIN_BLOCK_BYTES: usize = 1 << 20;
const MAX_BLOCK_BYTES: usize = 256 << 20;
/// Each block repeats every signal with one byte for each bit, so it should be this many times
/// larger than that.
const BLOCK_BYTES_PER_BIT: usize = 32;

pub struct Fst {
    body: FstBodyWriter<BufWriter<File>>,
    ids: Vec<Option<FstSignalId>>,
    /// What the writer holds when a block is full.
    full_bytes: usize,
    picoseconds: u64,
}

impl Fst {
    pub fn new(mut file: File, entries: &[Entry], signals: usize) -> io::Result<Self> {
        file.rewind().map_err(|error| {
            io::Error::new(error.kind(), "FST needs a file that can seek; use VCD for a pipe")
        })?;
        Self::with_header(file, entries, signals).map_err(io_error)
    }

    fn with_header(file: File, entries: &[Entry], signals: usize) -> fst_writer::Result<Self> {
        let info = FstInfo {
            start_time: 0,
            timescale_exponent: -12,
            version: "cragen".into(),
            // The same run gives the same file.
            date: String::new(),
            file_type: FstFileType::Verilog,
        };
        let mut header = FstHeaderWriter::new(BufWriter::new(file), &info)?;
        let (mut ids, mut all_bits) = (vec![None; signals], 0);
        for entry in entries {
            match entry {
                Entry::Enter(name) => header.scope(shortened(name), "", FstScopeType::Module)?,
                Entry::Leave => header.up_scope()?,
                Entry::Signal { name, bits, index } => {
                    all_bits += *bits as usize;
                    ids[*index] = Some(header.var(
                        shortened(name),
                        FstSignalType::bit_vec(*bits),
                        FstVarType::Wire,
                        FstVarDirection::Implicit,
                        None,
                    )?);
                }
            }
        }
        let body = header.finish()?;
        let block =
            all_bits.saturating_mul(BLOCK_BYTES_PER_BIT).clamp(MIN_BLOCK_BYTES, MAX_BLOCK_BYTES);
        Ok(Self { full_bytes: body.size() + block, body, ids, picoseconds: 0 })
    }
}

impl Format for Fst {
    fn advance(&mut self, picoseconds: u64) -> io::Result<()> {
        // The writer can end a block only just before a new time.
        if self.body.size() > self.full_bytes {
            self.body.flush().map_err(io_error)?;
        }
        self.picoseconds = picoseconds;
        self.body.time_change(picoseconds).map_err(io_error)
    }

    fn change(&mut self, signal: usize, digits: &[u8]) -> io::Result<()> {
        self.ids[signal].map_or(Ok(()), |id| self.body.signal_change(id, digits).map_err(io_error))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        // Readers refuse a file with no time after 0.
        if self.picoseconds == 0 {
            self.advance(1)?;
        }
        self.body.finish().map_err(io_error)?.flush()
    }
}

/// Cuts out the middle, since names tend to differ at their ends.
fn shortened(name: &str) -> String {
    if name.len() <= MAX_NAME_BYTES {
        return name.into();
    }
    let half = MAX_NAME_BYTES / 2;
    let (head, tail) = (name.floor_char_boundary(half), name.ceil_char_boundary(name.len() - half));
    format!("{}~{}", &name[..head], &name[tail..])
}

/// The crate's own message leaves out the cause.
fn io_error(error: FstWriteError) -> io::Error {
    match error {
        FstWriteError::Io(error) => error,
        other => io::Error::other(other),
    }
}
