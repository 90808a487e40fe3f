//! The library items that the language itself refers to.

use crate::defs::Namespace;
use crate::problem::{Checked, Problem};
use crate::resolve::Resolver;
use crate::syntax::ast::{BinaryOp, Span};
use crate::types::{DefId, Head, Ty};
use std::rc::Rc;

macro_rules! lang_items {
    ($($module:ident: $($name:ident)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Lang { $($($name,)*)* }

        const PATHS: &[&str] = &[$($(concat!("std::", stringify!($module), "::", stringify!($name)),)*)*];
    };
}

lang_items! {
    option: Option;
    result: Result;
    boxed: Box;
    rc: Rc;
    sync: Arc;
    vec: Vec;
    string: String;
    marker: Copy;
    clone: Clone;
    cmp: PartialEq PartialOrd Ord;
    hash: Hash;
    convert: From;
    iter: Iterator IntoIterator;
    num: Integer Signed Unsigned Float;
    ops: Fn FnMut FnOnce Deref DerefMut Index IndexMut Neg Not Drop;
    ops: Range RangeInclusive RangeFrom RangeTo RangeToInclusive RangeFull;
    ops: Add Sub Mul Div Rem BitAnd BitOr BitXor Shl Shr;
    ops: AddAssign SubAssign MulAssign DivAssign RemAssign BitAndAssign BitOrAssign BitXorAssign ShlAssign ShrAssign;
}

impl Lang {
    /// The trait and method behind an operator.
    pub fn of_operator(op: BinaryOp) -> Option<(Lang, &'static str)> {
        Some(match op {
            BinaryOp::Add => (Lang::Add, "add"),
            BinaryOp::Sub => (Lang::Sub, "sub"),
            BinaryOp::Mul => (Lang::Mul, "mul"),
            BinaryOp::Div => (Lang::Div, "div"),
            BinaryOp::Rem => (Lang::Rem, "rem"),
            BinaryOp::BitAnd => (Lang::BitAnd, "bitand"),
            BinaryOp::BitOr => (Lang::BitOr, "bitor"),
            BinaryOp::BitXor => (Lang::BitXor, "bitxor"),
            BinaryOp::Shl => (Lang::Shl, "shl"),
            BinaryOp::Shr => (Lang::Shr, "shr"),
            BinaryOp::Eq => (Lang::PartialEq, "eq"),
            BinaryOp::Ne => (Lang::PartialEq, "ne"),
            BinaryOp::Lt => (Lang::PartialOrd, "lt"),
            BinaryOp::Le => (Lang::PartialOrd, "le"),
            BinaryOp::Gt => (Lang::PartialOrd, "gt"),
            BinaryOp::Ge => (Lang::PartialOrd, "ge"),
            BinaryOp::And | BinaryOp::Or => return None,
        })
    }

    /// The trait and method behind an operator followed by `=`.
    pub fn of_assignment(op: BinaryOp) -> Option<(Lang, &'static str)> {
        Some(match op {
            BinaryOp::Add => (Lang::AddAssign, "add_assign"),
            BinaryOp::Sub => (Lang::SubAssign, "sub_assign"),
            BinaryOp::Mul => (Lang::MulAssign, "mul_assign"),
            BinaryOp::Div => (Lang::DivAssign, "div_assign"),
            BinaryOp::Rem => (Lang::RemAssign, "rem_assign"),
            BinaryOp::BitAnd => (Lang::BitAndAssign, "bitand_assign"),
            BinaryOp::BitOr => (Lang::BitOrAssign, "bitor_assign"),
            BinaryOp::BitXor => (Lang::BitXorAssign, "bitxor_assign"),
            BinaryOp::Shl => (Lang::ShlAssign, "shl_assign"),
            BinaryOp::Shr => (Lang::ShrAssign, "shr_assign"),
            _ => return None,
        })
    }
}

/// The id of each [`Lang`].
#[derive(Clone)]
pub struct LangItems(Rc<[DefId]>);

impl LangItems {
    pub(super) fn find(library: &Resolver) -> Checked<LangItems> {
        let missing = |path| Problem::unsupported(Span::default(), format!("`{path}` is missing"));
        let ids = PATHS.iter().map(|path| library.library_item(path, Namespace::Type).ok_or_else(|| missing(path)));
        ids.collect::<Checked<_>>().map(LangItems)
    }

    pub fn id(&self, item: Lang) -> DefId {
        self.0[item as usize]
    }

    pub fn is_any(&self, id: DefId, items: &[Lang]) -> bool {
        items.iter().any(|&item| self.id(item) == id)
    }

    pub fn ty(&self, item: Lang, args: impl Into<Box<[Ty]>>) -> Ty {
        Ty::new(Head::Adt(self.id(item)), args)
    }

    /// The generic arguments of `ty`, if it is that struct or enum.
    pub fn args_of<'t>(&self, ty: &'t Ty, item: Lang) -> Option<&'t [Ty]> {
        (ty.head() == Head::Adt(self.id(item))).then(|| ty.args())
    }

    /// What a `Box`, `Rc` or `Arc` holds. At run time it is the value itself.
    pub fn pointee<'t>(&self, ty: &'t Ty) -> Option<&'t Ty> {
        ty.args()
            .first()
            .filter(|_| matches!(ty.head(), Head::Adt(id) if self.is_any(id, &[Lang::Box, Lang::Rc, Lang::Arc])))
    }

    /// The element of an array, slice or `Vec`.
    pub fn list_element<'t>(&self, ty: &'t Ty) -> Option<&'t Ty> {
        let is_list = matches!(ty.head(), Head::Array | Head::Slice) || self.args_of(ty, Lang::Vec).is_some();
        ty.args().first().filter(|_| is_list)
    }

    pub fn is_fn_trait(&self, id: DefId) -> bool {
        self.is_any(id, &[Lang::Fn, Lang::FnMut, Lang::FnOnce])
    }

    /// A trait by which the library writes one impl for a family of numbers.
    pub fn is_number_marker(&self, id: DefId) -> bool {
        self.is_any(id, &[Lang::Integer, Lang::Signed, Lang::Unsigned, Lang::Float])
    }
}
