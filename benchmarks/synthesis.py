"""Area and clock rate on iCE40. Shells and peers alike go through `cragen synth`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from programs import Word, cragen, run

HEADINGS = ["Cells", "LUTs", "Flip-flops", "RAM blocks", "MHz"]


@dataclass(frozen=True)
class Verilog:
    """A peer's output."""

    top: str
    file: Path
    clock: str
    # Left open in the harness, as a shell's are.
    argument_ports: Sequence[str] = ()


@dataclass(frozen=True)
class Figures:
    luts: int
    flip_flops: int
    ram_blocks: int
    mhz: float | None

    @property
    def cells(self) -> int:
        return self.luts + self.flip_flops

    def columns(self) -> list[str]:
        counts = (self.cells, self.luts, self.flip_flops, self.ram_blocks)
        return [*map(str, counts), "not placed" if self.mhz is None else f"{self.mhz:.0f}"]


def measure(design: Path | Verilog, *, is_placed: bool) -> Figures:
    """Takes a spec, or a peer's Verilog."""
    words: list[Word] = [] if is_placed else ["--no-clock-rate"]
    if isinstance(design, Verilog):
        words += [design.file, "--top", design.top, "--clock", design.clock]
        words += [f"--open={port}" for port in design.argument_ports]
    else:
        words.append(design)
    report = run(cragen(), "synth", "--json", "--family=ice40", "--no-modules", *words)
    ice40 = json.loads(report)["families"]["ice40"]
    if ice40["uncounted"] or ice40["why_no_clock_rate"]:
        raise RuntimeError(f"{design} was not measured in full:\n{report}")
    total, rate = ice40["total"], ice40["clock_rate"]
    mhz = rate["mhz"] if rate else None
    return Figures(total["luts"], total["flip_flops"], total["ram_blocks"], mhz)
