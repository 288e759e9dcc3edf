//! A cursor over the tokens of one section of a string.

use std::ops::RangeInclusive;

use crate::internal::messages::quoted;

/// Why a string is malformed.
pub type Malformed = String;

pub struct Tokens<'a> {
    rest: &'a [&'a str],
    /// The position of the next token in the whole string, counted from 1.
    position: usize,
    /// "a kernel", for messages.
    what: &'static str,
}

impl<'a> Tokens<'a> {
    pub fn new(all: &'a [&'a str]) -> Self {
        Self { rest: all, position: 1, what: "the string" }
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// The next tokens as a section of their own. What its reader leaves is skipped, since later
    /// compilers add fields at the end.
    pub fn take(&mut self, count: u64, what: &'static str) -> Result<Self, Malformed> {
        let split = usize::try_from(count).ok().and_then(|count| self.rest.split_at_checked(count));
        let (taken, rest) = split.ok_or_else(|| {
            let last = self.position + self.rest.len() - 1;
            format!("{} ends with token {last}, too soon for {what}", self.what)
        })?;
        let section = Self { rest: taken, position: self.position, what };
        (self.rest, self.position) = (rest, self.position + taken.len());
        Ok(section)
    }

    pub fn word(&mut self, what: &'static str) -> Result<&'a str, Malformed> {
        Ok(self.take(1, what)?.rest[0])
    }

    pub fn parsed<T>(
        &mut self,
        what: &'static str,
        parse: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, Malformed> {
        let (position, word) = (self.position, self.word(what)?);
        parse(word).ok_or_else(|| format!("token {position}, {}, cannot be {what}", quoted(word)))
    }

    pub fn within(
        &mut self,
        what: &'static str,
        range: RangeInclusive<u64>,
    ) -> Result<u64, Malformed> {
        self.parsed(what, |word| word.parse().ok().filter(|number| range.contains(number)))
    }

    pub fn number(&mut self, what: &'static str) -> Result<u64, Malformed> {
        self.within(what, 0..=u64::MAX)
    }

    pub fn flag(&mut self, what: &'static str) -> Result<bool, Malformed> {
        Ok(self.within(what, 0..=1)? == 1)
    }

    /// Numbers that no driver needs. Reading them finds a count that is off.
    pub fn skip_numbers(&mut self, count: u64, what: &'static str) -> Result<(), Malformed> {
        (0..count).try_for_each(|_| self.number(what).map(drop))
    }

    /// Reads a field that older strings do not have.
    pub fn optional<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Malformed>,
    ) -> Result<Option<T>, Malformed> {
        (!self.is_empty()).then(|| read(self)).transpose()
    }

    /// Reads a number of tokens, then the tokens.
    pub fn section(&mut self, what: &'static str) -> Result<Self, Malformed> {
        let length = self.number("the length of a section")?;
        self.take(length, what)
    }

    /// Reads the number of entries, then each as a section.
    pub fn sections<T>(
        &mut self,
        what: &'static str,
        mut read: impl FnMut(&mut Self) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        (0..self.number("a count")?).map(|_| read(&mut self.section(what)?)).collect()
    }

    /// Reads the number of entries, the length that they share, then the entries.
    pub fn list<T>(
        &mut self,
        what: &'static str,
        read: impl FnMut(&mut Self) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        let count = self.number("a count")?;
        self.entries(count, what, read)
    }

    /// A list whose count came earlier.
    pub fn entries<T>(
        &mut self,
        count: u64,
        what: &'static str,
        mut read: impl FnMut(&mut Self) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        // With entries of no length, nothing would bound the count.
        let length = self.within("the length of an entry", count.min(1)..=u64::MAX)?;
        (0..count).map(|_| read(&mut self.take(length, what)?)).collect()
    }

    /// Refuses tokens that are left over. The runtime ignores them, so it reads a count that is too
    /// small as a board with fewer kernels.
    pub fn finish(&self, last: &str) -> Result<(), Malformed> {
        match self.rest.first() {
            Some(word) => Err(format!(
                "token {}, {}, follows {last}, so a count before it is wrong",
                self.position,
                quoted(word)
            )),
            None => Ok(()),
        }
    }
}
