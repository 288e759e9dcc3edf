//! Gives every register its address.

use std::collections::BTreeMap;

use super::end::{CsrEnd, Endpoint, Side};
use super::global::Global;
use super::kernel::Argument;
use super::pipe::Pipe;
use super::registers::{Access, Block, Register, Space};
use super::{Control, Csr, Kernel};
use crate::csr::Version;
use crate::diagnostic::{Code, Errors};
use crate::spec::csr::Settings;
use crate::spec::kernel::ADDRESS_LIMIT;
use crate::text::{Located, Span};
use crate::value::Type;

const MIN_BLOCK_BYTES: u64 = 256;
/// Of pipes and globals.
const ALIGNMENT: u64 = 8;
/// A byte of register is a line of Verilog, so this also bounds the output.
const MAX_REGISTER_BYTES: u64 = 4 << 20;

/// Places every block, and returns the bus that reaches them all, if there is any.
pub fn place(
    settings: Settings,
    kernels: &mut [Kernel],
    pipes: &mut [Pipe],
    globals: &mut [Global],
    errors: &mut Errors,
) -> Option<Csr> {
    let mut space = AddressSpace { errors, blocks: BTreeMap::new(), end: 0, total_bytes: 0 };
    for kernel in kernels.iter_mut() {
        // The base depends on the block's size, so the size is measured from a base of 0.
        let used_bytes = pack_kernel(kernel, pipes, settings, 0);
        if kernel.control == Control::Csr
            || kernel.is_ndrange
            || used_bytes > settings.version.arguments
        {
            let owner = format!("kernel `{}`", kernel.name);
            let block = space.claim(owner, kernel.origin, kernel.pinned_base.as_ref(), used_bytes);
            pack_kernel(kernel, pipes, settings, block.base);
            kernel.block = Some(block);
        } else if let Some(base) = &kernel.pinned_base {
            let message = format!("kernel `{}` has no registers for `base` to place", kernel.name);
            let help = "remove `base`; only csr control, a csr argument, a csr pipe or `ndrange` makes a block";
            space.errors.add(Code::BaseWithoutBlock, base.span, message, help);
        }
    }
    let first_pipe = pipes.iter().find(|pipe| is_shared(pipe)).map(|pipe| pipe.origin);
    let shared_block = globals.first().map(|first| first.origin).or(first_pipe).map(|origin| {
        let used_bytes = pack_shared(globals, pipes, 0);
        let block = space.claim("the shared registers".into(), origin, None, used_bytes);
        pack_shared(globals, pipes, block.base);
        block
    });
    (space.end > 0).then(|| Csr {
        space: Space::reaching(space.end, settings),
        shared_block,
        layout_id: 0,
    })
}

pub fn block_bytes(used_bytes: u64) -> u64 {
    used_bytes.next_power_of_two().max(MIN_BLOCK_BYTES)
}

/// The blocks placed so far.
struct AddressSpace<'f> {
    errors: &'f mut Errors,
    /// By base, with the owner and the place that gave the base.
    blocks: BTreeMap<u64, (Block, String, Span)>,
    /// Just past the highest block. The next one that is not pinned goes here, never in a gap.
    end: u64,
    total_bytes: u64,
}

