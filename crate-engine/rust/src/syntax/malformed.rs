//! Text that cannot be parsed: refusing it before syn sees it, and placing syn's errors where rustc does.

use super::SyntaxError;
use super::ast::Span;
use super::gauge::Gauge;
use super::lexeme::{Lexeme, Lexemes};
use super::limits::MAX_ITEM_BYTES;
use super::origins::with_spans;

/// Refuses a text that is too large or too deep to parse, or whose brackets do not match.
///
/// An unclosed bracket may be the effect of an unclosed string, so it is left to the lexer to tell which.
pub(super) fn check_shape(text: &str, start: Span) -> Result<(), SyntaxError> {
    let span_at = |offset| span_at(text, offset, start);
    let mut gauge = Gauge::default();
    let mut open = Vec::new();
    for (lexeme, range) in Lexemes::new(text) {
        let refuse = |message, offset| Err(SyntaxError::certain(message, span_at(offset)));
        match lexeme {
            Lexeme::Open(bracket) => open.push((bracket, range.start)),
            Lexeme::Close(bracket) => match (open.pop(), bracket) {
                (Some(('(', _)), ')') | (Some(('[', _)), ']') | (Some(('{', _)), '}') => {}
                (Some((_, opened)), _) => return refuse(format!("mismatched closing delimiter: `{bracket}`"), opened),
                (None, _) => return refuse(format!("unexpected closing delimiter: `{bracket}`"), range.start),
            },
            _ => {}
        }
        gauge.feed(lexeme).map_err(|too_deep| SyntaxError::unsupported(too_deep.message(), span_at(range.start)))?;
    }
    if text.len() > MAX_ITEM_BYTES {
        let message = format!("this item is past Rehearsal's limit of {} MiB", MAX_ITEM_BYTES >> 20);
        return Err(SyntaxError::unsupported(message, start));
    }
    Ok(())
}

/// syn stumbles on the line after one that lacks its `;`, or a match arm's `,`. The mistake is that, if adding it helps.
pub(super) fn missing_separator(text: &str, start: Span, error: &SyntaxError) -> Option<SyntaxError> {
    let lines_before = (error.span.line - start.line) as usize;
    let line_start: usize = text.split_inclusive('\n').take(lines_before).map(str::len).sum();
    let end = Lexemes::new(text).map(|(_, range)| range.end).take_while(|&end| end <= line_start).last()?;
    let first_failure = |text: &str| with_spans(|| syn::parse_str::<syn::File>(text).err().map(|it| it.span().start()));
    let failure = first_failure(text).filter(|at| at.line == lines_before + 1)?;
    let is_arm = text[line_start..].lines().next()?.contains("=>");
    let separator = [';', ','].into_iter().filter(|&separator| separator == ';' || is_arm).find(|separator| {
        first_failure(&format!("{}{separator}{}", &text[..end], &text[end..])).is_none_or(|at| at.line > failure.line)
    })?;
    Some(SyntaxError::certain(format!("expected `{separator}`"), span_at(text, end, start)))
}

fn span_at(text: &str, offset: usize, start: Span) -> Span {
    let before = &text[..offset];
    let line = before.matches('\n').count() as u32;
    let column = before.chars().rev().take_while(|&c| c != '\n').count() as u16;
    Span { line, end_line: line, column, end_column: column.saturating_add(1), ..start }
}
