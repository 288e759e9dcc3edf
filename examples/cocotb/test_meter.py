"""Accesses arguments and globals over AXI4-Lite, with cocotbext-axi's manager."""

import random

import cocotb
from cocotb.triggers import ClockCycles
from cocotb_bus.drivers.avalon import AvalonST as StreamDriver
from cocotb_bus.monitors.avalon import AvalonST as StreamMonitor
from cocotbext.axi import AxiResp

from axi_host import stalling_host
from bench import STATUS, VERSION_5, Dut, stall_at_random, start

GAIN = 0x108
PEAK = 0x110


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def reads_overlap_writes_of_single_bytes(dut: Dut) -> None:
    host = stalling_host(dut)
    dut.samples_in_valid.value = 0
    await start(dut)

    expected = bytearray(2)
    for _ in range(50):
        status = cocotb.start_soon(host.read_dword(STATUS))
        lane = random.randrange(2)
        expected[lane] = random.randrange(256)
        assert (await host.write(PEAK + lane, expected[lane : lane + 1])).resp == AxiResp.OKAY
        assert await status == VERSION_5
        assert (await host.read(PEAK, 2)).data == expected


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def the_kernel_and_the_host_share_globals(dut: Dut) -> None:
    beats: list[bytes] = []
    host = stalling_host(dut)
    source = StreamDriver(dut, "samples_in", dut.clock)
    await start(dut)
    StreamMonitor(dut, "scaled_out", dut.clock, callback=beats.append)
    stall_at_random(dut, dut.scaled_out_ready)

    assert await host.read_byte(GAIN) == 16
    await host.write_byte(GAIN, 40)
    samples = [random.randrange(4096) for _ in range(100)]
    for sample in samples:
        await source.send(sample)
    await ClockCycles(dut.clock, 50)

    scaled = [sample * 40 // 16 for sample in samples]
    assert [int.from_bytes(beat, "big") for beat in beats] == scaled
    assert await host.read_word(PEAK) == max(scaled)
