//! Writes a rule's body with its variables filled in.

use super::matcher::Capture;
use super::rules::{Piece, Repetition};
use super::{Expander, Macro};
use crate::syntax::SyntaxError;
use crate::syntax::ast::{Mark, Span, Token, TokenKind};
use crate::syntax::limits::MAX_EXPANSION_TOKENS;
use crate::syntax::tokens::too_many_tokens;
use std::cell::Cell;

pub(super) fn transcribe(
    expander: &Expander,
    definition: &Macro,
    body: &[Piece],
    captures: &[Capture],
    call: Span,
) -> Result<Vec<Token>, SyntaxError> {
    let captures = captures.iter().collect();
    let mut transcriber = Transcriber { expander, definition, call, captures, marks: Vec::new(), written: 0 };
    let mut tokens = Vec::new();
    transcriber.write(body, &mut tokens)?;
    Ok(tokens)
}

/// A new hygiene mark. It is unique in the thread and not just in this compile, because expanded trees are kept for
/// later compiles.
pub(super) fn fresh_mark() -> Mark {
    thread_local!(static LAST: Cell<u32> = const { Cell::new(0) });
    LAST.set(LAST.get().wrapping_add(1).max(1));
    Mark(LAST.get())
}

struct Transcriber<'a> {
    expander: &'a Expander,
    definition: &'a Macro,
    call: Span,
    /// What each variable stands for in the current round of the repetitions around.
    captures: Vec<&'a Capture>,
    /// The marks in the body, each with the one that this expansion gives in its place.
    marks: Vec<(Mark, Mark)>,
    written: usize,
}

impl Transcriber<'_> {
    fn write(&mut self, pieces: &[Piece], out: &mut Vec<Token>) -> Result<(), SyntaxError> {
        for piece in pieces {
            match piece {
                Piece::Tokens(tokens) => self.copy(tokens, out),
                Piece::Group(delimiter, span, pieces) => {
                    let mut inner = Vec::new();
                    self.write(pieces, &mut inner)?;
                    out.push(Token::new(TokenKind::Group(*delimiter, inner.into()), self.place(*span)));
                }
                Piece::Variable(index, _) => match self.captures[*index] {
                    Capture::One(tokens) => out.extend_from_slice(tokens),
                    Capture::Repeated(_) => {
                        return Err(self.mistake("a variable is still repeating at this depth", self.call));
                    }
                },
                Piece::Repetition(repetition) => self.repeat(repetition, out)?,
            }
            self.written += 1;
            if self.written > MAX_EXPANSION_TOKENS {
                return Err(SyntaxError::unsupported(too_many_tokens(), self.call));
            }
        }
        Ok(())
    }

    fn repeat(&mut self, repetition: &Repetition, out: &mut Vec<Token>) -> Result<(), SyntaxError> {
        let outer: Vec<_> = repetition.variables.iter().map(|&index| (index, self.captures[index])).collect();
        let lists = outer.iter().filter_map(|&(index, capture)| match capture {
            Capture::Repeated(list) => Some((index, list)),
            Capture::One(_) => None,
        });
        let Some((_, first)) = lists.clone().next() else {
            return Err(self.mistake("this repetition has no variable that repeats at its depth", repetition.span));
        };
        if lists.clone().any(|(_, list)| list.len() != first.len()) {
            return Err(self.mistake("the variables here repeat different numbers of times", repetition.span));
        }
        for round in 0..first.len() {
            if round > 0 {
                self.copy(&repetition.separator, out);
            }
            lists.clone().for_each(|(index, list)| self.captures[index] = &list[round]);
            self.write(&repetition.pieces, out)?;
        }
        outer.iter().for_each(|&(index, capture)| self.captures[index] = capture);
        Ok(())
    }

    fn copy(&mut self, tokens: &[Token], out: &mut Vec<Token>) {
        for token in tokens {
            out.push(Token { kind: token.kind.clone(), span: self.place(token.span), mark: self.mark(token.mark) });
        }
    }

    /// What the library writes is put at the call, so that errors and panics land on the user's line.
    fn place(&self, span: Span) -> Span {
        if self.definition.in_library { self.call } else { span }
    }

    fn mark(&mut self, outer: Mark) -> Mark {
        if let Some(&(_, mark)) = self.marks.iter().find(|(known, _)| *known == outer) {
            return mark;
        }
        let mark = fresh_mark();
        self.marks.push((outer, mark));
        if !self.definition.in_library {
            self.expander.outer_marks.borrow_mut().insert(mark, (outer, self.definition.name.span));
        }
        mark
    }

    fn mistake(&self, message: &str, span: Span) -> SyntaxError {
        SyntaxError::certain(message, self.place(span))
    }
}
