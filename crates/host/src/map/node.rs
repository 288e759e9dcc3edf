//! Reads typed values from a JSON tree. Each error names the path to the value.

use serde_json::Value as Json;

use crate::internal::messages::quoted;
use crate::internal::types::Type;

/// What is wrong with the file, and where.
pub type Result<T> = std::result::Result<T, String>;

/// Added to an error about a word that this release does not know.
const IF_NEWER: &str = "if a newer cragen wrote this file, update cragen-host";

pub struct Node<'a> {
    json: &'a Json,
    /// Like `kernels[0].name`. It is empty for the root.
    path: String,
}

impl<'a> Node<'a> {
    pub fn root(json: &'a Json) -> Self {
        Self { json, path: String::new() }
    }

    pub fn error<T>(&self, problem: impl AsRef<str>) -> Result<T> {
        Err(format!("`{}` {}", self.path, problem.as_ref()))
    }

    pub fn get(&self, key: &str) -> Result<Self> {
        let Some(object) = self.json.as_object() else { return self.error("must be an object") };
        let path = if self.path.is_empty() { key.into() } else { format!("{}.{key}", self.path) };
        match object.get(key) {
            Some(json) => Ok(Self { json, path }),
            None => Err(format!("`{path}` is missing")),
        }
    }

    /// `None` for `null`. The key must still be there, so that a lost line is an error.
    pub fn nullable(&self, key: &str) -> Result<Option<Self>> {
        self.get(key).map(|node| (!node.json.is_null()).then_some(node))
    }

    pub fn list(&self, key: &str) -> Result<Vec<Self>> {
        let list = self.get(key)?;
        let Some(items) = list.json.as_array() else { return list.error("must be a list") };
        let item = |(index, json)| Self { json, path: format!("{}[{index}]", list.path) };
        Ok(items.iter().enumerate().map(item).collect())
    }

    pub fn text(&self) -> Result<&'a str> {
        self.json.as_str().map_or_else(|| self.error("must be a string"), Ok)
    }

    pub fn flag(&self) -> Result<bool> {
        self.json.as_bool().map_or_else(|| self.error("must be `true` or `false`"), Ok)
    }

    /// A whole number from 0 to `most`.
    pub fn number(&self, most: u64) -> Result<u64> {
        match self.json.as_u64().filter(|&number| number <= most) {
            Some(number) => Ok(number),
            None => self.error(format!("must be a whole number from 0 to {most}")),
        }
    }

    /// The error for a word that is none of those that this release knows.
    pub fn unknown<T>(&self) -> Result<T> {
        let word = self.json.as_str().map_or_else(|| self.json.to_string(), Into::into);
        self.error(format!("is {}, which is not known; {IF_NEWER}", quoted(&word)))
    }

    pub fn ty(&self) -> Result<Type> {
        Type::from_name(self.text()?).map_or_else(|| self.unknown(), Ok)
    }
}
