//! Gives each of the shell's signals ports of some other shape, and the `connect` that undoes it.
//!
//! Every name that is not drawn starts with `_`, as no signal's and no drawn name can.

use std::ops::Range;

use crate::testing::random::draft::{self, Disguise};
use crate::testing::random::yaml::{Map, list, quoted};
use crate::value::Type;

/// A signal is split into at most this many fields.
const MOST_PIECES: usize = 8;

/// One of the shell's signals for a kernel.
pub struct Signal {
    name: String,
    pub bits: u32,
    /// It lies below any padding of AXI's.
    ty: Type,
}

impl Signal {
    pub fn typed(name: impl Into<String>, ty: &Type) -> Self {
        Self { name: name.into(), bits: ty.bits(), ty: ty.clone() }
    }

    pub fn plain(name: impl Into<String>, bits: u32) -> Self {
        Self::typed(name, &Type::Unsigned(bits))
    }

    pub fn bit(name: impl Into<String>) -> Self {
        Self::plain(name, 1)
    }

    pub fn padded_to_bytes(self) -> Self {
        Self { bits: self.bits.next_multiple_of(8), ..self }
    }

    /// Its fields or elements, or else its two halves. They leave out only padding.
    fn pieces(&self) -> Vec<(String, Range<u32>)> {
        let mut levels = [self.ty.leaves(), self.ty.parts()].into_iter();
        if let Some(parts) = levels.find(|it| self.ty.is_composite() && it.len() <= MOST_PIECES) {
            return parts
                .iter()
                .map(|part| (self.name.clone() + &part.path, part.bits()))
                .collect();
        }
        let (name, bits) = (&self.name, self.ty.bits());
        let halves = [0..bits / 2, bits / 2..bits].into_iter().filter(|half| !half.is_empty());
        let select = |half: &Range<u32>| match half.len() {
            1 => format!("{name}[{}]", half.start),
            _ => format!("{name}[{}:{}]", half.end - 1, half.start),
        };
        halves.map(|half| (select(&half), half)).collect()
    }
}

/// A module's ports and logic so far, and how the spec joins them.
pub struct Wiring<'a> {
    disguises: &'a [Disguise],
    turn: usize,
    pub ports: Vec<String>,
    /// They come before the statements, so that those may be in any order.
    pub declarations: Vec<String>,
    pub statements: Vec<String>,
    /// Each is true if an input has its value.
    pub checks: Vec<String>,
    pub connect: Map,
    pub assign: Map,
}

impl<'a> Wiring<'a> {
    pub fn new(draft: &'a draft::Source) -> Self {
        let mut wiring = Self {
            disguises: &draft.disguises,
            turn: 0,
            ports: Vec::new(),
            declarations: Vec::new(),
            statements: Vec::new(),
            checks: Vec::new(),
            connect: Map::default(),
            assign: Map::default(),
        };
        wiring.drive(2, "[{wire: one}, {wire: zero}]".into(), "2'b10");
        wiring.drive(3, "open".into(), "3'b101");
        wiring
    }

    fn next_disguise(&mut self) -> Disguise {
        self.turn += 1;
        self.disguises[self.turn % self.disguises.len()]
    }

    /// Whether to leave out a port that a module may lack.
    pub fn leaves_out(&mut self) -> bool {
        matches!(self.next_disguise(), Disguise::Gated | Disguise::Inverted | Disguise::Split)
    }

    pub fn declare_port(&mut self, direction: &str, bits: u32, name: &str) {
        self.ports.push(format!("{direction} wire [{}:0] {name}", bits - 1));
    }

    fn port(&mut self, direction: &str, bits: u32, joined: String) -> String {
        let name = format!("_p{}", self.ports.len());
        self.declare_port(direction, bits, &name);
        self.connect.insert(&name, joined);
        name
    }

    fn drive(&mut self, bits: u32, joined: String, value: &str) {
        let port = self.port("output", bits, joined);
        self.statements.push(format!("assign {port} = {value};"));
    }

    /// Declares a wire or a register.
    pub fn declare(&mut self, kind: &str, bits: u32) -> String {
        let name = format!("_s{}", self.declarations.len());
        self.declarations.push(format!("{kind} [{}:0] {name};", bits - 1));
        name
    }

    pub fn wire(&mut self, bits: u32, value: &str) -> String {
        let wire = self.declare("wire", bits);
        self.statements.push(format!("assign {wire} = {value};"));
        wire
    }

