//! The spec's types, as a driver declares them.

use std::collections::HashMap;
use std::rc::Rc;

use super::doc::Doc;
use super::items::Variable;
use super::spelling::{Names, Spellings};
use crate::design::regmap::position;
use crate::value::{Type, Value};

#[derive(Default)]
pub struct Types {
    /// Each comes after those that it contains.
    pub declared: Vec<Rc<Declared>>,
    by_name: HashMap<String, Rc<Declared>>,
}

/// One of the spec's own types.
pub struct Declared {
    pub name: String,
    pub spelled: Spellings,
    pub doc: Doc,
    pub bits: u32,
    pub form: Form,
}

pub enum Form {
    Struct(Vec<Variable>),
    /// The integer that holds it, and its names.
    Enum(Shape, Vec<Named>),
    /// The integer that holds it, and its fraction bits with the name of that constant.
    Fixed(Shape, u32, Spellings),
}

/// A value of an enum.
pub struct Named {
    pub name: String,
    pub spelled: Spellings,
    pub number: Value,
}

/// A type as arrays, if any, around one element that is no array.
pub struct Shape {
    /// From the outermost array.
    pub lengths: Vec<u32>,
    /// The rest describes the element. An enum or a fixed-point number has the kind of its integer.
    pub kind: Kind,
    pub bits: u32,
    pub declared: Option<Rc<Declared>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Unsigned,
    Signed,
    Bool,
    Float,
    Struct,
}

impl Types {
    pub fn new(all: &[Type], names: &Names) -> Self {
        let mut types = Self::default();
        for (index, ty) in all.iter().enumerate() {
            let declared = types.declare(ty, index, names).map(Rc::new);
            types.by_name.extend(declared.iter().map(|own| (own.name.clone(), Rc::clone(own))));
            types.declared.extend(declared);
        }
        types
    }

    /// `None` for a type with no name of its own.
    fn declare(&self, ty: &Type, index: usize, names: &Names) -> Option<Declared> {
        let mut constants = names.constants[index].iter().cloned();
        let (about, description, form) = match ty {
            Type::Struct(own) => {
                let spellings = names.of_fields(own);
                let fields = own.fields.iter().zip(spellings).map(|(field, spelled)| {
                    let (name, bits) = (&field.name, position(field.offset, field.ty.bits()));
                    let unit = if field.ty.bits() == 1 { "bit" } else { "bits" };
                    let about = format!("`{name}`: `{}` in {unit} {bits}.", field.ty);
                    Variable {
                        name: name.clone(),
                        spelled,
                        doc: Doc::new(about, &field.description),
                        shape: self.shape(&field.ty),
                        address: 0,
                        offset: field.offset.into(),
                    }
                });
                let about = format!("Struct `{ty}`, which packs into a `{}`.", ty.raw());
                (about, &own.description, Form::Struct(fields.collect()))
            }
            Type::Enum(own) => {
                let values = own.values.iter().cloned().zip(constants);
                let values =
                    values.map(|((name, number), spelled)| Named { name, spelled, number });
                let about = format!(
                    "Enum `{ty}`, held in `{}`. A value with no name is its number.",
                    own.base
                );
                (about, &own.description, Form::Enum(self.shape(&own.base), values.collect()))
            }
            Type::Fixed(own) => {
                let (base, fraction_bits) = (&own.base, own.fraction_bits);
                let about = format!(
                    "Fixed point `{ty}`, held raw in `{base}`: the number times 2 to the power {fraction_bits}."
                );
                let form = Form::Fixed(self.shape(base), fraction_bits, constants.next()?);
                (about, &own.description, form)
            }
            Type::Unsigned(_)
            | Type::Signed(_)
            | Type::Bool
            | Type::F32
            | Type::F64
            | Type::Pointer
            | Type::Array(_) => return None,
        };
        let (spelled, doc) = (names.types[index].clone(), Doc::new(about, description));
        Some(Declared { name: ty.to_string(), spelled, doc, bits: ty.bits(), form })
    }

    pub fn shape(&self, ty: &Type) -> Shape {
        let kind = match ty {
            Type::Array(own) => {
                let mut shape = self.shape(&own.element);
                shape.lengths.insert(0, own.length);
                return shape;
            }
            Type::Struct(_) => Kind::Struct,
            Type::Bool => Kind::Bool,
            Type::F32 | Type::F64 => Kind::Float,
            Type::Unsigned(_)
            | Type::Signed(_)
            | Type::Pointer
            | Type::Enum(_)
            | Type::Fixed(_) => {
                if ty.is_signed() {
                    Kind::Signed
                } else {
                    Kind::Unsigned
                }
            }
        };
        let declared = self.by_name.get(&ty.to_string()).cloned();
        Shape { lengths: Vec::new(), kind, bits: ty.bits(), declared }
    }

    /// The fields of every struct.
    pub fn fields(&self) -> impl Iterator<Item = &Variable> {
        self.declared.iter().flat_map(|own| own.fields())
    }

    pub fn has_structs(&self) -> bool {
        self.fields().next().is_some()
    }

    pub fn has_enums(&self) -> bool {
        self.declared.iter().any(|own| own.is_enum())
    }
}

impl Declared {
    pub fn fields(&self) -> &[Variable] {
        match &self.form {
            Form::Struct(fields) => fields,
            Form::Enum(..) | Form::Fixed(..) => &[],
        }
    }

    pub fn field_docs(&self) -> impl Iterator<Item = &Doc> {
        self.fields().iter().map(|field| &field.doc)
    }

    pub fn is_enum(&self) -> bool {
        matches!(self.form, Form::Enum(..))
    }

    pub fn words(&self) -> u32 {
        self.bits.div_ceil(u32::BITS)
    }
}

impl Shape {
    pub fn is_array(&self) -> bool {
        !self.lengths.is_empty()
    }

    pub fn is_signed(&self) -> bool {
        self.kind == Kind::Signed
    }

    /// Its declaration, if the element is a struct or an enum. Fixed point is only an integer.
    pub fn converted(&self) -> Option<&Declared> {
        self.declared.as_deref().filter(|own| !matches!(own.form, Form::Fixed(..)))
    }

    /// The bits from one element to the next, in each array from the outermost.
    pub fn strides(&self) -> impl DoubleEndedIterator<Item = u32> {
        let stride = |inner: usize| self.bits * self.lengths[inner + 1..].iter().product::<u32>();
        (0..self.lengths.len()).map(stride)
    }
}
