//! The little of a syntax tree that declares a schema: names, calls, objects and strings.

use crate::{Depth, Kind, Node};
use oxc_ast::ast::{
    ExportDefaultDeclaration, ExportFromDeclaration, ExportNamedDeclaration, Expression, FunctionBody,
    ImportDeclaration, ImportDeclarationSpecifier, ObjectProperty, Program, SpreadElement, StringLiteral, TSType,
    VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

/// No schema is declared deeper than this, and whoever reads an outline recurses.
const DEEPEST: usize = 40;

pub(crate) fn of(program: &Program, depth: Depth) -> Vec<Node> {
    let mut outliner = Outliner { depth, level: 0, nodes: Vec::new() };
    for statement in &program.body {
        outliner.node(Kind::Statement, "", statement.span(), |outliner| outliner.visit_statement(statement));
    }
    outliner.nodes
}

struct Outliner {
    depth: Depth,
    level: usize,
    /// The children so far of the node that is being made.
    nodes: Vec<Node>,
}

impl Outliner {
    fn node(&mut self, kind: Kind, name: &str, span: Span, children: impl FnOnce(&mut Self)) {
        let siblings = std::mem::take(&mut self.nodes);
        if self.level < DEEPEST {
            self.level += 1;
            children(self);
            self.level -= 1;
        }
        let children = std::mem::replace(&mut self.nodes, siblings);
        self.nodes.push(Node { kind, name: name.into(), bytes: span.start as usize..span.end as usize, children });
    }

    fn imported(&mut self, local: &str, name: &str, from: &StringLiteral, span: Span) {
        let specifier = |it: &mut Self| it.node(Kind::Text, &from.value, from.span, |_| {});
        self.node(Kind::Binding, local, span, |it| it.node(Kind::Imported, name, span, specifier));
    }
}

impl<'a> Visit<'a> for Outliner {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        let expression = expression.get_inner_expression();
        let (kind, name) = match expression {
            Expression::Identifier(it) => (Kind::Name, it.name.as_str()),
            Expression::StringLiteral(it) => (Kind::Text, it.value.as_str()),
            Expression::CallExpression(_) => (Kind::Call, ""),
            Expression::StaticMemberExpression(it) => (Kind::Member, it.property.name.as_str()),
            Expression::ObjectExpression(_) => (Kind::Object, ""),
            Expression::ArrayExpression(_) => (Kind::Array, ""),
            Expression::ArrowFunctionExpression(_) | Expression::FunctionExpression(_) => (Kind::Function, ""),
            _ => (Kind::Other, ""),
        };
        self.node(kind, name, expression.span(), |it| walk::walk_expression(it, expression));
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        let name = property.key.static_name().unwrap_or_default();
        self.node(Kind::Property, &name, property.span, |it| it.visit_expression(&property.value));
    }

    fn visit_spread_element(&mut self, spread: &SpreadElement<'a>) {
        self.node(Kind::Spread, "", spread.span, |it| it.visit_expression(&spread.argument));
    }

    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        let name = declarator.id.get_identifier_name().map(|name| name.to_string()).unwrap_or_default();
        self.node(Kind::Binding, &name, declarator.span, |it| {
            declarator.init.iter().for_each(|value| it.visit_expression(value))
        });
    }

    fn visit_export_default_declaration(&mut self, export: &ExportDefaultDeclaration<'a>) {
        self.node(Kind::Binding, "default", export.span, |it| walk::walk_export_default_declaration(it, export));
    }

    fn visit_export_named_declaration(&mut self, export: &ExportNamedDeclaration<'a>) {
        for renamed in export.specifiers.iter().filter(|it| it.local.name() != it.exported.name()) {
            let local = |it: &mut Self| it.node(Kind::Name, &renamed.local.name(), renamed.span, |_| {});
            self.node(Kind::Binding, &renamed.exported.name(), renamed.span, local);
        }
    }

    fn visit_export_from_declaration(&mut self, export: &ExportFromDeclaration<'a>) {
        export
            .specifiers
            .iter()
            .for_each(|it| self.imported(&it.exported.name(), &it.local.name(), &export.source, it.span));
    }

    fn visit_import_declaration(&mut self, import: &ImportDeclaration<'a>) {
        for specifier in import.specifiers.iter().flatten() {
            let name = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => named.imported.name().to_string(),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => "default".into(),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => "*".into(),
            };
            self.imported(&specifier.local().name, &name, &import.source, specifier.span());
        }
    }

    fn visit_function_body(&mut self, body: &FunctionBody<'a>) {
        if self.depth == Depth::Whole {
            self.node(Kind::Other, "", body.span, |it| walk::walk_function_body(it, body));
        }
    }

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}
}
