//! The hash by which a driver recognises its hardware.
//!
//! Shipped drivers hold these values. If the hashed text changes, they refuse newly built hardware.

use std::collections::HashMap;

use super::block::Block;
use super::placement::block_bytes;
use super::register::Register;
use super::source::{Owner, Source};
use crate::csr::VERSIONS;
use crate::design::end::Side;
use crate::design::{Control, Design, Kernel};
use crate::digest::sha256;
use crate::spec::{self, Spec};
use crate::value::Type;

/// Computes the ID, and gives it to its register.
pub fn assign(design: &mut Design, spec: &Spec<'_>) {
    let id = hash(design, spec);
    let Some(csr) = &mut design.csr else { return };
    csr.layout_id = id;
    let (block, place) = design.regmap.by_source[&Source::LayoutId];
    design.regmap.blocks[block].registers[place].fields[0].reset = id.into();
}

/// Never 0, which is what older hardware and an empty address give.
fn hash(design: &Design, spec: &Spec<'_>) -> u32 {
    let (mut lines, mut types) = (Vec::new(), TypeDigests::default());
    let mut ends = [0; VERSIONS.len()];
    for block @ &Block { base, fixed_bytes, .. } in &design.regmap.blocks {
        let origin = match block.owner {
            Owner::Kernel(index) => {
                let kernel = &design.kernels[index];
                let pinned = kernel.pinned_base.as_ref().map(|base| base.value);
                let used_bytes = |start| block.used_bytes() - fixed_bytes + start;
                let bases = bases(&mut ends, pinned, used_bytes);
                let control = control(kernel, &spec.kernels[index]);
                lines.push(format!("kernel {} {control} at{bases}\n", kernel.name));
                lines.extend(kernel.is_ndrange.then(|| "ndrange\n".into()));
                base + fixed_bytes
            }
            Owner::Shared => {
                let bases = bases(&mut ends, None, |_| block.used_bytes());
                lines.push(format!("shared at{bases}\n"));
                base
            }
            Owner::Version | Owner::Interface | Owner::Rom => continue,
        };
        lines.extend(
            block
                .registers
                .iter()
                .filter_map(|register| line(design, register, origin, &mut types)),
        );
    }
    u32::from_str_radix(&sha256(lines)[..8], 16).expect("a digest is hex").max(1)
}

/// The next block's base in every version, so that the hash is the same in all of them.
/// `used_bytes` is given each version's offset of the arguments.
fn bases(ends: &mut [u64], pinned: Option<u64>, used_bytes: impl Fn(u64) -> u64) -> String {
    let mut bases = String::new();
    for (end, version) in ends.iter_mut().zip(VERSIONS) {
        let bytes = block_bytes(used_bytes(version.arguments));
        let base = pinned.unwrap_or(end.next_multiple_of(bytes));
        *end = (base + bytes).max(*end);
        bases += &format!(" {base}");
    }
    bases
}

/// A driver that relied on a second slot would overwrite the arguments of a run. Only the spec's own
/// `fast_launch_depth` counts, since the default follows the version.
fn control(kernel: &Kernel, written: &spec::kernel::Kernel<'_>) -> &'static str {
    let has_one_slot = written.fast_launch_depth.as_ref().is_some_and(|depth| depth.value == 0);
    match kernel.control {
        Control::Csr if has_one_slot => "unbuffered",
        Control::Csr => "csr",
        Control::Streaming { .. } => "streaming",
        Control::Autorun => "autorun",
    }
}

/// `None` for a register that another line already implies.
fn line(
    design: &Design,
    register: &Register,
    origin: u64,
    types: &mut TypeDigests,
) -> Option<String> {
    let kind = match register.source {
        Source::Argument { .. } => "arg",
        Source::Result { .. } => "result",
        Source::Global(_) => &format!("{} global", register.access),
        Source::PipeData(link) => match (link.side, design.csr_end(link).flag.is_some()) {
            (Side::Entering, true) => "flagged in",
            (Side::Entering, false) => "plain in",
            (Side::Leaving, true) => "flagged out",
            (Side::Leaving, false) => "plain out",
        },
        Source::Version(_)
        | Source::LayoutId
        | Source::Status { .. }
        | Source::Start { .. }
        | Source::FinishCounter { .. }
        | Source::FinishCounterAlias { .. }
        | Source::WorkSize { .. }
        | Source::PipeFlag(_)
        | Source::Board(_) => return None,
    };
    let (name, ty) = (&register.name, types.of(&register.value_type()));
    Some(format!("{kind} {name} {ty} at {}\n", register.address - origin))
}

/// By name, since a large type may be part of many others.
#[derive(Default)]
struct TypeDigests(HashMap<String, String>);

impl TypeDigests {
    /// Stands for all that decides how its bits are read. For a built-in type, that is its name.
    fn of(&mut self, ty: &Type) -> String {
        let name = ty.to_string();
        if let Some(known) = self.0.get(&name) {
            return known.clone();
        }
        let parts = match ty {
            Type::Struct(own) => {
                let fields = (own.fields.iter())
                    .map(|it| format!("{} {} at {}\n", it.name, self.of(&it.ty), it.offset));
                [format!("struct {}\n", own.bits)].into_iter().chain(fields).collect()
            }
            Type::Enum(own) => {
                let values = own.values.iter().map(|(name, value)| format!("{name} {value}\n"));
                [format!("enum {}\n", own.base)].into_iter().chain(values).collect()
            }
            Type::Array(own) => vec![format!("{}[{}]", self.of(&own.element), own.length)],
            Type::Fixed(own) => vec![format!("fixed {} {}", own.base, own.fraction_bits)],
            Type::Unsigned(_)
            | Type::Signed(_)
            | Type::Bool
            | Type::F32
            | Type::F64
            | Type::Pointer => return name,
        };
        let digest = sha256(parts);
        self.0.insert(name, digest.clone());
        digest
    }
}