impl AddressSpace<'_> {
    fn claim(
        &mut self,
        owner: String,
        origin: Span,
        pinned: Option<&Located<u64>>,
        used_bytes: u64,
    ) -> Block {
        let bytes = block_bytes(used_bytes);
        let next_free = self.end.next_multiple_of(bytes);
        let mut block = Block { base: next_free, bytes, used_bytes };
        let mut span = origin;
        // A base with an error gives way to the next free one, so that it causes no second error.
        if let Some(pin) = pinned.filter(|pin| self.admits(&owner, pin, bytes)) {
            (block.base, span) = (pin.value, pin.span);
        }
        self.count(block, span);
        self.blocks.insert(block.base, (block, owner, span));
        block
    }

    /// Whether a block of this size can lie at the pinned address.
    fn admits(&mut self, owner: &str, pin: &Located<u64>, bytes: u64) -> bool {
        let base = pin.value;
        if !base.is_multiple_of(bytes) {
            let message = format!(
                "base {base:#x} is misaligned: the block of {owner} takes {bytes:#x} bytes"
            );
            let help = format!("use a multiple of {bytes:#x}, or leave `base` out");
            self.errors.add(Code::MisalignedBase, pin.span, message, help);
            return false;
        }
        let below = self.blocks.range(..base + bytes).next_back();
        let Some((_, (other, other_owner, other_span))) =
            below.filter(|(_, (other, ..))| other.end() > base)
        else {
            return true;
        };
        let message = format!(
            "the block of {owner}, {base:#x} to {:#x}, overlaps that of {other_owner}, {:#x} to {:#x}",
            base + bytes - 1,
            other.base,
            other.end() - 1
        );
        let help = "move one of them, or leave `base` out to follow the blocks before it";
        self.errors.clash(Code::BlocksOverlap, [*other_span, pin.span], message, help);
        false
    }

    /// Reports each limit at the block that first passes it.
    fn count(&mut self, block: Block, span: Span) {
        if self.end <= ADDRESS_LIMIT && block.end() > ADDRESS_LIMIT {
            let message = format!(
                "this block would start at {:#x}, past the 32-bit address space",
                block.base
            );
            self.errors.add(Code::RegisterLimit, span, message, "lower the `base` before it");
        }
        if self.total_bytes <= MAX_REGISTER_BYTES
            && self.total_bytes + block.bytes > MAX_REGISTER_BYTES
        {
            let message =
                format!("the registers pass the limit of {} MiB here", MAX_REGISTER_BYTES >> 20);
            self.errors.add(
                Code::RegisterLimit,
                span,
                message,
                "send large data through a pipe, or split the design",
            );
        }
        self.end = self.end.max(block.end());
        self.total_bytes += block.bytes;
    }
}

/// Lays out the work sizes, arguments and csr pipes, and returns the first address after them.
fn pack_kernel(kernel: &mut Kernel, pipes: &mut [Pipe], settings: Settings, base: u64) -> u64 {
    if kernel.is_ndrange {
        kernel.work_sizes =
            work_sizes(settings.version, base, settings.argument_access(), kernel.origin);
    }
    let mut next = base + settings.version.arguments;
    for register in kernel.args.iter_mut().filter_map(|arg| arg.register.as_mut()) {
        register.address = next;
        next = register.end();
    }
    kernel.pipes.iter().fold(next, |next, &(index, _)| pack_pipe(&mut pipes[index], next))
}

/// Lays out a pipe's csr ends from `next` on, and returns the first address after them.
fn pack_pipe(pipe: &mut Pipe, mut next: u64) -> u64 {
    for side in [Side::Entering, Side::Leaving] {
        let end = if side == Side::Entering { &mut pipe.from } else { &mut pipe.to };
        if let Endpoint::Csr { address, .. } = &mut end.endpoint {
            *address = next.next_multiple_of(ALIGNMENT);
        }
        next = CsrEnd::new(pipe, pipe.end(side)).map_or(next, |end| end.end_address());
    }
    next
}

fn work_sizes(version: &Version, base: u64, access: Access, origin: Span) -> Vec<Argument> {
    let sizes = version.work_sizes().map(|size| Argument {
        name: size.name.into(),
        port: size.name.into(),
        origin,
        description: String::new(),
        ty: Type::Unsigned(size.port_bits),
        register: Some(Register {
            address: base + size.offset,
            after_reset: size.after_reset.into(),
            ..Register::new(Type::Unsigned(size.register_bits), access)
        }),
    });
    sizes.collect()
}

/// Lays out the shared block after its version word, and returns the first address after it.
fn pack_shared(globals: &mut [Global], pipes: &mut [Pipe], base: u64) -> u64 {
    let next = globals.iter_mut().fold(base + ALIGNMENT, |next, global| {
        global.register.address = next.next_multiple_of(ALIGNMENT);
        global.register.end()
    });
    pipes.iter_mut().filter(|pipe| is_shared(pipe)).fold(next, |next, pipe| pack_pipe(pipe, next))
}

