//! What the host reaches: registers that hold a value, a kernel's control, and the flags of pipes.

use num_bigint::BigUint;

use super::PropertyBuilder;
use super::bus::{AT_CORE, Access, DATA, LANES, READ_LANES};
use super::checker::Checker;
use super::checker::bit;
use crate::csr::{BUSY_BIT, DONE_BIT, RUNNING_BIT, START_BIT, STATUS, counter_alias};
use crate::design::Kernel;
use crate::design::end::{CsrEnd, Side};
use crate::design::expr::Signal;
use crate::design::global::Global;
use crate::design::pipe::Storage;
use crate::design::registers::Register;
use crate::design::shell::bus::CORE;

impl PropertyBuilder<'_> {
    pub(super) fn word_bytes(&self) -> u64 {
        self.design.agent().expect("it has a register").word_bytes
    }

    pub(super) fn is_at(&self, word: &str, byte: u64) -> String {
        format!("{word} == 64'd{}", byte / self.word_bytes())
    }

    /// A write that gives a bit of the first byte of a word this level.
    fn writes_bit(&mut self, byte: u64, index: u32, level: bool) -> String {
        self.subject().assumes_bus = true;
        let (writes, is_addressed) = (AT_CORE.writes, self.is_at(AT_CORE.word, byte));
        format!("{writes} && {is_addressed} && {LANES}[0] && {DATA}[{index}] == {}", bit(level))
    }

    /// A read that takes any of the first four bytes of this word.
    pub(super) fn reads_low_half(&self, byte: u64) -> String {
        let is_addressed = self.is_at(AT_CORE.read_word, byte);
        format!("({} && {is_addressed} && {READ_LANES}[3:0] != 0)", AT_CORE.reading)
    }

    /// A value at the bottom of a word.
    fn show(&mut self, byte: u64, value: &str) {
        self.readable.push(format!("({} ? {value} : 64'd0)", self.is_at(AT_CORE.shown_word, byte)));
    }

    pub(super) fn register_checker(
        &mut self,
        topic: &str,
        reset: &str,
        address: u64,
        bits: u32,
        access: &Access,
    ) -> Checker {
        (self.unreset_checker("register", topic).connect("resetn", reset))
            .parameter("WORD_BYTES", self.word_bytes())
            .parameter("ADDRESS", format!("64'h{address:x}"))
            .parameter("BITS", bits)
            .connect("writes", access.writes)
            .connect("word", access.word)
            .connect("shown_word", access.shown_word)
            .connect("data", DATA)
            .connect("lanes", LANES)
    }

    /// `signal` is the value's name in the core, and the value in the shell. `load` is the strobe and
    /// data of a writer other than the host.
    pub(super) fn register(
        &mut self,
        topic: &str,
        register: &Register,
        reset: &str,
        signal @ [name, value]: [&str; 2],
        load: Option<[String; 2]>,
    ) {
        let visible = register.access.reads().then(|| self.visible(topic, register, name, value));
        self.stored(topic, register, reset, signal, visible, load);
        self.captured(topic, register, name, value);
    }

    /// Flip-flops that hold a value. A read of their address gives `visible`.
    pub(super) fn stored(
        &mut self,
        topic: &str,
        register: &Register,
        reset: &str,
        [name, value]: [&str; 2],
        visible: Option<String>,
        load: Option<[String; 2]>,
    ) {
        let (bits, access, reset_bytes) =
            (register.ty.bits(), register.access, register.reset_bytes());
        let [loads, load] = load.unwrap_or_else(|| ["1'b0".into(), format!("{bits}'d0")]);
        let values = [value, visible.as_deref().unwrap_or(value), &load];
        self.each_slice(topic, bits, values, |builder, topic, range, [value, read, load]| {
            builder.subject().assumes_bus = true;
            let (bits, bytes) =
                (range.len() as u32, range.start as usize / 8..range.end.div_ceil(8) as usize);
            let address = register.address + bytes.start as u64;
            let after_reset = BigUint::from_bytes_le(&reset_bytes[bytes]);
            let mut checker = (builder.register_checker(topic, reset, address, bits, &AT_CORE))
                .parameter("AFTER_RESET", format!("{bits}'h{after_reset:x}"))
                .connect("value", &value)
                .connect("visible", read);
            let mut writable = format!("{{{bits}{{1'b{}}}}}", bit(access.writes()));
            if let Some((staged, staged_bits)) = builder.staged(topic, register, name, &range) {
                let [addressed, given, next] =
                    ["addressed", "given", "next"].map(|role| builder.wire(role, bits));
                let joined = |checker: Checker| {
                    checker.connect("addressed", &addressed).connect("given", &given)
                };
                let staged = (joined(staged).connect("value", &value))
                    .connect("otherwise", format!("{loads} ? {load} : {value}"));
                builder.add(staged.connect("next", &next));
                checker = joined(checker).connect("loads", "1'b1").connect("load", next);
                writable += &format!(" << {staged_bits}");
            } else {
                checker = checker.connect("loads", &loads).connect("load", load);
            }
            if visible.is_some() {
                let shown = builder.wire("shown", builder.word_bytes() as u32 * 8);
                checker = checker.connect("shown", &shown);
                builder.readable.push(shown);
            }
            builder.add(checker.parameter("WRITABLE", writable));
        });
    }

    pub(super) fn global(&mut self, global: &Global) {
        self.begin(format!("global {}", global.name), self.design.bus_domain);
        let kernels = &self.design.kernels;
        let value = self.probe_core(&global.name, "value", "", global.register.ty.bits());
        let load = global
            .writer
            .map(|writer| global.write_ports().map(|port| kernels[writer].shell_port(&port)));
        let (name, reset) = (self.core_name(&global.name, "value"), self.inner_reset());
        self.register("the value", &global.register, reset, [&name, &value], load);
        for reader in global.readers.iter().map(|&reader| &kernels[reader]) {
            let (topic, port) =
                (format!("kernel {}", reader.name), reader.shell_port(&global.port()));
            self.claim_equal(&topic, "a reader sees the value", &port, &value);
        }
    }

    /// Returns the wire that is high from a run's start through its done.
    pub(super) fn control(
        &mut self,
        kernel: &Kernel,
        base: u64,
        [start, done]: &[Signal; 2],
    ) -> String {
        let csr = self.design.csr.as_ref().expect("it has a block");
        let mut probe = |path, bits| self.probe_core(&kernel.name, "control", path, bits);
        let [running, busy, finished, clear] =
            [".running", ".busy", ".finished", ".clear"].map(|path| probe(path, 1));
        let count = probe(".count", csr.count_bits());
        for (flag, index) in [(&running, RUNNING_BIT), (&busy, BUSY_BIT), (&finished, DONE_BIT)] {
            self.show(base + STATUS, &format!("{flag} << {index}"));
        }
        let is_collected = match csr.version.finish_counter {
            Some(offset) => self.finish_counter(kernel, base + offset, &count),
            None => self.writes_bit(base + STATUS, DONE_BIT, false),
        };
        let in_run = self.wire("in_run", 1);
        let checker = (self.checker("control", "").parameter("COUNT_BITS", csr.count_bits()))
            .connect("is_asked", self.writes_bit(base + csr.version.start, START_BIT, true))
            .connect("is_collected", is_collected)
            .connect("start", start)
            .connect("done", done)
            .connect("in_run", &in_run)
            .connect("running", running)
            .connect("busy", busy)
            .connect("finished", finished)
            .connect("count", count)
            .connect("clear", clear);
        self.add(checker);
        in_run
    }

    /// Shows the count at both its addresses, and returns the read that clears it.
    fn finish_counter(&mut self, kernel: &Kernel, address: u64, count: &str) -> String {
        if self.word_bytes() == 8 {
            self.show(address, &format!("{count} << ({READ_LANES}[3:0] == 0 ? 32 : 0)"));
            let is_addressed = self.is_at(AT_CORE.read_word, address);
            return format!("{} && {is_addressed} && {READ_LANES} != 0", AT_CORE.reading);
        }
        let alias = counter_alias(address);
        let [is_low, is_high] = [address, alias].map(|byte| self.reads_low_half(byte));
        let [reads_low, was_low] = ["reads_counter", "counter_was_read"]
            .map(|role| self.probe_core(&kernel.name, role, "", 1));
        self.show(address, count);
        self.show(alias, &format!("({was_low} ? 1'b0 : {count})"));
        let checker = (self.outer_checker("split_counter", ""))
            // An access that a board keeps from the registers does not come between the two.
            .connect("writes", self.probe(CORE, "bus_write", 1))
            .connect("reading", self.probe(CORE, "reading", 1))
            .connect("is_low", &is_low)
            .connect("was_low", &was_low)
            .connect("reads_low", reads_low);
        self.add(checker);
        format!("{is_low} || ({is_high} && !{was_low})")
    }

    pub(super) fn csr_end(&mut self, csr: &CsrEnd<'_>) {
        let CsrEnd { pipe, end, data: register, flag } = csr;
        let [data, valid, ready] =
            [csr.data_signal().name, end.valid().to_string(), end.ready().to_string()];
        let is_entering = end.side == Side::Entering;
        let topic = if is_entering { "the entering register" } else { "the leaving register" };
        let (name, value, load) = match end.side {
            Side::Entering => (data.clone(), data, None),
            Side::Leaving => (
                self.core_name(&pipe.name, "latest"),
                self.probe_core(&pipe.name, "latest", "", pipe.ty.bits()),
                Some([format!("{valid} && {ready}"), data]),
            ),
        };
        self.register(topic, register, self.inner_reset(), [&name, &value], load);
        let Some(flag) = flag else {
            return self.claim(
                topic,
                "a plain register never blocks",
                if is_entering { valid } else { ready },
            );
        };
        let waiting =
            if is_entering { valid.clone() } else { self.probe_core(&pipe.name, "waiting", "", 1) };
        self.show(flag.address, &format!("{}{waiting}", if is_entering { "" } else { "!" }));
        let checker = (self.checker("flag", topic))
            .parameter("IS_ENTERING", bit(is_entering))
            .parameter("FOLLOWS_AT_ONCE", bit(pipe.storage() != Storage::None))
            .connect("is_written", self.writes_bit(flag.address, 0, true))
            .connect("valid", valid)
            .connect("ready", ready)
            .connect("waiting", waiting);
        self.add(checker);
    }
}
