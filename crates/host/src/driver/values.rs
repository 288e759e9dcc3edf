//! Moves values to and from registers and conduits.

use std::collections::BTreeMap;

use super::{Driver, ports};
use crate::Value;
use crate::bus::{read_padded, write_padded};
use crate::internal::csr::REGISTER_BYTES;
use crate::internal::layout::{KernelMap, Launch, NamedValue, Place};
use crate::{Bus, Error};

impl<B: Bus> Driver<B> {
    /// Writes those of a kernel's inputs that change, given by index and already encoded.
    pub(super) fn set_inputs(
        &mut self,
        kernel: usize,
        mut values: BTreeMap<usize, Vec<u8>>,
    ) -> Result<(), Error> {
        let map = &self.map.kernels[kernel];
        if values.keys().any(|&input| map.inputs[input].address().is_none()) {
            ports(&mut self.window, &map.name)?;
        }
        self.wait_for_a_slot(kernel)?;

        let (map, written) = (&self.map.kernels[kernel], &mut self.kernels[kernel].written);
        values.retain(|&input, bytes| written[input].as_ref() != Some(bytes));
        let (registers, conduits): (Vec<_>, Vec<_>) =
            values.into_iter().partition(|(input, _)| map.inputs[*input].address().is_some());
        // Neighbours go in one access, since they often share a bus word.
        let neighbours = registers.chunk_by(|(left, bytes), (right, _)| {
            map.inputs[*left].address().map(|address| address + bytes.len() as u64)
                == map.inputs[*right].address()
        });
        for run in neighbours.chain(conduits.chunks(1)) {
            let bytes: Vec<u8> = run.iter().flat_map(|(_, bytes)| bytes).copied().collect();
            let first = &map.inputs[run[0].0];
            let outcome = match first.address() {
                Some(address) if map.control == Launch::Autorun => {
                    let (address, bytes) = in_whole_words(map, written, address, bytes);
                    self.window.write(address, &bytes).map_err(Error::bus)
                }
                Some(address) => self.window.write(address, &bytes).map_err(Error::bus),
                None => ports(&mut self.window, &map.name)?
                    .set_conduit(&map.name, &first.name, &bytes)
                    .map_err(Error::Bus),
            };
            for (input, bytes) in run {
                // After a failed write the register could hold either value.
                written[*input] = outcome.is_ok().then(|| bytes.clone());
            }
            outcome?;
        }
        Ok(())
    }
}

/// Widens a write with the known bytes around it. A processor would cut an odd part of a word into
/// two stores, and an autorun kernel would see the first alone.
fn in_whole_words(
    map: &KernelMap,
    written: &[Option<Vec<u8>>],
    address: u64,
    bytes: Vec<u8>,
) -> (u64, Vec<u8>) {
    let known = |byte: u64| {
        let mut registers = map.inputs.iter().zip(written).filter_map(|(input, value)| {
            let offset = byte.checked_sub(input.address()?)? as usize;
            (offset < input.ty.bytes()).then(|| Some(value.as_ref()?[offset]))
        });
        // What no input holds is padding.
        registers.next().unwrap_or(Some(0))
    };
    let (word, end) = (REGISTER_BYTES as u64, address + bytes.len() as u64);
    let mut before = Vec::from_iter((address - address % word..address).rev().map_while(known));
    before.reverse();
    let after = Vec::from_iter((end..end.next_multiple_of(word)).map_while(known));
    (address - before.len() as u64, [before, bytes, after].concat())
}

/// `why_not` explains a field that cannot be read.
pub(super) fn read(bus: &mut impl Bus, field: &NamedValue, why_not: &str) -> Result<Value, Error> {
    let Place::Register { address, is_readable: true, .. } = field.place else {
        return Err(Error::refused(format!("the host cannot read `{}`: {why_not}", field.name)));
    };
    let mut bytes = vec![0; field.ty.bytes()];
    read_padded(bus, address, &mut bytes).map_err(Error::bus)?;
    Ok(field.ty.decode(&bytes))
}

pub(super) fn write(
    bus: &mut impl Bus,
    field: &NamedValue,
    value: &Value,
    why_not: &str,
) -> Result<(), Error> {
    let Place::Register { address, is_writable: true, .. } = field.place else {
        return Err(Error::refused(format!("the host cannot write `{}`: {why_not}", field.name)));
    };
    write_padded(bus, address, &field.encode(value)?).map_err(Error::bus)
}
