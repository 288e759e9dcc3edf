//! Just enough YAML to write a spec, with a line for each kernel, pipe, global and test.

use std::fmt::{self, Display};

#[derive(Clone, Default)]
pub struct Map(Vec<(&'static str, String)>);

impl Map {
    pub fn with(mut self, key: &'static str, value: impl Display) -> Self {
        self.0.push((key, value.to_string()));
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

fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.into(),
        _ if c.is_alphabetic() => c.into(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
}
