//! Words a failure, and decides whether rustc would fail too or the library merely lacks something.

use super::{Failure, Solver, VarKind};
use crate::items::Lang;
use crate::problem::Problem;
use crate::syntax::ast::Span;
use crate::types::{Head, TraitRef, Ty};

/// The traits of std whose impls the library has in full, for the types of [`Solver::is_ordinary`].
const COMPLETE_TRAITS: &[&str] = &[
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Display",
    "DoubleEndedIterator",
    "Eq",
    "Error",
    "Fn",
    "FnMut",
    "FnOnce",
    "FromIterator",
    "FromStr",
    "Hash",
    "Index",
    "IndexMut",
    "IntoIterator",
    "Iterator",
    "Neg",
    "Not",
    "Ord",
    "Product",
    "Signed",
    "SliceIndex",
    "Sum",
];

/// The generic types of std that real code can name, and that the library declares as std does.
const ORDINARY_TYPES: &[&str] = &[
    "Arc",
    "BTreeMap",
    "BTreeSet",
    "Box",
    "Duration",
    "HashMap",
    "HashSet",
    "Option",
    "Ordering",
    "ParseFloatError",
    "ParseIntError",
    "RandomState",
    "Range",
    "RangeInclusive",
    "Rc",
    "Result",
    "String",
    "Vec",
    "VecDeque",
];

impl Solver<'_> {
    pub(super) fn explain(&mut self, failure: Failure, span: Span) -> Box<Problem> {
        match failure {
            _ if self.is_exhausted() => Problem::unsupported(span, "types or bounds that are too large to work out"),
            Failure::Declaration(problem) => problem,
            Failure::Mismatch { expected, found } => self.mismatch(&expected, &found, span),
            Failure::Unimplemented(bound) => {
                let bound = bound.map(|ty| self.table.resolve(ty));
                if let Some(reason) = bound.args.iter().find_map(Ty::unknown_part) {
                    return Problem::unsupported(span, reason);
                }
                let (subject, name) = (self.show(bound.self_ty()), self.items.printer().show_trait(&bound));
                match self.is_surely_unimplemented(&bound) {
                    true if let Some(message) = self.items.def(bound.id).attribute("on_unimplemented") => {
                        Problem::error(span, &**message)
                    }
                    true => Problem::error(span, format!("the trait `{name}` is not implemented for `{subject}`")),
                    false => Problem::unsupported(span, format!("the trait `{name}` for `{subject}`")),
                }
            }
        }
    }

    pub fn mismatch(&mut self, expected: &Ty, found: &Ty, span: Span) -> Box<Problem> {
        let (expected, found) = (self.table.resolve(expected), self.table.resolve(found));
        if let Some(reason) = expected.unknown_part().or(found.unknown_part()) {
            return Problem::unsupported(span, reason);
        }
        let is_certain = !self.is_exhausted() && self.surely_differ(&expected, &found);
        let (expected, found) = (self.show(&expected), self.show(&found));
        Problem::error_if(is_certain, span, format!("mismatched types: expected `{expected}`, found `{found}`"))
    }

    /// As rustc shows it, with a literal's type as `{integer}`.
    pub fn show(&mut self, ty: &Ty) -> String {
        match self.table.open_kind(ty) {
            Some(VarKind::Int) => "{integer}".into(),
            Some(VarKind::Float) => "{float}".into(),
            _ => self.items.printer().show(&self.table.resolve(ty)),
        }
    }

    /// Whether rustc would tell the types apart too. The library's iterators and guards are not always std's own types,
    /// so a mismatch between two of them proves nothing.
    fn surely_differ(&self, a: &Ty, b: &Ty) -> bool {
        match a.head() == b.head() && a.args().len() == b.args().len() {
            true => a.args().iter().zip(b.args()).any(|(a, b)| a != b && self.surely_differ(a, b)),
            false => {
                (self.is_ordinary(a) || self.is_ordinary(b))
                    && ![a, b].iter().any(|ty| matches!(ty.head(), Head::Projection(_)))
            }
        }
    }

    /// Whether the outermost type is the same in real Rust.
    pub fn is_ordinary(&self, ty: &Ty) -> bool {
        let items = self.items;
        match ty.head() {
            Head::Adt(id) if items.defs.is_fully_known(id) => true,
            Head::Adt(id) => items.defs.is_library(id) && ORDINARY_TYPES.contains(&&*items.def(id).name),
            Head::Opaque(function, _) => !items.defs.is_library(function),
            Head::Unknown | Head::Projection(_) | Head::Dyn(_) | Head::FnPointer => false,
            _ => true,
        }
    }

    /// Whether the real type is an `impl Iterator`, as a table's `iter()` is. Such a type has no `len` and no `rev`.
    pub fn is_impl_iterator(&self, ty: &Ty) -> bool {
        matches!(ty.head(), Head::Adt(id) if self.items.def(id).has_attribute("impl_iterator"))
    }

    fn is_surely_unimplemented(&self, bound: &TraitRef) -> bool {
        let items = self.items;
        let is_own = |ty: &Ty| matches!(ty.head(), Head::Adt(id) if items.defs.is_fully_known(id));
        let is_operator =
            ["ops", "cmp"].iter().any(|module| items.defs.path_of(bound.id).starts_with(&format!("std::{module}::")));
        let is_plain = |ty: &Ty| {
            if let (Head::Adt(id), true) = (ty.head(), self.is_ordinary(ty))
                && (items.def(id).name.ends_with("Error")
                    || is_operator && items.lang.is_any(id, &[Lang::Option, Lang::Result]))
            {
                return true;
            }
            let is_text = ty.head() == Head::Str || items.lang.args_of(ty, Lang::String).is_some();
            ty.is_scalar()
                || is_text
                || ty.is_unit()
                || is_own(ty)
                || matches!(ty.head(), Head::Param(_) | Head::Var(_))
        };
        let mut args = bound.args.iter().map(Ty::without_shared_refs);
        let subject = bound.self_ty().without_shared_refs();
        if items.has_unknown_impls(bound.id) || !(self.is_ordinary(subject) || self.is_impl_iterator(subject)) {
            return false;
        }
        let is_std = items.defs.crate_name(items.def(bound.id).module) == "std";
        items.defs.is_fully_known(bound.id)
            || (is_std && (COMPLETE_TRAITS.contains(&&*items.def(bound.id).name) || args.all(is_plain)))
    }
}
