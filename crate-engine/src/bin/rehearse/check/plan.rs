//! `--plan FOLDER`: the best way through, as patches, a runbook and a scenario.

use super::bench::Bench;
use super::{Decision, patch, runbook};
use rehearsal_engine::check::Forecast;
use rehearsal_engine::explain::{patch::of_stages, rehearsal_of};
use rehearsal_engine::program::{Artifact, Source};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::{fs, io};

/// It lists what was written, each file with its digest, so that a later run replaces nothing that the user has edited.
const RECORD: &str = ".written";

/// The conversions in a plan's folder, which the user may have filled in.
pub(super) fn conversions(folder: &Path) -> Result<Vec<(String, Rc<str>)>, String> {
    let names = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|it| it.file_name().into_string().ok());
    let written = record(folder);
    let files = names
        .filter(|name| name.starts_with("convert_"))
        .map(|name| Ok((super::arguments::read(&folder.join(&name))?, name)));
    let edited =
        files.filter(|file| !matches!(file, Ok((text, name)) if written.get(name) == Some(&digest(text.as_bytes()))));
    edited
        .map(|file| file.map(|(text, name)| (name, text.trim_start_matches('\u{feff}').replace("\r\n", "\n").into())))
        .collect()
}

/// Gives a note that says what it did.
pub(super) fn write(bench: &Bench, decision: &Decision, folder: &Path) -> Result<String, String> {
    let fix = decision.way_through();
    let Some(moment) = decision.moment.as_ref().filter(|it| fix.is_some() || it.outcome.result.passed()) else {
        return Ok("no plan is written, since no way through that keeps the rows is known".into());
    };
    let (module, base) = (&decision.module, patch::base(&decision.module));
    let between = |before: &Source, after: &Source| patch::unified(&patch::changes(module, before, after), &base);
    let patches = fix.map_or_else(Vec::new, |fix| of_stages(fix, &module.source, between));
    let mut files = BTreeMap::from_iter(patches.iter().flatten().cloned());
    files.extend(rehearsal_of(moment, fix).and_then(|mut scenario| {
        scenario.modules.values_mut().for_each(|module| *module = portable(module));
        Some(("plan.toml".into(), scenario.to_toml().ok()?))
    }));
    let gaps = fix.and_then(|fix| fix.plan.as_ref()).map_or(&[][..], |plan| &plan.gaps);
    let patch_names = Vec::from_iter(patches.iter().map(|patch| patch.as_ref().map(|(name, _)| folder.join(name))));
    files.insert("README.md".into(), runbook::text(bench, decision, moment, &patch_names));
    let own = conversions(folder)?;
    files.extend(
        gaps.iter()
            .filter(|gap| own.iter().all(|(name, _)| *name != gap.file))
            .map(|gap| (gap.file.clone(), gap.text.clone())),
    );
    replace(folder, &files).map_err(|cause| format!("{}: {cause}", folder.display()))?;

    let readme = folder.join("README.md");
    Ok(match gaps.first() {
        Some(gap) => {
            format!("the plan waits for you: fill in {}, and run this again", folder.join(&gap.file).display())
        }
        None if decision.answer.verdict == Forecast::CannotTell => {
            format!("wrote {}, though the verdict is in doubt", readme.display())
        }
        None => format!("wrote the plan: start at {}", readme.display()),
    })
}

/// The recorder builds each module as a package called `module`.
fn portable(module: &Artifact) -> Artifact {
    let mut source = module.to_files();
    let manifest = source.file(Source::MANIFEST).and_then(|text| text.parse::<toml_edit::DocumentMut>().ok());
    if let Some(mut manifest) =
        manifest.filter(|it| it.get("package").is_some_and(|package| package.get("name").is_some()))
    {
        manifest["package"]["name"] = toml_edit::value("module");
        manifest.get_mut("lib").and_then(|lib| lib.as_table_like_mut()?.remove("name"));
        source.files.insert(Source::MANIFEST.into(), manifest.to_string().into());
    }
    source.into()
}

fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}

fn record(folder: &Path) -> BTreeMap<String, String> {
    let listed: BTreeMap<String, String> =
        fs::read(folder.join(RECORD)).ok().and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default();
    listed.into_iter().filter(|(name, _)| Path::new(name).file_name() == Some(name.as_ref())).collect()
}

/// Puts the files in the place of an earlier plan's.
fn replace(folder: &Path, files: &BTreeMap<String, String>) -> io::Result<()> {
    let written = record(folder);
    let is_users =
        |name: &String| fs::read(folder.join(name)).is_ok_and(|bytes| written.get(name) != Some(&digest(&bytes)));
    if let Some(name) = files.keys().find(|name| is_users(name)) {
        return Err(io::Error::other(format!(
            "it holds a {name} that is not as a plan left it: move that, or name a new folder"
        )));
    }
    fs::create_dir_all(folder)?;
    written
        .keys()
        .filter(|name| !is_users(name) && folder.join(name).exists())
        .try_for_each(|name| fs::remove_file(folder.join(name)))?;
    let digests: BTreeMap<_, _> = files.iter().map(|(name, text)| (name, digest(text.as_bytes()))).collect();
    fs::write(folder.join(RECORD), serde_json::to_vec_pretty(&digests)?)?;
    files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))
}
