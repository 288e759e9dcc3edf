//! An integer type whose values have names. A value of it is its number.

use super::Type;
use crate::internal::messages::{quoted, suggestion};
use crate::value::{Value, ValueError};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Enum {
    pub name: String,
    pub description: String,
    /// A `uN` or an `iN`.
    pub base: Type,
    /// In the order of the spec. No two share a name or a number.
    pub values: Vec<(String, Value)>,
}

impl Enum {
    pub fn name_of(&self, value: &Value) -> Option<&str> {
        self.values.iter().find(|(_, own)| own == value).map(|(name, _)| name.as_str())
    }

    /// Reads one of its names, or a number that has a name.
    pub(super) fn parse(&self, text: &str) -> Result<Value, ValueError> {
        let number = text.parse::<Value>().ok();
        let mut values = self.values.iter();
        let found = values.find(|(name, value)| name == text || Some(value) == number.as_ref());
        found.map(|(_, value)| value.clone()).ok_or_else(|| ValueError {
            problem: format!("{} is not a value of enum `{}`", quoted(text), self.name),
            accepted: suggestion(text, self.values.iter().map(|(name, _)| name.as_str())),
        })
    }
}
