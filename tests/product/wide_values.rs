//! Values that span 32-bit words, as a host at literal addresses and a real kernel see them.

use cragen::Design;
use cragen::host::{Bus, Driver, Wait};
use cragen::sim::{self, Bench, Engine};

use crate::project::{BUSES, Project};

const STEP: u64 = 0x83;
const HIGH: u64 = 0x8b;
const COUNT: u64 = 0x108;
const SHARED: u64 = 0x118;
const SETTING: u64 = 0x120;
const LEVEL: u64 = 0x90;
const SUM: u64 = 0x98;

struct Host {
    bench: Bench,
    /// Where register address 0 lies.
    window: u64,
}

fn design(edits: &[(&str, &str)]) -> (Project, Design) {
    let project = Project::case("wide-values");
    edits.iter().for_each(|(old, new)| _ = project.edit("t.yaml", old, new));
    let design = Design::load(project.path("t.yaml")).unwrap();
    (project, design)
}

fn hosts(edit: (&str, &str)) -> impl Iterator<Item = Host> {
    BUSES.into_iter().map(move |(bus, width)| {
        let csr = format!("csr: {{bus: {bus}, data_width: {width}, ");
        let (_project, design) = design(&[("csr: {", &csr), edit]);
        let window = if edit.1.contains("board") { 0x1000 } else { 0 };
        Host { bench: Bench::new(&design, Engine::Embedded).unwrap(), window }
    })
}

const AS_IT_IS: (&str, &str) = ("name: t", "name: t");

impl Host {
    fn write(&mut self, address: u64, bytes: usize, value: u64) {
        self.bench.write(self.window + address, &value.to_le_bytes()[..bytes]).unwrap();
        self.bench.idle(2).unwrap();
    }

    fn read(&mut self, address: u64, bytes: usize) -> u64 {
        let mut value = [0; 8];
        self.bench.read(self.window + address, &mut value[..bytes]).unwrap();
        u64::from_le_bytes(value)
    }

    fn read_halves(&mut self, address: u64) -> u64 {
        self.read(address, 4) | self.read(address + 4, 4) << 32
    }
}

#[test]
fn reading_the_lowest_word_captures_the_value() {
    for mut host in hosts(AS_IT_IS) {
        let low = host.read(COUNT, 4);
        // Another value's capture leaves this one alone.
        assert_eq!(host.read_halves(SHARED), 0x1111_1111_2222_2222);
        assert_eq!([host.read(COUNT + 4, 4), host.read(COUNT + 8, 4)], [low, low]);
        let both = host.read(COUNT, 8);
        assert!(both as u32 > low as u32);
        assert_eq!([both >> 32, host.read(COUNT + 8, 4)], [both & 0xffff_ffff; 2]);

        host.write(LEVEL, 8, 0x5_0000_0006);
        assert_eq!(host.read(SUM, 4), 6);
        host.write(LEVEL, 8, 0x7_0000_0008);
        assert_eq!([host.read(SUM + 4, 4), host.read_halves(SUM)], [5, 0x7_0000_0008]);
    }
}

#[test]
fn writing_the_highest_word_commits_the_value() {
    for mut host in hosts(AS_IT_IS) {
        host.write(0x80, 4, 0x01ab_cdef);
        host.write(LEVEL, 4, 0x20);
        host.write(SETTING, 4, 0x300);
        host.write(0x84, 4, 0x4000_0000);
        assert_eq!([host.read(SUM, 8), host.read(STEP, 8), host.read(SETTING, 8)], [0; 3]);
        // The neighbours in those words are not held back, and do not commit it.
        host.write(HIGH, 2, 0x1234);
        assert_eq!(
            [host.read(0x80, 3), host.read(HIGH, 2), host.read(SUM, 8)],
            [0xab_cdef, 0x1234, 0]
        );

        host.write(LEVEL + 4, 4, 0x5);
        assert_eq!(host.read(SUM, 8), 0x5_0000_0020);
        host.write(SETTING + 5, 1, 0x6);
        assert_eq!(host.read(SUM, 8), 0x605_0000_0320);
        host.write(0x88, 3, 0x70_0000);
        assert_eq!(host.read(STEP, 8), 0x7000_0040_0000_0001);
        assert_eq!(host.read(SUM, 8), 0x7000_0645_0000_0321);
    }
}

#[test]
fn a_commit_changes_only_the_bytes_that_the_host_has_written_since_the_last() {
    for mut host in hosts(AS_IT_IS) {
        host.write(SHARED, 8, u64::MAX);
        host.write(SHARED + 1, 1, 0xaa);
        host.write(LEVEL, 8, 0x0807_0605_0403_0201);
        [1, 0].into_iter().for_each(|high| host.write(HIGH, 2, high));
        assert_eq!(host.read(SHARED, 8), 0x0807_0605_0403_0201);
        host.write(SHARED + 6, 1, 0xbb);
        assert_eq!(host.read(SHARED, 8), 0x08bb_0605_0403_aa01);
    }
}

