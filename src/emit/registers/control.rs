//! The fixed registers of a block: status, start and the finish counter.

use super::Core;
use super::reads::{Field, LOW_HALF};
use crate::csr::{
    BUSY_BIT, DONE_BIT, LAYOUT_ID, RUNNING_BIT, START_BIT, STATUS, VERSION_SHIFT, counter_alias,
};
use crate::design::expr::{Expr, Signal};
use crate::design::library::{Library, Module};
use crate::design::netlist::Section;
use crate::design::shell::launch::Launch;
use crate::emit::parts::SectionText;
use crate::emit::parts::text::hex_literal;

impl Core<'_> {
    /// The status of a block that starts no kernel.
    pub(super) fn version_word(&mut self, base: u64) {
        let version = self.version_field();
        self.reads.show_fields("the version", base + STATUS, [version]);
    }

    /// Call it after the status at address 0, whose word it may share.
    pub(super) fn layout_id(&mut self) {
        let id = hex_literal(u32::BITS, self.csr.layout_id.into());
        self.reads.show("the layout ID", LAYOUT_ID, &id, u32::BITS);
    }

    pub(super) fn control(
        &mut self,
        launch: &Launch<'_>,
        base: u64,
        [kernel_start, kernel_done]: [Signal; 2],
        library: &mut Library<'_>,
    ) {
        let (kernel, version) = (launch.kernel, self.csr.version);
        let (status, start) = (base + STATUS, base + version.start);
        let counter = version.finish_counter.map(|offset| base + offset);
        let finishes = match counter {
            Some(counter) => {
                format!(", finish counter at {counter:#x} and {:#x}.", counter_alias(counter))
            }
            None => ". Done is a count of one bit, which a write of 0 clears.".into(),
        };
        let starts = if version.starts_in_status() {
            "start in its bit 0".into()
        } else {
            format!("start at {start:#x}")
        };
        let title =
            format!("Kernel {}: status at byte {status:#x}, {starts}{finishes}", kernel.name);
        let mut section = Section::new(title).described(&kernel.description);
        let mut wire = |suffix: &str, bits| {
            section.wire(self.names.fresh_signal(format!("{}_{suffix}", kernel.name), bits))
        };
        let [running, busy, finished] =
            ["running", "busy", "finished"].map(|suffix| wire(suffix, 1));
        let count_bits = self.csr.count_bits();
        let count = wire(if counter.is_some() { "count" } else { "count_unused" }, count_bits);
        let free = launch.free.clone().unwrap_or_else(|| wire("free_unused", 1));
        let counter = counter.map(|address| (address, wire("collect", 1)));

        let flags = [(DONE_BIT, &finished), (BUSY_BIT, &busy), (RUNNING_BIT, &running)];
        let fields = flags
            .map(|(bit, flag)| Field::new(bit, 1, &flag.name))
            .into_iter()
            .chain([self.version_field()]);
        self.reads.show_fields(&format!("status of {}", kernel.name), status, fields);
        let clear = match counter {
            Some((counter, clear)) => {
                self.finish_counter(&kernel.name, counter, &count.name, clear.name.clone());
                clear.into()
            }
            None => Expr::Text(self.decoder.writes_bit(status, DONE_BIT, false), 1),
        };
        let instance = (library
            .instance(Module::Control, &self.names.part(&kernel.name, "control"))
            .clocked(self.domain.inner()))
        .parameter("COUNT_BITS", count_bits)
        .connect("start_write", Expr::Text(self.decoder.writes_bit(start, START_BIT, true), 1))
        .connect("clear", clear)
        .connect("running", running)
        .connect("busy", busy)
        .connect("finished", &finished)
        .connect("count", count)
        .connect("start", kernel_start)
        .connect("done", kernel_done)
        .connect("free", free);
        section.instances.push(instance);
        self.parts.push(Box::new(SectionText::new(&section)));
        self.done_bits.push(finished.name);
    }

    /// Shows the count at its address and in the four bytes above. A read of either raises `clear`.
    fn finish_counter(&mut self, kernel: &str, address: u64, count: &str, clear: String) {
        let what = &format!("finish counter of {kernel}");
        let (bits, above) = (self.csr.count_bits(), counter_alias(address));
        if above % self.csr.word_bytes == 0 {
            self.reads.show(what, address, count, bits);
            let again = format!("{what} again, as Intel's headers use both addresses");
            let [reads_low, was_low] =
                ["reads_counter", "counter_was_read"].map(|role| self.names.part(kernel, role));
            self.reads.show(&again, above, &format!("({was_low} ? {bits}'d0 : {count})"), bits);
            self.reads.clear_on_either_half(clear, [address, above], reads_low, was_low);
        } else {
            let [low, high] = [0, 32].map(|low| self.reads.padded(&[Field::new(low, bits, count)]));
            let either = format!("({LOW_HALF} ? {low} : {high})");
            let what = format!("{what}, in either half, as Intel's headers use both addresses");
            self.reads.show_fields(&what, address, [Field::new(0, self.csr.data_bits(), either)]);
            self.reads.clear_on_read(clear, address);
        }
    }

    fn version_field(&self) -> Field {
        Field::new(VERSION_SHIFT, 16, format!("16'd{}", self.csr.version.number))
    }
}
