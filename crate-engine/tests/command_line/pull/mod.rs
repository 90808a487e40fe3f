//! `pull`, `drift` and `check --database`, against replies that were recorded from the real host.

mod front;
mod guards;
mod offline;
mod verdicts;

use crate::{Project, Ran};
use front::{Recording, Reply, Request};
use serde_json::Value;
use std::fs;
use std::sync::{Arc, LazyLock, Mutex};

const CASE: &str = include_str!("../../../../conformance/pulls/shop.toml");
const OUTCOMES: &str = include_str!("../../../../conformance/pulls/shop.expected.json");
const LOGIN: &str = "saved-login";
const SECRET: &str = "1000003";
static RECORDING: LazyLock<Recording> = LazyLock::new(|| serde_json::from_str(include_str!("replies.json")).unwrap());

/// A project whose user is logged in to a server that replays a recorded pull.
struct Team {
    project: Project,
    url: String,
    /// Each request, with its token.
    heard: Arc<Mutex<Vec<(Request, String)>>>,
}

fn source(module: &str) -> String {
    toml::from_str::<Value>(CASE).unwrap()["modules"][module].as_str().unwrap().into()
}

/// Answers the requests of a recorded pull in their order, from the start for each new connection.
fn replay(pull: &str) -> impl FnMut(&Request) -> Reply + use<> {
    let all = RECORDING.pulls[pull].iter();
    let mut rest = all.clone();
    move |request| {
        if *request == Request::Open {
            rest = all.clone();
        }
        match (*request != Request::Close).then(|| rest.next()).flatten().filter(|(recorded, _)| recorded == request) {
            Some((_, parts)) => Reply::Parts(parts.iter().map(|&part| RECORDING.parts[part].0.clone()).collect()),
            None => Reply::Refusal(404, String::new(), "No such database.".into()),
        }
    }
}

impl Team {
    fn replaying(pull: &'static str) -> Self {
        Self::answered_by(replay(pull))
    }

    fn answered_by(mut answer: impl FnMut(&Request) -> Reply + Send + 'static) -> Self {
        let heard = Arc::<Mutex<Vec<_>>>::default();
        let log = heard.clone();
        let url = front::serve(move |request, token| {
            log.lock().unwrap().extend((*request != Request::Close).then(|| (request.clone(), token.into())));
            answer(request)
        });
        let url = url.unwrap();
        let settings = format!(
            "default_server = 'own'\nspacetimedb_token = '{LOGIN}'\n\
             [[server_configs]]\nnickname = 'own'\nprotocol = 'http'\nhost = '{}'",
            url.trim_start_matches("http://")
        );
        let project = Project::with(&[
            (".config/spacetime/cli.toml", &settings),
            ("spacetimedb/src/lib.rs", &source("passes")),
            ("panics/src/lib.rs", &source("panics")),
        ]);
        Self { project, url, heard }
    }

    fn rehearse(&self, arguments: &str) -> Ran {
        Ran::of(self.project.command(arguments).env("CI_TOKEN", "token-of-ci"))
    }

    fn pulled(pull: &'static str, options: &str) -> Self {
        let team = Self::replaying(pull);
        team.rehearse(format!("pull shop --out copy {options}").trim()).is(0, "wrote `shop` to copy");
        team
    }

    fn requests(&self) -> Vec<Request> {
        self.heard.lock().unwrap().iter().map(|(request, _)| request.clone()).collect()
    }

    /// Every file in the project, by its path.
    fn files(&self) -> Vec<(String, Vec<u8>)> {
        let entries = walkdir::WalkDir::new(&self.project.0).sort_by_file_name().into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|entry| (entry.path().display().to_string(), fs::read(entry.path()).unwrap())).collect()
    }

    fn amend_manifest(&self, change: impl FnOnce(&mut Value)) {
        let mut manifest =
            serde_json::from_slice(&fs::read(self.project.0.path().join("copy/snapshot.json")).unwrap()).unwrap();
        change(&mut manifest);
        self.project.write("copy/snapshot.json", &manifest.to_string());
    }

    /// The outcomes of these steps, after the snapshot.
    fn play(&self, steps: &[String]) -> Vec<Value> {
        let scenario = format!("format = 2\nsteps = [{{ snapshot = {{ path = 'copy' }} }}, {}]", steps.join(", "));
        self.project.write("play.toml", &scenario);
        let outcomes: Vec<Value> =
            serde_json::from_str(&self.rehearse("run play.toml --json").is(0, "").stdout).unwrap();
        outcomes[1..].into()
    }
}

