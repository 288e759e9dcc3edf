//! A block's part of the page: its bit fields, and a table of its registers.

use std::collections::BTreeSet;

use super::drawing::Drawing;
use super::prose::{Description, hex, word_address};
use super::{Link, fields, ids, types};
use crate::Design;
use crate::board::through_window;
use crate::design::bus::Agent;
use crate::design::regmap::{Access, Block, Effect, Field, Owner, Register};

pub struct BlockSection<'a> {
    block: &'a Block,
    word_bytes: u64,
    pub id: String,
    pub title: String,
    pub bytes: u64,
    pub first: String,
    pub last: String,
    pub first_word: String,
    /// Its addresses are reached through a board's window.
    pub is_windowed: bool,
}

impl BlockSection<'_> {
    pub fn figures(&self) -> impl Iterator<Item = Drawing> {
        fields::figures(self.block, self.word_bytes)
    }

    pub fn registers(&self) -> impl Iterator<Item = RegisterRows> {
        self.block.registers.iter().map(|register| rows(register, self.word_bytes))
    }
}

pub struct RegisterRows {
    pub byte: String,
    pub word: String,
    pub segment: String,
    pub in_window: String,
    pub bytes: u64,
    pub own: Row,
    pub description: Description,
    /// Empty if the register's own row covers everything.
    pub fields: Vec<Row>,
}

pub struct Row {
    pub name: String,
    /// A type, or a field's bits.
    pub shape: Link,
    pub access: &'static str,
    pub reset: String,
    pub summary: String,
}

pub fn section<'a>(design: &Design, agent: &Agent, block: &'a Block) -> BlockSection<'a> {
    let title = match block.owner {
        Owner::Version => "Version and layout ID".into(),
        Owner::Kernel(_) => format!("Kernel {}", block.name),
        Owner::Shared => "Shared block".into(),
        Owner::Interface => "Kernel interface".into(),
        Owner::Rom => "Autodiscovery ROM".into(),
    };
    BlockSection {
        block,
        word_bytes: agent.space.word_bytes,
        id: ids::block(block),
        title,
        bytes: block.bytes,
        first: hex(block.base),
        last: hex(block.base + block.bytes - 1),
        first_word: hex(block.base / agent.space.word_bytes),
        is_windowed: design.board.is_some() && !matches!(block.owner, Owner::Interface),
    }
}

fn rows(register: &Register, word_bytes: u64) -> RegisterRows {
    let mut own = Row {
        name: register.name.clone(),
        shape: Link { id: None, text: String::new() },
        access: own_access(register),
        reset: String::new(),
        summary: register.summary.clone(),
    };
    let mut fields = Vec::new();
    match register.fields.as_slice() {
        [] => {}
        [only] if only.summary.is_empty() => {
            own.shape = register.ty.as_ref().map_or_else(|| bits(only), types::link);
            own.reset = reset(register);
        }
        all => {
            own.reset = reset(register);
            fields.extend(all.iter().map(|field| Row {
                name: field.name.clone(),
                shape: bits(field),
                access: field_access(field),
                reset: field.reset.to_string(),
                summary: field.summary.into(),
            }));
        }
    }
    let (segment, in_window) = through_window(register.address);
    RegisterRows {
        byte: hex(register.address),
        word: word_address(register.address, word_bytes),
        segment: hex(segment),
        in_window: hex(in_window),
        bytes: register.bytes,
        own,
        description: Description::new(&register.description),
        fields,
    }
}

fn reset(register: &Register) -> String {
    let reset = register.reset();
    match &register.ty {
        Some(ty) if reset.bits() > 0 => ty.show(&register.reset_value()),
        _ if reset.bits() <= 1 => reset.to_string(),
        _ => format!("{reset:#010x}"),
    }
}

fn bits(field: &Field) -> Link {
    Link { id: None, text: format!("[{}]", field.position()) }
}

/// These are UVM's names, which the page explains.
pub fn access(access: Access) -> &'static str {
    match access {
        Access::Read => "RO",
        Access::Write => "WO",
        Access::ReadWrite => "RW",
    }
}

/// The access of its only field, if its own row covers everything.
fn own_access(register: &Register) -> &'static str {
    match register.fields.as_slice() {
        [only] if only.summary.is_empty() => field_access(only),
        _ => access(register.access),
    }
}

fn field_access(field: &Field) -> &'static str {
    match field.effect {
        Some(Effect::ReadClears) => "RC",
        Some(Effect::WriteClears) => "WC",
        Some(Effect::WriteZeroClears) => "W0C",
        Some(Effect::WriteOneSets) => "W1S",
        Some(Effect::WriteOnePulses) | None => access(field.access),
    }
}

const ACCESS_MEANINGS: [(&str, &str); 7] = [
    ("RO", "read only"),
    ("WO", "write only; it reads as 0"),
    ("RW", "read and write"),
    ("RC", "a read clears it"),
    ("WC", "any write clears it"),
    ("W0C", "a write of 0 clears it"),
    ("W1S", "a write of 1 sets it"),
];

/// The kinds of access that these tables use, each with its meaning.
pub fn access_legend(sections: &[BlockSection<'_>]) -> Vec<(&'static str, &'static str)> {
    let registers = sections.iter().flat_map(|section| &section.block.registers);
    let used = registers.flat_map(|register| {
        register.fields.iter().map(field_access).chain([own_access(register)])
    });
    let used: BTreeSet<_> = used.collect();
    ACCESS_MEANINGS.into_iter().filter(|(name, _)| used.contains(name)).collect()
}
