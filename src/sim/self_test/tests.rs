//! The self-test must fail when the shell is wrong. Each case plants one fault in the generated text.

use super::{DEFAULT_CYCLES, run};
use crate::sim::model::generated;
use crate::sim::{Bench, Engine, Error, Model, script};
use crate::{Design, emit};

const SPEC: &str = "
name: t
csr: {finish_counter_bits: 3}
kernels:
  - {name: k, args: [{name: a, type: u12}, {name: b, type: u64}]}
pipes:
  - {name: i, type: u8, packets: true, min_capacity: 16, from: {protocol: avalon_st, ready_latency: 2}, to: k}
  - {name: o, type: u8, min_capacity: 2, from: k, to: {protocol: avalon_st, ready_latency: 3}}
  - {name: f, type: u8, min_capacity: 8, from: avalon_st, to: k}
  - {name: r, type: u8, from: k, to: {protocol: csr, uses_ready: false}}
  - {name: w, type: u8, from: {protocol: csr, uses_valid: false}, to: k}
";

/// Runs the self-test with the first `right` in `t_shell<module>.v` changed to `wrong`.
fn self_test(module: &str, right: &str, wrong: &str) -> Result<super::Report, Error> {
    let design = Design::parse(SPEC, "t.yaml").unwrap();
    let mut files = emit::shell_rtl(&design);
    let file = files.iter_mut().find(|file| file.path == format!("rtl/t_shell{module}.v")).unwrap();
    assert!(file.text.contains(right), "t_shell{module}.v has no `{right}`");
    file.text = file.text.replacen(right, wrong, 1);
    let sources: Vec<_> = files.into_iter().map(generated).collect();
    let model = Model::compile("t_shell", &sources, Engine::Embedded).unwrap();
    run(&design, &mut Bench::before_reset(&design, &model).unwrap(), DEFAULT_CYCLES)
}

