"""Amaranth's FIFOs, with the ports of a shell that has one `u32` pipe, `p`."""

from pathlib import Path

from amaranth.back import verilog
from amaranth.hdl import ClockDomain, Module, Signal
from amaranth.lib import fifo

from synthesis import Verilog


def write(class_name: str, depth: int, folder: Path) -> Verilog:
    module = Module()
    module.domains.sync = domain = ClockDomain()
    module.submodules.queue = queue = getattr(fifo, class_name)(width=32, depth=depth)
    ports = {
        "clock": domain.clk,
        "resetn": Signal(),
        "p_in_data": queue.w_data,
        "p_in_valid": queue.w_en,
        "p_in_ready": queue.w_rdy,
        "p_out_data": queue.r_data,
        "p_out_valid": queue.r_rdy,
        "p_out_ready": queue.r_en,
    }
    module.d.comb += domain.rst.eq(~ports["resetn"])
    named = [(name, signal, None) for name, signal in ports.items()]
    file = folder / "peer.v"
    file.write_text(verilog.convert(module, name="peer", ports=named, emit_src=False))
    return Verilog("peer", file, "clock")
