//! The table that `spacetime sql` prints: a header, a rule such as `----+------`, and a line a row.

use super::{Record, Visit, first_lines, lines, rest};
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
    for line in lines(rest(file, rule)).skip(1).filter(|line| !is_footer(line.trim())) {
        let cells = split(line, &borders).into_iter().map(|cell| Cell::Printed(cell.trim()));
        visit(Record { start: line, cells: &layout.arrange(cells).map_err(|error| error.at(file, line))? })?;
    }
    Ok(())
}

/// Whether this is the count of rows or the time that the interactive prompt adds.
fn is_footer(line: &str) -> bool {
    let count = line.strip_prefix('(').and_then(|line| line.split_once(" row")).map(|(count, _)| count);
    count.is_some_and(|count| count.parse::<u64>().is_ok())
        || line.starts_with("Time: ")
        || line.starts_with("Roundtrip")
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
