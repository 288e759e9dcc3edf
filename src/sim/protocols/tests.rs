//! Tests each checker with legal traffic, and with traffic that breaks each rule in turn. The
//! scoreboards are tested with broken shells in `self_test::tests`.

use super::transaction::{Command, Traffic};
use crate::sim::harness::Attachment;
use crate::sim::protocols::bus::{BusChecker, BusPort};
use crate::sim::protocols::kernel::{HandshakePorts, Input, KernelChecker, KernelPorts, RunPorts};
use crate::sim::protocols::stream::{StreamChecker, StreamPort};
use crate::sim::wire::Wire;
use crate::sim::{Circuit, Engine, Model, Source};

/// A timing diagram, like `valid=011 ready=x01`. A wire that is left out, or has ended, is 0.
struct Diagram {
    model: Model,
    rows: Vec<(&'static str, &'static str)>,
}

impl Diagram {
    fn new(wires: &[&str], diagram: &'static str) -> Self {
        let ports: Vec<_> = wires
            .iter()
            .map(|wire| format!("input [4:0] set_{wire}, output [3:0] p_{wire}"))
            .collect();
        let body: String = wires
            .iter()
            .map(|wire| format!("assign p_{wire} = set_{wire}[4] ? 4'bx : set_{wire}[3:0];\n"))
            .collect();
        let text = format!("module diagram({});\n{body}endmodule", ports.join(", "));
        Self {
            model: Model::compile("diagram", &[Source::new("diagram.v", text)], Engine::Embedded)
                .unwrap(),
            rows: diagram.split(' ').map(|row| row.split_once('=').unwrap()).collect(),
        }
    }

    fn wire(&self, role: &str) -> Wire {
        Wire::bind(&self.model, &format!("p_{role}")).unwrap()
    }

    /// The first cycle in which `sample` fails, and its message.
    fn play(
        &self,
        cycles: usize,
        mut sample: impl FnMut(&Circuit) -> Result<(), String>,
    ) -> Option<(usize, String)> {
        let mut circuit = Circuit::new(&self.model).unwrap();
        (0..cycles).find_map(|cycle| {
            for (wire, levels) in &self.rows {
                let level =
                    levels.chars().nth(cycle).map_or(0, |level| level.to_digit(16).unwrap_or(16));
                circuit.set(self.model.port(&format!("set_{wire}")).unwrap(), level.into());
            }
            circuit.settle().unwrap();
            sample(&circuit).err().map(|message| (cycle, message))
        })
    }
}

#[track_caller]
fn assert_fails(found: Option<(usize, String)>, cycle: usize, words: &str) {
    let (found_cycle, message) = found.unwrap_or_else(|| panic!("the checker missed: {words}"));
    assert!(found_cycle == cycle && message.contains(words), "cycle {found_cycle}: {message}");
}

/// Also returns the number of beats that moved.
fn avalon_st(latency: u32, packets: bool, diagram: &'static str) -> (Option<(usize, String)>, u64) {
    let wires = ["data", "valid", "ready", "startofpacket", "endofpacket", "empty"];
    let diagram = Diagram::new(&wires[..if packets { 6 } else { 3 }], diagram);
    let mut checker =
        StreamChecker::new(&StreamPort::avalon_st(&diagram.model, "p", latency).unwrap());
    (diagram.play(16, |circuit| checker.sample(circuit)), checker.beats())
}

#[test]
fn avalon_st_accepts_what_the_protocol_allows() {
    // A stalled source may change its data, or withdraw.
    assert_eq!(avalon_st(0, false, "valid=11101 ready=00011 data=123x4"), (None, 1));
    // A beat moves in a ready cycle even though ready has fallen since.
    assert_eq!(avalon_st(2, false, "ready=11001000 valid=00110010"), (None, 3));
    assert_eq!(avalon_st(8, false, "ready=1 valid=000000001"), (None, 1));
    assert_eq!(avalon_st(0, false, "data=x1 ready=x1 valid=01"), (None, 1));
    assert_eq!(
        avalon_st(0, true, "valid=11011 ready=11111 startofpacket=11x00 endofpacket=10x01"),
        (None, 4)
    );
}

