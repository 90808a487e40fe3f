//! What the publish goes onto: a module that is published afresh, or a copy of the real database.

use super::arguments::Arguments;
use super::{Side, environment};
use crate::folder::{self, Module};
use rehearsal_engine::check::Start;
use rehearsal_engine::host::snapshot::Snapshot;
use rehearsal_engine::host::{Publish, Server};
use rehearsal_engine::project::has_feature;
use std::path::Path;
use std::rc::Rc;

pub(super) enum Deployed {
    Module(Box<Side>),
    Snapshot(Rc<Snapshot>),
}

impl Deployed {
    /// What `--from` names.
    pub fn read(arguments: &Arguments, place: &str) -> Result<Self, String> {
        if let Some(option) = arguments.remote.first_option() {
            return Err(format!("`{option}` is for a pull, and `--from` stands in for one"));
        }
        match folder::snapshot::is_snapshot(place.as_ref()) {
            true => Self::of_snapshot(arguments, folder::snapshot::read(place.as_ref())?),
            false => Self::of_module(arguments, arguments.module(place)?),
        }
    }

    pub fn pull(arguments: &Arguments) -> Result<Self, String> {
        let project = Some(Path::new(arguments.stages.last_place())).filter(|to| to.is_dir()).unwrap_or(".".as_ref());
        Self::of_snapshot(arguments, arguments.remote.pull(project, &arguments.choice)?)
    }

    fn of_snapshot(arguments: &Arguments, mut snapshot: Snapshot) -> Result<Self, String> {
        // A value that was pulled is the real one, so the file only fills the gaps.
        let mut given = arguments.from_env.as_deref().map(environment::from_file).transpose()?.unwrap_or_default();
        snapshot.environment.iter_mut().for_each(|(key, value)| *value = value.take().or(given.remove(key)));
        Ok(Self::Snapshot(snapshot.into()))
    }

    fn of_module(arguments: &Arguments, module: Module) -> Result<Self, String> {
        let mut side = Side::new(arguments, module)?;
        // A feature may be as new as the change that is being checked.
        side.options.features.retain(|feature| has_feature(&side.module.source, feature));
        Ok(Self::Module(side.into()))
    }

    pub fn start(&self, arguments: &Arguments, server: &Server, notes: &mut Vec<String>) -> Result<Start, String> {
        Ok(match self {
            Self::Snapshot(snapshot) => Start::Pulled(snapshot.clone()),
            Self::Module(side) => Start::Published {
                module: side.artifact.clone(),
                publish: Publish {
                    env: environment::of(side, arguments.from_env.as_deref(), server, notes)?,
                    skip_init: arguments.skip_init,
                    build: side.options.clone(),
                    ..Publish::default()
                },
                knows_environment: arguments.from_env.is_some(),
            },
        })
    }
}
