"""Sends frames from AXI4-Stream to Avalon-ST, loops them back, and takes them as AXI4-Stream."""

import random

import cocotb
from cocotb_bus.monitors.avalon import AvalonSTPkts
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource

from bench import Dut, stalls, start


class LatentMonitor(AvalonSTPkts):  # type: ignore[misc]  # cocotb-bus has no types.
    """Above ready latency 0, every valid beat moves, whatever ready is in that cycle."""

    _optional_signals = ("empty",)


async def wire(source: Dut, target: Dut) -> None:
    while True:
        target.value = source.value
        await source.value_change


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def frames_of_every_length_come_back(dut: Dut) -> None:
    reset = {"reset": dut.resetn, "reset_active_level": False}
    source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.clock, **reset)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.clock, **reset)
    source.set_pause_generator(stalls())
    on_avalon: list[bytes] = []
    LatentMonitor(dut, "mac_tx", dut.clock, reset_n=dut.resetn, callback=on_avalon.append)
    for role in ("data", "valid", "startofpacket", "endofpacket", "empty"):
        cocotb.start_soon(wire(dut[f"mac_tx_{role}"], dut[f"mac_rx_{role}"]))
    cocotb.start_soon(wire(dut.mac_rx_ready, dut.mac_tx_ready))
    sink.pause = True
    await start(dut)

    frames = [random.randbytes(length) for length in [*range(1, 25), 1518, 1518]]
    for frame in frames:
        await source.send(frame)
    # The sink waits until the FIFO is full, so backpressure goes all the way round.
    await dut.mac_rx_ready.rising_edge
    await dut.mac_rx_ready.falling_edge
    sink.set_pause_generator(stalls())

    for frame in frames:
        assert (await sink.recv()).tdata == frame
    assert on_avalon == frames
