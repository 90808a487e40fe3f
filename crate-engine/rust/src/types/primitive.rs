//! The numeric types, as they are on wasm32.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntTy {
    I8,
    I16,
    I32,
    I64,
    I128,
    Isize,
    U8,
    U16,
    U32,
    U64,
    U128,
    Usize,
}

impl IntTy {
    pub const ALL: [IntTy; 12] = {
        use IntTy::*;
        [I8, I16, I32, I64, I128, Isize, U8, U16, U32, U64, U128, Usize]
    };

    pub fn named(name: &str) -> Option<IntTy> {
        Self::ALL.into_iter().find(|ty| ty.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize"][self as usize]
    }

    #[inline]
    pub const fn bits(self) -> u32 {
        [8, 16, 32, 64, 128, 32, 8, 16, 32, 64, 128, 32][self as usize]
    }

    #[inline]
    pub const fn is_signed(self) -> bool {
        (self as u8) < IntTy::U8 as u8
    }

    /// Cuts a number to this type's width, and extends its sign. It runs for each sum, so it does not branch.
    #[inline(always)]
    pub fn wrap(self, bits: i64) -> i64 {
        static MASKS_AND_SIGNS: [(i64, i64); IntTy::ALL.len()] = {
            let (mut all, mut index) = ([(-1, 0); IntTy::ALL.len()], 0);
            while index < all.len() {
                let ty = IntTy::ALL[index];
                if ty.bits() < 64 {
                    all[index] = ((1 << ty.bits()) - 1, (ty.is_signed() as i64) << (ty.bits() - 1));
                }
                index += 1;
            }
            all
        };
        let (mask, sign) = MASKS_AND_SIGNS[self as usize];
        (bits & mask ^ sign).wrapping_sub(sign)
    }

    pub fn min(self) -> i128 {
        if self.is_signed() { i128::MIN >> (128 - self.bits()) } else { 0 }
    }

    pub fn max(self) -> u128 {
        u128::MAX >> (128 - self.bits() + u32::from(self.is_signed()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatTy {
    F32,
    F64,
}

impl FloatTy {
    pub fn named(name: &str) -> Option<FloatTy> {
        [FloatTy::F32, FloatTy::F64].into_iter().find(|ty| ty.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            FloatTy::F32 => "f32",
            FloatTy::F64 => "f64",
        }
    }
}
