//! `sim --json`. Programs read it, so `docs/reference/commands.md` describes every key.

use std::io::{self, Write};

use serde::Serialize;

use super::results::{Suite, Verdict};
use crate::cli::terminal;

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    passed: bool,
    seed: u64,
    totals: Totals,
    specs: &'a [Suite],
}

#[derive(Serialize)]
struct Totals {
    passed: usize,
    failed: usize,
    skipped: usize,
    errors: usize,
}

/// Standard output, kept for the document alone.
pub struct JsonOutput(Box<dyn Write>);

impl JsonOutput {
    /// From now on all else that is printed goes to standard error. That includes `$display`, which
    /// Verilator's code writes straight to the descriptor.
    #[cfg(unix)]
    pub fn reserve() -> io::Result<Self> {
        use std::os::fd::AsFd;
        let original = io::stdout().as_fd().try_clone_to_owned()?;
        rustix::stdio::dup2_stdout(io::stderr())?;
        Ok(Self(Box::new(std::fs::File::from(original))))
    }

    #[cfg(not(unix))]
    pub fn reserve() -> io::Result<Self> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "that needs Unix; use --junit instead"))
    }

    pub fn write(mut self, specs: &[Suite], seed: u64) {
        let count = |verdict| {
            specs.iter().flat_map(Suite::cases).filter(|case| case.status == verdict).count()
        };
        let totals = Totals {
            passed: count(Verdict::Passed),
            failed: count(Verdict::Failed),
            skipped: count(Verdict::Skipped),
            errors: specs.iter().filter(|spec| spec.error.is_some()).count(),
        };
        let passed = totals.failed + totals.skipped + totals.errors == 0;
        let document = Document { format: FORMAT, passed, seed, totals, specs };
        let text = serde_json::to_string_pretty(&document).expect("plain structs serialise") + "\n";
        terminal::check_written(self.0.write_all(text.as_bytes()));
    }
}