#[test]
fn avalon_st_rejects_a_broken_source_or_sink() {
    let early = "`p_ready` was low 2 cycles earlier";
    assert_fails(avalon_st(2, false, "ready=11 valid=01").0, 1, early);
    assert_fails(avalon_st(2, false, "ready=11001 valid=00111").0, 4, early);
    assert_fails(avalon_st(1, false, "ready=011 valid=011").0, 1, "was low 1 cycle earlier");
    assert_fails(avalon_st(0, false, "valid=0x").0, 1, "`p_valid` is unknown");
    assert_fails(avalon_st(0, false, "ready=0x").0, 1, "`p_ready` is unknown");
    assert_fails(avalon_st(0, false, "valid=01 data=0x").0, 1, "`p_data` is unknown");
    assert_fails(avalon_st(0, true, "valid=1 endofpacket=x").0, 0, "`p_endofpacket` is unknown");
    assert_fails(avalon_st(0, true, "valid=1 ready=1").0, 0, "is low on beat 1");
    assert_fails(avalon_st(0, true, "valid=11 ready=11 startofpacket=11").0, 1, "has not ended");
    let ends = "valid=11 ready=11 startofpacket=10 endofpacket=01 empty=xx";
    assert_fails(avalon_st(0, true, ends).0, 1, "`p_empty` is unknown");
}

fn axi_stream_diagram(diagram: &'static str) -> (Diagram, StreamChecker) {
    let diagram = Diagram::new(&["tdata", "tvalid", "tready", "tlast", "tkeep"], diagram);
    let checker = StreamChecker::new(&StreamPort::axi_stream(&diagram.model, "p").unwrap());
    (diagram, checker)
}

fn axi_stream(diagram: &'static str) -> (Option<(usize, String)>, u64) {
    let (diagram, mut checker) = axi_stream_diagram(diagram);
    (diagram.play(16, |circuit| checker.sample(circuit)), checker.beats())
}

#[test]
fn axi_stream_accepts_what_the_protocol_allows() {
    assert_eq!(
        axi_stream("tvalid=11101 tready=00101 tdata=555x6 tkeep=fffx7 tlast=000x1"),
        (None, 2)
    );
    // A byte that is not kept may change.
    assert_eq!(axi_stream("tvalid=11 tready=01 tdata=12 tkeep=aa"), (None, 1));
    // Any `tkeep` is legal, and a null byte may be unknown.
    assert_eq!(axi_stream("tvalid=1111 tready=1111 tdata=1x1x tkeep=5050 tlast=0011"), (None, 4));
}

#[test]
fn axi_stream_rejects_a_broken_source() {
    let unstable = "`p_tvalid` fell, or its payload changed, before `p_tready` was high";
    assert_fails(axi_stream("tvalid=10").0, 1, unstable);
    assert_fails(axi_stream("tvalid=111 tready=001 tdata=112 tkeep=fff").0, 2, unstable);
    assert_fails(axi_stream("tvalid=11 tkeep=11 tlast=01").0, 1, unstable);
    assert_fails(axi_stream("tvalid=11 tkeep=13 tlast=11").0, 1, unstable);
    assert_fails(axi_stream("tvalid=1 tdata=x tkeep=1").0, 0, "`p_tdata` is unknown");
    assert_fails(axi_stream("tvalid=1 tready=1 tkeep=x").0, 0, "`p_tkeep` is unknown");
    assert_fails(axi_stream("tvalid=1 tlast=x").0, 0, "`p_tlast` is unknown");

    let (diagram, mut checker) = axi_stream_diagram("tvalid=11");
    assert_fails(
        diagram.play(2, |circuit| checker.sample_in_reset(circuit)),
        1,
        "after a cycle of reset",
    );
}

