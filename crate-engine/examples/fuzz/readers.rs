//! Good input for each reader, taken from the recorded cases.

use crate::{bytes, pulls};
use rehearsal_engine::data::{self, ExportFormat, Import};
use rehearsal_engine::explain;
use rehearsal_engine::host::Action;
use rehearsal_engine::scenario::{Scenario, Session};
use std::error::Error;
use std::fs;
use std::path::Path;

/// Enough for most cases, and soon spent by a loop that the damage made endless.
const WORK_CAP: Action = Action::WorkCap(5_000_000);

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Reader {
    Source,
    Scripts,
    Sql,
    Scenarios,
    Arguments,
    Imports,
    Bsatn,
    Descriptions,
    Binaries,
    Messages,
    Snapshots,
}

pub struct Sample {
    pub text: String,
    pub read: Box<dyn Fn(&str)>,
}

pub fn sample(text: &str, read: impl Fn(&str) + 'static) -> Sample {
    Sample { text: text.into(), read: Box::new(read) }
}

impl Reader {
    pub fn samples(self, cases: &Path) -> Result<Vec<Sample>, Box<dyn Error>> {
        match self {
            Reader::Messages => return pulls::messages(),
            Reader::Snapshots => return pulls::snapshots(),
            _ => {}
        }
        let mut paths = Vec::new();
        for folder in fs::read_dir(cases)? {
            paths.extend(fs::read_dir(folder?.path()).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "toml"));
        paths.sort();
        let mut samples = Vec::new();
        for path in paths {
            let is_script = path.parent().is_some_and(|folder| folder.ends_with("twins"));
            let text = fs::read_to_string(path)?;
            let scenario = Scenario::from_toml(&text)?;
            match self {
                Reader::Source if !is_script => samples.extend(sources(&scenario)),
                Reader::Scripts if is_script => samples.extend(sources(&scenario)),
                Reader::Scenarios => samples.push(sample(&text, read_scenario)),
                Reader::Sql | Reader::Arguments => samples.extend(self.steps(&scenario)),
                Reader::Imports => samples.extend(exports(&scenario)),
                Reader::Bsatn => samples.extend(bytes::rows(&played(&scenario))),
                Reader::Descriptions => samples.extend(bytes::descriptions(&scenario)),
                Reader::Binaries => samples.extend(bytes::modules(&scenario)),
                _ => {}
            }
        }
        if self == Reader::Imports {
            samples.push(sample("# keys\nexport A=\"b\\n$C\"\nD='e f' # g\n", |text| drop(data::read_env_file(text))));
        }
        Ok(samples)
    }

    /// Each step of this reader's kind, to be played on the database that it met.
    fn steps(self, scenario: &Scenario) -> Vec<Sample> {
        let mut session = session_for(scenario);
        let mut samples = Vec::new();
        for step in &scenario.steps {
            if let Some(text) = self.input_of(&mut step.action.clone()) {
                let (before, action) = (session.clone(), step.action.clone());
                samples.push(sample(text, move |input| {
                    let mut action = action.clone();
                    self.input_of(&mut action).into_iter().for_each(|text| input.clone_into(text));
                    explain::diagnose(&before.dry_run(action));
                }));
            }
            session.play(step.clone());
        }
        samples
    }

    fn input_of(self, action: &mut Action) -> Option<&mut String> {
        match (self, action) {
            (Reader::Sql, Action::Sql { statement: text, .. } | Action::Subscribe { query: text, .. })
            | (Reader::Arguments, Action::Call { args: text, .. }) => Some(text),
            _ => None,
        }
    }
}

fn session_for(scenario: &Scenario) -> Session {
    let mut session = Session::new();
    session.play(WORK_CAP);
    scenario.modules.iter().for_each(|(name, source)| session.define(name, source.clone()));
    session
}

fn played(scenario: &Scenario) -> Session {
    let mut session = session_for(scenario);
    session.play_all(scenario).for_each(drop);
    session
}

fn play(scenario: &Scenario) {
    session_for(scenario).play_all(scenario).for_each(|moment| drop(explain::diagnose(&moment)));
}

/// What is read can be written, and then reads the same.
fn read_scenario(text: &str) {
    if let Ok(scenario) = Scenario::from_toml(text) {
        let written = scenario.to_toml().ok().and_then(|text| Scenario::from_toml(&text).ok());
        assert_eq!(written, Some(scenario));
    }
}

fn sources(scenario: &Scenario) -> impl Iterator<Item = Sample> {
    let files = scenario.modules.iter().filter_map(|(name, module)| Some((name, module.source()?)));
    let files = files.flat_map(|(name, source)| source.files.iter().map(move |file| (name, source, file)));
    files.map(|(name, source, (path, text))| {
        let (scenario, name, source, path) = (scenario.clone(), name.clone(), source.clone(), path.clone());
        sample(text, move |input| {
            let (mut scenario, mut source) = (scenario.clone(), source.clone());
            source.files.insert(path.clone(), input.into());
            scenario.modules.insert(name.clone(), source.into());
            play(&scenario);
        })
    })
}

/// The tables that a case leaves, to be imported into them once they are empty again.
fn exports(scenario: &Scenario) -> Vec<Sample> {
    let mut session = played(scenario);
    let server = session.server().clone();
    let mut samples = Vec::new();
    for table in server.schema().iter().flat_map(|schema| &schema.tables).map(|table| table.name.to_string()) {
        session.play(Action::sql(&format!("DELETE FROM {table}")));
        for text in
            [ExportFormat::Csv, ExportFormat::Json].into_iter().flat_map(|format| server.export(&table, None, format))
        {
            let (session, table) = (session.clone(), table.clone());
            samples.push(sample(&text, move |text| {
                session.dry_run(Action::Import(Import {
                    table: table.clone(),
                    text: text.into(),
                    ..Import::default()
                }));
            }));
        }
    }
    samples
}
