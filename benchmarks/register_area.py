"""Area and clock rate of a kernel's registers, against corsair's and peakrdl-regblock's."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import synthesis
from programs import SPECS
from register_peers import Arguments, corsair, regblock
from tables import table

OURS = "**cragen**"
# For each set of arguments, the label and the spec of each of our rows.
OUR_SPECS = {
    Arguments(4, has_readback=False): {OURS: "args_4"},
    Arguments(4, has_readback=True): {OURS: "args_4_readback"},
    Arguments(16, has_readback=True): {
        OURS: "args_16_readback",
        f"{OURS}, `readback_ram: false`": "args_16_readback_no_ram",
    },
    Arguments(64, has_readback=True): {OURS: "args_64_readback"},
}
PEERS = {"corsair": corsair, "peakrdl-regblock": regblock}
# With more, the peers do not fit the device.
MOST_PLACED = 16


def report(scratch: Path) -> str:
    designs: list[tuple[Arguments, str, Path | synthesis.Verilog]] = []
    for arguments, specs in OUR_SPECS.items():
        designs += [(arguments, maker, SPECS / f"{name}.yaml") for maker, name in specs.items()]
        for maker, write in PEERS.items():
            designs.append(
                (arguments, maker, write(arguments, Path(tempfile.mkdtemp(dir=scratch))))
            )

    def row(arguments: Arguments, maker: str, design: Path | synthesis.Verilog) -> list[object]:
        figures = synthesis.measure(design, is_placed=arguments.count <= MOST_PLACED)
        readback = "yes" if arguments.has_readback else "no"
        return [arguments.count, readback, maker, *figures.columns()]

    with ThreadPoolExecutor(2) as pool:
        rows = pool.map(lambda design: row(*design), designs)
    return table("Registers", ["Arguments", "Read-back", "Made by", *synthesis.HEADINGS], rows)