fn sorted_rows(outcome: &Value) -> Vec<String> {
    let mut rows: Vec<String> = outcome["rows"].as_array().unwrap().iter().map(Value::to_string).collect();
    rows.sort();
    rows
}

/// A reducer wrote to two tables after they had been read. The recording of the case has them as they were after that.
#[test]
fn every_row_is_as_the_server_had_it_at_the_end_of_the_pull() {
    let team = Team::pulled("busy", "--with-env");
    let steps = toml::from_str::<Value>(CASE).unwrap()["steps"].take();
    let outcomes: Vec<Value> = serde_json::from_str(OUTCOMES).unwrap();
    let selects = steps.as_array().unwrap().iter().zip(outcomes).filter(|(step, _)| step["sql"].is_string());
    let (steps, real): (Vec<_>, Vec<_>) =
        selects.map(|(step, real)| (format!("{{ sql = {} }}", step["sql"]), real)).unzip();
    let rows = |outcomes: Vec<Value>| Vec::from_iter(outcomes.iter().map(sorted_rows));
    assert_eq!(steps.len(), 5);
    assert_eq!(rows(team.play(&steps)), rows(real));
}

#[test]
fn a_snapshot_goes_on_with_its_sequences_and_its_real_owner() {
    let steps = [
        "{ call = 'join', args = '[\"new@example.com\", 1]' }",
        "{ sql = 'SELECT id, who FROM player WHERE games = 1' }",
    ];
    let (team, owner) = (Team::pulled("busy", "--with-env"), "c2".repeat(32));
    // The recorder's owner has the same identity as Rehearsal's own, so the snapshot is given another.
    team.amend_manifest(|manifest| manifest["database"]["owner"] = owner.clone().into());
    let outcomes = team.play(&steps.map(String::from));
    assert_eq!(outcomes[1]["rows"], serde_json::json!([["4", format!("0x{owner}")]]));
}

#[test]
fn a_pull_is_one_connection_that_only_selects_from_tables() {
    let requests = Team::pulled("busy", "").requests();
    let [Request::Open, rest @ ..] = &requests[..] else { panic!("{requests:?}") };
    let mut tables = Vec::new();
    for request in rest.iter().filter(|request| **request != Request::Schema) {
        let Request::Socket(text) = request else { panic!("{request:?}") };
        assert!(text.starts_with(['\0', '\u{2}']), "only a subscription and a query read: {text:?}");
        tables.extend(text.split("SELECT * FROM \"").skip(1).map(|rest| rest.split('"').next().unwrap()));
    }
    tables.sort();
    tables.dedup();
    let system =
        "st_client st_column st_constraint st_env st_index st_module st_scheduled st_sequence st_table st_view";
    assert_eq!(tables.join(" "), format!("extreme player reminder {system}"));
}

#[test]
fn a_sample_takes_small_tables_whole_and_leaves_out_rows_that_sql_loses() {
    let team = Team::replaying("sampled");
    let ran = team.rehearse("pull shop --out copy --sample 3");
    ran.is(0, "once more for each table").is(0, "3  extreme, as a sample\n").is(0, "2  player\n");
    let mut finite = sorted_rows(&serde_json::from_str::<Value>(OUTCOMES).unwrap()[8]);
    finite.retain(|row| !row.contains("NaN"));
    assert_eq!(sorted_rows(&team.play(&["{ sql = 'SELECT * FROM extreme' }".into()])[0]), finite);
}
