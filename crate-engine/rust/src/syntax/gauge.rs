//! Bounds how deep a syntax tree can be before it is parsed, because parsing, checking and dropping it all recurse.
//!
//! Counting brackets is not enough: generics, closures and chains of operators nest without any. So each token that may
//! add a level has a weight, and the weights are summed up to each token that surely ends an expression or type.

use super::lexeme::Lexeme;
use super::limits::{MAX_CHAIN, MAX_NESTING};

/// The weight of one link of a chain, which the parser reads in a loop.
const LINK: usize = 1;
/// The weights of the links that later passes take several frames to walk. A browser's worker has the least stack.
const METHOD_CALL: usize = 3;
const ELSE_IF: usize = 4;
/// The weight of a level that the parser recurses into.
const LEVEL: usize = MAX_CHAIN / MAX_NESTING;

#[derive(Debug)]
pub struct TooDeep;

impl TooDeep {
    pub fn message(&self) -> String {
        format!(
            "this code is past Rehearsal's limit of {MAX_NESTING} nested levels or {MAX_CHAIN} chained operations, \
             in which a method call counts as {METHOD_CALL} and an `else if` as {ELSE_IF}"
        )
    }
}

#[derive(Default)]
pub struct Gauge {
    outer: Vec<Bracket>,
    current: Bracket,
}

/// The state between a pair of brackets.
#[derive(Default)]
struct Bracket {
    /// The weight of the brackets and phrases around this one.
    base: usize,
    /// The height of the tallest phrase that has ended.
    tallest: usize,
    phrase: Phrase,
    previous: Previous,
    /// The previous token, if it is punctuation that touches this one.
    joined: Option<char>,
    /// Whether the previous token was a dot, and whether the one before it was.
    dots: [bool; 2],
}

/// A run of tokens that may be one expression, type or pattern.
#[derive(Default)]
struct Phrase {
    weight: usize,
    /// The height of the tallest bracket inside.
    inner: usize,
    open_angles: usize,
    in_closure_parameters: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Previous {
    #[default]
    Operator,
    Prefix,
    /// An operator after an operand, which may be half of `&&`, `||` or `<<`.
    Binary,
    /// A `<<` that could also open generics.
    Shift,
    Else,
    Word,
    Literal,
    Bracket,
    Brace,
}

impl Gauge {
    pub fn feed(&mut self, lexeme: Lexeme<'_>) -> Result<(), TooDeep> {
        let current = &mut self.current;
        let joined = current.joined.take();
        let [follows_dot, follows_member] = current.dots;
        current.dots = [matches!(lexeme, Lexeme::Punct { symbol: '.', .. }), follows_dot];
        if current.previous == Previous::Brace && starts_phrase(lexeme) && current.phrase.open_angles == 0 {
            current.end_phrase();
        }
        match lexeme {
            Lexeme::Open(bracket) => {
                if bracket != '{' && current.previous == Previous::Bracket {
                    current.phrase.weight += LINK;
                } else if bracket == '(' && follows_member {
                    // Its dot has been counted as a link.
                    current.phrase.weight += METHOD_CALL - LINK;
                }
                let base = current.base + current.phrase.weight + LEVEL;
                self.outer.push(std::mem::replace(current, Bracket { base, ..Bracket::default() }));
            }
            Lexeme::Close(bracket) => {
                let Some(outer) = self.outer.pop() else { return Ok(()) };
                let mut inner = std::mem::replace(current, outer);
                inner.end_phrase();
                current.phrase.inner = current.phrase.inner.max(inner.tallest + LEVEL);
                current.previous = if bracket == '}' { Previous::Brace } else { Previous::Bracket };
            }
            Lexeme::Word(word) => current.word(word),
            Lexeme::Lifetime => {}
            Lexeme::Literal => current.literal(),
            Lexeme::Punct { symbol, joint } => {
                current.punct(symbol, joined);
                current.joined = joint.then_some(symbol);
            }
        }
        let Bracket { base, phrase, .. } = &self.current;
        if base + phrase.weight + phrase.inner > MAX_CHAIN { Err(TooDeep) } else { Ok(()) }
    }
}

/// Whether a lexeme after a `}` begins another statement or item.
fn starts_phrase(lexeme: Lexeme<'_>) -> bool {
    match lexeme {
        Lexeme::Word(word) => !matches!(word, "else" | "as" | "in"),
        Lexeme::Punct { symbol, .. } => symbol == '#',
        _ => false,
    }
}

impl Bracket {
    fn end_phrase(&mut self) {
        let phrase = std::mem::take(&mut self.phrase);
        self.tallest = self.tallest.max(phrase.weight + phrase.inner);
    }

