def _plain(value: Any) -> Any:
    """Converts a NumPy scalar to a Python one, without importing NumPy."""
    return value.item() if getattr(value, "shape", None) == () else value


class _Field(ABC, Generic[_T]):
    """A range of bits at a byte address. It need not start or fill a word."""

    def __init__(self, name: str, address: int, bits: int) -> None:
        self.name = name
        self.bits = bits
        self.shift = address % 4 * 8
        self.addresses = range(address - address % 4, address + (bits + 7) // 8, 4)

    def words(self, value: _T) -> dict[int, int]:
        """The value's bits in each word that it touches, by address."""
        try:
            raw = self.encode(_plain(value)) << self.shift
        except (TypeError, struct.error):
            raise TypeError(f"`{self.name}` cannot take {value!r}") from None
        except OverflowError:
            problem = f"the value for `{self.name}` does not fit its {self.bits}-bit type"
            raise ValueError(problem) from None
        return {at: raw >> 32 * n & 0xFFFFFFFF for n, at in enumerate(self.addresses)}

    def value(self, words: list[int]) -> _T:
        raw = sum(word << 32 * n for n, word in enumerate(words))
        return self.decode(raw >> self.shift & (1 << self.bits) - 1)

    @abstractmethod
    def encode(self, value: _T) -> int:
        """Raises `OverflowError` if it does not fit."""

    @abstractmethod
    def decode(self, raw: int) -> _T:
        """The inverse of `encode`."""


class _Unsigned(_Field[int]):
    def encode(self, value: int) -> int:
        raw = operator.index(value) & (1 << self.bits) - 1
        if self.decode(raw) != value:
            raise OverflowError
        return raw

    def decode(self, raw: int) -> int:
        return raw


class _Signed(_Unsigned):
    def decode(self, raw: int) -> int:
        return raw - (1 << self.bits) if raw >> (self.bits - 1) else raw


class _Bool(_Field[bool]):
    def encode(self, value: bool) -> int:
        return _Unsigned(self.name, 0, 1).encode(value)

    def decode(self, raw: int) -> bool:
        return raw == 1


class _Float(_Field[float]):
    def encode(self, value: float) -> int:
        # `struct` would call an integer that is too large a value of the wrong type.
        number = float(value) if isinstance(value, int) else value
        return int.from_bytes(struct.pack(self.code(), number), "little")

    def decode(self, raw: int) -> float:
        packed = raw.to_bytes(self.bits // 8, "little")
        return float(struct.unpack(self.code(), packed)[0])

    def code(self) -> str:
        return "<f" if self.bits == 32 else "<d"