/// Only a diagram that names one of the optional wires has it.
fn avalon_mm_diagram(diagram: &'static str) -> (Diagram, BusChecker) {
    let wires = "address read readdata readdatavalid write writedata byteenable waitrequest";
    let optional = ["burstcount", "response", "writeresponsevalid"].into_iter();
    let wires =
        wires.split(' ').chain(optional.filter(|wire| diagram.contains(&format!("{wire}="))));
    let diagram = Diagram::new(&Vec::from_iter(wires), diagram);
    let checker = BusChecker::new(&BusPort::avalon_mm(&diagram.model, "p").unwrap());
    (diagram, checker)
}

fn avalon_mm(diagram: &'static str) -> Option<(usize, String)> {
    let (diagram, mut checker) = avalon_mm_diagram(diagram);
    diagram.play(1100, |circuit| checker.sample(circuit))
}

/// The traffic in each cycle of a legal diagram.
fn traffic(diagram: &Diagram, checker: &mut BusChecker) -> Vec<Traffic> {
    let mut cycles = Vec::new();
    assert_eq!(
        diagram.play(16, |circuit| checker.sample(circuit).map(|()| cycles.push(checker.traffic))),
        None
    );
    cycles
}

fn cycles_with<T>(traffic: &[Traffic], part: impl Fn(&Traffic) -> Option<T>) -> Vec<(usize, T)> {
    traffic
        .iter()
        .enumerate()
        .filter_map(|(cycle, traffic)| Some((cycle, part(traffic)?)))
        .collect()
}

#[test]
fn avalon_mm_accepts_what_the_protocol_allows() {
    let (diagram, mut checker) = avalon_mm_diagram(
        "write=11 waitrequest=1 read=0011 address=3345x readdatavalid=000101 readdata=xxx1x2",
    );
    let traffic = traffic(&diagram, &mut checker);
    assert_eq!(cycles_with(&traffic, |cycle| Some(cycle.write?.word)), [(1, 3)]);
    assert_eq!(cycles_with(&traffic, |cycle| Some(cycle.read?.word)), [(2, 4), (3, 5)]);
    assert_eq!(cycles_with(&traffic, |cycle| cycle.readdata), [(3, 1), (5, 2)]);
}

#[test]
fn avalon_mm_rejects_a_broken_host() {
    let changed = "changed or withdrew its command";
    assert_fails(avalon_mm("read=01 write=01"), 1, "are both high");
    assert_fails(avalon_mm("write=10 waitrequest=1"), 1, changed);
    assert_fails(avalon_mm("read=11 waitrequest=1 address=12"), 1, changed);
    assert_fails(avalon_mm("write=11 waitrequest=1 byteenable=11 writedata=12"), 1, changed);
    assert_fails(avalon_mm("write=11 waitrequest=1 byteenable=12"), 1, changed);
    assert_fails(avalon_mm("write=1 address=x"), 0, "`p_address` is unknown");
}

#[test]
fn avalon_mm_checks_bursts() {
    // The later words of a write may pause, and give no address. A byte that is not enabled may be
    // unknown.
    assert_eq!(
        avalon_mm("write=1011 burstcount=3xxx address=4xxx byteenable=1x01 writedata=1xx3"),
        None
    );
    assert_eq!(avalon_mm("read=1 burstcount=3 readdatavalid=01011"), None);
    assert_fails(avalon_mm("read=1 burstcount=2 readdatavalid=0111"), 3, "no earlier read");
    assert_fails(avalon_mm("read=1 burstcount=2 readdatavalid=01"), 1002, "has not answered");
    assert_fails(
        avalon_mm("write=1 read=01 burstcount=31"),
        1,
        "with 2 of its words still to come",
    );
    assert_fails(avalon_mm("read=1 burstcount=0"), 0, "is 0, but a burst has 1 to 8 words");
    assert_fails(avalon_mm("write=1 burstcount=9"), 0, "is 9, but a burst has 1 to 8 words");
    assert_fails(avalon_mm("read=11 waitrequest=1 burstcount=12"), 1, "changed or withdrew");
    assert_fails(avalon_mm("write=1 byteenable=1 writedata=x"), 0, "`p_writedata` is unknown");
}