#[test]
fn a_software_reset_between_two_words_tears_nothing() {
    for mut host in hosts(("name: t\n", "name: t\nboard: {name: b}\n")) {
        let reset = |host: &mut Host| host.bench.write(0x30, &[0; 4]).unwrap();
        host.write(SETTING, 4, 1);
        reset(&mut host);
        host.write(SETTING + 4, 4, 2);
        assert_eq!([host.read(SUM, 8), host.read(SETTING, 4)], [0x2_0000_0001, 1]);
        reset(&mut host);
        assert_eq!([host.read(SETTING + 4, 4), host.read_halves(SETTING)], [2, 0]);
        // The word that was committed before the reset does not come back.
        host.write(SETTING + 4, 4, 3);
        assert_eq!(host.read_halves(SETTING), 0x3_0000_0000);
    }
}

#[test]
fn with_atomic_false_each_word_is_independent_and_has_no_shadow_copy() {
    let edits = ["u64", "u96", "u56"]
        .map(|ty| (format!("type: {ty}"), format!("atomic: false, type: {ty}")));
    let mut edits = Vec::from_iter(edits.iter().map(|(old, new)| (old.as_str(), new.as_str())));
    edits.push(("type: u16", "atomic: false, type: u16"));
    let (project, design) = design(&edits);
    let mut host = Host { bench: Bench::new(&design, Engine::Embedded).unwrap(), window: 0 };
    [(STEP, 1), (LEVEL, 2), (SETTING, 4)].into_iter().for_each(|(at, bit)| host.write(at, 1, bit));
    assert_eq!(host.read(SUM, 4), 7);
    assert!(host.read(COUNT, 4) < host.read(COUNT + 4, 4));
    project.run("generate t.yaml -o out").exits(0);
    let core = project.read("out/rtl/t_shell_registers.v");
    assert!(!core.contains("_staged") && !core.contains("_captured"), "{core}");
    project.run("map t.yaml").never_says("atomic");
    self::design(&[]).0.run("map t.yaml").says("global, u96; atomic");
}

/// Cuts an access into aligned loads and stores, as a processor does, and notes each `sum` on the
/// way.
struct Processor {
    bench: Bench,
    sums: Vec<u64>,
}

impl Bus for Processor {
    type Error = sim::Error;

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), sim::Error> {
        self.bench.read(address, bytes)
    }

    fn write(&mut self, mut address: u64, mut bytes: &[u8]) -> Result<(), sim::Error> {
        while !bytes.is_empty() {
            let length = 1 << (address | 4).trailing_zeros().min(bytes.len().ilog2());
            self.bench.write(address, &bytes[..length])?;
            (address, bytes) = (address + length as u64, &bytes[length..]);
            let mut sum = [0; 8];
            self.bench.read(SUM, &mut sum)?;
            self.sums.push(u64::from_le_bytes(sum));
        }
        Ok(())
    }

    fn pause(&mut self, wait: Wait) -> Result<(), sim::Error> {
        self.bench.pause(wait)
    }
}

#[test]
fn the_driver_keeps_a_last_word_of_three_bytes_in_one_store() {
    let (_project, design) = design(&[]);
    let bus = Processor { bench: Bench::new(&design, Engine::Embedded).unwrap(), sums: Vec::new() };
    let mut driver = Driver::connect(bus, design.register_map()).unwrap();
    driver.set_args("tick", &[("low", 5.into()), ("high", 0x1234.into())]).unwrap();
    driver.set_args("tick", &[("step", 0x1111_1111_1111_1111_u64.into())]).unwrap();
    driver.write_global("setting", 0x22_2222_2222_2222_u64).unwrap();
    let sums = &mut driver.bus_mut().sums;
    sums.dedup();
    assert_eq!(*sums, [0, 0x1111_1111_1111_1111, 0x1133_3333_3333_3333]);
    assert_eq!(driver.read_arg("tick", "low").unwrap(), 5.into());
    assert_eq!(driver.read_arg("tick", "high").unwrap(), 0x1234.into());
}

#[test]
#[ignore = "needs iverilog"]
fn a_running_counter_is_never_read_torn() {
    let values = |project: &Project| {
        let text = project.run_bench("").text;
        Vec::from_iter(text.lines().filter_map(|line| u64::from_str_radix(line, 16).ok()))
    };
    let is_whole = |values: &[u64]| {
        values.len() == 3 && values.is_sorted_by(|a, b| a < b) && values[2] - values[0] <= 32
    };
    let project = Project::case("torn-counter");
    let whole = values(&project);
    assert!(is_whole(&whole), "{whole:x?}");
    // Shows that the bench does read across a carry.
    let torn = values(project.edit("t.yaml", "writer:", "atomic: false, writer:"));
    assert_eq!(torn[1], 0x1_ffff_fffe);
}
