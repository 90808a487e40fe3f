//! From syn's tree to ours.
//!
//! Spans are joined from tokens and children, because syn finds a node's span by printing all of it.

mod associated;
mod attributes;
mod block;
mod expr;
mod function;
mod item;
mod literal;
mod pattern;
mod ty;

use super::ast::{Depth, Fragment, Ident, ItemScope, MacroCall, Mark, Span, Token, TokenKind, Tokens};
use super::origins::{LIBRARY_ROOT_WORD, Origins};
use super::proc_macros::ProcMacros;
use super::tokens::LIBRARY_ROOT;
use super::{Config, SyntaxError};
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

pub struct Builder<'a> {
    config: &'a Config,
    macros: &'static dyn ProcMacros,
    origins: &'a Origins,
    /// The attribute or derive that is being expanded. The tokens that it makes take this span.
    site: Option<Span>,
    /// Those of the function or constant that is being built, if there is one.
    scopes: Option<Scopes>,
    depth: Depth,
    hidden_by_features: Vec<Span>,
}

#[derive(Default)]
struct Scopes {
    all: Vec<ItemScope>,
    current: Option<usize>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(config: &'a Config, macros: &'static dyn ProcMacros, origins: &'a Origins, depth: Depth) -> Self {
        let hidden_by_features = Vec::new();
        Builder { config, macros, origins, site: None, scopes: None, depth, hidden_by_features }
    }

    pub fn config(&self) -> &'a Config {
        self.config
    }

    pub fn span(&self, span: proc_macro2::Span) -> Span {
        self.locate(span).0
    }

    fn locate(&self, span: proc_macro2::Span) -> (Span, Mark) {
        match self.site {
            Some(site) if !self.origins.has(span) => (site, Mark::default()),
            _ => self.origins.locate(span),
        }
    }

    fn between(&self, first: proc_macro2::Span, last: proc_macro2::Span) -> Span {
        self.span(first).to(self.span(last))
    }

    pub fn ident(&self, ident: &syn::Ident) -> Ident {
        let (span, mark) = self.locate(ident.span());
        let text = ident.to_string();
        let name = if text == LIBRARY_ROOT_WORD { LIBRARY_ROOT } else { text.strip_prefix("r#").unwrap_or(&text) };
        Ident { name: name.into(), span, mark }
    }

    /// A keyword or number that stands as a name.
    fn word(&self, name: &str, span: proc_macro2::Span) -> Ident {
        let (span, mark) = self.locate(span);
        Ident { name: name.into(), span, mark }
    }

    /// An error that points at no token is put at `end`.
    pub(super) fn error(&self, error: &syn::Error, end: Span) -> SyntaxError {
        let span = if self.origins.has(error.span()) { self.span(error.span()) } else { self.site.unwrap_or(end) };
        SyntaxError::certain(error.to_string(), span)
    }

    pub(super) fn take_hidden_by_features(&mut self) -> Vec<Span> {
        std::mem::take(&mut self.hidden_by_features)
    }

    fn macro_call(&mut self, call: &syn::Macro) -> syn::Result<MacroCall> {
        let path = self.path(&call.path)?;
        let span = path.span.to(self.span(call.delimiter.span().close()));
        Ok(MacroCall { path, tokens: self.macro_input(call), span, depth: self.depth })
    }

    fn macro_input(&self, call: &syn::Macro) -> Tokens {
        let brackets = call.delimiter.span().join();
        match self.origins.token(brackets) {
            Some(Token { kind: TokenKind::Group(_, tokens), .. }) if self.origins.has(brackets) => tokens.clone(),
            _ => self.tokens(call.tokens.clone()),
        }
    }

    fn tokens(&self, stream: TokenStream) -> Tokens {
        let own = |tree: TokenTree| {
            let (span, mark) = self.locate(tree.span());
            let kind = match tree {
                TokenTree::Ident(ident) if ident == LIBRARY_ROOT_WORD => TokenKind::Ident(LIBRARY_ROOT.into()),
                TokenTree::Ident(ident) => TokenKind::Ident(ident.to_string().into()),
                TokenTree::Punct(it) => {
                    TokenKind::Punct { symbol: it.as_char(), joint: it.spacing() == Spacing::Joint }
                }
                TokenTree::Literal(literal) => TokenKind::Literal(literal.to_string().into()),
                TokenTree::Group(group) => match group.delimiter() {
                    Delimiter::None => TokenKind::Fragment(Fragment::Expr, self.tokens(group.stream())),
                    delimiter => TokenKind::Group(delimiter, self.tokens(group.stream())),
                },
            };
            Token { kind, span, mark }
        };
        stream.into_iter().map(own).collect()
    }

    /// Builds each of a list. It is a plain loop so that deep trees use little stack.
    fn each<'n, Node: 'n, T>(
        &mut self,
        nodes: impl IntoIterator<Item = &'n Node>,
        build: fn(&mut Self, &Node) -> syn::Result<T>,
    ) -> syn::Result<Vec<T>> {
        let nodes = nodes.into_iter();
        let mut built = Vec::with_capacity(nodes.size_hint().0);
        for node in nodes {
            built.push(build(self, node)?);
        }
        Ok(built)
    }
}
