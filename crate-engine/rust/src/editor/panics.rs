//! Ways for a view to go on where it panicked.

use super::{Code, Edit, Patch};
use rehearsal_database::schema::{ViewSchema, ViewShape};
use rehearsal_database::value::Location;
use rehearsal_host::program::Source;
use std::ops::Range;

/// Only this many `unwrap`s on the line get edits, since each edit takes a build to try.
const UNWRAPS_ON_A_LINE: usize = 3;

pub fn edits(source: &Source, view: &ViewSchema, at: &Location, is_in_view: bool) -> Option<Vec<Edit>> {
    let (code, culprit) = Code::at(source, at)?;
    let is_unwrap = |&dot: &usize| code.reads(dot, &[".", "unwrap", "("]) || code.reads(dot, &[".", "expect", "("]);
    let mut edits = Vec::new();
    for dot in code.line(at.line).filter(is_unwrap).take(UNWRAPS_ON_A_LINE) {
        let unwrap = dot..code.closer(dot + 2)? + 1;
        if is_in_view {
            edits.extend(return_nothing(&code, &unwrap, view.shape));
        }
        edits.push(
            Edit::new([code.replace(unwrap, ".unwrap_or_default()")])
                .titled("Use a default value instead of panicking")
                .costing("A missing value reads as zero or as empty."),
        );
    }
    edits.extend(check_division(&code, code.balanced(culprit)).into_iter().flatten());
    Some(edits)
}

fn return_nothing(code: &Code, unwrap: &Range<usize>, shape: ViewShape) -> impl Iterator<Item = Edit> {
    let nothing = if shape == ViewShape::Option { "None" } else { "Vec::new()" };
    let ways = [
        (shape == ViewShape::Option).then(|| vec![code.replace(unwrap.clone(), "?")]),
        let_else(code, unwrap, "Some", nothing),
        let_else(code, unwrap, "Ok", nothing),
    ];
    ways.into_iter().flatten().map(|patches| {
        Edit::new(patches)
            .titled("Return no rows instead of panicking")
            .costing("Readers see an empty view wherever it would have panicked.")
    })
}

/// `let x = f().unwrap();` as `let Some(x) = f() else { return ..; };`.
fn let_else(code: &Code, unwrap: &Range<usize>, variant: &str, nothing: &str) -> Option<Vec<Patch>> {
    let dot = unwrap.start;
    let start = code.find(&["let"]).rfind(|&token| token < dot).filter(|_| code.spelling(unwrap.end) == ";")?;
    let pattern_end = (start..dot).find(|&token| matches!(code.spelling(token), "=" | ":"))?;
    let equals = (pattern_end..dot).find(|&token| code.spelling(token) == "=")?;
    let pattern = code.text(start + 1..pattern_end);
    let annotation = match code.text(pattern_end + 1..equals) {
        "" => String::new(),
        ty if variant == "Some" => format!(": Option<{ty}>"),
        ty => format!(": Result<{ty}, _>"),
    };
    Some(vec![
        code.replace(start + 1..equals, format!("{variant}({pattern}){annotation}")),
        code.replace(unwrap.clone(), format!(" else {{ return {nothing} }}")),
    ])
}

/// `None` unless the expression that panicked is a division or a remainder.
fn check_division(code: &Code, division: Range<usize>) -> Option<[Edit; 2]> {
    let sign = outermost_product(code, &division)?;
    let method = match code.spelling(sign) {
        "/" => "checked_div",
        "%" => "checked_rem",
        _ => return None,
    };
    let unwrapped = |tokens: Range<usize>| match code.closer(tokens.start) {
        Some(closer) if code.spelling(tokens.start) == "(" && closer + 1 == tokens.end => {
            code.text(tokens.start + 1..closer)
        }
        _ => code.text(tokens),
    };
    let (dividend, divisor) = (unwrapped(division.start..sign), unwrapped(sign + 1..division.end));
    let dividend = if dividend.contains([' ', '*', '-']) { format!("({dividend})") } else { dividend.into() };
    let checked = format!("{dividend}.{method}({divisor}).unwrap_or(0)");
    // `100.checked_div(n)` does not compile, because the literal's type is not known yet, so there is a second form.
    let guarded = format!("(if {divisor} == 0 {{ 0 }} else {{ {} }})", code.text(division.clone()));
    let edit = |text| Edit::new([code.replace(division.clone(), text)]).titled("Use 0 where the divisor is 0");
    Some([checked, guarded].map(edit))
}

/// The `*`, `/` or `%` that an expression applies last. There is none in `a / b + c`, which can only panic by overflow.
fn outermost_product(code: &Code, expression: &Range<usize>) -> Option<usize> {
    let outside = code.opener(expression.start);
    let operators = (expression.start + 1..expression.end)
        .filter(|&token| code.ends_operand(token - 1) && code.opener(token) == outside);
    let mut last = None;
    for token in operators {
        match code.spelling(token) {
            "*" | "/" | "%" => last = Some(token),
            "+" | "-" | "=" | "<" | "&" | "|" | "^" => return None,
            _ => {}
        }
    }
    last
}
