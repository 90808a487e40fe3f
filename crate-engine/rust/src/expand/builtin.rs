//! The macros that are part of the compiler.

use super::KnownMacros;
use super::stringify::{self, Spacing};
use super::{Expander, format, fragment};
use crate::syntax::ast::{Fragment, MacroCall, Token, TokenKind};
use crate::syntax::limits::{MAX_NESTING, MAX_SOURCE_BYTES};
use crate::syntax::tokens::{self, Writer};
use crate::syntax::{SyntaxError, parse_tokens, resolve_path};
use rehearsal_database::value::Location;
use syn::parse::{ParseStream, Parser};

type Expansion = Result<Vec<Token>, SyntaxError>;
pub(super) type Builtin = fn(&Expander, &MacroCall) -> Expansion;

pub(super) fn find(name: &str) -> Option<Builtin> {
    Some(match name {
        "cfg" => cfg,
        "column" => |expander, call| number(expander.call_site(call)?.column + 1, call),
        "compile_error" => |expander, call| Err(SyntaxError::certain(expander.only_text(call)?, call.span)),
        "concat" => concat,
        "condition_text" => |expander, call| printed(expander, call, Spacing::Tidied),
        "env" => env,
        "file" => |expander, call| text(&format!("src/{}", expander.call_site(call)?.file), call),
        "format_args" => format::expand,
        "include_bytes" => |expander, call| {
            let bytes = proc_macro2::Literal::byte_string(expander.included(call)?.as_bytes());
            Ok(Writer::at(call.span).literal(bytes).finish())
        },
        "include_str" => |expander, call| text(expander.included(call)?, call),
        "line" => |expander, call| number(expander.call_site(call)?.line, call),
        "option_env" => option_env,
        "stringify" => |expander, call| printed(expander, call, Spacing::AsTyped),
        _ => return None,
    })
}

fn text(text: &str, call: &MacroCall) -> Expansion {
    Ok(Writer::at(call.span).text(text).finish())
}

fn number(number: u32, call: &MacroCall) -> Expansion {
    Ok(Writer::at(call.span).literal(proc_macro2::Literal::u32_suffixed(number)).finish())
}

fn printed(expander: &Expander, call: &MacroCall, spacing: Spacing) -> Expansion {
    expander.spend(tokens::measure(&call.tokens, call.span)?, call.span)?;
    let printed = stringify::print(&call.tokens, spacing);
    expander.spend(printed.len(), call.span)?;
    text(&printed, call)
}

