//! Types as messages show them.

use crate::defs::DefMap;
use crate::types::{Head, TraitRef, Ty};

/// A type can be exponentially larger written out than in memory.
const MAX_SHOWN_SIZE: u32 = 200;

pub struct Printer<'a> {
    defs: &'a DefMap,
}

impl<'a> Printer<'a> {
    pub fn new(defs: &'a DefMap) -> Self {
        Printer { defs }
    }

    pub fn show(&self, ty: &Ty) -> String {
        self.spell(ty, false)
    }

    /// With whole paths, as `std::any::type_name` does.
    pub fn show_in_full(&self, ty: &Ty) -> String {
        self.spell(ty, true)
    }

    /// Without its `Self`.
    pub fn show_trait(&self, of: &TraitRef) -> String {
        self.show(&Ty::new(Head::Adt(of.id), &of.args[1..]))
    }

    fn spell(&self, ty: &Ty, in_full: bool) -> String {
        if ty.size() > MAX_SHOWN_SIZE {
            return "…".into();
        }
        let list = |tys: &[Ty]| tys.iter().map(|ty| self.spell(ty, in_full)).collect::<Vec<_>>().join(", ");
        let name = |id| if in_full { self.defs.path_of(id) } else { self.defs.def(id).name.to_string() };
        let args = ty.args();
        match ty.head() {
            Head::Bool => "bool".into(),
            Head::Char => "char".into(),
            Head::Str => "str".into(),
            Head::Never => "!".into(),
            Head::Int(ty) => ty.name().into(),
            Head::Float(ty) => ty.name().into(),
            Head::Adt(id) if self.defs.def(id).has_attribute("impl_iterator") => {
                format!("impl Iterator<Item = {}>", list(args))
            }
            Head::Adt(id) if args.is_empty() => name(id),
            Head::Adt(id) => format!("{}<{}>", name(id), list(args)),
            Head::Ref => format!("&{}", list(args)),
            Head::RefMut => format!("&mut {}", list(args)),
            Head::Tuple if args.len() == 1 => format!("({},)", list(args)),
            Head::Tuple => format!("({})", list(args)),
            Head::Array => format!("[{}; {}]", list(&args[..1]), list(&args[1..])),
            Head::Slice => format!("[{}]", list(args)),
            Head::Const(value) => value.to_string(),
            Head::FnItem(id) | Head::Constructor(id, _) => format!("fn {}", name(id)),
            Head::FnPointer => {
                let (params, output) = args.split_at(args.len() - 1);
                format!("fn({}) -> {}", list(params), list(output))
            }
            Head::Closure(..) => "{closure}".into(),
            Head::Dyn(id) => format!("dyn {}", name(id)),
            Head::Opaque(..) => "impl Trait".into(),
            Head::Projection(id) => format!("{}::{}", list(&args[..1]), self.defs.def(id).name),
            Head::Param(_) => ty.label().into(),
            Head::Var(_) | Head::Unknown => "_".into(),
        }
    }
}
