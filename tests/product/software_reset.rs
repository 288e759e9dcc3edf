//! A board's software reset, against memories and streams that it does not reach.

use std::fs;

use cragen::Design;
use cragen::host::Driver;
use cragen::sim::{Bench, Engine};

use crate::project::{Project, repository};

fn with_dma(case: &str) -> Project {
    let project = Project::case(case).with_tools();
    project.write("dma.v", fs::read(repository().join("specs/dma.v")).unwrap());
    project
}

#[test]
#[ignore = "needs iverilog"]
fn the_next_copy_is_right_after_a_reset_in_any_cycle_of_a_burst() {
    let project = with_dma("reset-in-burst");
    // The last case is the control: its first copy finishes before the reset.
    for cycles in 0..=24 {
        let run = project.run_bench(&format!("-Ptb.N={cycles}"));
        let run = run.says("new buffer 101 102 103 104, old buffer ");
        let old = run.text.split("old buffer").nth(1).unwrap().split_whitespace().take(8);
        let old = Vec::from_iter(old.map(|word| word.parse::<u32>().unwrap()));
        let copied = old.iter().zip(1..).take_while(|&(&word, own)| word == own).count();
        assert!(old[copied..].iter().all(|&word| word == 0), "{cycles}: {old:?}");
        assert!(cycles < 24 || copied == 8, "{old:?}");
    }
}

#[test]
#[ignore = "needs iverilog"]
fn a_stalled_axi_beat_stays_until_it_is_taken() {
    let project = Project::case("reset-stalled-beat").with_tools();
    project.run_bench("").says("11111111");
    project.edit("tb.v", "p_out_tready(1'b0)", "p_out_tready(1'b1)").run_bench("").says("00000000");
}

#[test]
#[ignore = "needs iverilog"]
fn a_reset_in_any_cycle_breaks_no_protocol_and_no_later_run() {
    let run = with_dma("reset-in-every-cycle").run_bench("");
    let first_line = run.text.lines().next().unwrap();
    assert!(first_line.starts_with("cut: "), "{}", run.text);
    // Many resets must have hit each kind of situation.
    let counts = Vec::from_iter(first_line.split(' ').filter_map(|word| word.parse::<u32>().ok()));
    assert!(counts.len() == 6 && counts.iter().all(|&count| count >= 20), "{first_line}");
}

fn connect(spec: &str) -> Driver<Bench> {
    let design = Design::parse(spec, "specs/t.yaml").unwrap();
    Driver::connect(Bench::new(&design, Engine::Embedded).unwrap(), design.register_map()).unwrap()
}

#[test]
fn the_sink_of_a_bench_sees_the_beat_that_closes_a_packet() {
    let mut driver = connect(
        "{name: t, board: {name: b}, pipes: [{name: p, type: u16, packets: true, uses_empty: true, \
          from: avalon_st, to: axi_stream}]}",
    );
    driver.bus_mut().send_packet("p", 1..=100, 1).unwrap();
    driver.bus_mut().send("p", [7, 8]).unwrap();
    driver.bus_mut().idle(20).unwrap();
    driver.reset_board().unwrap();
    let mut packet = || {
        let mut beats = driver.bus_mut().receive("p", 1).unwrap();
        while !beats.last().unwrap().end_of_packet {
            beats.extend(driver.bus_mut().receive("p", 1).unwrap());
        }
        assert_eq!(beats.last().unwrap().empty, 0);
        Vec::from_iter(beats.into_iter().map(|beat| beat.value))
    };
    let cut = packet();
    assert!((5..50).contains(&cut.len()), "{cut:?}");
    assert_eq!(cut, Vec::from_iter((1..cut.len() as u32).chain([0]).map(Into::into)));
    assert_eq!(packet(), [7.into(), 8.into()]);
}

#[test]
fn the_bus_answers_while_a_memory_holds_off_an_old_write() {
    let spec = fs::read_to_string("tests/cases/reset-in-burst/t.yaml").unwrap();
    let mut driver = connect(&spec);
    driver.bus_mut().memory("dma", "dst").unwrap().set_rate(0.0);
    driver.launch("dma", &[("words", 8.into())]).unwrap();
    driver.bus_mut().idle(100).unwrap();
    let bench = driver.bus_mut();
    let is_over = |bench: &mut Bench| {
        let mut word = [0; 4];
        cragen::host::Bus::read(bench, 0x30, &mut word).unwrap();
        u32::from_le_bytes(word)
    };
    cragen::host::Bus::write(bench, 0x30, &[0; 4]).unwrap();
    bench.idle(100).unwrap();
    assert_eq!(is_over(bench), 0);
    bench.memory("dma", "dst").unwrap().set_rate(1.0);
    bench.idle(10).unwrap();
    assert_eq!(is_over(bench), 1);
}
