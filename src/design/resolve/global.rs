//! Joins each global to the kernels that read and write it.

use std::collections::BTreeSet;

use crate::design::Kernel;
use crate::design::global::Global;
use crate::design::kernel::GlobalUse;
use crate::design::regmap::{Atomicity, Source};
use crate::diagnostic::Errors;
use crate::spec::{self, Index, Spec, Word};
use crate::value::Type;

pub fn resolve_all(
    spec: &Spec<'_>,
    kernels: &mut [Kernel],
    kernel_index: &Index<'_>,
    errors: &mut Errors,
) -> Vec<Global> {
    let mut find_kernel = |name: &Word<'_>| kernel_index.find(name, errors);
    let resolve = |(index, global): (usize, &spec::global::Global<'_>)| {
        let writer = global.writer.as_ref().and_then(&mut find_kernel);
        let listed: BTreeSet<_> = global.readers.iter().filter_map(&mut find_kernel).collect();
        let readers: BTreeSet<_> = listed.iter().copied().chain(writer).collect();
        for &reader in &readers {
            kernels[reader].globals.push(GlobalUse {
                global: index,
                is_writer: Some(reader) == writer,
                is_reader: listed.contains(&reader),
            });
        }
        let ty = global.ty.clone().unwrap_or(Type::Bool);
        let is_volatile = writer.is_some() || (spec.board.is_some() && global.host_access.writes());
        Global {
            name: global.name.value.into(),
            origin: global.name.span,
            description: global.description.into(),
            ty: ty.clone(),
            host_access: global.host_access,
            init: global.init.clone().unwrap_or_else(|| ty.zero()),
            atomicity: Atomicity::new(global.is_atomic, is_volatile),
            register: Source::Global(index),
            readers: readers.into_iter().collect(),
            writer,
        }
    };
    spec.globals.iter().enumerate().map(resolve).collect()
}