#[test]
fn avalon_mm_rejects_a_broken_agent() {
    let unrequested = "no earlier read is waiting for data";
    assert_fails(avalon_mm("read=1 readdatavalid=1"), 0, unrequested);
    assert_fails(avalon_mm("read=1 readdatavalid=011"), 2, unrequested);
    assert_fails(avalon_mm("read=11 waitrequest=1 readdatavalid=01"), 1, unrequested);
    assert_fails(avalon_mm("read=1"), 1001, "has not answered a read");
    assert_fails(avalon_mm("read=1 readdatavalid=01 readdata=0x"), 1, "`p_readdata` is unknown");
    assert_fails(avalon_mm("waitrequest=x"), 0, "`p_waitrequest` is unknown");
}

#[test]
fn avalon_mm_reports_each_response() {
    let (diagram, mut checker) = avalon_mm_diagram(
        "write=101 read=01 writeresponsevalid=0100001 readdatavalid=00001 response=x0xx2x3 readdata=xxxxx",
    );
    let traffic = traffic(&diagram, &mut checker);
    assert_eq!(cycles_with(&traffic, |cycle| cycle.write_response), [(1, 0), (6, 3)]);
    assert_eq!(cycles_with(&traffic, |cycle| cycle.read_response), [(4, 2)]);
    assert_eq!(checker.errors(), 2);
    // A burst has one response, and a port may have a code for its reads alone.
    assert_eq!(avalon_mm("write=11 burstcount=2 writeresponsevalid=001"), None);
    assert_eq!(avalon_mm("write=1 read=01 readdatavalid=001 response=xx2"), None);
}

#[test]
fn avalon_mm_rejects_a_broken_response() {
    let unrequested = "no earlier write is waiting for a response";
    assert_fails(avalon_mm("write=1 writeresponsevalid=1"), 0, unrequested);
    assert_fails(avalon_mm("write=1 writeresponsevalid=011"), 2, unrequested);
    assert_fails(avalon_mm("write=11 burstcount=2 writeresponsevalid=01"), 1, unrequested);
    assert_fails(avalon_mm("write=1 writeresponsevalid=0"), 1001, "has not answered a write");
    assert_fails(
        avalon_mm("write=1 writeresponsevalid=01 response=0x"),
        1,
        "`p_response` is unknown",
    );
    let both = "write=1 read=01 writeresponsevalid=001 readdatavalid=001";
    assert_fails(avalon_mm(both), 2, "are both high");
    let overtaking = "read=1 write=01 writeresponsevalid=001";
    assert_fails(avalon_mm(overtaking), 2, "before an earlier read is answered");
}

/// Every wire has four bits, so a word has four bytes.
fn axi4_lite_diagram(diagram: &'static str) -> (Diagram, BusChecker) {
    let wires = "awaddr awprot awvalid awready wdata wstrb wvalid wready bresp bvalid bready \
                 araddr arprot arvalid arready rdata rresp rvalid rready";
    let diagram = Diagram::new(&Vec::from_iter(wires.split(' ')), diagram);
    let checker = BusChecker::new(&BusPort::axi4_lite(&diagram.model, "p").unwrap());
    (diagram, checker)
}

fn axi4_lite(diagram: &'static str) -> Option<(usize, String)> {
    let (diagram, mut checker) = axi4_lite_diagram(diagram);
    diagram.play(1100, |circuit| checker.sample(circuit))
}

#[test]
fn axi4_lite_pairs_addresses_and_data_in_either_order() {
    let (diagram, mut checker) = axi4_lite_diagram(
        "awvalid=100001 awready=111111 awaddr=4xxxx8 wvalid=00111 wready=00101 wdata=xx577 wstrb=xxf33 \
         bvalid=0001101 bready=0000101 bresp=xxx00x2 \
         arvalid=011 arready=001 araddr=xdd rvalid=00011 rready=00001 rdata=xxx99",
    );
    let traffic = traffic(&diagram, &mut checker);
    let command = |word, byteenable, writedata| Command { word, byteenable, writedata };
    let writes = [(2, command(1, 0xf, Some(5))), (5, command(2, 0x3, Some(7)))];
    assert_eq!(cycles_with(&traffic, |cycle| cycle.write), writes);
    assert_eq!(cycles_with(&traffic, |cycle| cycle.read), [(2, command(3, 0xe, None))]);
    assert_eq!(cycles_with(&traffic, |cycle| cycle.readdata), [(4, 9)]);
    assert_eq!(cycles_with(&traffic, |cycle| cycle.has_error().then_some(())), [(6, ())]);
}

