"""Prints Markdown tables."""

from collections.abc import Iterable, Sequence


def table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(columns: Sequence[object]) -> str:
        return f"| {' | '.join(map(str, columns))} |\n"

    rule = "|---" * len(headings) + "|\n"
    return f"### {title}\n\n{line(headings)}{rule}{''.join(map(line, rows))}"
