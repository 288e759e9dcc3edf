//! What a driver knows of a design.

use crate::internal::layout::Layout;

/// The names, types and addresses of a design's registers. It holds nothing else of the spec.
///
/// `cragen::Design::register_map` gives one, and so does a board's
/// [`Device`](super::autodiscovery::Device).
#[derive(Clone, Debug)]
pub struct RegisterMap {
    pub(crate) own: Layout,
    /// The same design in the other CSR versions.
    pub(crate) others: Vec<Layout>,
    pub(crate) takes_any_version: bool,
    pub(crate) layout_id: Option<u32>,
}

impl RegisterMap {
    /// Also accepts hardware that was generated from the same spec with another CSR version. The
    /// driver then moves its addresses to suit the version that it finds.
    #[must_use]
    pub fn any_version(self) -> Self {
        Self { takes_any_version: true, ..self }
    }

    /// How many bytes of address space the bus needs: 0 for a design with no bus. After
    /// [`any_version`](Self::any_version), it is enough for each of them.
    pub fn span(&self) -> u64 {
        self.accepted().map(|layout| layout.span).max().unwrap_or(0)
    }

    /// What register address 0x04 must read. It is `None` for a design with no registers, and for a
    /// map that a board's ROM gave.
    pub fn layout_id(&self) -> Option<u32> {
        self.layout_id
    }

    pub(crate) fn accepted(&self) -> impl Iterator<Item = &Layout> {
        self.others.iter().filter(|_| self.takes_any_version).chain([&self.own])
    }
}
