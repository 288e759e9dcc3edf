//! Which sources a source needs, as far as its words show. It need not parse.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::read::{self, Token};
use super::{Language, Source, includes};

#[derive(Default)]
struct Words {
    /// Its modules, interfaces and packages.
    units: Vec<Arc<str>>,
    /// The packages and macros that it defines, which must come before their uses. A macro's name
    /// has its backtick.
    offered: HashSet<Arc<str>>,
    used: HashSet<Arc<str>>,
}

impl Words {
    fn of(text: &str) -> Self {
        let (tokens, mut words) = (read::written_tokens(text), Self::default());
        let is_lifetime = |token: &&Token| token.is("automatic") || token.is("static");
        let tokens = Vec::from_iter(tokens.iter().filter(|token| !is_lifetime(token)));
        for pair in tokens.windows(2) {
            let name = || Arc::from(pair[1].text.trim_start_matches('\\'));
            match &*pair[0].text {
                "module" | "macromodule" | "interface" | "primitive" => words.units.push(name()),
                "package" => {
                    words.units.push(name());
                    words.offered.insert(name());
                }
                "`define" => _ = words.offered.insert(format!("`{}", pair[1].text).into()),
                _ => {}
            }
        }
        words.used =
            tokens.iter().map(|token| token.text.trim_start_matches('\\').into()).collect();
        words
    }
}

pub struct Needs(Vec<Words>);

impl Needs {
    pub fn of(sources: &[Source]) -> Self {
        let words = |Source { file, .. }: &Source| match Language::is_vhdl(&file.path) {
            true => Words::default(),
            false => Words::of(&file.text),
        };
        let mut all = Vec::from_iter(sources.iter().map(words));
        for header in includes::headers(sources) {
            let (own, included) = (&mut all[header.source], Words::of(&header.file.text));
            own.units.extend(included.units);
            own.offered.extend(included.offered);
            own.used.extend(included.used);
        }
        Self(all)
    }

    /// The names of all modules, interfaces and packages.
    pub fn units(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|words| &words.units).map(|name| &**name)
    }

    /// For each name that `names_in` gives, the first source that has it.
    fn owners<'a, I: Iterator<Item = &'a Arc<str>>>(
        &'a self,
        names_in: impl Fn(&'a Words) -> I,
    ) -> HashMap<&'a str, usize> {
        let sources = self.0.iter().enumerate().rev();
        sources.flat_map(|(index, it)| names_in(it).map(move |name| (&**name, index))).collect()
    }

    fn used_by(&self, source: usize, owners: &HashMap<&str, usize>) -> BTreeSet<usize> {
        let own = &self.0[source];
        let foreign = own.used.iter().filter(|&name| !own.offered.contains(name));
        foreign.filter_map(|name| owners.get(&**name).copied()).collect()
    }

    /// The indexes of the sources, in their own order, except that each package and macro comes
    /// before its first use.
    pub fn order(&self) -> Vec<usize> {
        let owners = self.owners(|words| words.offered.iter());
        let (mut order, mut seen) = (Vec::new(), HashSet::new());
        let mut pending = Vec::from_iter((0..self.0.len()).rev().map(|source| (source, false)));
        while let Some((source, has_its_needs)) = pending.pop() {
            if has_its_needs {
                order.push(source);
            } else if seen.insert(source) {
                pending.push((source, true));
                pending.extend(self.used_by(source, &owners).iter().rev().map(|&it| (it, false)));
            }
        }
        order
    }

    /// The sources that a module can reach by name, and those with no unit, which any may rely on.
    pub fn reached_from(&self, module: &str) -> BTreeSet<usize> {
        let owners = self.owners(|words| words.units.iter().chain(&words.offered));
        let loose = (0..self.0.len()).filter(|&source| self.0[source].units.is_empty());
        let mut pending = Vec::from_iter(loose.chain(owners.get(module).copied()));
        let mut reached = BTreeSet::new();
        while let Some(source) = pending.pop() {
            if reached.insert(source) {
                pending.extend(self.used_by(source, &owners));
            }
        }
        reached
    }
}
