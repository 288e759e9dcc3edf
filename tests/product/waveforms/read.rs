//! Reads a waveform back, with readers that are not ours.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use fst_reader::{FstFilter, FstHierarchyEntry, FstReader, FstSignalValue};
use vcd::{Command, ScopeItem};

/// Times in picoseconds, each with the digits from then on.
pub type Changes = Vec<(u64, String)>;
/// By path, like `uut.top.regs[3]`.
pub type Waves = BTreeMap<String, Changes>;

pub fn waves(path: &Path) -> Waves {
    let file = BufReader::new(File::open(path).unwrap());
    if path.extension().unwrap() == "fst" { from_fst(file) } else { from_vcd(file) }
}

fn from_vcd(file: BufReader<File>) -> Waves {
    let mut parser = vcd::Parser::new(file);
    let items = parser.parse_header().unwrap().items;
    let mut unvisited = Vec::from_iter(items.iter().map(|item| (String::new(), item)));
    let (mut waves, mut names, mut time) = (Waves::new(), HashMap::new(), 0);
    while let Some((prefix, item)) = unvisited.pop() {
        match item {
            ScopeItem::Scope(scope) => unvisited.extend(
                scope.children.iter().map(|item| (format!("{prefix}{}.", scope.identifier), item)),
            ),
            ScopeItem::Var(var) => drop(names.insert(var.code, prefix + &var.reference)),
        }
    }
    for command in parser {
        let (code, digits) = match command.unwrap() {
            Command::Timestamp(now) => {
                time = now;
                continue;
            }
            Command::ChangeScalar(code, bit) => (code, bit.to_string()),
            Command::ChangeVector(code, bits) => {
                (code, bits.iter().map(ToString::to_string).collect())
            }
            other => panic!("unexpected {other:?}"),
        };
        waves.entry(names[&code].clone()).or_default().push((time, digits));
    }
    waves
}

fn from_fst(file: BufReader<File>) -> Waves {
    let mut reader = FstReader::open(file).unwrap();
    let (mut waves, mut names, mut scope) = (Waves::new(), Vec::new(), Vec::new());
    let declare = |entry| match entry {
        FstHierarchyEntry::Scope { name, .. } => scope.push(name),
        FstHierarchyEntry::UpScope => drop(scope.pop()),
        FstHierarchyEntry::Var { name, .. } => {
            names.push(format!("{}.{}", scope.join("."), name.split(' ').next().unwrap()));
        }
        other => panic!("unexpected {other:?}"),
    };
    reader.read_hierarchy(declare).unwrap();
    let read = reader.read_signals(&FstFilter::all(), |time, handle, value| {
        let FstSignalValue::String(digits) = value else { return Err("a real") };
        let changes = waves.entry(names[handle.get_index()].clone()).or_default();
        changes.push((time, String::from_utf8_lossy(digits).into()));
        Ok(())
    });
    read.unwrap();
    waves
}

/// The values that have no unknown bit.
pub fn numbers(changes: &Changes) -> Vec<u128> {
    changes.iter().filter_map(|(_, digits)| u128::from_str_radix(digits, 2).ok()).collect()
}

/// The names are the same, and so is every bit that the embedded engine knows, at every time.
#[track_caller]
pub fn assert_engines_agree(embedded: &Waves, verilator: &Waves) {
    let only_in = |one: &Waves, other: &Waves| {
        Vec::from_iter(one.keys().filter(|name| !other.contains_key(*name)).cloned())
    };
    assert_eq!((only_in(embedded, verilator), only_in(verilator, embedded)), (vec![], vec![]));
    for (name, ours) in embedded {
        let theirs = &verilator[name];
        for &(time, _) in ours.iter().chain(theirs) {
            let [ours, theirs] = [ours, theirs]
                .map(|changes| &changes[changes.partition_point(|(at, _)| *at <= time) - 1].1);
            let mut bits = ours.chars().zip(theirs.chars());
            assert!(
                ours.len() == theirs.len() && bits.all(|(a, b)| a == b || "xz".contains(a)),
                "{name} at {time} ps is {ours} on the embedded engine, but {theirs} on Verilator"
            );
        }
    }
}
