//! Gives every register its address.

use super::pipe::{End, Pipe, Side};
use super::{Csr, Design, Kernel};
use crate::csr;
use crate::diagnostic::Faults;
use crate::host::map::{Field, KernelMap, RegisterMap};

const MIN_BLOCK_BYTES: u64 = 256;
const PIPE_ALIGNMENT: u64 = 8;
/// A byte of register is a line of Verilog, so this also bounds the output.
const MAX_REGISTER_BYTES: u64 = 4 << 20;

/// Places each kernel's block, and returns the bus that reaches them all.
pub fn place(
    kernels: &mut [Kernel],
    pipes: &mut [Pipe],
    finish_counter_bits: u32,
    faults: &mut Faults,
) -> Option<Csr> {
    let version = &csr::VERSION_5;
    let mut end = 0u64;
    for kernel in kernels.iter_mut() {
        // The base depends on the block's size, so the size is measured from a base of 0.
        kernel.used_bytes = pack(kernel, pipes, version.arguments);
        kernel.block_bytes = kernel.used_bytes.next_power_of_two().max(MIN_BLOCK_BYTES);
        kernel.base = end.next_multiple_of(kernel.block_bytes);
        pack(kernel, pipes, kernel.base + version.arguments);
        end = kernel.base + kernel.block_bytes;
        if end > MAX_REGISTER_BYTES {
            let message =
                format!("the registers pass the limit of {} MiB here", MAX_REGISTER_BYTES >> 20);
            faults.error(
                kernel.origin,
                message,
                "send large data through a pipe, or split the design",
            );
            break;
        }
    }
    let word_bytes = 8;
    (end > 0).then(|| Csr {
        version,
        prefix: "csr_ring_root_avs",
        word_bytes,
        address_bits: (end.next_power_of_two() / word_bytes).ilog2(),
        finish_counter_bits,
    })
}

/// Lays out the arguments and csr pipes from `next` on, and returns the first address after them.
fn pack(kernel: &mut Kernel, pipes: &mut [Pipe], mut next: u64) -> u64 {
    for arg in &mut kernel.args {
        arg.address = next;
        next += arg.ty.bytes() as u64;
    }
    for &(index, _) in &kernel.pipes {
        let pipe = &mut pipes[index];
        if let (End::Csr(address), _) | (_, End::Csr(address)) = (&mut pipe.from, &mut pipe.to) {
            *address = next.next_multiple_of(PIPE_ALIGNMENT);
            next = *address + pipe.ty.bytes() as u64;
        }
    }
    next
}

pub fn register_map(design: &Design) -> RegisterMap {
    let csr_pipes = |side: Side| {
        let fields = design.pipes.iter().filter_map(|pipe| {
            let end = pipe.csr_end().filter(|end| end.side == side)?;
            Some(Field { name: pipe.name.clone(), ty: pipe.ty, address: end.address })
        });
        fields.collect()
    };
    let kernels = design.kernels.iter().map(|kernel| KernelMap {
        name: kernel.name.clone(),
        base: kernel.base,
        args: (kernel.args.iter())
            .map(|arg| Field { name: arg.name.clone(), ty: arg.ty, address: arg.address })
            .collect(),
    });
    RegisterMap {
        version: design.csr.as_ref().map_or(&csr::VERSION_5, |csr| csr.version),
        kernels: kernels.collect(),
        writable_pipes: csr_pipes(Side::Entering),
        readable_pipes: csr_pipes(Side::Leaving),
    }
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
        let addresses: Vec<_> = design.kernels[0].args.iter().map(|arg| arg.address).collect();
        assert_eq!(addresses, [0x80, 0x88, 0x8c, 0x8d, 0x8f]);
        let pipes: Vec<_> =
            design.pipes.iter().map(|pipe| pipe.csr_end().unwrap().address).collect();
        assert_eq!(pipes, [0x98, 0xa8]);
        let blocks: Vec<_> =
            design.kernels.iter().map(|kernel| (kernel.base, kernel.block_bytes)).collect();
        assert_eq!(blocks, [(0, 0x100), (0x200, 0x200), (0x400, 0x100)]);
        assert_eq!(design.kernels[1].args[0].address, 0x280);
        assert_eq!(design.csr.unwrap().address_bits, 8);
    }
}
