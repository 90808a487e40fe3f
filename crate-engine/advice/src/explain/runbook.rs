//! A way through as the commands to run, in Markdown.

use super::markdown::{code_block, prose};
use super::words::{count, number};
use super::{Fix, PlanStage};
use rehearsal_host::{Action, Publish};
use rehearsal_session::Step;
use serde_json::value::RawValue;

/// Where a team's commands go.
#[derive(Clone, Debug, Default)]
pub struct Runbook {
    /// Without one, the commands take it from the variable `DATABASE`.
    pub database: Option<String>,
    pub server: Option<String>,
    /// The name in `spacetime.NAME.json`.
    pub layer: Option<String>,
    pub module_path: String,
    /// The folder that the patches count their paths from, unless that is the one in which the commands run.
    pub patch_base: Option<String>,
    /// For each publish, the file of its patch, if it has one.
    pub patches: Vec<Option<String>>,
    /// The rows that it was played on, as a check words that.
    pub rests_on: String,
}

impl Runbook {
    /// Without a fix, it is about `publish` as it stands.
    pub fn text(&self, fix: Option<&Fix>, publish: &Step) -> String {
        let (steps, plan) =
            (fix.map_or(std::slice::from_ref(publish), |fix| &fix.steps), fix.and_then(|fix| fix.plan.as_ref()));
        let title = fix.map_or("Publish the module as it is", |fix| &fix.title);
        let mut parts = vec![format!("# {}", prose(title))];
        for gap in plan.iter().flat_map(|plan| &plan.gaps) {
            let next = format!("{} Fill in `{}`, and have Rehearsal write this plan again.", gap.reason, gap.file);
            parts.push(format!("**Do not start yet.** {}", prose(&next)));
        }
        parts.push(prose(&format!(
            "Rehearsed {}. `rehearse test plan.toml` plays the same on made-up rows.",
            self.rests_on
        )));
        let proof = plan.iter().flat_map(|plan| &plan.proof).map(ToString::to_string);
        parts.extend(list(proof.chain(fix.iter().flat_map(|fix| fix.costs.iter().cloned()))));
        parts.extend(
            self.database.is_none().then(|| "Set the variable `DATABASE` to the database's name first.".into()),
        );

        let whole = [PlanStage {
            title: "Publish".into(),
            steps: steps.len(),
            empties: Vec::new(),
            hazards: Vec::new(),
            fuel: 0,
        }];
        let (mut steps, mut patches) = (steps, self.patches.iter());
        for (position, stage) in (1..).zip(plan.map_or(&whole[..], |plan| &plan.stages)) {
            let own = steps.split_off(..stage.steps).unwrap_or_default();
            parts.push(format!("## {position}. {}", prose(&stage.title)));
            let fuel =
                (stage.fuel > 0).then(|| format!("Its longest transaction spends about {} fuel.", number(stage.fuel)));
            parts.extend(list(stage.hazards.iter().cloned().chain(fuel)));
            let mut tables = stage.empties.iter();
            for alike in own.chunk_by(|a, b| a == b) {
                parts.extend(match &alike[0].action {
                    Action::Publish(publish) => vec![self.publishing(publish, patches.next().and_then(Option::as_ref))],
                    Action::Call { reducer, args, .. } => self.calling(reducer, args, alike.len(), tables.next()),
                    Action::Sql { statement, .. } => vec![code_block([self.command("sql", &[], &[statement])])],
                    _ => Vec::new(),
                });
            }
        }
        parts.join("\n\n") + "\n"
    }

    fn publishing(&self, publish: &Publish, patch: Option<&String>) -> String {
        let base = self.patch_base.iter().map(|base| format!(" -d {}", quoted(base))).collect::<String>();
        let patch = patch.map(|patch| format!("patch -p1 --binary{base} < {}", quoted(patch)));
        let features = Vec::from_iter(publish.build.features.iter().cloned()).join(",");
        let options = [
            Some(format!("--module-path={}", self.module_path)),
            self.layer.as_ref().map(|layer| format!("--env={layer}")),
            (!features.is_empty()).then(|| format!("--build-options=--features={features}")),
            publish.break_clients.then(|| "--break-clients".into()),
            publish.replace_env.then(|| "--replace-env".into()),
        ];
        code_block(patch.into_iter().chain([self.command(
            "publish",
            &Vec::from_iter(options.into_iter().flatten()),
            &[],
        )]))
    }

    fn calling(&self, reducer: &str, args: &str, times: usize, table: Option<&String>) -> Vec<String> {
        let args: Vec<&RawValue> = serde_json::from_str(args).unwrap_or_default();
        let call =
            self.command("call", &[], &Vec::from_iter([reducer].into_iter().chain(args.iter().map(|it| it.get()))));
        let Some(table) = table else { return vec![code_block([call])] };
        let advice = format!(
            "Repeat these two until the count is 0. That took {} here. A call can always be made again.",
            count(times, "call")
        );
        vec![advice, code_block([call, self.command("sql", &[], &[&format!("SELECT COUNT(*) AS n FROM \"{table}\"")])])]
    }

    fn command(&self, name: &str, options: &[String], rest: &[&str]) -> String {
        let server = self.server.iter().map(|server| format!("--server={server}"));
        let options = server.chain(options.iter().cloned()).map(|option| quoted(&option));
        let database = self.database.as_deref().map_or("\"$DATABASE\"".into(), quoted);
        let words = ["spacetime".into(), name.into()].into_iter().chain(options).chain([database]);
        words.chain(rest.iter().map(|word| quoted(word))).collect::<Vec<_>>().join(" ")
    }
}

/// One word for a POSIX shell.
fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|it| it.is_ascii_alphanumeric() || "-_./=:,".contains(it));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

fn list(sentences: impl Iterator<Item = String>) -> Option<String> {
    Some(Vec::from_iter(sentences.map(|it| format!("- {}", prose(&it)))).join("\n")).filter(|list| !list.is_empty())
}
