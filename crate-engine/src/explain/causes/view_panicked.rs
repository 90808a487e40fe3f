//! A view panics, or is killed.

use super::run;
use crate::explain::case::Case;
use crate::explain::edit::{Code, Patch};
use crate::explain::finding::{Finding, Remedy};
use crate::host::Call;
use crate::schema::ViewShape;

pub fn find(case: &Case, call: &Call) -> Finding {
    let message = format!("{} {}{}", run::subject(call), run::crash(call).unwrap_or_default(), run::consequence(case));
    Finding::error("view-panicked", &call.function, message)
        .at(run::stopped_at(call))
        .at(run::definition(case, call))
        .facts(run::caller(call))
        .facts(run::last_row(call))
        .facts(run::call_stack(call))
        .remedies(do_not_unwrap(case, call))
}

/// Ways to go on from each `unwrap` or `expect` on the line that panicked. The compiler picks among them.
fn do_not_unwrap(case: &Case, call: &Call) -> Vec<Remedy> {
    let Some((at, (code, _))) = run::stopped_at(call).and_then(|at| Some((at, Code::at(case.source()?, at)?))) else {
        return Vec::new();
    };
    let shape = case.schema().and_then(|schema| schema.view(&call.function)).map(|view| view.shape);
    let nothing = if shape == Some(ViewShape::Option) { "None" } else { "Vec::new()" };
    let is_in_view = run::stack(call).len() <= 1;
    let is_unwrap = |&dot: &usize| code.reads(dot, &[".", "unwrap", "("]) || code.reads(dot, &[".", "expect", "("]);
    let mut remedies = Vec::new();
    for dot in code.line(at.line).filter(is_unwrap).take(3) {
        let Some(end) = code.closer(dot + 2).map(|closer| closer + 1) else { continue };
        let leaving = [
            (nothing == "None").then(|| vec![code.replace(dot..end, "?")]),
            let_else(&code, dot, end, "Some", nothing),
            let_else(&code, dot, end, "Ok", nothing),
        ];
        let leaving = leaving.into_iter().flatten().filter(|_| is_in_view);
        let leaving = leaving.filter_map(|patches| case.edit("Return no rows instead of panicking", patches));
        remedies
            .extend(leaving.map(|remedy| remedy.costing("Readers see an empty view wherever it would have panicked.")));
        let default =
            case.edit("Use a default value instead of panicking", [code.replace(dot..end, ".unwrap_or_default()")]);
        remedies.extend(default.map(|remedy| remedy.costing("A missing value reads as zero or as empty.")));
    }
    remedies
}

/// `let x = f().unwrap();` as `let Some(x) = f() else { return ..; };`.
fn let_else(code: &Code, dot: usize, end: usize, variant: &str, nothing: &str) -> Option<Vec<Patch>> {
    let start = code.find(&["let"]).rfind(|&token| token < dot).filter(|_| code.spelling(end) == ";")?;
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
        code.replace(dot..end, format!(" else {{ return {nothing} }}")),
    ])
}
