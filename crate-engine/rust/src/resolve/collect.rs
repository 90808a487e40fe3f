//! Numbers a crate's items and enters their names, expanding item macros on the way.

use super::Resolver;
use super::crates::with_home;
use super::outside::{Foreign, MacroUse};
use crate::defs::{Def, DefKind, DefMap, Import, ModuleId, Namespace, Res, Visibility};
use crate::expand::{Expander, Macro};
use crate::problem::{Checked, Problem};
use crate::syntax::Configs;
use crate::syntax::ast::{self, Ident, Item, ItemKind, Name, Shape};
use crate::types::DefId;
use std::rc::Rc;

/// Far more than any module has, and few enough that a macro which keeps declaring items is soon stopped.
const MAX_ITEMS: usize = 500_000;

/// Where an item stands.
#[derive(Clone, Copy)]
struct Site {
    module: ModuleId,
    parent: Option<DefId>,
}

struct Collector {
    resolver: Resolver,
    /// Macro calls, the next one last. They wait for the items around them, and keep expansion off the stack.
    calls: Vec<(Site, ast::MacroCall, DefId)>,
}

/// Reads the items of each of the user's crates, or without a `library`, those of the library.
///
/// # Errors
/// A name is declared twice, a macro among the items fails or may hide part of the schema, or there are too many items.
pub fn collect(
    library: Option<Rc<Resolver>>,
    roots: &[&[Item]],
    expander: Expander,
    configs: Configs,
) -> Checked<Resolver> {
    let defs = Rc::new(DefMap::new(library.as_ref().map(|library| library.defs.clone()), configs));
    let (outside, macros, glob_depth, effort) = Default::default();
    let resolver = Resolver { library, defs, expander, outside, macros, is_sealed: false, glob_depth, effort };
    let mut collector = Collector { resolver, calls: Vec::new() };
    for (unit, root) in roots.iter().enumerate() {
        collector.add_all(Site { module: collector.resolver.defs.root_of(unit), parent: None }, root)?;
    }
    collector.expand_calls()?;
    Ok(Resolver { is_sealed: true, ..collector.resolver })
}

impl Collector {
    fn defs_mut(&mut self) -> &mut DefMap {
        Rc::get_mut(&mut self.resolver.defs).expect("the map is shared only once it is whole")
    }

    fn add_all(&mut self, site: Site, items: &[Item]) -> Checked<()> {
        items.iter().try_for_each(|item| self.add(site, item))
    }

    fn add(&mut self, site: Site, item: &Item) -> Checked<()> {
        let visibility = self.resolver.defs.visibility(&item.visibility, site.module);
        match &item.kind {
            ItemKind::Fn(function) => {
                let id = self.define(site, item, &function.name, DefKind::Fn(function.clone()), Namespace::Value)?;
                self.add_scopes(id, &function.item_scopes)?;
            }
            ItemKind::Const(constant) | ItemKind::Static(constant) => {
                let kind = if matches!(item.kind, ItemKind::Const(_)) { DefKind::Const } else { DefKind::Static };
                let id = self.define(site, item, &constant.name, kind(constant.clone()), Namespace::Value)?;
                self.add_scopes(id, &constant.item_scopes)?;
            }
            ItemKind::Adt(adt) => {
                let id = self.define(site, item, &adt.name, DefKind::Adt(adt.clone()), Namespace::Type)?;
                let has_constructor = adt.variants.iter().all(|variant| variant.shape != Shape::Named);
                if !adt.is_enum && has_constructor && !self.resolver.defs.def(id).has_attribute("opaque") {
                    self.bind(site.module, &adt.name, Namespace::Value, Res::Def(id), visibility)?;
                }
            }
            ItemKind::Alias(alias) => {
                self.define(site, item, &alias.name, DefKind::Alias(alias.clone()), Namespace::Type)?;
            }
            ItemKind::Trait(syntax) => {
                let id = self.define(site, item, &syntax.name, DefKind::Trait(syntax.clone()), Namespace::Type)?;
                self.add_all(Site { parent: Some(id), ..site }, &syntax.items)?;
            }
            ItemKind::Impl(syntax) => {
                let id = self.push_def(site, item, "impl".into(), DefKind::Impl(syntax.clone()))?;
                self.add_all(Site { parent: Some(id), ..site }, &syntax.items)?;
            }
            ItemKind::Use(imports) => imports.iter().for_each(|import| self.add_import(site, item, import, visibility)),
            ItemKind::Mod { name, items } => {
                let module = self.defs_mut().push_module(name.name.clone(), site.module, false);
                self.defs_mut().module_mut(module).is_partial = has_attribute(item, "partial");
                self.bind(site.module, name, Namespace::Type, Res::Module(module), visibility)?;
                self.add_all(Site { module, parent: None }, items.as_deref().unwrap_or_default())?;
                if has_attribute(item, "macro_use") {
                    let macros = self.resolver.defs.module(module).macro_rules.clone();
                    self.defs_mut().module_mut(site.module).macro_rules.extend(macros);
                }
            }
            ItemKind::MacroRules { name, rules } => self.add_macro(site, item, name, rules)?,
            ItemKind::Macro(call) => self.calls.push((site, call.clone(), self.resolver.defs.next_def())),
            ItemKind::AppliedMacro { path, target, is_derive, expanded } => {
                if *expanded {
                    self.resolver.macros.applied.push((site.module, path.clone()));
                } else {
                    let how = if *is_derive { MacroUse::Derive } else { MacroUse::Attribute };
                    self.resolver.outside.macros.push((site.module, path.clone(), how));
                    self.resolver.macros.unknown.push((site.module, path.clone()));
                    self.defs_mut().partly_known.extend(target.iter().map(|target| (site.module, target.name.clone())));
                    self.defs_mut().module_mut(site.module).is_partial = true;
                    self.defs_mut().has_unknown_items |= !is_derive;
                }
            }
            ItemKind::Export(export) => self.defs_mut().exports.push((site.module, export.clone())),
            ItemKind::Unsupported { name: Some(name), what } if site.parent.is_none() => {
                self.bind_unknown(site.module, name, what, visibility);
            }
            ItemKind::Foreign { name, import } => {
                let foreign = Foreign { name: name.clone(), import: import.clone() };
                self.bind_unknown(site.module, name, &foreign.description(), visibility);
                self.resolver.outside.foreign_items.push(foreign);
            }
            ItemKind::Unsupported { .. } => self.give_up_on(site),
        }
        Ok(())
    }

