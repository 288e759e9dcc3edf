//! Reads a string. It is stricter than the runtime, which silently accepts many wrong counts.

use std::collections::HashSet;
use std::str::FromStr;

use super::tokens::{Malformed, Tokens};
use super::{Argument, Device, FORMAT, Global, Kernel, Pipe};
use crate::Error;
use crate::internal::board::{MAX_ROM_BYTES, REGISTER_SPAN};
use crate::internal::messages::quoted;

/// The size limit of an argument, a beat or a global.
const MAX_VALUE_BYTES: u64 = 1 << 20;
const LOCAL_SPACE: u64 = 1;
const LOCAL_POINTER_BYTES: u64 = 4;
const MEMORY_OBJECT: u64 = 1;
const PIPE_QUALIFIER: u64 = 8;

impl FromStr for Device {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse(text).map_err(|reason| {
            Error::discovery(format!("the autodiscovery string is malformed: {reason}"))
        })
    }
}

fn parse(text: &str) -> Result<Device, Malformed> {
    if text.len() as u64 > MAX_ROM_BYTES {
        return Err(format!("it is longer than the limit of {} MiB", MAX_ROM_BYTES >> 20));
    }
    let words = Vec::from_iter(text.trim_end().split(' ').filter(|word| !word.is_empty()));
    let mut tokens = Tokens::new(&words);
    tokens.within("the version of the format, which is 23", FORMAT..=FORMAT)?;
    let mut section = tokens.section("the device's section")?;
    let (mut device, has_names) = device(&mut section)?;
    device.kernels = tokens.sections("a kernel", |tokens| kernel(tokens, has_names))?;
    tokens.finish("the last kernel")?;
    // A length that is too large can swallow every kernel, and leave their last 0 as the count.
    if device.kernels.is_empty() {
        section.finish("the last field of a board with no kernels")?;
    }
    check(&device).map(|()| device)
}

/// Also returns whether arguments have names.
fn device(tokens: &mut Tokens<'_>) -> Result<(Device, bool), Malformed> {
    let (hash, board) = (tokens.word("the hash")?.into(), tokens.word("the board's name")?.into());
    tokens.parsed("the byte order of a little-endian board", |word| {
        ["0", "?"].contains(&word).then_some(())
    })?;
    let memories = tokens.sections("a memory", memory_bytes)?;
    tokens.list("a channel", |_| Ok(()))?;
    let has_names = tokens.optional(|tokens| tokens.flag("whether arguments have names"))?;
    let globals = tokens.optional(|tokens| tokens.list("a global", global))?;
    let has_csr = tokens.optional(|tokens| tokens.flag("whether there is a CSR"))?;
    let pipes = tokens.optional(|tokens| tokens.list("a pipe", pipe))?;
    for _ in 0..tokens.optional(|tokens| tokens.number("a count"))?.unwrap_or(0) {
        tokens.word("the name of a pipe with sidebands")?;
        tokens.list("a sideband", |_| Ok(()))?;
    }
    let device = Device {
        hash,
        board,
        memory_bytes: memories.into_iter().fold(0, u64::saturating_add),
        has_csr: has_csr.unwrap_or(true),
        kernels: Vec::new(),
        pipes: pipes.into_iter().flatten().flatten().collect(),
        globals: globals.into_iter().flatten().flatten().collect(),
    };
    Ok((device, has_names.unwrap_or(false)))
}

fn memory_bytes(tokens: &mut Tokens<'_>) -> Result<u64, Malformed> {
    tokens.word("a memory's name")?;
    tokens.within("a kind of memory", 0..=2)?;
    let banks = tokens.number("a count")?;
    tokens.skip_numbers(if banks > 1 { 2 } else { 0 }, "a setting of a memory")?;
    let sizes = tokens.entries(banks, "a bank", |tokens| {
        let start = tokens.number("the start of a bank")?;
        Ok(tokens.within("the end of a bank", start..=u64::MAX)? - start)
    })?;
    Ok(sizes.into_iter().fold(0, u64::saturating_add))
}

/// `None` if it is not in the registers.
fn global(tokens: &mut Tokens<'_>) -> Result<Option<Global>, Malformed> {
    let name = tokens.word("a global's name")?.into();
    let address = tokens.parsed("a global's address", |word| {
        u64::from_str_radix(word.strip_prefix("0x").unwrap_or(word), 16).ok()
    })?;
    let bytes = tokens.number("a global's size")?;
    let access = tokens.optional(|tokens| tokens.within("a kind of access", 0..=3))?.unwrap_or(2);
    tokens.optional(|tokens| tokens.flag("whether programming can be skipped"))?;
    let is_in_csr = tokens.optional(|tokens| tokens.flag("whether a global is in the CSR"))?;
    let (is_readable, is_writable) = (access % 2 == 0, access == 1 || access == 2);
    Ok((is_in_csr == Some(true)).then_some(Global {
        name,
        address,
        bytes,
        is_readable,
        is_writable,
    }))
}

/// `None` if it has no name, as the runtime skips it then.
fn pipe(tokens: &mut Tokens<'_>) -> Result<Option<Pipe>, Malformed> {
    let name = tokens.word("a pipe's name")?;
    tokens.word("a pipe's channel")?;
    let address = match tokens.flag("whether a pipe is in the CSR")? {
        true => Some(tokens.within("a pipe's address in decimal", 0..=REGISTER_SPAN)?),
        false => tokens.word("a pipe's address").map(|_| None)?,
    };
    let is_from_host = tokens.flag("whether the kernel reads a pipe")?;
    let opposite = u64::from(!is_from_host);
    tokens.within("the other half of a pipe's one direction", opposite..=opposite)?;
    let bytes = tokens.within("the size of a beat", 1..=MAX_VALUE_BYTES)?;
    let depth = tokens.number("a pipe's depth")?;
    let mut signed = |what| tokens.optional(|tokens| tokens.parsed(what, |w| w.parse::<i8>().ok()));
    signed("a protocol")?;
    let has_flag = signed("whether a pipe has no handshake")? == Some(0);
    Ok((name != "-").then(|| Pipe {
        name: name.into(),
        is_from_host,
        bytes,
        depth,
        address,
        has_flag,
    }))
}

