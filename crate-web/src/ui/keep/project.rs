//! Opens a folder or a zip: its module, with what `spacetime.json` says of that, or one of its scenarios or snapshots.

use super::open::Opened;
use super::snapshot::{self, snapshots_in};
use crate::errand::{FindModule, ReadScenarioIn, Reading, ScenarioRequest};
use crate::model::{Arrival, Draft, Message, Work, Workspace};
use crate::ui::browser::Files;
use crate::ui::controls::button;
use crate::ui::icon::Icon;
use crate::ui::task::Task;
use crate::ui::text::{hint, prose};
use crate::ui::{Ui, with};
use crate::wording::count;
use rehearsal_engine::program::Source;
use rehearsal_engine::project::{Search, Tree, paths};
use std::collections::{BTreeMap, BTreeSet};
use yew::prelude::*;

/// How many TOML files are looked into, to see whether they are scenarios.
const MAX_SCENARIOS: usize = 40;

pub(super) struct Project {
    files: Files,
    content: Content,
    scenarios: Vec<String>,
}

enum Content {
    Module(Module),
    Several(Vec<String>),
    NoModule,
}

#[derive(Default)]
struct Module {
    name: String,
    source: Source,
    features: BTreeSet<String>,
    env: BTreeMap<String, String>,
}

/// `chosen` is the user's answer, where there are several modules.
pub(super) async fn open(ui: Ui, files: Files, chosen: Option<String>) -> Result<Opened, String> {
    let name = chosen.clone().unwrap_or_else(|| files.name());
    let scenarios = if chosen.is_none() { scenarios_in(&files).await } else { Vec::new() };
    let mut tree = Tree { paths: files.paths(), chosen, ..Tree::default() };
    let content = loop {
        match ui.ask(FindModule(tree.clone())).await? {
            Search::Needs(paths) => supply(&mut tree, &files, paths).await?,
            Search::Found { sources, mut source, features, env } => {
                // A search leaves out the bytes of a binary that `spacetime.json` names.
                if source.binary_file().is_some() {
                    let text = files.read(vec![paths::parent(&sources).into()]).await?.pop().flatten();
                    source.files.values_mut().for_each(|file| *file = text.as_deref().unwrap_or_default().into());
                }
                break Content::Module(Module { name, source, features, env });
            }
            Search::Several(names) => break Content::Several(names),
            Search::Invalid(cause) => return Err(format!("{name}: {cause}.")),
            Search::Nothing if !scenarios.is_empty() => break Content::NoModule,
            Search::Nothing => match &snapshots_in(&files)[..] {
                [] => return Err(format!("{name} has no module: there is no src/lib.rs or src/index.ts in it.")),
                [only] => return snapshot::read(ui, files, only.clone()).await,
                _ => break Content::NoModule,
            },
        }
    };
    Ok(Opened::Project(Project { files, content, scenarios }))
}

async fn supply(tree: &mut Tree, files: &Files, paths: Vec<String>) -> Result<(), String> {
    tree.texts.extend(paths.iter().cloned().zip(files.read(paths.clone()).await?));
    Ok(())
}

/// A file that cannot be read is no scenario, and must not keep the module from opening.
async fn scenarios_in(files: &Files) -> Vec<String> {
    let is_candidate = |path: &String| {
        path.ends_with(".toml") && paths::file_name(path) != Source::MANIFEST && !path.split('/').any(Tree::skips)
    };
    let candidates: Vec<_> = files.paths().into_iter().filter(is_candidate).take(MAX_SCENARIOS).collect();
    let texts = files.read(candidates.clone()).await.unwrap_or_default();
    let is_scenario = |text: &String| text.contains("steps") && text.contains("modules");
    candidates.into_iter().zip(texts).filter_map(|(path, text)| text.filter(is_scenario).map(|_| path)).collect()
}

async fn play(ui: Ui, files: Files, path: String) -> Result<Opened, String> {
    let mut request = ScenarioRequest { path, tree: Tree { paths: files.paths(), ..Tree::default() } };
    loop {
        match ui.ask(ReadScenarioIn(request.clone())).await.map_err(|cause| format!("{}: {cause}", request.path))? {
            Reading::Needs(paths) => supply(&mut request.tree, &files, paths).await?,
            Reading::Done(scenario) => {
                ui.send(Message::Resume(Work::received(scenario, false).into(), Arrival::default().into()));
                return Ok(Opened::Done);
            }
        }
    }
}

