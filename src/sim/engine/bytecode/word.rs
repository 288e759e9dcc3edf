//! Sixty-four bits in four states, and Verilog's operators on them.

/// An unknown bit is Z where `bits` is set, else X. Bits above a value's width are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    pub bits: u64,
    pub unknown: u64,
}

impl Word {
    pub const fn known(bits: u64) -> Self {
        Self { bits, unknown: 0 }
    }

    pub const fn x(mask: u64) -> Self {
        Self { bits: 0, unknown: mask }
    }

    pub const fn z(mask: u64) -> Self {
        Self { bits: mask, unknown: mask }
    }

    /// With the field's bits taken from `source`.
    #[inline]
    pub fn with(self, field: Field, source: Self) -> Self {
        let mask = ones(field.width.into()) << field.to;
        let insert = |old: u64, new: u64| old & !mask | new >> field.from << field.to & mask;
        Self { bits: insert(self.bits, source.bits), unknown: insert(self.unknown, source.unknown) }
    }

    /// Of the lowest bit: 0, unknown and 1 in rising order, so that any step up is a `posedge`.
    #[inline]
    pub fn level(self) -> u64 {
        if self.unknown & 1 == 1 { 1 } else { 2 * (self.bits & 1) }
    }

    fn known_ones(self) -> u64 {
        self.bits & !self.unknown
    }

    fn floating(self) -> u64 {
        self.bits & self.unknown
    }

    fn possible_ones(self) -> u64 {
        self.bits | self.unknown
    }

    /// X where a bit may be 1 but need not be.
    fn between(known_ones: u64, possible_ones: u64) -> Self {
        Self { bits: known_ones, unknown: possible_ones & !known_ones }
    }
}

/// The lowest 1 to 64 bits.
#[inline]
pub fn ones(count: u32) -> u64 {
    u64::MAX >> (u64::BITS - count)
}

/// Bits that move from one place in a word to a place in another.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub from: u8,
    pub to: u8,
    pub width: u8,
}

impl Field {
    pub const WHOLE: Self = Self { from: 0, to: 0, width: 64 };
}

/// Its operands are `a`, `b` and `c`. Unless it says otherwise, `c` is a mask of the result's width.
#[derive(Clone, Copy, Debug)]
pub enum Operator {
    And,
    Or,
    Xor,
    Add,
    Subtract,
    Multiply,
    ShiftLeft,
    ShiftRight,
    Less,
    Equal,
    /// `===`
    Identical,
    /// As `casez` compares: a Z on either side matches anything.
    MatchesZ,
    /// As `casex` compares: so does an X.
    MatchesX,
    Parity,
    /// The one bit of `a`, in every place.
    Spread,
    /// `a[b]`, where `c` is the width of `a`.
    Pick,
    /// `c ? a : b`
    Choose,
    /// `a` with a field of `b`.
    Insert(Field),
}

impl Operator {
    #[inline(always)]
    pub fn apply(self, a: Word, b: Word, c: Word) -> Word {
        let (unknown, mask) = (a.unknown | b.unknown, c.bits);
        let if_known = |bits| if unknown == 0 { Word::known(bits & mask) } else { Word::x(mask) };
        let shifted = |shift: fn(u64, u32) -> u64| {
            let places = u32::try_from(b.bits).unwrap_or(u32::MAX);
            let [bits, unknown] = [a.bits, a.unknown].map(|plane| shift(plane, places) & mask);
            if b.unknown == 0 { Word { bits, unknown } } else { Word::x(mask) }
        };
        match self {
            Self::And => Word::between(
                a.known_ones() & b.known_ones(),
                a.possible_ones() & b.possible_ones(),
            ),
            Self::Or => Word::between(
                a.known_ones() | b.known_ones(),
                a.possible_ones() | b.possible_ones(),
            ),
            Self::Xor => Word { bits: (a.bits ^ b.bits) & !unknown, unknown },
            Self::Add => if_known(a.bits.wrapping_add(b.bits)),
            Self::Subtract => if_known(a.bits.wrapping_sub(b.bits)),
            Self::Multiply => if_known(a.bits.wrapping_mul(b.bits)),
            Self::ShiftLeft => shifted(u64::unbounded_shl),
            Self::ShiftRight => shifted(u64::unbounded_shr),
            Self::Less => if_known((a.bits < b.bits).into()),
            Self::Equal => {
                let may_be = (a.bits ^ b.bits) & !unknown == 0;
                Word::between((may_be && unknown == 0).into(), may_be.into())
            }
            Self::Identical => Word::known((a == b).into()),
            Self::MatchesZ => {
                let differs = (a.bits ^ b.bits) | (a.unknown ^ b.unknown);
                Word::known((differs & !(a.floating() | b.floating()) == 0).into())
            }
            Self::MatchesX => Word::known(((a.bits ^ b.bits) & !unknown == 0).into()),
            Self::Parity => if_known(a.bits.count_ones().into()),
            Self::Spread => Word { bits: a.bits * mask, unknown: a.unknown * mask },
            Self::Pick if b.unknown != 0 || b.bits >= c.bits => Word::x(1),
            Self::Pick => Word { bits: a.bits >> b.bits & 1, unknown: a.unknown >> b.bits & 1 },
            Self::Choose if c.unknown != 0 => Word::between(
                a.known_ones() & b.known_ones(),
                a.possible_ones() | b.possible_ones(),
            ),
            Self::Choose if c.bits == 1 => a,
            Self::Choose => b,
            Self::Insert(field) => a.with(field, b),
        }
    }
}