    /// An input that is at most renamed.
    pub fn whole_input(&mut self, signal: &Signal) -> String {
        if self.next_disguise() != Disguise::Unlisted {
            return self.port("input", signal.bits, quoted(&signal.name));
        }
        self.declare_port("input", signal.bits, &signal.name);
        signal.name.clone()
    }

    /// Returns a wire that has the signal's value, with 0 in any padding that is not joined.
    pub fn input(&mut self, signal: &Signal) -> String {
        let Signal { name, bits, .. } = signal;
        let value = match (self.next_disguise(), bits) {
            (Disguise::Inverted, 1) => {
                format!("~{}", self.port("input", 1, quoted(&format!("~{name}"))))
            }
            (Disguise::Gated, 1) => {
                self.port("input", 1, quoted(&format!("~(~{name} | zero) & one | 0")))
            }
            (Disguise::Split | Disguise::Inverted, _) => {
                let placed = signal.pieces().into_iter().map(|(path, bits)| {
                    format!(
                        "{} << {}",
                        self.port("input", bits.len() as u32, quoted(&path)),
                        bits.start
                    )
                });
                Vec::from_iter(placed).join(" | ")
            }
            (Disguise::Concatenated, _) => self.concatenated_input(signal),
            (Disguise::Unlisted | Disguise::Renamed | Disguise::Gated, _) => {
                self.whole_input(signal)
            }
        };
        self.wire(*bits, &value)
    }

    /// The first piece is highest, and they lie between two numbers.
    fn concatenated_input(&mut self, signal: &Signal) -> String {
        let pieces = signal.pieces();
        let top = 2 + pieces.iter().map(|(_, bits)| bits.len() as u32).sum::<u32>();
        let paths = pieces.iter().map(|(path, _)| quoted(path));
        let items = ["5".into()].into_iter().chain(paths).chain([quoted("2'b10")]);
        let port = self.port("input", top + 3, list(items));
        self.checks.push(format!("{{{port}[{top} +: 3], {port}[1:0]}} == 5'b10110"));
        let placed = pieces.iter().scan(top, |low, (_, bits)| {
            *low -= bits.len() as u32;
            Some(format!("{port}[{low} +: {}] << {}", bits.len(), bits.start))
        });
        Vec::from_iter(placed).join(" | ")
    }

    pub fn output(&mut self, signal: &Signal, value: &str) {
        let Signal { name, bits, .. } = signal;
        let wire = self.wire(*bits, value);
        let select = |bits: &Range<u32>| format!("{wire}[{}:{}]", bits.end - 1, bits.start);
        match self.next_disguise() {
            Disguise::Unlisted => {
                self.declare_port("output", *bits, name);
                self.statements.push(format!("assign {name} = {wire};"));
            }
            Disguise::Renamed => self.drive(*bits, quoted(name), &wire),
            Disguise::Inverted => {
                self.drive(*bits, quoted(&format!("~{name}")), &format!("~{wire}"))
            }
            Disguise::Gated => {
                let own = format!("w{}", self.ports.len());
                self.drive(*bits, format!("{{wire: {own}}}"), &wire);
                let gated = if *bits == 1 { format!("zero | {own} & one") } else { own };
                self.assign.insert(name, quoted(&gated));
            }
            Disguise::Split => {
                for (path, bits) in signal.pieces() {
                    self.drive(bits.len() as u32, quoted(&path), &select(&bits));
                }
            }
            Disguise::Concatenated => {
                let (paths, pieces): (Vec<_>, Vec<_>) = signal.pieces().into_iter().unzip();
                let bits = 3 + pieces.iter().map(|bits| bits.len() as u32).sum::<u32>();
                let items = paths.iter().map(|path| quoted(path)).chain(["open".into()]);
                let value = Vec::from_iter(pieces.iter().map(select)).join(", ");
                self.drive(bits, list(items), &format!("{{{value}, 3'b101}}"));
            }
        }
    }

    /// An output that never changes, for which the module may have no port.
    pub fn constant(&mut self, signal: &Signal, is_all_ones: bool) {
        match self.leaves_out() {
            true => self.assign.insert(&signal.name, -i8::from(is_all_ones)),
            false => {
                self.output(signal, &format!("{{{}{{1'b{}}}}}", signal.bits, u8::from(is_all_ones)))
            }
        }
    }
}
