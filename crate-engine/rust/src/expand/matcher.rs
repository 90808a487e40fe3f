//! Matches a macro's input against its rules.
//!
//! Repetitions are greedy. rustc reads ahead by one token instead, and refuses the macros for which that would differ.

use super::rules::{Piece, Repetition, Rule};
use super::{Expander, Macro, fragment, stringify};
use crate::syntax::SyntaxError;
use crate::syntax::ast::{MacroCall, Span, Token, TokenKind};
use crate::syntax::tokens::first_length;

/// What a variable stands for.
#[derive(Clone)]
pub(super) enum Capture {
    One(Vec<Token>),
    Repeated(Vec<Capture>),
}

impl Default for Capture {
    fn default() -> Capture {
        Capture::Repeated(Vec::new())
    }
}

/// The first rule that matches, and the value of each of its variables.
pub(super) fn select<'a>(
    expander: &Expander,
    definition: &Macro,
    rules: &'a [Rule],
    call: &MacroCall,
) -> Result<(&'a Rule, Vec<Capture>), SyntaxError> {
    let mut matcher = Matcher { expander, call: call.span, captures: Vec::new(), progress: 0, furthest: None };
    for rule in rules {
        matcher.captures = vec![Capture::default(); rule.variable_count];
        matcher.progress = 0;
        if matcher.whole(&rule.pattern, &call.tokens).is_some() {
            return Ok((rule, matcher.captures));
        }
        expander.spend(1, call.span)?;
    }
    let name = &definition.name.name;
    let error = match matcher.furthest.map(|(_, failure)| failure) {
        Some(Failure::Syntax(error)) => error,
        Some(Failure::Unexpected(token)) => {
            let text = stringify::first_token(&token);
            SyntaxError::certain(format!("no rules of `{name}!` expected `{text}`"), token.span)
        }
        Some(Failure::End) | None => {
            SyntaxError::certain(format!("unexpected end of the input of `{name}!`"), call.span)
        }
    };
    // Another crate's real macro may have more rules than the library's has.
    Err(SyntaxError { is_certain: !definition.in_library || has_all_rules(name), ..error })
}

fn has_all_rules(library_macro: &str) -> bool {
    matches!(library_macro, "vec" | "matches" | "assert" | "assert_eq" | "assert_ne" | "write" | "writeln")
}

enum Failure {
    Unexpected(Token),
    End,
    Syntax(SyntaxError),
}

struct Matcher<'a> {
    expander: &'a Expander,
    call: Span,
    captures: Vec<Capture>,
    /// How many pieces of this rule have matched.
    progress: usize,
    /// The failure that came after the most progress, which is the one to report.
    furthest: Option<(usize, Failure)>,
}

impl Matcher<'_> {
    fn fail<T>(&mut self, at: &[Token], error: Option<SyntaxError>) -> Option<T> {
        if self.furthest.as_ref().is_none_or(|(progress, _)| self.progress > *progress) {
            let unexpected = || at.first().cloned().map_or(Failure::End, Failure::Unexpected);
            self.furthest = Some((self.progress, error.map_or_else(unexpected, Failure::Syntax)));
        }
        None
    }

    fn whole(&mut self, pieces: &[Piece], input: &[Token]) -> Option<()> {
        match self.sequence(pieces, input)? {
            [] => Some(()),
            rest => self.fail(rest, None),
        }
    }

    /// Returns the input that is left.
    fn sequence<'t>(&mut self, pieces: &[Piece], mut input: &'t [Token]) -> Option<&'t [Token]> {
        for piece in pieces {
            self.expander.spend(1, self.call).ok()?;
            input = match (piece, input) {
                (Piece::Tokens(expected), _) => self.literal(expected, input)?,
                (
                    Piece::Group(expected, _, pieces),
                    [Token { kind: TokenKind::Group(found, inner), .. }, rest @ ..],
                ) if expected == found => {
                    self.progress += 1;
                    self.whole(pieces, inner)?;
                    rest
                }
                (Piece::Group(..), _) => return self.fail(input, None),
                (Piece::Variable(index, kind), _) => match fragment::length(self.expander, *kind, input) {
                    Ok(length) => {
                        let (taken, rest) = input.split_at_checked(length)?;
                        self.captures[*index] = Capture::One(fragment::capture(*kind, taken, self.call));
                        self.progress += length;
                        rest
                    }
                    Err(error) => return self.fail(input, error),
                },
                (Piece::Repetition(repetition), _) => self.repetition(repetition, input)?,
            };
        }
        Some(input)
    }

    fn literal<'t>(&mut self, expected: &[Token], input: &'t [Token]) -> Option<&'t [Token]> {
        let is_same = |(expected, found): (&Token, &Token)| match (&expected.kind, &found.kind) {
            (TokenKind::Ident(a), TokenKind::Ident(b)) | (TokenKind::Literal(a), TokenKind::Literal(b)) => a == b,
            _ => expected.punct().is_some() && expected.punct() == found.punct(),
        };
        if first_length(input) != expected.len() || !expected.iter().zip(input).all(is_same) {
            return self.fail(input, None);
        }
        self.progress += 1;
        Some(&input[expected.len()..])
    }

    fn repetition<'t>(&mut self, repetition: &Repetition, mut input: &'t [Token]) -> Option<&'t [Token]> {
        let mut lists = vec![Vec::new(); repetition.variables.len()];
        let mut count = 0;
        while count < repetition.most {
            let progress = self.progress;
            let is_separated = count > 0 && !repetition.separator.is_empty();
            let start = if is_separated { self.literal(&repetition.separator, input) } else { Some(input) };
            let rest = start.and_then(|start| self.sequence(&repetition.pieces, start));
            let Some(rest) = rest.filter(|rest| rest.len() < input.len()) else {
                self.progress = progress;
                break;
            };
            for (list, &index) in lists.iter_mut().zip(&repetition.variables) {
                list.push(std::mem::take(&mut self.captures[index]));
            }
            (input, count) = (rest, count + 1);
        }
        for (list, &index) in lists.into_iter().zip(&repetition.variables) {
            self.captures[index] = Capture::Repeated(list);
        }
        (count >= repetition.least).then_some(input)
    }
}
