//! `--to` and `--call`, in the order in which they are given.

use clap::{Arg, ArgAction, ArgMatches, Command, Error};

#[derive(Clone)]
pub enum Stage {
    /// The place of a module.
    Publish(String),
    Call {
        reducer: String,
        args: String,
    },
}

/// There is always a publish among them.
pub struct Stages(pub Vec<Stage>);

impl Stages {
    pub fn places(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(|stage| if let Stage::Publish(place) = stage { Some(&**place) } else { None })
    }

    pub fn last_place(&self) -> &str {
        self.places().next_back().unwrap_or(".")
    }
}

fn call(text: &str) -> Result<Stage, &'static str> {
    let (reducer, args) = match text.trim().split_once('(') {
        Some((reducer, rest)) => {
            (reducer, rest.strip_suffix(')').ok_or("write a reducer and its arguments, such as 'migrate(500)'")?)
        }
        None => (text, ""),
    };
    Ok(Stage::Call { reducer: reducer.trim().into(), args: format!("[{args}]") })
}

impl clap::Args for Stages {
    fn augment_args(command: Command) -> Command {
        let option = |name: &'static str| Arg::new(name).long(name).action(ArgAction::Append);
        let to =
            option("to").value_name("NEW").value_parser(|place: &str| Ok::<_, String>(Stage::Publish(place.into())));
        let call = option("call").value_name("REDUCER[(ARGS)]").value_parser(call);
        command
            .arg(to.help("The module to publish: a .wasm file, a folder, or else a git revision. Repeat it for a migration in stages [default: .]"))
            .arg(call.help("A reducer that the owner calls between two publishes. Its arguments are JSON"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Stages {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let given = |name| {
            matches.indices_of(name).into_iter().flatten().zip(matches.get_many::<Stage>(name).into_iter().flatten())
        };
        let mut placed: Vec<_> = given("to").chain(given("call")).collect();
        placed.sort_by_key(|(position, _)| *position);
        let here = (!matches.contains_id("to")).then(|| Stage::Publish(".".into()));
        Ok(Self(placed.into_iter().map(|(_, stage)| stage.clone()).chain(here).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|stages| *self = stages)
    }
}
