//! Prints tokens as `stringify!` and `assert!` do.

use crate::syntax::ast::{Token, TokenKind};
use crate::syntax::tokens::{LIBRARY_ROOT, first_length, is_keyword};
use proc_macro2::Delimiter;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Spacing {
    /// A space wherever the source has any, as in `stringify!`.
    #[default]
    AsTyped,
    /// As rustc prints an expression that it has parsed, as in `assert!`.
    Tidied,
}

pub(super) fn print(tokens: &[Token], spacing: Spacing) -> String {
    let mut printer = Printer { spacing, ..Printer::default() };
    printer.tokens(tokens);
    printer.text
}

/// A token as an error names it.
pub(super) fn first_token(token: &Token) -> String {
    match token.kind {
        TokenKind::Group(delimiter, _) => brackets(delimiter).0.to_owned(),
        _ => print(std::slice::from_ref(token), Spacing::AsTyped),
    }
}

fn brackets(delimiter: Delimiter) -> (&'static str, &'static str) {
    match delimiter {
        Delimiter::Parenthesis => ("(", ")"),
        Delimiter::Bracket => ("[", "]"),
        Delimiter::Brace => ("{", "}"),
        Delimiter::None => ("", ""),
    }
}

/// What the last token was, as far as the space after it goes.
#[derive(Clone, Copy, Default, PartialEq)]
enum Last {
    /// The start, a prefix, a `.` or a `::`.
    #[default]
    Tight,
    Operator,
    Operand,
}

#[derive(Default)]
struct Printer {
    text: String,
    spacing: Spacing,
    last: Last,
    open_generics: usize,
    is_in_closure_parameters: bool,
}

impl Printer {
    fn tokens(&mut self, all: &[Token]) {
        let mut at = 0;
        while at < all.len() {
            let (before, rest) = all.split_at(at);
            let tokens = &rest[..first_length(rest)];
            let is_macro_input = matches!(before, [.., name, bang] if name.ident().is_some() && bang.is('!'));
            let text = self.text_of(tokens, is_macro_input);
            let is_spaced = match self.spacing {
                Spacing::AsTyped => before.last().is_some_and(|last| is_spaced_as_typed(last, &tokens[0], &text)),
                Spacing::Tidied => self.is_spaced_when_tidied(&tokens[0], &text),
            };
            if is_spaced {
                self.text.push(' ');
            }
            self.text += &text;
            at += tokens.len();
        }
    }

    fn text_of(&self, tokens: &[Token], is_macro_input: bool) -> String {
        let text_of_one = |token: &Token| match &token.kind {
            TokenKind::Ident(name) if &**name == LIBRARY_ROOT => "$crate".to_owned(),
            TokenKind::Ident(text) | TokenKind::Literal(text) => text.to_string(),
            TokenKind::Punct { symbol, .. } => symbol.to_string(),
            TokenKind::Fragment(_, inner) => print(inner, self.spacing),
            TokenKind::Group(delimiter, inner) => {
                let (open, close) = brackets(*delimiter);
                let touches = |first: &Token| {
                    (first.span.line, first.span.column) == (token.span.line, token.span.column.saturating_add(1))
                };
                let is_padded = inner.first().is_some_and(|first| self.spacing == Spacing::Tidied || !touches(first));
                let pad = if *delimiter == Delimiter::Brace && is_padded { " " } else { "" };
                let inner = print(inner, if is_macro_input { Spacing::AsTyped } else { self.spacing });
                format!("{open}{pad}{inner}{pad}{close}")
            }
        };
        tokens.iter().map(text_of_one).collect()
    }

    fn is_spaced_when_tidied(&mut self, token: &Token, text: &str) -> bool {
        let follows_operand = self.last == Last::Operand;
        let opens_generics = self.open_generics > 0 || self.text.ends_with("::") || !follows_operand;
        let (wants_space, last) = match text {
            "|" if self.is_in_closure_parameters => (false, Last::Operator),
            "<" if opens_generics => (!follows_operand, Last::Tight),
            ">" | ">>" if self.open_generics > 0 => (false, Last::Operand),
            "," | ";" | ":" => (false, Last::Operator),
            "?" => (false, Last::Operand),
            "." | "::" | ".." | "..=" | "!" => (!follows_operand, Last::Tight),
            "&" | "&&" | "*" | "-" | "|" if !follows_operand => (true, Last::Tight),
            "true" | "false" | "_" => (true, Last::Operand),
            _ if (token.punct().is_some() && !token.is('\'')) || is_keyword(text) => (true, Last::Operator),
            _ => {
                let is_call = matches!(token.kind, TokenKind::Group(Delimiter::Parenthesis | Delimiter::Bracket, _));
                (!(is_call && follows_operand), Last::Operand)
            }
        };
        match text {
            "|" => self.is_in_closure_parameters = last == Last::Tight,
            "<" if opens_generics => self.open_generics += 1,
            ">" | ">>" => self.open_generics = self.open_generics.saturating_sub(text.len()),
            _ => {}
        }
        std::mem::replace(&mut self.last, last) != Last::Tight && wants_space
    }
}

fn is_spaced_as_typed(last: &Token, next: &Token, text: &str) -> bool {
    let touches = (last.span.end_line, last.span.end_column) == (next.span.line, next.span.column);
    let is_call = text.starts_with('(') && last.ident().is_some_and(|name| !is_keyword(name));
    let follows_dot = last.is('.') && next.punct().is_none();
    let is_closing = last.punct().is_none() && matches!(text, "," | ";" | ".");
    !(touches || is_call || follows_dot || is_closing)
}
