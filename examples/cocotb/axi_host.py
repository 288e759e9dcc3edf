"""An AXI4-Lite host for the control registers."""

from cocotbext.axi import AxiLiteBus, AxiLiteMaster

from bench import Dut, stalls


def stalling_host(dut: Dut) -> AxiLiteMaster:
    """Each of its five channels stalls by itself, so addresses and data come in either order."""
    bus = AxiLiteBus.from_prefix(dut, "csr_axil")
    host = AxiLiteMaster(bus, dut.clock, dut.resetn, reset_active_level=False)
    writes, reads = host.write_if, host.read_if
    for channel in (writes.aw_channel, writes.w_channel, writes.b_channel):
        channel.set_pause_generator(stalls())
    for channel in (reads.ar_channel, reads.r_channel):
        channel.set_pause_generator(stalls())
    return host
