"""Drives core.yaml. The clients in the other languages make the same calls."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import core
import link


class Bus:
    """The link, with failures that can be turned on."""

    def __init__(self) -> None:
        self.is_gone = False
        self.fails_writes = False

    def read32(self, address: int) -> int:
        return 0xFFFFFFFF if self.is_gone else link.read32(address)

    def write32(self, address: int, value: int) -> None:
        if self.fails_writes:
            raise OSError("the write failed")
        link.write32(address, value)

    def connect(self) -> core.Driver:
        return core.Driver(
            self.read32, self.write32, timeout=None, keep_waiting=lambda polls: polls < 60
        )


def step(name: str) -> None:
    print("step", name)


@contextmanager
def raises(error: type[Exception]) -> Iterator[None]:
    try:
        yield
    except error:
        return
    raise AssertionError(f"no {error.__name__}")


def mix_args(factor: int = -3) -> core.MixArgs:
    return {
        "flag": True,
        "type": factor,
        "bias": 0x0102030405060708,
        "self_": -1.5,
        "class_": -2,
        "wide": -(1 << 202) + 0x55,
        "ratio": 0.1,
        "buffer": 0xFEDCBA9876543210,
    }


def finish_run(driver: core.Driver, word: int, factor: int) -> None:
    driver.write_pipe_words(word)
    assert driver.read_pipe_sums() == word * factor + 0x0102030405060708


def launches(driver: core.Driver) -> None:
    step("out_of_range")
    too_wide = mix_args()
    too_wide["wide"] = 1 << 202
    for args in [mix_args(4096), mix_args(-4097), too_wide]:
        with raises(ValueError):
            driver.launch_mix(**args)
    with raises(ValueError):
        driver.write_pipe_level(1 << 40)
    with raises(ValueError):
        driver.write_pipe_level(-1)
    with raises(ValueError):
        driver.write_global_gain(1e39)
    with raises(TypeError):
        driver.write_global_trim(1.5)  # type: ignore[arg-type]

    for name, factor in [("first launch", -3), ("same launch", -3), ("changed launch", 4095)]:
        step(name)
        driver.launch_mix(**mix_args(factor))
        step("run")
        assert driver.read_args_mix() == mix_args(factor)
        finish_run(driver, -(1 << 32), factor)
        assert driver.wait_mix() == 1

    step("queue")
    queued = 0
    with raises(TimeoutError):
        while True:
            driver.launch_mix(**mix_args(queued + 1))
            queued += 1
    with raises(TimeoutError):
        driver.wait_mix()
    for run in range(queued):
        finish_run(driver, 10, run + 1)
    assert driver.wait_mix() == queued
    assert driver.wait_mix() == 0
    step(f"{queued} queued")


def pipes(driver: core.Driver) -> None:
    step("tries")
    assert driver.try_read_pipe_sums() is None
    assert driver.try_write_pipe_words(7)
    assert not driver.try_write_pipe_words(8)
    step("blocked")
    with raises(TimeoutError):
        driver.read_pipe_sums()
    with raises(TimeoutError):
        driver.write_pipe_words(8)
    driver.set_args_mix(**mix_args(2))
    driver.start_mix()
    assert driver.wait_mix() == 1
    assert driver.try_read_pipe_sums() == 14 + 0x0102030405060708

    step("no control")
    driver.set_args_tap(step=5)
    driver.set_args_fed(count=0xBEEF)
    driver.write_pipe_level(0x12FFFFFFFF)
    step("latest")
    assert driver.read_args_fed() == {"count": 0xBEEF}
    assert driver.read_pipe_raised() == 0x1300000004
    step("every word")
    for phase in [1, 2]:
        driver.set_args_dial(phase=phase)


def unbuffered_runs(driver: core.Driver) -> None:
    step("range")
    with raises(ValueError):
        driver.set_ndrange_direct([12], [5])
    with raises(ValueError):
        driver.set_ndrange_direct([1 << 16] * 2, [1 << 16] * 2)
    driver.set_ndrange_direct([12, 10], [4, 2], [0x70, 0x90])
    step("far range")
    try:
        driver.set_ndrange_direct([12, 10], [4, 2], [0x70, 0x100000090])
    except ValueError:
        step("too far")
    step("many runs")
    for cycles in range(20, 25):
        driver.launch_direct(cycles=cycles)
    assert driver.wait_direct() == 5
    assert driver.read_pipe_spent() == 110


def shared_registers(driver: core.Driver) -> None:
    step("globals")
    assert driver.read_global_trim() == -2
    assert driver.read_global_gain() == 1.5
    driver.write_global_trim(-1024)
    driver.write_global_gain(float("-inf"))
    assert driver.read_global_trim() == -1024
    assert driver.read_global_gain() == float("-inf")
    step("table")
    table = int.from_bytes(bytes(index % 251 for index in range(1024)), "little")
    driver.write_global_table(table)
    step("table again")
    assert driver.read_global_table() == table


def failures(driver: core.Driver, bus: Bus) -> None:
    step("failures")
    bus.is_gone = True
    with raises(core.VersionError):
        driver.wait_mix()
    with raises(core.FlagError):
        driver.read_pipe_sums()
    bus.is_gone, bus.fails_writes = False, True
    with raises(OSError):
        driver.set_args_tap(step=6)
    bus.fails_writes = False
    step("retry")
    driver.set_args_tap(step=5)

    step("reconnect")
    driver.launch_direct(cycles=4)
    while driver.read_pipe_spent() != 114:
        pass
    later = bus.connect()
    later.launch_direct(cycles=5)
    assert later.wait_direct() == 2


def main() -> None:
    bus = Bus()
    step("connect")
    try:
        driver = bus.connect()
    except core.VersionError:
        step("wrong version")
        return
    except core.LayoutError:
        step("wrong layout")
        return
    launches(driver)
    pipes(driver)
    unbuffered_runs(driver)
    shared_registers(driver)
    failures(driver, bus)

    step("last")
    driver = bus.connect()
    if "board" in sys.argv:
        driver.launch_mix(**mix_args())
        driver.launch_direct(cycles=1)
        driver.launch_direct(cycles=1)
        driver.reset()  # type: ignore[attr-defined]
        assert driver.wait_direct() == 0
        assert driver.wait_mix() == 0
        assert driver.read_global_trim() == -2
        assert driver.read_args_mix() == mix_args()
    else:
        driver.write_pipe_mailbox(False)
        assert driver.read_pipe_mailbox() is False
    driver.timeout, driver.keep_waiting = 0, None
    with raises(TimeoutError):
        driver.read_pipe_sums()


main()
