//! `tkeep` from the user's side. `examples/cocotb` sends random patterns with third-party models.

use std::process::Command;

use cragen::sim::{Bench, Circuit, Engine, Model};
use cragen::{Design, Value};

use crate::project::{Project, Run};

const PACKED: &str = "{protocol: axi_stream, packed: true}";

fn spec(bytes: usize, more: &str) -> String {
    let pipe = format!("name: p, type: u{}, packets: true, uses_empty: true, {more}", 8 * bytes);
    format!("{{name: t, pipes: [{{{pipe}}}]}}")
}

fn bench(bytes: usize, more: &str) -> Bench {
    let design = Design::parse(&spec(bytes, more), "t.yaml").unwrap();
    let mut bench = Bench::new(&design, Engine::Embedded).unwrap();
    bench.set_timeout(200);
    bench
}

#[test]
#[ignore = "needs iverilog"]
fn null_bytes_stay_null_between_axi_ends() {
    let project = Project::case("null-bytes");
    project.run("generate t.yaml -o out").exits(0);
    let keeps = || {
        let script = "iverilog -g2012 -s tb -o out/tb tb.v out/rtl/*.v && vvp -n out/tb";
        let run = Run::of(Command::new("sh").args(["-c", script]).current_dir(project.path("")));
        let text = run.exits(0).text;
        Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("tkeep "))).join(", ")
    };
    assert_eq!(keeps(), "1111 tlast 0, 0000 tlast 1, 0011 tlast 0, 1111 tlast 1");

    project.edit(
        "tb.v",
        "send(4'b0000, 1); send(4'b0011, 0)",
        "send(4'b0111, 1); send(4'b1111, 0)",
    );
    assert_eq!(keeps(), "1111 tlast 0, 0111 tlast 1, 1111 tlast 0, 1111 tlast 1");
}

/// Each packet of three beats of three bytes, as its beats' data and `tkeep`. Byte n holds n + 1.
fn every_packet() -> impl Iterator<Item = [(u32, u32); 3]> {
    (0..512).map(|keep| [(0x030201, keep & 7), (0x060504, keep >> 3 & 7), (0x090807, keep >> 6)])
}

#[test]
fn every_pattern_passes_between_axi_ends() {
    let mut bench = bench(3, "from: axi_stream, to: axi_stream");
    for packet in every_packet() {
        bench.send_with_keep("p", packet).unwrap();
        let beats = bench.receive("p", 3).unwrap().into_iter();
        let found = beats.map(|beat| (beat.value, beat.keep.unwrap(), beat.end_of_packet));
        let sent = packet.map(|(data, keep)| (data.into(), keep.into(), data == 0x090807));
        assert_eq!(Vec::from_iter(found), sent);
    }
}

#[test]
fn every_pattern_is_repacked_and_a_packet_of_no_bytes_vanishes() {
    let high_first =
        "{protocol: avalon_st, ready_latency: 2, first_symbol_in_high_order_bits: true}";
    for to in ["avalon_st", high_first] {
        let mut bench = bench(3, &format!("from: axi_stream, to: {to}"));
        every_packet().for_each(|packet| bench.send_with_keep("p", packet).unwrap());
        for keep in 1..512 {
            let kept = Vec::from_iter((1..=9u8).filter(|byte| keep >> (byte - 1) & 1 == 1));
            let (count, mut found) = (kept.len().div_ceil(3), Vec::<u8>::new());
            for (index, beat) in bench.receive("p", count).unwrap().into_iter().enumerate() {
                let marks = (beat.start_of_packet, beat.end_of_packet);
                assert_eq!(marks, (index == 0, index + 1 == count), "{keep:09b}");
                let [a, b, c, ..] = beat.value.to_u64().unwrap().to_le_bytes();
                let bytes = if to == high_first { [c, b, a] } else { [a, b, c] };
                found.extend(&bytes[..3 - beat.empty as usize]);
            }
            assert_eq!(kept, found, "{keep:09b}");
        }
        assert!(bench.receive("p", 1).is_err());
    }
}

