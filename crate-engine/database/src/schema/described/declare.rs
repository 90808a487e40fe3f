//! From a description to declarations.
//!
//! A description can say things that no source can, such as that an index covers a column which does not exist. Each of
//! those becomes a flaw, in the server's words, and validation reports it with the rest.

use super::raw::{self, Case, Event, ExplicitName, Method, MethodOrAny, RawType, Values, Visibility};
use super::types::{Types, unusual};
use super::{Described, Undescribed};
use crate::schema::{
    CasePolicy, Declarations, EnvironmentVariable, FunctionDeclaration, Lifecycle, Route, RowFilter, ViewDeclaration,
    ViewShape,
};
use crate::value::{Name, Type};
use rustc_hash::FxHashMap;

/// The one field of the struct by which a view says that it returns a query.
const QUERY_FIELD: &str = "__query__";

pub(super) struct Declarer<'a> {
    pub module: &'a raw::Module,
    pub types: Types<'a>,
    pub table_names: FxHashMap<Name, Name>,
    pub index_names: FxHashMap<Name, Name>,
    function_names: FxHashMap<Name, Name>,
    pub flaws: Vec<String>,
}

pub(super) fn declare(module: raw::Module) -> Result<Described, Undescribed> {
    if let Some(submodule) = module.submodules.first() {
        return Err(Undescribed::Unsupported(format!("the submodule `{}`", submodule.namespace)));
    }
    if let Some(outbox) = module.outboxes.first() {
        return Err(Undescribed::Unsupported(format!("the outbox `{}`", outbox.table)));
    }
    let declarations = Declarer::new(&module)?.declarations()?;
    Ok(Described { declarations, view_numbers: module.views.iter().map(|view| view.number).collect() })
}

impl<'a> Declarer<'a> {
    fn new(module: &'a raw::Module) -> Result<Self, Undescribed> {
        let [mut table_names, mut function_names, mut index_names, mut namespaces] =
            [(); 4].map(|()| FxHashMap::default());
        for entry in &module.names {
            let (names, renaming) = match entry {
                ExplicitName::Table(it) => (&mut table_names, it),
                ExplicitName::Function(it) => (&mut function_names, it),
                ExplicitName::Index(it) => (&mut index_names, it),
                ExplicitName::Namespace(it) => (&mut namespaces, it),
            };
            names.insert(renaming.accessor.clone(), renaming.name.clone());
        }
        let types = Types::new(&module.typespace, &module.definitions)?;
        Ok(Self { module, types, table_names, index_names, function_names, flaws: module.flaws.clone() })
    }

    fn declarations(mut self) -> Result<Declarations, Undescribed> {
        let module = self.module;
        let mut reducers = self.each(&module.reducers, Self::reducer)?;
        self.attach_hooks(&mut reducers)?;
        for schedule in
            module.schedules.iter().filter(|it| module.tables.iter().all(|table| table.accessor != it.table))
        {
            self.flaws.push(format!("Table {} not found", schedule.table));
        }
        for key in module.view_keys.iter().filter(|it| module.views.iter().all(|view| view.accessor != it.view)) {
            self.flaws.push(format!("View {} referenced by primary key definition not found", key.view));
        }
        Ok(Declarations {
            case_policy: if let Some(Case::None) = module.case { CasePolicy::None } else { CasePolicy::SnakeCase },
            is_1x: module.is_1x,
            tables: self.each(&module.tables, Self::table)?.into_iter().flatten().collect(),
            reducers,
            procedures: self.each(&module.procedures, Self::procedure)?,
            views: self.each(&module.views, Self::view)?,
            handlers: module.handlers.iter().map(|accessor| self.function(accessor)).collect(),
            routes: self.routes(),
            environment: module.environment.iter().map(variable).collect(),
            filters: module.filters.iter().map(|sql| RowFilter { sql: sql.clone(), at: None }).collect(),
            numbered_types: Some(self.types.all()?),
            flaws: self.flaws,
        })
    }

    fn each<Raw, Declared>(
        &mut self,
        items: &[Raw],
        declare: fn(&mut Self, &Raw) -> Result<Declared, Undescribed>,
    ) -> Result<Vec<Declared>, Undescribed> {
        items.iter().map(|item| declare(self, item)).collect()
    }

    fn function(&self, accessor: &Name) -> FunctionDeclaration {
        let name = self.function_names.get(accessor).cloned();
        FunctionDeclaration { accessor: accessor.clone(), name, ..FunctionDeclaration::default() }
    }

    fn reducer(&mut self, reducer: &raw::Reducer) -> Result<FunctionDeclaration, Undescribed> {
        let (ok, error) = (self.types.used(&reducer.ok)?, self.types.used(&reducer.error)?);
        if !ok.is_unit() || error != Type::String {
            let name = &reducer.accessor;
            self.flaws.push(format!("reducer {name} has invalid return type: found Result<{ok}, {error}>"));
        }
        Ok(FunctionDeclaration {
            parameters: self.types.parameters(&reducer.parameters)?,
            is_private: matches!(reducer.visibility, Visibility::Private),
            ..self.function(&reducer.accessor)
        })
    }

