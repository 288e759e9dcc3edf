//! The checks at the end of a test, and `allow`.

use super::{Row, check_rows, report, row};
use crate::project::Project;

const WORDS: [&str; 4] = ["extra_beats", "unread_beats", "running", "overflow"];

#[test]
fn each_loose_end_fails_and_only_its_own_word_allows_it() {
    let project = Project::case("loose-ends");
    let spec = project.read("t.yaml");
    let needed = ["extra_beats", "running", "extra_beats", "unread_beats", "overflow"];
    let run_with = |allow: &dyn Fn(&str) -> String| {
        let mut parts = spec.split("    steps:");
        let first = parts.next().unwrap().to_owned();
        let rest = parts.zip(needed).map(|(part, word)| format!("{}    steps:{part}", allow(word)));
        project.write("t.yaml", first + &String::from_iter(rest));
        report(&project, "t.yaml")
    };
    let bare = run_with(&|_| String::new());
    for (index, word) in needed.into_iter().enumerate() {
        let error = &bare["specs"][0]["diagnostics"][index];
        assert_eq!(error["code"], "E515");
        assert!(
            error["help"].as_str().unwrap().ends_with(&format!("`allow: [{word}]`")),
            "{error}"
        );
    }
    assert_eq!(run_with(&|word| format!("    allow: [{word}]\n"))["passed"], true);
    let others = |word: &str| Vec::from_iter(WORDS.into_iter().filter(|&other| other != word));
    let wrong = run_with(&|word| format!("    allow: [{}]\n", others(word).join(", ")));
    assert_eq!(wrong["totals"]["failed"], 5);

    let healthy = "launch: {kernel: k, args: {count: 3}}, send: {pipe: a, data: [1, 2, 3]}, \
                   expect: {pipe: b, data: [1, 2, 3]}";
    check_rows(&project, spec.split_once("tests:").unwrap().0, "", &[row(healthy, &[])]);
}

