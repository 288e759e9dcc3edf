//! A run that begins with `start` and ends with `done` or `busy`, with its arguments and results.

use super::values::{self, fits};
use super::vocabulary::{ADDRESS, CONTROL, DATA, READY, STROBE, VALID};
use crate::import::draft::{Draft, Handshake, Join};
use crate::import::module::Module;
use crate::import::port::Port;
use crate::import::trial::run::{Ending, endings};

const START: &[&str] = &["start", "go"];
const DONE: &[&str] = &["done", "finish", "finished", "complete", "completed"];
const BUSY: &[&str] = &["busy"];
const IDLE: &[&str] = &["ready", "rdy", "idle"];

const MAX_WATCHED_VALIDS: usize = 4;

/// Single bits that say something of a run's operands or of its answer. Others may be pins.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "arg", "mode", "op", "sel", "select", "sign", "signed", "unsigned", "is", "cin", "carry", "sub", "dir",
    "inv", "inverse", "encdec", "enc", "dec", "encrypt", "decrypt", "keylen", "round", "first", "last",
    "aux", "tag", "invert", "neg", "negate", "add", "subtract", "swap", "reverse", "sat", "saturate",
    "bypass",
];
#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "result", "valid", "ok", "error", "err", "fail", "ovf", "overflow", "underflow", "dbz", "zero", "carry",
    "cout", "sign", "neg", "nan", "inf", "invalid", "inexact", "found", "match", "hit", "equal", "is",
    "flag", "timeout", "parity", "prime", "aux", "tag",
];

/// The words before the one that gives the port its role, if that is among `roles`.
fn stem<'a>(port: &'a Port, roles: &[&str]) -> Option<&'a [String]> {
    let mut words = &port.words[..];
    if port.ends_with(&["tick", "pulse", "flag", "sig", "reg"]) {
        words = &words[..words.len() - 1];
    }
    let (last, stem) = words.split_last()?;
    (roles.contains(&last.as_str()) && stem.last().is_none_or(|word| word != "n")).then_some(stem)
}

fn only(ports: Vec<&Port>) -> Option<&Port> {
    (ports.len() == 1).then(|| ports[0])
}

/// An output that may mark the end of a run.
struct End<'a> {
    port: &'a Port,
    /// Its level once the run has ended.
    level: bool,
    /// The handshake that its name promises, if it promises one.
    by_name: Option<Handshake>,
}

fn ends<'a>(draft: &Draft<'a>, start: &[String]) -> Vec<End<'a>> {
    let has_input = |words| !draft.those(|port| port.is_input() && port.has(words)).is_empty();
    let kinds = [
        (DONE, true, Some(Handshake::Pulse), true),
        (BUSY, false, Some(Handshake::Busy), true),
        // Either may belong to a stream instead.
        (IDLE, true, None, !has_input(VALID)),
        (VALID, true, None, !has_input(VALID) && !has_input(READY)),
    ];
    let find = |(roles, level, by_name, is_free): (&[&str], _, Option<_>, bool)| {
        let with = |is_wanted: &dyn Fn(&[String]) -> bool| {
            only(
                draft
                    .those(|port| port.is_output_bit() && stem(port, roles).is_some_and(is_wanted)),
            )
        };
        let near = || with(&|own| own.is_empty() || start.is_empty() && by_name.is_some());
        let port = with(&|own| own == start).or_else(near).filter(|_| is_free)?;
        Some(End { port, level, by_name })
    };
    kinds.into_iter().filter_map(find).collect()
}