    fn define(&mut self, site: Site, item: &Item, name: &Ident, kind: DefKind, namespace: Namespace) -> Checked<DefId> {
        let id = self.push_def(site, item, name.name.clone(), kind)?;
        let Some(parent) = site.parent else {
            self.bind(site.module, name, namespace, Res::Def(id), self.resolver.defs.def(id).visibility)?;
            return Ok(id);
        };
        self.defs_mut().def_mut(parent).members.push(id);
        let parent = self.resolver.defs.def(parent);
        let is_in_trait_impl = matches!(&parent.kind, DefKind::Impl(syntax) if syntax.of_trait.is_some());
        if is_in_trait_impl || parent.is_trait() {
            self.defs_mut().def_mut(id).visibility = Visibility::Public;
        }
        Ok(id)
    }

    fn bind(&mut self, module: ModuleId, name: &Ident, ns: Namespace, res: Res, visibility: Visibility) -> Checked<()> {
        if &*name.name == "_" {
            return Ok(());
        }
        match self.defs_mut().module_mut(module).names[ns as usize].insert(name.name.clone(), (res, visibility)) {
            None | Some((Res::Unknown(_), _)) => Ok(()),
            Some(_) => Err(Problem::error(name.span, format!("the name `{}` is defined multiple times", name.name))),
        }
    }

    fn bind_unknown(&mut self, module: ModuleId, name: &Ident, what: &str, visibility: Visibility) {
        for namespace in [Namespace::Type, Namespace::Value] {
            let names = &mut self.defs_mut().module_mut(module).names[namespace as usize];
            names.entry(name.name.clone()).or_insert((Res::Unknown(what.into()), visibility));
        }
    }

    fn add_scopes(&mut self, owner: DefId, scopes: &[ast::ItemScope]) -> Checked<()> {
        for scope in scopes {
            let def = self.resolver.defs.def(owner);
            let parent = scope.parent.and_then(|index| def.scopes.get(index)).copied().unwrap_or(def.module);
            let name = def.name.clone();
            let module = self.defs_mut().push_module(name, parent, true);
            self.defs_mut().def_mut(owner).scopes.push(module);
            self.add_all(Site { module, parent: None }, &scope.items)?;
        }
        Ok(())
    }

    fn add_import(&mut self, site: Site, item: &Item, syntax: &ast::Import, visibility: Visibility) {
        if has_attribute(item, "macro_use") {
            self.resolver.macros.crates.push(syntax.path.clone());
        }
        let import =
            Import { syntax: syntax.clone(), visibility, targets: Default::default(), is_resolving: false.into() };
        let module = self.defs_mut().module_mut(site.module);
        match &syntax.name {
            None => module.globs.push(import),
            Some(name) => {
                module.imports_by_name.entry(name.name.clone()).or_default().push(module.imports.len());
                module.imports.push(import);
            }
        }
    }

