"""Runs a test of pipe_bench.py on Icarus."""

import tempfile
from pathlib import Path

from cocotb_tools.runner import get_runner


def figure(test: str, top: str, files: list[Path]) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        log, result = Path(scratch, "log.txt"), Path(scratch, "figure.txt")
        icarus = get_runner("icarus")
        icarus.build(sources=files, hdl_toplevel=top, build_dir=scratch, timescale=("1ns", "1ps"))
        icarus.test("pipe_bench", hdl_toplevel=top, test_filter=test, seed=1, log_file=log)
        if not result.exists():
            raise RuntimeError(f"`{test}` failed on {top}:\n{log.read_text()}")
        return float(result.read_text())