impl Project {
    pub async fn of_one_file(files: Files) -> Result<Self, String> {
        let ending = |root: &&str| files.name().to_lowercase().ends_with(&root[root.len() - ".ts".len()..]);
        let root = [Source::SCRIPT_ROOT, Source::BUNDLE].into_iter().find(ending).unwrap_or(Source::ROOT);
        let module = Module {
            name: files.name(),
            source: Source::from_iter([(root, files.text().await?)]),
            ..Module::default()
        };
        Ok(Self { files, content: Content::Module(module), scenarios: Vec::new() })
    }

    pub async fn of_binary(files: Files) -> Result<Self, String> {
        let source = Source::from_iter([(files.name(), files.text().await?)]);
        let module = Module { name: files.name(), source, ..Module::default() };
        Ok(Self { files, content: Content::Module(module), scenarios: Vec::new() })
    }

    pub fn view(&self, ui: &Ui, task: &Task<Opened>, on_close: &Callback<()>) -> Html {
        let files = &self.files;
        let module = |name: &String| {
            button(
                name,
                with!(ui, files, name, task => move |_| task.run(open(ui.clone(), files.clone(), Some(name.clone()))))
                    .into(),
            )
        };
        let scenario = |path: &String| {
            button(
                path,
                with!(ui, files, path, task => move |_| task.run(play(ui.clone(), files.clone(), path.clone()))).into(),
            )
        };
        let snapshots = snapshots_in(files);
        let snapshot = |folder: &String| {
            let read = with!(ui, files, folder => move || snapshot::read(ui.clone(), files.clone(), folder.clone()));
            button(folder, with!(task => move |_| task.run(read())).into())
        };
        let content = match &self.content {
            Content::Module(module) => module.roles(ui, on_close),
            Content::Several(names) => html! {
                <><p>{format!("{} has several modules. Which one?", files.name())}</p><div class="row">{for names.iter().map(module)}</div></>
            },
            Content::NoModule => Html::default(),
        };
        html! {
            <>
                {content}
                if !self.scenarios.is_empty() {
                    <p>{format!("You can play a scenario of {}.", files.name())}</p>
                    <div class="row">{for self.scenarios.iter().map(scenario)}</div>
                }
                if !snapshots.is_empty() {
                    <p>{format!("You can start from a snapshot in {}.", files.name())}</p>
                    <div class="row">{for snapshots.iter().map(snapshot)}</div>
                }
            </>
        }
    }
}

impl Module {
    fn roles(&self, ui: &Ui, on_close: &Callback<()>) -> Html {
        let Self { name, source, features, env } = self;
        let role = |label: &str, effect: &str, messages: Vec<Message>| {
            let onclick = with!(ui, on_close => move |_| {
                messages.iter().for_each(|message| ui.send(message.clone()));
                on_close.emit(());
            });
            html! {
                <button class="example card" {onclick}>
                    <span class="grow"><strong>{label}</strong><small>{effect}</small></span>{Icon::Arrow.view()}
                </button>
            }
        };
        let take =
            |draft: &mut Draft| (draft.source, draft.publish.build.features) = (source.clone(), features.clone());
        let mut next = vec![Message::Replace(ui.revised(take), format!("Opened {name}."))];
        next.extend((!env.is_empty()).then(|| Message::LoadEnv(env.clone())));
        let mut first = Draft::default();
        take(&mut first);
        first.publish.env.clone_from(env);
        let deployed = vec![Message::Open(Workspace::deployed_by(name.clone(), first).into())];

        let features = features.iter().map(|feature| format!("the feature `{feature}`"));
        let given: Vec<_> = features.chain(env.keys().map(|key| format!("the value of `{key}`"))).collect();
        let kind = match source.binary_file() {
            Some(_) => "a compiled module".into(),
            None => format!("a module of {}", count(source.files.len() as u64, "file")),
        };
        html! {
            <>
                <p>{prose(&format!("`{name}` is {kind}. Which version is it?"))}</p>
                if !given.is_empty() { {hint(&format!("From `spacetime.json` it gets {}.", given.join(", ")))} }
                {role("The deployed one", "Start a new database with it. Then add rows, and open or write the next version.", deployed)}
                {role("The next one", "Put it in the editor, to be published over the present database.", next)}
            </>
        }
    }
}
