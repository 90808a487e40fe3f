//! What a step may assert of its outcome, besides its result.

use crate::Moment;
use rehearsal_host::{Cells, Outcome, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// By client and by table.
pub type Deliveries = BTreeMap<String, BTreeMap<String, Delivery>>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Asserts {
    /// In any order, since the server promises none.
    pub rows: Option<Vec<Vec<Cell>>>,
    /// A part of one of the step's errors, or of its panic.
    pub error: Option<String>,
    pub sent: Option<Deliveries>,
    pub logs: Option<Vec<String>>,
    pub plan: Option<Vec<String>>,
    /// For all of the step's calls together.
    pub fuel_under: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Delivery {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub insert: Vec<Vec<Cell>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub delete: Vec<Vec<Cell>>,
}

/// A number, `true`, a string, or any value as `spacetime sql` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string | number | bigint | boolean"))]
pub struct Cell(Value);

impl Cell {
    /// The plainest way to write what is printed so.
    fn of(printed: &str) -> Self {
        let text = printed.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        let plain = || printed.parse::<i64>().map(Value::from).ok().or(printed.parse::<bool>().map(Value::from).ok());
        Self(text.map(Value::from).or_else(plain).unwrap_or_else(|| printed.into()))
    }

    fn is(&self, printed: &str) -> bool {
        match &self.0 {
            Value::String(text) => text == printed || *self == Self::of(printed),
            Value::Number(number) if number.is_f64() => number.as_f64() == printed.parse().ok(),
            other => other.to_string().as_str() == printed,
        }
    }
}

/// One way in which a step was not as it expects.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    /// Such as `expect_rows`.
    pub key: &'static str,
    /// A sentence, and perhaps lines that start with `-` for what was expected and `+` for what came.
    pub text: String,
    /// The value that the key would have to have, if any would do.
    pub actual: Option<Value>,
}

impl Moment {
    /// Whether the step gave all that it expects. One that expects neither a result nor an error has to pass.
    pub fn is_as_expected(&self) -> bool {
        self.mismatches().is_empty()
    }

    pub fn mismatches(&self) -> Vec<Mismatch> {
        let (asserts, outcome) = (&*self.step.asserts, &self.outcome);
        let all = [
            self.wrong_result(),
            asserts.error.as_ref().and_then(|part| wrong_error(part, outcome)),
            asserts
                .rows
                .as_ref()
                .and_then(|rows| differing("expect_rows", rows_diff("", rows, &outcome.rows), written(&outcome.rows))),
            asserts.sent.as_ref().and_then(|sent| wrong_deliveries(sent, outcome)),
            asserts
                .logs
                .as_ref()
                .and_then(|logs| differing("expect_logs", lines_diff(logs, &outcome.logs), &outcome.logs)),
            asserts
                .plan
                .as_ref()
                .and_then(|plan| differing("expect_plan", lines_diff(plan, &outcome.steps), &outcome.steps)),
            asserts.fuel_under.and_then(|limit| too_costly(limit, outcome)),
        ];
        all.into_iter().flatten().collect()
    }

    fn wrong_result(&self) -> Option<Mismatch> {
        let result = self.outcome.result;
        let (is_right, expected) = match (self.step.expect, &self.step.asserts.error) {
            (Some(expected), _) => (result == expected, expected.to_string()),
            (None, Some(_)) => (!result.passed() && result != Verdict::Unsupported, "it to fail".into()),
            (None, None) => (result.passed(), "it to pass".into()),
        };
        let actual = Some(result.to_string().into());
        (!is_right).then(|| Mismatch { key: "expect", text: format!("expected {expected}, got {result}"), actual })
    }
}

/// The server's error for a panic says nothing, so the panic's own words count too.
fn wrong_error(part: &str, outcome: &Outcome) -> Option<Mismatch> {
    let panics = outcome.logs.iter().filter_map(|line| line.strip_prefix("Panic: "));
    let errors = Vec::from_iter(panics.chain(outcome.errors.iter().map(String::as_str)));
    let lines = [format!("- {part}")].into_iter().chain(errors.iter().map(|error| format!("+ {error}")));
    let is_met = errors.iter().any(|error| error.contains(part)) && !part.is_empty();
    differing("expect_error", if is_met { Vec::new() } else { lines.collect() }, errors.first())
}

fn wrong_deliveries(expected: &Deliveries, outcome: &Outcome) -> Option<Mismatch> {
    let delivery =
        |sent: &rehearsal_host::Sent| Delivery { insert: written(&sent.insert), delete: written(&sent.delete) };
    let of_client =
        |tables: &BTreeMap<String, _>| tables.iter().map(|(table, sent)| (table.clone(), delivery(sent))).collect();
    let actual: Deliveries = outcome.sent.iter().map(|(client, tables)| (client.clone(), of_client(tables))).collect();
    let places =
        expected.iter().chain(&actual).flat_map(|(client, tables)| tables.keys().map(move |table| (client, table)));
    let mut lines = Vec::new();
    for (client, table) in BTreeSet::from_iter(places) {
        let wanted = expected.get(client).and_then(|it| it.get(table)).cloned().unwrap_or_default();
        let sent = outcome.sent.get(client).and_then(|it| it.get(table)).cloned().unwrap_or_default();
        lines.extend(rows_diff(&format!("{client}.{table}.insert "), &wanted.insert, &sent.insert));
        lines.extend(rows_diff(&format!("{client}.{table}.delete "), &wanted.delete, &sent.delete));
    }
    differing("expect_sent", lines, &actual)
}

/// The limit that would do leaves a quarter to spare.
fn too_costly(limit: u64, outcome: &Outcome) -> Option<Mismatch> {
    let spent = outcome.fuel.iter().map(|(_, fuel)| *fuel).fold(0, u64::saturating_add);
    let (text, actual) =
        (format!("expected under {limit} fuel, and it spent {spent}"), spent.saturating_add(spent / 4 + 1));
    (spent >= limit).then(|| Mismatch { key: "expect_fuel_under", text, actual: Some(actual.into()) })
}

fn differing(key: &'static str, mut lines: Vec<String>, actual: impl Serialize) -> Option<Mismatch> {
    const MOST_LINES: usize = 40;
    let rest = lines.len().saturating_sub(MOST_LINES);
    lines.truncate(MOST_LINES);
    lines.extend((rest > 0).then(|| format!("... and {rest} more")));
    let actual = serde_json::to_value(actual).ok().filter(|it| !it.is_null());
    (!lines.is_empty()).then(|| Mismatch { key, text: format!("`{key}` differs:\n{}", lines.join("\n")), actual })
}

fn written(rows: &[Cells]) -> Vec<Vec<Cell>> {
    rows.iter().map(|row| row.iter().map(|cell| Cell::of(cell)).collect()).collect()
}

fn rows_diff(label: &str, expected: &[Vec<Cell>], actual: &[Cells]) -> Vec<String> {
    let line = |sign: char, row: &[Cell]| {
        format!("{sign} {label}[{}]", Vec::from_iter(row.iter().map(|it| it.0.to_string())).join(", "))
    };
    let (mut left, mut lines) = (Vec::from_iter(actual.iter().rev()), Vec::new());
    for row in expected {
        match left
            .iter()
            .rposition(|it| it.len() == row.len() && row.iter().zip(*it).all(|(cell, printed)| cell.is(printed)))
        {
            Some(position) => drop(left.remove(position)),
            None => lines.push(line('-', row)),
        }
    }
    lines.extend(left.iter().rev().map(|row| line('+', &Vec::from_iter(row.iter().map(|cell| Cell::of(cell))))));
    lines
}

/// What lies between the lines that both start with and those that both end with.
fn lines_diff(expected: &[String], actual: &[String]) -> Vec<String> {
    let start = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
    let (expected, actual) = (&expected[start..], &actual[start..]);
    let end = expected.iter().rev().zip(actual.iter().rev()).take_while(|(a, b)| a == b).count();
    let signed = |sign: char, lines: &[String]| {
        Vec::from_iter(lines[..lines.len() - end].iter().map(|it| format!("{sign} {it}")))
    };
    [signed('-', expected), signed('+', actual)].concat()
}
