//! The declarations of reducers, views and procedures.

use super::program::{Function, Returns};
use super::reader::{Reader, mistake};
use crate::natives::spacetimedb::ShapeId;
use crate::problem::Checked;
use crate::syntax::ast::{self, Ident, Span};
use crate::syntax::export::{FunctionExport, Hook, Role, ViewKey};
use crate::types::{Ty, TyKind};
use crate::{ModuleId, Problem};
use rehearsal_database::schema::{FunctionDeclaration, Lifecycle, ViewDeclaration, ViewShape};
use rehearsal_database::value::{Member, Type};

/// After the context. The real crate implements its traits for no longer list.
const MOST_PARAMETERS: usize = 32;

impl Reader<'_> {
    pub fn function(&mut self, module: ModuleId, function: &FunctionExport) -> Checked<()> {
        let context = self.context(module, function)?;
        let (parameters, shapes) = self.parameters(module, function)?;
        let declared = FunctionDeclaration {
            accessor: function.source_name.as_str().into(),
            name: function.explicit_name.as_deref().map(Into::into),
            parameters,
            at: self.locate(function.span),
            ..FunctionDeclaration::default()
        };
        let entry = self.krate.entry(module, &function.function.name)?;
        match &function.role {
            Role::Reducer { lifecycle, finish } => {
                let returns = self.reducer_result(module, function.output.as_ref(), finish.as_ref())?;
                self.reducers.push(Function { entry, parameters: shapes, returns });
                self.declarations
                    .reducers
                    .push(FunctionDeclaration { lifecycle: lifecycle.map(lifecycle_of), ..declared });
            }
            Role::View { primary_key } => {
                let (shape, row, span) = self.view_result(module, function)?;
                let stored = self.storable(&row, span)?;
                if let Some(key) = primary_key.as_ref().filter(|key| !key.is_quoted) {
                    check_view_key(key, &stored.ty)?;
                }
                self.views.push(Function { entry, parameters: shapes, returns: Returns::View(shape, stored.shape) });
                self.declarations.views.push(ViewDeclaration {
                    accessor: declared.accessor,
                    name: declared.name,
                    is_public: true,
                    is_anonymous: context == "AnonymousViewContext",
                    parameters: declared.parameters,
                    shape,
                    row: stored.ty,
                    primary_key: primary_key.as_ref().map(|key| key.column.as_str().into()),
                    at: declared.at,
                });
            }
            Role::Procedure => {
                let store = |output: &ast::Type| self.storable(&self.resolve(module, output)?, output.span);
                let stored = function.output.as_ref().map(store).transpose()?;
                let shape = stored.as_ref().map(|stored| stored.shape);
                self.procedures.push(Function { entry, parameters: shapes, returns: Returns::Value(shape) });
                let returns = stored.map_or_else(Type::unit, |stored| stored.ty);
                self.declarations.procedures.push(FunctionDeclaration { returns: Some(returns), ..declared });
            }
        }
        Ok(())
    }

    /// The name of the function's kind of context.
    fn context(&self, module: ModuleId, function: &FunctionExport) -> Checked<String> {
        let (allowed, complaint): (&[&str], _) = match function.role {
            Role::Reducer { .. } => (&["ReducerContext"], "the first argument of a reducer must be `&ReducerContext`"),
            Role::View { .. } => (
                &["ViewContext", "AnonymousViewContext"],
                "The first parameter of a `#[view]` must be `&ViewContext` or `&AnonymousViewContext`",
            ),
            Role::Procedure => {
                (&["ProcedureContext"], "the first argument of a procedure must be `&mut ProcedureContext`")
            }
        };
        let (_, written) = function.params.first().ok_or_else(|| Problem::error(function.function.span, complaint))?;
        let ty = self.resolve(module, written)?;
        let name = match (ty.kind(), &function.role) {
            (TyKind::RefMut(context), Role::Procedure)
            | (TyKind::Ref(context), Role::Reducer { .. } | Role::View { .. }) => self.bindings_name(context),
            _ => None,
        };
        name.filter(|name| allowed.contains(&name.as_str())).ok_or_else(|| mistake(&ty, written.span, complaint))
    }

    fn parameters(&mut self, module: ModuleId, function: &FunctionExport) -> Checked<(Vec<Member>, Vec<ShapeId>)> {
        if function.params.len() > MOST_PARAMETERS + 1 {
            let message = format!("invalid signature: at most {MOST_PARAMETERS} parameters may follow the context");
            return Err(Problem::error(function.function.span, message));
        }
        let parameters = function.params.iter().skip(1).map(|(name, written)| {
            let stored = self.storable(&self.resolve(module, written)?, written.span)?;
            let name = name.as_deref().unwrap_or_default().into();
            Ok((Member { name, ty: stored.ty, at: self.locate(written.span) }, stored.shape))
        });
        parameters.collect()
    }

    fn reducer_result(&self, module: ModuleId, output: Option<&ast::Type>, finish: Option<&Ident>) -> Checked<Returns> {
        let (Some(output), Some(finish)) = (output, finish) else { return Ok(Returns::Verdict { finish: None }) };
        let ty = self.resolve(module, output)?;
        let is_result = self.is_std(&ty, "Result") && ty.args().first().is_some_and(Ty::is_unit);
        if !(is_result || ty.is_unit() || ty.unknown_part().is_some() || matches!(ty.kind(), TyKind::Other)) {
            let message = format!("`{}` is not a valid reducer return type", self.krate.display(&ty));
            return Err(Problem::error(output.span, message));
        }
        Ok(Returns::Verdict { finish: Some(self.krate.entry(module, &finish.name)?) })
    }

    /// The view's shape and row, and where they are written.
    fn view_result(&self, module: ModuleId, function: &FunctionExport) -> Checked<(ViewShape, Ty, Span)> {
        let complaint = "Views must return `Vec<T>` or `Option<T>` where `T` is a `SpacetimeType`";
        let output = function.output.as_ref().ok_or_else(|| Problem::error(function.function.span, complaint))?;
        let ty = self.resolve(module, output)?;
        let (krate, name) = self.library_name(&ty).unwrap_or_default();
        let (shape, row) = match (krate.as_str(), name.as_str(), ty.args()) {
            ("std", "Vec", [row]) => (ViewShape::Vec, row),
            ("std", "Option", [row]) => (ViewShape::Option, row),
            ("spacetimedb", "RawQuery", [row]) => (ViewShape::Query, row),
            _ => return Err(mistake(&ty, output.span, complaint)),
        };
        Ok((shape, row.clone(), output.span))
    }
}

fn lifecycle_of(hook: Hook) -> Lifecycle {
    match hook {
        Hook::Init => Lifecycle::Init,
        Hook::ClientConnected => Lifecycle::OnConnect,
        Hook::ClientDisconnected => Lifecycle::OnDisconnect,
    }
}

fn check_view_key(key: &ViewKey, row: &Type) -> Checked<()> {
    let field = row.members().iter().find(|field| field.name.trim_start_matches("r#") == key.column);
    let complaint = match field.map(|field| &field.ty) {
        None if matches!(row, Type::Opaque(_)) => return Ok(()),
        None => format!("no field `{}` on type `&{}`", key.column, row.rust()),
        Some(Type::Bool | Type::Int(_) | Type::String | Type::Opaque(_)) => return Ok(()),
        Some(Type::Identity | Type::ConnectionId | Type::Uuid | Type::Timestamp) => return Ok(()),
        Some(ty) if ty.is_plain_enum() => return Ok(()),
        Some(ty) => format!("view primary key column type `{}` is not supported", ty.rust()),
    };
    Err(Problem::error(key.span, complaint))
}
