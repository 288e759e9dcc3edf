"""corsair and peakrdl-regblock, given the arguments of a kernel behind 64-bit Avalon-MM."""

import json
from dataclasses import dataclass
from pathlib import Path

from programs import run
from synthesis import Verilog

# Where a kernel's block has its first argument.
FIRST_ADDRESS = 0x80


@dataclass(frozen=True)
class Arguments:
    count: int
    has_readback: bool

    def addresses(self) -> dict[str, int]:
        return {f"a{index}": FIRST_ADDRESS + 8 * index for index in range(self.count)}


def corsair_command(arguments: Arguments, folder: Path) -> list[str]:
    """Writes the input in `folder`, and returns what to run there."""
    addresses = arguments.addresses()
    access = "rw" if arguments.has_readback else "wo"
    field = {"name": "value", "width": 64, "lsb": 0, "reset": 0, "access": access, "hardware": "o"}
    registers = [
        {"name": name, "description": name, "address": address, "bitfields": [field]}
        for name, address in addresses.items()
    ]
    (folder / "map.json").write_text(json.dumps({"regmap": registers}))
    (folder / "csrconfig").write_text(
        "[globcfg]\n"
        "regmap_path = map.json\n"
        "data_width = 64\n"
        f"address_width = {max(addresses.values()).bit_length()}\n"
        "register_reset = sync_neg\n"
        "[verilog]\n"
        "generator = Verilog\n"
        "interface = amm\n"
        "path = peer.v\n"
    )
    return ["corsair"]


def regblock_command(arguments: Arguments, folder: Path) -> list[str]:
    """Writes the input in `folder`, and returns what to run there."""
    access = "rw" if arguments.has_readback else "w"
    registers = "".join(
        f"  reg {{ field {{ sw = {access}; hw = r; }} value[64] = 0; }} {name} @ {address};\n"
        for name, address in arguments.addresses().items()
    )
    (folder / "map.rdl").write_text(f"addrmap peer {{\n  default regwidth = 64;\n{registers}}};\n")
    options = ["--cpuif=avalon-mm-flat", "--default-reset=rst_n"]
    return ["peakrdl", "regblock", "map.rdl", "-o", ".", *options]


def corsair(arguments: Arguments, folder: Path) -> Verilog:
    run(*corsair_command(arguments, folder), folder=folder)
    ports = [f"csr_{name}_value_out" for name in arguments.addresses()]
    return Verilog("peer", folder / "peer.v", "clk", ports)


def regblock(arguments: Arguments, folder: Path) -> Verilog:
    run(*regblock_command(arguments, folder), folder=folder)
    # Yosys's usual reader knows no unpacked structs.
    script = "read_slang peer_pkg.sv peer.sv --top peer; write_verilog -noattr peer.v"
    run("yosys", "-q", "-p", script, folder=folder)
    return Verilog("peer", folder / "peer.v", "clk", ["hwif_out"])
