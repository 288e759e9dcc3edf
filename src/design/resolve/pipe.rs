//! Joins each end of a pipe to its kernel, or names its ports, and reports conflicting keys.

use crate::design::domain::DomainId;
use crate::design::end::{End, Endpoint, Side, Stream};
use crate::design::pipe::Pipe;
use crate::design::ports;
use crate::design::regmap::Atomicity;
use crate::diagnostic::{Code, Errors};
use crate::spec::{self, Spec};
use crate::value::Type;

type Written<'a> = spec::pipe::Pipe<'a>;

pub fn resolve(
    written: &Written<'_>,
    spec: &Spec<'_>,
    kernel_index: &spec::Index<'_>,
    errors: &mut Errors,
) -> Option<Pipe> {
    let mut resolve = |end: &Option<spec::end::End<'_>>, side| {
        resolve_end(end.as_ref()?, side, written, spec, kernel_index, errors)
    };
    let (from, to) = (resolve(&written.from, Side::Entering), resolve(&written.to, Side::Leaving));
    let ends: Vec<_> = from.iter().chain(&to).collect();
    check_ends(written, &ends, errors);
    check_packed(written, errors);
    let symbol_bits = written.ty.clone().and_then(|ty| symbol_bits(written, ty, errors));
    let uses_empty = can_use_empty(written, symbol_bits, &ends, errors);
    Some(Pipe {
        // It is set once the pipes with errors are left out.
        index: 0,
        name: written.name.value.into(),
        origin: written.name.span,
        description: written.description.into(),
        ty: written.ty.clone().unwrap_or(Type::Bool),
        packets: written.packets.is_some(),
        is_framed: written.packets.is_some() && written.unchecked_framing.is_none(),
        uses_empty,
        symbol_bits: symbol_bits.unwrap_or(1),
        min_capacity: written.min_capacity.value,
        from: from?,
        to: to?,
        is_direct: false,
        has_software_reset: spec.board.is_some(),
    })
}

fn resolve_end(
    end: &spec::end::End<'_>,
    side: Side,
    written: &Written<'_>,
    spec: &Spec<'_>,
    kernel_index: &spec::Index<'_>,
    errors: &mut Errors,
) -> Option<End> {
    let (pipe, mut flag_prefix) = (&written.name, None);
    let (endpoint, prefix, origin) = match end {
        spec::end::End::Kernel { kernel, port, stream, signalling, .. } => {
            let Some(index) = kernel_index.get(kernel.value) else {
                let kernels = spec.kernels.iter().map(|kernel| kernel.name.value);
                let known = kernels.chain(spec::end::PROTOCOLS);
                errors.unknown(
                    Code::UnknownName,
                    kernel.span,
                    "kernel or protocol",
                    kernel.value,
                    known,
                );
                return None;
            };
            let port = port.as_ref().unwrap_or(pipe);
            let mut stream = *stream;
            if let Some(span) = signalling.filter(|_| spec.kernels[index].cluster.is_some()) {
                let message = "the shell handles a cluster's handshakes, so its end has no `protocol` or `uses_ready`";
                errors.add(
                    Code::KeyOutOfPlace,
                    span,
                    message,
                    "remove it, and name the ports with `connect`",
                );
                stream = Stream::INNER;
            }
            flag_prefix = Some(format!("{}_{}", kernel.value, port.value));
            let endpoint = Endpoint::Kernel { kernel: index, port: port.value.into(), stream };
            (endpoint, ports::shell_port(kernel.value, port.value), port.span)
        }
        spec::end::End::Stream { stream, prefix: Some(prefix), .. } => {
            (Endpoint::Stream(*stream), prefix.value.into(), prefix.span)
        }
        spec::end::End::Stream { stream, prefix: None, .. } if spec.has_intel_ports => {
            (Endpoint::Stream(*stream), ports::intel::stream_prefix(pipe.value, side), pipe.span)
        }
        spec::end::End::Stream { stream, prefix: None, .. } => {
            let suffix = if side == Side::Entering { "in" } else { "out" };
            (Endpoint::Stream(*stream), format!("{}_{suffix}", pipe.value), pipe.span)
        }
        // It gets its prefix once all ports are known.
        &spec::end::End::Csr { has_flag } => {
            // A flag already keeps the data stable while the host accesses its words.
            let is_atomic = !has_flag && written.atomic.as_ref().is_none_or(|flag| flag.value);
            let atomicity =
                Atomicity::new(is_atomic, side == Side::Leaving || spec.board.is_some());
            (Endpoint::Csr { has_flag, atomicity }, String::new(), pipe.span)
        }
    };
    let domain = DomainId::DEFAULT;
    let flag_prefix = flag_prefix.unwrap_or_else(|| prefix.clone());
    Some(End {
        side,
        endpoint,
        domain,
        prefix,
        flag_prefix,
        origin,
        implied_handshake: None,
        guard: None,
    })
}

