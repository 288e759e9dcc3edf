"""The time and memory that generation takes, and how they grow."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import timing
from programs import cragen
from register_peers import Arguments, corsair_command, regblock_command
from tables import table

# Writes its input in a folder, and returns what to run there.
Job = Callable[[Path], list[str]]

PEERS = {"corsair": corsair_command, "peakrdl-regblock": regblock_command}
ARGUMENTS = 1000
RUNS = 10


def with_arguments(count: int) -> str:
    args = "".join(f"      - {{name: a{index}, type: u64}}\n" for index in range(count))
    return f"csr: {{readback: true}}\nkernels:\n  - name: k\n    args:\n{args}"


def with_kernels(count: int) -> str:
    args = "[{name: a, type: u64}, {name: b, type: u32}]"
    return "kernels:\n" + "".join(f"  - {{name: k{i}, args: {args}}}\n" for i in range(count))


def with_pipes(count: int) -> str:
    keys = "type: u32, min_capacity: 16, from: avalon_st, to: avalon_st"
    return "pipes:\n" + "".join(f"  - {{name: p{index}, {keys}}}\n" for index in range(count))


GROWING = {
    "arguments": (with_arguments, ARGUMENTS),
    "kernels": (with_kernels, 100),
    "pipes": (with_pipes, 1000),
}


def cragen_command(spec_body: str, folder: Path) -> list[str]:
    (folder / "big.yaml").write_text(f"name: big\n{spec_body}")
    return [cragen(), "generate", "big.yaml"]


def fastest(jobs: dict[str, Job], scratch: Path) -> dict[str, timing.Cost]:
    """The jobs are interleaved, so that other load on the machine slows them all."""

    def once(job: Job) -> timing.Cost:
        # An empty folder, so that it writes every output.
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            return timing.measure(*job(Path(folder)), folder=Path(folder))

    rounds = [{name: once(job) for name, job in jobs.items()} for _ in range(RUNS)]
    return {
        name: min((costs[name] for costs in rounds), key=lambda cost: cost.seconds) for name in jobs
    }


def row(work: str, maker: str, cost: timing.Cost, ratio: str = "") -> list[str]:
    return [work, maker, f"{cost.seconds * 1000:,.0f}", f"{cost.peak_mib:.0f}", ratio]


def report(scratch: Path) -> str:
    rows = []
    for noun, (spec_body, count) in GROWING.items():
        peers = PEERS if spec_body is with_arguments else {}
        jobs: dict[str, Job] = {
            "small": partial(cragen_command, spec_body(count)),
            "large": partial(cragen_command, spec_body(10 * count)),
        }
        for maker, command in peers.items():
            jobs[maker] = partial(command, Arguments(count, has_readback=True))
        costs = fastest(jobs, scratch)
        small, large = costs["small"], costs["large"]
        rows.append(row(f"{count:,} {noun}", "**cragen**", small))
        for maker in peers:
            ratio = f"{costs[maker].seconds / small.seconds:.0f} times cragen's"
            rows.append(row(f"{count:,} {noun}", maker, costs[maker], ratio))
        growth = f"{large.seconds / small.seconds:.1f} times that of {count:,}"
        rows.append(row(f"{10 * count:,} {noun}", "**cragen**", large, growth))
    return table("Generation", ["Design", "Made by", "ms", "Peak MiB", "Its time is"], rows)
