"""Checks each example and benchmark design against the iCE40 area recorded in budget.json."""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor

import synthesis
from programs import HERE, SPECS, run

RECORD = HERE / "budget.json"
# It would take as long as a dozen others, and `args_16_readback` has the same structure.
TOO_SLOW = SPECS / "args_64_readback.yaml"

# The count of each resource, by spec path.
Counts = dict[str, dict[str, int]]


def count() -> Counts:
    specs = sorted({*HERE.parent.glob("specs/*.yaml"), *SPECS.glob("*.yaml")} - {TOO_SLOW})
    with ThreadPoolExecutor(2) as pool:
        areas = pool.map(lambda spec: synthesis.measure(spec, is_placed=False), specs)
    names = (spec.relative_to(HERE.parent).as_posix() for spec in specs)
    return {
        name: {"cells": area.cells, "ram_blocks": area.ram_blocks}
        for name, area in zip(names, areas, strict=True)
    }


def violations(budget: Counts, counts: Counts) -> list[str]:
    found = [f"{spec} has a budget, and is gone" for spec in budget if spec not in counts]
    found += [f"{spec} has no budget" for spec in counts if spec not in budget]
    return found + [
        f"{spec} takes {counts[spec][resource]} {resource}, and its budget is {allowed}"
        for spec in counts
        for resource, allowed in budget.get(spec, {}).items()
        if counts[spec][resource] > allowed
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks/budget", description=__doc__)
    parser.add_argument("--record", action="store_true", help="make today's counts the budget")
    is_recording = parser.parse_args().record

    record = json.loads(RECORD.read_text())
    version = run("yosys", "-V").split()[1]
    if version != record["yosys"]:
        sys.exit(f"error: the budget holds for Yosys {record['yosys']} only, and this is {version}")
    counts = count()
    if is_recording:
        RECORD.write_text(json.dumps({**record, "specs": counts}, indent=2) + "\n")
        print(f"recorded the budgets of {len(counts)} designs")
        return 0
    if found := violations(record["specs"], counts):
        print(*(f"error: {violation}" for violation in found), sep="\n", file=sys.stderr)
        sys.exit("help: if that is meant, run `benchmarks/budget --record`")
    print(f"{len(counts)} designs are within their budgets")
    if counts != record["specs"]:
        print("note: some have shrunk, and `benchmarks/budget --record` would hold them to that")
    return 0


if __name__ == "__main__":
    sys.exit(main())
