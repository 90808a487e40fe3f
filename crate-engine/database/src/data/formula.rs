//! Keeping a spreadsheet from running a cell: an export adds an apostrophe, and an import takes it off.

/// Whether a spreadsheet might run this, or would if its apostrophes were taken off.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

pub fn guarded(text: &str) -> String {
    format!("{}{text}", if is_formula(text) { "'" } else { "" })
}

pub fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}
