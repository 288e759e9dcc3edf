//! Locations in Verilog, and errors at them.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic};
use crate::text::{Span, TextFile};

/// A span in one of the [`Files`], or the whole file if `end` is 0. Text from a macro has the
/// location of the macro's use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub at: Location,
    pub message: String,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The Verilog seems to be wrong.
    Illegal,
    /// It instantiates a module that no source defines.
    MissingModule,
    /// It may be legal, but the embedded engine does not support it.
    Unsupported,
    /// It exceeds the front end's limit on length.
    TooLong,
    /// Its macros or includes expand without end, so it must not be passed to another tool either.
    Runaway,
}

/// Boxed, so that the frames of a deep recursion stay small.
pub type Result<T> = std::result::Result<T, Box<Error>>;

impl Location {
    pub fn because(self, cause: Cause, message: impl Into<String>) -> Box<Error> {
        Box::new(Error { at: self, message: message.into(), cause })
    }

    pub fn error(self, message: impl Into<String>) -> Box<Error> {
        self.because(Cause::Illegal, message)
    }

    pub fn unsupported(self, what: impl AsRef<str>) -> Box<Error> {
        self.because(
            Cause::Unsupported,
            format!("the embedded engine does not support {}", what.as_ref()),
        )
    }

    pub fn span(self) -> Span {
        Span { start: self.start as usize, end: self.end as usize }
    }
}

impl Error {
    /// Whether the error also stops the other sources from being read.
    pub fn ends_reading(&self) -> bool {
        matches!(self.cause, Cause::TooLong | Cause::Runaway)
    }

    pub fn help(&self) -> &'static str {
        match self.cause {
            Cause::Illegal => "fix the Verilog or, if it is legal, use `--engine verilator`",
            Cause::MissingModule => {
                "add its file to the kernel's `sources`; for a vendor's cell, add its simulation model"
            }
            Cause::Unsupported => "use `--engine verilator`, or write this another way",
            Cause::TooLong => {
                "install Verilator and use `--engine verilator`, or move large tables to `$readmemh` files"
            }
            Cause::Runaway => {
                "look for a macro or an include that uses itself, or that grows exponentially"
            }
        }
    }
}

/// The files of one compilation.
#[derive(Clone, Default)]
pub struct Files(pub Vec<Arc<TextFile>>);

impl Files {
    /// `file:line:column`
    pub fn position(&self, at: Location) -> String {
        self.0[at.file as usize].position(at.span())
    }

    pub fn diagnostic(
        &self,
        code: Code,
        at: Location,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic::new(
            code,
            &self.0[at.file as usize],
            (at.end > 0).then(|| at.span()),
            message,
            help,
        )
    }

    pub fn refusal(&self, error: &Error) -> Diagnostic {
        self.diagnostic(Code::Verilog, error.at, &error.message, error.help())
    }
}
