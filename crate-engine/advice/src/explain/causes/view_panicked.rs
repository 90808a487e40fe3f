//! A view panics, or is killed.

use super::run;
use crate::explain::case::Case;
use crate::explain::edit::{Code, Patch};
use crate::explain::finding::{Finding, Remedy};
use rehearsal_database::schema::ViewShape;
use rehearsal_host::Call;
use std::ops::Range;

pub fn find(case: &Case, call: &Call) -> Finding {
    let message = format!("{} {}{}", run::subject(call), run::crash(call).unwrap_or_default(), run::consequence(case));
    Finding::error("view-panicked", &call.function, message)
        .at(run::stopped_at(call))
        .at(run::definition(case, call))
        .facts(run::caller(call))
        .facts(run::last_row(call))
        .facts(run::call_stack(call))
        .remedies(do_not_unwrap(case, call))
        .remedies(check_division(case, call).unwrap_or_default())
}

fn check_division(case: &Case, call: &Call) -> Option<Vec<Remedy>> {
    let (operator, method) = match run::crash(call)? {
        crash if crash.contains("divide by zero") => ("/", "checked_div"),
        crash if crash.contains("divisor of zero") => ("%", "checked_rem"),
        _ => return None,
    };
    let (code, division) = Code::at(case.source()?, run::stopped_at(call)?)?;
    let division = code.balanced(division);
    let outside = code.opener(division.start);
    let sign = division.clone().rfind(|&token| code.spelling(token) == operator && code.opener(token) == outside)?;
    let unwrapped = |tokens: Range<usize>| match code.closer(tokens.start) {
        Some(closer) if code.spelling(tokens.start) == "(" && closer + 1 == tokens.end => {
            code.text(tokens.start + 1..closer)
        }
        _ => code.text(tokens),
    };
    let (dividend, divisor) = (unwrapped(division.start..sign), unwrapped(sign + 1..division.end));
    let dividend = if dividend.contains([' ', '*', '-']) { format!("({dividend})") } else { dividend.into() };
    let checked = format!("{dividend}.{method}({divisor}).unwrap_or(0)");
    // A literal has no methods until its type is known.
    let guarded = format!("(if {divisor} == 0 {{ 0 }} else {{ {} }})", code.text(division.clone()));
    let remedy = |text| case.edit("Use 0 where the divisor is 0", [code.replace(division.clone(), text)]);
    Some([checked, guarded].into_iter().filter_map(remedy).collect())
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

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn an_expect_becomes_an_early_return() {
        let diagnoses = example("view-panics", &[]);
        check(
            &diagnoses,
            "
            view-panicked (lib.rs:19): The view `featured` panicked: no champion. A publish runs every view that has
              been read, so it is rolled back.
            In (lib.rs:19): `featured`
            Fix: Return no rows instead of panicking => UpdatePerformed
            - Readers see an empty view wherever it would have panicked.
            Fix: Keep the published `featured` => NoUpdateNeeded
            - Takes out your change to `featured`. Any other change goes ahead.",
        );
        check_edit(&diagnoses, "let Some(champion) = ctx.db.player().id().find(7) else { return Vec::new() };");
    }

    #[test]
    fn a_division_is_checked_and_the_row_is_shown() {
        let diagnoses = example("view-duplicate-key", &[("p.level.into()", "p.id + p.id * 10 / (p.id - 2)")]);
        check(
            &diagnoses,
            r#"
            view-panicked (lib.rs:26): The view `featured` panicked: attempt to divide by zero. A publish runs every
              view that has been read, so it is rolled back.
            Last row read, of `player`: id = 2, name = "Bo", level = 1
            In (lib.rs:26): `featured`
            Fix: Use 0 where the divisor is 0 => UpdatePerformed
            Fix: Keep the published `featured` => NoUpdateNeeded
            - Takes out your change to `featured`. Any other change goes ahead."#,
        );
        check_edit(&diagnoses, "(p.id * 10).checked_div(p.id - 2).unwrap_or(0)");
    }
}
