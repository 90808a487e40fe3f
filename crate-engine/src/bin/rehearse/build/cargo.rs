//! Runs cargo and `wasm-opt`, and tells a module's own errors from those of the machine.

use rehearsal_engine::program::{BuildMessage, BuildOptions};
use rehearsal_engine::value::Location;
use serde::Deserialize;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";
/// Cargo says these of a manifest that no machine could build, unless it is offline and so knows too few crates.
const MANIFEST_ERRORS: [&str; 3] =
    ["failed to select a version", "no matching package", "does not contain this feature"];
/// The machine that publishes may well have a variable that this one lacks.
const UNSET_VARIABLE: &str = "not defined at compile time";

pub(super) struct Cargo<'a> {
    pub options: &'a BuildOptions,
    pub hidden: Option<&'a str>,
    pub is_debug: bool,
    pub target: PathBuf,
}

pub(super) struct Compiled {
    pub binary: Result<Rc<[u8]>, Vec<BuildMessage>>,
    /// The module's `src/`, from the root of its workspace.
    pub folder: String,
}

/// One line of cargo's JSON.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    target: Target,
    filenames: Vec<PathBuf>,
    message: Option<Diagnostic>,
}

#[derive(Default, Deserialize)]
struct Target {
    name: String,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    is_primary: bool,
    line_start: u32,
    line_end: u32,
    column_start: u32,
    column_end: u32,
}

