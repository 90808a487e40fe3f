//! Finds a value that none of a list of patterns matches.
//!
//! The patterns are the rows of a matrix. The search splits the first column's type into cases, such that each row
//! matches all of a case or none of it. For each case it keeps the rows that match, puts the case's fields in the place
//! of that column, and goes on. A case that is left with no row is the answer. For a `(Option<u8>, bool)`:
//!
//! ```text
//! rows                the case `Some(_)`    then `0`      then `1..=255`
//! (Some(0), _    )    0, _                  _
//! (_,       true )    _, true               true          true
//! (None,    false)
//! ```
//!
//! Under `1..=255` no row matches `false`, so `(Some(1_u8..=u8::MAX), false)` is not covered.

use crate::items::Items;
use crate::syntax::ast;
use crate::types::{Head, Ty, TyKind};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// The problem is NP-complete, so the work has a limit.
const MAX_WORK: usize = 5_000_000;
const MAX_DEPTH: usize = 256;
/// A type with no values needs no arm: `Ok(n)` alone covers a `Result<u8, Infallible>`. This is how many levels of
/// fields are searched for such a type.
const EMPTINESS_DEPTH: usize = 3;

pub(super) struct TooComplex;

/// Integers, characters or booleans, by their [`rank`].
pub(super) type Numbers = RangeInclusive<u128>;

/// A pattern without its bindings, which say nothing of what it matches.
pub(super) enum Shape {
    Any,
    OneOf(Vec<Shape>),
    /// A constructor with patterns for some of its fields or elements, by position. The others match anything. A
    /// negative position counts from the end of a list, so `[.., last]` has one part, at -1.
    Built {
        ty: Ty,
        by: Constructor,
        parts: Vec<(isize, Shape)>,
    },
}

impl Shape {
    pub const NOTHING: Shape = Shape::OneOf(Vec::new());
}

/// One case of a type: the outermost form of some of its values.
#[derive(Clone)]
pub(super) enum Constructor {
    /// A variant of an enum, by its index. A reference, tuple or struct is treated as an enum of one variant.
    Variant(u32),
    Numbers(Numbers),
    /// The lists of some length. `[a, b]` has `before` 2 and no `after`. `[a, .., y, z]` has `before` 1 and `after` 2,
    /// and stands for every list of three or more.
    List {
        before: usize,
        after: Option<usize>,
    },
    /// The values that only a wildcard covers, such as all the strings that no arm names.
    Other,
}

/// Maps a number to a `u128` in a way that keeps the order, so that one kind of range serves every type. A signed
/// number has its top bit flipped, which puts -1 just below 0.
pub(super) fn rank(value: i128, ty: &Ty) -> u128 {
    let is_signed = matches!(ty.head(), Head::Int(ty) if ty.is_signed());
    value as u128 ^ u128::from(is_signed) << 127
}

pub(super) fn numbers_of(ty: &Ty) -> Option<Numbers> {
    match ty.head() {
        Head::Bool => Some(0..=1),
        Head::Char => Some(0..=char::MAX.into()),
        Head::Int(int) => Some(rank(int.min(), ty)..=rank(int.max() as i128, ty)),
        _ => None,
    }
}

/// A pattern, such as `Some(_)`, for values that none of `shapes` matches. `None` if they cover the type.
///
/// # Errors
/// The search passed its limit on work or depth.
pub(super) fn uncovered(items: &Items, shapes: &[Shape], ty: &Ty) -> Result<Option<String>, TooComplex> {
    let rows = shapes.iter().map(|shape| vec![shape]).collect();
    let example = Search { items, work: 0 }.columns(rows, std::slice::from_ref(ty), 0)?;
    Ok(example.and_then(|mut example| example.pop()))
}

/// Rows, their types and the examples are all stored in reverse, so that taking the first column off is a `pop`.
type Row<'a> = Vec<&'a Shape>;

struct Search<'a> {
    items: &'a Items,
    work: usize,
}