/// Each case is a module, its right text, the fault, and words that the failure must hold.
fn assert_caught(cases: &[(&str, &str, &str, &str)]) {
    let missed = cases.iter().filter_map(|(module, right, wrong, words)| {
        let verdict = self_test(module, right, wrong)
            .map_or_else(|error| error.to_string(), |_| "passed".into());
        (!verdict.contains(words)).then(|| format!("`{wrong}` in place of `{right}`: {verdict}"))
    });
    assert_eq!(missed.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn the_true_shell_passes_with_real_traffic() {
    let report = self_test("", "module", "module").unwrap();
    assert!(report.runs > 100 && report.beats > 3000 && report.accesses > 1000, "{report:?}");
}

#[test]
fn faults_in_control_are_caught() {
    assert_caught(&[
        ("_control", "free ? (busy && start_write) : wanted", "!free && wanted", "should"),
        (
            "_control",
            "start   <= free && wanted",
            "start   <= wanted",
            "before the previous run is done",
        ),
        ("_control", "count    <= finish ? ONE : ZERO", "count    <= ZERO", "word at 0x30"),
        ("_control", "finished <= finish;", "finished <= 1'b0;", "`kernel_irqs` is low"),
        ("_control", "finish && count != ~ZERO", "finish", "word at 0x30"),
        ("_control", "busy    <= 1'b0;", "", "unknown"),
        ("_avalon_mm", "waitrequest = !resetn", "waitrequest = 1'b0", "low during reset"),
        (
            "_avalon_mm",
            "waitrequest = !resetn",
            "waitrequest = !resetn || readdatavalid",
            "every cycle",
        ),
        (
            "_avalon_mm",
            "readdatavalid <= read;",
            "readdatavalid <= read || write;",
            "no earlier read",
        ),
        ("_avalon_mm", "readdatavalid <= read;", "readdatavalid <= 1'b0;", "fixed 1 or 2 cycles"),
        ("", "k_k_resetn = resetn", "k_k_resetn = 1'b1", "while the shell is in reset"),
    ]);
}

#[test]
fn faults_in_the_registers_are_caught() {
    assert_caught(&[
        (
            "_registers",
            " && bus_byteenable[0] && bus_writedata[0]",
            " && bus_writedata[0]",
            "should",
        ),
        (
            "_registers",
            " && bus_byteenable[0] && bus_writedata[0]",
            " && bus_byteenable[0]",
            "should",
        ),
        ("_registers", "bus_read && bus_address == 5'h06", "bus_address == 5'h06", "should"),
        ("_registers", "if (bus_byteenable[1]) k_a", "k_a", "`arg_a` of kernel `k`"),
        ("_registers", "bus_address == 5'h11", "bus_address[3:0] == 4'h1", "`arg_b` of kernel `k`"),
        ("_registers", "k_a_staged <= 12'd0", "k_a_staged <= 12'd1", "the host wrote 0x0"),
        ("_registers", "if (k_free)", "if (1'b1)", "changed during a run"),
        ("_registers", "if (k_free)", "if (!k_running)", "but the host wrote"),
        ("_registers", "upper_half_only ?", "1'b0 ?", "word at 0x30"),
        ("_registers", "default: bus_readdata <= 64'd0", "default: ", "should give 0x0"),
        ("_registers", "else if (k_k_r_valid)", "else", "word at 0x90"),
        ("_registers", "k_k_w_valid = 1'b1", "k_k_w_valid = k_running", "never blocks"),
        (
            "_registers",
            "k_k_w_data <= bus_writedata[7:0]",
            "k_k_w_data <= bus_writedata[8:1]",
            "`w_data` of kernel `k`",
        ),
    ]);
}

#[test]
fn faults_in_pipes_are_caught() {
    assert_caught(&[
        ("", ".TAPS(4'b1100)", ".TAPS(4'b1111)", "beat"),
        ("", ".SLOTS(5'd16)", ".SLOTS(5'd17)", "beat 17"),
        ("", ".SLOTS(5'd16)", ".SLOTS(5'd15)", "holds 15 beats, but its `min_capacity` is 16"),
        ("", ".SLOTS(5'd16)", ".SLOTS(5'd4)", "does not sustain a beat a cycle"),
        ("", ".LATENCY(2)", ".LATENCY(1)", "beat"),
        ("", ".LATENCY(3)", ".LATENCY(2)", "was low 3 cycles earlier"),
        ("", "{i_in_endofpacket, i_in_startofpacket,", "{1'b1, 1'b1,", "end of packet changed"),
        ("_st_sink", " + (passed ? ONE : ZERO)", "", "pipe `i` holds"),
        (
            "_st_source",
            "valid    = ready_cycle && in_valid",
            "valid    = ready_cycle",
            "never entered",
        ),
        ("_skid", "if (!older_full) older", "older", "entered as"),
        (
            "_skid",
            "out_valid  <= newer_full_d || older_full_d",
            "out_valid  <= newer_full_d",
            "entered as",
        ),
        ("_fifo", "stored || (out_valid && !out_ready)", "stored || out_valid", "never entered"),
        ("_fifo", "fetch || write_next != read_address", "1'b1", "entered as"),
        ("_fifo", "read_address  <= FIRST_ADDRESS;", "", "unknown"),
    ]);
}

/// Every example, and a design that holds every template.
#[test]
#[ignore = "needs verilator, make and g++"]
fn the_engines_agree_in_every_cycle_of_every_example() {
    let examples = std::fs::read_dir("specs").unwrap().map(|entry| entry.unwrap().path());
    let mut specs: Vec<_> =
        examples.filter(|path| path.extension() == Some("yaml".as_ref())).collect();
    assert!(specs.len() >= 2);
    specs.push("tests/everything.yaml".into());
    for spec in specs {
        let design = Design::load(&spec).unwrap();
        let shell = Model::of_shell(&design, Engine::Lockstep).unwrap();
        run(&design, &mut Bench::before_reset(&design, &shell).unwrap(), DEFAULT_CYCLES).unwrap();

        let mut bench = Bench::new(&design, Engine::Lockstep).unwrap();
        for (test, seed) in
            design.tests.iter().flat_map(|test| (0..10).map(move |seed| (test, seed)))
        {
            if let script::Outcome::Failed(failure) = script::run(&design, test, &mut bench, seed) {
                panic!("{failure}");
            }
        }
    }
}
