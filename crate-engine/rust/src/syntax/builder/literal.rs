//! Literals.

use super::Builder;
use crate::syntax::ast::{Expr, ExprKind, Literal, UnaryOp};

const INTEGER_SUFFIXES: [&str; 13] =
    ["", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];

impl Builder<'_> {
    pub(super) fn literal(&self, literal: &syn::Lit) -> syn::Result<ExprKind> {
        let refuse = |message: String| Err(syn::Error::new(literal.span(), message));
        let float = |digits: &str, suffix: &str| Literal::Float { digits: digits.into(), suffix: suffix.into() };
        let value = match (literal, literal.suffix()) {
            (syn::Lit::Int(number), suffix @ ("f32" | "f64")) => float(unsigned(number.base10_digits()), suffix),
            (syn::Lit::Int(number), suffix) if INTEGER_SUFFIXES.contains(&suffix) => {
                match unsigned(number.base10_digits()).parse() {
                    Ok(value) => Literal::Int { value, suffix: suffix.into() },
                    Err(_) => return refuse("integer literal is too large".to_owned()),
                }
            }
            (syn::Lit::Float(number), suffix @ ("" | "f32" | "f64")) => float(unsigned(number.base10_digits()), suffix),
            (syn::Lit::Bool(value), _) => Literal::Bool(value.value),
            (syn::Lit::Char(value), "") => Literal::Char(value.value()),
            (syn::Lit::Byte(value), "") => Literal::Byte(value.value()),
            (syn::Lit::Str(value), "") => Literal::Str(value.value().into()),
            (syn::Lit::ByteStr(value), "") => Literal::Bytes(value.value().into()),
            (_, "") => return Ok(ExprKind::Unsupported("this kind of literal")),
            (_, suffix) => return refuse(format!("invalid suffix `{suffix}` for a literal")),
        };
        let kind = ExprKind::Literal(value);
        // In a pattern or a generic argument, syn reads the sign as part of the number.
        let is_negative = match literal {
            syn::Lit::Int(number) => number.base10_digits().starts_with('-'),
            syn::Lit::Float(number) => number.base10_digits().starts_with('-'),
            _ => false,
        };
        Ok(match is_negative {
            true => ExprKind::Unary(UnaryOp::Neg, Box::new(Expr { kind, span: self.span(literal.span()) })),
            false => kind,
        })
    }
}

fn unsigned(digits: &str) -> &str {
    digits.trim_start_matches('-')
}
