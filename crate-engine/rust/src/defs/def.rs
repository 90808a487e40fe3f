//! One item, as it was declared.

use super::{ModuleId, Visibility};
use crate::expand::Macro;
use crate::syntax::ast::{self, Name, Span};
use crate::types::DefId;
use std::rc::Rc;

pub struct Def {
    pub name: Name,
    pub kind: DefKind,
    pub module: ModuleId,
    /// The trait or impl of an associated item.
    pub parent: Option<DefId>,
    pub members: Vec<DefId>,
    /// The anonymous modules of the blocks in its body that declare items.
    pub scopes: Vec<ModuleId>,
    pub visibility: Visibility,
    pub span: Span,
    /// Written by a derive or an attribute macro.
    pub is_generated: bool,
    pub attributes: Vec<ast::Attribute>,
}

#[derive(Clone)]
pub enum DefKind {
    Fn(Rc<ast::Function>),
    Const(Rc<ast::Constant>),
    Static(Rc<ast::Constant>),
    Adt(Rc<ast::Adt>),
    Alias(Rc<ast::Alias>),
    Trait(Rc<ast::Trait>),
    Impl(Rc<ast::Impl>),
    Macro(Rc<Macro>, ast::Tokens),
}

impl Def {
    pub fn has_attribute(&self, name: &str) -> bool {
        self.attributes.iter().any(|attribute| &*attribute.name == name)
    }

    pub fn attribute(&self, name: &str) -> Option<&Name> {
        self.attributes.iter().find(|attribute| &*attribute.name == name)?.value.as_ref()
    }

    pub fn as_fn(&self) -> Option<&Rc<ast::Function>> {
        if let DefKind::Fn(function) = &self.kind { Some(function) } else { None }
    }

    pub fn as_adt(&self) -> Option<&Rc<ast::Adt>> {
        if let DefKind::Adt(adt) = &self.kind { Some(adt) } else { None }
    }

    pub fn is_trait(&self) -> bool {
        matches!(self.kind, DefKind::Trait(_))
    }

    pub fn is_alias(&self) -> bool {
        matches!(self.kind, DefKind::Alias(_))
    }

    /// Whether a trait's item may be left out of an impl.
    pub fn has_value(&self) -> bool {
        match &self.kind {
            DefKind::Fn(function) => function.body.is_some(),
            DefKind::Const(constant) | DefKind::Static(constant) => constant.value.is_some(),
            DefKind::Alias(alias) => alias.ty.is_some(),
            _ => false,
        }
    }

    /// The parser hands out the same tree for as long as an item's text is unchanged.
    pub fn is_same_text(&self, other: &Def) -> bool {
        match (&self.kind, &other.kind) {
            (DefKind::Fn(a), DefKind::Fn(b)) => Rc::ptr_eq(a, b),
            (DefKind::Const(a), DefKind::Const(b)) | (DefKind::Static(a), DefKind::Static(b)) => Rc::ptr_eq(a, b),
            (DefKind::Adt(a), DefKind::Adt(b)) => Rc::ptr_eq(a, b),
            (DefKind::Alias(a), DefKind::Alias(b)) => Rc::ptr_eq(a, b),
            (DefKind::Trait(a), DefKind::Trait(b)) => Rc::ptr_eq(a, b),
            (DefKind::Impl(a), DefKind::Impl(b)) => Rc::ptr_eq(a, b),
            (DefKind::Macro(_, a), DefKind::Macro(_, b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}
