"""The time and memory that a program takes."""

import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from programs import Word, run


@dataclass(frozen=True)
class Cost:
    seconds: float
    # The peak of the program, or of the largest one that it started.
    peak_mib: float
    printed: str


def measure(*command: Word, folder: Path | None = None) -> Cost:
    with tempfile.NamedTemporaryFile("r") as peak_kib:
        began = time.perf_counter()
        # Through GNU time, since Linux would count Python's memory toward a child's peak.
        printed = run("time", "--format=%M", "--output", peak_kib.name, *command, folder=folder)
        return Cost(time.perf_counter() - began, int(peak_kib.read()) / 1024, printed)
