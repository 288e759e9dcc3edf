"""How the time of the self-test grows with the design, on the embedded engine."""

import json
import resource
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from programs import cragen, run
from tables import table

COUNTS = [10, 100, 1000]
RUNS = 3
ARGS = "args: [{name: a, type: u64}, {name: b, type: u32}]"


def many(kind: str, keys: str, count: int) -> str:
    items = "".join(f"  - {{name: {kind[0]}{index}, {keys}}}\n" for index in range(count))
    return f"name: big\n{kind}:\n{items}"


GROWING: dict[str, Callable[[int], str]] = {
    "Kernels": partial(many, "kernels", "control: csr"),
    "Kernels with 2 arguments": partial(many, "kernels", f"control: csr, {ARGS}"),
    "Streaming kernels": partial(many, "kernels", "control: streaming"),
    "Streaming kernels with 2 arguments": partial(many, "kernels", f"control: streaming, {ARGS}"),
    "Pipes from `csr`": partial(many, "pipes", "type: u32, from: csr, to: avalon_st"),
    "Pipes to `csr`": partial(many, "pipes", "type: u32, from: avalon_st, to: csr"),
}


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def self_test(spec: Path) -> tuple[float, int]:
    """Returns CPU time, which other load disturbs less than wall time, and the cycles."""
    began = processor_seconds()
    printed = run(cragen(), "sim", spec, "--engine=embedded", "--json")
    cycles: int = json.loads(printed)["specs"][0]["self_test"]["cycles"]
    return processor_seconds() - began, cycles


def row(label: str, spec_text: Callable[[int], str], scratch: Path) -> list[str]:
    specs = [scratch / f"big_{count}.yaml" for count in COUNTS]
    for spec, count in zip(specs, COUNTS, strict=True):
        spec.write_text(spec_text(count))
    # The sizes are interleaved, so that other load on the machine slows them all.
    rounds = [[self_test(spec) for spec in specs] for _ in range(RUNS)]
    best = [min(runs) for runs in zip(*rounds, strict=True)]
    times = [seconds for seconds, _ in best]
    growth = [f"{large / small:.1f}" for small, large in pairwise(times)]
    return [label, *(f"{seconds * 1000:,.0f}" for seconds in times), *growth, f"{best[-1][1]:,}"]


def report(scratch: Path) -> str:
    times = [f"ms for {count:,}" for count in COUNTS]
    growth = [f"{count:,} over {count // 10:,}" for count in COUNTS[1:]]
    rows = [row(label, spec_text, scratch) for label, spec_text in GROWING.items()]
    return table("Scaling", ["Design", *times, *growth, f"Cycles for {COUNTS[-1]:,}"], rows)
