//! Reading and making owned tokens.

use super::SyntaxError;
use super::ast::{Fragment, Mark, Span, Token, TokenKind};
use super::gauge::Gauge;
use super::lexeme::Lexeme;
use super::limits::MAX_EXPANSION_TOKENS;
use super::origins::with_spans;
use proc_macro2::Delimiter;

/// What `$crate` stands for in a macro of the library.
pub const LIBRARY_ROOT: &str = "$library";

impl Token {
    pub fn new(kind: TokenKind, span: Span) -> Token {
        Token { kind, span, mark: Mark::default() }
    }

    pub fn ident(&self) -> Option<&str> {
        match &self.kind {
            TokenKind::Ident(name) => Some(name),
            _ => None,
        }
    }

    pub fn punct(&self) -> Option<char> {
        match self.kind {
            TokenKind::Punct { symbol, .. } => Some(symbol),
            _ => None,
        }
    }

    pub fn is(&self, symbol: char) -> bool {
        self.punct() == Some(symbol)
    }

    pub fn is_joint(&self) -> bool {
        matches!(self.kind, TokenKind::Punct { joint: true, .. })
    }

    /// Keeps this token from joining whatever is put after it.
    pub fn separate(&mut self) {
        if let TokenKind::Punct { joint, .. } = &mut self.kind {
            *joint = false;
        }
    }

    pub fn inner(&self) -> &[Token] {
        match &self.kind {
            TokenKind::Group(_, tokens) | TokenKind::Fragment(_, tokens) => tokens,
            _ => &[],
        }
    }
}

/// Whether a word is reserved, and cannot be part of a path.
pub fn is_keyword(word: &str) -> bool {
    const KEYWORDS: [&str; 48] = [
        "_", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else",
        "enum", "extern", "false", "final", "fn", "for", "if", "impl", "in", "let", "loop", "macro", "match", "mod",
        "move", "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type",
        "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
    ];
    KEYWORDS.binary_search(&word).is_ok()
}

/// How many of these tokens rustc reads as its first one: an operator or a lifetime takes several.
pub fn first_length(tokens: &[Token]) -> usize {
    const OPERATORS: [&str; 25] = [
        "<<=", ">>=", "...", "..=", "::", "->", "<-", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=",
        "%=", "^=", "&=", "|=", "<<", ">>", "..",
    ];
    let starts_with = |operator: &str| {
        tokens.len() >= operator.len()
            && operator.chars().zip(tokens).all(|(symbol, token)| token.is(symbol))
            && tokens[..operator.len() - 1].iter().all(Token::is_joint)
    };
    match tokens {
        [] => 0,
        [first, _, ..] if first.is('\'') => 2,
        [first, ..] if first.is_joint() => OPERATORS.into_iter().find(|it| starts_with(it)).map_or(1, str::len),
        _ => 1,
    }
}

/// Counts the tokens at every depth, and refuses them if they are too many or too deep to parse.
pub fn measure(tokens: &[Token], call: Span) -> Result<usize, SyntaxError> {
    let mut count = 0;
    feed(tokens, &mut Gauge::default(), &mut count).map_err(|message| SyntaxError::unsupported(message, call))?;
    Ok(count)
}

pub fn too_many_tokens() -> String {
    format!("this macro expands past Rehearsal's limit of {MAX_EXPANSION_TOKENS} tokens")
}

fn feed(tokens: &[Token], gauge: &mut Gauge, count: &mut usize) -> Result<(), String> {
    *count += tokens.len();
    if *count > MAX_EXPANSION_TOKENS {
        return Err(too_many_tokens());
    }
    let mut is_lifetime = false;
    for token in tokens {
        let lexeme = match &token.kind {
            TokenKind::Punct { symbol: '\'', .. } => Lexeme::Lifetime,
            TokenKind::Ident(_) if is_lifetime => Lexeme::Lifetime,
            TokenKind::Ident(word) => Lexeme::Word(word),
            TokenKind::Literal(_) => Lexeme::Literal,
            &TokenKind::Punct { symbol, joint } => Lexeme::Punct { symbol, joint },
            TokenKind::Fragment(kind, inner) if *kind != Fragment::Expr => {
                feed(inner, gauge, count)?;
                continue;
            }
            TokenKind::Group(_, inner) | TokenKind::Fragment(_, inner) => {
                let is_brace = matches!(token.kind, TokenKind::Group(Delimiter::Brace, _));
                gauge.feed(Lexeme::Open(if is_brace { '{' } else { '(' })).map_err(|it| it.message())?;
                feed(inner, gauge, count)?;
                Lexeme::Close(if is_brace { '}' } else { ')' })
            }
        };
        is_lifetime = token.is('\'');
        gauge.feed(lexeme).map_err(|it| it.message())?;
    }
    Ok(())
}

/// The value of a literal as it was written. Its span means nothing.
pub fn read_literal(text: &str) -> Option<syn::Lit> {
    with_spans(|| syn::parse_str(text).ok())
}

/// Writes tokens that all have one span.
#[must_use]
pub struct Writer {
    tokens: Vec<Token>,
    span: Span,
}

impl Writer {
    pub fn at(span: Span) -> Writer {
        Writer { tokens: Vec::new(), span }
    }

    fn push(mut self, kind: TokenKind) -> Writer {
        self.tokens.push(Token::new(kind, self.span));
        self
    }

    pub fn word(self, word: &str) -> Writer {
        self.push(TokenKind::Ident(word.into()))
    }

    pub fn punct(self, operator: &str) -> Writer {
        let symbols = operator.char_indices();
        symbols
            .fold(self, |writer, (at, symbol)| writer.push(TokenKind::Punct { symbol, joint: at + 1 < operator.len() }))
    }

    pub fn literal(self, literal: impl ToString) -> Writer {
        self.push(TokenKind::Literal(literal.to_string().into()))
    }

    pub fn text(self, text: &str) -> Writer {
        self.literal(proc_macro2::Literal::string(text))
    }

    /// A path from the library's root, such as `std::fmt::Arguments`.
    pub fn library(self, path: &str) -> Writer {
        path.split("::").fold(self.word(LIBRARY_ROOT), |writer, name| writer.punct("::").word(name))
    }

    pub fn group(self, delimiter: Delimiter, inner: Writer) -> Writer {
        self.push(TokenKind::Group(delimiter, inner.tokens.into()))
    }

    pub fn parentheses(self, inner: Writer) -> Writer {
        self.group(Delimiter::Parenthesis, inner)
    }

    /// Tokens that keep their own spans.
    pub fn tokens(mut self, tokens: impl IntoIterator<Item = Token>) -> Writer {
        self.tokens.extend(tokens);
        self
    }

    pub fn finish(self) -> Vec<Token> {
        self.tokens
    }
}
