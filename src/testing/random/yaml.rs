//! Just enough YAML to write a spec, with a line for each kernel, pipe, global and test.

use std::fmt::{self, Display};

use crate::value::Type;

#[derive(Clone, Default)]
pub struct Map(Vec<(String, String)>);

impl Map {
    pub fn of(entries: impl IntoIterator<Item = (impl Display, impl Display)>) -> Self {
        Self(entries.into_iter().map(|(key, value)| (key.to_string(), value.to_string())).collect())
    }

    pub fn insert(&mut self, key: &str, value: impl Display) {
        self.0.push((key.into(), value.to_string()));
    }

    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.insert(key, value);
        self
    }

    pub fn maybe(self, key: &'static str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |map, value| map.with(key, value))
    }

    pub fn and(self, more: Self) -> Self {
        Self([self.0, more.0].concat())
    }

    /// An empty list is left out.
    pub fn with_list(self, key: &'static str, items: &[impl Display]) -> Self {
        self.maybe(key, (!items.is_empty()).then(|| list(items)))
    }

    /// So is an empty map.
    pub fn with_map(self, key: &'static str, map: &Self) -> Self {
        self.maybe(key, (!map.is_empty()).then_some(map))
    }

    pub fn described(self, description: Option<&String>) -> Self {
        self.maybe("description", description.map(|text| quoted(text)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As a whole file, with these lists after its own keys.
    pub fn document(&self, lists: &[(&str, Vec<Self>)]) -> String {
        let entries = self.0.iter().map(|(key, value)| format!("{key}: {value}\n"));
        let lists = lists.iter().filter(|(_, items)| !items.is_empty()).map(|(key, items)| {
            format!("{key}:\n{}", String::from_iter(items.iter().map(|it| format!("  - {it}\n"))))
        });
        entries.chain(lists).collect()
    }
}

impl Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.0.iter().map(|(key, value)| format!("{key}: {value}"));
        write!(f, "{{{}}}", Vec::from_iter(entries).join(", "))
    }
}

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", "))
}

/// An array's brackets need quotes.
pub fn spelled(ty: &Type) -> String {
    if let Type::Array(_) = ty { quoted(&ty.to_string()) } else { ty.to_string() }
}

pub fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.into(),
        _ if c.is_alphabetic() => c.into(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
}
