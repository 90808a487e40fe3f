//! A crate that has been read: its declarations, its mistakes, and a way to run its functions.

use super::check::Instances;
use super::defs::{DefKind, ModuleId, Namespace, Res};
use super::expand::Expander;
use super::items::{Items, TypeScope};
use super::lower::Linker;
use super::problem::{Checked, Problem};
use super::resolve;
use super::syntax::ast::{self, Name, Span};
use super::syntax::{Configs, SourceMap};
use super::types::{DefId, TraitRef, Ty};
use super::validity;
use super::vm::{Statics, Val};
use rehearsal_host::program::{Meter, Run};
use std::any::Any;
use std::rc::Rc;

/// The crate as it was last read. Its checked bodies serve the next edit.
#[derive(Default)]
pub struct Cache(Option<Rc<Instances>>);

pub struct Krate {
    items: Rc<Items>,
    instances: Rc<Instances>,
    linker: Linker,
}

/// A function or constant without generic parameters.
#[derive(Clone, Copy, Debug)]
pub struct Entry(DefId);

pub struct AdtInfo {
    pub ast: Rc<ast::Adt>,
    pub module: ModuleId,
    pub path: String,
    pub in_library: bool,
}

impl Krate {
    pub fn new(
        roots: &[&[ast::Item]],
        expander: Expander,
        configs: Configs,
        map: Rc<SourceMap>,
        cache: &mut Cache,
    ) -> Checked<Rc<Krate>> {
        let library = Instances::library()?;
        let resolver = resolve::collect(Some(library.items.resolver.clone()), roots, expander, configs)?;
        let items = Rc::new(Items::new(Some(library.items.clone()), resolver)?);
        let instances = Rc::new(Instances::after(cache.0.as_deref().unwrap_or(&library), items.clone()));
        cache.0 = Some(instances.clone());
        Ok(Rc::new(Krate { items, linker: Linker::new(instances.clone(), map), instances }))
    }

    /// What rustc is sure to refuse, whether or not it is ever run, or else why that cannot be told.
    pub fn errors(&self) -> Vec<Problem> {
        let mut problems = resolve::mistakes::unresolved_paths(&self.items.resolver);
        problems.extend(self.items.defs.own_defs().filter_map(|id| self.check(id).err()).map(|problem| *problem));
        problems.extend(validity::check(&self.items));
        problems.retain(Problem::is_error);
        self.items.resolver.tangle().map_or(problems, |tangle| vec![tangle])
    }

    fn check(&self, id: DefId) -> Checked<()> {
        let (items, def) = (&self.items, self.items.def(id));
        // What a macro of the library wrote is checked when it is reached. A column's default is the user's.
        if def.is_generated && !(def.parent.is_none() && matches!(def.kind, DefKind::Const(_))) {
            return Ok(());
        }
        items.predicates(id)?;
        match def.kind {
            DefKind::Adt(_) => return items.declared_fields(id).map(drop),
            DefKind::Impl(_) => return items.impl_header(id).map(drop),
            DefKind::Trait(_) => return items.implied_bounds(id).map(drop),
            DefKind::Alias(_) => return items.type_of(id).map(drop),
            DefKind::Macro(..) => return Ok(()),
            DefKind::Fn(_) => items.signature(id).map(drop)?,
            DefKind::Const(_) | DefKind::Static(_) => items.type_of(id).map(drop)?,
        }
        self.instances.body(id, &items.generics(id).identity).map(drop)
    }

    pub fn items(&self) -> &Items {
        &self.items
    }

    pub fn exports(&self) -> &[(ModuleId, Rc<ast::Export>)] {
        &self.items.defs.exports
    }

    pub fn resolve_type(&self, module: ModuleId, ty: &ast::Type) -> Checked<Ty> {
        self.instances.concrete(&TypeScope::new(&self.items, None, module).ty(ty)?, &[], ty.span)
    }

    pub fn adt(&self, id: DefId) -> Option<AdtInfo> {
        let def = self.items.def(id);
        let (path, in_library) = (self.items.defs.path_of(id), self.items.defs.is_library(id));
        Some(AdtInfo { ast: def.as_adt()?.clone(), module: def.module, path, in_library })
    }

    pub fn field_types(&self, ty: &Ty, variant: usize) -> Checked<Vec<Ty>> {
        self.instances.field_types(ty, variant, Span::default())
    }

    /// `path` names a trait of the library.
    pub fn implements(&self, ty: &Ty, path: &str) -> bool {
        let id = self.items.resolver.library_item(path, Namespace::Type);
        id.is_some_and(|id| self.instances.implements(&TraitRef::new(id, [ty.clone()])))
    }

    pub fn display(&self, ty: &Ty) -> String {
        self.items.printer().show(ty)
    }

    pub fn entry(&self, module: ModuleId, name: &Name) -> Checked<Entry> {
        match self.items.resolver.lookup_lexical(module, name, Namespace::Value) {
            Some(Res::Def(id)) => Ok(Entry(id)),
            _ => Err(Problem::unsupported(Span::default(), format!("the function `{name}`"))),
        }
    }

    /// The parameters and the result. A constant has no parameters.
    pub fn signature(&self, Entry(id): Entry) -> Checked<(Vec<Ty>, Ty)> {
        let def = self.items.def(id);
        let (params, output) = match def.as_fn() {
            Some(_) => self.items.signature(id).map(|signature| (&signature.params[..], &signature.output))?,
            None => (&[][..], self.items.type_of(id)?),
        };
        Ok((self.instances.concrete_all(params, &[], def.span)?, self.instances.concrete(output, &[], def.span)?))
    }

    /// The first thing that cannot be run, in all that the entry can reach.
    pub fn first_lack(&self, Entry(id): Entry) -> Option<Problem> {
        self.linker.first_lack(id, &[])
    }

    pub fn run(
        &self,
        Entry(id): Entry,
        args: Vec<Val>,
        statics: &mut Statics,
        host: &mut dyn Any,
        meter: &Meter,
    ) -> Run<Val> {
        self.linker.run(id, &[], &args, statics, host, meter)
    }
}
