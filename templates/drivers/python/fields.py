def _plain(value: Any) -> Any:
    """Converts a NumPy scalar to a Python one, without importing NumPy."""
    return value.item() if getattr(value, "shape", None) == () else value


class _Codec(ABC, Generic[_T]):
    """Converts the values of a type to and from their bits."""

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def pack(self, name: str, value: object) -> int:
        """Its errors name the value."""
        try:
            return self.encode(name, _plain(value))
        except (TypeError, struct.error):
            raise TypeError(f"`{name}` cannot take {value!r}") from None
        except OverflowError:
            problem = f"the value for `{name}` does not fit its {self.bits}-bit type"
            raise ValueError(problem) from None

    def unpack(self, raw: int) -> _T:
        """It ignores the bits above its own."""
        return self.decode(raw & (1 << self.bits) - 1)

    @abstractmethod
    def encode(self, name: str, value: Any) -> int:
        """Raises `OverflowError` if it does not fit."""

    @abstractmethod
    def decode(self, raw: int) -> _T:
        """The inverse of `encode`."""


class _Field(Generic[_T]):
    """A value at a byte address. It need not start or fill a word."""

    def __init__(self, name: str, address: int, codec: _Codec[_T]) -> None:
        self.name = name
        self.codec = codec
        self.shift = address % 4 * 8
        end = address + (codec.bits + 7) // 8
        self.addresses = range(address - address % 4, end, 4)

    def words(self, value: object) -> dict[int, int]:
        """The value's bits in each word that it touches, by address."""
        raw = self.codec.pack(self.name, value) << self.shift
        return {at: raw >> 32 * n & 0xFFFFFFFF for n, at in enumerate(self.addresses)}

    def value(self, words: list[int]) -> _T:
        raw = sum(word << 32 * n for n, word in enumerate(words))
        return self.codec.unpack(raw >> self.shift)


class _Unsigned(_Codec[int]):
    def encode(self, name: str, value: int) -> int:
        raw = operator.index(value) & (1 << self.bits) - 1
        if self.decode(raw) != value:
            raise OverflowError
        return raw

    def decode(self, raw: int) -> int:
        return raw


class _Signed(_Unsigned):
    def decode(self, raw: int) -> int:
        return raw - (1 << self.bits) if raw >> (self.bits - 1) else raw


class _Bool(_Codec[bool]):
    def encode(self, name: str, value: bool) -> int:
        return _Unsigned(1).encode(name, value)

    def decode(self, raw: int) -> bool:
        return raw == 1


class _Float(_Codec[float]):
    def encode(self, name: str, value: float) -> int:
        # `struct` would call an integer that is too large a value of the wrong type.
        number = float(value) if isinstance(value, int) else value
        return int.from_bytes(struct.pack(self.code(), number), "little")

    def decode(self, raw: int) -> float:
        packed = raw.to_bytes(self.bits // 8, "little")
        return float(struct.unpack(self.code(), packed)[0])

    def code(self) -> str:
        return "<f" if self.bits == 32 else "<d"
{%- if model.has_arrays() %}


class _Array(_Codec["list[_T]"], Generic[_T]):
    def __init__(self, element: _Codec[_T], length: int) -> None:
        super().__init__(element.bits * length)
        self.element = element
        self.offsets = range(0, self.bits, element.bits)

    def pack(self, name: str, value: Any) -> int:
        # An element's error already names the element.
        is_indexed = hasattr(value, "__len__") and hasattr(value, "__getitem__")
        if not is_indexed or isinstance(_plain(value), (Mapping, str, int, float)):
            raise TypeError(f"`{name}` takes a sequence, not {value!r}")
        return self.encode(name, value)

    def encode(self, name: str, value: Sequence[object]) -> int:
        if len(value) != len(self.offsets):
            problem = f"`{name}` takes {len(self.offsets)} elements, not {len(value)}"
            raise ValueError(problem)
        items = enumerate(zip(value, self.offsets))
        return sum(self.element.pack(f"{name}[{n}]", it) << at for n, (it, at) in items)

    def decode(self, raw: int) -> list[_T]:
        return [self.element.unpack(raw >> at) for at in self.offsets]
{%- endif %}
{%- if model.types.has_structs() %}


class _Struct(_Codec[_T]):
    def __init__(
        self, kind: type[_T], bits: int, fields: dict[str, tuple[int, _Codec[Any]]]
    ) -> None:
        super().__init__(bits)
        self.kind = kind
        self.fields = fields

    def pack(self, name: str, value: object) -> int:
        # A field's error already names the field.
        if isinstance(value, self.kind):
            value = {field: getattr(value, field) for field in self.fields}
        if not isinstance(value, Mapping) or set(value) != set(self.fields):
            raise TypeError(f"`{name}` takes a `{self.kind.__name__}`, not {value!r}")
        return self.encode(name, value)

    def encode(self, name: str, value: Mapping[str, object]) -> int:
        return sum(
            codec.pack(f"{name}.{field}", value[field]) << at
            for field, (at, codec) in self.fields.items()
        )

    def decode(self, raw: int) -> _T:
        values = [codec.unpack(raw >> at) for at, codec in self.fields.values()]
        return self.kind(*values)
{%- endif %}
{%- if model.types.has_enums() %}


class _Enum(_Codec[int]):
    def __init__(self, kind: type[IntEnum], base: _Codec[int]) -> None:
        super().__init__(base.bits)
        self.base = base
        self.named = {int(member): member for member in kind}

    def encode(self, name: str, value: int) -> int:
        return self.base.encode(name, value)

    def decode(self, raw: int) -> int:
        number = self.base.decode(raw)
        return self.named.get(number, number)
{%- endif %}
{%- if model.types.has_structs() || model.types.has_enums() %}

{% endif %}
{%- for own in model.types.declared %}
{%- match own.form %}
{%- when Form::Struct(fields) %}
_CODEC_{{ own.name }} = _Struct(
    {{ own.spelled.python }},
    {{ own.bits }},
    {
{%- for field in fields %}
        "{{ field.spelled.python }}": ({{ field.offset }}, {{ field.shape.python_codec() }}),
{%- endfor %}
    },
)
{%- when Form::Enum(base, _) %}
_CODEC_{{ own.name }} = _Enum({{ own.spelled.python }}, {{ base.python_codec() }})
{%- when Form::Fixed(..) %}
{%- endmatch %}
{%- endfor %}
