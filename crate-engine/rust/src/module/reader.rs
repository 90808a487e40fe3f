//! Reads a checked crate's exports into declarations, and refuses those that the real macros' bounds would.

use super::program::{Function, Module};
use super::storable::Storables;
use crate::natives::spacetimedb::Layout;
use crate::problem::Checked;
use crate::syntax::SourceMap;
use crate::syntax::ast::{Export, Ident, Span};
use crate::types::{Ty, TyKind};
use crate::vm::Val;
use crate::{Entry, Krate, ModuleId, Problem, Statics};
use rehearsal_database::schema::{CasePolicy, Declarations, RowFilter};
use rehearsal_database::value::Location;
use rehearsal_host::program::{Fingerprint, Meter};
use std::collections::BTreeSet;
use std::rc::Rc;

/// The most fuel that a default, filter, setting or router may take to evaluate.
pub(super) const CONSTANT_FUEL: u64 = 50_000_000;

pub(super) struct Reader<'a> {
    pub krate: &'a Krate,
    pub map: &'a SourceMap,
    pub storables: Storables<'a>,
    pub declarations: Declarations,
    pub layout: Layout,
    pub reducers: Vec<Function>,
    pub views: Vec<Function>,
    pub procedures: Vec<Function>,
    pub handlers: Vec<Function>,
    pub router: Option<(Entry, Span)>,
}

/// `errors` are the crate's own. Only the `linked` units declare anything.
pub(super) fn read(
    krate: Rc<Krate>,
    errors: Vec<Problem>,
    linked: &BTreeSet<usize>,
    map: &Rc<SourceMap>,
    fingerprint: Fingerprint,
) -> Result<Module, Vec<Problem>> {
    let mut reader = Reader {
        krate: &krate,
        map,
        storables: Storables::new(&krate),
        declarations: Declarations::default(),
        layout: Layout::default(),
        reducers: Vec::new(),
        views: Vec::new(),
        procedures: Vec::new(),
        handlers: Vec::new(),
        router: None,
    };
    let mut exports = krate.exports().to_vec();
    exports.retain(|(module, _)| linked.contains(&krate.items().defs.unit_of(*module)));
    let mut problems: Vec<Problem> =
        exports.iter().filter_map(|(module, export)| reader.export(*module, export).err().map(|it| *it)).collect();
    problems.extend(repeated_symbols(&exports, map));
    problems.extend(errors);
    if !problems.is_empty() {
        return Err(problems);
    }
    let Reader { declarations, layout, reducers, views, procedures, handlers, router, .. } = reader;
    let (layout, map) = (Rc::new(layout), map.clone());
    Ok(Module { declarations, layout, reducers, views, procedures, handlers, router, map, krate, fingerprint })
}

