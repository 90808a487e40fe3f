//! Finds where a fragment, such as an expression, ends in a macro's input.

use super::Expander;
use super::rules::separated;
use crate::syntax::ast::{Fragment, Span, Token, TokenKind};
use crate::syntax::tokens::{first_length, is_keyword};
use crate::syntax::{SyntaxError, probe_tokens};
use proc_macro2::Delimiter;
use syn::parse::ParseStream;

/// Why tokens do not start with a fragment: what the parser said, if it was asked.
pub(super) type Mismatch = Option<SyntaxError>;

/// How many of the tokens the fragment takes.
pub(super) fn length(expander: &Expander, kind: Fragment, tokens: &[Token]) -> Result<usize, Mismatch> {
    let Some(first) = tokens.first() else { return if kind == Fragment::Visibility { Ok(0) } else { Err(None) } };
    let captured = match first.kind {
        TokenKind::Fragment(captured, _) => Some(captured),
        _ => None,
    };
    let when = |holds: bool, length| if holds { Ok(length) } else { Err(None) };
    match kind {
        Fragment::Tree => Ok(first_length(tokens)),
        Fragment::Ident => when(first.ident().is_some_and(|name| name != "_"), 1),
        Fragment::Lifetime => when(first.is('\''), 2),
        Fragment::Literal => literal_length(tokens).ok_or(None),
        Fragment::Block => {
            when(captured == Some(kind) || matches!(first.kind, TokenKind::Group(Delimiter::Brace, _)), 1)
        }
        Fragment::Visibility if captured == Some(kind) => Ok(1),
        Fragment::Visibility => Ok(visibility_length(tokens)),
        Fragment::Item | Fragment::Meta | Fragment::Statement if captured == Some(kind) => Ok(1),
        Fragment::Expr if first.ident() == Some("let") || captured == Some(Fragment::Type) => Err(None),
        Fragment::Type | Fragment::Path if captured == Some(Fragment::Expr) => Err(None),
        Fragment::Expr => simple_expr_length(tokens).map_or_else(|| parsed_length(expander, kind, tokens), Ok),
        _ => parsed_length(expander, kind, tokens),
    }
}

/// The tokens that stand for a captured fragment in an expansion.
pub(super) fn capture(kind: Fragment, tokens: &[Token], call: Span) -> Vec<Token> {
    // A captured literal is grouped as an expression is, so `$n.abs()` with `-1` means `(-1).abs()`.
    let kind = if kind == Fragment::Literal { Fragment::Expr } else { kind };
    match (kind, tokens) {
        (Fragment::Tree | Fragment::Ident | Fragment::Lifetime, _) => separated(tokens),
        (_, [Token { kind: TokenKind::Fragment(captured, _), .. }]) if *captured == kind => tokens.to_vec(),
        _ => vec![Token::new(TokenKind::Fragment(kind, separated(tokens).into()), span_of(tokens).unwrap_or(call))],
    }
}

fn span_of(tokens: &[Token]) -> Option<Span> {
    Some(tokens.first()?.span.to(tokens.last()?.span))
}

fn literal_length(tokens: &[Token]) -> Option<usize> {
    let sign = usize::from(tokens.first()?.is('-'));
    let is_literal = match &tokens.get(sign)?.kind {
        TokenKind::Literal(_) => true,
        TokenKind::Ident(name) => matches!(&**name, "true" | "false"),
        TokenKind::Fragment(Fragment::Expr, inner) => literal_length(inner) == Some(inner.len()),
        _ => false,
    };
    is_literal.then_some(sign + 1)
}

fn visibility_length(tokens: &[Token]) -> usize {
    let is_restriction = |token: &Token| match (&token.kind, token.inner()) {
        (TokenKind::Group(Delimiter::Parenthesis, _), [only]) => {
            matches!(only.ident(), Some("crate" | "self" | "super"))
        }
        (TokenKind::Group(Delimiter::Parenthesis, _), [first, ..]) => first.ident() == Some("in"),
        _ => false,
    };
    match tokens {
        [first, second, ..] if first.ident() == Some("pub") && is_restriction(second) => 2,
        [first, ..] if first.ident() == Some("pub") => 1,
        _ => 0,
    }
}

