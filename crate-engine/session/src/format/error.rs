//! What is wrong with a scenario's text, and where.

use super::Scenario;

/// Why a text is not a scenario.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ScenarioError {
    pub line: usize,
    pub cause: String,
}

impl ScenarioError {
    pub(super) fn at(text: &[u8], offset: usize, cause: &str) -> Self {
        let line = 1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count();
        Self { line, cause: cause.trim_end().replace('\n', " ") }
    }

    pub(super) fn too_long() -> Self {
        Self { line: 1, cause: format!("a scenario can have at most {} MiB", Scenario::MAX_BYTES >> 20) }
    }
}

/// Enough of the line around an offset to recognize it, and to show a character that only looks like a space.
pub(super) fn line_beginning(text: &str, offset: usize) -> String {
    let start = text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |newline| newline + 1);
    text.get(start..).unwrap_or_default().chars().take_while(|&it| it != '\n').take(24).collect()
}
