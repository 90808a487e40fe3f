//! The pages beside the recordings cite cases as `folder/name`, and each of those must exist.

use crate::Case;
use libtest_mimic::Failed;

const PAGES: [(&str, &str); 2] = [
    ("RULES.md", include_str!("../../../conformance/RULES.md")),
    ("SURPRISES.md", include_str!("../../../conformance/SURPRISES.md")),
];

pub fn check(cases: &[Case]) -> Result<(), Failed> {
    for (page, text) in PAGES {
        let cited: Vec<&str> = text.split('`').skip(1).step_by(2).filter(|code| is_citation(code)).collect();
        let missing: Vec<_> = cited.iter().filter(|name| cases.iter().all(|case| case.name != **name)).collect();
        if cited.is_empty() || !missing.is_empty() {
            return Err(format!("{page} cites {} cases, and these do not exist: {missing:?}", cited.len()).into());
        }
    }
    Ok(())
}

fn is_citation(code: &str) -> bool {
    let is_name = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'*'))
    };
    code.split_once('/').is_some_and(|(folder, name)| is_name(folder) && is_name(name))
}