impl Reader<'_> {
    fn export(&mut self, module: ModuleId, export: &Export) -> Checked<()> {
        match export {
            Export::Type(declared) => self.check_members(module, declared),
            Export::Table(table) => self.table(module, table),
            Export::Function(function) => self.function(module, function),
            Export::Handler(handler) => self.handler(module, handler),
            Export::Router { function, span } => self.router(module, function, *span),
            Export::Environment { keys, .. } => keys.iter().try_for_each(|key| self.environment_key(module, key)),
            Export::EnvironmentValue { .. } => Ok(()),
            Export::Filter(name) => {
                let filter = self.constant_of_type(module, name, "Filter")?;
                let sql = filter.fields().first().and_then(|sql| sql.as_str().ok()).unwrap_or_default();
                self.declarations.filters.push(RowFilter { sql: sql.into(), at: self.locate(name.span) });
                Ok(())
            }
            Export::CasePolicy(name) => {
                let is_none = matches!(self.constant_of_type(module, name, "CaseConversionPolicy")?, Val::Int(0));
                self.declarations.case_policy = if is_none { CasePolicy::None } else { CasePolicy::SnakeCase };
                Ok(())
            }
            Export::Unsupported { what, span } => Err(Problem::unsupported(*span, *what)),
        }
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        self.map.locate(span)
    }

    pub fn constant(&self, module: ModuleId, name: &Ident) -> Checked<Val> {
        let entry = self.krate.entry(module, &name.name)?;
        if let Some(lack) = self.krate.first_lack(entry) {
            return Err(Box::new(lack));
        }
        let meter = Meter { budget: u64::MAX, work_left: CONSTANT_FUEL, progress: None };
        let run = self.krate.run(entry, Vec::new(), &mut Statics::default(), &mut (), &meter);
        run.result.map_err(|stop| match stop {
            rehearsal_host::program::Stop::Panic { message, .. } => {
                Problem::error(name.span, format!("evaluation of a constant failed: {message}"))
            }
            rehearsal_host::program::Stop::Unsupported(lack) => Problem::unsupported(name.span, lack.reason),
            _ => Problem::unsupported(name.span, "a constant that takes this long to evaluate"),
        })
    }

    fn constant_of_type(&self, module: ModuleId, name: &Ident, expected: &str) -> Checked<Val> {
        let (_, ty) = self.krate.signature(self.krate.entry(module, &name.name)?)?;
        if self.bindings_name(ty.without_shared_refs()).as_deref() != Some(expected) {
            return Err(mistake(&ty, name.span, format!("mismatched types: expected `{expected}`")));
        }
        self.constant(module, name)
    }

    /// The crate and name of a library's struct or enum, such as `("std", "Vec")`.
    pub fn library_name(&self, ty: &Ty) -> Option<(String, String)> {
        let TyKind::Adt(id, _) = ty.kind() else { return None };
        let adt = self.krate.adt(id).filter(|adt| adt.in_library)?;
        Some((adt.path.split("::").next()?.to_owned(), adt.ast.name.name.to_string()))
    }

    /// The name of one of the `spacetimedb` crate's types.
    pub fn bindings_name(&self, ty: &Ty) -> Option<String> {
        self.library_name(ty).filter(|(krate, _)| krate == "spacetimedb").map(|(_, name)| name)
    }

    pub fn is_std(&self, ty: &Ty, name: &str) -> bool {
        self.library_name(ty).is_some_and(|found| found.0 == "std" && found.1 == name)
    }
}

/// An error about a type, unless Rehearsal cannot see enough of the type to be sure.
pub(super) fn mistake(ty: &Ty, span: Span, message: impl Into<String>) -> Box<Problem> {
    match ty.unknown_part() {
        Some(reason) => Problem::unsupported(span, reason),
        None => Problem::error(span, message),
    }
}

/// Each export registers itself through a linker symbol, which must be unique in the whole crate. Of two, rustc blames
/// the one that it read later.
fn repeated_symbols(exports: &[(ModuleId, Rc<Export>)], map: &SourceMap) -> Vec<Problem> {
    let mut seen = rustc_hash::FxHashMap::default();
    let symbols = exports.iter().filter_map(|(_, export)| match &**export {
        Export::Table(table) => Some(("20_register_describer_", &*table.accessor.name, table.span)),
        Export::Function(function) => Some(("20_register_describer_", function.source_name.as_str(), function.span)),
        Export::Handler(handler) => Some(("20_register_http_handler_", handler.name.as_str(), handler.span)),
        Export::Router { span, .. } => Some(("30_register_http_router", "", *span)),
        Export::Environment { span, .. } => Some(("20_register_environment_", "there_can_only_be_one", *span)),
        Export::Filter(name) => Some(("20_register_row_level_security_", &*name.name, name.span)),
        Export::CasePolicy(name) => Some(("05_setting_", &*name.name, name.span)),
        _ => None,
    });
    let repeated = symbols.filter_map(|(kind, name, span)| {
        let other = seen.insert((kind, name), span)?;
        let later = std::cmp::max_by_key(other, span, |&span| map.reading_order(span));
        Some(*Problem::error(later, format!("symbol `__preinit__{kind}{name}` is already defined")))
    });
    repeated.collect()
}
