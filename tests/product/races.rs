//! A start write, `done` and the access that clears it, at every distance from one another. The
//! shell is driven by hand at literal addresses, so none of cragen's own models or scoreboards
//! takes part.

use std::collections::VecDeque;

use cragen::Design;
use cragen::sim::{Circuit, Engine, Model};

use crate::project::BUSES;

const DONE: u64 = 0x2;
const BUSY: u64 = 0x4;
const RUNNING: u64 = 0x8000;
/// More cycles than any access takes, so that each event meets each stage of the others.
const SPREAD: u64 = 6;

/// One kernel with one argument. Writes and reads are queued, and each is offered as soon as it can
/// be.
struct Shell {
    circuit: Circuit,
    is_axi: bool,
    word_bytes: u64,
    byteenable: u64,
    writes: VecDeque<(u64, u64)>,
    reads: VecDeque<u64>,
    cycle: u64,
    /// The cycle that accepted the latest write.
    last_write: u64,
    answers: Vec<u64>,
    /// The cycle and the argument of each of the kernel's starts.
    starts: Vec<(u64, u64)>,
    finishes: usize,
}

fn model(version: u32, (bus, width): (&str, u64)) -> Model {
    let spec = format!(
        "{{name: t, csr: {{version: {version}, bus: {bus}, data_width: {width}}}, kernels: [{{name: k, args: [{{name: n, type: u8}}]}}]}}"
    );
    Model::of_shell(&Design::parse(&spec, "t.yaml").unwrap(), Engine::Embedded).unwrap()
}

impl Shell {
    fn new(model: &Model, (bus, width): (&str, u64)) -> Self {
        let mut shell = Self {
            circuit: Circuit::new(model).unwrap(),
            is_axi: bus == "axi4_lite",
            word_bytes: width / 8,
            byteenable: 0xf,
            writes: VecDeque::new(),
            reads: VecDeque::new(),
            cycle: 0,
            last_write: 0,
            answers: Vec::new(),
            starts: Vec::new(),
            finishes: 0,
        };
        (0..2).for_each(|_| shell.circuit.tick().unwrap());
        shell.set("", &[("resetn", 1)]);
        shell.step(false);
        shell
    }

    fn set(&mut self, prefix: &str, values: &[(&str, u64)]) {
        for (name, value) in values {
            self.circuit
                .set(self.circuit.model().port(&format!("{prefix}{name}")).unwrap(), *value);
        }
    }

    fn get(&mut self, name: &str) -> u64 {
        self.circuit.settle().unwrap();
        self.circuit.get(self.circuit.model().port(name).unwrap()).unwrap()
    }

    /// Returns whether the write and the read are accepted, and any read data.
    fn offer(&mut self, write: Option<(u64, u64)>, read: Option<u64>) -> (bool, bool, Option<u64>) {
        let (address, data) = write.unwrap_or_default();
        let [writes, reads] = [write.is_some(), read.is_some()];
        if self.is_axi {
            self.set(
                "csr_axil_",
                &[("awvalid", writes.into()), ("wvalid", writes.into()), ("arvalid", reads.into())],
            );
            self.set(
                "csr_axil_",
                &[
                    ("awaddr", address),
                    ("wdata", data),
                    ("wstrb", self.byteenable),
                    ("araddr", read.unwrap_or(0)),
                ],
            );
            self.set("csr_axil_", &[("bready", 1), ("rready", 1)]);
            let [aw, w, ar, r] = ["awready", "wready", "arready", "rvalid"]
                .map(|role| self.get(&format!("csr_axil_{role}")) == 1);
            assert_eq!(aw, w, "this host offers address and data as one");
            return (writes && aw, reads && ar, r.then(|| self.get("csr_axil_rdata")));
        }
        let (reads, word) =
            (reads && !writes, if writes { address } else { read.unwrap_or(0) } / self.word_bytes);
        self.set(
            "csr_ring_root_avs_",
            &[("write", writes.into()), ("read", reads.into()), ("address", word)],
        );
        self.set("csr_ring_root_avs_", &[("writedata", data), ("byteenable", self.byteenable)]);
        assert_eq!(self.get("csr_ring_root_avs_waitrequest"), 0);
        let is_answered = self.get("csr_ring_root_avs_readdatavalid") == 1;
        (writes, reads, is_answered.then(|| self.get("csr_ring_root_avs_readdata")))
    }

    /// One cycle, in which the run that is under way may end.
    fn step(&mut self, may_finish: bool) {
        if self.get("k_k_start") == 1 {
            assert_eq!(self.starts.len(), self.finishes, "a start came during a run");
            let argument = self.get("k_k_arg_n");
            self.starts.push((self.cycle, argument));
        }
        let is_running = self.starts.len() > self.finishes;
        if is_running {
            assert_eq!(self.get("k_k_arg_n"), self.starts[self.finishes].1);
        }
        self.set("", &[("k_k_done", (is_running && may_finish).into())]);
        self.finishes += usize::from(is_running && may_finish);

        let (wrote, read, answer) =
            self.offer(self.writes.front().copied(), self.reads.front().copied());
        if wrote {
            self.writes.pop_front();
            self.last_write = self.cycle;
        }
        if read {
            self.reads.pop_front();
        }
        // Every read is of a low half. The layout ID lies above the status.
        self.answers.extend(answer.map(|word| word & 0xffff_ffff));
        self.circuit.tick().unwrap();
        self.cycle += 1;
    }

