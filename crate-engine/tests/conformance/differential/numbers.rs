use std::num::{NonZeroU32, Wrapping};
use std::time::Duration;

cases! {
    overflow: [
        (250u8.checked_add(6), 250u8.saturating_add(6), 250u8.wrapping_add(6), 250u8.overflowing_add(6)),
        (i8::MIN.checked_div(-1), i8::MIN.wrapping_div(-1), i8::MIN.saturating_div(-1), i8::MIN.checked_rem(-1)),
        (i64::MAX.saturating_mul(-2), u64::MAX.wrapping_mul(3), u128::MAX.checked_mul(2), i128::MIN.saturating_sub(1)),
        (3u32.checked_pow(21), 3u32.wrapping_pow(21), (-3i16).saturating_pow(11), 2u64.pow(63)),
        (5u32.checked_add_signed(-6), 5u32.saturating_add_signed(-6), (-5i32).checked_add_unsigned(u32::MAX)),
        (i32::MIN.checked_neg(), i32::MIN.wrapping_abs(), i32::MIN.unsigned_abs(), 1u8.checked_shl(8), 1u8.wrapping_shl(9)),
    ]
    division: [
        (-7 / 2, -7 % 2, (-7i32).div_euclid(2), (-7i32).rem_euclid(-2), 7u32.div_ceil(2), 7u32.next_multiple_of(5)),
        (3u8.abs_diff(200), (-100i8).abs_diff(100), 7u32.midpoint(10), (-7i32).midpoint(0), 99u64.isqrt()),
        (1000u32.ilog10(), 1023u16.ilog2(), 81i64.ilog(3), 0u8.checked_ilog2(), 12u32.is_multiple_of(4)),
        (17u32.next_power_of_two(), 200u8.checked_next_power_of_two(), 64u64.is_power_of_two(), (-4i32).signum()),
    ]
    bits: [
        (0b1011u8.count_ones(), (-1i16).count_zeros(), 1u64.leading_zeros(), 8u128.trailing_zeros(), 0u16.trailing_zeros()),
        (0x81u8.rotate_left(1), 0x81u32.rotate_right(4), (-2i16).rotate_left(3), 1u16.reverse_bits(), 0x1234i16.swap_bytes()),
        (0x01020304u32.to_be_bytes(), (-2i16).to_le_bytes(), i32::from_be_bytes([255, 0, 0, 1]), 1.5f32.to_le_bytes()),
        (-16i32 >> 2, 0xf0u8 >> 4u64, 1u128 << 100, !5u8, !5i64, 6 & 3, 6 | 3, 6 ^ 3),
    ]
    conversions: [
        (300i32 as u8, -1i8 as u64, u64::MAX as i16, u128::MAX as f32, 3.99f32 as i8, -1.0f64 as u8, f64::NAN as i32),
        (u8::try_from(256u32), i64::try_from(u64::MAX).is_err(), u128::from(7u8), f64::from(1.1f32), i32::from(true)),
        ("12".parse::<u8>(), "-1".parse::<u8>(), "256".parse::<u8>(), "".parse::<i32>(), "+7".parse::<i128>()),
        (u32::from_str_radix("fF", 16), "1e3".parse::<f64>(), "x".parse::<f32>(), "inf".parse::<f32>(), "true".parse::<bool>()),
        (NonZeroU32::new(0), NonZeroU32::new(4).map(NonZeroU32::get), Wrapping(250u8) + Wrapping(10)),
    ]
    floats: [
        (2.5f64.round(), (-2.5f32).round(), 2.5f64.round_ties_even(), (-0.5f64).ceil(), 1.75f32.fract(), 9.0f64.sqrt()),
        (f64::NAN.max(1.0), 1.0f32.min(f32::NAN), 5.0f64.clamp(0.0, 1.0), (-0.0f64).signum(), 2.0f64.powi(-3)),
        ((-7.5f64).rem_euclid(2.0), (-7.5f64).div_euclid(2.0), -7.5f32 % 2.0, 180f64.to_radians(), 1f32.to_degrees()),
        (0.0f64.total_cmp(&-0.0), f32::NAN.partial_cmp(&1.0), f32::EPSILON, f64::MIN_POSITIVE, f32::MAX, 1e-40f32.classify()),
        format!("{:.6} {:.6} {:.6} {:.6}", 1f64.sin(), 2f64.ln(), 1f32.atan2(2.0), 2f64.powf(0.5)),
        ([0.1f64, 0.2].iter().sum::<f64>(), Vec::<f32>::new().into_iter().sum::<f32>(), 3f64.hypot(4.0)),
    ]
    durations: [
        (Duration::from_millis(1500), Duration::from_micros(12), Duration::new(1, 2_000_000_001), Duration::ZERO),
        (Duration::from_secs(3) / 2, Duration::from_secs(1) * 3, Duration::from_secs(1).checked_sub(Duration::MAX)),
        (Duration::from_secs_f64(0.25).as_micros(), Duration::from_millis(2750).as_secs_f32(), Duration::from_secs(2).mul_f64(1.5)),
        format!("{:>10.1?}|", Duration::from_millis(1250)),
        [Duration::from_secs(1), Duration::from_nanos(5)].iter().sum::<Duration>(),
    ]
}
