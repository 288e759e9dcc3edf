//! The macros of the C headers. A kernel's are named as Intel's compiler names them, so two can clash.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::end::{CsrEnd, Side};
use super::kernel::Argument;
use super::registers::Register;
use super::{Control, Design, Kernel};
use crate::csr::STATUS;
use crate::diagnostic::{Code, Errors};
use crate::text::Span;

/// Intel's headers cut an argument at words of this size, whatever the bus.
const WORD_BYTES: u64 = 8;

/// More than a design within the limits can have. One far past them must not exhaust the memory.
const MOST_CHECKED: usize = 2 << 20;

/// Intel's names for the work sizes, in address order.
const WORK_SIZES: [&str; 14] = [
    "WORKGROUPDIMENSION",
    "WORKGROUPSIZE",
    "GLOBALSIZE0",
    "GLOBALSIZE1",
    "GLOBALSIZE2",
    "NUMGROUPS0",
    "NUMGROUPS1",
    "NUMGROUPS2",
    "LOCALSIZE0",
    "LOCALSIZE1",
    "LOCALSIZE2",
    "GLOBALOFFSET0",
    "GLOBALOFFSET1",
    "GLOBALOFFSET2",
];

/// The macros of one register: `<stem>_REG`, and perhaps `<stem>_SIZE` and `<stem>_MASK`.
pub struct Macros {
    pub stem: String,
    pub address: u64,
    pub size: Option<u64>,
    /// Its bytes within a 64-bit word.
    pub mask: Option<u64>,
    origin: Span,
}

impl Macros {
    fn new(stem: String, address: u64, origin: Span) -> Self {
        Self { stem, address, size: None, mask: None, origin }
    }

    fn sized(stem: String, address: u64, end: u64, origin: Span) -> Self {
        let (size, lane) = (end - address, address % WORD_BYTES);
        let mask = (lane + size <= WORD_BYTES).then(|| u64::MAX >> (64 - 8 * size) << (8 * lane));
        Self { stem, address, size: Some(size), mask, origin }
    }
}

/// The start of each of a kernel's macros.
pub fn prefix(kernel: &Kernel) -> String {
    format!("{}_REGISTER_MAP", kernel.name.to_uppercase())
}

/// In address order.
pub fn of_kernel<'a>(design: &'a Design, kernel: &'a Kernel) -> impl Iterator<Item = Macros> {
    let own = fixed(design, kernel).into_iter();
    let own = own.map(|(name, address)| Macros::new(name.into(), address, kernel.origin));
    let arguments =
        kernel.args.iter().filter_map(|arg| Some(of_argument(arg, arg.register.as_ref()?)));
    let pipes = design.csr_ends_of(kernel).flat_map(|end| {
        of_pipe(&format!("ACL_C_{}_PIPE_CHANNEL", end.pipe.name.to_uppercase()), &end)
    });
    let prefix = prefix(kernel);
    let all = own.chain(arguments.flatten()).chain(pipes);
    all.map(move |macros| Macros { stem: [&prefix, "_", &macros.stem].concat(), ..macros })
}

/// Intel has no names for the shared block. So these are ours, and give way to a kernel's.
pub fn of_shared_block(design: &Design) -> Vec<Macros> {
    let name = design.name.to_uppercase();
    let globals = design.globals.iter().map(|global| {
        let (stem, register) =
            (format!("{name}_GLOBAL_{}", global.name.to_uppercase()), &global.register);
        Macros {
            mask: None,
            ..Macros::sized(stem, register.address, register.end(), global.origin)
        }
    });
    let pipes = design.shared_csr_ends().flat_map(|end| {
        let side = if end.end.side == Side::Entering { "IN" } else { "OUT" };
        of_pipe(&format!("{name}_PIPE_{}_{side}", end.pipe.name.to_uppercase()), &end)
    });
    let mut shared: Vec<_> = globals.chain(pipes).collect();
    if shared.is_empty() {
        return shared;
    }
    let mut taken: HashSet<_> = shared.iter().map(|macros| macros.stem.clone()).collect();
    let fixed: HashSet<_> = of_all_kernels(design).map(|macros| macros.stem).collect();
    for macros in shared.iter_mut().filter(|macros| fixed.contains(&macros.stem)) {
        while fixed.contains(&macros.stem) || !taken.insert(macros.stem.clone()) {
            macros.stem.push('_');
        }
    }
    shared
}

pub(super) fn check(design: &Design, errors: &mut Errors) {
    let mut taken = HashMap::new();
    for Macros { stem, origin, .. } in of_all_kernels(design).take(MOST_CHECKED) {
        match taken.entry(stem) {
            Entry::Vacant(slot) => drop(slot.insert(origin)),
            Entry::Occupied(first) => errors.clash(
                Code::MacroClash,
                [*first.get(), origin],
                format!("two macros of the C headers would be named `{}_REG`", first.key()),
                "rename one of them; an argument that spans 64-bit words also takes its name with `_0`, `_1` and so on",
            ),
        }
    }
}

fn of_all_kernels(design: &Design) -> impl Iterator<Item = Macros> {
    design.kernels.iter().flat_map(|kernel| of_kernel(design, kernel))
}

/// The registers before the arguments.
fn fixed(design: &Design, kernel: &Kernel) -> Vec<(&'static str, u64)> {
    let Some((block, csr)) = kernel.block.zip(design.csr.as_ref()) else { return Vec::new() };
    let mut offsets = vec![("STATUS", STATUS)];
    if kernel.control == Control::Csr {
        offsets.push(("START", csr.version.start));
        offsets.extend(csr.version.finish_counter.map(|counter| ("FINISHCOUNTER", counter)));
    }
    if kernel.is_ndrange {
        offsets
            .extend(WORK_SIZES.into_iter().zip(csr.version.work_sizes().map(|size| size.offset)));
    }
    offsets.into_iter().map(|(name, offset)| (name, block.base + offset)).collect()
}

/// The whole argument, and then each part of one that spans words.
fn of_argument(arg: &Argument, register: &Register) -> Vec<Macros> {
    let stem = format!("ARG_ARG_{}", arg.name.to_uppercase());
    let (first, end) = (register.address, register.end());
    let mut all = vec![Macros::sized(stem.clone(), first, end, arg.origin)];
    if all[0].mask.is_none() {
        let words = (first - first % WORD_BYTES..end).step_by(WORD_BYTES as usize);
        all.extend(words.enumerate().map(|(index, word)| {
            let stem = format!("{stem}_{index}");
            Macros::sized(stem, word.max(first), end.min(word + WORD_BYTES), arg.origin)
        }));
    }
    all
}

fn of_pipe(stem: &str, end: &CsrEnd<'_>) -> Vec<Macros> {
    let role = if end.end.side == Side::Entering { "VALID" } else { "READY" };
    let registers =
        [("DATA", &end.data)].into_iter().chain(end.flag.iter().map(|flag| (role, flag)));
    registers
        .map(|(role, register)| {
            Macros::new(format!("{stem}_{role}"), register.address, end.pipe.origin)
        })
        .collect()
}
