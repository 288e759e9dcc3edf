//! The numbers that make up one value, each of which has a column of its own in a table.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::FileError;
use crate::diagnostic::{Code, suggestion};
use crate::text::quoted;
use crate::value::{Part, Type, ValueError};

/// A type that is neither a struct nor an array has one leaf, with no title.
pub struct Leaves<'t> {
    pub ty: &'t Type,
    pub all: Vec<Leaf<'t>>,
}

pub struct Leaf<'t> {
    pub part: Part<'t>,
    values: Option<Rc<EnumValues<'t>>>,
}

/// An enum's values as their bytes. A file may hold millions, so none is searched for.
struct EnumValues<'t> {
    by_name: HashMap<&'t str, Vec<u8>>,
    all: HashSet<Vec<u8>>,
}

impl<'t> Leaves<'t> {
    pub fn new(ty: &'t Type) -> Self {
        let mut enums = HashMap::new();
        let leaf = |part: Part<'t>| {
            let Type::Enum(own) = part.ty else { return Leaf { part, values: None } };
            let values = enums.entry(&own.name).or_insert_with(|| {
                let encoded = |value| own.base.encode(value).unwrap_or_default();
                let named = own.values.iter().map(|(name, value)| (name.as_str(), encoded(value)));
                let by_name: HashMap<_, _> = named.collect();
                Rc::new(EnumValues { all: by_name.values().cloned().collect(), by_name })
            });
            Leaf { values: Some(Rc::clone(values)), part }
        };
        Self { ty, all: ty.leaves().into_iter().map(leaf).collect() }
    }

    /// Appends one value. `push` appends the bytes of the leaf with an index.
    pub fn push<E>(
        &self,
        bytes: &mut Vec<u8>,
        mut push: impl FnMut(usize, &mut Vec<u8>) -> Result<(), E>,
    ) -> Result<(), E> {
        if !self.ty.is_composite() {
            return push(0, bytes);
        }
        let (start, end) = (bytes.len(), bytes.len() + self.ty.bytes());
        bytes.resize(end, 0);
        for (index, Leaf { part, .. }) in self.all.iter().enumerate() {
            push(index, bytes)?;
            let (value, own) = bytes.split_at_mut(end);
            for (at, &byte) in (start + part.offset as usize / 8..).zip(&*own) {
                let [low, high] = (u16::from(byte) << (part.offset % 8)).to_le_bytes();
                value[at] |= low;
                value.get_mut(at + 1).into_iter().for_each(|next| *next |= high);
            }
            bytes.truncate(end);
        }
        Ok(())
    }

    /// The column of each leaf. Other columns are ignored, unless one looks like a part that the
    /// type lacks. An error's message does not yet say where it is.
    pub fn columns<'c>(
        &self,
        titles: impl Iterator<Item = &'c str> + Clone,
    ) -> Result<Vec<usize>, FileError> {
        let mut by_key = HashMap::<_, Vec<_>>::new();
        for (index, title) in titles.clone().enumerate() {
            by_key.entry(self.key(title)).or_default().push((index, title));
        }
        let mut columns = Vec::new();
        for title in self.all.iter().map(|leaf| leaf.part.title()) {
            let mut found = by_key.remove(&self.key(title)).unwrap_or_default();
            if found.iter().any(|&(_, own)| own == title) {
                found.retain(|&(_, own)| own == title);
            }
            let (code, problem, help) = match found[..] {
                [(index, _)] => {
                    columns.push(index);
                    continue;
                }
                [] => {
                    let known = titles.filter(|title| !title.is_empty()).take(1000);
                    let help = format!(
                        "title a column for each part of `{}`; {}",
                        self.ty,
                        suggestion(title, known)
                    );
                    (Code::DataColumn, "no column has", help)
                }
                _ => (Code::DataAmbiguous, "two columns have", "rename one of them".into()),
            };
            return Err(FileError(code, format!("{problem} the title {}", quoted(title)), help));
        }
        let own =
            HashSet::<_>::from_iter(self.all.iter().map(|leaf| stem(&self.key(leaf.part.title()))));
        let others =
            by_key.iter().filter(|(key, _)| key.contains(['.', '[']) && own.contains(&stem(key)));
        match others.flat_map(|(_, found)| found).min() {
            Some((_, title)) => {
                let problem = format!("column {} is no part of `{}`", quoted(title), self.ty);
                Err(FileError(Code::DataColumn, problem, "remove it, or change the type".into()))
            }
            None => Ok(columns),
        }
    }

    /// Whether any of these titles names a leaf.
    pub fn is_named_among<'c>(&self, titles: impl Iterator<Item = &'c str>) -> bool {
        let keys = HashSet::<_>::from_iter(titles.map(|title| self.key(title)));
        self.all.iter().any(|leaf| keys.contains(&self.key(leaf.part.title())))
    }

    /// What two titles of the same leaf share. An array has no name, so any may come before its
    /// index, and pandas gives the index alone.
    fn key(&self, title: &str) -> String {
        match (self.ty, title.find('[')) {
            (Type::Array(_), Some(index)) => title[index..].to_ascii_lowercase(),
            (Type::Array(_), None) if title.parse::<u32>().is_ok() => format!("[{title}]"),
            _ => title.to_ascii_lowercase(),
        }
    }

    /// The names of all its enums' values.
    pub fn names(&self) -> HashSet<&'t str> {
        let mut seen = HashSet::new();
        let enums = self.all.iter().filter_map(|leaf| leaf.values.as_ref());
        let enums = enums.filter(|values| seen.insert(Rc::as_ptr(values)));
        enums.flat_map(|values| values.by_name.keys().copied()).collect()
    }
}

/// `taps` for `taps[3].x`.
fn stem(title: &str) -> String {
    title.split(['.', '[']).next().unwrap_or_default().into()
}

impl Leaf<'_> {
    /// The bytes of the enum value with this name.
    pub fn named(&self, name: &str) -> Option<&[u8]> {
        Some(self.values.as_ref()?.by_name.get(name)?)
    }

    pub fn is_enum(&self) -> bool {
        self.values.is_some()
    }

    /// Whether the number that was last appended is a value of it. Only an enum's may not be.
    pub fn allows_last(&self, bytes: &[u8]) -> bool {
        let last = &bytes[bytes.len() - self.part.ty.bytes()..];
        self.values.as_ref().is_none_or(|values| values.all.contains(last))
    }

    /// Why this text is no value of it.
    pub fn refusal(&self, text: &str) -> ValueError {
        let ty = self.part.ty;
        let is_by_value = matches!(ty, Type::Enum(_) | Type::Fixed(_));
        let own = is_by_value.then(|| ty.parse(text).err()).flatten();
        own.unwrap_or_else(|| ty.does_not_fit(text))
    }

    /// The start of a message about it.
    pub fn label(&self) -> String {
        match self.part.path.chars().next() {
            Some('.') => format!("for field `{}`, ", self.part.title()),
            Some(_) => format!("for element `{}`, ", self.part.title()),
            None => String::new(),
        }
    }
}
