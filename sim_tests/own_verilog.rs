//! cragen's bus models and checkers on Verilog that it did not write, with no spec at all.

use cragen::sim::attach::{
    BusChecker, BusHost, BusPort, Harness, Memory, StreamChecker, StreamPort, StreamSink,
    StreamSource,
};
use cragen::sim::{Engine, Error, Model, Source};

/// An AXI4-Stream register slice, with its own naming style and an active-high reset.
const SLICE: &str = "
module slice (
  input clk, input rst,
  input      [15:0] s_axis_tdata, input      [1:0] s_axis_tkeep, input      s_axis_tlast,
  input      s_axis_tvalid, output s_axis_tready,
  output reg [15:0] m_axis_tdata, output reg [1:0] m_axis_tkeep, output reg m_axis_tlast,
  output reg m_axis_tvalid, input m_axis_tready
);
  assign s_axis_tready = !m_axis_tvalid || m_axis_tready;
  always @(posedge clk) begin
    if (s_axis_tready) {m_axis_tdata, m_axis_tkeep, m_axis_tlast} <= {s_axis_tdata, s_axis_tkeep, s_axis_tlast};
    m_axis_tvalid <= !rst && (s_axis_tready ? s_axis_tvalid : 1'b1);
  end
endmodule";

fn pass_a_packet(verilog: &str) -> Result<(), Error> {
    let model = Model::compile("slice", &[Source::new("slice.v", verilog)], Engine::Embedded)?;
    let (input, output) =
        (StreamPort::axi_stream(&model, "s_axis")?, StreamPort::axi_stream(&model, "m_axis")?);
    let (mut source, mut sink) = (StreamSource::new(&input)?, StreamSink::new(&output)?);
    let mut checker = StreamChecker::new(&output);
    let mut harness = Harness::with_ports(&model, "clk", "rst", true)?;
    harness.reset(&mut [&mut checker, &mut source, &mut sink])?;

    sink.set_rate(0.3);
    source.send_packet(0..50, 1)?;
    harness.run(500, &mut [&mut checker, &mut source, &mut sink])?;

    let beats = Vec::from_iter(std::iter::from_fn(|| sink.take()));
    assert!(beats.iter().map(|beat| beat.value.to_u64()).eq((0..50).map(Some)));
    assert!(beats[0].start_of_packet && beats[49].end_of_packet && beats[49].empty == 1);
    assert_eq!((source.pending(), checker.beats()), (0, 50));
    Ok(())
}

#[test]
fn a_register_slice_passes_a_packet() -> Result<(), Error> {
    pass_a_packet(SLICE)
}

#[test]
fn the_checker_catches_a_slice_that_lets_a_stalled_beat_change() {
    let error = pass_a_packet(&SLICE.replace("if (s_axis_tready) {", "{")).unwrap_err().to_string();
    assert!(error.contains("its payload changed, before `m_axis_tready` was high"), "{error}");
}

#[test]
fn a_stream_without_valid_or_ready_must_be_declared_as_such() -> Result<(), Error> {
    let text = "module counter(input clock, input resetn, output reg [7:0] n_data, input n_ready);
                  always @(posedge clock) n_data <= resetn ? n_data + n_ready : 8'd0;
                endmodule";
    let model = Model::compile("counter", &[Source::new("counter.v", text)], Engine::Embedded)?;
    assert!(
        StreamPort::avalon_st(&model, "n", 0)
            .unwrap_err()
            .to_string()
            .contains("no port `n_valid`")
    );
    let mut sink = StreamSink::new(&StreamPort::with_any_handshake(&model, "n", 0)?)?;
    let mut harness = Harness::new(&model)?;
    harness.reset(&mut [&mut sink])?;
    harness.run(50, &mut [&mut sink])?;
    assert!((0..20).all(|count| sink.take().is_some_and(|beat| beat.value == count.into())));
    Ok(())
}

/// Turns a word-addressed Avalon-MM agent into a byte-addressed host.
const WINDOW: &str = "
module window (
  input clock, input resetn,
  input  [7:0]  s_address, input  s_read, input  s_write, input  [31:0] s_writedata, input  [3:0] s_byteenable,
  output [31:0] s_readdata, output s_readdatavalid, output s_waitrequest,
  output [15:0] m_address, output m_read, output m_write, output [31:0] m_writedata, output [3:0] m_byteenable,
  input  [31:0] m_readdata, input  m_readdatavalid, input  m_waitrequest
);
  assign m_address = {6'd1, s_address, 2'd0};
  assign {m_read, m_write, m_writedata, m_byteenable} = {s_read, s_write, s_writedata, s_byteenable};
  assign {s_readdata, s_readdatavalid, s_waitrequest} = {m_readdata, m_readdatavalid, m_waitrequest};
endmodule";

#[test]
fn a_host_reaches_a_memory_through_a_bridge() -> Result<(), Error> {
    let model = Model::compile("window", &[Source::new("window.v", WINDOW)], Engine::Embedded)?;
    let (agent, far) = (BusPort::avalon_mm(&model, "s")?, BusPort::avalon_mm(&model, "m")?);
    let (mut host, mut memory, mut checker) =
        (BusHost::new(&agent)?, Memory::new(&far)?, BusChecker::new(&far));
    assert!(Memory::new(&agent).is_err() && BusHost::new(&far).is_err());
    let mut harness = Harness::new(&model)?;
    assert!(harness.run(1, &mut []).is_err());
    harness.reset(&mut [&mut checker, &mut host, &mut memory])?;

    memory.set_read_latency(20..=30);
    memory.write(0x404, &[1, 2, 3, 4]);
    host.read(1)?;
    host.write_bytes(1, 0xaabb_ccdd, 0b0110)?;
    assert!(host.read(0x100).is_err() && host.write(0, 1 << 32).is_err());
    host.read(1)?;
    harness.run(20, &mut [&mut checker, &mut host, &mut memory])?;
    assert_eq!(host.take_readdata(), None);
    while host.pending() > 0 {
        harness.run(1, &mut [&mut checker, &mut host, &mut memory])?;
    }

    assert_eq!(
        [host.take_readdata(), host.take_readdata()],
        [Some(0x0403_0201), Some(0x04bb_cc01)]
    );
    assert_eq!((checker.reads(), checker.writes()), (2, 1));
    Ok(())
}