    fn word(&mut self, word: &str) {
        let (weight, previous) = match word {
            "if" if self.previous == Previous::Else => (ELSE_IF, Previous::Operator),
            "if" | "match" | "while" | "for" | "return" | "break" | "yield" | "become" | "box" | "impl" | "dyn" => {
                (LEVEL, Previous::Operator)
            }
            "else" => (0, Previous::Else),
            "as" => (LINK, Previous::Operator),
            "let" | "in" | "move" | "async" | "static" => (0, Previous::Operator),
            "mut" | "const" => (0, self.previous),
            _ => (0, Previous::Word),
        };
        self.phrase.weight += weight;
        self.previous = previous;
    }

    fn literal(&mut self) {
        if self.previous == Previous::Shift {
            self.phrase.close_angles(2);
        }
        self.previous = Previous::Literal;
    }

    fn punct(&mut self, symbol: char, joined: Option<char>) {
        use Previous::*;
        let is_prefix = matches!(self.previous, Operator | Prefix | Binary | Shift);
        let previous = std::mem::replace(&mut self.previous, if is_prefix { Operator } else { Binary });
        let phrase = &mut self.phrase;
        match (joined, symbol) {
            (_, ';') | (Some('='), '>') => self.end_phrase(),
            (_, ',') if phrase.open_angles == 0 && !phrase.in_closure_parameters => self.end_phrase(),
            (None, ':') | (_, ',' | '$') => {}
            (_, '|') if phrase.in_closure_parameters => {
                phrase.in_closure_parameters = false;
                self.previous = Operator;
            }
            // Any `<` before a binary `||` or `&&` was a comparison.
            (Some('|'), '|') | (Some('&'), '&') if previous == Binary => phrase.close_angles(phrase.open_angles),
            (_, '|') if is_prefix => {
                phrase.in_closure_parameters = true;
                phrase.weight += LEVEL;
            }
            (_, '&' | '*' | '-' | '!') if is_prefix => {
                phrase.weight += if previous == Prefix { LEVEL } else { LINK };
                self.previous = Prefix;
            }
            (Some('<'), '<') if phrase.open_angles == 0 => {}
            (_, '<') if !matches!(previous, Literal | Bracket | Brace) => {
                phrase.open_angles += 1;
                phrase.weight += LEVEL;
                self.previous = if joined == Some('<') { Shift } else { Operator };
            }
            (Some('='), '=') => phrase.weight = phrase.weight.saturating_sub(LEVEL - LINK),
            (Some('<'), '=') => phrase.close_angles(1),
            (Some('!' | '>'), '=') => {}
            (Some('-'), '>') | (Some('.'), '.') | (_, '@' | '=' | '#') => phrase.weight += LEVEL,
            (_, '>') if phrase.open_angles > 0 => phrase.close_angles(1),
            (_, '?') => {
                phrase.weight += LINK;
                self.previous = Bracket;
            }
            _ => phrase.weight += LINK,
        }
    }
}

impl Phrase {
    /// What the closed levels held no longer adds to the depth of what follows them.
    fn close_angles(&mut self, count: usize) {
        let count = count.min(self.open_angles);
        self.open_angles -= count;
        self.weight = self.weight.saturating_sub(count * (LEVEL - LINK));
    }
}
