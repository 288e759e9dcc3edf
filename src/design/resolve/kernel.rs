//! Resolves each kernel's control, and the defaults that follow from it.

use std::collections::{BTreeSet, HashSet};

use crate::csr::Version;
use crate::design::domain::DomainId;
use crate::design::kernel::Argument;
use crate::design::memory::Memory;
use crate::design::regmap::{Atomicity, Source};
use crate::design::{Control, Kernel};
use crate::diagnostic::{Code, Errors};
use crate::spec::kernel::Interface;
use crate::spec::{self, Spec};
use crate::text::Located;
use crate::value::Type;

pub fn resolve_all(spec: &Spec<'_>, errors: &mut Errors) -> Vec<Kernel> {
    let supplied: HashSet<_> = (spec.kernels.iter())
        .filter(|kernel| !kernel.sources.is_empty())
        .map(|kernel| kernel.module().value)
        .collect();
    let unchecked = spec.kernels.iter().filter(|kernel| !kernel.check_ports);
    let unchecked: HashSet<_> = unchecked.map(|kernel| kernel.module().value).collect();
    let resolve = |(index, kernel): (usize, &spec::kernel::Kernel<'_>)| {
        refuse_protocol_name(&kernel.name, errors);
        Kernel {
            index,
            name: kernel.name.value.into(),
            origin: kernel.name.span,
            description: kernel.description.into(),
            module: Located { value: kernel.module().value.into(), span: kernel.module().span },
            is_listed: true,
            domain: DomainId::DEFAULT,
            is_stub: !supplied.contains(kernel.module().value),
            checks_ports: !unchecked.contains(kernel.module().value),
            sources: BTreeSet::new(),
            control: kernel.control,
            is_buffered: is_buffered(kernel, spec.csr.version, errors),
            is_ndrange: kernel.ndrange,
            work_sizes: work_sizes(index, kernel, spec.csr.version),
            args: (kernel.args.iter().enumerate())
                .map(|(place, arg)| {
                    let source = Source::Argument { kernel: index, index: place };
                    argument(arg, source, kernel.control, errors)
                })
                .collect(),
            globals: Vec::new(),
            pipes: Vec::new(),
            memories: kernel.memories.iter().map(memory).collect(),
            cluster: super::cluster::resolve(kernel, errors),
            pinned_base: kernel.base.clone(),
        }
    };
    spec.kernels.iter().enumerate().map(resolve).collect()
}

fn refuse_protocol_name(name: &spec::Word<'_>, errors: &mut Errors) {
    if spec::end::is_protocol(&name.value.to_lowercase()) {
        let message =
            format!("`{}` is a protocol, so a pipe's end could not name this kernel", name.value);
        errors.add(
            Code::ReservedName,
            name.span,
            message,
            "rename the kernel; `module:` can keep its Verilog name",
        );
    }
}

fn is_buffered(kernel: &spec::kernel::Kernel<'_>, version: &Version, errors: &mut Errors) -> bool {
    let counts_finishes = version.finish_counter.is_some();
    match (&kernel.fast_launch_depth, kernel.control) {
        (Some(Located { value: 0, .. }), _) | (None, Control::Autorun) => false,
        (None, Control::Csr) => counts_finishes,
        (Some(depth), control) if !counts_finishes => {
            let help = match control {
                Control::Csr => {
                    "the host could not tell two finished runs from one; remove this key, or use a later `version`"
                }
                Control::Streaming { .. } => {
                    "remove this key; streaming control captures its arguments without it"
                }
                Control::Autorun => "remove this key",
            };
            let message = format!(
                "version {} has no finish counter, and so no `fast_launch_depth: 1`",
                version.number
            );
            errors.add(Code::FastLaunchWithoutCounter, depth.span, message, help);
            false
        }
        (Some(depth), Control::Autorun) => {
            let message =
                "an autorun kernel has no runs to buffer, so it sees its registers directly";
            errors.add(Code::IgnoredKey, depth.span, message, "remove `fast_launch_depth`");
            false
        }
        (Some(_), _) | (None, Control::Streaming { .. }) => true,
    }
}

fn work_sizes(index: usize, kernel: &spec::kernel::Kernel<'_>, version: &Version) -> Vec<Argument> {
    let sizes = version.work_sizes().filter(|_| kernel.ndrange).enumerate();
    let sizes = sizes.map(|(place, size)| Argument {
        name: size.name.into(),
        port: size.name.into(),
        origin: kernel.name.span,
        description: String::new(),
        ty: Type::Unsigned(size.port_bits),
        register: Some(Source::WorkSize { kernel: index, index: place }),
        atomicity: Atomicity::Off,
    });
    sizes.collect()
}

fn argument(
    arg: &spec::kernel::Argument<'_>,
    source: Source,
    control: Control,
    errors: &mut Errors,
) -> Argument {
    let default = match control {
        Control::Streaming { .. } => Interface::Conduit,
        Control::Csr | Control::Autorun => Interface::Csr,
    };
    let ty = arg.ty.clone().unwrap_or(Type::Bool);
    let is_register = arg.interface.unwrap_or(default) == Interface::Csr;
    // Any other argument is captured when a run starts, or is not a register.
    let is_live = is_register && control == Control::Autorun;
    if let Some(atomic) = arg.atomic.as_ref().filter(|_| !is_live) {
        let message = "`atomic` is only for a csr argument of an autorun kernel";
        errors.add(Code::KeyOutOfPlace, atomic.span, message, "remove it");
    }
    let is_atomic = is_live && arg.atomic.as_ref().is_none_or(|flag| flag.value);
    Argument {
        name: arg.name.value.into(),
        port: format!("arg_{}", arg.name.value),
        origin: arg.name.span,
        description: arg.description.into(),
        ty,
        register: is_register.then_some(source),
        atomicity: Atomicity::new(is_atomic, false),
    }
}

fn memory(memory: &spec::memory::Memory<'_>) -> Memory {
    Memory {
        name: memory.name.value.into(),
        origin: memory.name.span,
        description: memory.description.into(),
        data_bits: memory.data_bits.unwrap_or(8),
        address_bits: memory.address_bits.unwrap_or(u64::BITS),
        access: memory.access,
        max_burst: memory.max_burst,
    }
}
