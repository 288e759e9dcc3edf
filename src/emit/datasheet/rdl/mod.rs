//! The registers as SystemRDL 2.0.

mod text;

use askama::Template;

use super::words::{Slice, WORD_BITS, Word, words};
use crate::Design;
use crate::design::namespace::Names;
use crate::design::regmap::{Access, Block, Effect, Field, Owner, Register, Source, position};
use crate::emit::parts::spec_name;
use text::{identifier, string};

#[derive(Template)]
#[template(path = "datasheet/map.rdl", escape = "none")]
pub struct Rdl {
    name: String,
    /// The prefix of the names of a board's two maps, for exporters that take one and know no bridge.
    prefix: String,
    spec: String,
    about: String,
    /// The top map, or the two sides of a board's bridge.
    spaces: Vec<Space>,
}

#[derive(Template)]
#[template(path = "datasheet/space.rdl", escape = "none")]
struct Space {
    name: &'static str,
    items: Vec<Item>,
    files: Vec<RegisterFile>,
}

struct RegisterFile {
    name: String,
    about: String,
    base: u64,
    items: Vec<Item>,
}

#[derive(Template)]
#[template(path = "datasheet/item.rdl", escape = "none")]
struct Item {
    name: String,
    about: String,
    offset: u64,
    shape: Shape,
}

enum Shape {
    /// An alias needs its register's type to have a name.
    Register {
        bits: u32,
        fields: Vec<RdlField>,
        has_alias: bool,
    },
    Alias {
        of: &'static str,
    },
    Memory {
        bytes: u64,
        access: &'static str,
    },
}

struct RdlField {
    name: String,
    about: String,
    msb: u32,
    lsb: u32,
    access: &'static str,
    behaviour: &'static str,
    reset: String,
}

pub fn rdl(design: &Design) -> Rdl {
    let regmap = &design.regmap;
    let interface = regmap.interface.iter().map(|block| Space {
        name: block.owner.word(),
        items: items(block, 0),
        files: Vec::new(),
    });
    let registers = (!regmap.blocks.is_empty()).then(|| register_space(design));
    let about = match (design.agent(), &design.csr) {
        (None, _) => "It has no registers, and so no bus.".into(),
        (Some(agent), csr) => {
            let what = match csr {
                Some(csr) => format!("CSR version {}", csr.version),
                None => "A kernel interface".into(),
            };
            format!(
                "{what} on {}-bit {}. Addresses count bytes.",
                agent.space.data_bits(),
                agent.space.bus
            )
        }
    };
    Rdl {
        name: identifier(&design.name),
        prefix: design.name.clone(),
        spec: string(&spec_name(design)),
        about,
        spaces: interface.chain(registers).collect(),
    }
}

fn register_space(design: &Design) -> Space {
    let mut space = Space { name: "registers", items: Vec::new(), files: Vec::new() };
    // A kernel keeps its own name, and cragen's blocks are renamed on a clash.
    let (kernels, others): (Vec<_>, Vec<_>) =
        design.regmap.blocks.iter().partition(|block| matches!(block.owner, Owner::Kernel(_)));
    let mut names = no_names();
    for block in kernels.into_iter().chain(others) {
        let name = identifier(&names.fresh(&block.name));
        let about = match block.owner {
            Owner::Kernel(kernel) => {
                format!("Kernel {}. {}", block.name, design.kernels[kernel].description)
            }
            Owner::Shared => "The globals, and the csr pipes that touch no kernel.".into(),
            Owner::Version => {
                "No block lies here, but a driver looks here for the version and layout ID.".into()
            }
            // A register file cannot hold a memory.
            Owner::Interface | Owner::Rom => {
                let renamed = |item| Item { name: name.clone(), ..item };
                space.items.extend(items(block, 0).into_iter().map(renamed));
                continue;
            }
        };
        let (base, items) = (block.base, items(block, block.base));
        space.files.push(RegisterFile { name, about: string(&about), base, items });
    }
    space.files.sort_by_key(|file| file.base);
    space
}

/// A register of SystemRDL is aligned, and a power of two wide.
fn word_bits(register: &Register) -> u32 {
    let is_long =
        register.ty.is_some() && register.bytes == 8 && register.address.is_multiple_of(8);
    if is_long { u64::BITS } else { WORD_BITS }
}