    fn attach_hooks(&mut self, reducers: &mut [FunctionDeclaration]) -> Result<(), Undescribed> {
        for hook in &self.module.hooks {
            let event = match hook.event {
                Event::Init => Lifecycle::Init,
                Event::OnConnect => Lifecycle::OnConnect,
                Event::OnDisconnect => Lifecycle::OnDisconnect,
            };
            // Two reducers of one name may each have a hook, and validation has words for that.
            let mut named = reducers.iter_mut().filter(|reducer| reducer.accessor == hook.reducer).peekable();
            if named.peek().is_none() {
                self.flaws.push(format!("lifecycle event {event:?} without reducer"));
                continue;
            }
            let free = named.find(|reducer| reducer.lifecycle.is_none());
            free.ok_or_else(|| unusual(format!("the reducer `{}`", hook.reducer)))?.lifecycle = Some(event);
        }
        Ok(())
    }

    fn procedure(&mut self, procedure: &raw::Procedure) -> Result<FunctionDeclaration, Undescribed> {
        Ok(FunctionDeclaration {
            parameters: self.types.parameters(&procedure.parameters)?,
            returns: Some(self.types.used(&procedure.returns)?),
            is_private: matches!(procedure.visibility, Visibility::Private),
            ..self.function(&procedure.accessor)
        })
    }

    fn view(&mut self, view: &raw::View) -> Result<ViewDeclaration, Undescribed> {
        let is_named = |element: &raw::Element, name| element.name.as_deref() == Some(name);
        let (shape, row) = match &view.returns {
            RawType::Array(row) => (ViewShape::Vec, &**row),
            RawType::Sum(variants) if self.types.used(&view.returns)?.as_option().is_some() => {
                (ViewShape::Option, &variants[0].ty)
            }
            RawType::Product(fields) if fields.len() == 1 && is_named(&fields[0], QUERY_FIELD) => {
                (ViewShape::Query, &fields[0].ty)
            }
            _ => return Err(unusual(format!("the view `{}`", view.accessor))),
        };
        let mut keys = self.module.view_keys.iter().filter(|key| key.view == view.accessor);
        let columns = keys.next().map_or(&[][..], |key| &key.columns);
        if keys.next().is_some() {
            self.flaws.push(format!("View {} has multiple primary key definitions", view.accessor));
        } else if columns.len() > 1 {
            self.flaws.push(format!("View {} has multiple primary key columns: {columns:?}", view.accessor));
        }
        Ok(ViewDeclaration {
            accessor: view.accessor.clone(),
            name: self.function_names.get(&view.accessor).cloned(),
            is_public: view.is_public,
            is_anonymous: view.is_anonymous,
            parameters: self.types.parameters(&view.parameters)?,
            shape,
            row: self.types.used(row)?,
            primary_key: columns.first().cloned(),
            at: None,
        })
    }

    fn routes(&mut self) -> Vec<Route> {
        let mut routes: Vec<Route> = Vec::new();
        for raw::Route { handler, method: written, path } in &self.module.routes {
            let method = match written {
                MethodOrAny::Any => None,
                MethodOrAny::Method(Method::Extension(name)) => Some(name.clone()),
                MethodOrAny::Method(method) => Some(format!("{method:?}").to_uppercase().into()),
            };
            let is_allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_' | '~' | '/');
            let overlaps =
                |it: &Route| it.path == *path && (it.method.is_none() || method.is_none() || it.method == method);
            match self.module.handlers.iter().position(|it| it == handler) {
                _ if !(path.is_empty() || path.starts_with('/')) || !path.chars().all(is_allowed) => {
                    let allowed = "ASCII lowercase letters, digits and `-_~/`";
                    self.flaws.push(format!("HTTP route path `{path}` is invalid; allowed characters are {allowed}"));
                }
                None => self.flaws.push(format!("HTTP route refers to unknown HTTP handler `{handler}`")),
                Some(_) if routes.iter().any(overlaps) => {
                    self.flaws.push(format!("HTTP route duplicates method {written:?} for path {path}"));
                }
                Some(handler) => routes.push(Route { method, path: path.clone(), handler }),
            }
        }
        routes
    }
}

fn variable(variable: &raw::Variable) -> EnvironmentVariable {
    let allowed = match &variable.values {
        Values::Any => None,
        Values::One(value) => Some(vec![value.to_string()]),
        Values::OneOf(values) => Some(values.iter().map(ToString::to_string).collect()),
    };
    EnvironmentVariable { name: variable.name.clone(), allowed, is_optional: variable.is_optional, at: None }
}
