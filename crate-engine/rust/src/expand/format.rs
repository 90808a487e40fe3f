//! `format_args!`, which expands to `Arguments::new(&[Part::display("text before", spec, &value), ..], "text after")`.

use super::Expander;
use super::format_spec::{self, Argument, Placeholder};
use super::transcriber::fresh_mark;
use crate::syntax::SyntaxError;
use crate::syntax::ast::{Fragment, MacroCall, Span, Token, TokenKind};
use crate::syntax::tokens::{Writer, first_length, is_keyword};
use proc_macro2::Delimiter;

/// The name in `name = value`.
pub(super) fn name_of(argument: &[Token]) -> Option<&str> {
    match argument {
        [name, equals, ..] if equals.is('=') && first_length(&argument[1..]) == 1 => {
            name.ident().map(|name| name.trim_start_matches("r#"))
        }
        _ => None,
    }
}

pub(super) fn expand(expander: &Expander, call: &MacroCall) -> Result<Vec<Token>, SyntaxError> {
    let arguments = expander.arguments(&call.tokens)?;
    let Some((template, given)) = arguments.split_first() else {
        return Err(SyntaxError::certain("requires at least a format string argument", call.span));
    };
    let (text, template) = expander.text(template, call, "format argument must be a string literal")?;
    let (placeholders, after) = format_spec::parse(&text)
        .map_err(|message| SyntaxError::certain(format!("invalid format string: {message}"), template.span))?;
    let mut call = Call { given, template: &template, span: call.span, tuple: None };
    let used = call.uses(&placeholders)?;
    // Each argument must be evaluated once, and in order. A format such as `"{1} {0} {0}"` does neither, so its
    // arguments go into a tuple first.
    if !used.iter().copied().eq(0..given.len()) {
        call.tuple = Some(Token { mark: fresh_mark(), ..Token::new(TokenKind::Ident("arguments".into()), call.span) });
    }
    let parts = placeholders.iter().fold(call.writer(), |parts, it| parts.tokens(call.part(it)).punct(","));
    let inputs = call.writer().punct("&").group(Delimiter::Bracket, parts).punct(",").text(&after);
    let expr = call.writer().library("std::fmt::Arguments::new").parentheses(inputs);
    let Some(tuple) = call.tuple.clone() else { return Ok(expr.finish()) };
    let values = (0..given.len()).fold(call.writer(), |values, index| values.tokens(call.borrowed(index)).punct(","));
    let arm = call.writer().tokens([tuple]).punct("=>").tokens(expr.finish());
    Ok(call.writer().word("match").parentheses(values).group(Delimiter::Brace, arm).finish())
}

struct Call<'a> {
    given: &'a [&'a [Token]],
    template: &'a Token,
    span: Span,
    /// The local that holds borrows of the given arguments.
    tuple: Option<Token>,
}

impl Call<'_> {
    fn writer(&self) -> Writer {
        Writer::at(self.span)
    }

    /// `None` for a name that is captured from the scope.
    fn position(&self, argument: Argument<'_>) -> Option<usize> {
        match argument {
            Argument::Index(index) => Some(index),
            Argument::Name(name) => self.given.iter().position(|given| name_of(given) == Some(name)),
        }
    }

    /// The given arguments in the order in which they are used, once each is known to be.
    fn uses(&self, placeholders: &[Placeholder<'_>]) -> Result<Vec<usize>, SyntaxError> {
        let arguments = placeholders.iter().flat_map(|it| [Some(it.value), it.width, it.precision]).flatten();
        let is_invalid = |name: &str| name == "_" || !name.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c));
        if arguments.clone().any(|argument| matches!(argument, Argument::Name(name) if is_invalid(name))) {
            return Err(SyntaxError::certain("invalid format string: invalid argument name", self.template.span));
        }
        let used: Vec<_> = arguments.filter_map(|argument| self.position(argument)).collect();
        let mut is_used = vec![false; self.given.len()];
        for &index in &used {
            let Some(is_used) = is_used.get_mut(index) else {
                let (wanted, given) = (used.iter().max().map_or(0, |last| last.saturating_add(1)), self.given.len());
                let plural = if wanted == 1 { "" } else { "s" };
                let message = format!("{wanted} positional argument{plural} in format string, but {given} given");
                return Err(SyntaxError::certain(message, self.template.span));
            };
            *is_used = true;
        }
        match is_used.iter().position(|is_used| !is_used) {
            Some(unused) => Err(SyntaxError::certain("argument never used", self.given[unused][0].span)),
            None => Ok(used),
        }
    }

    fn part(&self, placeholder: &Placeholder<'_>) -> Vec<Token> {
        // A value that lacks the trait is reported where the value is.
        let span = self.position(placeholder.value).map_or(self.template.span, |index| self.given[index][0].span);
        let inputs = Writer::at(span).text(&placeholder.before).punct(",");
        let inputs = inputs.literal(format!("{}u64", placeholder.spec.to_bits())).punct(",");
        let mut part = Writer::at(span)
            .library("std::fmt::Part")
            .punct("::")
            .word(placeholder.constructor)
            .parentheses(inputs.tokens(self.value(placeholder.value)));
        for (method, count) in [("with_width", placeholder.width), ("with_precision", placeholder.precision)] {
            if let Some(count) = count {
                part = part.punct(".").word(method).parentheses(self.writer().tokens(self.value(count)));
            }
        }
        part.finish()
    }

    /// A borrow of an argument.
    fn value(&self, argument: Argument<'_>) -> Vec<Token> {
        match (self.position(argument), &self.tuple, argument) {
            (Some(index), Some(tuple), _) => self.writer().tokens([tuple.clone()]).punct(".").literal(index).finish(),
            (Some(index), None, _) | (None, _, Argument::Index(index)) => self.borrowed(index),
            (None, _, Argument::Name(name)) => {
                let text = if is_keyword(name) { format!("r#{name}") } else { name.to_owned() };
                let local = Token { kind: TokenKind::Ident(text.into()), span: self.place_of(name), ..*self.template };
                Writer::at(local.span).punct("&").tokens([local]).finish()
            }
        }
    }

    fn borrowed(&self, index: usize) -> Vec<Token> {
        let given = self.given[index];
        let value = if name_of(given).is_some() { &given[2..] } else { given };
        let span = value[0].span;
        Writer::at(span)
            .punct("&")
            .tokens([Token::new(TokenKind::Fragment(Fragment::Expr, value.into()), span)])
            .finish()
    }

    /// The line of a format string that names a local.
    fn place_of(&self, name: &str) -> Span {
        let span = self.template.span;
        let TokenKind::Literal(text) = &self.template.kind else { return span };
        match text.split_once(&format!("{{{name}")).map(|(before, _)| before.matches('\n').count() as u32) {
            Some(lines @ 1..) if span.line + lines <= span.end_line => {
                Span { line: span.line + lines, column: 0, ..span }
            }
            _ => span,
        }
    }
}
