//! Converts between our tokens and syn's.
//!
//! syn's spans are indexes into a table that `proc_macro2` keeps for each thread, and they cannot carry our hygiene
//! marks. So when syn parses a macro's expansion, each token gets a span whose column is its number, and the builder
//! finds the original token by that number.
//!
//! Every use of syn goes through here and empties that table afterwards. Otherwise each keystroke would leak.

use super::ast::{Depth, Fragment, Mark, Span, Token, TokenKind};
use super::proc_macros::ProcMacros;
use super::tokens::{LIBRARY_ROOT, is_keyword};
use super::{Builder, Config, SyntaxError};
use proc_macro2::{Delimiter, Group, Ident, LineColumn, Literal, Punct, Spacing, TokenStream, TokenTree};
use std::cell::Cell;

/// Stands for [`LIBRARY_ROOT`], which is no identifier.
pub(super) const LIBRARY_ROOT_WORD: &str = "__library_root";

const UNCLOSED: &str = "this file contains an unclosed delimiter";

/// Where the tokens that syn is reading came from.
pub(super) struct Origins {
    /// One of their spans. Tokens that a procedural macro made have spans that cannot be joined to it.
    anchor: Option<proc_macro2::Span>,
    source: Source,
}

enum Source {
    /// Text that starts here.
    Text(Span),
    /// A macro's expansion. The column of syn's span is an index into this list.
    Tokens(Vec<Token>),
}

impl Origins {
    pub fn is_text(&self) -> bool {
        matches!(self.source, Source::Text(_))
    }

    pub fn has(&self, span: proc_macro2::Span) -> bool {
        self.anchor.is_some_and(|anchor| anchor.join(span).is_some())
    }

    pub fn token(&self, span: proc_macro2::Span) -> Option<&Token> {
        match &self.source {
            Source::Text(_) => None,
            Source::Tokens(tokens) => tokens.get(span.start().column),
        }
    }

    pub fn locate(&self, span: proc_macro2::Span) -> (Span, Mark) {
        match &self.source {
            Source::Text(start) => (in_text(*start, span.start(), span.end()), Mark::default()),
            Source::Tokens(_) => self.token(span).map(|token| (token.span, token.mark)).unwrap_or_default(),
        }
    }
}

fn in_text(start: Span, from: LineColumn, to: LineColumn) -> Span {
    let line = |at: LineColumn| start.line + at.line.saturating_sub(1) as u32;
    let column = |at: LineColumn| u16::try_from(at.column).unwrap_or(u16::MAX);
    Span { chunk: start.chunk, line: line(from), end_line: line(to), column: column(from), end_column: column(to) }
}

/// Runs a use of syn, and frees its spans unless another use is still under way.
pub(super) fn with_spans<T>(run: impl FnOnce() -> T) -> T {
    thread_local!(static IS_BUSY: Cell<bool> = const { Cell::new(false) });
    let was_busy = IS_BUSY.replace(true);
    let result = run();
    IS_BUSY.set(was_busy);
    if !was_busy {
        proc_macro2::extra::invalidate_current_thread_spans();
    }
    result
}

/// Lexes a text that has passed the gauge, and builds a tree from it.
pub(super) fn parse_text<T>(
    text: &str,
    start: Span,
    config: &Config,
    macros: &'static dyn ProcMacros,
    build: impl FnOnce(&mut Builder<'_>, TokenStream) -> syn::Result<T>,
) -> Result<T, SyntaxError> {
    // rustc reads CRLF as LF, inside string literals too.
    let text = text.replace("\r\n", "\n");
    with_spans(|| {
        let tokens: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
            let at = error.span().start();
            let message = lex_message(&text, at);
            // Which bracket lacks its partner is anyone's guess, so rustc names the end of the file.
            let at = if message == UNCLOSED { LineColumn { line: text.lines().count(), column: 0 } } else { at };
            SyntaxError::certain(message, in_text(start, at, at))
        })?;
        let anchor = tokens.clone().into_iter().last().map(|token| match token {
            TokenTree::Group(group) => group.span_close(),
            token => token.span(),
        });
        let origins = Origins { anchor, source: Source::Text(start) };
        let end = anchor.map_or(start, |last| origins.locate(last).0);
        let mut builder = Builder::new(config, macros, &origins, Depth::default());
        build(&mut builder, tokens).map_err(|error| builder.error(&error, end))
    })
}

