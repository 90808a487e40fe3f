//! What a file takes from others, and what a file of CommonJS gives them.

use crate::Import;
use oxc_ast::AstKind;
use oxc_ast::ast::{Argument, Expression, ImportDeclarationSpecifier, Program, StringLiteral};
use oxc_ast_visit::Visit;
use oxc_span::Span;

pub(crate) fn of(program: &Program, is_module: bool) -> (Vec<Import>, Vec<String>) {
    let mut links = Links { is_module, imports: Vec::new(), exports: Vec::new() };
    links.visit_program(program);
    (links.imports, links.exports)
}

/// Where the code reads `process.env.NODE_ENV`.
pub(crate) fn reads_of_the_mode(program: &Program) -> Vec<Span> {
    struct Reads(Vec<Span>);

    impl<'a> Visit<'a> for Reads {
        fn enter_node(&mut self, node: AstKind<'a>) {
            if let AstKind::StaticMemberExpression(member) = node
                && member.property.name == "NODE_ENV"
                && member.object.is_specific_member_access("process", "env")
            {
                self.0.push(member.span);
            }
        }
    }

    let mut reads = Reads(Vec::new());
    reads.visit_program(program);
    reads.0
}

struct Links {
    is_module: bool,
    imports: Vec<Import>,
    exports: Vec<String>,
}

impl Links {
    fn import(&mut self, from: &StringLiteral, names: Vec<String>, is_call: bool) {
        let bytes = from.span.start as usize..from.span.end as usize;
        self.imports.push(Import { specifier: from.value.to_string(), names, is_call, bytes });
    }
}

impl<'a> Visit<'a> for Links {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::ImportDeclaration(import) => {
                let names = import.specifiers.iter().flatten().filter_map(|it| match it {
                    ImportDeclarationSpecifier::ImportSpecifier(named) => Some(named.imported.name().to_string()),
                    _ => None,
                });
                self.import(&import.source, names.collect(), false);
            }
            AstKind::ExportFromDeclaration(export) => {
                self.import(
                    &export.source,
                    export.specifiers.iter().map(|it| it.local.name().to_string()).collect(),
                    false,
                );
            }
            AstKind::ExportAllDeclaration(export) => self.import(&export.source, Vec::new(), false),
            AstKind::ImportExpression(call) => {
                if let Expression::StringLiteral(from) = &call.source {
                    self.import(from, Vec::new(), true);
                }
            }
            AstKind::CallExpression(call) if !self.is_module && call.callee.is_specific_id("require") => {
                if let [Argument::StringLiteral(from)] = &call.arguments[..] {
                    self.import(from, Vec::new(), true);
                }
            }
            AstKind::StaticMemberExpression(member) if member.object.is_specific_id("exports") => {
                self.exports.push(member.property.name.to_string());
            }
            _ => {}
        }
    }
}
