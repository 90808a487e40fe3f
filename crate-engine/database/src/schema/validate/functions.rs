//! Reducers, procedures and views.

use super::{Validator, all};
use crate::schema::{
    Callable, Function, FunctionDeclaration, Problem, TableSchema, ViewDeclaration, ViewSchema, ViewShape,
};
use crate::value::{Member, Name, Type};
use rustc_hash::FxHashSet;

impl Validator<'_> {
    pub(super) fn function(&mut self, declared: &FunctionDeclaration) -> Option<Function> {
        let accessor = self.identifier(&declared.accessor, &declared.at);
        let name = self.canonical_name(&declared.accessor, declared.name.as_ref(), &declared.at);
        let kind = if declared.returns.is_some() { Callable::Procedure } else { Callable::Reducer };
        let parameters = all(declared.parameters.iter().enumerate().map(|(position, parameter)| {
            self.require_name(kind, &declared.accessor, position, parameter)?;
            self.canonical_name(&parameter.name, None, &parameter.at)?;
            Some(Member { ty: self.canonical.ty(&parameter.ty), ..parameter.clone() })
        }));
        Some(Function {
            name: name?,
            accessor: accessor?,
            parameters: parameters?,
            returns: declared.returns.as_ref().map(|ty| self.canonical.ty(ty)),
            lifecycle: declared.lifecycle,
            is_private: declared.is_private || (declared.lifecycle.is_some() && !self.module.is_1x),
            at: declared.at.clone(),
        })
    }

    fn require_name(&mut self, kind: Callable, function: &Name, position: usize, parameter: &Member) -> Option<()> {
        if parameter.name.is_empty() {
            return self
                .refuse(Problem::NamelessParameter { kind, function: function.clone(), position }, &parameter.at);
        }
        Some(())
    }

    pub(super) fn check_lifecycles(&mut self, reducers: &[Function]) {
        let mut seen = Vec::new();
        for reducer in reducers {
            match reducer.lifecycle {
                Some(event) if seen.contains(&event) => self.report(Problem::DuplicateLifecycle { event }, &reducer.at),
                event => seen.extend(event),
            }
        }
    }

    /// Handlers have a set of names to themselves.
    pub(super) fn handlers(&mut self) -> Vec<Function> {
        let (module, mut seen) = (self.module, FxHashSet::default());
        let handlers = all(module.handlers.iter().map(|it| self.function(it))).unwrap_or_default();
        for Function { name, at, .. } in &handlers {
            if !seen.insert(name.clone()) {
                self.report(Problem::DuplicateHandlerName { name: name.clone() }, at);
            }
        }
        handlers
    }

    pub(super) fn check_function_names(
        &mut self,
        reducers: &[Function],
        procedures: &[Function],
        views: &[ViewSchema],
    ) {
        let functions = reducers.iter().chain(procedures).map(|function| (&function.name, &function.at));
        let mut seen = FxHashSet::default();
        for (name, at) in functions.chain(views.iter().map(|view| (&view.name, &view.at))) {
            if !seen.insert(name) {
                self.report(Problem::DuplicateFunctionName { name: name.clone() }, at);
            }
        }
    }

    pub(super) fn view(&mut self, declared: &ViewDeclaration) -> Option<ViewSchema> {
        let at = &declared.at;
        self.check_view_row(declared)?;
        let name = self.canonical_name(&declared.accessor, declared.name.as_ref(), at)?;
        let parameters = all(declared.parameters.iter().enumerate().map(|(position, parameter)| {
            self.require_name(Callable::View, &name, position, parameter)?;
            self.column(&parameter.name, &parameter.ty, &parameter.at)
        }))?;
        let name = self.claim(name, at)?;
        let columns = all(declared.row.members().iter().map(|field| self.column(&field.name, &field.ty, &field.at)));
        let checked = if self.module.is_1x { &[][..] } else { &declared.parameters };
        for float in checked.iter().filter(|parameter| matches!(parameter.ty, Type::F32 | Type::F64)) {
            let (view, parameter) = (declared.accessor.clone(), float.name.clone());
            self.report(Problem::ViewFloatParameter { view, parameter }, &float.at);
        }
        Some(ViewSchema {
            name,
            columns: columns?,
            accessor: self.identifier(&declared.accessor, at)?,
            is_public: declared.is_public,
            is_anonymous: declared.is_anonymous,
            parameters,
            shape: declared.shape,
            row_name: declared.row.name().cloned(),
            opaque_row: if let Type::Opaque(path) = &declared.row { Some(path.clone()) } else { None },
            primary_key: None,
            at: at.clone(),
        })
    }

    /// A view's rows must be a struct of the module's own.
    fn check_view_row(&mut self, declared: &ViewDeclaration) -> Option<()> {
        let (view, row) = (declared.accessor.clone(), &declared.row);
        let problem = match (row, self.typespace.number(row.name())) {
            (Type::Opaque(_), _) | (Type::Product(_), Some(_)) => return Some(()),
            (_, Some(number)) => Problem::ViewRowNotStruct { view, number },
            (_, None) => {
                let returned =
                    if declared.shape == ViewShape::Option { Type::option } else { Type::array }(row.clone());
                Problem::ViewReturnType { view, ty: self.typespace.spell_use(&returned) }
            }
        };
        self.refuse(problem, &declared.at)
    }

    pub(super) fn view_key(
        &mut self,
        view: &ViewSchema,
        declared: &ViewDeclaration,
        tables: &[TableSchema],
    ) -> Option<usize> {
        let Some(column) = declared.primary_key.clone() else {
            let inherits = view.shape == ViewShape::Query && view.parameters.is_empty() && !self.module.is_1x;
            return tables.iter().find(|table| inherits && table.row_name == view.row_name)?.primary_key;
        };
        if !view.parameters.is_empty() {
            return self.refuse(Problem::ViewKeyWithParameters { view: view.accessor.clone() }, &view.at);
        }
        let position = view.columns.iter().position(|candidate| candidate.accessor == column);
        if position.is_none() && view.opaque_row.is_none() {
            self.report(Problem::ViewKeyNotFound { view: view.accessor.clone(), column }, &view.at);
        }
        position
    }
}
