//! The modules that are named after number types, such as `std::f32::consts`.

macro_rules! float_modules {
    ($($T:ident)*) => {$(
        pub mod $T {
            pub const EPSILON: $T = <$T>::EPSILON;
            pub const INFINITY: $T = <$T>::INFINITY;
            pub const NEG_INFINITY: $T = <$T>::NEG_INFINITY;
            pub const NAN: $T = <$T>::NAN;
            pub const MAX: $T = <$T>::MAX;
            pub const MIN: $T = <$T>::MIN;
            pub const MIN_POSITIVE: $T = <$T>::MIN_POSITIVE;

            pub mod consts {
                pub const PI: $T = 3.141592653589793;
                pub const TAU: $T = 6.283185307179586;
                pub const E: $T = 2.718281828459045;
                pub const SQRT_2: $T = 1.4142135623730951;
                pub const FRAC_PI_2: $T = 1.5707963267948966;
                pub const FRAC_PI_3: $T = 1.0471975511965979;
                pub const FRAC_PI_4: $T = 0.7853981633974483;
                pub const FRAC_PI_6: $T = 0.5235987755982989;
                pub const FRAC_PI_8: $T = 0.39269908169872414;
                pub const FRAC_1_PI: $T = 0.3183098861837907;
                pub const FRAC_2_PI: $T = 0.6366197723675814;
                pub const FRAC_1_SQRT_2: $T = 0.7071067811865476;
                pub const FRAC_2_SQRT_PI: $T = 1.1283791670955126;
                pub const LN_2: $T = 0.6931471805599453;
                pub const LN_10: $T = 2.302585092994046;
                pub const LOG2_E: $T = 1.4426950408889634;
                pub const LOG2_10: $T = 3.321928094887362;
                pub const LOG10_E: $T = 0.4342944819032518;
                pub const LOG10_2: $T = 0.3010299956639812;
            }
        }
    )*};
}

float_modules!(f32 f64);

macro_rules! integer_modules {
    ($($T:ident)*) => {$(
        pub mod $T {
            pub const MIN: $T = <$T>::MIN;
            pub const MAX: $T = <$T>::MAX;
        }
    )*};
}

integer_modules!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
