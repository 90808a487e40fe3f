//! Runs a compiled module, in whatever language it was written, with the server's exact fuel.
//!
//! Natively it runs on Wasmtime, at the server's version. On wasm32 it runs on the WebAssembly of the browser or of
//! Node, after a [pass](rehearsal_meter) that makes it count its own fuel. All else is written once, for both.
//!
//! # Invariant
//!
//! A module is untrusted. It is linked to the server's 31 functions and to nothing else, and those reach only the
//! call's [`Context`](rehearsal_host::program::Context). Whatever it passes them, the worst that follows is a stop.
//!
//! # Example
//!
//! A module that imports nothing is refused in the server's words.
//!
//! ```
//! use rehearsal_host::program::{Artifact, Languages};
//! use rehearsal_host::{Action, Server};
//!
//! let mut server = Server::new(Languages::only(rehearsal_wasm::Wasm::default()));
//! server.define("v1", Artifact::Binary(b"\0asm\x01\0\0\0"[..].into()));
//! let errors = server.play(&Action::publish("v1")).outcome.errors;
//! assert_eq!(errors, ["unable to determine ABI of module (may be on an spacetime version < 0.8)"]);
//! ```
//!
//! # Layout
//!
//! | part | job |
//! |---|---|
//! | `abi` | The functions that a module imports. |
//! | `machine` | The two runtimes, behind the same two types. |
//! | `link` | What the server checks of imports and exports. |
//! | `load` | From bytes to a program: it starts the module once, and reads its description. |
//! | `image` | An instance as plain data, which is what makes a snapshot cheap. |
//! | `sandbox` | An instance that can be copied. |
//! | `embedding` | The same runtime and functions, for a language whose interpreter is wasm. |
//! | `call` | Each kind of function: its arguments in, and its result out. |
//! | `stack` | Backtraces, and the costliest functions. |

mod abi;
mod call;
pub mod embedding;
mod image;
mod link;
mod load;
mod machine;
mod sandbox;
mod stack;

pub use rehearsal_meter::{Outline, Prepared, Refusal};

use rehearsal_host::program::{Artifact, Build, BuildFailure, BuildOptions, Fingerprint, Language, Unsupported};
use std::cell::RefCell;
use std::collections::VecDeque;

/// Compiling takes up to seconds, and a history goes back and forth between a few binaries.
const BUILDS_KEPT: usize = 8;

/// Checks and rewrites a binary, as [`rehearsal_meter::prepare`] does.
pub type Prepare = fn(&[u8]) -> Result<Prepared, Refusal>;

/// The language of compiled modules.
pub struct Wasm {
    prepare: Prepare,
    /// The latest first.
    builds: RefCell<VecDeque<(Fingerprint, Build)>>,
}

impl Wasm {
    /// The most bytes that a binary may have.
    pub const MAX_BYTES: usize = 64 << 20;

    /// For a shell that keeps the pass out of its own binary, and fetches it when it is first needed.
    pub fn prepared_by(prepare: Prepare) -> Self {
        Self { prepare, builds: RefCell::default() }
    }
}

impl Default for Wasm {
    fn default() -> Self {
        Self::prepared_by(prepare)
    }
}

/// The pass, for the runtime that this target has.
pub fn prepare(binary: &[u8]) -> Result<Prepared, Refusal> {
    rehearsal_meter::prepare(binary, machine::COUNTING)
}

impl Language for Wasm {
    fn accepts(&self, artifact: &Artifact) -> bool {
        matches!(artifact, Artifact::Binary(_))
    }

    fn build(&self, artifact: &Artifact, _: &BuildOptions) -> Build {
        let binary = bytes_of(artifact);
        if binary.len() > Self::MAX_BYTES {
            return unsupported(format!("a binary can have at most {} MiB here", Self::MAX_BYTES >> 20)).into();
        }
        let (fingerprint, mut builds) = (Fingerprint(blake3::hash(binary).into()), self.builds.borrow_mut());
        let kept = builds.iter().position(|(built, _)| *built == fingerprint).and_then(|at| builds.remove(at));
        let build = kept.map_or_else(|| Build::of(load::load(binary, fingerprint, self.prepare)), |(_, build)| build);
        if build.program.is_ok() {
            builds.push_front((fingerprint, build.clone()));
            builds.truncate(BUILDS_KEPT);
        }
        build
    }

    fn is_fixed_text(&self, artifact: &Artifact, text: &str) -> bool {
        text.is_empty() || bytes_of(artifact).windows(text.len()).any(|bytes| bytes == text.as_bytes())
    }
}

fn bytes_of(artifact: &Artifact) -> &[u8] {
    if let Artifact::Binary(bytes) = artifact { bytes } else { &[] }
}

fn unsupported(reason: String) -> BuildFailure {
    BuildFailure::Unsupported(Unsupported { reason, at: None })
}
