"""Runs cragen and other programs."""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SPECS = HERE / "specs"

Word = str | Path


def cragen() -> str:
    return os.environ.get("CRAGEN", "cragen")


def run(*command: Word, folder: Path | None = None) -> str:
    """Returns the standard output. A failure ends the benchmark, with all that was printed."""
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if ended.returncode != 0:
        sys.exit(f"error: `{' '.join(map(str, command))}` failed:\n{ended.stdout}{ended.stderr}")
    return ended.stdout


def generate_rtl(spec: Path, folder: Path) -> list[Path]:
    run(cragen(), "generate", spec, "-o", folder)
    return sorted(folder.glob("rtl/*.v"))
