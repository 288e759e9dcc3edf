//! The `blocks` of a design's JSON, which list every register.
//!
//! The file describes each register twice: here, and under its kernel, pipe or global. The two must
//! agree, so an edit to either is an error rather than a write to the wrong address.

use std::collections::BTreeMap;
use std::ops::Range;

use super::node::{Node, Result};
use super::types::Types;
use crate::internal::csr::{FLAG_BYTES, MIN_BLOCK_BYTES};
use crate::internal::layout::{NamedValue, Place};
use crate::internal::messages::quoted;
use crate::internal::types::Type;

/// No design has a register address of more than 32 bits.
pub const ADDRESS_LIMIT: u64 = 1 << 32;

/// The kinds of register whose names are distinct only within one kernel's block.
const KERNEL_KINDS: [&str; 5] = ["start", "finish_counter", "work_size", "argument", "result"];
/// The kinds whose names are distinct in the whole design. Each lies on an 8-byte boundary.
const SHARED_KINDS: [&str; 5] = ["global", "pipe_in", "pipe_valid", "pipe_out", "pipe_ready"];

/// Identifies a register that the driver uses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key<'a> {
    /// `None` for a pipe or a global.
    pub kernel: Option<&'a str>,
    pub kind: &'a str,
    pub name: &'a str,
}

/// The registers that no kernel, pipe or global has taken yet.
pub struct Blocks<'a> {
    pub types: &'a Types<'a>,
    kernel_bases: BTreeMap<&'a str, u64>,
    registers: BTreeMap<Key<'a>, Node<'a>>,
}

impl<'a> Blocks<'a> {
    /// Checks that the blocks lie within `span` bytes and the registers within their blocks, with
    /// no overlap.
    pub fn read(root: &Node<'a>, types: &'a Types<'a>, span: u64) -> Result<Self> {
        let mut blocks = Self { types, kernel_bases: BTreeMap::new(), registers: BTreeMap::new() };
        let mut ranges = Vec::new();
        for block in root.list("blocks")? {
            let range = addresses(&block, 0..span)?;
            let bytes = range.end - range.start;
            if !bytes.is_power_of_two() || !range.start.is_multiple_of(bytes) {
                return block.error(
                    "is misaligned: its size must be a power of two that divides its address",
                );
            }
            blocks.read_block(&block, range.clone())?;
            ranges.push((range, block));
        }
        ranges.sort_by_key(|(range, _)| range.start);
        match ranges.windows(2).find(|pair| pair[0].0.end > pair[1].0.start) {
            Some(pair) => pair[1].1.error("overlaps another block"),
            None => Ok(blocks),
        }
    }

    fn read_block(&mut self, block: &Node<'a>, mut free: Range<u64>) -> Result<()> {
        let block_name = block.get("name")?.text()?;
        if block.get("kind")?.text()? == "kernel" {
            if free.end - free.start < MIN_BLOCK_BYTES {
                return block.error(format!("must have at least {MIN_BLOCK_BYTES} bytes"));
            }
            self.kernel_bases.insert(block_name, free.start);
        }
        for register in block.list("registers")? {
            let range = addresses(&register, free.clone())?;
            free.start = range.end;
            let (kind, name) = (register.get("kind")?.text()?, register.get("name")?.text()?);
            let kernel = KERNEL_KINDS.contains(&kind).then_some(block_name);
            // The driver needs no other kind, and later releases may add some.
            if kernel.is_none() && !SHARED_KINDS.contains(&kind) {
                continue;
            }
            if kernel.is_none() && !range.start.is_multiple_of(FLAG_BYTES) {
                return register.error("is misaligned: its address must be a multiple of 8");
            }
            if let Some(earlier) = self.registers.insert(Key { kernel, kind, name }, register) {
                return earlier.error("has the same kind and name as a later register");
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.kernel_bases.is_empty() && self.registers.is_empty()
    }

    pub fn base_of(&self, kernel: &str) -> Option<u64> {
        self.kernel_bases.get(kernel).copied()
    }

    /// Takes the register that `user` says is at `address`, and is `bytes` long.
    pub fn take(
        &mut self,
        user: &Node<'_>,
        key: Key<'a>,
        address: u64,
        bytes: u64,
    ) -> Result<Node<'a>> {
        let (kind, name) = (key.kind, quoted(key.name));
        let Some(register) = self.registers.remove(&key) else {
            return user
                .error(format!("needs a `{kind}` register named {name}, which `blocks` lacks"));
        };
        let listed = addresses(&register, 0..ADDRESS_LIMIT)?;
        if listed != (address..address + bytes) {
            return user.error(format!(
                "puts {name} at bytes {:?}, but `blocks` has it at {listed:?}",
                address..address + bytes
            ));
        }
        Ok(register)
    }

    /// Like [`take`](Self::take), for a register that holds a value of type `ty`.
    pub fn take_value(
        &mut self,
        user: &Node<'_>,
        key: Key<'a>,
        address: u64,
        ty: Type,
    ) -> Result<NamedValue> {
        let register = self.take(user, key, address, ty.bytes() as u64)?;
        let listed = self.types.of(&register)?;
        if listed != ty {
            let name = quoted(key.name);
            return user
                .error(format!("gives {name} the type `{ty}`, but `blocks` gives it `{listed}`"));
        }
        let access = register.get("access")?;
        let (is_readable, is_writable) = match access.text()? {
            "read" => (true, false),
            "write" => (false, true),
            "read_write" => (true, true),
            _ => return access.unknown(),
        };
        let place = Place::Register { address, is_readable, is_writable };
        Ok(NamedValue { name: key.name.into(), ty, place })
    }

    /// A register that is left over means a lost entry, such as the flag of a pipe.
    pub fn finish(self) -> Result<()> {
        match self.registers.into_values().next() {
            Some(register) => register.error("belongs to no kernel, pipe or global"),
            None => Ok(()),
        }
    }
}

/// The bytes of a block or a register, which must lie `within` these.
fn addresses(node: &Node<'_>, within: Range<u64>) -> Result<Range<u64>> {
    let start = node.get("byte_address")?.number(ADDRESS_LIMIT)?;
    let range = start..start + node.get("bytes")?.number(ADDRESS_LIMIT)?;
    if range.start < within.start || range.end > within.end {
        return node.error(format!("takes bytes {range:?}, but only {within:?} are free for it"));
    }
    Ok(range)
}
