//! Resolves a kernel's arguments, and gives each register its place among them.

use crate::design::Control;
use crate::design::kernel::Argument;
use crate::design::regmap::{Atomicity, Source};
use crate::diagnostic::{Code, Errors};
use crate::spec;
use crate::spec::argument::Interface;
use crate::value::Type;

type Written<'a> = spec::argument::Argument<'a>;

pub fn resolve_all(
    index: usize,
    kernel: &spec::kernel::Kernel<'_>,
    is_on_board: bool,
    errors: &mut Errors,
) -> Vec<Argument> {
    let (mut args, mut next) = (Vec::new(), 0);
    for (place, written) in kernel.args.iter().enumerate() {
        let source = Source::Argument { kernel: index, index: place };
        let mut arg = resolve(written, source, kernel.control, errors);
        if arg.register.is_some() {
            arg.offset = written.offset.as_ref().map_or(next, |offset| offset.value);
            let is_launched = is_on_board && kernel.control != Control::Autorun;
            if let Some(offset) =
                written.offset.as_ref().filter(|it| is_launched && it.value != next)
            {
                let message = format!(
                    "Intel's runtime packs the arguments, so it would write `{}` at offset {next}",
                    arg.name
                );
                errors.add(
                    Code::NotOnBoard,
                    offset.span,
                    message,
                    "remove `offset`, or remove `board`",
                );
            }
            next = arg.offset + arg.ty.bytes() as u64;
        }
        args.push(arg);
    }
    check_overlaps(&args, errors);
    args
}

fn resolve(arg: &Written<'_>, source: Source, control: Control, errors: &mut Errors) -> Argument {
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
    let init = arg.init.as_ref().map(|init| ("init", init.span));
    let offset = arg.offset.as_ref().map(|offset| ("offset", offset.span));
    for (key, span) in init.into_iter().chain(offset).filter(|_| !is_register) {
        let message = format!("`{key}` is for a register, and this argument is a port");
        errors.add(Code::KeyOutOfPlace, span, message, "remove it, or add `interface: csr`");
    }
    let is_atomic = is_live && arg.atomic.as_ref().is_none_or(|flag| flag.value);
    Argument {
        name: arg.name.value.into(),
        port: format!("arg_{}", arg.name.value),
        origin: arg.name.span,
        description: arg.description.into(),
        init: arg.init.as_ref().map_or_else(|| ty.zero(), |init| init.value.clone()),
        offset: 0,
        ty,
        register: is_register.then_some(source),
        atomicity: Atomicity::new(is_atomic, false),
    }
}

fn check_overlaps(args: &[Argument], errors: &mut Errors) {
    let mut registers = Vec::from_iter(args.iter().filter(|arg| arg.register.is_some()));
    registers.sort_by_key(|arg| arg.offset);
    for [low, high] in registers.array_windows() {
        let end = low.offset + low.ty.bytes() as u64;
        if end > high.offset {
            let message = format!(
                "arguments `{}` and `{}` overlap at offset {:#x}",
                low.name, high.name, high.offset
            );
            let help = format!("the first free offset after `{}` is {end:#x}", low.name);
            errors.clash(Code::ArgumentsOverlap, [low.origin, high.origin], message, help);
        }
    }
}
