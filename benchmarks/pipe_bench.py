"""cocotb tests of a pipe `p`. Each leaves its one figure in a file, for icarus.py."""

import random
import time
from pathlib import Path

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge
from cocotb.utils import get_sim_time
from cocotb_bus.drivers.avalon import AvalonST as StreamDriver
from cocotb_bus.monitors.avalon import AvalonST as StreamMonitor

from bench import Dut, bursts, stall_at_random, start

FIGURE = Path("figure.txt")
BEATS = 20_000
CYCLE_NS = 10


@cocotb.test(timeout_time=1, timeout_unit="us")
async def latency(dut: Dut) -> None:
    """Cycles from the edge at which a beat enters an empty pipe to that at which it leaves."""
    beat = random.getrandbits(32)
    dut.p_in_valid.value, dut.p_in_data.value, dut.p_out_ready.value = 0, beat, 1
    await start(dut)
    await ClockCycles(dut.clock, 4)
    dut.p_in_valid.value = 1
    await RisingEdge(dut.clock)
    assert dut.p_in_ready.value == 1
    dut.p_in_valid.value = 0
    cycles = 0
    while dut.p_out_valid.value != 1:
        await RisingEdge(dut.clock)
        cycles += 1
    assert dut.p_out_data.value == beat
    FIGURE.write_text(str(cycles))


@cocotb.test(timeout_time=10, timeout_unit="us")
async def throughput(dut: Dut) -> None:
    """Beats a cycle, when neither side stalls."""
    dut.p_in_valid.value, dut.p_in_data.value, dut.p_out_ready.value = 1, 0, 1
    await start(dut)
    await ClockCycles(dut.clock, 10)
    beats, cycles = 0, 600
    for _ in range(cycles):
        await RisingEdge(dut.clock)
        beats += int(dut.p_out_valid.value)
    FIGURE.write_text(str(beats / cycles))


@cocotb.test(timeout_time=10, timeout_unit="ms")
async def cycles_per_second(dut: Dut) -> None:
    """With random stalls on both sides, and every beat checked."""
    sent = [random.getrandbits(32) for _ in range(BEATS)]
    received: list[bytes] = []
    source = StreamDriver(dut, "p_in", dut.clock, valid_generator=bursts())
    StreamMonitor(dut, "p_out", dut.clock, callback=received.append)
    stall_at_random(dut, dut.p_out_ready)
    await start(dut)

    began, began_ns = time.perf_counter(), get_sim_time("ns")
    for beat in sent:
        source.append(beat)
    while len(received) < BEATS:
        await ClockCycles(dut.clock, 100)
    seconds, cycles = time.perf_counter() - began, (get_sim_time("ns") - began_ns) / CYCLE_NS
    assert [int.from_bytes(beat, "big") for beat in received] == sent
    FIGURE.write_text(str(cycles / seconds))
