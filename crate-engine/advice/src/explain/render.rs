//! A diagnosis as text for a terminal, laid out as rustc lays out its own.

use super::words::{clipped, count};
use super::{Diagnosis, Fact, Fix, Plan, Severity};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use rehearsal_database::value::Place;
use rehearsal_host::program::Source;
use similar::TextDiff;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

/// The shortest diff of a large edit takes quadratic time. After this, a longer one will do.
const DIFF_TIME: Duration = Duration::from_secs(1);
/// Of one file. The fix itself has the whole edited module.
const DIFF_LINES: usize = 200;

/// `source` is the module that the diagnosed step published or, for any other step, the running one.
pub fn render(diagnosis: &Diagnosis, source: &Source) -> String {
    render_with_paths(diagnosis, source, &str::to_owned)
}

/// `shown` gives the path by which the reader knows one of the module's files.
pub fn render_with_paths(diagnosis: &Diagnosis, source: &Source, shown: &dyn Fn(&str) -> String) -> String {
    let level = if diagnosis.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(&diagnosis.message).id(&diagnosis.code));

    let primary = diagnosis.place.iter().filter_map(|at| locate(source, at));
    let mut marks: Vec<_> = primary.map(|(file, line)| (file, AnnotationKind::Primary.span(line))).collect();
    let mut notes = Vec::new();
    for Fact { label, text, place, .. } in &diagnosis.evidence {
        match place.as_ref().and_then(|at| locate(source, at)) {
            Some((file, line)) => {
                marks.push((file, AnnotationKind::Context.span(line).label(format!("{label}: {text}"))))
            }
            // A bundle's source map names files that are not at hand.
            None => {
                let at: String = place.iter().map(|at| format!(" at {at}")).collect();
                notes.push(Level::NOTE.with_name(label).message(format!("{text}{at}")));
            }
        }
    }
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for (file, mark) in marks {
        by_file.entry(file).or_default().push(mark);
    }
    for ((path, text), marks) in by_file {
        group = group.element(Snippet::source(text).path(shown(path)).annotations(marks));
    }
    let text = Renderer::plain().render(&[group.elements(notes)]);
    diagnosis.fixes.iter().fold(text + "\n", |text, fix| text + &describe(fix, source, shown))
}

/// A file's path and text, and the bytes of a line without its indentation.
fn locate<'a>(source: &'a Source, at: &Place) -> Option<((&'a str, &'a str), Range<usize>)> {
    let (path, text) = source.files.get_key_value(&*at.file)?;
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(at.line.checked_sub(1)? as usize).map(str::len).sum();
    let line = lines.next()?.trim_end();
    Some(((path, text), start + line.len() - line.trim_start().len()..start + line.len()))
}

fn describe(fix: &Fix, source: &Source, shown: &dyn Fn(&str) -> String) -> String {
    let mut lines: Vec<String> = fix.costs.iter().map(|cost| format!("cost: {cost}")).collect();
    if let Some(plan) = &fix.plan {
        return listing(fix, lines.into_iter().chain(outline(plan)));
    }
    lines.extend(fix.steps.iter().map(|step| format!("step: {}", clipped(&step.action.to_string()))));
    for (module, edited) in &fix.modules {
        for (path, text) in edited.files.iter().filter(|(path, text)| source.file(path) != Some(text)) {
            let original = source.file(path).map_or("", |text| text);
            let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(original, &**text);
            lines.push(format!("{} of {module}:", shown(path)));
            let diff = diff.unified_diff().context_radius(1).to_string();
            lines.extend(diff.lines().take(DIFF_LINES).map(clipped));
            if let more @ 1.. = diff.lines().count().saturating_sub(DIFF_LINES) {
                lines.push(format!("… and {}", count(more, "more line")));
            }
        }
    }
    listing(fix, lines.into_iter())
}

fn listing(fix: &Fix, lines: impl Iterator<Item = String>) -> String {
    lines.fold(format!("fix: {}\n", fix.title), |text, line| format!("{text}    {line}\n"))
}

/// A plan's code and hazards would fill pages, so they are left to its runbook.
fn outline(plan: &Plan) -> impl Iterator<Item = String> {
    let stages = (1..).zip(&plan.stages).map(|(number, stage)| format!("stage {number}: {}", stage.title));
    let gaps = plan.gaps.iter().flat_map(|gap| {
        let misfits = gap.misfits.iter().map(|fact| format!("  {}: {}", fact.label, fact.text));
        [format!("gap: {}", gap.reason)].into_iter().chain(misfits)
    });
    stages.chain(plan.proof.iter().map(|arrival| format!("proof: {arrival}"))).chain(gaps)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explain::testing::played;

    #[test]
    fn a_fix_shows_its_steps_and_its_patch_and_no_value() {
        let module =
            |column: &str| format!("\n#[table(accessor = player)]\nstruct Player {{\n    id: u32,\n{column}}}\n");
        let (old, new) = (module(""), module("    gold: u32,\n"));
        let steps = "{ publish = 'v1' }, { publish = 'v2', env = { TOKEN = 'hunter2' } }";
        let mut diagnosis = played(steps, &[&old, &new]).remove(0);
        diagnosis.fixes.truncate(1);
        let expected = "\
error[column-needs-default]: The new column `gold` of `player` has no `#[default(..)]`. The server asks for one even \
though the table is empty.
 --> lib.rs:5:5
  |
5 |     gold: u32,
  |     ^^^^^^^^^^
fix: Add `#[default(0)]` to `gold`
    cost: Disconnects every client.
    step: publish v2_fixed with break_clients, env TOKEN
    lib.rs of v2_fixed:
    @@ -4,2 +4,3 @@
         id: u32,
    +    #[default(0)]
         gold: u32,
";
        assert_eq!(render(&diagnosis, &Source::from(&*format!("use spacetimedb::*; {new}"))), expected);
    }
}
