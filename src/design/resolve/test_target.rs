//! Gives the checks of the spec's tests the facts that they need about the hardware.

use crate::design::Kernel;
use crate::design::pipe::Pipe;
use crate::design::regmap::Regmap;
use crate::script::Hardware;
use crate::spec::end::Side;
use crate::value::{Type, ValueError};

/// The design so far, which may still have errors.
pub(super) struct TestTarget<'a> {
    pub kernels: &'a [Kernel],
    /// In the order of the spec. `None` for a pipe that has an error in one of its ends.
    pub pipes: &'a [Option<Pipe>],
    pub regmap: &'a Regmap,
    pub address_span: Option<u64>,
}

impl Hardware for TestTarget<'_> {
    fn address_span(&self) -> Option<u64> {
        self.address_span
    }

    fn work_size_types(&self, kernel: usize) -> Vec<Type> {
        let sizes = self.kernels[kernel].work_sizes.iter();
        sizes.filter_map(|size| self.regmap[size.register?].ty.clone()).collect()
    }

    fn kernel_at(&self, pipe: usize, side: Side) -> Option<usize> {
        self.pipes[pipe].as_ref()?.end(side).kernel()
    }

    fn check_empty(&self, pipe: usize, empty: u64) -> Result<(), ValueError> {
        self.pipes[pipe].as_ref().map_or(Ok(()), |pipe| pipe.check_empty(empty))
    }
}
