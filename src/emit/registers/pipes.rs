//! The csr ends of pipes: a data register, and the flag that does its handshake.

use askama::Template;

use super::Core;
use super::stored::{About, KernelWrite};
use crate::design::end::{CsrEnd, Side};
use crate::design::pipe::Storage;
use crate::design::registers::Register;
use crate::emit::parts::text::HIGH;
use crate::emit::parts::{Comment, declaration};

#[derive(Template)]
#[template(path = "parts/flag.v", escape = "none")]
struct Flag {
    comment: Comment,
    reset: &'static str,
    /// The wire that is high as the host writes 1.
    write: String,
    write_condition: String,
    name: String,
    /// `None` when the flag is a port.
    declaration: Option<String>,
    next: String,
    assigns: Vec<(String, String)>,
}

impl Core<'_> {
    pub(super) fn pipe(&mut self, csr: &CsrEnd<'_>) {
        let (pipe, has_flag) = (csr.pipe, csr.flag.is_some());
        let [data, valid, ready] =
            [csr.data_signal().name, csr.end.valid().to_string(), csr.end.ready().to_string()];
        let remark = match (csr.end.side, has_flag) {
            (Side::Entering, false) => "it always offers the host's latest value",
            (Side::Entering, true) => "the beat that the host offers",
            (Side::Leaving, false) => "it keeps the latest beat",
            (Side::Leaving, true) => "the beat that waits for the host",
        };
        let about = About {
            kind: "Pipe",
            name: &pipe.name,
            remark: remark.into(),
            description: &pipe.description,
            reset: self.reset,
        };
        let always = |half: &str| Vec::from_iter((!has_flag).then(|| (half.into(), HIGH.into())));
        match csr.end.side {
            Side::Entering => self.store(about, &csr.data, &data, None, always(&valid)),
            Side::Leaving => {
                let latest = self.names.part(&pipe.name, "latest");
                let strobe = if has_flag { format!("{valid} && {ready}") } else { valid };
                let write = Some(KernelWrite { strobe, data });
                self.store(about, &csr.data, &latest, write, always(&ready));
            }
        }
        match (&csr.flag, csr.end.side) {
            (Some(flag), Side::Entering) => self.valid_flag(csr, flag),
            (Some(flag), Side::Leaving) => self.ready_flag(csr, flag),
            (None, Side::Entering) => self.unused.push(ready),
            (None, Side::Leaving) => {}
        }
    }

    fn valid_flag(&mut self, csr: &CsrEnd<'_>, &Register { address, .. }: &Register) {
        let (pipe, [valid, ready]) =
            (csr.pipe, [csr.end.valid(), csr.end.ready()].map(|signal| signal.to_string()));
        let offer = self.names.fresh(format!("{}_offer", pipe.name));
        self.reads.show(&format!("valid flag of pipe {}", pipe.name), address, &valid, 1);
        self.reg_ports.insert(valid.clone());
        let title = format!(
            "Its valid flag, at byte {address:#x}: a write of 1 raises it, and it falls as the beat is taken."
        );
        self.parts.push(Box::new(Flag {
            comment: Comment::new(2, &title, ""),
            reset: self.reset,
            write_condition: self.decoder.writes_bit(address, 0, true),
            next: format!("{offer} || ({valid} && !{ready})"),
            write: offer,
            name: valid,
            declaration: None,
            assigns: Vec::new(),
        }));
    }

    fn ready_flag(&mut self, csr: &CsrEnd<'_>, &Register { address, .. }: &Register) {
        let (pipe, [valid, ready]) =
            (csr.pipe, [csr.end.valid(), csr.end.ready()].map(|signal| signal.to_string()));
        let [take, waiting] = ["take", "waiting"].map(|suffix| self.names.part(&pipe.name, suffix));
        let what = format!("ready flag of pipe {}", pipe.name);
        self.reads.show(&what, address, &format!("!{waiting}"), 1);
        let mut title = format!(
            "Its ready flag, at byte {address:#x}: it reads 0 while a beat waits, and a write of 1 takes that beat."
        );
        // Without storage between, this would be a path from the bus into the writer's logic.
        let (room, next) = if pipe.storage() == Storage::None {
            (format!("!{waiting}"), format!("{waiting} ? !{take} : {valid}"))
        } else {
            title += " The next follows at once, so a pipe that holds beats never reads as empty.";
            (format!("(!{waiting} || {take})"), format!("{valid} || ({waiting} && !{take})"))
        };
        self.parts.push(Box::new(Flag {
            comment: Comment::new(2, &title, ""),
            reset: self.reset,
            write_condition: self.decoder.writes_bit(address, 0, true),
            write: take,
            declaration: Some(declaration("reg ", 1, &waiting)),
            name: waiting,
            next,
            assigns: vec![(ready, format!("{} && {room}", self.reset))],
        }));
    }
}
