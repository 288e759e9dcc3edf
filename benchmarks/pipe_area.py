"""Area, clock rate, latency and throughput of a pipe, against Amaranth's FIFOs."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import amaranth_fifos
import icarus
import synthesis
from programs import SPECS, generate_rtl
from tables import table

# `SyncFIFO` reads without a clock, which iCE40's RAM cannot. At 512 it would not fit the device.
PEERS_BY_CAPACITY = {
    2: ["SyncFIFO", "SyncFIFOBuffered"],
    16: ["SyncFIFO", "SyncFIFOBuffered"],
    512: ["SyncFIFOBuffered"],
}


def pace(top: str, files: list[Path]) -> list[str]:
    return [f"{icarus.figure(test, top, files):.2g}" for test in ("latency", "throughput")]


def report(scratch: Path) -> str:
    labels: list[tuple[int, str, list[str]]] = []
    designs: list[Path | synthesis.Verilog] = []
    for capacity, peers in PEERS_BY_CAPACITY.items():
        spec = SPECS / f"pipe_{capacity}.yaml"
        rtl = generate_rtl(spec, scratch / spec.stem)
        labels.append((capacity, "**cragen**", pace(spec.stem, rtl)))
        designs.append(spec)
        for name in peers:
            peer = amaranth_fifos.write(name, capacity, Path(tempfile.mkdtemp(dir=scratch)))
            labels.append((capacity, f"Amaranth `{name}`", pace(peer.top, [peer.file])))
            designs.append(peer)
    with ThreadPoolExecutor(2) as pool:
        measured = pool.map(lambda design: synthesis.measure(design, is_placed=True), designs)
    rows = (
        [capacity, maker, *figures.columns(), *simulated]
        for (capacity, maker, simulated), figures in zip(labels, measured, strict=True)
    )
    headings = ["Capacity", "Made by", *synthesis.HEADINGS, "Latency", "Beats a cycle"]
    return table("Pipes", headings, rows)