pub fn place<'a>(draft: &mut Draft<'a>, module: &Module) {
    let starts = draft.those(|port| port.is_input_bit() && stem(port, START).is_some());
    let has_done = !draft.those(|port| port.is_output_bit() && port.words == ["done"]).is_empty();
    let strobes = draft.those(|port| port.is_input_bit() && port.words == ["stb"] && has_done);
    let Some(start) = only(if starts.is_empty() { strobes } else { starts }) else { return };
    let ends = ends(draft, stem(start, START).unwrap_or_default());
    if ends.is_empty() {
        return;
    }
    let is_other = |port: &Port| ends.iter().all(|end| end.port.name != port.name);
    let valids = draft.those(|port| port.is_output_bit() && port.has(VALID) && is_other(port));
    let mut watched = Vec::from_iter(ends.iter().map(|end| (end.port, end.level)));
    watched.extend(valids.into_iter().take(MAX_WATCHED_VALIDS).map(|port| (port, true)));
    let endings = endings(module, draft, start, &watched);
    let seen = Vec::from_iter(ends.iter().zip(endings.iter().copied()));
    let has_named_end = ends.iter().any(|end| end.by_name.is_some());
    let confirmed = seen.iter().find_map(|&(end, ending)| match (ending, end.by_name) {
        // It may mark one of many outputs of a run.
        (_, None) if has_named_end && end.port.has(VALID) => None,
        (Ending::Pulse(_), _) if end.level => Some((end, Handshake::Pulse)),
        (Ending::Level(_), _) | (Ending::Immediate, Some(Handshake::Pulse)) => {
            Some((end, Handshake::Busy))
        }
        _ => None,
    });
    let assumed = seen.iter().find_map(|&(end, ending)| {
        Some((end, end.by_name.filter(|_| matches!(ending, Ending::Unknown | Ending::Immediate))?))
    });
    let Some((end, handshake)) = confirmed.or(assumed) else {
        if has_named_end {
            draft.hints.push(format!(
                "In a trial run, `{}` did not mark the end of each run as a `handshake` must.",
                ends[0].port.name
            ));
        }
        return;
    };
    let name = &end.port.name;
    let last_cycle = seen.iter().find(|(it, _)| it.port.name == *name).and_then(|it| it.1.cycle());
    for (&(port, _), ending) in watched.iter().zip(endings) {
        let is_final = match ending {
            Ending::Unknown => continue,
            Ending::Level(_) | Ending::Immediate => true,
            Ending::Pulse(_) | Ending::Other => {
                last_cycle.is_some() && ending.cycle() == last_cycle
            }
        };
        draft.marks_only_the_end.insert(&port.name, is_final);
    }
    let (signal, comment) = match (handshake, end.level, confirmed.is_some()) {
        (Handshake::Busy, true, _) => ("~busy", format!("`{name}` stays high between runs.")),
        (Handshake::Busy, false, true) => ("busy", String::new()),
        (Handshake::Busy, false, false) => {
            ("busy", format!("Check that `{name}` is high in the cycle after the start."))
        }
        (Handshake::Pulse | Handshake::ApCtrlHs, _, true) => ("done", String::new()),
        (Handshake::Pulse | Handshake::ApCtrlHs, _, false) => {
            ("done", format!("Check that `{name}` is high for only one cycle of each run."))
        }
    };
    let spare = ends.iter().map(|end| end.port).filter(|it| it.name != *name && !it.has(VALID));
    let joins = [(start, Join::to("start")), (end.port, Join::to(signal))];
    draft.join(&comment, joins.into_iter().chain(spare.map(|port| (port, Join::Open))));
    draft.handshake = Some(handshake);
}

/// Whether it may carry more than one value in a run, under a strobe or an address that is `among`
/// these ports.
pub fn is_strobed(port: &Port, among: &[&Port]) -> bool {
    among.iter().any(|strobe| {
        let is_strobe = strobe.bits() == 1 && strobe.has(STROBE) || strobe.ends_with(ADDRESS);
        let is_alone = strobe.words.len() == 1 || strobe.starts_with(STROBE);
        is_strobe && (strobe.words.first() == port.words.first() || is_alone && port.has(DATA))
    })
}

pub fn place_values(draft: &mut Draft<'_>) {
    if !matches!(draft.handshake, Some(Handshake::Pulse | Handshake::Busy)) {
        return;
    }
    // An address that comes in is only a setting.
    let strobes = draft.those(|port| port.bits() == 1 || !port.is_input());
    let is_still = |port: &Port| fits(port) && !is_strobed(port, &strobes);
    let is_handshake = |port: &Port| port.is_input_bit() && (port.has(VALID) || port.has(READY));
    let is_flag = |port: &Port| match port.has(VALID) {
        true => draft.marks_only_the_end.get(port.name.as_str()) == Some(&true),
        false => port.has(FLAGS),
    };
    // Any other single bit may mark several values in a run, or be a pin.
    let has_plain_outputs = draft.unplaced.iter().all(|port| {
        !port.is_output_bit() || is_flag(port) || port.has(&["irq", "interrupt"]) || !is_still(port)
    });
    let has_handshakes = draft.unplaced.iter().any(|port| is_handshake(port));
    let mut joins = Vec::new();
    for port in draft.those(is_still) {
        let is_wide = port.bits() > 1;
        if port.is_input() && (is_wide || port.has(SETTINGS) && !port.has(CONTROL)) {
            if !(has_handshakes && port.has(DATA)) {
                joins.push(values::argument(draft, port, port.short_name()));
            }
        } else if !port.is_input() && has_plain_outputs && (is_wide || port.has(FLAGS)) {
            joins.push((port, Join::to(values::result(draft, port, port.short_name()))));
        }
    }
    draft.join("", joins);
}
