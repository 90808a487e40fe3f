//! The table that `spacetime sql` prints: a header, a rule such as `----+------`, and a line a row.

use super::{Record, Visit, first_lines, footer, lines, rest};
use crate::data::DataError;
use crate::data::cell::Cell;
use crate::data::columns::Columns;

/// The header and the rule.
pub fn find(file: &str) -> Option<(&str, &str)> {
    first_lines(file).zip(lines(file).skip(1)).find(|(header, rule)| {
        let is_rule = rule.trim().starts_with("---") && rule.trim().chars().all(|it| matches!(it, '-' | '+'));
        let is_one_name = || !header.trim().contains([' ', ',', ';', '\t']);
        is_rule && rule.matches('+').count() == header.matches('|').count() && (rule.contains('+') || is_one_name())
    })
}

pub fn read(file: &str, header: &str, rule: &str, columns: &Columns<'_>, visit: Visit<'_>) -> Result<(), DataError> {
    let layout = columns.header(header.split('|')).map_err(|error| error.at(file, header))?;
    let borders: Vec<usize> = rule.match_indices('+').map(|(position, _)| position).collect();
    let mut rows = 0;
    for line in lines(rest(file, rule)).skip(1).filter(|line| !is_timing(line.trim())) {
        let placed = |error: DataError| error.at(file, line);
        if let Some(counted) = footer::count(line) {
            footer::check(counted, std::mem::take(&mut rows)).map_err(placed)?;
            continue;
        }
        rows += 1;
        let cells = split(line, &borders).into_iter().map(|cell| Cell::Printed(cell.trim()));
        visit(Record { start: line, number: None, cells: &layout.arrange(cells).map_err(placed)? })?;
    }
    Ok(())
}

/// Whether this is a time that the interactive prompt adds.
fn is_timing(line: &str) -> bool {
    line.starts_with("Time: ") || line.starts_with("Roundtrip")
}

/// Strings are printed without escapes, so a bar may be inside one.
fn split<'a>(line: &'a str, borders: &[usize]) -> Vec<&'a str> {
    let cut = |is_border: &mut dyn FnMut(char) -> bool| line.split(is_border).collect::<Vec<_>>();
    if line.matches('|').count() == borders.len() {
        return cut(&mut |it| it == '|');
    }
    let mut positions = 0..;
    let under_the_rule = cut(&mut |it| positions.next().is_some_and(|at| it == '|' && borders.contains(&at)));
    if under_the_rule.len() == borders.len() + 1 {
        return under_the_rule;
    }
    // Wide characters shift the bars.
    let mut is_quoted = false;
    cut(&mut |it| {
        is_quoted ^= it == '"';
        it == '|' && !is_quoted
    })
}
