//! A fix as patches, for `git apply` or `patch -p1`.

use super::Fix;
use rehearsal_host::program::Source;
use similar::TextDiff;

pub fn unified(path: &str, before: &str, after: &str) -> String {
    // A tab ends a name that has spaces.
    let [old, new] = ["a", "b"].map(|side| format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" }));
    TextDiff::from_lines(before, after).unified_diff().header(&old, &new).to_string()
}

/// For each publish of the fix, the name and the text of the patch that leads to its module, unless that is empty.
///
/// The first starts from `wanted`, the module of the diagnosed publish. `between` gives the text.
pub fn of_stages(
    fix: &Fix,
    wanted: &Source,
    between: impl Fn(&Source, &Source) -> String,
) -> Vec<Option<(String, String)>> {
    let published = fix.to_apply().filter(|(step, _)| step.action.as_publish().is_some());
    let sources: Vec<&Source> =
        [wanted].into_iter().chain(published.map(|(_, it)| it.map_or(wanted, |it| it.1))).collect();
    let named = |(number, text): (u32, String)| (!text.is_empty()).then(|| (format!("stage-{number}.patch"), text));
    (1..).zip(sources.windows(2).map(|pair| between(pair[0], pair[1]))).map(named).collect()
}
