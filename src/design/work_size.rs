//! The registers that describe an NDRange to its kernel.

/// The last four have one register for each of the three dimensions.
#[derive(Clone, Copy)]
pub enum WorkSize {
    Dimensions,
    GroupItems,
    GlobalSize(usize),
    Groups(usize),
    LocalSize(usize),
    GlobalOffset(usize),
}

impl WorkSize {
    /// The one at this index into a kernel's `work_sizes`.
    pub fn at(index: usize) -> Self {
        let of_dimension = [Self::GlobalSize, Self::Groups, Self::LocalSize, Self::GlobalOffset];
        match index {
            0 => Self::Dimensions,
            1 => Self::GroupItems,
            2.. => of_dimension[(index - 2) / 3]((index - 2) % 3),
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Dimensions => "Dimensions of the NDRange, from 1 to 3.",
            Self::GroupItems => "Items in a work-group.",
            Self::GlobalSize(_) => "Items in the range, in this dimension.",
            Self::Groups(_) => "Work-groups in the range, in this dimension.",
            Self::LocalSize(_) => "Items in a work-group, in this dimension.",
            Self::GlobalOffset(_) => "The first index, in this dimension.",
        }
    }

    /// Its name in Intel's C headers.
    pub fn intel_macro(self) -> String {
        match self {
            Self::Dimensions => "WORKGROUPDIMENSION".into(),
            Self::GroupItems => "WORKGROUPSIZE".into(),
            Self::GlobalSize(dimension) => format!("GLOBALSIZE{dimension}"),
            Self::Groups(dimension) => format!("NUMGROUPS{dimension}"),
            Self::LocalSize(dimension) => format!("LOCALSIZE{dimension}"),
            Self::GlobalOffset(dimension) => format!("GLOBALOFFSET{dimension}"),
        }
    }
}
