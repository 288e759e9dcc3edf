//! What a driver is waiting for, so that a simulation can explain a hang.

use crate::Wait;

/// A kernel or a pipe, by its index in the design.
#[derive(Clone, Copy, Debug)]
pub enum Subject {
    Kernel(usize),
    Pipe(usize),
}

#[doc(hidden)]
impl Wait {
    pub fn on(subject: Option<Subject>) -> Self {
        Self { pauses: 0, subject }
    }

    pub fn subject(self) -> Option<Subject> {
        self.subject
    }
}
