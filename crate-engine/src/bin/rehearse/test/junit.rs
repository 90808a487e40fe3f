//! The results as JUnit's XML, which CI systems show.

use super::Case;
use crate::terminal::without_controls;

pub(super) fn report(cases: &[Case]) -> String {
    let case = |Case { file, title, seconds, failure }: &Case| {
        let file = escaped(&file.to_string_lossy());
        let name = if title.is_empty() { file.clone() } else { escaped(title) };
        let failure = failure.iter().map(|text| {
            format!(
                "<failure message=\"{}\">{}</failure>",
                escaped(text.lines().next().unwrap_or_default()),
                escaped(text)
            )
        });
        let failure: String = failure.collect();
        format!(
            "    <testcase name=\"{name}\" classname=\"{file}\" file=\"{file}\" time=\"{seconds:.3}\">{failure}</testcase>\n"
        )
    };
    let counts =
        format!("tests=\"{}\" failures=\"{}\"", cases.len(), cases.iter().filter(|it| it.failure.is_some()).count());
    let cases: String = cases.iter().map(case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite name=\"rehearse\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn escaped(text: &str) -> String {
    let text = without_controls(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
