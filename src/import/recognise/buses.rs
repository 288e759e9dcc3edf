//! Buses that a spec cannot describe. Their ports are set aside before any can be taken for a stream,
//! an argument or a result.

use crate::import::draft::Draft;
use crate::import::port::Port;

struct Bus {
    comment: &'static str,
    /// A bus has one signal of each of these lists.
    required: &'static [&'static [&'static str]],
    is_signal: fn(&str) -> bool,
}

#[rustfmt::skip]
const AXI_FIELDS: &[&str] = &[
    "valid", "ready", "addr", "id", "len", "size", "burst", "lock", "cache", "prot", "qos", "region",
    "user", "data", "strb", "last", "resp", "atop", "snoop", "domain", "bar",
];

fn is_axi(signal: &str) -> bool {
    let field = |channel: &&str| signal.strip_prefix(*channel);
    ["aw", "ar", "w", "r", "b"].iter().filter_map(field).any(|field| AXI_FIELDS.contains(&field))
}

fn is_among(signal: &str, list: &str) -> bool {
    list.split_whitespace().any(|known| known == signal)
}

const BUSES: &[Bus] = &[
    Bus {
        comment: "AXI4 or AXI4-Lite, which cragen cannot drive yet.",
        required: &[&["awvalid", "arvalid"], &["awaddr", "araddr"]],
        is_signal: is_axi,
    },
    Bus {
        comment: "An Avalon-MM agent, which cragen cannot drive.",
        required: &[&["address"], &["readdata", "writedata"]],
        is_signal: |signal| {
            let signals =
                "address read write readn writen readdata writedata byteenable waitrequest
                readdatavalid burstcount chipselect response lock";
            is_among(signal, signals)
        },
    },
    Bus {
        comment: "Wishbone, which cragen cannot drive.",
        required: &[&["cyc"]],
        is_signal: |signal| {
            is_among(signal, "cyc stb we adr addr dat data sel ack err rty stall cti bte lock rdt")
        },
    },
    Bus {
        comment: "APB, which cragen cannot drive.",
        required: &[&["psel"], &["paddr"]],
        is_signal: |signal| {
            is_among(signal, "psel penable paddr pwrite pwdata prdata pready pslverr pstrb pprot")
        },
    },
    Bus {
        comment: "AHB, which cragen cannot drive.",
        required: &[&["htrans"], &["haddr"]],
        is_signal: |signal| {
            let signals =
                "hsel haddr htrans hwrite hsize hburst hprot hmastlock hwdata hrdata hready
                hreadyout hresp";
            is_among(signal, signals)
        },
    },
    Bus {
        comment: "A port for a RAM, which cragen cannot provide yet.",
        required: &[&["address0", "address1", "addra", "addrb"], &["ce0", "ce1", "ena", "enb"]],
        is_signal: |signal| {
            let signals =
                "address0 ce0 we0 d0 q0 address1 ce1 we1 d1 q1 addra ena wena wea dina douta
                clka rsta addrb enb wenb web dinb doutb clkb rstb";
            is_among(signal, signals)
        },
    },
    Bus {
        comment: "An `ap_bus`, which cragen cannot drive.",
        required: &[&["reqdin"], &["address"]],
        is_signal: |signal| {
            let signals =
                "reqdin reqfulln reqwrite rspemptyn rspread rspdout address datain dataout size";
            is_among(signal, signals)
        },
    },
];

/// Each way to read the name as a prefix and a signal, whose words are run together.
pub fn splits(port: &Port) -> impl Iterator<Item = (&[String], String)> {
    const MAX_WORDS: usize = 3;
    let words = &port.all_words;
    let starts = words.len().saturating_sub(MAX_WORDS)..words.len();
    starts.map(|start| (&words[..start], words[start..].concat()))
}

/// The ports with this prefix, each with its signal.
pub fn under<'a>(draft: &Draft<'a>, prefix: &[String]) -> Vec<(&'a Port, String)> {
    let signal = |&port: &&'a Port| Some((port, port.all_words.strip_prefix(prefix)?.concat()));
    draft.unplaced.iter().filter_map(signal).collect()
}

/// The prefixes of the ports that have one of these signals.
pub fn prefixes<'a>(draft: &Draft<'a>, signals: &[&str]) -> Vec<&'a [String]> {
    let all = draft.unplaced.iter().flat_map(|&port| splits(port));
    all.filter(|(_, signal)| signals.contains(&signal.as_str())).map(|(prefix, _)| prefix).collect()
}

pub fn export(draft: &mut Draft<'_>) {
    for bus in BUSES {
        let mut comment = bus.comment;
        for prefix in prefixes(draft, bus.required[0]) {
            let mut members = under(draft, prefix);
            members.retain(|(_, signal)| (bus.is_signal)(signal));
            let is_present = |any: &&[&str]| members.iter().any(|(_, it)| any.contains(&&**it));
            if bus.required.iter().all(is_present) {
                draft.export(std::mem::take(&mut comment), members.iter().map(|&(port, _)| port));
            }
        }
    }
}
