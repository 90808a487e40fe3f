//! Rehearsal in a browser: the page, and the worker that holds its engine.
//!
//! Two programs are built from this crate, and each links only its own half.
//!
//! - `worker` is [`worker`]: the engine, behind the messages of [`protocol`].
//! - `app` is [`ui`]: a view of the [`model`], which holds the user's work and decides what to ask the worker next.
//!
//! **Invariant:** all work is in the model. The worker holds nothing that the page cannot send again, so it can be ended
//! at any moment, and an edit drops each answer that it outdates, so no verdict is about an earlier text.
//!
//! Neither the model nor the worker's service needs a browser. Here is one keystroke's way to its verdict:
//!
//! ```
//! use rehearsal_engine::host::Verdict;
//! use rehearsal_web::model::{Command, Message, Model, Workspace};
//! use rehearsal_web::{protocol::Reply, worker::Service};
//!
//! let table = |columns| format!("#[spacetimedb::table(accessor = item)] pub struct Item {{ {columns} }}");
//! let mut model = Model::new(Workspace::deployed("Items".into(), table("id: u32").as_str().into()));
//! model.update(Message::Type { file: "lib.rs".into(), text: table("id: u32, price: u32").into() }, 0.0);
//! assert!(model.forecast().is_none(), "the bar says Checking…");
//!
//! // The model asks for the timeline to be played, and then for a dry run of the draft.
//! let mut worker = Service::new(|_progress| {});
//! while let Some(command) = model.next_command(0.0) {
//!     let reply = match command {
//!         Command::Start => Reply::Ready,
//!         Command::Send(request) => worker.answer(request),
//!     };
//!     model.update(Message::Reply(reply), 0.0);
//! }
//! let forecast = model.forecast().unwrap();
//! assert_eq!(forecast.outcome.result, Verdict::AutoMigrateError);
//! assert_eq!(forecast.diagnoses[0].code, "column-needs-default");
//! ```

use rehearsal_heap as _;

pub mod errand;
pub mod examples;
pub mod model;
pub mod protocol;
pub mod script;
mod sorted;
mod summary;
pub mod ui;
mod wire;
mod wording;
pub mod worker;