fn cfg(expander: &Expander, call: &MacroCall) -> Expansion {
    let config = expander.config_at(call);
    let holds = parse_tokens(&call.tokens, call.span, call.depth, config, &KnownMacros, |_, tokens| {
        (|input: ParseStream<'_>| config.holds_alone(input)).parse2(tokens)
    })?;
    Ok(Writer::at(call.span).word(&holds.to_string()).finish())
}

fn concat(expander: &Expander, call: &MacroCall) -> Expansion {
    let mut joined = String::new();
    for argument in expander.arguments(&call.tokens)? {
        let (sign, argument) = match unwrapped(argument) {
            [minus, rest @ ..] if minus.is('-') => ("-", rest),
            argument => ("", argument),
        };
        let (literal, token) = expander.literal(argument, call)?;
        joined += sign;
        joined += &match literal {
            syn::Lit::Str(it) => it.value(),
            syn::Lit::Char(it) => it.value().to_string(),
            syn::Lit::Int(it) => it.base10_digits().to_owned(),
            syn::Lit::Float(it) => it.base10_digits().to_owned(),
            syn::Lit::Bool(it) => it.value.to_string(),
            _ => return Err(SyntaxError::certain("cannot concatenate a byte literal", token.span)),
        };
        if joined.len() > MAX_SOURCE_BYTES {
            let message = format!("this text is past Rehearsal's limit of {} MiB", MAX_SOURCE_BYTES >> 20);
            return Err(SyntaxError::unsupported(message, call.span));
        }
    }
    text(&joined, call)
}

fn env(expander: &Expander, call: &MacroCall) -> Expansion {
    let (name, value) = expander.variable(call)?;
    let message = || format!("`env!(\"{name}\")`, which is not set in `build_env`");
    text(value.ok_or_else(|| SyntaxError::unsupported(message(), call.span))?, call)
}

fn option_env(expander: &Expander, call: &MacroCall) -> Expansion {
    let writer = Writer::at(call.span);
    Ok(match expander.variable(call)?.1 {
        Some(value) => writer.library("std::option::Option::Some").parentheses(Writer::at(call.span).text(value)),
        None => writer.library("std::option::Option::None").punct("::").punct("<").punct("&").word("str").punct(">"),
    }
    .finish())
}

/// What is inside a captured expression.
fn unwrapped(mut tokens: &[Token]) -> &[Token] {
    while let [Token { kind: TokenKind::Fragment(_, inner), .. }] = tokens {
        tokens = inner;
    }
    tokens
}

impl Expander {
    /// Splits expressions that are separated by commas.
    pub(super) fn arguments<'t>(&self, mut tokens: &'t [Token]) -> Result<Vec<&'t [Token]>, SyntaxError> {
        let mut arguments = Vec::new();
        while let Some(first) = tokens.first() {
            let name_length = if format::name_of(tokens).is_some() { 2 } else { 0 };
            let length = fragment::length(self, Fragment::Expr, &tokens[name_length..])
                .map_err(|error| error.unwrap_or_else(|| SyntaxError::certain("expected an expression", first.span)))?;
            let (argument, rest) = tokens.split_at(name_length + length);
            arguments.push(argument);
            tokens = match rest {
                [comma, rest @ ..] if comma.is(',') => rest,
                [other, ..] => {
                    let message = format!("expected `,`, found `{}`", stringify::first_token(other));
                    return Err(SyntaxError::certain(message, other.span));
                }
                [] => rest,
            };
        }
        Ok(arguments)
    }

    /// The literal that an argument is, or that a built-in macro such as `concat!` makes of it.
    fn literal(&self, argument: &[Token], outer: &MacroCall) -> Result<(syn::Lit, Token), SyntaxError> {
        let span = argument.first().map_or(outer.span, |first| first.span);
        match unwrapped(argument) {
            [token @ Token { kind: TokenKind::Literal(text) | TokenKind::Ident(text), .. }] => {
                self.spend(1 + text.len() / 8, span)?;
                tokens::read_literal(text).map(|literal| (literal, token.clone()))
            }
            [.., name, bang, Token { kind: TokenKind::Group(_, tokens), .. }] if bang.is('!') => {
                let Some(expand) = name.ident().and_then(find).filter(|_| outer.depth.expansions < MAX_NESTING) else {
                    return Err(SyntaxError::unsupported("a macro call where a literal is needed", span));
                };
                let mut call = MacroCall { tokens: tokens.clone(), ..outer.clone() };
                call.depth.expansions += 1;
                let (literal, mut token) = self.literal(&expand(self, &call)?, &call)?;
                token.mark = super::transcriber::fresh_mark();
                Some((literal, token))
            }
            _ => None,
        }
        .ok_or_else(|| SyntaxError::certain("expected a literal", span))
    }

    /// The string that an argument stands for, and the token that holds it.
    pub(super) fn text(&self, argument: &[Token], call: &MacroCall, or: &str) -> Result<(String, Token), SyntaxError> {
        let refusal = || SyntaxError::certain(or, argument.first().map_or(call.span, |first| first.span));
        match self.literal(argument, call) {
            Ok((syn::Lit::Str(text), token)) => Ok((text.value(), token)),
            Err(error) if !error.is_certain => Err(error),
            _ => Err(refusal()),
        }
    }

    fn only_text(&self, call: &MacroCall) -> Result<String, SyntaxError> {
        let first = self.arguments(&call.tokens)?.first().copied().unwrap_or_default();
        Ok(self.text(first, call, "expected a string literal")?.0)
    }

    fn variable(&self, call: &MacroCall) -> Result<(String, Option<&str>), SyntaxError> {
        self.read_surroundings();
        let name = self.only_text(call)?;
        let value = self.build_env.get(&name).or_else(|| self.config_at(call).package_env.get(&name));
        Ok((name, value.map(String::as_str)))
    }

    fn included(&self, call: &MacroCall) -> Result<&str, SyntaxError> {
        let relative = self.only_text(call)?;
        let file = self.files.get(&resolve_path(&self.call_site(call)?.file, &relative));
        let message = || format!("the file `{relative}`, which was not supplied");
        let text = file.ok_or_else(|| SyntaxError::unsupported(message(), call.span))?;
        self.spend(text.len() / 8, call.span)?;
        Ok(text)
    }

    fn call_site(&self, call: &MacroCall) -> Result<Location, SyntaxError> {
        self.read_surroundings();
        let span = call.depth.outermost.unwrap_or(call.span);
        self.map.locate(span).ok_or_else(|| SyntaxError::unsupported("a place in the library", span))
    }
}
