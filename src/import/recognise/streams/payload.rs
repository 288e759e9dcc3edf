//! Finds the ports that each valid goes with.

use super::groups::{END_OF_PACKET, Group, Member, START_OF_PACKET, Style};
use crate::import::draft::Draft;
use crate::import::port::{Port, has};
use crate::import::recognise::run::is_strobed;
use crate::import::recognise::vocabulary::{CONTROL, DATA, ENABLE, READY, VALID};

#[rustfmt::skip]
const AXI_SIGNALS: &[&str] = &[
    "tdata", "tlast", "tkeep", "tstrb", "tuser", "tid", "tdest", "data", "last", "keep", "strb", "user",
    "id", "dest",
];
/// What goes with a port that is called `data`.
#[rustfmt::skip]
const COMPANIONS: &[&str] = &[
    "tag", "aux", "first", "sof", "eof", "eol", "sop", "eop", "startofpacket", "endofpacket", "channel",
    "mask",
];

fn can_be_member(group: &Group<'_>, words: &[String]) -> bool {
    match group.style {
        Style::Axi => has(words, AXI_SIGNALS) && !has(words, CONTROL),
        // Chisel puts a whole beat under `bits`, and SpinalHDL under `payload`.
        Style::Avalon | Style::Plain => {
            !has(words, CONTROL) || has(&words[..1], &["bits", "payload"])
        }
    }
}

/// The words that are the port's own, if its name shows that it belongs to the group.
fn by_name<'a>(group: &Group<'a>, port: &'a Port) -> Option<&'a [String]> {
    let sides = [group.valid.side, port.side];
    let is_named = match sides {
        [Some((own, _)), Some((other, _))] if own != other => false,
        _ if group.stem_length() > 0 => true,
        _ => matches!(sides, [Some((_, true)), Some((_, true))]),
    };
    group.rest(port).filter(|_| is_named)
}

pub fn assign<'a>(draft: &Draft<'a>, groups: &mut [Group<'a>]) {
    let is_handshake = |port: &Port| {
        groups.iter().any(|group| group.ports().any(|own| own.name == port.name))
            || port.ends_with(VALID)
            || port.ends_with(READY)
    };
    let mut free = Vec::new();
    for port in draft.those(|port| !is_handshake(port)) {
        let claims = groups.iter_mut().filter_map(|group| Some((by_name(group, port)?, group)));
        let is_along = |group: &Group<'_>| group.valid.direction == port.direction;
        match claims.max_by_key(|(_, group)| (group.stem_length(), is_along(group))) {
            Some((words, group)) if is_along(group) && can_be_member(group, words) => {
                group.members.push(Member { port, words })
            }
            Some((words, group)) if group.style == Style::Plain && !has(words, CONTROL) => {
                group.against.push(port)
            }
            _ => free.push(port),
        }
    }
    for index in 0..groups.len() {
        let is_alone_and_empty = groups[index].members.is_empty()
            && groups.iter().enumerate().all(|(other, it)| {
                other == index
                    || it.is_input() != groups[index].is_input()
                    || !it.members.is_empty()
            });
        let has_return = groups.iter().any(|it| it.is_input() != groups[index].is_input());
        if is_alone_and_empty {
            adopt(&mut groups[index], &mut free, has_return || draft.handshake.is_some());
        }
    }
    groups.iter_mut().for_each(|group| take_packet_signals(group, &mut free));
}

/// For a group with no name of its own, such as `i_valid`. `has_return` tells whether something else
/// explains the data that goes the other way.
fn adopt<'a>(group: &mut Group<'a>, free: &mut Vec<&'a Port>, has_return: bool) {
    let direction = group.valid.direction;
    let fits = |port: &&Port| port.direction == direction && can_be_member(group, &port.words);
    let candidates = Vec::from_iter(free.iter().copied().filter(fits));
    // With both `data` and `din`, one is something else's.
    let leads = candidates.iter().filter(|port| port.starts_with(DATA)).map(|port| &port.words[0]);
    let lead = leads.min_by_key(|&word| !group.valid.words.contains(word));
    let is_data = |port: &&Port| port.words.is_empty() || port.words.first() == lead;
    let is_companion =
        |port: &&Port| port.words.len() == 1 && (port.has(COMPANIONS) || port.has(AXI_SIGNALS));
    let mut taken = Vec::from_iter(candidates.iter().copied().filter(is_data));
    if !taken.is_empty() {
        taken = candidates.into_iter().filter(|port| is_data(port) || is_companion(port)).collect();
    } else if group.stem_length() == 0 && group.style == Style::Plain {
        // The address of a beat is part of it. Only a strobe shows a bus.
        let strobes = Vec::from_iter(free.iter().copied().filter(|port| {
            port.bits() == 1 && port.direction == direction && !port.has(&["req", "request"])
        }));
        let is_plain = |port: &&Port| !is_strobed(port, &strobes) && !port.has(ENABLE);
        taken = candidates.into_iter().filter(is_plain).collect();
        if taken.iter().any(|port| port.side.is_some()) && group.valid.side.is_some() {
            taken.retain(|port| port.side.is_some());
        }
        group.is_guessed = true;
    }
    if !has_return && !taken.is_empty() && group.ready.is_some() && group.style == Style::Plain {
        let is_answer =
            |port: &&Port| port.direction != direction && port.bits() > 1 && !port.has(CONTROL);
        group.against.extend(
            free.iter()
                .copied()
                .filter(is_answer)
                .filter(|port| port.has(DATA) || port.has(&["result"]) || port.words.is_empty()),
        );
    }
    for port in taken {
        group.members.push(Member { port, words: group.without_data(&port.words) });
    }
    free.retain(|port| group.ports().all(|own| own.name != port.name));
}

/// A start or an end of packet makes a group Avalon-ST, whose `empty` is then not a FIFO's flag.
fn take_packet_signals<'a>(group: &mut Group<'a>, free: &mut Vec<&'a Port>) {
    let has_member = |words| group.members.iter().any(|member| has(member.words, words));
    if group.style == Style::Axi || !has_member(START_OF_PACKET) || !has_member(END_OF_PACKET) {
        return;
    }
    group.style = Style::Avalon;
    let own_words = |port: &'a Port| group.rest(port).filter(|words| **words == ["empty"]);
    let is_empty =
        |port: &&'a Port| port.direction == group.valid.direction && own_words(port).is_some();
    if let Some(index) = free.iter().position(is_empty) {
        let port = free.remove(index);
        group.members.push(Member { port, words: own_words(port).unwrap_or_default() });
    }
}
