//! An entering `tkeep`: the repacker that removes its null bytes, and the marks that it then implies.

use super::pipe::handshake;
use super::{PropertyBuilder, bit};
use crate::design::end::Sticky;
use crate::design::pipe::{NullBytes, Pipe};
use crate::emit::parts::Instance;

/// The widest beat whose bytes a solver counts within seconds.
const MOST_COUNTED_BYTES: u32 = 8;

impl PropertyBuilder<'_> {
    /// Subjects of their own, from the entering end to the stream that the rest of the pipe takes.
    pub(super) fn repacker(&mut self, pipe: &Pipe) {
        let selects = ["older_loads", "newer_loads", "newer_shifts", "byte_crosses"];
        let lanes = ("lane_shifts", pipe.symbols());
        for (module, part) in [("repack", "control"), ("repack_step", "data path")] {
            self.begin(format!("repacker of pipe {}, {part}", pipe.name));
            let mut checker = self.around_repacker(pipe, module);
            for (name, bits) in selects.map(|name| (name, 1)).into_iter().chain([lanes]) {
                checker =
                    checker.connect(name, self.probe_part(&pipe.name, "repacker", name, bits));
            }
            self.add(checker);
        }
        if pipe.symbols() <= MOST_COUNTED_BYTES {
            self.begin(format!("repacker of pipe {}, port to port", pipe.name));
            let checker = self.around_repacker(pipe, "kept_bytes");
            self.add(checker);
        }
    }

    /// A checker on a repacker's two streams and its registers.
    fn around_repacker(&mut self, pipe: &Pipe, module: &str) -> Instance {
        let (end, [valid, ready], bytes) = (&pipe.from, handshake(&pipe.from), pipe.symbols());
        let mut checker = (self.checker(module, "").parameter("BYTES", bytes))
            .connect("in_tvalid", valid)
            .connect("in_tready", ready);
        for role in ["tdata", "tkeep", "tlast"] {
            checker = checker.connect(format!("in_{role}"), end.signal(role));
        }
        for role in ["tdata", "tkeep", "tlast", "tvalid", "tready"] {
            checker = checker.connect(format!("out_{role}"), self.offered(pipe, role));
        }
        for (part, bits) in [("data", 8 * bytes), ("keep", bytes), ("last", 1)] {
            let [newer, older] = ["newer", "older"]
                .map(|age| self.probe_part(&pipe.name, "repacker", &format!("{age}_{part}"), bits));
            checker = checker.connect(format!("actual_{part}"), format!("{{{newer}, {older}}}"));
        }
        checker
    }

    /// A signal of the entering AXI4-Stream, after the repacker if there is one.
    pub(super) fn offered(&self, pipe: &Pipe, role: &str) -> String {
        match pipe.repacks() {
            true => self.shell.names.of(&pipe.name, &format!("packed_{role}")).into(),
            false => pipe.from.signal(role),
        }
    }

    /// The valid and ready of any entering end, likewise.
    pub(super) fn offered_handshake(&self, pipe: &Pipe) -> [String; 2] {
        match pipe.repacks() {
            true => ["tvalid", "tready"].map(|role| self.offered(pipe, role)),
            false => handshake(&pipe.from),
        }
    }

    /// The start of packet and the `empty` that an entering AXI4-Stream implies.
    pub(super) fn axi_marks(&mut self, pipe: &Pipe) -> [String; 2] {
        let (end, moves) = (&pipe.from, self.offered_handshake(pipe).join(" && "));
        let bits_of = |wanted| {
            pipe.carried().into_iter().find(|(role, _)| *role == wanted).map(|(_, bits)| bits)
        };
        let start = self.wire("startofpacket", 1);
        let mut checker = (self.checker("from_axi", ""))
            .connect("moves", &moves)
            .connect("tlast", self.offered(pipe, "tlast"))
            .connect("startofpacket", &start);
        let empty = self.wire("empty", bits_of("empty").unwrap_or(1));
        let is_packed = self.wire("is_packed", 1);
        if let Some(bits) = bits_of("empty") {
            checker = (checker.parameter("BYTES", pipe.symbols()).parameter("EMPTY_BITS", bits))
                .parameter("IS_REPACKED", bit(pipe.repacks()))
                .connect("tkeep", self.offered(pipe, "tkeep"))
                .connect("actual_empty", self.shell.names.of(&pipe.name, "empty"))
                .connect("empty", &empty);
        } else {
            checker = checker.connect("tkeep", "2'b11").connect("actual_empty", "1'b0");
        }
        self.add(checker.connect("is_packed", &is_packed));
        if bits_of("startofpacket").is_some() {
            let actual = self.shell.names.of(&pipe.name, "startofpacket");
            self.claim_equal("", "a packet starts with the beat after a tlast", actual, &start);
        }
        if pipe.null_bytes() == Some(NullBytes::RuledOut) {
            let flag = (self.checker("malformed", ""))
                .connect("moves", moves)
                .connect("is_packed", &is_packed)
                .connect("clear", end.signal("clear"))
                .connect("flag", end.signal(Sticky::Malformed.role()));
            self.add(flag);
        }
        [start, empty]
    }
}
