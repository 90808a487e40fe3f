//! One file as a row of tokens.

use super::Patch;
use crate::syntax::{Lexeme, Lexemes};
use rehearsal_database::value::Location;
use rehearsal_host::program::Source;
use std::ops::Range;

/// A token is known by its position. One that is out of range is spelled `""`, so looking around needs no bounds checks.
pub struct Code<'a> {
    path: &'a str,
    text: &'a str,
    tokens: Vec<(Lexeme<'a>, Range<usize>)>,
}

impl<'a> Code<'a> {
    fn new(path: &'a str, text: &'a str) -> Self {
        Self { path, text, tokens: Lexemes::new(text).collect() }
    }

    pub fn all(source: &'a Source) -> impl Iterator<Item = Self> {
        Self::mentioning(source, "")
    }

    /// The Rust files that have this text anywhere.
    pub fn mentioning(source: &'a Source, word: &str) -> impl Iterator<Item = Self> {
        Self::such_that(source, move |text| text.contains(word))
    }

    /// The Rust files whose text passes a test. The others are not even lexed.
    pub fn such_that(source: &'a Source, test: impl Fn(&str) -> bool) -> impl Iterator<Item = Self> {
        let files = source.files.iter().filter(move |(path, text)| path.ends_with(".rs") && test(text));
        files.map(|(path, text)| Self::new(path, text))
    }

    /// The file of a place, and the tokens in that place.
    pub fn at(source: &'a Source, at: &Location) -> Option<(Self, Range<usize>)> {
        let (path, text) = source.files.get_key_value(&*at.file)?;
        let code = Self::new(path, text);
        let tokens = code.token_from(at.line, at.column)..code.token_from(at.end_line, at.end_column);
        Some((code, tokens))
    }

    pub fn location(&self, token: usize) -> Location {
        let before = self.slice(0..self.start(token));
        let line = 1 + before.matches('\n').count() as u32;
        let column = before.chars().rev().take_while(|&character| character != '\n').count() as u32;
        let end_column = column + self.spelling(token).chars().count() as u32;
        Location { file: self.path.into(), line, column, end_line: line, end_column }
    }

    pub fn line(&self, line: u32) -> Range<usize> {
        self.token_from(line, 0)..self.token_from(line + 1, 0)
    }

    fn token_from(&self, line: u32, column: u32) -> usize {
        let start = self.text.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
        let within: usize = self.slice(start..self.text.len()).chars().take(column as usize).map(char::len_utf8).sum();
        self.tokens.partition_point(|(_, bytes)| bytes.start < start + within)
    }