fn lex_message(text: &str, at: LineColumn) -> String {
    let rest: String =
        text.lines().nth(at.line.saturating_sub(1)).unwrap_or("").chars().skip(at.column).take(2).collect();
    match rest.chars().next() {
        Some('(' | '[' | '{') | None => UNCLOSED.to_owned(),
        Some('"') => "this string is unterminated, or has an invalid escape".to_owned(),
        Some('\'') => "a character literal must hold one character: use double quotes for a string".to_owned(),
        Some('/') if rest == "/*" => "unterminated block comment".to_owned(),
        Some(first) if first.is_alphanumeric() => "this literal is not valid".to_owned(),
        Some(first) => format!("unknown start of token: {}", first.escape_default()),
    }
}

/// Builds a tree from the expansion of the macro call at `call`.
pub fn parse_tokens<T>(
    tokens: &[Token],
    call: Span,
    depth: Depth,
    config: &Config,
    macros: &'static dyn ProcMacros,
    build: impl FnOnce(&mut Builder<'_>, TokenStream) -> syn::Result<T>,
) -> Result<T, SyntaxError> {
    with_spans(|| {
        let (stream, origins) = Bridge::cross(tokens, Contents::Kept);
        let mut builder = Builder::new(config, macros, &origins, depth);
        build(&mut builder, stream).map_err(|error| builder.error(&error, call))
    })
}

/// How many of the tokens `parse` takes. What their brackets hold is not looked at, since it cannot change that.
pub fn probe_tokens(
    tokens: &[Token],
    parse: fn(syn::parse::ParseStream<'_>) -> syn::Result<()>,
) -> Result<usize, SyntaxError> {
    with_spans(|| {
        let mut bridge = Bridge::new(tokens, Contents::Dropped);
        let mut starts = Vec::new();
        let mut stream = Vec::new();
        for index in 0..tokens.len() {
            starts.push(stream.len());
            bridge.push(tokens, index, &mut stream);
        }
        let total = stream.len();
        let count_rest = |input: syn::parse::ParseStream<'_>| {
            parse(input)?;
            Ok(input.parse::<TokenStream>()?.into_iter().count())
        };
        let origins = bridge.origins();
        match syn::parse::Parser::parse2(count_rest, stream.into_iter().collect()) {
            Ok(rest) => Ok(starts.partition_point(|&start| start < total.saturating_sub(rest))),
            Err(error) => {
                let token = origins.has(error.span()).then(|| origins.token(error.span())).flatten().or(tokens.last());
                Err(SyntaxError::certain(error.to_string(), token.map(|token| token.span).unwrap_or_default()))
            }
        }
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Kept,
    Dropped,
}

struct Bridge {
    contents: Contents,
    origins: Vec<Token>,
    /// A span for each column.
    spans: Vec<proc_macro2::Span>,
}

impl Bridge {
    fn new(tokens: &[Token], contents: Contents) -> Bridge {
        // Lexing is the only way to make distinct spans.
        let columns = ";".repeat(spans_needed(tokens, contents)).parse::<TokenStream>().unwrap_or_default();
        Bridge { contents, origins: Vec::new(), spans: columns.into_iter().map(|token| token.span()).collect() }
    }

    fn cross(tokens: &[Token], contents: Contents) -> (TokenStream, Origins) {
        let mut bridge = Bridge::new(tokens, contents);
        (bridge.stream(tokens), bridge.origins())
    }

    fn origins(self) -> Origins {
        Origins { anchor: self.spans.first().copied(), source: Source::Tokens(self.origins) }
    }

    fn stream(&mut self, tokens: &[Token]) -> TokenStream {
        let mut stream = Vec::with_capacity(tokens.len());
        (0..tokens.len()).for_each(|index| self.push(tokens, index, &mut stream));
        stream.into_iter().collect()
    }

    fn push(&mut self, tokens: &[Token], index: usize, stream: &mut Vec<TokenTree>) {
        let token = &tokens[index];
        let span = self.spans.get(self.origins.len()).copied().unwrap_or_else(proc_macro2::Span::call_site);
        self.origins.push(token.clone());
        let mut tree: TokenTree = match &token.kind {
            TokenKind::Ident(name) if &**name == LIBRARY_ROOT => Ident::new(LIBRARY_ROOT_WORD, span).into(),
            TokenKind::Ident(name) => match name.strip_prefix("r#") {
                Some(name) => Ident::new_raw(name, span).into(),
                None => Ident::new(name, span).into(),
            },
            &TokenKind::Punct { symbol, joint } => {
                Punct::new(symbol, if joint { Spacing::Joint } else { Spacing::Alone }).into()
            }
            TokenKind::Literal(text) => text.parse().unwrap_or_else(|_| Literal::string(text)).into(),
            TokenKind::Group(delimiter, _) if !is_crossed(tokens, index, self.contents) => {
                let filler = (*delimiter == Delimiter::Bracket).then(|| TokenTree::from(Ident::new("x", span)));
                Group::new(*delimiter, filler.into_iter().collect()).into()
            }
            TokenKind::Group(delimiter, inner) => Group::new(*delimiter, self.stream(inner)).into(),
            TokenKind::Fragment(Fragment::Expr, _) if self.contents == Contents::Dropped => {
                Ident::new("x", span).into()
            }
            TokenKind::Fragment(Fragment::Expr, inner) if inner.len() > 1 => {
                Group::new(Delimiter::None, self.stream(inner)).into()
            }
            TokenKind::Fragment(kind, inner) => return self.splice(*kind, inner, span, stream),
        };
        tree.set_span(span);
        stream.push(tree);
    }

    /// Writes a captured fragment so that it stays one unit: with `1 + 2` for `$x`, `$x * 3` must be 9.
    fn splice(&mut self, kind: Fragment, tokens: &[Token], span: proc_macro2::Span, stream: &mut Vec<TokenTree>) {
        let punct = |symbol, spacing| {
            let mut punct = Punct::new(symbol, spacing);
            punct.set_span(span);
            TokenTree::from(punct)
        };
        let needs_parentheses = match kind {
            Fragment::Type => tokens.iter().any(|token| token.is('+')) && tokens[0].ident().is_some_and(is_keyword),
            Fragment::Pattern => tokens.iter().any(|token| token.is('|')),
            _ => false,
        };
        if needs_parentheses {
            let mut group = Group::new(Delimiter::Parenthesis, self.stream(tokens));
            group.set_span(span);
            return stream.push(group.into());
        }
        for (index, token) in tokens.iter().enumerate() {
            let follows_name = tokens[..index].last().and_then(Token::ident).is_some_and(|word| !is_keyword(word));
            if matches!(kind, Fragment::Type | Fragment::Path) && token.is('<') && follows_name {
                stream.extend([punct(':', Spacing::Joint), punct(':', Spacing::Alone)]);
            }
            self.push(tokens, index, stream);
        }
        if kind == Fragment::Statement && tokens.first().and_then(Token::ident) == Some("let") {
            stream.push(punct(';', Spacing::Alone));
        }
    }
}

/// Whether syn is shown the contents of the group at `index`. The input of a macro call is withheld, since syn would
/// lose its marks and fragments. The builder finds it again by the group's span.
fn is_crossed(tokens: &[Token], index: usize, contents: Contents) -> bool {
    let is_macro = |name: &Token| name.ident().is_some_and(|name| !is_keyword(name) && name != "thread_local");
    match &tokens[..index] {
        [.., name, bang] if bang.is('!') && is_macro(name) => false,
        [.., name, bang, _] if bang.is('!') && name.ident() == Some("macro_rules") => false,
        [.., last] if last.ident() == Some("pub") => true,
        _ => contents == Contents::Kept,
    }
}

fn spans_needed(tokens: &[Token], contents: Contents) -> usize {
    let inside = |(index, token): (usize, &Token)| match &token.kind {
        TokenKind::Group(_, inner) if is_crossed(tokens, index, contents) => spans_needed(inner, contents),
        TokenKind::Fragment(Fragment::Expr, _) if contents == Contents::Dropped => 0,
        TokenKind::Fragment(_, inner) => spans_needed(inner, contents),
        _ => 0,
    };
    tokens.len() + tokens.iter().enumerate().map(inside).sum::<usize>()
}