impl Search<'_> {
    fn columns(&mut self, rows: Vec<Row<'_>>, tys: &[Ty], depth: usize) -> Result<Option<Vec<String>>, TooComplex> {
        let rows = without_alternatives(rows);
        if rows.iter().any(|row| row.iter().all(|shape| matches!(shape, Shape::Any))) {
            return Ok(None);
        }
        let Some((declared, other_tys)) = tys.split_last() else { return Ok(Some(Vec::new())) };
        let heads = || rows.iter().filter_map(|row| row.last().copied());
        let matched = heads().find_map(|head| if let Shape::Built { ty, .. } = head { Some(ty) } else { None });
        let ty = matched.unwrap_or(declared);
        let cases = match matched {
            None if depth > 0 && !self.is_empty(ty, 0) => vec![Constructor::Other],
            _ => self.cases(ty, heads()),
        };
        for case in cases {
            self.work += (rows.len() + 1) * tys.len();
            if self.work > MAX_WORK || depth == MAX_DEPTH {
                return Err(TooComplex);
            }
            let matching: Vec<_> = rows.iter().filter_map(|row| Some((row, parts_in(&case, row.last()?)?))).collect();
            let positions = matching.iter().flat_map(|(_, parts)| *parts).map(|(at, _)| position_in(&case, *at));
            let positions: BTreeSet<_> = positions.collect();
            let part_tys = self.part_types(ty, &case);
            let narrowed = matching.iter().map(|(row, parts)| {
                let part = |position| parts.iter().find(|(at, _)| position_in(&case, *at) == position);
                let parts = positions.iter().rev().map(|&position| part(position).map_or(&Shape::Any, |(_, it)| it));
                row[..other_tys.len()].iter().copied().chain(parts).collect()
            });
            let part_ty = |&position: &usize| part_tys.get(position).cloned().unwrap_or_else(Ty::unit);
            let tys: Vec<_> = other_tys.iter().cloned().chain(positions.iter().rev().map(part_ty)).collect();
            if let Some(mut example) = self.columns(narrowed.collect(), &tys, depth + 1)?
                && !part_tys.iter().any(|ty| self.is_empty(ty, 0))
            {
                let mut parts = vec!["_".to_owned(); part_tys.len()];
                for (position, text) in positions.iter().zip(example.drain(other_tys.len()..).rev()) {
                    parts.get_mut(*position).into_iter().for_each(|part| part.clone_from(&text));
                }
                example.push(self.show(ty, &case, parts));
                return Ok(Some(example));
            }
        }
        Ok(None)
    }

    fn cases<'s>(&self, ty: &Ty, heads: impl Iterator<Item = &'s Shape>) -> Vec<Constructor> {
        let named = heads.filter_map(|head| if let Shape::Built { by, .. } = head { Some(by) } else { None });
        match (ty.kind(), numbers_of(ty)) {
            (_, Some(all)) => split_numbers(ty, all, named),
            (TyKind::Never, _) => Vec::new(),
            (TyKind::Ref(_) | TyKind::RefMut(_) | TyKind::Tuple(_), _) => vec![Constructor::Variant(0)],
            (TyKind::Adt(id, _), _) => {
                let is_open = self.items.defs.is_library(id) && self.items.def(id).has_attribute("non_exhaustive");
                let variants = (0..self.items.defs.variants(id).len() as u32).map(Constructor::Variant);
                variants.chain((is_open && self.items.defs.is_enum(id)).then_some(Constructor::Other)).collect()
            }
            (TyKind::Array(_, length), _) => split_lists(Some(length), named),
            (TyKind::Slice(_), _) => split_lists(None, named),
            _ => vec![Constructor::Other],
        }
    }

    fn part_types(&self, ty: &Ty, case: &Constructor) -> Vec<Ty> {
        match *case {
            Constructor::Variant(variant) => self.items.field_types(ty, variant as usize).unwrap_or_default(),
            Constructor::List { before, after } => vec![ty.args()[0].clone(); before + after.unwrap_or(0)],
            Constructor::Numbers(_) | Constructor::Other => Vec::new(),
        }
    }

    fn is_empty(&self, ty: &Ty, depth: usize) -> bool {
        let has_empty_part = |variant| {
            let parts = self.part_types(ty, &Constructor::Variant(variant as u32));
            depth < EMPTINESS_DEPTH && parts.iter().any(|part| self.is_empty(part, depth + 1))
        };
        match ty.head() {
            Head::Never => true,
            Head::Tuple => has_empty_part(0),
            Head::Adt(id) => (0..self.items.defs.variants(id).len()).all(has_empty_part),
            _ => false,
        }
    }

    fn show(&self, ty: &Ty, case: &Constructor, mut parts: Vec<String>) -> String {
        match (case, ty.head()) {
            (Constructor::Variant(index), Head::Adt(id)) => {
                let (owner, variant) = (self.items.def(id), &self.items.defs.variants(id)[*index as usize]);
                let is_qualified = self.items.defs.is_enum(id) && !matches!(&*owner.name, "Option" | "Result");
                let prefix = if is_qualified { format!("{}::", owner.name) } else { String::new() };
                let named = variant.fields.iter().zip(&parts).filter(|(_, part)| *part != "_");
                let named: String = named.map(|(field, part)| format!("{}: {part}, ", field.name.name)).collect();
                match variant.shape {
                    ast::Shape::Unit => format!("{prefix}{}", variant.name.name),
                    ast::Shape::Tuple => format!("{prefix}{}({})", variant.name.name, parts.join(", ")),
                    ast::Shape::Named => format!("{prefix}{} {{ {named}.. }}", variant.name.name),
                }
            }
            (Constructor::Variant(_), Head::Ref) => format!("&{}", parts.concat()),
            (Constructor::Variant(_), Head::RefMut) => format!("&mut {}", parts.concat()),
            (Constructor::Variant(_), _) => format!("({})", parts.join(", ")),
            (Constructor::List { before, after }, _) => {
                parts.splice(before..before, after.map(|_| "..".to_owned()));
                format!("[{}]", parts.join(", "))
            }
            (Constructor::Numbers(run), _) if run.start() == run.end() => show_number(*run.start(), ty),
            (Constructor::Numbers(run), _) => [run.start(), run.end()].map(|&end| show_number(end, ty)).join("..="),
            (Constructor::Other, _) => "_".into(),
        }
    }
}