const KERNELS: &str = "
// A run moves n beats.
module move(input clock, resetn, start, output done, input [15:0] arg_n,
            input [7:0] i_data, input i_valid, output i_ready,
            output [7:0] o_data, output o_valid, input o_ready);
  reg run; reg [15:0] left;
  wire moving = run && left != 0;
  assign {o_data, o_valid, i_ready, done} = {i_data, i_valid && moving, o_ready && moving, run && !moving};
  always @(posedge clock)
    if (!resetn) {run, left} <= 0;
    else if (start) {run, left} <= {1'b1, arg_n};
    else if (done) run <= 0;
    else if (o_valid && o_ready) left <= left - 1;
endmodule
module delay(input clock, resetn, enable, item_valid, input [7:0] i_data, output [7:0] o_data);
  reg [8*300-1:0] line;
  always @(posedge clock) if (enable) line <= {line, i_data};
  assign o_data = line[8*300-1 -: 8];
endmodule
// It writes 7 to address 0 so many cycles after its start, and is done when asked.
module late(input clock, resetn, start, output done, input [7:0] arg_write_at, arg_done_at, arg_words,
            output [7:0] m_address, output m_byteenable, m_write, output [7:0] m_writedata,
            output [1:0] m_burstcount, input m_waitrequest);
  reg [8:0] age; reg writing;
  assign done = age != 0 && age == arg_done_at;
  assign {m_address, m_byteenable, m_write, m_writedata, m_burstcount} = {8'd0, 1'b1, writing, 8'd7, arg_words[1:0]};
  always @(posedge clock) begin
    age <= !resetn ? 0 : start ? 1 : age + (age != 0 && !age[8]);
    writing <= resetn && (age != 0 && age == arg_write_at || writing && m_waitrequest);
  end
endmodule";

const DESIGN: &str = "
name: t
kernels:
  - {name: a, module: move, sources: k.v, args: &n [{name: n, type: u16}]}
  - {name: b, module: move, args: *n, control: streaming}
  - {name: c, module: move, args: *n}
  - {name: d, module: move, args: *n}
  - {name: slow, module: delay, sources: k.v, control: autorun, cluster: {latency: 300}}
  - name: late
    sources: k.v
    args: [{name: write_at, type: u8}, {name: done_at, type: u8}, {name: words, type: u8}]
    memories: [{name: m, data_width: 8, address_width: 8, access: write, max_burst: 2}]
pipes:
  - {name: a_in, type: u8, from: csr, to: {kernel: a, port: i}}
  - {name: ab, type: u8, min_capacity: 4, from: {kernel: a, port: o}, to: {kernel: b, port: i}}
  - {name: b_out, type: u8, min_capacity: 3, from: {kernel: b, port: o}, to: csr}
  - {name: c_in, type: u8, min_capacity: 8, from: {protocol: avalon_st, uses_valid: false}, to: {kernel: c, port: i}}
  - {name: c_out, type: u8, from: {kernel: c, port: o}, to: {protocol: avalon_st, uses_ready: false}}
  - {name: d_in, type: u8, from: {protocol: csr, uses_valid: false}, to: {kernel: d, port: i}}
  - {name: d_out, type: u8, from: {kernel: d, port: o}, to: {protocol: avalon_st, uses_valid: false}}
  - {name: slow_in, type: u8, from: axi_stream, to: {kernel: slow, port: i}}
  - {name: slow_out, type: u8, from: {kernel: slow, port: o}, to: axi_stream}
  - {name: zeros, type: u8, min_capacity: 4, from: {protocol: avalon_st, uses_valid: false}, to: avalon_st}
  - {name: adc, type: u8, min_capacity: 2, from: {protocol: avalon_st, uses_ready: false}, to: csr}";

/// The steps fail with this message, and pass with this `allow`.
fn leaves(allow: &str, steps: &str, words: &str) -> [Row; 2] {
    let allowed = format!("allow: [{allow}], steps: [{steps}]");
    [row(steps, &[words, &format!("`allow: [{allow}]`")]), (allowed, Vec::new())]
}

#[test]
fn every_kind_of_end_and_control_is_checked() {
    let launch = |kernel: &str, n: u32| format!("launch: {{kernel: {kernel}, args: {{n: {n}}}}}");
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|kernel| move |n| launch(kernel, n));
    let late = |write_at: u32, done_at: u32, words: u32| {
        format!(
            "launch: {{kernel: late, args: {{write_at: {write_at}, done_at: {done_at}, words: {words}}}}}"
        )
    };
    let three = "send: {pipe: a_in, data: [1, 2, 3]}";
    let compare =
        |value: u32| format!("compare: {{kernel: late, memory: m, address: 0, data: {value}}}");
    let healthy = [
        "idle: 0".into(),
        format!("{three}, {}, {}, expect: {{pipe: b_out, data: [1, 2, 3]}}", a(3), b(3)),
        // The runs and the host's writes end after the last step.
        format!("{}, {}, {three}, expect: {{pipe: b_out, data: [1, 2, 3]}}, {}", a(3), b(3), a(0)),
        format!(
            "send: {{pipe: c_in, data: [4, 5]}}, {}, expect: {{pipe: c_out, data: [4, 5]}}",
            c(2)
        ),
        format!("send: {{pipe: d_in, data: 9}}, {}, expect: {{pipe: d_out, data: [9, 9]}}", d(2)),
        "send: {pipe: d_in, data: 9}".into(),
        "send: {pipe: slow_in, data: 1}, expect: {pipe: slow_out, data: 1}".into(),
        "send: {pipe: zeros, data: [1, 2]}, expect: {pipe: zeros, data: [1, 2]}".into(),
        format!("{}, wait: late, {}", late(5, 50, 1), compare(7)),
        late(100, 200, 1),
    ];
    let loose = [
        leaves("unread_beats", three, "pipe `a_in` has 3 beats that kernel `a` never took"),
        leaves("unread_beats", "send: {pipe: a_in, data: 1}", "`a_in` has 1 beat that"),
        leaves("unread_beats", &format!("{three}, {}", a(3)), "`ab` has 3 beats that kernel `b`"),
        leaves(
            "extra_beats",
            &format!("{three}, {}, {}, expect: {{pipe: b_out, data: 1}}", a(3), b(3)),
            "pipe `b_out` has 2 beats that no step expected",
        ),
        leaves("running", &a(1), "kernel `a` has a run that has not ended"),
        leaves("running", &format!("{}, {}", b(1), b(1)), "kernel `b` has a run"),
        // The first run ends, and the start that waited does not.
        leaves("running", &format!("{}, {}", a(0), a(1)), "kernel `a` has a run"),
        leaves("unread_beats", "send: {pipe: c_in, data: [4, 5]}", "`c_in` has 2 beats that"),
        leaves("extra_beats", &c(3), "`c_out` has 3 beats"),
        leaves("extra_beats", &d(2), "`d_out` has 2 beats"),
        leaves("extra_beats", "send: {pipe: slow_in, data: 1}", "`slow_out` has 1 beat"),
        leaves(
            "extra_beats",
            "send: {pipe: zeros, data: [1, 2, 3]}, expect: {pipe: zeros, data: 1}",
            "`zeros` has 2 beats",
        ),
        leaves(
            "extra_beats, overflow",
            "send: {pipe: adc, data: [1, 2, 3, 4, 5]}",
            "dropped 2 beats",
        ),
        leaves("extra_beats", &late(200, 5, 1), "wrote 1 word to memory with no run under way"),
        leaves(
            "extra_beats",
            &format!("{}, {}", late(100, 200, 1), compare(0)),
            "memory changed after step 2",
        ),
        leaves("running", &late(5, 50, 2), "left a write burst to `m` unfinished"),
        // It is still sending at the limit.
        leaves("extra_beats, running", &d(60_000), "still busy after 10000 more cycles"),
    ];
    let rows = healthy.iter().map(|steps| row(steps, &[])).chain(loose.into_iter().flatten());
    check_rows(Project::new().write("k.v", KERNELS), DESIGN, "", &Vec::from_iter(rows));
}

#[test]
fn the_limit_does_not_cut_short_what_a_test_has_sent() {
    let kernel = "module eat(input clock, resetn, input [7:0] p_data, input p_valid, output p_ready);
                    assign p_ready = 1;
                    always @(posedge clock) if (resetn && p_valid && p_data == 2) $fatal(1, \"a two\");
                  endmodule";
    let design = "name: t\nkernels: [{name: eat, sources: k.v, control: autorun}]\n\
                  pipes: [{name: p, type: u8, from: avalon_st, to: eat}]";
    let project = Project::new();
    project.write("k.v", kernel).write("ones.bin", [1; 11_000]);
    let rows = [
        row("send: {pipe: p, file: ones.bin}", &[]),
        row("send: {pipe: p, data: [1, 2]}", &["failed at its end", "a two"]),
    ];
    check_rows(&project, design, "", &rows);
}

#[test]
fn a_software_reset_hides_no_loose_end_and_makes_none() {
    let design = "name: t
board: {name: b}
kernels: [{name: a, module: move, sources: k.v, args: [{name: n, type: u16}]}]
pipes:
  - {name: i, type: u8, from: avalon_st, to: a}
  - {name: o, type: u8, from: a, to: axi_stream}
  - {name: zeros, type: u8, min_capacity: 4, from: {protocol: avalon_st, uses_valid: false}, to: avalon_st}
  - {name: adc, type: u8, min_capacity: 2, from: {protocol: avalon_st, uses_ready: false}, to: csr}";
    let (start, reset) =
        ("launch: {kernel: a, args: {n: 2}}", "idle: 50, write: {address: 0x30, value: 1}");
    let healthy = [
        format!("{start}, {reset}"),
        format!(
            "send: {{pipe: zeros, data: [1, 2]}}, expect: {{pipe: zeros, data: [1, 2]}}, {reset}"
        ),
    ];
    let loose = [
        leaves(
            "extra_beats",
            &format!("{start}, send: {{pipe: i, data: 1}}, {reset}"),
            "`o` has 1 beat",
        ),
        leaves(
            "overflow",
            &format!("send: {{pipe: adc, data: [1, 2, 3, 4]}}, {reset}"),
            "dropped 1 beat",
        ),
    ];
    let rows = healthy.iter().map(|steps| row(steps, &[])).chain(loose.into_iter().flatten());
    check_rows(Project::new().write("k.v", KERNELS), design, "", &Vec::from_iter(rows));
}