fn is_shared(pipe: &Pipe) -> bool {
    !pipe.touches_kernel() && pipe.csr_ends().next().is_some()
}

#[cfg(test)]
mod tests {
    use crate::Design;

    #[test]
    fn arguments_pack_without_padding_and_blocks_align_to_their_size() {
        let yaml = "
name: t
kernels:
  - name: first
    args:
      - {name: a, type: pointer}
      - {name: b, type: u32}
      - {name: c, type: bool}
      - {name: d, type: i9}
      - {name: e, type: u64}
  - {name: second, args: [{name: wide, type: u1032}]}
  - {name: third, args: [{name: fits, type: u1024}]}
pipes:
  - {name: p, type: u72, from: first, to: {protocol: csr, uses_ready: false}}
  - {name: q, type: u8, from: {protocol: csr, uses_valid: false}, to: first}
";
        let design = Design::parse(yaml, "t.yaml").unwrap();
        assert_eq!(argument_addresses(&design, 0), [0x80, 0x88, 0x8c, 0x8d, 0x8f]);
        let pipes = design.csr_ends().map(|end| end.data.address);
        assert_eq!(Vec::from_iter(pipes), [0x98, 0xa8]);
        assert_eq!(blocks(&design), [(0, 0x100), (0x200, 0x200), (0x400, 0x100)]);
        assert_eq!(argument_addresses(&design, 1), [0x280]);
        assert_eq!(design.csr.unwrap().address_bits, 8);
    }

    #[test]
    fn blocks_follow_the_highest_so_far_and_only_registers_make_one() {
        let yaml = "
name: t
csr: {version: 4, data_width: 32}
kernels:
  - {name: pinned, base: 0x1000}
  - {name: ports_only, control: streaming, args: [{name: a, type: u8}]}
  - {name: lower, base: 0x200}
  - name: mixed
    control: streaming
    args: [{name: a, type: u32, interface: csr}, {name: b, type: u32}, {name: c, type: u64, interface: csr}]
  - {name: free, control: autorun}
globals: [{name: g, type: u1}, {name: h, type: u65}, {name: i, type: u8}]
";
        let design = Design::parse(yaml, "t.yaml").unwrap();
        assert_eq!(
            blocks(&design),
            [(0x1000, 0x100), (0x200, 0x100), (0x1100, 0x100), (0x1200, 0x100)]
        );
        assert_eq!(argument_addresses(&design, 3), [0x1178, 0x117c]);
        let globals = design.globals.iter().map(|global| global.register.address);
        assert_eq!(Vec::from_iter(globals), [0x1208, 0x1210, 0x1220]);
        assert_eq!(design.csr.unwrap().address_bits, 11);
    }

    #[test]
    fn a_flag_takes_the_boundary_after_its_data_and_pipes_with_no_kernel_follow_the_globals() {
        let yaml = "
name: t
kernels: [{name: k, args: [{name: a, type: u96}]}]
globals: [{name: g, type: u8}]
pipes:
  - {name: alone, type: u8, from: avalon_st, to: csr}
  - {name: wide, type: u72, from: csr, to: k}
  - {name: narrow, type: bool, from: k, to: csr}
  - {name: mailbox, type: u64, from: csr, to: {protocol: csr, uses_ready: false}}
";
        let design = Design::parse(yaml, "t.yaml").unwrap();
        let places =
            design.csr_ends().map(|end| (end.data.address, end.flag.map(|flag| flag.address)));
        let right = [
            (0x110, Some(0x118)),
            (0x90, Some(0xa0)),
            (0xa8, Some(0xb0)),
            (0x120, Some(0x128)),
            (0x130, None),
        ];
        assert_eq!(Vec::from_iter(places), right);
    }

    fn blocks(design: &Design) -> Vec<(u64, u64)> {
        design.blocks().map(|block| (block.base, block.bytes)).collect()
    }

    fn argument_addresses(design: &Design, kernel: usize) -> Vec<u64> {
        let args = design.kernels[kernel].args.iter();
        args.filter_map(|arg| Some(arg.register.as_ref()?.address)).collect()
    }
}