fn check_ends(written: &Written<'_>, ends: &[&End], errors: &mut Errors) {
    if let Some(span) = written.packets {
        if ends.iter().any(|end| end.is_csr()) {
            let message = "a pipe with a `csr` end cannot carry packets: it has no register for start and end of packet";
            errors.add(
                Code::Packets,
                span,
                message,
                "remove `packets`, or use `avalon_st` or `axi_stream`",
            );
        }
        if ends.iter().any(|end| end.side == Side::Entering && end.is_lossy()) {
            let message = "a pipe whose source has no ready cannot carry packets: a dropped beat could be the start or end of one";
            errors.add(
                Code::Packets,
                span,
                message,
                "remove `packets`, or remove `uses_ready: false` under `from`",
            );
        }
    }
    if let Some(span) = written.unchecked_framing.filter(|_| written.packets.is_none()) {
        let message = "`check_framing` is about packet marks, and this pipe has no packets";
        errors.add(Code::KeyOutOfPlace, span, message, "remove it, or add `packets: true`");
    }
    if let Some(atomic) = &written.atomic
        && ends.len() == 2
        && !ends.iter().any(|end| end.is_plain_register())
    {
        let message = "`atomic` is only for a pipe that has a `csr` end with no flag";
        let help = "remove it; this pipe always transfers a beat atomically";
        errors.add(Code::KeyOutOfPlace, atomic.span, message, help);
    }
    if written.min_capacity.value > 0 && ends.iter().any(|end| end.is_plain_register()) {
        let message = "a `csr` end with no flag keeps only the latest value, so a FIFO would queue stale ones";
        errors.add(
            Code::CapacityOfRegister,
            written.min_capacity.span,
            message,
            "remove `min_capacity`",
        );
    }
}

fn check_packed(written: &Written<'_>, errors: &mut Errors) {
    let [from, to] = [&written.from, &written.to].map(|end| match end {
        Some(spec::end::End::Stream { packed, .. } | spec::end::End::Kernel { packed, .. }) => {
            *packed
        }
        _ => None,
    });
    if let Some(span) = from.filter(|_| written.uses_empty.is_none()) {
        let message = "`packed` describes `tkeep`, and this pipe has no `tkeep`";
        let help = "remove `packed`, or give the pipe `packets: true` and `uses_empty: true`";
        errors.add(Code::Packed, span, message, help);
    }
    if let Some(span) = to {
        let message = "`packed` describes the pipe's source, so it cannot be under `to`";
        let help = "remove it; this end is packed unless null bytes enter by AXI4-Stream";
        errors.add(Code::Packed, span, message, help);
    }
}

fn symbol_bits(written: &Written<'_>, ty: Type, errors: &mut Errors) -> Option<u32> {
    let Some(bits) = &written.bits_per_symbol else {
        return Some(if ty.bits().is_multiple_of(8) { 8 } else { ty.bits() });
    };
    let divides = ty.bits().is_multiple_of(bits.value);
    if !divides {
        errors.add(
            Code::SymbolWidth,
            bits.span,
            format!("a beat of `{ty}` is not a whole number of {}-bit symbols", bits.value),
            format!("use a `bits_per_symbol` that divides {}", ty.bits()),
        );
    }
    divides.then_some(bits.value)
}

fn can_use_empty(
    written: &Written<'_>,
    symbol_bits: Option<u32>,
    ends: &[&End],
    errors: &mut Errors,
) -> bool {
    let Some(span) = written.uses_empty else { return false };
    if written.packets.is_none() {
        let message = "`empty` counts the unused symbols at the end of a packet, and this pipe has no packets";
        errors.add(Code::UsesEmpty, span, message, "add `packets: true`, or remove `uses_empty`");
    }
    let Some((ty, symbol_bits)) = written.ty.clone().zip(symbol_bits) else { return false };
    if symbol_bits == ty.bits() {
        let message = format!("a beat of `{ty}` is one symbol here, so no part of it can be empty");
        errors.add(
            Code::UsesEmpty,
            span,
            message,
            "remove `uses_empty`, or set a smaller `bits_per_symbol`",
        );
        return false;
    }
    if symbol_bits != 8 && ends.iter().any(|end| end.is_axi()) {
        errors.add(
            Code::UsesEmpty,
            span,
            format!("on AXI `empty` is `tkeep`, which counts bytes, not {symbol_bits}-bit symbols"),
            "use `bits_per_symbol: 8`, or remove `uses_empty`",
        );
    }
    true
}
