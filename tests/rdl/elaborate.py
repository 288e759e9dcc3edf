"""Elaborates SystemRDL files with every optional check on, and prints what they hold as JSON.

Usage: elaborate.py FILE...  A warning is a failure.
"""

import json
import sys
from html.parser import HTMLParser

from systemrdl import RDLCompiler, warnings
from systemrdl.messages import MessagePrinter, Severity
from systemrdl.node import FieldNode, MemNode, Node
from systemrdl.source_ref import SourceRefBase


class StrictPrinter(MessagePrinter):
    """Stops at the first message of any kind."""

    def print_message(self, severity: Severity, text: str, src_ref: SourceRefBase | None) -> None:
        super().print_message(severity, text, src_ref)
        sys.exit(1)


class Rendered(HTMLParser):
    """A description as a reader of exported HTML would see it."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.text = ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.text += {"p": "", "br": "\n"}.get(tag, f"(markup: {tag})")

    def handle_data(self, data: str) -> None:
        self.text += data


def side_effect(field: FieldNode) -> str | None:
    effect = field.get_property("onread") or field.get_property("onwrite")
    if effect is not None:
        return effect.name
    return "singlepulse" if field.get_property("singlepulse") else None


def describe(node: Node) -> dict[str, object]:
    entry: dict[str, object] = {"path": node.get_path()}
    entry["description"] = Rendered(node.get_html_desc() or "").text
    if isinstance(node, FieldNode):
        entry |= {
            "address": node.parent.absolute_address,
            "lsb": node.lsb,
            "bits": node.width,
            "sw": node.get_property("sw").name,
            "side_effect": side_effect(node),
            "volatile": node.is_volatile,
            "reset": f"{node.get_property('reset'):#x}",
        }
        encoding = node.get_property("encode")
        if encoding is not None:
            entry["encode"] = {member.name: member.value for member in encoding}
    elif isinstance(node, MemNode):
        entry |= {
            "address": node.absolute_address,
            "bytes": node.size,
            "sw": node.get_property("sw").name,
        }
    return entry


def elaborate(path: str) -> list[dict[str, object]]:
    compiler = RDLCompiler(message_printer=StrictPrinter(), warning_flags=warnings.ALL)
    compiler.compile_file(path)
    return [describe(node) for node in compiler.elaborate().descendants()]


if __name__ == "__main__":
    json.dump([elaborate(path) for path in sys.argv[1:]], sys.stdout)
