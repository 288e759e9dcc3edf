//! What a driver's calls act on: kernels, their inputs, globals and pipes.

use std::rc::Rc;

use super::doc::Doc;
use crate::csr::REGISTER_BYTES;
use crate::design::regmap::Register;
use crate::value::Type;

/// Drivers move aligned words of this size, which every host can.
const WORD_BYTES: u64 = REGISTER_BYTES as u64;

pub struct Controlled {
    pub name: String,
    pub base: u64,
    /// How many runs it can hold: one in progress, and perhaps one that waits.
    pub slots: u8,
}

/// A kernel's arguments or work sizes. No other register shares a word with them, so a driver that
/// is given them all can write whole words, and need not read.
pub struct Inputs {
    pub kernel: String,
    /// An index into the model's controlled kernels, if they must wait for a free slot.
    pub controlled: Option<usize>,
    pub address: u64,
    pub words: usize,
    /// Where they start in a driver's cache of written words.
    pub remembered: usize,
    /// A word is written even if it has not changed, since only the highest commits a wide value.
    /// That holds with `atomic: false` too, which the layout ID does not tell apart.
    pub writes_every_word: bool,
    pub is_readable: bool,
    pub fields: Vec<Variable>,
    /// For the languages that name types in camel case. Work sizes have none.
    pub type_name: String,
}

/// A global, or the host's end of a pipe.
pub struct Place {
    pub field: Variable,
    pub words: usize,
    /// Its address. It reads 1 while the host has to wait, and a write of 1 moves a beat.
    pub flag: Option<u64>,
}

/// One value that a driver reads or writes.
pub struct Variable {
    pub name: String,
    pub spelled: Spellings,
    pub doc: Doc,
    pub kind: Kind,
    pub bits: u32,
    pub address: u64,
    /// In bytes, from the first word of its inputs or place.
    pub offset: u64,
}

/// An argument's name in each language. Tcl takes any name as it is.
#[derive(Default)]
pub struct Spellings {
    /// It always has a prefix, since any bare word may be a macro of some other header.
    pub c: String,
    pub rust: String,
    pub python: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Unsigned,
    Signed,
    Bool,
    Float,
}

impl Place {
    pub fn new(register: &Register, flag: Option<&Register>) -> Rc<Self> {
        Rc::new(Self {
            field: Variable::new(register, ""),
            words: words_in(register.bytes),
            flag: flag.map(|flag| flag.address),
        })
    }
}

impl Variable {
    pub fn new(register: &Register, description: &str) -> Self {
        let (name, address, ty) = (&register.name, register.address, register.value_type());
        Self {
            name: name.into(),
            spelled: Spellings::default(),
            doc: Doc::new(format!("`{name}`: `{ty}` at {address:#x}."), description),
            kind: match ty.raw() {
                Type::Unsigned(_) | Type::Pointer => Kind::Unsigned,
                Type::Signed(_) => Kind::Signed,
                Type::Bool => Kind::Bool,
                Type::F32 | Type::F64 => Kind::Float,
                Type::Struct(_) | Type::Array(_) | Type::Enum(_) | Type::Fixed(_) => {
                    unreachable!("a raw type is built in")
                }
            },
            bits: ty.bits(),
            address,
            offset: 0,
        }
    }

    pub fn is_signed(&self) -> bool {
        self.kind == Kind::Signed
    }

    pub fn bytes(&self) -> u32 {
        self.bits.div_ceil(8)
    }
}

pub fn words_in(bytes: u64) -> usize {
    bytes.div_ceil(WORD_BYTES) as usize
}