    fn add_macro(&mut self, site: Site, item: &Item, name: &Ident, rules: &ast::Tokens) -> Checked<()> {
        let in_library = self.resolver.library.is_none();
        let definition =
            Rc::new(Macro::define(name, &with_home(rules, self.resolver.defs.unit_of(site.module)), in_library)?);
        let id = self.push_def(site, item, name.name.clone(), DefKind::Macro(definition, rules.clone()))?;
        let is_exported = has_attribute(item, "macro_export");
        if !(in_library && is_exported) {
            self.defs_mut().module_mut(site.module).macro_rules.push(id);
        }
        if in_library && !is_exported {
            self.resolver.macros.global.insert(name.name.clone(), id);
        }
        if is_exported {
            let home = if in_library { site.module } else { self.resolver.defs.crate_root(site.module) };
            self.bind(home, name, Namespace::Macro, Res::Def(id), Visibility::Public)?;
        }
        Ok(())
    }

    /// One macro may declare another, so calls that do not resolve are tried again for as long as any does.
    fn expand_calls(&mut self) -> Checked<()> {
        let mut unresolved = Vec::new();
        let mut has_progressed = false;
        self.calls.reverse();
        loop {
            let Some((site, call, position)) = self.calls.pop() else {
                if !std::mem::take(&mut has_progressed) {
                    break;
                }
                self.calls.extend(unresolved.drain(..).rev());
                continue;
            };
            let Ok(definition) = self.resolver.resolve_macro(site.module, &call.path, position) else {
                unresolved.push((site, call, position));
                continue;
            };
            has_progressed = true;
            let expander = &self.resolver.expander;
            let expansion = match site.parent {
                None => expander.items(&definition, &call),
                Some(_) => expander.impl_items(&definition, &call),
            };
            let waiting = self.calls.len();
            self.add_all(site, &expansion?)?;
            self.calls[waiting..].reverse();
        }
        for (site, call, position) in unresolved {
            match self.resolver.resolve_macro(site.module, &call.path, position) {
                Err(problem) if problem.is_error() || self.resolver.library.is_none() => return Err(problem),
                _ if may_declare_schema(&call.tokens, false) => {
                    return Err(Problem::unsupported(call.span, "an unknown macro that declares part of the schema"));
                }
                _ => self.give_up_on(site),
            }
            if site.parent.is_none() {
                self.resolver.outside.macros.push((site.module, call.path, MacroUse::Call));
            }
        }
        Ok(())
    }

    fn give_up_on(&mut self, site: Site) {
        self.defs_mut().module_mut(site.module).is_partial = true;
        self.defs_mut().has_unknown_items = true;
    }

    fn push_def(&mut self, site: Site, item: &Item, name: Name, kind: DefKind) -> Checked<DefId> {
        if self.resolver.defs.own_defs().len() == MAX_ITEMS {
            return Err(Problem::unsupported(item.span, format!("a module of more than {MAX_ITEMS} items")));
        }
        let def = Def {
            name,
            kind,
            module: site.module,
            parent: site.parent,
            members: Vec::new(),
            scopes: Vec::new(),
            visibility: self.resolver.defs.visibility(&item.visibility, site.module),
            span: item.span,
            is_generated: has_attribute(item, "generated")
                || site.parent.is_some_and(|id| self.resolver.defs.def(id).is_generated),
            attributes: item.attributes.clone(),
        };
        Ok(self.defs_mut().push(def))
    }
}

fn has_attribute(item: &Item, name: &str) -> bool {
    item.attributes.iter().any(|attribute| &*attribute.name == name)
}

/// Whether the tokens hold an attribute such as `#[table]`.
fn may_declare_schema(tokens: &[ast::Token], is_attribute: bool) -> bool {
    let mut follows_pound = false;
    tokens.iter().any(|token| {
        let is_marked =
            std::mem::replace(&mut follows_pound, matches!(token.kind, ast::TokenKind::Punct { symbol: '#', .. }));
        match &token.kind {
            ast::TokenKind::Ident(name) => {
                is_attribute && matches!(&**name, "table" | "reducer" | "view" | "procedure")
            }
            ast::TokenKind::Group(_, inner) => may_declare_schema(inner, is_marked),
            ast::TokenKind::Fragment(_, inner) => may_declare_schema(inner, is_attribute),
            _ => false,
        }
    })
}
