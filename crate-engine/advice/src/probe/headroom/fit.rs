//! The curve through a view's runs.

/// A number of rows, and the fuel that a run on them spent.
type Run = (f64, f64);

/// Rows that cost this many times as much as the rows before them do not do so by chance.
const CLEARLY_STEEPER: f64 = 1.05;

/// `fuel = constant + linear × rows + factor × rows ^ exponent`
///
/// The linear part matters. Reading a row may cost 400 fuel and comparing two rows 20, so at a size that can be run, a
/// single power would look like 1.6 and promise far more room than the square leaves.
pub struct Fit {
    last: Run,
    linear: f64,
    factor: f64,
    pub exponent: f64,
}

impl Fit {
    /// The runs are in the order of their rows. `None` if they are fewer than three, or if the last rows cost less than
    /// one fuel each, which no code that is given them could do.
    pub fn of(runs: &[Run]) -> Option<Self> {
        // Runs that are far apart even out chance.
        let well_before = |later: &Run| runs.iter().rev().find(|it| it.0 * 1.9 <= later.0 && it.0 < later.0).copied();
        let spread: Vec<Run> = std::iter::successors(runs.last().copied(), well_before).take(4).collect();
        let three = match (&spread[..], runs) {
            (&[last, middle, first, ..], _) => [first, middle, last],
            (_, &[first, _, .., last]) => [first, *runs.get(runs.len() / 2)?, last],
            _ => return None,
        };
        let power = Self::power(three)?;
        let steepest = libm::ceil(power.exponent + 0.1);
        let mixed = if let [d, c, b, a] = spread[..] { Self::line_and_power([a, b, c, d], steepest) } else { None };
        Some(mixed.unwrap_or(power))
    }

    /// Slower growth than linear is taken for linear, so that chance cannot promise more room than there is.
    fn power([first, middle, last]: [Run; 3]) -> Option<Self> {
        let (earlier, later) = (slope(first, middle), slope(middle, last));
        let of_power =
            |exponent| [(first, middle), (middle, last)].map(|(from, to)| slope_of_power(from, to, exponent));
        let exponent = least_exponent(1.0, 4.0, |it| of_power(it)[1] * earlier > of_power(it)[0] * later);
        (later >= 1.0).then(|| Fit { last, linear: 0.0, factor: later / of_power(exponent)[1], exponent })
    }

    /// `None` unless rows get steadily costlier. Differences between slopes are free of the linear part.
    fn line_and_power([a, b, c, last]: [Run; 4], steepest: f64) -> Option<Self> {
        let spans = [(a, b), (b, c), (c, last)];
        let [first, second, third] = spans.map(|(from, to)| slope(from, to));
        let of_power = |exponent| spans.map(|(from, to)| slope_of_power(from, to, exponent));
        let exponent = least_exponent(1.01, steepest, |it| {
            let [one, two, three] = of_power(it);
            (three - two) * (second - first) > (two - one) * (third - second)
        });
        let [_, two, three] = of_power(exponent);
        let factor = (third - second) / (three - two);
        let is_steady = second > first && third > second * CLEARLY_STEEPER;
        is_steady.then_some(Fit { last, linear: third - factor * three, factor, exponent })
    }

    /// The size, no less than the last run's, at which the curve reaches this fuel.
    pub fn rows_for(&self, fuel: f64) -> f64 {
        let variable = |rows: f64| self.linear * rows + self.factor * libm::pow(rows, self.exponent);
        let (mut under, mut over) = (self.last.0, u64::MAX as f64);
        for _ in 0..u64::BITS {
            let rows = under.midpoint(over);
            *(if self.last.1 + variable(rows) - variable(self.last.0) < fuel { &mut under } else { &mut over }) = rows;
        }
        under
    }
}

fn slope(from: Run, to: Run) -> f64 {
    (to.1 - from.1) / (to.0 - from.0)
}

fn slope_of_power((from, _): Run, (to, _): Run, exponent: f64) -> f64 {
    slope((from, libm::pow(from, exponent)), (to, libm::pow(to, exponent)))
}

/// The first hundredth in the range beyond which the curve would be too steep.
fn least_exponent(least: f64, most: f64, is_too_steep: impl Fn(f64) -> bool) -> f64 {
    let mut hundredths = (0..).map(|step| least + f64::from(step) / 100.0).take_while(|it| *it < most);
    hundredths.find(|it| is_too_steep(it + 0.005)).unwrap_or(most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_of_twenty_million_fuel_find_the_servers_budget() {
        let costs: [fn(f64) -> f64; 5] = [
            |rows| 2_000.0 + 400.0 * rows,
            |rows| 400.0 * rows + 60.0 * rows * libm::log2(rows),
            |rows| 2_000.0 + 400.0 * rows + 20.0 * rows * rows,
            |rows| 20_000.0 * rows + 5.0 * rows * rows,
            |rows| 400.0 * rows + 100.0 * rows * rows + 20.0 * rows * rows * rows,
        ];
        for (kind, cost) in costs.into_iter().enumerate() {
            let sizes = std::iter::successors(Some(8.0), |rows| (cost(*rows) < 2e7).then_some(rows * 2.0));
            let rows = Fit::of(&sizes.map(|rows| (rows, cost(rows))).collect::<Vec<_>>()).unwrap().rows_for(120e9);
            assert!(cost(rows * 0.85) < 120e9 && cost(rows * 1.15) > 120e9, "{kind}: {rows}");
        }
    }
}