impl Cargo<'_> {
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        self.hidden.into_iter().for_each(|name| _ = command.env_remove(name));
        command
    }

    fn output(&self, folder: &Path, program: &str, arguments: &[&str]) -> Option<String> {
        let output = self.command(program).current_dir(folder).args(arguments).stdin(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// All that decides the binary, besides the project's files. Fails if there is no toolchain for a module here.
    pub fn settings(&self, module: &Path) -> Result<String, String> {
        let compiler = self
            .output(module, "rustc", &["--version"])
            .filter(|_| self.output(module, "cargo", &["--version"]).is_some());
        let compiler = compiler.ok_or_else(|| match self.output(&env::temp_dir(), "rustup", &["--version"]) {
            Some(_) => "the Rust that the project asks for is not installed",
            None => "Rust is not installed",
        })?;
        if !self
            .output(module, "rustc", &["--print", "target-libdir", "--target", TARGET])
            .is_some_and(|it| Path::new(&it).is_dir())
        {
            return Err(format!("Rust has no target {TARGET}: add it with `rustup target add {TARGET}`"));
        }
        let is_setting = |name: &str| name.ends_with("RUSTFLAGS") || name.starts_with("CARGO_PROFILE_");
        let mut variables = Vec::from_iter(env::vars_os().filter(|(name, _)| is_setting(&name.to_string_lossy())));
        variables.sort();
        let optimizer = self.output(module, "wasm-opt", &["--version"]);
        Ok(format!("{compiler} {optimizer:?} {variables:?} {:?} {}", self.options, self.is_debug))
    }

    pub fn build(&self, module: &Path, progress: &dyn Fn(&str)) -> Result<Compiled, String> {
        let root = self
            .output(module, "cargo", &["locate-project", "--workspace", "--message-format=plain"])
            .map(PathBuf::from);
        let inside = root.and_then(|root| Some(module.strip_prefix(root.parent()?).ok()?.join("src/")));
        let folder = inside.map_or("src/".into(), |it| it.to_string_lossy().replace('\\', "/"));
        let binary = match self.run(module, &folder, &[], progress) {
            // The machine that publishes may have a newer compiler, and the older one nearly always does as well.
            // Its errors count only where they are in the module, and are not about what a newer Rust has.
            Err(complaint) if complaint.contains("requires rustc") => {
                let retried = self.run(module, &folder, &["--ignore-rust-version"], progress);
                let is_own = |error: &BuildMessage| error.at.is_some() && !error.message.contains("unstable");
                let is_sure = |built: &Result<_, Vec<_>>| built.as_ref().err().is_none_or(|it| it.iter().all(is_own));
                retried.ok().filter(is_sure).ok_or("it needs a newer Rust than this machine has")?
            }
            other => other.map_err(|complaint| format!("cargo says: {}", gist(&complaint)))?,
        };
        let binary = match binary {
            Ok(path) => Ok(self.optimize(&path)?),
            Err(errors) => Err(errors),
        };
        Ok(Compiled { binary, folder })
    }

    /// The binary's path, or the module's errors. The outer error is what cargo said of anything else.
    fn run(
        &self,
        module: &Path,
        folder: &str,
        more: &[&str],
        progress: &dyn Fn(&str),
    ) -> Result<Result<PathBuf, Vec<BuildMessage>>, String> {
        let log = self.target.with_extension("log");
        let mut command = self.command("cargo");
        command.current_dir(module).envs(&self.options.env).env("CARGO_TARGET_DIR", &self.target);
        command.args([
            "build",
            "--config=net.git-fetch-with-cli=true",
            "--message-format=json",
            "--color=never",
            "--target",
            TARGET,
        ]);
        command.args((!self.is_debug).then_some("--release")).args(more);
        command.args(self.options.features.iter().map(|feature| format!("--features={feature}")));
        let complaints = fs::File::create(&log).map_err(|cause| cause.to_string())?;
        let mut cargo = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(complaints)
            .spawn()
            .map_err(|it| it.to_string())?;

        let (mut binary, mut errors) = (None, Vec::new());
        let lines = cargo.stdout.take().into_iter().flat_map(|out| BufReader::new(out).lines().map_while(Result::ok));
        for Event { target, filenames, message } in lines.filter_map(|line| serde_json::from_str(&line).ok()) {
            if !filenames.is_empty() {
                progress(&format!("compiled {}", target.name));
            }
            binary = filenames.into_iter().find(|path| path.extension().is_some_and(|it| it == "wasm")).or(binary);
            errors.extend(
                message.filter(|it| it.level == "error" && !it.spans.is_empty()).map(|it| it.in_module(folder)),
            );
        }
        let is_built = cargo.wait().map_err(|cause| cause.to_string())?.success();
        let complaint = fs::read_to_string(log).unwrap_or_default();
        let is_manifest = MANIFEST_ERRORS.iter().any(|it| complaint.contains(it)) && !complaint.contains("offline");
        match errors.iter().find(|error| error.message.contains(UNSET_VARIABLE)) {
            _ if is_built => {
                Ok(binary
                    .ok_or_else(|| vec![BuildMessage::new("the crate is no `cdylib`, so there is no binary", None)]))
            }
            Some(unset) => Err(unset.message.clone()),
            None if !errors.is_empty() => Ok(Err(errors)),
            None if is_manifest => Ok(Err(vec![BuildMessage::new(gist(&complaint), None)])),
            None => Err(complaint),
        }
    }

    /// `spacetime` publishes the compiler's own binary if `wasm-opt` is missing, or fails.
    fn optimize(&self, binary: &Path) -> Result<Rc<[u8]>, String> {
        let optimized = binary.with_extension("opt.wasm");
        let mut command = self.command("wasm-opt");
        command.args(["-all", "-g", "-O2"]).arg(binary).arg("-o").arg(&optimized);
        let is_optimized = !self.is_debug && command.output().is_ok_and(|output| output.status.success());
        fs::read(if is_optimized { &optimized } else { binary }).map(Into::into).map_err(|cause| cause.to_string())
    }
}

/// Cargo's first error, without its causes, which may spell a registry's address and credentials.
fn gist(complaint: &str) -> &str {
    complaint.lines().find_map(|line| line.strip_prefix("error: ")).unwrap_or(complaint.trim())
}

impl Diagnostic {
    fn in_module(self, folder: &str) -> BuildMessage {
        let at = self.spans.iter().filter(|span| span.is_primary).find_map(|span| {
            let file = span.file_name.replace('\\', "/").strip_prefix(folder)?.into();
            let [column, end_column] = [span.column_start, span.column_end].map(|it| it.saturating_sub(1));
            Some(Location { file, line: span.line_start, column, end_line: span.line_end, end_column })
        });
        BuildMessage::new(self.message, at)
    }
}
