//! The equality and order of structural values: what derived impls would find.

use super::{Val, unpaid};
use std::cmp::Ordering;

const FUEL_PER_PART: u64 = 4;
/// Compiled code compares text and lists of integers with `memcmp`, which in wasm spends about 20 fuel on each byte. An
/// integer's width is not known here, so it is taken to be between that of a `u8` and a `u64`.
const PARTS_PER_BYTE: u64 = 5;
const PARTS_PER_INTEGER: u64 = 12;
/// Shared parts let a value have far more of them than fit in memory.
const MOST_PARTS: u64 = 1 << 27;

impl Val {
    #[inline]
    pub fn equals(&self, other: &Val) -> bool {
        match (self, other) {
            (Val::Str(a), Val::Str(b)) if a.len() != b.len() => false,
            _ => self.compare(other) == Some(Ordering::Equal),
        }
    }

    #[inline(always)]
    pub fn compare(&self, other: &Val) -> Option<Ordering> {
        match (self, other) {
            (Val::Int(a), Val::Int(b)) => Some(a.cmp(b)),
            (Val::U64(a), Val::U64(b)) => Some(a.cmp(b)),
            _ => self.compare_deeply(other),
        }
    }

    fn compare_deeply(&self, other: &Val) -> Option<Ordering> {
        let mut parts = 0;
        let order = compare_lists(std::slice::from_ref(self), std::slice::from_ref(other), &mut parts);
        unpaid::add(if parts > MOST_PARTS { unpaid::ABANDONED } else { parts * FUEL_PER_PART });
        order
    }
}

/// Keeps its own stack, because a module's boxed list can be deeper than ours.
fn compare_lists<'a>(mut left: &'a [Val], mut right: &'a [Val], parts: &mut u64) -> Option<Ordering> {
    let mut suspended = Vec::new();
    loop {
        let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) else {
            match (left.len().cmp(&right.len()), suspended.pop()) {
                (Ordering::Equal, Some(outer)) => (left, right) = outer,
                (order, _) => return Some(order),
            }
            continue;
        };
        (left, right) = (left_rest, right_rest);
        *parts += 1;
        let (order, inner) = compare_shallowly(a, b, parts).filter(|_| *parts <= MOST_PARTS)?;
        if order.is_ne() {
            return Some(order);
        }
        if let Some(inner) = inner {
            if !(left.is_empty() && right.is_empty()) {
                suspended.push((left, right));
            }
            (left, right) = inner;
        }
    }
}

type Parts<'a> = Option<(&'a [Val], &'a [Val])>;

/// The order of two values as far as their own tags tell, and the parts that decide a tie.
fn compare_shallowly<'a>(a: &'a Val, b: &'a Val, parts: &mut u64) -> Option<(Ordering, Parts<'a>)> {
    let order = match (a, b) {
        (Val::Int(a), Val::Int(b)) => a.cmp(b),
        (Val::U64(a), Val::U64(b)) => a.cmp(b),
        (Val::F32(a), Val::F32(b)) => a.partial_cmp(b)?,
        (Val::F64(a), Val::F64(b)) => a.partial_cmp(b)?,
        (Val::I128(a), Val::I128(b)) => a.cmp(b),
        (Val::U128(a), Val::U128(b)) => a.cmp(b),
        (Val::Str(a), Val::Str(b)) => {
            let alike = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
            *parts += alike as u64 * PARTS_PER_BYTE;
            a.as_bytes().get(alike).cmp(&b.as_bytes().get(alike))
        }
        (Val::Unit, Val::Unit) | (Val::None, Val::None) => Ordering::Equal,
        (Val::None, _) => Ordering::Less,
        (_, Val::None) => Ordering::Greater,
        (Val::Int(a), Val::Record(b, _)) => a.cmp(&i64::from(*b)),
        (Val::Record(a, _), Val::Int(b)) => i64::from(*a).cmp(b),
        (Val::Record(a, left), Val::Record(b, right)) => return Some((a.cmp(b), Some((left, right)))),
        _ => {
            let (a, b) = (a.as_slice().ok()?, b.as_slice().ok()?);
            let alike = a.iter().zip(b).take_while(|&(a, b)| are_equal_integers(a, b)).count();
            *parts += alike as u64 * PARTS_PER_INTEGER;
            return Some((Ordering::Equal, Some((&a[alike..], &b[alike..]))));
        }
    };
    Some((order, None))
}

fn are_equal_integers(a: &Val, b: &Val) -> bool {
    match (a, b) {
        (Val::Int(a), Val::Int(b)) => a == b,
        (Val::U64(a), Val::U64(b)) => a == b,
        _ => false,
    }
}
