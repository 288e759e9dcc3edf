"""Gives the driver of core.yaml values that act as NumPy's scalars do."""

from typing import Any

import core
import link


class Scalar:
    """Like `numpy.bool_`, it has no `__index__`."""

    shape: tuple[int, ...] = ()

    def __init__(self, value: object) -> None:
        self.value = value

    def item(self) -> object:
        return self.value


def scalar(value: object) -> Any:
    return Scalar(value)


driver = core.Driver(link.read32, link.write32)
driver.write_pipe_mailbox(scalar(True))
assert driver.read_pipe_mailbox() is True
driver.write_global_trim(scalar(-1024))
assert driver.read_global_trim() == -1024
driver.write_global_gain(scalar(0.25))
assert driver.read_global_gain() == 0.25

array = scalar(1)
array.shape = (1,)
for too_wide, error in [(scalar(1024), ValueError), (scalar(1.0), TypeError), (array, TypeError)]:
    try:
        driver.write_global_trim(too_wide)
    except error:
        continue
    raise AssertionError(f"no {error.__name__}")
print("step done")
