//! Places: a variable, and the steps from it to one of its parts.

use super::Subject;
use crate::items::Lang;
use crate::tree::LocalId;
use crate::types::{DefId, Head, Ty};

#[derive(Clone)]
pub(super) struct Place {
    pub root: Root,
    /// Each step, with the type that it starts from.
    pub steps: Vec<(Step, Ty)>,
    pub ty: Ty,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Root {
    Local(LocalId),
    Static(DefId),
    Temporary,
}

#[derive(Clone, PartialEq)]
pub(super) enum Step {
    Field {
        variant: u32,
        index: u32,
    },
    /// What one part of a list's pattern matches. Two parts are never taken to overlap.
    Element(u32),
    Unbox,
    SharedRef,
    MutableRef,
    /// Through `Deref`.
    Target,
    /// `[]`, with the type of the index.
    Index(Ty),
}

impl Step {
    pub fn deref(subject: &Subject<'_>, pointer: &Ty) -> Step {
        match pointer.head() {
            Head::Ref => Step::SharedRef,
            Head::RefMut => Step::MutableRef,
            _ if subject.items.lang.args_of(pointer, Lang::Box).is_some() => Step::Unbox,
            _ => Step::Target,
        }
    }

    /// Whether the part may be moved out of the whole.
    pub fn is_owned(&self) -> bool {
        matches!(self, Step::Field { .. } | Step::Element(_) | Step::Unbox)
    }
}

impl Place {
    pub fn new(root: Root, ty: &Ty) -> Place {
        Place { root, steps: Vec::new(), ty: ty.clone() }
    }

    pub fn then(mut self, step: Step, ty: &Ty) -> Place {
        self.steps.push((step, std::mem::replace(&mut self.ty, ty.clone())));
        self
    }

    /// The place from which the first step that passes the test starts, or else this one.
    pub fn before(&self, test: impl Fn(&Step) -> bool) -> Place {
        match self.steps.iter().position(|(step, _)| test(step)) {
            Some(at) => Place { root: self.root, steps: self.steps[..at].to_vec(), ty: self.steps[at].1.clone() },
            None => self.clone(),
        }
    }

    pub fn local(&self) -> Option<LocalId> {
        if let Root::Local(local) = self.root { Some(local) } else { None }
    }

    /// Whether `other` is this place or is reached through it.
    pub fn contains(&self, other: &Place) -> bool {
        self.root == other.root
            && self.steps.len() <= other.steps.len()
            && self.steps.iter().zip(&other.steps).all(|((mine, _), (theirs, _))| mine == theirs)
    }

    /// As it would be written, in backticks.
    pub fn show(&self, subject: &Subject<'_>) -> String {
        let mut text = match self.root {
            Root::Local(local) => subject.body[local].name.to_string(),
            Root::Static(id) => subject.items.def(id).name.to_string(),
            Root::Temporary => return "a value".into(),
        };
        // Fields and indexes look through pointers without a `*`.
        let mut stars = 0;
        for (step, from) in &self.steps {
            match step {
                Step::Field { variant, index } => {
                    let variants = if let Head::Adt(id) = from.head() { subject.items.defs.variants(id) } else { &[] };
                    let field = variants.get(*variant as usize).and_then(|it| it.fields.get(*index as usize));
                    text += &field.map_or_else(|| format!(".{index}"), |field| format!(".{}", field.name.name));
                }
                Step::Element(_) | Step::Index(_) => text += "[_]",
                Step::Unbox | Step::SharedRef | Step::MutableRef | Step::Target => {
                    stars += 1;
                    continue;
                }
            }
            stars = 0;
        }
        format!("`{}{text}`", "*".repeat(stars))
    }
}
