//! Names and orders the signals of a waveform, whatever order the engine lists them in.

use crate::engine::Traced;
use crate::sim::Port;

/// Holds the ports, and the top module. It is rust_hdl's name for a circuit under test.
const ROOT: &str = "uut";

pub enum Entry {
    Enter(String),
    Leave,
    /// `index` counts the ports, then the traced signals.
    Signal {
        name: String,
        bits: u32,
        index: usize,
    },
}

pub fn entries(ports: &[(String, Port)], traced: &[Traced]) -> Vec<Entry> {
    let mut entries = vec![Entry::Enter(ROOT.into())];
    for (index, (name, port)) in ports.iter().enumerate() {
        entries.push(Entry::Signal { name: name.clone(), bits: port.bits(), index });
    }
    let mut sorted = Vec::from_iter(traced.iter().zip(ports.len()..));
    sorted.retain(|(signal, _)| signal.bits > 0);
    sorted.sort_by_cached_key(|&(signal, _)| {
        (Vec::from_iter(signal.scope.iter().map(|name| indexed(name))), indexed(&signal.name))
    });
    let mut open: &[String] = &[];
    for (Traced { scope, name, bits }, index) in sorted {
        let shared = open.iter().zip(scope).take_while(|(open, next)| open == next).count();
        entries.extend(open[shared..].iter().map(|_| Entry::Leave));
        entries.extend(scope[shared..].iter().map(|name| Entry::Enter(escaped(name))));
        open = scope;
        let mut name = escaped(name);
        // With no range after it, a viewer takes an element's index for a bit's.
        if name.ends_with(']') && *bits > 1 {
            name = format!("{name} [{}:0]", bits - 1);
        }
        entries.push(Entry::Signal { name, bits: *bits, index });
    }
    entries.extend((0..=open.len()).map(|_| Entry::Leave));
    entries
}

/// Splits `m[1][0]` into its array and its indices.
fn indexed(mut name: &str) -> (&str, Vec<i64>) {
    let mut indices = Vec::new();
    while let Some((array, index)) = name.strip_suffix(']').and_then(|rest| rest.rsplit_once('['))
        && let Ok(index) = index.parse()
    {
        indices.insert(0, index);
        name = array;
    }
    (name, indices)
}

/// A backslash keeps a viewer from taking `a.b` for a path, or `$end` for a keyword.
fn escaped(name: &str) -> String {
    let (plain, _) = indexed(name);
    let is_simple = plain.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && plain.chars().all(|c| c.is_ascii_alphanumeric() || "_$".contains(c));
    if is_simple { name.into() } else { format!("\\{name}") }
}