    fn idle(&mut self, may_finish: bool) {
        (0..SPREAD).for_each(|_| self.step(may_finish));
    }

    fn write(&mut self, address: u64, data: u64) {
        self.writes.push_back((address, data));
        self.idle(false);
    }

    fn read(&mut self, address: u64) -> u64 {
        self.reads.push_back(address);
        self.idle(false);
        self.answers.pop().unwrap()
    }
}

/// A run is under way, and a second start may wait already. Then come a start, `done` and a read of
/// the counter.
#[test]
fn every_run_is_counted_once_and_has_its_own_argument() {
    // The version, and its start, counter and argument.
    let versions = [(4, 0x00, 0x28, 0x78), (5, 0x08, 0x30, 0x80)];
    for ((version, start, counter, argument), bus) in
        versions.into_iter().flat_map(|version| BUSES.map(|bus| (version, bus)))
    {
        let model = model(version, bus);
        for case in 0..2 * SPREAD.pow(3) {
            let [write_at, done_at, read_at, one_waits] =
                [0, 1, 2, 3].map(|digit| case / SPREAD.pow(digit) % SPREAD);
            let place = format!(
                "version {version}, {bus:?}: write {write_at}, done {done_at}, read {read_at}, waiting {one_waits}"
            );
            let mut shell = Shell::new(&model, bus);
            shell.write(argument, 11);
            shell.write(start, 1);
            shell.write(argument, 22);
            (0..one_waits).for_each(|_| shell.write(start, 1));

            let first = shell.cycle;
            for cycle in 0..2 * SPREAD {
                shell.writes.extend((cycle == write_at).then_some((start, 1)));
                shell.reads.extend((cycle == read_at).then_some(counter));
                shell.step(cycle == done_at);
            }
            let (written, done) = (shell.last_write, first + done_at);
            // A start merges with the waiting one only if it comes before `done`.
            let has_third_run = one_waits == 1 && written >= done;
            let second_start = if one_waits == 1 { done + 1 } else { written.max(done) + 1 };
            assert_eq!(shell.starts[1..], [(second_start, 22)], "{place}");
            assert_eq!(
                shell.read(0) & (RUNNING | BUSY),
                if has_third_run { RUNNING | BUSY } else { RUNNING },
                "{place}"
            );

            shell.write(argument, 33);
            shell.idle(true);
            let arguments: Vec<_> = shell.starts.iter().map(|&(_, argument)| argument).collect();
            assert_eq!(arguments, [11, 22, 33][..2 + usize::from(has_third_run)], "{place}");
            assert_eq!(shell.answers[0] + shell.read(counter), arguments.len() as u64, "{place}");
            assert_eq!(
                (shell.read(0), shell.get("kernel_irqs")),
                (u64::from(version) << 16, 0),
                "{place}"
            );
        }
    }
}

/// A width adapter can make such a read, and drops its data.
#[test]
fn a_read_with_no_byte_enabled_leaves_the_count() {
    for bus in [("avalon_mm", 64), ("avalon_mm", 32)] {
        let mut shell = Shell::new(&model(5, bus), bus);
        shell.write(0x08, 1);
        shell.idle(true);
        shell.byteenable = 0;
        shell.read(0x30);
        shell.read(0x34);
        shell.byteenable = 0xf;
        assert_eq!([shell.read(0x30), shell.read(0x30)], [1, 0]);
    }
}

/// A wider host's read of 0x30 comes as two, and that host keeps only the first answer.
#[test]
fn the_second_half_of_a_wide_read_does_not_clear_the_finish_counter() {
    for (bus, done_at) in
        ["avalon_mm", "axi4_lite"].into_iter().flat_map(|bus| (0..SPREAD).map(move |at| (bus, at)))
    {
        let mut shell = Shell::new(&model(5, (bus, 32)), (bus, 32));
        shell.write(0x08, 1);
        shell.reads.extend([0x30, 0x34]);
        (0..2 * SPREAD).for_each(|cycle| shell.step(cycle == done_at));
        let [low, high] = shell.answers[..] else { panic!("{:?}", shell.answers) };
        assert_eq!([low + shell.read(0x30), high], [1, 0], "{bus}, done at {done_at}");

        // A host that asks for 0x34 itself still gets the count.
        shell.write(0x08, 1);
        shell.idle(true);
        assert_eq!([shell.read(0x34), shell.read(0x30)], [1, 0]);
    }
}

#[test]
fn in_version_3_a_finish_survives_unless_it_comes_before_the_clearing_write() {
    for bus in BUSES {
        let model = model(3, bus);
        let mut has_coincided = false;
        for done_at in 0..SPREAD {
            let mut shell = Shell::new(&model, bus);
            shell.write(0, 1);
            shell.idle(true);
            shell.write(0, 1 | DONE);
            assert_eq!(shell.read(0), 0x0003_0000 | RUNNING | DONE);

            let done = shell.cycle + done_at;
            for cycle in 0..SPREAD {
                shell.writes.extend((cycle == 2).then_some((0, 0)));
                shell.step(cycle == done_at);
            }
            let survives = done >= shell.last_write;
            has_coincided |= done == shell.last_write;
            assert_eq!(
                shell.read(0),
                0x0003_0000 | if survives { DONE } else { 0 },
                "{bus:?}, done {done_at}"
            );
            assert_eq!(shell.get("kernel_irqs"), u64::from(survives));
        }
        assert!(has_coincided);
    }
}
