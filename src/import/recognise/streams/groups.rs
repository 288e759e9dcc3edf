//! Pairs each valid with its ready.

use crate::import::draft::Draft;
use crate::import::port::{Port, has};
use crate::import::recognise::vocabulary::{READY, VALID};

/// These mean a valid only beside a ready.
const WEAK_VALID: &[&str] = &["val", "v", "stb"];
/// A ready that may be high only while valid is.
pub const TAKE: &str = "yumi";
const AVALON: &[&str] = &["avalon", "avst", "ast"];
pub const START_OF_PACKET: &[&str] = &["startofpacket", "sop"];
pub const END_OF_PACKET: &[&str] = &["endofpacket", "eop"];
/// More streams than this are not looked for, since each is compared with every port.
const MAX_GROUPS: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Axi,
    Avalon,
    Plain,
}

/// A port that goes with a valid, in the same direction.
pub struct Member<'a> {
    pub port: &'a Port,
    /// The words that are not the group's.
    pub words: &'a [String],
}

pub struct Group<'a> {
    pub valid: &'a Port,
    pub ready: Option<&'a Port>,
    /// The words before and after `valid` in its name.
    pub before: &'a [String],
    pub after: &'a [String],
    pub style: Style,
    pub members: Vec<Member<'a>>,
    /// The ports that have its name, and carry data the other way.
    pub against: Vec<&'a Port>,
    /// A `tready` in the direction of its valid, as when the module only watches the stream.
    pub tap: Option<&'a Port>,
    /// Whether another port could as well be its valid or its ready.
    pub is_ambiguous: bool,
    /// Whether its members were taken only because nothing else claims them.
    pub is_guessed: bool,
}

impl<'a> Group<'a> {
    pub fn is_input(&self) -> bool {
        self.valid.is_input()
    }

    pub fn ports(&self) -> impl Iterator<Item = &'a Port> {
        let members = self.members.iter().map(|member| member.port);
        members
            .chain(self.against.iter().copied())
            .chain([self.valid])
            .chain(self.ready)
            .chain(self.tap)
    }

    pub fn stem_length(&self) -> usize {
        self.before.len() + self.after.len()
    }

    /// What is left of a port's words without the group's own, if it has those.
    pub fn rest(&self, port: &'a Port) -> Option<&'a [String]> {
        Some(self.without_data(port.words.strip_prefix(self.before)?.strip_suffix(self.after)?))
    }

    /// Beside `rx_data_valid`, the `data` of `rx_data_last` says nothing.
    pub fn without_data(&self, words: &'a [String]) -> &'a [String] {
        let is_in_valid = self.valid.words.get(self.before.len()).is_some_and(|it| it == "data");
        match words {
            [first, rest @ ..] if is_in_valid && first == "data" && !rest.is_empty() => rest,
            _ => words,
        }
    }

    /// The name of its valid, without the words that make it one.
    pub fn name(&self) -> String {
        let is_role = |word: &str| VALID.contains(&word) || WEAK_VALID.contains(&word);
        let mut words = self.valid.all_words.clone();
        if let Some(index) = words.iter().rposition(|word| is_role(word)) {
            words.drain(index - usize::from(index > 0 && words[index - 1] == "ap")..=index);
        }
        match &words[..] {
            [] if self.is_input() => "in".into(),
            [] => "out".into(),
            _ => self.valid.spelling(&words),
        }
    }
}

/// The words around the one that gives the port its role.
fn around<'a>(port: &'a Port, roles: &[&str]) -> Option<(&'a [String], &'a [String])> {
    let index = port.words.iter().rposition(|word| roles.contains(&word.as_str()))?;
    let (mut before, role, mut after) =
        (&port.words[..index], &port.words[index], &port.words[index + 1..]);
    if has(after, &["n", "l"]) || before.last().is_some_and(|word| word == "n") {
        return None;
    }
    // As in `x_ap_vld`, `rx_data_valid` and `ready_and_o`. In `m_axis_data_tvalid` it names the stream.
    if let [start @ .., last] = before
        && matches!(last.as_str(), "ap" | "data")
        && !role.starts_with('t')
    {
        before = start;
    }
    if matches!(after, [only] if only == "and" || only == "param") {
        after = &[];
    }
    let is_number = |word: &String| word.bytes().all(|byte| byte.is_ascii_digit());
    let is_at_an_end = before.is_empty() || after.iter().all(is_number);
    (is_at_an_end || role.starts_with('t')).then_some((before, after))
}

pub fn find<'a>(draft: &Draft<'a>) -> Vec<Group<'a>> {
    let with = |roles: &[&str]| {
        Vec::from_iter(draft.unplaced.iter().filter_map(|&port| Some((port, around(port, roles)?))))
    };
    let (mut valids, readies) =
        (with(&[VALID, WEAK_VALID].concat()), with(&[READY, &[TAKE]].concat()));
    valids.retain(|(port, _)| port.bits() == 1 || port.has(&["tvalid"]));
    valids.truncate(MAX_GROUPS);
    let group = |&(valid, stem): &(&'a Port, (&'a [String], &'a [String]))| {
        let is_alike = |(port, own): &&(&Port, _)| *own == stem && port.bits() == valid.bits();
        let own = readies.iter().filter(is_alike).map(|&(port, _)| port);
        let mut own = Vec::from_iter(own.filter(|port| port.direction != valid.direction));
        if own.len() > 1 {
            own.retain(|port| !port.has(&["ack", "accept"]));
        }
        if own.is_empty() && !valid.has(VALID) {
            return None;
        }
        let tap = readies.iter().filter(is_alike).find(|_| own.is_empty() && stem != (&[], &[]));
        let twins = valids.iter().filter(is_alike).filter(|it| it.0.direction == valid.direction);
        let is_ambiguous = own.len() > 1 || twins.count() > 1;
        let style = match () {
            () if valid.has(&["tvalid", "axis"]) => Style::Axi,
            () if valid.starts_with(&["asi", "aso"]) || valid.has(AVALON) => Style::Avalon,
            () => Style::Plain,
        };
        Some(Group {
            valid,
            ready: own.first().copied().filter(|_| !is_ambiguous),
            before: stem.0,
            after: stem.1,
            style,
            members: Vec::new(),
            against: Vec::new(),
            tap: tap.map(|&(port, _)| port).filter(|port| port.has(&["tready"])),
            is_ambiguous,
            is_guessed: false,
        })
    };
    valids.iter().filter_map(group).collect()
}