/// A block's registers and memories, placed from `origin`.
fn items(block: &Block, origin: u64) -> Vec<Item> {
    let mut words = words(block, word_bits);
    // A whole value takes its name first, since `a_1` may also be wanted for a part of `a`.
    words.sort_by_key(|word| !word.slices.iter().all(Slice::is_whole));
    let mut names = no_names();
    let mut items: Vec<_> = words.iter().map(|word| register(word, origin, &mut names)).collect();
    items.extend(block.registers.iter().filter(|register| register.is_memory()).map(|memory| {
        Item {
            name: memory.name.clone(),
            about: string(&memory.summary),
            offset: memory.address - origin,
            shape: Shape::Memory { bytes: memory.bytes, access: access(memory.access) },
        }
    }));
    items.sort_by_key(|item| item.offset);
    items
}

fn register(word: &Word<'_>, origin: u64, names: &mut Names) -> Item {
    let (first, offset) = (&word.slices[0], word.address - origin);
    let owner = first.register;
    let is_packed = word.slices.iter().any(|slice| slice.register.address != owner.address);
    let prefixed = |prefix: &str| format!("{prefix}_{}", part_name(first));
    let mut field_names = no_names();
    let fields = word.slices.iter().map(|slice| field(slice, &mut field_names)).collect();
    let plain = |has_alias| Shape::Register { bits: word.bits, fields, has_alias };
    let (name, shape) = match owner.source {
        Source::Argument { .. } if is_packed => (format!("args_{offset:x}"), plain(false)),
        Source::Argument { .. } => (prefixed("arg"), plain(false)),
        Source::Result { .. } | Source::Global(_) | Source::PipeData(_) => {
            (prefixed(owner.source.word()), plain(false))
        }
        Source::PipeFlag(_) => (format!("{}_{}", owner.source.word(), owner.name), plain(false)),
        Source::FinishCounter { .. } => (owner.name.clone(), plain(true)),
        Source::FinishCounterAlias { kernel } => {
            (owner.name.clone(), Shape::Alias { of: Source::FinishCounter { kernel }.word() })
        }
        Source::Version(_)
        | Source::LayoutId
        | Source::Status { .. }
        | Source::Start { .. }
        | Source::WorkSize { .. }
        | Source::Board(_) => (owner.name.clone(), plain(false)),
    };
    let about = if is_packed { "Arguments that share a word." } else { &owner.summary };
    Item { name: names.fresh(name), about: string(about), offset, shape }
}

/// A part is named for the value's bits that it holds.
fn part_name(slice: &Slice<'_>) -> String {
    let Slice { field, offset, bits, .. } = slice;
    match slice.is_whole() {
        true => field.name.clone(),
        false => format!("{}_{}_{offset}", field.name, offset + bits - 1),
    }
}

fn field(slice: &Slice<'_>, names: &mut Names) -> RdlField {
    let Slice { register, field, lsb, bits, offset } = *slice;
    let description = if offset == 0 { register.description.as_str() } else { "" };
    let about = match &register.ty {
        Some(ty) if slice.is_whole() => format!("Type {ty}. {description}"),
        Some(ty) => {
            let part = position(offset, bits);
            format!("Part [{part}] of {}, type {ty}. {description}", field.name)
        }
        None => field.summary.into(),
    };
    RdlField {
        name: identifier(&names.fresh(part_name(slice))),
        about: string(&about),
        msb: lsb + bits - 1,
        lsb,
        access: access(field.access),
        behaviour: behaviour(register, field),
        reset: format!("{:#x}", slice.reset()),
    }
}

fn access(access: Access) -> &'static str {
    match access {
        Access::Read => "r",
        Access::Write => "w",
        Access::ReadWrite => "rw",
    }
}

fn behaviour(register: &Register, field: &Field) -> &'static str {
    match (field.effect, field.is_volatile) {
        (Some(Effect::ReadClears), _) => {
            "hw = na; counter; incrsaturate; onread = rclr; precedence = hw;"
        }
        (Some(Effect::WriteClears), _) => "hw = r; hwset; onwrite = wclr;",
        (Some(Effect::WriteZeroClears), _) => "hw = r; hwset; onwrite = wzc; precedence = hw;",
        (Some(Effect::WriteOneSets), _) => "hw = r; hwclr; onwrite = woset;",
        (Some(Effect::WriteOnePulses), _) => "hw = r; singlepulse;",
        (None, true) if register.ty.is_some() => "hw = rw; we;",
        (None, true) => "hw = w;",
        (None, false) if register.ty.is_some() || field.access.writes() => "hw = r;",
        (None, false) => "hw = na;",
    }
}

/// A scope in which no name is taken yet.
fn no_names() -> Names {
    Names::new("", &[])
}
