//! Decides which answer stands: the interpreter's, or that of the real build.

use super::arguments::{Arguments, Builds};
use super::deployed::Deployed;
use super::{Side, answer};
use crate::build::build;
use crate::progress::Progress;
use rehearsal_engine::check::{Answer, Forecast};
use rehearsal_engine::program::Artifact;
use std::env;

pub(super) fn settle(arguments: &Arguments, old: &mut Deployed, new: &mut Side) -> Result<Answer, String> {
    let has_source = new.is_rust_source() || matches!(old, Deployed::Module(old) if old.is_rust_source());
    if arguments.builds == Builds::Never || !has_source {
        return answer(arguments, old, new);
    }
    let early = (arguments.builds == Builds::Auto).then(|| answer(arguments, old, new)).transpose()?;
    let opening = match early {
        Some(early) if early.verdict == Forecast::WillFail => return Ok(early),
        Some(ref early) => format!("from source: {}; ", early.verdict),
        None => String::new(),
    };

    let progress = Progress::new();
    let show = |which: &str, doing: &str| progress.show(&format!("{opening}building {which}: {doing}"));
    let (was_source, mut notes) = (new.is_rust_source(), Vec::new());
    let token = arguments.remote.token_env.as_deref();
    let built = new
        .build(token, &|doing| show("the new module", doing))
        .map_err(|why| format!("the module was not built, since {why}"));
    let built = built.and_then(|()| {
        let Deployed::Module(old) = old else { return Ok(()) };
        let Err(why) = old.build_deployed(token, &|doing| show("the deployed module", doing)) else { return Ok(()) };
        let why = format!("the deployed module was not built, since {why}");
        // Its source can still make the database onto which the new binary goes.
        notes.extend(was_source.then(|| why.clone()));
        if was_source { Ok(()) } else { Err(why) }
    });
    drop(progress);
    let mut answer = match (built, early) {
        (Ok(()), _) => answer(arguments, old, new)?,
        (Err(why), None) => Answer::without_database(why),
        (Err(why), Some(early)) => {
            notes.push(format!("this verdict is the interpreter's: {why}"));
            early
        }
    };
    answer.notes.extend(notes);
    Ok(answer)
}

impl Side {
    fn is_rust_source(&self) -> bool {
        matches!(&self.artifact, Artifact::Source(source) if source.files.keys().any(|path| path.ends_with(".rs")))
    }

    /// A module that is deployed did compile once, so an error in it now is this machine's.
    fn build_deployed(&mut self, token: Option<&str>, progress: &dyn Fn(&str)) -> Result<(), String> {
        let source = self.artifact.clone();
        self.build(token, progress)?;
        if matches!(&self.artifact, Artifact::Built(built) if built.binary.is_err()) {
            self.artifact = source;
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