#[test]
fn axi4_lite_rejects_a_broken_host() {
    assert_fails(axi4_lite("awvalid=10"), 1, "`p_awvalid` fell");
    assert_fails(axi4_lite("awvalid=11 awaddr=04"), 1, "before `p_awready` was high");
    assert_fails(axi4_lite("wvalid=11 wstrb=13"), 1, "before `p_wready` was high");
    assert_fails(axi4_lite("arvalid=11 arprot=01"), 1, "before `p_arready` was high");
    assert_fails(axi4_lite("wvalid=1 wdata=x"), 0, "`p_wdata` is unknown");
}

#[test]
fn axi4_lite_rejects_a_broken_agent() {
    let unrequested = "no earlier request is waiting";
    assert_fails(axi4_lite("awvalid=1 awready=1 wvalid=1 wready=1 bvalid=1"), 0, unrequested);
    assert_fails(axi4_lite("awvalid=1 awready=1 bvalid=01"), 1, unrequested);
    assert_fails(axi4_lite("wvalid=1 wready=1 bvalid=01"), 1, unrequested);
    assert_fails(axi4_lite("arvalid=1 arready=1 rvalid=011 rready=011"), 2, unrequested);
    assert_fails(
        axi4_lite("awvalid=1 awready=1 wvalid=1 wready=1 bvalid=01"),
        2,
        "`p_bvalid` fell",
    );
    assert_fails(
        axi4_lite("arvalid=1 arready=1 rvalid=011 rdata=012"),
        2,
        "before `p_rready` was high",
    );
    assert_fails(axi4_lite("arvalid=1 arready=1"), 1000, "`p_rvalid` has not answered");
    assert_fails(
        axi4_lite("awvalid=1 awready=1 wvalid=01 wready=01"),
        1001,
        "`p_bvalid` has not answered",
    );
    assert_fails(axi4_lite("arready=x"), 0, "`p_arready` is unknown");

    let (diagram, mut checker) = axi4_lite_diagram("rvalid=11");
    assert_fails(
        diagram.play(2, |circuit| checker.sample_in_reset(circuit)),
        1,
        "after a cycle of reset",
    );
}

fn kernel(diagram: &'static str) -> Option<(usize, String)> {
    let diagram = Diagram::new(&["resetn", "start", "done", "arg"], diagram);
    let [reset, start, done, arg] =
        ["resetn", "start", "done", "arg"].map(|role| diagram.wire(role));
    let mut checker = KernelChecker::new(KernelPorts {
        reset,
        run: Some(RunPorts { start, done }),
        handshake: None,
        inputs: vec![Input { wire: arg, is_captured: true }],
    });
    diagram.play(4, |circuit| checker.sample(circuit))
}

#[test]
fn the_kernel_checker_checks_both_sides() {
    assert_eq!(kernel("resetn=1111 start=1100 done=1010 arg=1223"), None);
    assert_fails(kernel("resetn=1111 done=01"), 1, "no run is under way");
    assert_fails(kernel("resetn=1111 start=1 done=011"), 2, "no run is under way");
    assert_fails(kernel("resetn=1111 start=1 done=0x"), 1, "`p_done` is unknown");
    assert_fails(kernel("resetn=1111 start=11 done=01"), 1, "before the previous run is done");
    assert_fails(kernel("resetn=1111 start=1 done=001 arg=112"), 2, "changed during a run");
    assert_fails(kernel("resetn=10"), 1, "not in reset");
}