/// Most arguments are like `&row.name.len()`, which needs no parser.
fn simple_expr_length(tokens: &[Token]) -> Option<usize> {
    let is_name = |token: &Token| token.ident().is_some_and(|name| !is_keyword(name));
    let is_group =
        |token: &Token| matches!(token.kind, TokenKind::Group(Delimiter::Parenthesis | Delimiter::Bracket, _));
    let signs = tokens.iter().take_while(|token| matches!(token.punct(), Some('&' | '*' | '-' | '!'))).count();
    let (first, mut rest) = tokens[signs..].split_first()?;
    if !(is_name(first) || matches!(first.kind, TokenKind::Literal(_) | TokenKind::Fragment(Fragment::Expr, _))) {
        return None;
    }
    loop {
        rest = match rest {
            [dot, name, rest @ ..] if dot.is('.') && is_name(name) => rest,
            [group, rest @ ..] if is_group(group) => rest,
            _ => return (rest.is_empty() || ends_fragment(rest)).then_some(tokens.len() - rest.len()),
        };
    }
}

fn ends_fragment(rest: &[Token]) -> bool {
    matches!(rest, [first, ..] if first.is(',') || first.is(';'))
        || matches!(rest, [equals, greater, ..] if equals.is('=') && equals.is_joint() && greater.is('>'))
}

/// Asks the parser about ever longer prefixes that may hold the fragment, so that a long list takes linear time.
fn parsed_length(expander: &Expander, kind: Fragment, tokens: &[Token]) -> Result<usize, Mismatch> {
    let may_end = |&at: &usize| match kind {
        Fragment::Item => {
            tokens[at - 1].is(';') || matches!(tokens[at - 1].kind, TokenKind::Group(Delimiter::Brace, _))
        }
        _ => ends_fragment(&tokens[at..]),
    };
    let mut ends = (1..tokens.len()).filter(may_end);
    let mut skipped = 0;
    loop {
        let end = ends.nth(skipped).unwrap_or(tokens.len());
        expander.spend(super::PARSING_WORK * end, tokens[0].span)?;
        match probe_tokens(&tokens[..end], parser(kind)) {
            Err(_) if end < tokens.len() => skipped = 2 * skipped + 1,
            result => return Ok(result?),
        }
    }
}

fn parser(kind: Fragment) -> fn(ParseStream<'_>) -> syn::Result<()> {
    match kind {
        Fragment::Item => |input| input.parse::<syn::Item>().map(drop),
        Fragment::Meta => |input| input.parse::<syn::Meta>().map(drop),
        Fragment::Pattern => |input| syn::Pat::parse_multi_with_leading_vert(input).map(drop),
        Fragment::PatternParam => |input| syn::Pat::parse_single(input).map(drop),
        Fragment::Path => |input| input.parse::<syn::Path>().map(drop),
        Fragment::Statement => statement,
        Fragment::Type => |input| input.parse::<syn::Type>().map(drop),
        _ => |input| input.parse::<syn::Expr>().map(drop),
    }
}

/// A statement without its `;`.
fn statement(input: ParseStream<'_>) -> syn::Result<()> {
    if input.parse::<Option<syn::Token![let]>>()?.is_none() {
        return match input.fork().parse::<syn::Expr>() {
            Ok(_) => syn::Expr::parse_with_earlier_boundary_rule(input).map(drop),
            Err(_) => input.parse::<syn::Item>().map(drop),
        };
    }
    syn::Pat::parse_single(input)?;
    if input.parse::<Option<syn::Token![:]>>()?.is_some() {
        input.parse::<syn::Type>()?;
    }
    if input.parse::<Option<syn::Token![=]>>()?.is_some() {
        input.parse::<syn::Expr>()?;
    }
    if input.parse::<Option<syn::Token![else]>>()?.is_some() {
        input.parse::<syn::Block>()?;
    }
    Ok(())
}
