//! Places in Verilog, and why Verilog is refused.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic};
use crate::text::{Span, TextFile};

/// A token in one of the [`Files`]. What a macro makes lies where the macro is used.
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
    /// Whether the Verilog is sound as far as is known, but beyond the embedded engine.
    pub is_unsupported: bool,
}

/// Boxed, so that the frames of a deep recursion stay small.
pub type Result<T> = std::result::Result<T, Box<Error>>;

impl Location {
    pub fn error(self, message: impl Into<String>) -> Box<Error> {
        Box::new(Error { at: self, message: message.into(), is_unsupported: false })
    }

    pub fn unsupported(self, what: impl AsRef<str>) -> Box<Error> {
        let message = format!("the embedded engine does not support {}", what.as_ref());
        Box::new(Error { at: self, message, is_unsupported: true })
    }

    fn span(self) -> Span {
        Span { start: self.start as usize, end: self.end as usize }
    }
}

impl Error {
    pub fn help(&self) -> &'static str {
        if self.is_unsupported {
            "use `--engine verilator`, or write this another way"
        } else {
            "fix the Verilog or, if it is right, use `--engine verilator`"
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
        Diagnostic::new(code, &self.0[at.file as usize], at.span(), message, help)
    }

    pub fn refusal(&self, error: &Error) -> Diagnostic {
        self.diagnostic(Code::Verilog, error.at, &error.message, error.help())
    }
}
