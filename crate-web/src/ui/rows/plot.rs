//! Fuel against rows, on logarithmic axes, where any power of the rows is a straight line.

use crate::wording::brief;
use rehearsal_engine::probe::Headroom;
use std::ops::Range;
use yew::prelude::*;

const ACROSS: Range<i32> = 56..460;
/// From the bottom to the top.
const UP: Range<i32> = Range { start: 208, end: 12 };
const MAX_TICKS: u32 = 6;

struct Axis {
    powers: Range<u32>,
    pixels: Range<i32>,
}

impl Axis {
    fn around(values: impl Iterator<Item = u64> + Clone, pixels: Range<i32>) -> Self {
        let powers = values.map(|value| value.max(1).ilog10());
        Self { powers: powers.clone().min().unwrap_or_default()..powers.max().unwrap_or_default() + 1, pixels }
    }

    fn pixel(&self, value: u64) -> i32 {
        let share = ((value.max(1) as f64).log10() - f64::from(self.powers.start)) / self.powers.len() as f64;
        self.pixels.start + (share * f64::from(self.pixels.end - self.pixels.start)) as i32
    }

    fn ticks(&self) -> impl Iterator<Item = (String, String)> {
        let powers = (self.powers.start..=self.powers.end).step_by(self.powers.len().div_ceil(MAX_TICKS as usize));
        powers.filter_map(|power| 10u64.checked_pow(power)).map(|value| (brief(value), self.pixel(value).to_string()))
    }
}

pub fn view(Headroom { points, budget, exhausted_at, .. }: &Headroom) -> Html {
    let runs = points.iter().map(|point| (point.rows, point.fuel));
    let end = exhausted_at.map(|rows| (rows, *budget));
    let across = Axis::around(runs.clone().chain(end).map(|(rows, _)| rows), ACROSS);
    let up = Axis::around(runs.clone().map(|(_, fuel)| fuel).chain([*budget]), UP);
    let place = |(rows, fuel)| (across.pixel(rows), up.pixel(fuel));
    let line = |class: &'static str, places: Vec<(i32, i32)>| {
        html! { <polyline {class} points={places.iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")} /> }
    };
    let ceiling = up.pixel(*budget);
    html! {
        <svg class="plot" viewBox="0 0 480 244" role="img" aria-label="Fuel against rows">
            {line("axis", vec![(ACROSS.start, UP.end), (ACROSS.start, UP.start), (ACROSS.end, UP.start)])}
            {for across.ticks().map(|(label, x)| html! { <text {x} y="224" text-anchor="middle">{label}</text> })}
            {for up.ticks().map(|(label, y)| html! { <text x="50" {y} dy="4" text-anchor="end">{label}</text> })}
            <text x="258" y="241" text-anchor="middle">{"rows"}</text>
            <text x="-110" y="10" text-anchor="middle" transform="rotate(-90)">{"fuel"}</text>
            {line("budget", vec![(ACROSS.start, ceiling), (ACROSS.end, ceiling)])}
            <text class="budget" x="62" y={(ceiling - 5).to_string()}>{format!("budget: {}", brief(*budget))}</text>
            {line("runs", runs.clone().map(place).collect())}
            {line("runs onward", runs.clone().next_back().into_iter().chain(end).map(place).collect())}
            {for runs.map(place).map(|(x, y)| html! { <circle cx={x.to_string()} cy={y.to_string()} r="3.5" /> })}
        </svg>
    }
}
