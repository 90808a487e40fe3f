//! Canonical names, and what the server accepts as a name.

use super::CasePolicy;
use crate::value::{Composite, Member, Name, Type};
use convert_case::{Case, Casing};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

const MOST_NAMES_KEPT: usize = 20_000;

impl CasePolicy {
    /// The canonical name of a table, column, field or function.
    pub fn canonical(self, accessor: &str) -> Name {
        self.convert(accessor, Case::Snake)
    }

    /// The canonical name of a variant.
    pub fn canonical_variant(self, accessor: &str) -> Name {
        self.convert(accessor, Case::Camel)
    }

    pub(super) fn canonical_type_name(self, accessor: &str) -> Name {
        self.convert(accessor, Case::Pascal)
    }

    fn convert(self, accessor: &str, case: Case) -> Name {
        // Converting every name again is slow enough to be felt on a keystroke.
        thread_local!(static KNOWN: RefCell<FxHashMap<Case, FxHashMap<Name, Name>>> = RefCell::default());
        if self == CasePolicy::None {
            return accessor.into();
        }
        KNOWN.with_borrow_mut(|known| {
            let known = known.entry(case).or_default();
            if let Some(name) = known.get(accessor) {
                return name.clone();
            }
            if known.len() == MOST_NAMES_KEPT {
                known.clear();
            }
            known.entry(accessor.into()).or_insert(accessor.to_case(case).into()).clone()
        })
    }
}

/// Such as `RedFox`, for `red_fox` or `redFox`.
pub fn pascal_case(name: &str) -> String {
    name.to_case(Case::Pascal)
}

/// Gives fields and variants their canonical names, once for each type however often it is used.
#[derive(Default)]
pub(super) struct Canonicalizer {
    pub policy: CasePolicy,
    /// By address. The original is kept so that no other type can take its address.
    done: FxHashMap<*const Composite, (Type, Type)>,
}

impl Canonicalizer {
    pub fn new(policy: CasePolicy) -> Self {
        Canonicalizer { policy, done: FxHashMap::default() }
    }

    pub fn ty(&mut self, ty: &Type) -> Type {
        let composite = match ty {
            Type::Array(element) => return Type::array(self.ty(element)),
            Type::Product(composite) | Type::Sum(composite) => composite,
            _ => return ty.clone(),
        };
        if let Some((_, canonical)) = self.done.get(&Rc::as_ptr(composite)) {
            return canonical.clone();
        }
        let (is_sum, policy) = (matches!(ty, Type::Sum(_)), self.policy);
        let rename = |name: &Name| match is_sum {
            true if ty.is_schedule_at() => name.clone(),
            true => policy.canonical_variant(name),
            false => policy.canonical(name),
        };
        let members = composite.members.iter();
        let members = members.map(|m| Member { name: rename(&m.name), ty: self.ty(&m.ty), at: m.at.clone() }).collect();
        let canonical = if is_sum { Type::sum } else { Type::product }(composite.name.clone(), members);
        self.done.insert(Rc::as_ptr(composite), (ty.clone(), canonical.clone()));
        canonical
    }
}

/// Why the server refuses a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum BadName {
    #[error(
        "Identifier `{0}` is not in normalization form C according to Unicode Standard Annex 15 \
         (http://www.unicode.org/reports/tr15/) and cannot be used for entities in a module."
    )]
    NotNormalized(Name),
    #[error(
        "Identifier `{0}`'s starting character '{1}' is neither an underscore ('_') nor a Unicode XID_start character \
         (according to Unicode Standard Annex 31, https://www.unicode.org/reports/tr31/) \
         and cannot be used for entities in a module."
    )]
    Start(Name, char),
    #[error(
        "Identifier `{0}` contains a character '{1}' that is not an XID_continue character \
         (according to Unicode Standard Annex 31, https://www.unicode.org/reports/tr31/) \
         and cannot be used for entities in a module."
    )]
    Character(Name, char),
    #[error("Empty identifiers are forbidden.")]
    Empty,
}

pub(super) fn check_name(name: &Name) -> Result<(), BadName> {
    let mut characters = name.chars();
    let first = characters.next().ok_or(BadName::Empty)?;
    if !name.is_ascii() && !unicode_normalization::is_nfc(name) {
        return Err(BadName::NotNormalized(name.clone()));
    }
    if first != '_' && !unicode_ident::is_xid_start(first) {
        return Err(BadName::Start(name.clone(), first));
    }
    match characters.find(|&character| !unicode_ident::is_xid_continue(character)) {
        Some(character) => Err(BadName::Character(name.clone(), character)),
        None => Ok(()),
    }
}