    pub fn spelling(&self, token: usize) -> &'a str {
        self.slice(self.start(token)..self.end(token))
    }

    /// The text from the first of these tokens to the last.
    pub fn text(&self, tokens: Range<usize>) -> &'a str {
        self.slice(self.bytes(tokens))
    }

    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        Lexemes::new(self.text)
            .filter_map(|(lexeme, _)| if let Lexeme::Word(word) = lexeme { Some(word) } else { None })
    }

    pub fn reads(&self, token: usize, spellings: &[&str]) -> bool {
        token < self.tokens.len() && spellings.iter().zip(token..).all(|(it, token)| self.spelling(token) == *it)
    }

    /// Where each run of tokens with these spellings starts.
    pub fn find(&self, spellings: &[&str]) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.tokens.len()).filter(move |&token| self.reads(token, spellings))
    }

    /// The opening brace of each literal or pattern of a struct: not that of `struct Name {`, `impl Name {` or `-> Name {`.
    pub fn literals(&self, name: &str) -> impl Iterator<Item = usize> {
        let is_type = |token: usize| {
            matches!(self.spelling(token.wrapping_sub(1)), "struct" | "impl" | "for")
                || self.reads(token.wrapping_sub(2), &["-", ">"])
        };
        (0..self.tokens.len()).filter(move |&token| self.reads(token, &[name, "{"]) && !is_type(token)).map(|it| it + 1)
    }

    /// Whether an operator after this token has two operands, as in `a * b` and unlike in `a / *b`.
    pub fn ends_operand(&self, token: usize) -> bool {
        let lexeme = self.tokens.get(token).map(|(lexeme, _)| lexeme);
        matches!(lexeme, Some(Lexeme::Word(_) | Lexeme::Literal | Lexeme::Close(_) | Lexeme::Punct { symbol: '?', .. }))
    }

    /// The bracket that closes this one.
    pub fn closer(&self, opener: usize) -> Option<usize> {
        self.balance(opener + 1..self.tokens.len(), -1)
    }

    /// The nearest bracket that is still open at this token.
    pub fn opener(&self, token: usize) -> Option<usize> {
        self.balance((0..token).rev(), 1)
    }

    /// Widens these tokens to take in the brackets that they leave unmatched.
    ///
    /// An expression's place omits the parentheses of its operands: that of `(a + b) / c` is `a + b) / c`.
    pub fn balanced(&self, tokens: Range<usize>) -> Range<usize> {
        let (depth, lowest) = tokens.clone().fold((0, 0), |(depth, lowest), token| {
            let depth = depth + self.nesting(token);
            (depth, depth.min(lowest))
        });
        tokens.start.saturating_sub(lowest.unsigned_abs())..tokens.end + depth.abs_diff(lowest)
    }

    fn balance(&self, mut tokens: impl Iterator<Item = usize>, wanted: isize) -> Option<usize> {
        let mut depth = 0;
        tokens.find(|&token| {
            depth += self.nesting(token);
            depth == wanted
        })
    }

    fn nesting(&self, token: usize) -> isize {
        match self.tokens.get(token) {
            Some((Lexeme::Open(_), _)) => 1,
            Some((Lexeme::Close(_), _)) => -1,
            _ => 0,
        }
    }

    /// What lies between the commas inside a pair of brackets. A trailing comma adds no item.
    pub fn items(&self, opener: usize) -> Vec<Range<usize>> {
        let closer = self.closer(opener).unwrap_or(opener);
        let (mut items, mut start, mut depth, mut generics) = (Vec::new(), opener + 1, 0, 0u32);
        for token in opener + 1..closer {
            depth += self.nesting(token);
            match self.spelling(token) {
                _ if depth > 0 => {}
                // The `<` of `Map<u8, u8>` touches the name before it, and that of `a < b` does not.
                "<" if self.end(token - 1) == self.start(token) => generics += 1,
                ">" => generics = generics.saturating_sub(1),
                "," if generics == 0 => items.push(std::mem::replace(&mut start, token + 1)..token),
                _ => {}
            }
        }
        items.push(start..closer);
        items.retain(|item| !item.is_empty());
        items
    }

    /// What sets a token apart from the one before: a new line with its indentation, or a space.
    pub fn gap_before(&self, token: usize) -> String {
        let trivia = self.slice(self.end(token.wrapping_sub(1))..self.start(token));
        trivia.rsplit_once('\n').map_or(" ".into(), |(_, indentation)| format!("\n{indentation}"))
    }

    pub fn replace(&self, tokens: Range<usize>, text: impl Into<String>) -> Patch {
        self.patch(self.bytes(tokens), text)
    }

    /// Removes tokens, and the space after them.
    pub fn remove(&self, tokens: Range<usize>) -> Patch {
        self.patch(self.start(tokens.start)..self.start(tokens.end), "")
    }

    pub fn insert_before(&self, token: usize, text: impl Into<String>) -> Patch {
        self.patch(self.start(token)..self.start(token), text)
    }

    pub fn insert_after(&self, token: usize, text: impl Into<String>) -> Patch {
        self.patch(self.end(token)..self.end(token), text)
    }

    pub(super) fn patch(&self, bytes: Range<usize>, text: impl Into<String>) -> Patch {
        Patch { file: self.path.into(), bytes, text: text.into() }
    }

    pub(super) fn slice(&self, bytes: Range<usize>) -> &'a str {
        self.text.get(bytes).unwrap_or_default()
    }

    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.start(tokens.start)..self.end(tokens.end.wrapping_sub(1))
    }

    pub(super) fn start(&self, token: usize) -> usize {
        self.tokens.get(token).map_or(self.text.len(), |(_, bytes)| bytes.start)
    }

    pub(super) fn end(&self, token: usize) -> usize {
        self.tokens.get(token).map_or(self.text.len(), |(_, bytes)| bytes.end)
    }
}
