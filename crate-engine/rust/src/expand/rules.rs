//! The rules of a `macro_rules!`, as they are read once from its definition.

use crate::syntax::SyntaxError;
use crate::syntax::ast::{Fragment, Ident, Name, Span, Token, TokenKind};
use crate::syntax::tokens::{LIBRARY_ROOT, first_length};
use proc_macro2::Delimiter;

pub(super) struct Rule {
    pub pattern: Vec<Piece>,
    pub body: Vec<Piece>,
    pub variable_count: usize,
}

pub(super) enum Piece {
    /// One of rustc's tokens, which may be several of ours.
    Tokens(Vec<Token>),
    Group(Delimiter, Span, Vec<Piece>),
    /// An index among the rule's variables.
    Variable(usize, Fragment),
    Repetition(Repetition),
}

pub(super) struct Repetition {
    pub pieces: Vec<Piece>,
    pub separator: Vec<Token>,
    pub least: usize,
    pub most: usize,
    /// The variables inside, at any depth.
    pub variables: Vec<usize>,
    pub span: Span,
}

pub(super) fn parse(name: &Ident, mut tokens: &[Token], in_library: bool) -> Result<Vec<Rule>, SyntaxError> {
    let is_group = |token: &Token| matches!(token.kind, TokenKind::Group(..) | TokenKind::Fragment(Fragment::Block, _));
    let mut rules = Vec::new();
    loop {
        let (pattern, body, rest) = match tokens {
            [pattern, equals, greater, body, rest @ ..]
                if is_group(pattern) && equals.is('=') && greater.is('>') && is_group(body) =>
            {
                (pattern, body, rest)
            }
            [] if !rules.is_empty() => return Ok(rules),
            _ => {
                let span = tokens.first().map_or(name.span, |token| token.span);
                return Err(SyntaxError::certain("expected a rule such as `(pattern) => { body }`", span));
            }
        };
        let mut reader = Reader { variables: Vec::new(), is_pattern: true, in_library };
        let pattern = reader.pieces(pattern.inner())?;
        reader.is_pattern = false;
        rules.push(Rule { pattern, body: reader.pieces(body.inner())?, variable_count: reader.variables.len() });
        tokens = match rest {
            [semicolon, rest @ ..] if semicolon.is(';') => rest,
            [other, ..] => return Err(SyntaxError::certain("expected `;` between the rules of a macro", other.span)),
            [] => rest,
        };
    }
}

struct Reader {
    variables: Vec<(Name, Fragment)>,
    is_pattern: bool,
    in_library: bool,
}

impl Reader {
    fn pieces(&mut self, mut tokens: &[Token]) -> Result<Vec<Piece>, SyntaxError> {
        let mut pieces = Vec::new();
        while let Some(first) = tokens.first() {
            let (piece, length) = match (&first.kind, tokens.get(1)) {
                (TokenKind::Group(delimiter, inner), _) => {
                    (Piece::Group(*delimiter, first.span, self.pieces(inner)?), 1)
                }
                (_, Some(next)) if first.is('$') => self.after_dollar(next, tokens)?,
                _ => literal(tokens),
            };
            pieces.push(piece);
            tokens = &tokens[length..];
        }
        Ok(pieces)
    }

    /// The piece that starts `tokens`, whose second is `next`, and its length.
    fn after_dollar(&mut self, next: &Token, tokens: &[Token]) -> Result<(Piece, usize), SyntaxError> {
        match &next.kind {
            TokenKind::Group(Delimiter::Parenthesis, inner) => self.repetition(inner, &tokens[2..], next.span),
            TokenKind::Ident(name) if &**name == "crate" => {
                let root = if self.in_library { LIBRARY_ROOT.into() } else { name.clone() };
                Ok((Piece::Tokens(vec![Token { kind: TokenKind::Ident(root), ..next.clone() }]), 2))
            }
            TokenKind::Ident(name) if self.is_pattern => {
                let specifier = tokens.get(2).filter(|colon| colon.is(':')).and(tokens.get(3)).and_then(Token::ident);
                let Some(fragment) = specifier.and_then(fragment_named) else {
                    let message = format!("`${name}` needs a fragment specifier, such as `${name}:expr`");
                    return Err(SyntaxError::certain(message, next.span));
                };
                self.variables.push((name.clone(), fragment));
                Ok((Piece::Variable(self.variables.len() - 1, fragment), 4))
            }
            TokenKind::Ident(name) => Ok(match self.variables.iter().position(|(known, _)| known == name) {
                Some(index) => (Piece::Variable(index, self.variables[index].1), 2),
                // It belongs to a macro that this one defines.
                None => literal(tokens),
            }),
            _ => Ok(literal(tokens)),
        }
    }

    fn repetition(&mut self, inner: &[Token], after: &[Token], span: Span) -> Result<(Piece, usize), SyntaxError> {
        let bounds = |tokens: &[Token]| match tokens.first().filter(|_| first_length(tokens) == 1)?.punct()? {
            '*' => Some((0, usize::MAX)),
            '+' => Some((1, usize::MAX)),
            '?' => Some((0, 1)),
            _ => None,
        };
        let separator_length = if bounds(after).is_some() { 0 } else { first_length(after) };
        let Some((least, most)) = bounds(&after[separator_length..]) else {
            return Err(SyntaxError::certain("expected one of `*`, `+` or `?` after `$(..)`", span));
        };
        let pieces = self.pieces(inner)?;
        let mut variables = Vec::new();
        collect_variables(&pieces, &mut variables);
        let separator = separated(&after[..separator_length]);
        Ok((Piece::Repetition(Repetition { pieces, separator, least, most, variables, span }), separator_length + 3))
    }
}

fn literal(tokens: &[Token]) -> (Piece, usize) {
    let length = first_length(tokens);
    (Piece::Tokens(separated(&tokens[..length])), length)
}

/// A copy of some tokens that will not join whatever is put after them.
pub(super) fn separated(tokens: &[Token]) -> Vec<Token> {
    let mut tokens = tokens.to_vec();
    tokens.last_mut().into_iter().for_each(Token::separate);
    tokens
}

fn collect_variables(pieces: &[Piece], variables: &mut Vec<usize>) {
    for piece in pieces {
        match piece {
            Piece::Tokens(_) => {}
            Piece::Group(_, _, inner) => collect_variables(inner, variables),
            Piece::Variable(index, _) => variables.push(*index),
            Piece::Repetition(inner) => variables.extend(&inner.variables),
        }
    }
}

fn fragment_named(name: &str) -> Option<Fragment> {
    Some(match name {
        "block" => Fragment::Block,
        "expr" | "expr_2021" => Fragment::Expr,
        "ident" => Fragment::Ident,
        "item" => Fragment::Item,
        "lifetime" => Fragment::Lifetime,
        "literal" => Fragment::Literal,
        "meta" => Fragment::Meta,
        "pat" => Fragment::Pattern,
        "pat_param" => Fragment::PatternParam,
        "path" => Fragment::Path,
        "stmt" => Fragment::Statement,
        "tt" => Fragment::Tree,
        "ty" => Fragment::Type,
        "vis" => Fragment::Visibility,
        _ => return None,
    })
}
