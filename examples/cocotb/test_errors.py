"""Checks the responses under `errors: true`, with cocotbext-axi's manager."""

import cocotb
from cocotbext.axi import AxiResp

from axi_host import stalling_host
from bench import ARGUMENTS, START, STATUS, Dut, start

GAIN = ARGUMENTS
GAP = ARGUMENTS + 4
LIMIT = ARGUMENTS + 9
SUM = ARGUMENTS + 16


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def a_read_is_refused_only_if_it_touches_no_register(dut: Dut) -> None:
    host = stalling_host(dut)
    await start(dut)

    for address in (STATUS, START, GAIN, LIMIT, SUM):
        assert (await host.read(address, 1)).resp == AxiResp.OKAY
    for address in (0x40, GAP, SUM + 4):
        assert (await host.read(address, 4)).resp == AxiResp.SLVERR
    assert await host.read_dword(GAIN) == 0x1234


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def a_write_is_refused_unless_it_touches_a_writable_byte(dut: Dut) -> None:
    host = stalling_host(dut)
    await start(dut)

    for address in (STATUS, GAIN + 2, GAP, LIMIT - 1, LIMIT + 1, SUM):
        assert (await host.write(address, b"\xff")).resp == AxiResp.SLVERR
    assert (await host.write(LIMIT - 1, b"\x01\x02\x03\x04")).resp == AxiResp.OKAY
    assert await host.read_dwords(GAIN, 3) == [0x1234, 0, 0x0200]


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def reads_and_writes_that_overlap_keep_their_own_responses(dut: Dut) -> None:
    host = stalling_host(dut)
    await start(dut)

    responses = {GAIN: AxiResp.OKAY, GAP: AxiResp.SLVERR}
    for read, written in [(GAIN, GAP), (GAP, GAIN)] * 25:
        reading = cocotb.start_soon(host.read(read, 4))
        assert (await host.write(written, bytes(4))).resp == responses[written]
        assert (await reading).resp == responses[read]
