//! One number in a `.npy` file.

use npyz::{Endianness, TypeChar, TypeStr};

use super::{HOW_TO_SAVE, NOT_NUMBERS};
use crate::data::FileError;
use crate::data::leaves::Leaf;
use crate::data::number::{push_float, push_integer};
use crate::diagnostic::Code;
use crate::value::ValueError;

/// How a number is stored.
#[derive(Clone, Copy)]
pub struct Storage {
    size: usize,
    is_big_endian: bool,
    decode: fn(u64, usize) -> Element,
}

enum Element {
    Integer(i128),
    Float(f64),
}

impl Storage {
    pub fn new(dtype: &TypeStr) -> Result<Self, FileError> {
        let size = dtype.size_field() as usize;
        let decode: fn(u64, usize) -> Element = match (dtype.type_char(), size) {
            (TypeChar::Bool, _) => |bits, _| Element::Integer((bits != 0).into()),
            (TypeChar::Uint, ..=8) => |bits, _| Element::Integer(bits.into()),
            (TypeChar::Int, ..=8) => |bits, size| {
                let unused = 64 - 8 * size;
                Element::Integer(((bits << unused) as i64 >> unused).into())
            },
            (TypeChar::Float, 2) => |bits, _| Element::Float(from_half(bits as u16)),
            (TypeChar::Float, 4) => |bits, _| Element::Float(f32::from_bits(bits as u32).into()),
            (TypeChar::Float, 8) => |bits, _| Element::Float(f64::from_bits(bits)),
            (TypeChar::Float, _) => {
                let problem = "holds `longdouble`, whose format differs between machines";
                return Err(FileError(
                    Code::DataAmbiguous,
                    problem.into(),
                    "save it as `float64`".into(),
                ));
            }
            _ => {
                let problem = format!("{NOT_NUMBERS}, but `{dtype}`");
                return Err(FileError(Code::DataContent, problem, HOW_TO_SAVE.into()));
            }
        };
        Ok(Self { size, is_big_endian: dtype.endianness() == Endianness::Big, decode })
    }

    /// Converts the number at the start of `data`, and appends it.
    pub fn push(
        &self,
        data: &[u8],
        leaf: &Leaf<'_>,
        bytes: &mut Vec<u8>,
    ) -> Result<(), ValueError> {
        let (stored, ty) = (data[..self.size].iter(), leaf.part.ty);
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits =
            if self.is_big_endian { stored.fold(0, append) } else { stored.rfold(0, append) };
        match (self.decode)(bits, self.size) {
            Element::Integer(it) if !(push_integer(it, ty, bytes) && leaf.allows_last(bytes)) => {
                Err(leaf.refusal(&it.to_string()))
            }
            Element::Float(it) if !(push_float(it, ty, bytes) && leaf.allows_last(bytes)) => {
                Err(leaf.refusal(&format!("{it:?}")))
            }
            _ => Ok(()),
        }
    }
}

/// IEEE 754's binary16, which stable Rust has no type for.
fn from_half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 0x1f), f64::from(bits & 0x3ff));
    let magnitude = match exponent {
        0 => fraction * 2f64.powi(-24),
        0x1f if fraction == 0.0 => f64::INFINITY,
        0x1f => f64::NAN,
        _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}