#[test]
fn a_pipe_takes_exactly_its_stated_capacity_of_full_beats() {
    let cases = [
        ("axi_stream", "avalon_st", 0, 2),
        ("axi_stream", "avalon_st", 1, 4),
        ("axi_stream", "avalon_st", 16, 18),
        ("axi_stream", "axi_stream", 0, 1),
        (PACKED, "avalon_st", 16, 16),
    ];
    for (from, to, min_capacity, capacity) in cases {
        let spec = spec(4, &format!("min_capacity: {min_capacity}, from: {from}, to: {to}"));
        let design = Design::parse(&spec, "t.yaml").unwrap();
        let model = Model::of_shell(&design, Engine::Embedded).unwrap();
        let (mut circuit, port) = (Circuit::new(&model).unwrap(), |name| model.port(name).unwrap());
        (0..2).for_each(|_| circuit.tick().unwrap());
        for (name, value) in [("resetn", 1), ("p_in_tvalid", 1), ("p_in_tkeep", 0xf)] {
            circuit.set(port(name), value);
        }
        let mut taken = 0;
        for _ in 0..40 {
            circuit.settle().unwrap();
            taken += circuit.get(port("p_in_tready")).unwrap();
            circuit.tick().unwrap();
        }
        assert_eq!(taken, capacity, "{from} to {to}");

        let project = Project::new();
        project.write("t.yaml", spec).run("generate t.yaml -o out").exits(0);
        let json: serde_json::Value = serde_json::from_str(&project.read("out/t.json")).unwrap();
        assert_eq!(json["pipes"][0]["capacity"], capacity);
        assert_eq!(json["pipes"][0]["from"]["packed"], from == PACKED);
    }
}

#[test]
fn the_flag_of_a_packed_end_is_in_every_list_of_ports() {
    let project = Project::case("null-bytes");
    project.run("map t.yaml").exits(0).never_says("packed").never_says("malformed");
    project.edit("t.yaml", "from: axi_stream", &format!("from: {PACKED}"));
    project.run("map t.yaml").exits(0).says("axi_stream, packed");
    project.run("generate t.yaml -o out").exits(0);
    for file in ["rtl/t.v", "t_hw.tcl", "t.json", "t.html"] {
        let text = project.read(&format!("out/{file}"));
        assert!(text.contains("p_in_malformed") && text.contains("p_in_clear"), "{file}");
    }
}

#[test]
fn a_bench_sends_no_pattern_that_the_pipe_would_take_as_data() {
    let mut packed = bench(2, &format!("from: {PACKED}, to: avalon_st"));
    for keeps in [[1, 3], [3, 2], [3, 0]] {
        let error = packed.send_with_keep("p", keeps.map(|keep| (7, keep))).unwrap_err();
        assert!(
            error.to_string().contains("null bytes that `packed: true` does not allow"),
            "{error}"
        );
    }
    assert!(packed.send_with_keep("p", [(7, 4)]).unwrap_err().to_string().contains("`p_in_tkeep`"));
    packed.send_with_keep("p", [(8, 3), (9, 1)]).unwrap();
    let beats = packed.receive("p", 2).unwrap().into_iter().map(|beat| (beat.value, beat.empty));
    assert_eq!(Vec::from_iter(beats), [(Value::from(8), 0), (Value::from(9), 1)]);

    let error = bench(2, "from: avalon_st, to: axi_stream").send_with_keep("p", [(7, 3)]);
    assert!(error.unwrap_err().to_string().contains("has no `tkeep`"));
}

#[test]
fn beats_wider_than_a_word_of_tkeep_pass_the_self_test() {
    let pipe = |name, ends| {
        format!("{{name: {name}, type: u1032, packets: true, uses_empty: true, {ends}}}")
    };
    let pipes = [
        pipe(
            "a",
            "from: axi_stream, to: {protocol: avalon_st, first_symbol_in_high_order_bits: true}",
        ),
        pipe("b", "from: axi_stream, to: axi_stream"),
        pipe("c", &format!("from: {PACKED}, to: avalon_st")),
    ];
    let spec = format!("{{name: t, pipes: [{}]}}", pipes.join(", "));
    Project::new().write("t.yaml", spec).run("sim t.yaml").exits(0).says("self-test passed");
}
