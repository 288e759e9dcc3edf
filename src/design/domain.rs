//! Clock domains. Every interface, link and register belongs to one.

use super::expr::Signal;

/// What a kernel and a module of the library call their own clock and reset, in any domain.
pub const CLOCK: &str = "clock";
pub const RESET: &str = "resetn";
pub const SOFT_RESET: &str = "soft_resetn";
pub const INNER_RESET: &str = "inner_resetn";

/// A clock and its reset, which is synchronous and active low.
#[derive(Clone, Debug)]
pub struct Domain {
    pub clock: Signal,
    pub reset: Signal,
    /// On a board, the output of the flip-flop that is low during a software reset.
    pub software_reset: Option<Signal>,
    inner_reset: Signal,
}

/// An index into a design's domains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DomainId(pub(super) usize);

impl DomainId {
    /// The domain of everything that names no other.
    pub const DEFAULT: Self = Self(0);
}

/// The clock and reset of one instance.
#[derive(Clone, Copy)]
pub struct Clocking<'a> {
    pub clock: &'a Signal,
    pub reset: &'a Signal,
}

impl Domain {
    /// The domain of a design with one clock.
    pub fn single(has_software_reset: bool) -> Self {
        Self {
            clock: Signal::bit(CLOCK),
            reset: Signal::bit(RESET),
            software_reset: has_software_reset.then(|| Signal::bit(SOFT_RESET)),
            inner_reset: Signal::bit(if has_software_reset { INNER_RESET } else { RESET }),
        }
    }

    /// The reset of kernels, their control, pipes and globals. It is low during either reset.
    pub fn inner_reset(&self) -> &Signal {
        &self.inner_reset
    }

    /// For logic that a software reset clears.
    pub fn inner(&self) -> Clocking<'_> {
        Clocking { clock: &self.clock, reset: self.inner_reset() }
    }

    /// For logic that faces the outside, and so must run on through a software reset.
    pub fn outer(&self) -> Clocking<'_> {
        Clocking { clock: &self.clock, reset: &self.reset }
    }
}