fn show_number(ranked: u128, ty: &Ty) -> String {
    let value = rank(ranked as i128, ty);
    match ty.head() {
        Head::Int(int) if value == int.max() => format!("{}::MAX", int.name()),
        Head::Int(int) if !int.is_signed() => format!("{value}_{}", int.name()),
        Head::Int(int) if value as i128 == int.min() => format!("{}::MIN", int.name()),
        Head::Int(int) => format!("{}_{}", value as i128, int.name()),
        Head::Bool => (value == 1).to_string(),
        _ => format!("{:?}", char::from_u32(value as u32).unwrap_or_default()),
    }
}

/// Splits a row that starts with alternatives: `(A | B, x)` becomes the rows `(A, x)` and `(B, x)`.
fn without_alternatives(mut pending: Vec<Row<'_>>) -> Vec<Row<'_>> {
    let mut rows = Vec::with_capacity(pending.len());
    while let Some(row) = pending.pop() {
        match row.split_last() {
            Some((Shape::OneOf(alternatives), rest)) => {
                pending.extend(alternatives.iter().map(|it| [rest, &[it]].concat()))
            }
            _ => rows.push(row),
        }
    }
    rows
}

/// The patterns that `shape` has for the fields of `case`, or `None` if it does not match that case. A wildcard
/// matches, with no patterns.
fn parts_in<'a>(case: &Constructor, shape: &'a Shape) -> Option<&'a [(isize, Shape)]> {
    use Constructor::*;
    let Shape::Built { by, parts, .. } = shape else { return Some(&[]) };
    let is_match = match (by, case) {
        (Variant(mine), Variant(theirs)) => mine == theirs,
        (Numbers(mine), Numbers(theirs)) => mine.contains(theirs.start()),
        (List { before, after: None }, List { before: length, after }) => before == length && after.is_none(),
        (List { before, after: Some(after) }, List { before: first, after: last }) => {
            before + after <= first + last.unwrap_or(0)
        }
        _ => false,
    };
    is_match.then_some(parts)
}

fn position_in(case: &Constructor, at: isize) -> usize {
    match case {
        Constructor::List { before, after } if at < 0 => (before + after.unwrap_or(0)).saturating_add_signed(at),
        _ => at as usize,
    }
}

/// Cuts a type's range wherever a pattern begins or ends. The patterns `0..=9` and `5` cut a `u8` into `0..=4`, `5`,
/// `6..=9` and `10..=255`.
fn split_numbers<'s>(ty: &Ty, all: Numbers, named: impl Iterator<Item = &'s Constructor>) -> Vec<Constructor> {
    let surrogates = (ty.head() == Head::Char).then_some(0xD800..=0xDFFF);
    let runs = named.filter_map(|by| if let Constructor::Numbers(run) = by { Some(run) } else { None });
    let cuts = runs.chain(&surrogates).chain([&all]).flat_map(|run| [Some(*run.start()), run.end().checked_add(1)]);
    let starts: BTreeSet<_> = cuts.flatten().filter(|cut| all.contains(cut)).collect();
    let ends = starts.iter().skip(1).map(|next| next - 1).chain([*all.end()]);
    let is_value = |run: &Numbers| surrogates.as_ref().is_none_or(|gap| !gap.contains(run.start()));
    starts.iter().zip(ends).map(|(&start, end)| start..=end).filter(is_value).map(Constructor::Numbers).collect()
}

/// Gives a case to each length that the patterns tell apart, and one to all longer lists. The patterns `[]` and
/// `[first, .., last]` give the lengths 0, 1, and 2 or more.
fn split_lists<'s>(array_length: Option<&Ty>, named: impl Iterator<Item = &'s Constructor>) -> Vec<Constructor> {
    let (mut before, mut after, mut past_fixed) = (0, 0, 0);
    for by in named {
        match *by {
            Constructor::List { before: length, after: None } => past_fixed = past_fixed.max(length + 1),
            Constructor::List { before: first, after: Some(last) } => {
                (before, after) = (before.max(first), after.max(last))
            }
            _ => {}
        }
    }
    let before = before.max(past_fixed.saturating_sub(after));
    let (fixed, open) =
        (|before| Constructor::List { before, after: None }, Constructor::List { before, after: Some(after) });
    match array_length.map(Ty::head) {
        Some(Head::Const(length)) if length as usize <= before + after => vec![fixed(length as usize)],
        Some(_) if past_fixed > 0 => vec![fixed(past_fixed - 1)],
        Some(_) => vec![open],
        None => (0..before + after).map(fixed).chain([open]).collect(),
    }
}
