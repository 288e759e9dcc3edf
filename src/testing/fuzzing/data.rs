//! A test's data file, in each format.

use std::sync::Arc;

use super::scratch;
use crate::data::{Data, Loader};
use crate::diagnostic::Errors;
use crate::spec::data::{Column, Data as Written, Format};
use crate::text::{Located, Span, TextFile};
use crate::value::{Array, Enum, Field, Fixed, MAX_BITS, Struct, Type};

/// The last three bytes choose the type and the column, and those before them are the file.
pub fn data(input: &[u8]) -> bool {
    let Some((content, &[kind, low, high])) = input.split_last_chunk() else { return false };
    let bits = u32::from(u16::from_le_bytes([low, high])) % MAX_BITS + 1;
    let name = match kind % 8 {
        0 => "bool".into(),
        1 => "f32".into(),
        2 => "f64".into(),
        3 => "pointer".into(),
        4 | 5 => format!("i{bits}"),
        _ => format!("u{bits}"),
    };
    let plain = Type::from_name(&name).expect("each is a type");
    let ty = declared(kind / 64, &plain).unwrap_or(plain);
    let column = match kind / 8 % 8 {
        0..4 => None,
        4 => Some(Column::Title("a".into())),
        choice => Some(Column::Index(usize::from(choice) - 5)),
    };
    let formats = [Format::Hex, Format::Binary, Format::Decimal, Format::Npy];
    let loaded = formats.map(|format| load(content, format, column.clone(), ty.clone()));
    for data in loaded.iter().flatten() {
        assert!(data.bytes.len().is_multiple_of(ty.bytes()), "a value is cut short");
        for bytes in data.values() {
            let value = ty.decode(bytes);
            let again = ty.encode(&value).expect("a value that was read fits its type");
            // A NaN may lose its payload on the way through `f64`.
            assert!(again == bytes || value.to_f64().is_nan(), "{} changed", ty.show(&value));
        }
    }
    loaded.iter().any(Option::is_some)
}

/// An array, a struct with padding, or one with an enum and fixed point, around `plain`.
fn declared(choice: u8, plain: &Type) -> Option<Type> {
    let (name, description) = (|| String::from("t"), String::new);
    let fields = match choice {
        _ if plain.bits() > MAX_BITS / 4 || matches!(plain, Type::F32 | Type::F64) => return None,
        0 => return None,
        1 => return Some(Type::Array(Arc::new(Array { element: plain.clone(), length: 3 }))),
        2 => vec![plain.clone(), Type::Bool],
        _ => {
            let (base, values) =
                (Type::Signed(4), vec![("a".into(), 1.into()), ("off".into(), (-2).into())]);
            let mode =
                Enum { name: name(), description: description(), base: base.clone(), values };
            let gain = Fixed { name: name(), description: description(), base, fraction_bits: 2 };
            vec![Type::Enum(mode.into()), Type::Fixed(gain.into()), plain.clone()]
        }
    };
    let mut bits = 0;
    let field = |(name, ty): (&str, Type)| {
        let offset = bits + 1;
        bits = offset + ty.bits();
        Field { name: name.into(), description: description(), ty, offset }
    };
    let fields = ["a", "b", "c"].into_iter().zip(fields).map(field).collect();
    Some(Type::Struct(Arc::new(Struct { name: name(), description: description(), fields, bits })))
}

fn load(content: &[u8], format: Format, column: Option<Column>, ty: Type) -> Option<Data> {
    const NAME: &str = "data";
    scratch::write(NAME, content);
    let spec = Arc::new(TextFile::new(scratch::path("data.yaml"), NAME));
    let name = Located { value: NAME, span: Span { start: 0, end: NAME.len() } };
    let mut errors = Errors::new(&spec);
    let data = Loader::new(&spec).load(&Written::File { name, format, column }, &ty, &mut errors);
    let errors = errors.finish();
    assert!(data.is_some() || !errors.to_string().is_empty(), "a refusal gives its reason");
    data
}
