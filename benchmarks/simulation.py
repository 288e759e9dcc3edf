"""The speed of the 16-deep pipe's self-test against cocotb-bus, its memory, and what is rebuilt."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

import icarus
import timing
from programs import SPECS, cragen, generate_rtl
from tables import table

SPEC = SPECS / "pipe_16.yaml"
SELF_TESTS = [("embedded", 1_000_000), ("verilator", 1_000_000), ("verilator", 10_000_000)]


def rebuilds(scratch: Path, cache: Path) -> str:
    def cached() -> set[tuple[Path, int]]:
        # Each use changes a file's time, and only a build replaces it.
        return {(file, file.stat().st_ino) for file in cache.rglob("*.so")}

    def simulate(label: str, data: list[int]) -> list[object]:
        steps = [{step: {"pipe": "p", "data": data}} for step in ("send", "expect")]
        tests = json.dumps([{"name": "passes", "steps": steps}])
        spec = scratch / "tested.yaml"
        spec.write_text(f"{SPEC.read_text()}tests: {tests}\n")
        before = cached()
        cost = timing.measure(cragen(), "sim", spec, "--engine=verilator")
        return [label, len(cached() - before), f"{cost.seconds:.2f}"]

    rows = [simulate("With an empty cache", [1]), simulate("After a change to the tests", [2, 3])]
    return table("Rebuilds", ["`sim --engine verilator`", "Models built", "Seconds"], rows)


def speeds(scratch: Path) -> str:
    rtl = generate_rtl(SPEC, scratch / "generated")
    peer = icarus.figure("cycles_per_second", SPEC.stem, rtl)
    rows = [["cocotb-bus on Icarus", "", f"{peer:,.0f}", "1", ""]]
    for engine, length in SELF_TESTS:
        junit = scratch / "junit.xml"
        options = [f"--engine={engine}", f"--cycles={length}", "--json", f"--junit={junit}"]
        cost = timing.measure(cragen(), "sim", SPEC, *options)
        cycles = json.loads(cost.printed)["specs"][0]["self_test"]["cycles"]
        # The self-test's own time, which like the peer's leaves out compiling and loading.
        (case,) = ElementTree.parse(junit).iter("testcase")
        rate = cycles / float(case.attrib["time"])
        figures = [f"{length:,}", f"{rate:,.0f}", f"{rate / peer:.1f}", f"{cost.peak_mib:.1f}"]
        rows.append([f"**cragen**, `--engine {engine}`", *figures])
    headings = ["Bench", "`--cycles`", "Cycles a second", "Times cocotb-bus", "Peak MiB"]
    return table("Simulation", headings, rows)


def report(scratch: Path) -> str:
    cache = scratch / "cache"
    os.environ["CRAGEN_CACHE_DIR"] = str(cache)
    # First, so that the C++ compiler's memory is not taken for the simulation's.
    built = rebuilds(scratch, cache)
    return f"{speeds(scratch)}\n{built}"
