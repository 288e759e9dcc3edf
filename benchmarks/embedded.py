"""The embedded engine: its speed on three CPUs against Icarus, and its time from edit to result."""

import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from programs import HERE, Word, cragen, run
from tables import table

BENCHES = HERE.parent / "tests/engine/cpus"
EXAMPLES = HERE.parent / "specs"
RUNS = 3
EDITS = 10


@dataclass(frozen=True)
class Cpu:
    name: str
    # Paths within its package.
    pattern: str
    # A few seconds' worth on Icarus.
    cycles: int

    def files(self) -> list[Path]:
        bench = self.name.lower()
        package = Path(import_module(f"pythondata_cpu_{bench}").data_location)
        return [*sorted(package.glob(self.pattern)), BENCHES / "memory.v", BENCHES / f"{bench}.v"]


CPUS = [
    Cpu("PicoRV32", "picorv32.v", 100_000),
    Cpu("SERV", "rtl/*.v", 150_000),
    Cpu("VexRiscv", "VexRiscv.v", 15_000),
]


def timed(*command: Word) -> tuple[float, str]:
    began = time.perf_counter()
    printed = run(*command)
    return time.perf_counter() - began, printed


def speed(cpu: Cpu, scratch: Path) -> list[str]:
    files, compiled = cpu.files(), scratch / "bench.vvp"
    run("iverilog", "-s", "icarus", "-o", compiled, *files, "icarus.v", folder=BENCHES)
    run_bench = os.environ.get("RUN_BENCH", "run_bench")
    loading, icarus, compiling, embedded = [], [], [], []
    # Interleaved, so that other load on the machine slows both.
    for _ in range(RUNS):
        loading.append(timed("vvp", compiled, "+cycles=0")[0])
        seconds, checksum = timed("vvp", compiled, f"+cycles={cpu.cycles}")
        icarus.append(seconds)
        ours = json.loads(run(run_bench, str(cpu.cycles), *files))
        if ours["checksum"] != checksum.strip():
            sys.exit(f"error: {cpu.name} gives {ours['checksum']}, but on Icarus {checksum}")
        compiling.append(ours["compile_seconds"])
        embedded.append(ours["run_seconds"])
    peer = cpu.cycles / (min(icarus) - min(loading))
    rate = cpu.cycles / min(embedded)
    return [cpu.name, f"{peer:,.0f}", f"{rate:,.0f}", f"{rate / peer:.1f}", f"{min(compiling):.2f}"]


def speeds(scratch: Path) -> str:
    rates = ["Icarus, cycles a second", "**cragen**, cycles a second", "Times Icarus"]
    rows = [speed(cpu, scratch) for cpu in CPUS]
    return table("CPUs", ["CPU", *rates, "cragen's seconds to compile"], rows)


def edits(scratch: Path) -> str:
    spec = shutil.copy(EXAMPLES / "threshold.yaml", scratch)
    kernel = (EXAMPLES / "threshold.v").read_text()
    seconds = []
    for edit in range(EDITS):
        # New Verilog each time, which no cache can have seen.
        wire = f"wire [7:0] edit = pixels_data + {edit};\nendmodule"
        (scratch / "threshold.v").write_text(kernel.replace("endmodule", wire))
        seconds.append(timed(cragen(), "sim", spec, "--engine=embedded")[0])
    figures = [f"{pick:.3f}" for pick in (statistics.median(seconds), max(seconds))]
    headings = ["`sim --engine embedded`", "Median seconds", "Slowest"]
    return table("From edit to verdict", headings, [["After an edit of `threshold.v`", *figures]])


def report(scratch: Path) -> str:
    return f"{speeds(scratch)}\n{edits(scratch)}"


if __name__ == "__main__":
    # With CRAGEN and RUN_BENCH set, this needs only Icarus and the CPUs' packages.
    with tempfile.TemporaryDirectory() as folder:
        print(report(Path(folder)))
