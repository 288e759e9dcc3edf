//! The simulated memory, and data from files.

use cragen::Design;
use cragen::host::Driver;
use cragen::sim::{Bench, Engine};

use crate::project::{Project, Run};

fn sim(project: &Project) -> Run {
    project.run("sim dma.yaml --cycles 100")
}

#[test]
fn a_protocol_violation_on_a_memory_port_is_named() {
    let cases = [
        ("arg_source + offset", "arg_source + offset + 32'd2", "counts bytes, and a word has 4"),
        ("arg_source + offset", "32'hffff_fff0", "runs past the last address"),
        (
            "src_burstcount = burst",
            "src_burstcount = 4'd9",
            "`src_burstcount` of kernel `dma` is 9",
        ),
        ("if (!src_waitrequest) state", "state", "changed or withdrew its command"),
        (
            "dst_byteenable = 4'hf",
            "dst_byteenable = 4'h7",
            "21 of 21 values differ in memory `dst`",
        ),
        ("left > 16'd8 ? 4'd8", "left > 16'd8 ? 4'd0", "is 0, but a burst has 1 to 8 words"),
    ];
    for (right, wrong, words) in cases {
        sim(Project::example("dma").edit("dma.v", right, wrong)).exits(1).says(words);
    }
}

#[test]
fn a_difference_gives_its_address_and_both_values() {
    sim(Project::example("dma").edit("dma.yaml", "[7, 0xfffe_ffff, 7]", "[7, 0xfffe_ffff, 8]"))
        .exits(1)
        .says("1 of 3 values differ in memory `dst` of kernel `dma`, the first at 0x48: expected 8 (0x8), got 7");
}

#[test]
fn a_compare_before_the_run_has_finished_says_so() {
    sim(Project::example("dma").edit("dma.yaml", "      - wait: dma\n", ""))
        .exits(1)
        .says("`wait` for it first");
}

#[test]
fn hex_text_and_raw_binary_hold_the_same_data() {
    let project = Project::example("dma");
    let hex = project.read("dma.hex");
    let words = hex.lines().skip(1).flat_map(str::split_whitespace);
    let bytes = words.flat_map(|word| u32::from_str_radix(word, 16).unwrap().to_le_bytes());
    project.write("data/dma.dat", Vec::from_iter(bytes));
    project.edit(
        "dma.yaml",
        "0x1000, file: dma.hex",
        "0x1000, file: data\\dma.dat, format: binary",
    );
    let utf16 = format!("\u{feff}{hex}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [hex.clone().into_bytes(), hex.replace('\n', "\r\n").to_uppercase().into(), utf16]
    {
        sim(project.write("dma.hex", saved)).exits(0);
    }
}

#[test]
fn a_file_fills_a_pipe_as_one_packet() {
    let spec = "
name: t
pipes: [{name: p, type: i12, packets: true, from: avalon_st, to: axi_stream}]
tests:
  - name: t
    steps:
      - send: {pipe: p, file: in.bin}
      - send: {pipe: p, file: in.hex}
      - expect: {pipe: p, file: in.hex, packet: true}
      - expect: {pipe: p, data: [-2, 0x123], packet: true}";
    let project = Project::new();
    project.write("in.bin", [0xfe, 0xff, 0x23, 0x01]).write("in.hex", "ffe, 123");
    project.write("t.yaml", spec).run("sim t.yaml --cycles 100").exits(0).never_says("note:");
}

#[test]
fn a_bad_file_is_refused_with_its_place_and_cause() {
    let cases: [(Vec<u8>, &str); 5] = [
        ("1 2\n3 4g\n".into(), "dma.hex:2:3: `4g` is not a hex number"),
        ("123456789".into(), "dma.hex:1:1: `123456789` does not fit `u32`"),
        (":020000040800F2\n".into(), "looks like Intel HEX"),
        ("// nothing\n".into(), "holds no values"),
        ("0 ".repeat(9 << 20).into(), "limit of 16 MiB"),
    ];
    for (content, words) in cases {
        let run = Project::example("dma").write("dma.hex", content).run("check dma.yaml");
        run.exits(1).says(words).says("--> dma.yaml:");
    }
}

#[test]
fn short_numbers_cannot_fill_the_memory_with_wide_values() {
    let spec = "{name: t, pipes: [{name: p, type: u8192, from: avalon_st, to: avalon_st}],
                 tests: [{name: t, steps: [send: {pipe: p, file: zeros.hex}]}]}";
    let project = Project::new();
    project.write("zeros.hex", "0\n".repeat(4 << 20)).write("t.yaml", spec);
    project.run("check t.yaml").exits(1).says("exceeds the limit of 64 MiB");
}

#[test]
fn a_memory_may_be_as_slow_as_a_bench_asks() {
    let design = Design::load("specs/dma.yaml").unwrap();
    let mut bench = Bench::new(&design, Engine::Embedded).unwrap();
    bench.memory("dma", "src").unwrap().set_read_latency(1500..=1500);
    let mut driver = Driver::connect(bench, design.register_map()).unwrap();
    driver.launch("dma", &[("words", 1.into())]).unwrap();
    assert_eq!(driver.wait("dma").unwrap(), 1);
    assert!((1500..1550).contains(&driver.bus().cycle()));
}

#[test]
fn burstcount_is_wide_enough_outside_for_avalon_to_read_the_longest_burst() {
    for (max_burst, outside, inside) in [(12, 4, 3), (8, 3, 3), (3, 2, 1), (1023, 10, 9)] {
        let project = Project::case("max-burst-12");
        project.edit("t.yaml", "max_burst: 12", &format!("max_burst: {max_burst}"));
        project.run("generate t.yaml -o out").exits(0);
        let declares = |file: &str, high: u32, port: &str| {
            let declaration = ["output", "wire", &format!("[{high}:0]"), port].map(String::from);
            let text = project.read(file).replace(',', "");
            text.lines().any(|line| line.split_whitespace().eq(&declaration))
        };
        assert!(declares("out/rtl/t.v", outside, "k_m_burstcount"), "{max_burst}");
        assert!(declares("out/stubs/k.v", inside, "m_burstcount"), "{max_burst}");
    }
    let project = Project::case("max-burst-12");
    project.run("sim t.yaml --cycles 500").exits(0);
    project.edit("t.yaml", "max_burst: 12", "max_burst: 1");
    project.run("map t.yaml").exits(0).says("k_m_address").never_says("burstcount");
}
