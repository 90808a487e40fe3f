//! A quick pass over source text that finds where its tokens are and allocates nothing.
//!
//! It accepts any text: reporting mistakes is the real lexer's job. The build script uses this file too.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexeme<'a> {
    Open(char),
    Close(char),
    Word(&'a str),
    Lifetime,
    Literal,
    /// `joint` if it touches the punctuation that follows.
    Punct {
        symbol: char,
        joint: bool,
    },
}

/// The lexemes of a text with their byte ranges, without comments.
pub struct Lexemes<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexemes<'a> {
    pub fn new(text: &'a str) -> Self {
        Lexemes { text, at: 0 }
    }

    fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or("")
    }

    /// Every file passes through here on each keystroke, so ASCII is skipped without being decoded.
    fn skip_while(&mut self, is_skipped: impl Fn(char) -> bool) {
        let rest = self.rest();
        let ascii = rest.bytes().take_while(|&byte| byte.is_ascii() && is_skipped(byte.into())).count();
        let has_ended = rest.as_bytes().get(ascii).is_none_or(u8::is_ascii);
        self.at += if has_ended { ascii } else { rest.len() - rest.trim_start_matches(is_skipped).len() };
    }

    fn skip_past(&mut self, end: &str) {
        self.at = self.rest().find(end).map_or(self.text.len(), |offset| self.at + offset + end.len());
    }

    fn skip_trivia(&mut self) {
        loop {
            self.skip_while(is_blank);
            match (self.peek(0), self.peek(1)) {
                (b'/', b'/') => self.skip_past("\n"),
                (b'/', b'*') => self.skip_block_comment(),
                _ => return,
            }
        }
    }

    fn skip_block_comment(&mut self) {
        let mut depth = 0;
        while self.at < self.text.len() {
            let change = match (self.peek(0), self.peek(1)) {
                (b'/', b'*') => 1,
                (b'*', b'/') => -1,
                _ => 0,
            };
            depth += change;
            self.at += if change == 0 { 1 } else { 2 };
            if depth == 0 {
                return;
            }
        }
    }

    /// Skips from after an opening quote to after the closing one.
    fn skip_quoted(&mut self, quote: u8) {
        while self.at < self.text.len() {
            let byte = self.peek(0);
            self.at = self.text.len().min(self.at + if byte == b'\\' { 2 } else { 1 });
            if byte == quote {
                return;
            }
        }
    }

    fn after_apostrophe(&mut self) -> Lexeme<'a> {
        let mut chars = self.rest().chars();
        if chars.next() == Some('\\') || chars.next() == Some('\'') {
            self.skip_quoted(b'\'');
            return Lexeme::Literal;
        }
        self.skip_while(is_in_word);
        Lexeme::Lifetime
    }

    fn number(&mut self) -> Lexeme<'a> {
        self.skip_while(is_in_word);
        if self.peek(0) == b'.' && self.peek(1).is_ascii_digit() {
            self.at += 1;
            self.skip_while(is_in_word);
        }
        Lexeme::Literal
    }

    /// A word, or the literal that it is the prefix of.
    fn word(&mut self, start: usize) -> Lexeme<'a> {
        self.skip_while(is_in_word);
        match (&self.text[start..self.at], self.peek(0)) {
            ("b" | "c", quote @ b'"') | ("b", quote @ b'\'') => {
                self.at += 1;
                self.skip_quoted(quote);
                Lexeme::Literal
            }
            ("r" | "br" | "cr", b'"' | b'#') => {
                let hashes_start = self.at;
                self.skip_while(|c| c == '#');
                if self.peek(0) != b'"' {
                    self.skip_while(is_in_word);
                    return Lexeme::Word(&self.text[start..self.at]);
                }
                let end = format!("\"{}", &self.text[hashes_start..self.at]);
                self.at += 1;
                self.skip_past(&end);
                Lexeme::Literal
            }
            (word, _) => Lexeme::Word(word),
        }
    }
}

#[inline(always)]
fn is_blank(c: char) -> bool {
    c == ' ' || c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}')
}

#[inline(always)]
fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_blank(c))
}

impl<'a> Iterator for Lexemes<'a> {
    type Item = (Lexeme<'a>, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_trivia();
        let start = self.at;
        let first = self.rest().chars().next()?;
        self.at += first.len_utf8();
        let lexeme = match first {
            '(' | '[' | '{' => Lexeme::Open(first),
            ')' | ']' | '}' => Lexeme::Close(first),
            '"' => {
                self.skip_quoted(b'"');
                Lexeme::Literal
            }
            '\'' => self.after_apostrophe(),
            '0'..='9' => self.number(),
            _ if is_in_word(first) => self.word(start),
            symbol => Lexeme::Punct { symbol, joint: b"~!@#$%^&*-=+|;:,<.>/?".contains(&self.peek(0)) },
        };
        Some((lexeme, start..self.at))
    }
}
