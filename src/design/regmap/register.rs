//! One register, as the host sees it.

use std::ops::Range;

use num_bigint::BigUint;

use super::field::{Access, Field};
use super::source::Source;
use crate::csr::REGISTER_BYTES;
use crate::design::domain::DomainId;
use crate::value::{Type, Value};

#[derive(Clone, Debug)]
pub struct Register {
    pub source: Source,
    /// Two registers of different kinds can have the same name.
    pub name: String,
    pub address: u64,
    pub bytes: u64,
    pub access: Access,
    /// `Some` if it holds one value of a type from the spec.
    pub ty: Option<Type>,
    pub atomicity: Atomicity,
    pub domain: DomainId,
    /// A board's software reset restores its reset value too.
    pub has_software_reset: bool,
    /// cragen's own description.
    pub summary: String,
    /// The user's description.
    pub description: String,
    /// From the lowest bit up. A memory, such as a window or a ROM, has none.
    pub fields: Vec<Field>,
}

/// Whether a value that spans 32-bit words is kept consistent, and against which writers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomicity {
    /// Each word is read and written on its own.
    Off,
    /// Only the host's writes change it, so its reads need no copy.
    HostOnly,
    /// A kernel, a pipe or a software reset can change it between two accesses.
    Volatile,
}

impl Atomicity {
    pub fn new(is_atomic: bool, is_volatile: bool) -> Self {
        match (is_atomic, is_volatile) {
            (false, _) => Self::Off,
            (true, false) => Self::HostOnly,
            (true, true) => Self::Volatile,
        }
    }
}

impl Register {
    /// A 32-bit register of cragen's own, named after its kind.
    pub(super) fn of_fields(
        source: Source,
        address: u64,
        domain: DomainId,
        summary: &str,
        fields: Vec<Field>,
    ) -> Self {
        let allows = |access: fn(Access) -> bool| fields.iter().any(|field| access(field.access));
        let access = match (allows(Access::reads), allows(Access::writes)) {
            (true, true) => Access::ReadWrite,
            (false, true) => Access::Write,
            (_, false) => Access::Read,
        };
        Self {
            source,
            name: source.word().into(),
            address,
            bytes: REGISTER_BYTES as u64,
            access,
            ty: None,
            atomicity: Atomicity::Off,
            domain,
            has_software_reset: false,
            summary: summary.into(),
            description: String::new(),
            fields,
        }
    }

    pub fn end(&self) -> u64 {
        self.address + self.bytes
    }

    pub fn is_memory(&self) -> bool {
        self.fields.is_empty()
    }

    /// Its width, up to the top of its highest field.
    pub fn bits(&self) -> u32 {
        self.fields.last().map_or(0, |field| field.lsb + field.bits)
    }

    /// The type that software reads it as. A register of bit fields is an unsigned number.
    pub fn value_type(&self) -> Type {
        self.ty.clone().unwrap_or(Type::Unsigned(self.bits()))
    }

    /// The bits of all its fields after reset.
    pub fn reset(&self) -> BigUint {
        self.fields.iter().map(|field| &field.reset << field.lsb).sum()
    }

    /// The same bits as the bytes of its type, lowest first.
    pub fn reset_bytes(&self) -> Vec<u8> {
        let mut bytes = self.reset().to_bytes_le();
        bytes.resize(self.value_type().bytes(), 0);
        bytes
    }

    pub fn reset_value(&self) -> Value {
        self.value_type().decode(&self.reset_bytes())
    }

    /// The address of the 32-bit word that holds its last byte.
    pub fn highest_word(&self) -> u64 {
        (self.end() - 1) / REGISTER_BYTES as u64 * REGISTER_BYTES as u64
    }

    pub fn spans_words(&self) -> bool {
        self.highest_word() > self.address
    }

    /// How many low bits wait until the host writes the highest word. They are whole bytes.
    pub fn staged_bits(&self) -> Option<u32> {
        (self.atomicity != Atomicity::Off && self.access.writes() && self.spans_words())
            .then(|| 8 * (self.highest_word() - self.address) as u32)
    }

    /// The bits that a read of the lowest word captures. Such a value starts on an 8-byte boundary.
    pub fn captured_bits(&self) -> Option<Range<u32>> {
        (self.atomicity == Atomicity::Volatile && self.access.reads() && self.spans_words())
            .then(|| u32::BITS..self.bits())
    }

    /// Whether it spans 32-bit words, and the hardware keeps them consistent.
    pub fn is_atomic(&self) -> bool {
        self.staged_bits().is_some() || self.captured_bits().is_some()
    }
}