/// `go` and `end` are the shell's own `start` and `done`. Also returns the cycles with results.
fn handshake(diagram: &'static str) -> (Option<(usize, String)>, Vec<usize>) {
    let is_busy = diagram.contains("busy=");
    let roles = ["resetn", "go", "end", "start", "busy", "done", "ready", "idle"];
    let mut diagram = Diagram::new(&roles, diagram);
    diagram.rows.push(("resetn", "11111111"));
    let [reset, go, end, start, busy, done, ready, idle] = roles.map(|role| diagram.wire(role));
    let mut checker = KernelChecker::new(KernelPorts {
        reset,
        run: Some(RunPorts { start: go, done: end }),
        handshake: Some(match is_busy {
            true => HandshakePorts::Busy { start, busy },
            false => HandshakePorts::ApCtrlHs { start, done, ready, idle },
        }),
        inputs: Vec::new(),
    });
    let mut has_results = Vec::new();
    let failure = diagram
        .play(8, |circuit| checker.sample(circuit).map(|()| has_results.push(checker.has_results)));
    (failure, (0..has_results.len()).filter(|&cycle| has_results[cycle]).collect())
}

#[test]
fn busy_may_be_anything_outside_a_run() {
    assert_eq!(handshake("go=01 start=01 busy=xx110x1 end=00001"), (None, vec![4]));
    assert_eq!(handshake("go=0101 start=0101 busy=01011 end=001001"), (None, vec![2, 5]));
    // It has risen with no run before, so this rise says nothing about the run that was too short.
    assert_eq!(handshake("go=0001 start=0001 busy=0100001 end=00001"), (None, vec![4]));
}

#[test]
fn a_broken_busy_handshake_is_rejected() {
    assert_fails(handshake("go=1 start=1 busy=001 end=01").0, 2, "rises 2 cycles after `start`");
    assert_fails(handshake("go=1 start=1 busy=100001 end=01").0, 5, "rises 5 cycles after");
    assert_fails(handshake("go=101 start=101 busy=0011 end=01").0, 3, "after a second `start`");
    assert_fails(handshake("go=1 start=1 busy=01x").0, 2, "`p_busy` is unknown");
    assert_fails(handshake("go=1 start=01 busy=01").0, 0, "`p_start` is low");
    assert_fails(handshake("go=1 start=1 busy=0 end=1").0, 0, "`p_end` is high");
    assert_fails(handshake("go=1 start=1 busy=01 end=0001").0, 2, "`p_end` is low");
}

#[test]
fn ap_ready_may_come_before_with_or_after_ap_done() {
    assert_eq!(handshake("go=01 start=01 ready=x1x done=x1x idle=xxx end=01"), (None, vec![1]));
    assert_eq!(handshake("go=1 start=11 ready=01xx done=x001 end=0001"), (None, vec![3]));
    assert_eq!(handshake("go=1 start=1111 ready=0001 done=001 end=0001"), (None, vec![2]));
    // The `ap_done` of an idle block, which takes a while to notice its start.
    let idle = "go=01 start=01111 ready=00001 done=1110111 idle=1110011 end=00001";
    assert_eq!(handshake(idle), (None, vec![4]));
}

#[test]
fn a_broken_ap_ctrl_hs_handshake_is_rejected() {
    assert_fails(handshake("go=1 start=1 ready=001").0, 1, "`p_start` is low");
    assert_fails(handshake("go=1 start=11 ready=1").0, 1, "`p_start` is high");
    assert_fails(handshake("go=1 start=11 ready=0x").0, 1, "`p_ready` is unknown");
    assert_fails(handshake("go=1 start=1 ready=1 done=0x").0, 1, "`p_done` is unknown");
    assert_fails(handshake("go=1 start=11 done=01 idle=0x").0, 1, "`p_idle` is unknown");
    assert_fails(handshake("go=1 start=11 done=01 end=01").0, 1, "`p_end` is high");
    assert_fails(handshake("go=1 start=1111 done=0101").0, 3, "rises twice in one run");
    let stale = "go=01 start=01 ready=01 done=11001 end=01";
    assert_fails(handshake(stale).0, 4, "it was still high from before `ap_start`");
}
