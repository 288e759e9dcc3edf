//! Moves values to and from registers and conduits.

use std::collections::{BTreeMap, BTreeSet};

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
        // After a failed write a register could hold either value.
        values.keys().for_each(|&input| written[input] = None);
        let mut changed = BTreeMap::from_iter(
            values.iter().flat_map(|(&input, bytes)| addressed(&map.inputs[input], bytes)),
        );
        if map.control == Launch::Autorun {
            complete_words(&mut changed, map, written);
        }
        // Neighbours go in one access, since they often share a bus word.
        let changed = Vec::from_iter(changed);
        for run in changed.chunk_by(|(left, _), (right, _)| left + 1 == *right) {
            let bytes = Vec::from_iter(run.iter().map(|&(_, byte)| byte));
            self.window.write(run[0].0, &bytes).map_err(Error::bus)?;
        }
        for (input, bytes) in values {
            if map.inputs[input].place == Place::Port {
                ports(&mut self.window, &map.name)?
                    .set_conduit(&map.name, &map.inputs[input].name, &bytes)
                    .map_err(Error::Bus)?;
            }
            written[input] = Some(bytes);
        }
        Ok(())
    }
}

/// Each byte of a register with its address. A port has none.
fn addressed<'a>(input: &NamedValue, bytes: &'a [u8]) -> impl Iterator<Item = (u64, u8)> + 'a {
    input.address().into_iter().flat_map(|address| (address..).zip(bytes.iter().copied()))
}

/// Adds the other bytes of each changed word, if all are known. A processor would cut an odd part
/// of a word into two stores, and an autorun kernel would see the first alone. Only a whole word is
/// sure to stay one access, so no part of it can land on a gap alone, which is an error on the bus.
fn complete_words(changed: &mut BTreeMap<u64, u8>, map: &KernelMap, written: &[Option<Vec<u8>>]) {
    let remembered = |byte: u64| {
        let mut registers = map.inputs.iter().zip(written).filter_map(|(input, value)| {
            let offset = byte.checked_sub(input.address()?)? as usize;
            (offset < input.ty.bytes()).then(|| Some(value.as_ref()?[offset]))
        });
        // What no input holds is a gap.
        registers.next().unwrap_or(Some(0))
    };
    let size = REGISTER_BYTES as u64;
    for word in BTreeSet::from_iter(changed.keys().map(|byte| byte - byte % size)) {
        let known = |byte| Some((byte, changed.get(&byte).copied().or_else(|| remembered(byte))?));
        let whole: Option<Vec<_>> = (word..word + size).map(known).collect();
        changed.extend(whole.into_iter().flatten());
    }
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
