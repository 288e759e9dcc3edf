"""Area, clock rate and latency of a pipe, beside Amaranth's FIFOs."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import amaranth_fifos
import icarus
import synthesis
from programs import SPECS, generate_rtl
from tables import table

CAPACITIES = [2, 16, 512]


def report(scratch: Path) -> str:
    labels: list[tuple[int, str, float]] = []
    designs: list[Path | synthesis.Verilog] = []
    for capacity in CAPACITIES:
        spec = SPECS / f"pipe_{capacity}.yaml"
        rtl = generate_rtl(spec, scratch / spec.stem)
        labels.append((capacity, "**cragen**", icarus.figure("latency", spec.stem, rtl)))
        designs.append(spec)
        for name in amaranth_fifos.CLASSES:
            peer = amaranth_fifos.write(name, capacity, Path(tempfile.mkdtemp(dir=scratch)))
            latency = icarus.figure("latency", peer.top, [peer.file])
            labels.append((capacity, f"Amaranth `{name}`", latency))
            designs.append(peer)
    with ThreadPoolExecutor(2) as pool:
        measured = pool.map(lambda design: synthesis.measure(design, is_placed=True), designs)
    rows = (
        [capacity, maker, *figures.columns(), f"{latency:.0f}"]
        for (capacity, maker, latency), figures in zip(labels, measured, strict=True)
    )
    return table("Pipes", ["Capacity", "Made by", *synthesis.HEADINGS, "Latency"], rows)
