//! A test's data file, in each format.

use std::sync::Arc;

use super::scratch;
use crate::data::{Data, Loader};
use crate::diagnostic::Errors;
use crate::spec::data::{Column, Data as Written, Format};
use crate::text::{Located, Span, TextFile};
use crate::value::{MAX_BITS, Type};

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
    let ty = Type::from_name(&name).expect("each is a type");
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
