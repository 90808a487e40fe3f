//! Counting through a type's values, for when chance has stopped finding new ones.

use super::plausible::Plausible;
use crate::value::{Member, Type, Value};

/// More values than a database has rows. Counts stop here, where an `f32` still holds every whole number.
pub const PLENTY: u64 = 1 << 24;

/// How many values a type has, up to [`PLENTY`].
pub fn count(ty: &Type) -> u64 {
    let members = || ty.members().iter().map(|member| count(&member.ty));
    let count = match ty {
        Type::Bool => 2,
        Type::Int(int) => 1 << int.bits().min(32),
        Type::Product(_) => members().fold(1, u64::saturating_mul),
        Type::Sum(_) => members().sum(),
        // Such lists differ only in their length, and long ones would fill the memory.
        Type::Array(element) if count(element) < 2 => 1 + 1_000 * count(element),
        Type::Recursive(_) | Type::Opaque(_) => 0,
        _ => PLENTY,
    };
    count.min(PLENTY)
}

/// A different value for each number below the type's [`count`], and `None` from there on.
pub fn nth(plausible: &Plausible, ty: &Type, mut number: u64) -> Option<Value> {
    let of_member = |member: &Member, number| nth(&Plausible::new(&member.name), &member.ty, number);
    match ty {
        _ if number >= count(ty) => None,
        Type::F32 => Some(Value::F32(number as f32)),
        Type::F64 => Some(Value::F64(number as f64)),
        Type::TimeDuration => Some(Value::Int((number as i64 + 1) * 1_000_000)),
        Type::Array(element) => {
            let mut items = Vec::new();
            while number > 0 {
                number -= 1;
                items.push(nth(plausible, element, take_digit(&mut number, element))?);
            }
            Some(Value::array(items))
        }
        Type::Product(product) => {
            let fields = product.members.iter().map(|field| of_member(field, take_digit(&mut number, &field.ty)));
            fields.collect::<Option<Vec<_>>>().map(Value::product)
        }
        Type::Sum(sum) => (0..=u8::MAX).zip(&sum.members).find_map(|(tag, variant)| {
            let payload = nth(plausible, &variant.ty, number);
            number = number.saturating_sub(count(&variant.ty));
            Some(Value::sum(tag, payload?))
        }),
        _ => plausible.nth(ty, number),
    }
}

/// Takes off the last digit of a number, in the base of the type's count.
pub fn take_digit(number: &mut u64, ty: &Type) -> u64 {
    let base = count(ty).max(1);
    std::mem::replace(number, *number / base) % base
}
