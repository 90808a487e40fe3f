//! Decides which answer stands: the interpreter's, or that of the real build.

use super::arguments::Builds;
use super::bench::Bench;
use super::deployed::Deployed;
use super::{Decision, Side};
use crate::build::{build, tsc};
use rehearsal_engine::check::{Answer, Forecast};
use rehearsal_engine::program::{Artifact, Built};
use std::env;

/// `goes_on` is shown the interpreter's answer before a build starts, and says whether that is still wanted.
pub(super) fn settle(
    bench: &mut Bench,
    mut sides: Vec<Side>,
    goes_on: &mut dyn FnMut(&Decision) -> bool,
) -> Result<Decision, String> {
    let (mut decision, arguments) = (with_cargo(bench, sides.clone(), goes_on)?, bench.arguments);
    let is_wanted = match arguments.builds {
        Builds::Auto => decision.answer.verdict != Forecast::WillFail,
        builds => builds == Builds::Always,
    };
    if !(is_wanted && sides.iter().any(|side| tsc::find(&side.module).is_some()) && goes_on(&decision)) {
        return Ok(decision);
    }
    bench.progress.show("checking types with tsc");
    let checked = sides.iter_mut().try_for_each(|side| side.check_types(arguments.remote.token_env.as_deref()));
    bench.progress.wipe();
    match checked {
        Ok(()) if sides.iter().any(|side| matches!(side.artifact, Artifact::Built(_))) => {
            return bench.decide(None, &sides);
        }
        Ok(()) => {}
        Err(why) if arguments.builds == Builds::Always => decision.answer = Answer::without_database(why),
        Err(why) => decision.answer.notes.push(format!("the module's types were not checked: {why}")),
    }
    Ok(decision)
}

fn with_cargo(
    bench: &mut Bench,
    mut sides: Vec<Side>,
    goes_on: &mut dyn FnMut(&Decision) -> bool,
) -> Result<Decision, String> {
    let (arguments, was_source) = (bench.arguments, sides.iter().any(Side::is_rust_source));
    let mut old =
        if let Deployed::Module(old) = &bench.old { Some(old.clone()).filter(|it| it.is_rust_source()) } else { None };
    if arguments.builds == Builds::Never || (!was_source && old.is_none()) {
        return bench.decide(None, &sides);
    }
    let mut early = (arguments.builds == Builds::Auto).then(|| bench.decide(None, &sides)).transpose()?;
    if let Some(early) = early.take_if(|early| early.answer.verdict == Forecast::WillFail || !goes_on(early)) {
        return Ok(early);
    }

    let opening = early.iter().map(|early| format!("from source: {}; ", early.answer.verdict)).collect::<String>();
    let show = |which: &str, doing: &str| bench.progress.show(&format!("{opening}building {which}: {doing}"));
    let (token, mut notes) = (arguments.remote.token_env.as_deref(), Vec::new());
    let built = sides.iter_mut().try_for_each(|side| side.build(token, &|doing| show("the new module", doing)));
    let built = built.map_err(|why| format!("the module was not built, since {why}")).and_then(|()| {
        let Some(Err(why)) =
            old.as_mut().map(|old| old.build_deployed(token, &|doing| show("the deployed module", doing)))
        else {
            return Ok(());
        };
        let why = format!("the deployed module was not built, since {why}");
        // Its source can still make the database onto which the new binary goes.
        old = None;
        notes.extend(was_source.then(|| why.clone()));
        if was_source { Ok(()) } else { Err(why) }
    });
    bench.progress.wipe();

    let mut decision = match (built, early) {
        (Ok(()), _) => bench.decide(old.map(Deployed::Module).as_ref(), &sides)?,
        (Err(why), None) => {
            Decision { answer: Answer::without_database(why), module: Default::default(), moment: None }
        }
        (Err(why), Some(early)) => {
            notes.push(format!("this verdict is the interpreter's: {why}"));
            early
        }
    };
    decision.answer.notes.extend(notes);
    Ok(decision)
}

impl Side {
    fn is_rust_source(&self) -> bool {
        matches!(&self.artifact, Artifact::Source(source) if source.files.keys().any(|path| path.ends_with(".rs")))
    }

    /// Puts a failed build in the place of TypeScript whose types are wrong.
    fn check_types(&mut self, token: Option<&str>) -> Result<(), String> {
        let errors = tsc::errors(&self.module, token)?;
        if !errors.is_empty() {
            let (source, folder) = (self.module.source.clone(), String::new());
            self.artifact = Artifact::Built(Built { source, binary: Err(errors), folder }.into());
        }
        Ok(())
    }

    /// A module that is deployed did compile once, so an error in it now is this machine's.
    fn build_deployed(&mut self, token: Option<&str>, progress: &dyn Fn(&str)) -> Result<(), String> {
        self.build(token, progress)?;
        if matches!(&self.artifact, Artifact::Built(built) if built.binary.is_err()) {
            return Err("it does not compile here".into());
        }
        Ok(())
    }

    /// Puts the real build in the place of Rust source. Fails if this machine cannot make it.
    ///
    /// `token` names the variable that holds the owner's token, which the build must not see.
    fn build(&mut self, token: Option<&str>, progress: &dyn Fn(&str)) -> Result<(), String> {
        if !self.is_rust_source() {
            return Ok(());
        }
        // The compiler sees this process's variables. Naming those that the module reads marks their values as private.
        let mut options = self.options.clone();
        for (name, value) in
            env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
        {
            let reading = format!("env!({name:?}");
            let is_passed = !name.starts_with("CARGO_") && token != Some(&name);
            if is_passed && self.module.source.files.values().any(|text| text.contains(&reading)) {
                options.env.entry(name).or_insert(value);
            }
        }
        (self.artifact, self.options) = (build(&self.module, &options, token, progress)?, options);
        Ok(())
    }
}
