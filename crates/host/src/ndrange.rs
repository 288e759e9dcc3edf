//! The sizes of a run that covers a range of work items.

use crate::internal::messages::counted;
use crate::{Value, ValueError};

const AXES: usize = 3;

/// A range of work items in one to three dimensions, cut into equal work-groups. The default is a
/// single task, which is also what the registers hold after reset.
///
/// ```
/// use cragen_host::NdRange;
///
/// let tiles = NdRange::new(&[12, 10], &[4, 2])?.with_offset(&[0x70, 0x90])?;
/// assert_ne!(tiles, NdRange::default());
/// assert!(NdRange::new(&[12], &[5]).is_err());
/// # Ok::<(), cragen_host::ValueError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NdRange {
    dimensions: usize,
    group_items: u32,
    global_size: [u32; AXES],
    local_size: [u32; AXES],
    global_offset: [u64; AXES],
}

impl Default for NdRange {
    fn default() -> Self {
        Self {
            dimensions: 1,
            group_items: 1,
            global_size: [1; AXES],
            local_size: [1; AXES],
            global_offset: [0; AXES],
        }
    }
}

impl NdRange {
    /// The items in all, and in one work-group, along each dimension.
    ///
    /// # Errors
    ///
    /// The two differ in length, a size is 0, or the groups do not fill the range exactly.
    pub fn new(global_size: &[u32], local_size: &[u32]) -> Result<Self, ValueError> {
        let dimensions = global_size.len();
        if !(1..=AXES).contains(&dimensions) {
            return Err(refusal(
                format!("an NDRange cannot have {dimensions} dimensions"),
                "give 1 to 3 global sizes",
            ));
        }
        let mut range = Self { dimensions, ..Self::default() };
        range.require_each_dimension("local size", local_size.len())?;
        for (axis, (&global, &local)) in global_size.iter().zip(local_size).enumerate() {
            if global == 0 || !global.is_multiple_of(local) {
                let problem =
                    format!("a global size of {global} cannot be cut into groups of {local}");
                return Err(refusal(
                    problem,
                    "make it a multiple of the local size, and neither 0",
                ));
            }
            range.group_items = range.group_items.checked_mul(local).ok_or_else(|| {
                refusal(
                    "a work-group holds too many items".into(),
                    "the local sizes must multiply to under 2^32",
                )
            })?;
            (range.global_size[axis], range.local_size[axis]) = (global, local);
        }
        Ok(range)
    }

    /// The same range, starting at these indexes instead of 0.
    ///
    /// # Errors
    ///
    /// There is not one for each dimension.
    pub fn with_offset(mut self, global_offset: &[u64]) -> Result<Self, ValueError> {
        self.require_each_dimension("global offset", global_offset.len())?;
        self.global_offset[..self.dimensions].copy_from_slice(global_offset);
        Ok(self)
    }

    /// The values of the work-size registers, in address order.
    #[doc(hidden)]
    pub fn registers(&self) -> impl Iterator<Item = Value> {
        let groups =
            self.global_size.into_iter().zip(self.local_size).map(|(global, local)| global / local);
        let sizes = [self.dimensions as u32, self.group_items]
            .into_iter()
            .chain(self.global_size)
            .chain(groups);
        sizes.chain(self.local_size).map(Value::from).chain(self.global_offset.map(Value::from))
    }

    fn require_each_dimension(&self, what: &str, given: usize) -> Result<(), ValueError> {
        if given == self.dimensions {
            return Ok(());
        }
        let problem = format!(
            "an NDRange of {} has {}",
            counted(self.dimensions, "dimension"),
            counted(given, what)
        );
        Err(refusal(problem, "give one for each dimension"))
    }
}

fn refusal(problem: String, accepted: &str) -> ValueError {
    ValueError { problem, accepted: accepted.into() }
}
