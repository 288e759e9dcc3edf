"""Shows that the budget's check can fail."""

import unittest

from budget import Counts, violations


def area(cells: int, ram_blocks: int) -> Counts:
    return {"a.yaml": {"cells": cells, "ram_blocks": ram_blocks}}


class Budget(unittest.TestCase):
    def test_the_same_or_less_passes(self) -> None:
        self.assertEqual(violations(area(30, 2), area(30, 2)), [])
        self.assertEqual(violations(area(30, 2), area(29, 1)), [])

    def test_one_more_cell_fails(self) -> None:
        found = violations(area(30, 2), area(31, 2))
        self.assertEqual(found, ["a.yaml takes 31 cells, and its budget is 30"])

    def test_fewer_cells_do_not_pay_for_a_ram(self) -> None:
        found = violations(area(30, 2), area(10, 3))
        self.assertEqual(found, ["a.yaml takes 3 ram_blocks, and its budget is 2"])

    def test_specs_and_budgets_must_pair(self) -> None:
        self.assertEqual(violations({}, area(30, 2)), ["a.yaml has no budget"])
        self.assertEqual(violations(area(30, 2), {}), ["a.yaml has a budget, and is gone"])
