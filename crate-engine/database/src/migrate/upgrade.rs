//! Whether stored values of one type can be read as another. Only enums may grow, at their end and within their size.

use super::{Layout, TypeChange, TypeChangeKind};
use crate::value::{Member, Name, Type};

/// The server's comparison of two types. It stops looking at a struct's fields, or an enum's variants, after the
/// first that has soundly grown. So in `Gear { kind: Kind, level: u32 }`, a new variant of `Kind` hides any change to
/// `level`.
#[derive(Default)]
pub(super) struct Upgrade {
    pub grows: bool,
    pub obstacles: Vec<TypeChange>,
    /// An opaque type on which the answer depends.
    pub hinges_on: Option<Name>,
    /// Whether to go on where the server stops.
    is_thorough: bool,
}

impl Upgrade {
    pub fn between(old: &Type, new: &Type) -> Upgrade {
        let mut upgrade = Upgrade::default();
        upgrade.compare(old, new, false);
        upgrade
    }

    /// The first difference that changes how values are stored, whether or not the server would see it.
    pub fn reshaping(old: &Type, new: &Type) -> Option<TypeChange> {
        let mut upgrade = Upgrade { is_thorough: true, ..Upgrade::default() };
        upgrade.compare(old, new, false);
        upgrade.obstacles.into_iter().find(|change| !change.is_rename())
    }

    pub fn is_identity(&self) -> bool {
        !self.grows && self.obstacles.is_empty()
    }

    fn compare(&mut self, old: &Type, new: &Type, is_within: bool) {
        if old.same_shape(new) {
            return;
        }
        let (old, new) = (&*old.structure(), &*new.structure());
        let change = |kind| TypeChange { kind, is_within, old: old.clone(), new: new.clone() };
        let counts = old.members().len().cmp(&new.members().len());
        match (old, new) {
            (Type::Opaque(path), _) | (_, Type::Opaque(path)) => self.hinges_on = Some(path.clone()),
            (Type::Array(old), Type::Array(new)) => self.compare(old, new, true),
            (Type::Product(_), Type::Product(_)) => {
                self.obstacles.extend(counts.is_ne().then(|| change(TypeChangeKind::FieldCount)));
                self.compare_members(old.members(), new.members(), &|at| change(TypeChangeKind::RenamedField(at)));
            }
            (Type::Sum(_), Type::Sum(_)) => {
                self.grows |= counts.is_lt();
                self.obstacles.extend(counts.is_gt().then(|| change(TypeChangeKind::FewerVariants)));
                self.compare_members(old.members(), new.members(), &|at| change(TypeChangeKind::RenamedVariant(at)));
                let Some((before, after)) = Layout::of(old).zip(Layout::of(new)) else {
                    self.hinges_on = old.opaque().or(new.opaque()).cloned();
                    return;
                };
                self.obstacles.extend((before.size != after.size).then(|| change(TypeChangeKind::Size)));
                self.obstacles.extend((before.align != after.align).then(|| change(TypeChangeKind::Alignment)));
            }
            _ => self.obstacles.push(change(TypeChangeKind::Replaced)),
        }
    }

    fn compare_members(&mut self, old: &[Member], new: &[Member], renamed: &dyn Fn(usize) -> TypeChange) {
        for (position, (old, new)) in old.iter().zip(new).enumerate() {
            let (has_grown, obstacles) = (std::mem::take(&mut self.grows), self.obstacles.len());
            self.compare(&old.ty, &new.ty, true);
            self.obstacles.extend((old.name != new.name).then(|| renamed(position)));
            if self.grows && self.obstacles.len() == obstacles && !self.is_thorough {
                return;
            }
            self.grows |= has_grown;
        }
    }
}