fn kernel(tokens: &mut Tokens<'_>, has_names: bool) -> Result<Kernel, Malformed> {
    let name = tokens.word("a kernel's name")?.into();
    let base = tokens.within("a kernel's address in decimal", 0..=REGISTER_SPAN - 1)?;
    let bytes = tokens.number("the size of a kernel's registers")?;
    let fast_launch_depth = tokens.number("a launch depth")?;
    tokens.skip_numbers(6, "a property of a kernel")?;
    let mut positions = 0..;
    let args = tokens.sections("an argument", |tokens| {
        argument(tokens, positions.next().unwrap_or_default(), has_names)
    })?;
    tokens.list("a printf format", |_| Ok(()))?;
    tokens.list("a local memory", |_| Ok(()))?;
    tokens.skip_numbers(3, "a work-group's size")?;
    let limits = tokens.within("a number of dimensions", 0..=3)?;
    tokens.skip_numbers(limits, "a work-group's limit")?;
    let is_ndrange = tokens.within("a number of dimensions", 0..=3)? > 0;
    tokens.flag("whether a kernel takes an offset")?;
    tokens.optional(|tokens| tokens.flag("whether a kernel is from SYCL"))?;
    let streaming_ports = match tokens.optional(|tokens| tokens.flag("a kind of control"))? {
        Some(true) => {
            Some([tokens.word("a start port")?.into(), tokens.word("a done port")?.into()])
        }
        _ => None,
    };
    Ok(Kernel { name, base, bytes, fast_launch_depth, is_ndrange, args, streaming_ports })
}

fn argument(
    tokens: &mut Tokens<'_>,
    position: u32,
    has_names: bool,
) -> Result<Argument, Malformed> {
    let is_local = tokens.within("an address space", 0..=3)? == LOCAL_SPACE;
    let is_memory = tokens.within("a kind of argument", 0..=2)? == MEMORY_OBJECT;
    let bytes = tokens.within("an argument's size", 0..=MAX_VALUE_BYTES)?;
    tokens.number("an alignment")?;
    tokens.section("an argument's memories")?;
    tokens.skip_numbers(if is_local { 2 } else { 0 }, "a property of a local memory")?;
    if tokens.number("a qualifier")? == PIPE_QUALIFIER
        && tokens.flag("whether the host has a pipe")?
    {
        tokens.word("a pipe's channel")?;
    }
    let (mut name, mut type_name) = (format!("arg{position}"), "0");
    if has_names {
        (name, type_name) = (tokens.word("an argument's name")?.into(), tokens.word("a type")?);
        tokens.within("a kind of access", 0..=3)?;
    }
    let is_conduit = tokens.optional(|tokens| tokens.flag("whether an argument is a conduit"))?;
    Ok(Argument {
        name,
        type_name: if type_name == "0" { "" } else { type_name }.into(),
        bytes: if is_local { LOCAL_POINTER_BYTES } else { bytes },
        is_buffer: is_memory && !is_local,
        port: (is_conduit == Some(true))
            .then(|| tokens.word("a port"))
            .transpose()?
            .map(Into::into),
    })
}

/// Checks the rules that involve more than one token.
fn check(device: &Device) -> Result<(), Malformed> {
    require_distinct("kernel", device.kernels.iter().map(|kernel| &kernel.name))?;
    require_distinct("global", device.globals.iter().map(|global| &global.name))?;
    let fits = |global: &&Global| {
        (1..=MAX_VALUE_BYTES).contains(&global.bytes)
            && global.address <= REGISTER_SPAN - global.bytes
    };
    if let Some(global) = device.globals.iter().find(|global| !fits(global)) {
        return Err(format!("global {} does not fit the registers", quoted(&global.name)));
    }
    let overflows = |kernel: &&Kernel| {
        let in_registers = kernel.args.iter().filter(|arg| arg.port.is_none());
        kernel.base + in_registers.map(|arg| arg.bytes).sum::<u64>() > REGISTER_SPAN
    };
    if let Some(kernel) = device.kernels.iter().find(overflows) {
        return Err(format!("kernel {} does not fit the registers", quoted(&kernel.name)));
    }
    let kernels = device.kernels.iter().filter(|kernel| {
        kernel.streaming_ports.is_none() || kernel.args.iter().any(|arg| arg.port.is_none())
    });
    let mut in_csr = (kernels.map(|kernel| &kernel.name))
        .chain(device.pipes.iter().filter(|pipe| pipe.address.is_some()).map(|pipe| &pipe.name))
        .chain(device.globals.iter().map(|global| &global.name));
    match in_csr.next().filter(|_| !device.has_csr) {
        Some(name) => Err(format!("it says that there is no CSR, but {} needs one", quoted(name))),
        None => Ok(()),
    }
}

fn require_distinct<'a>(
    kind: &str,
    mut names: impl Iterator<Item = &'a String>,
) -> Result<(), Malformed> {
    let mut seen = HashSet::new();
    match names.find(|name| !seen.insert(*name)) {
        Some(name) => Err(format!("two {kind}s are named {}", quoted(name))),
        None => Ok(()),
    }
}
