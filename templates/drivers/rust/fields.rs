    /// A range of bits in an array of words, starting at bit `offset`.
    #[derive(Clone, Copy)]
    struct Field {
        name: &'static str,
        offset: usize,
        bits: usize,
        is_signed: bool,
    }

    impl Field {
        fn new(name: &'static str, offset: usize, bits: usize) -> Self {
            Self { name, offset, bits, is_signed: false }
        }

        fn signed(name: &'static str, offset: usize, bits: usize) -> Self {
            Self { name, offset, bits, is_signed: true }
        }

        /// Which bits of a value's byte are the field's.
        fn mask(self, index: usize) -> u8 {
            ((1_u16 << self.bits.saturating_sub(8 * index).min(8)) - 1) as u8
        }

        /// Adds a value to zeroed words. It fits if it reads back unchanged.
        fn put<T: Bytes, E>(self, words: &mut [u32], value: T) -> Result<(), Error<E>> {
            let bytes = value.to_bytes();
            for (index, byte) in bytes.as_ref().iter().enumerate().take(self.bits.div_ceil(8)) {
                let at = self.offset + 8 * index;
                let pair = u64::from(byte & self.mask(index)) << (at % 32);
                words[at / 32] |= pair as u32;
                if let Some(next) = words.get_mut(at / 32 + 1) {
                    *next |= (pair >> 32) as u32;
                }
            }
            let fits = self.get::<T>(words).to_bytes().as_ref() == bytes.as_ref();
            if fits { Ok(()) } else { Err(Error::Value(self.name)) }
        }

        fn get<T: Bytes>(self, words: &[u32]) -> T {
            let last = (self.bits - 1) / 8;
            let byte = |index: usize| {
                let at = self.offset + 8 * index.min(last);
                let next = words.get(at / 32 + 1).copied().unwrap_or(0);
                (((u64::from(next) << 32) | u64::from(words[at / 32])) >> (at % 32)) as u8
            };
            let is_negative = self.is_signed && (byte(last) >> ((self.bits - 1) % 8)) & 1 == 1;
            let mut bytes = T::ZEROS;
            for (index, place) in bytes.as_mut().iter_mut().enumerate() {
                let mask = self.mask(index);
                *place = if is_negative { byte(index) | !mask } else { byte(index) & mask };
            }
            T::from_bytes(bytes)
        }
    }

    /// A value as its bytes, lowest first.
    trait Bytes: Copy {
        type Array: AsRef<[u8]> + AsMut<[u8]>;
        const ZEROS: Self::Array;

        fn to_bytes(self) -> Self::Array;
        fn from_bytes(bytes: Self::Array) -> Self;
    }

    macro_rules! numbers {
        ($($number:ty: $size:literal),*) => {$(
            impl Bytes for $number {
                type Array = [u8; $size];
                const ZEROS: [u8; $size] = [0; $size];

                fn to_bytes(self) -> [u8; $size] {
                    self.to_le_bytes()
                }

                fn from_bytes(bytes: [u8; $size]) -> Self {
                    Self::from_le_bytes(bytes)
                }
            }
        )*};
    }
    numbers!(u8: 1, u16: 2, u32: 4, u64: 8, u128: 16, f32: 4);
    numbers!(i8: 1, i16: 2, i32: 4, i64: 8, i128: 16, f64: 8);

    impl Bytes for bool {
        type Array = [u8; 1];
        const ZEROS: [u8; 1] = [0];

        fn to_bytes(self) -> [u8; 1] {
            [self.into()]
        }

        fn from_bytes(bytes: [u8; 1]) -> Self {
            bytes != [0]
        }
    }

    impl<const SIZE: usize> Bytes for [u8; SIZE] {
        type Array = Self;
        const ZEROS: Self = [0; SIZE];

        fn to_bytes(self) -> Self {
            self
        }

        fn from_bytes(bytes: Self) -> Self {
            bytes
        }
    }
