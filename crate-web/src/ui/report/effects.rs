//! What any step may give: rows, fuel, logs and messages to clients.

use crate::protocol::Account;
use crate::ui::Ui;
use crate::ui::text::{Tone, badge, code, disclosure, hint, row_of, section, sheet, shortened};
use crate::wording::{brief, count, grouped, short_sender};
use rehearsal_engine::host::{Call, Cells, Ending, Sent};
use rehearsal_engine::program::Stop;
use yew::prelude::*;

/// From this share of its budget on, a call's bar is amber.
const CLOSE_TO_BUDGET: f64 = 0.5;

pub fn rows(Account { outcome, totals, .. }: &Account) -> Html {
    if outcome.columns.is_empty() {
        return Html::default();
    }
    section(
        &count(totals.rows as u64, "row"),
        html! {
            <>
                {sheet("Rows", &outcome.columns, outcome.rows.iter().map(row_of).collect())}
                {shortened(outcome.rows.len(), totals.rows, "rows")}
            </>
        },
    )
}

pub fn fuel(ui: &Ui, Account { report, totals, .. }: &Account) -> Html {
    if report.calls.is_empty() {
        return Html::default();
    }
    section(
        "Fuel",
        html! {
            <>
                <ul class="stack">{for report.calls.iter().map(|call| fuel_bar(ui, call))}</ul>
                {shortened(report.calls.len(), totals.calls, "calls")}
            </>
        },
    )
}

fn fuel_bar(ui: &Ui, call: &Call) -> Html {
    let share = call.fuel as f64 / call.budget.max(1) as f64;
    let (tone, ending) = match &call.ending {
        Ending::Returned if share >= CLOSE_TO_BUDGET => (Tone::Warn, None),
        Ending::Returned => (Tone::Good, None),
        Ending::Stopped(Stop::BudgetExceeded { .. }) => (Tone::Bad, Some("out of fuel")),
        Ending::Stopped(Stop::WorkCap { .. } | Stop::Unsupported(_)) => (Tone::Warn, Some("not finished")),
        Ending::Stopped(_) => (Tone::Bad, Some("trapped")),
        _ => (Tone::Bad, Some("failed")),
    };
    let args = if call.args.is_empty() { String::new() } else { format!("({})", call.args.join(", ")) };
    html! {
        <li class={classes!("fuel", tone)}>
            <div class="row">
                <span class="grow">
                    {code(&format!("{}{args}", call.function))}
                    if let Some(sender) = &call.sender { <span class="hint" title={sender.clone()}>{" for "}{short_sender(&ui.named(sender))}</span> }
                </span>
                {ending.map(|ending| badge(tone, ending))}
                <span class="hint">{format!("{} of {}", grouped(call.fuel), brief(call.budget))}</span>
            </div>
            <div class="bar"><div style={format!("width: {:.1}%", 100.0 * share)} /></div>
        </li>
    }
}

pub fn logs(Account { outcome, totals, .. }: &Account) -> Html {
    if outcome.logs.is_empty() {
        return Html::default();
    }
    section(
        "Module log",
        html! {
            <>
                <pre class="terminal scroll" role="log" aria-label="Module log" tabindex="0">{outcome.logs.join("\n")}</pre>
                {shortened(outcome.logs.len(), totals.logs, "lines, the last ones")}
            </>
        },
    )
}

pub fn clients(account: &Account) -> Html {
    let Account { outcome, .. } = account;
    if outcome.sent.is_empty() && outcome.disconnected.is_empty() {
        return Html::default();
    }
    section(
        "Clients",
        html! {
            <>
                {for outcome.sent.keys().map(|client| sent_rows(account, client, &format!("To {}", short_sender(client))))}
                if !outcome.disconnected.is_empty() { {hint(&format!("Disconnected: {}.", outcome.disconnected.join(", ")))} }
            </>
        },
    )
}

/// What a step sent to one client, folded, a table at a time.
pub fn sent_rows(account: &Account, client: &str, heading: &str) -> Html {
    let totals = account.totals.sent.get(client);
    let table = |(table, Sent { insert, delete }): (&String, &Sent)| {
        let (inserted, deleted) = totals.and_then(|totals| totals.get(table)).copied().unwrap_or_default();
        let summary =
            format!("{heading}: {table}, {} inserted, {} deleted", grouped(inserted as u64), grouped(deleted as u64));
        let line = |sign: &str, cells: &Cells| format!("{sign} {}", cells.join(" | "));
        disclosure(
            &summary,
            html! {
                <>
                    <div class="diff scroll mono" role="group" aria-label={summary.clone()} tabindex="0">
                        <div>
                            {for delete.iter().map(|cells| html! { <del>{line("−", cells)}</del> })}
                            {for insert.iter().map(|cells| html! { <ins>{line("+", cells)}</ins> })}
                        </div>
                    </div>
                    {shortened(insert.len() + delete.len(), inserted + deleted, "rows")}
                </>
            },
        )
    };
    account.outcome.sent.get(client).into_iter().flatten().map(table).collect()
}
