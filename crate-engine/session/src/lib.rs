//! The scenario format, and the session that plays and rewinds it.
//!
//! A [`Scenario`] is some modules and a list of [`Step`]s. A [`Session`] plays steps on a server, and keeps each as a
//! [`Moment`]: the step, its outcome, and the whole server before and after it.
//!
//! **Invariant:** a moment depends on the steps up to it, and on nothing else. No step reads a file, a clock or the
//! process's environment, and no moment changes once it is made. So going back is picking an earlier server, a dry run is
//! playing on a clone, and a link that holds the steps holds the database too.
//!
//! This crate knows no language. Here a session has none, so its publish is `Unsupported`:
//!
//! ```
//! use rehearsal_host::{Action, Verdict, program::Languages};
//! use rehearsal_session::{Scenario, Session};
//!
//! let scenario = Scenario::from_toml("steps = [{ budget = 5000 }, { publish = 'v1' }]\nmodules.v1 = '// Rust'")?;
//! let mut session = Session::with_languages(Languages::new([]));
//! let results: Vec<_> = session.play_all(&scenario).map(|moment| moment.outcome.result).collect();
//! assert_eq!(results, [Verdict::Ok, Verdict::Unsupported]);
//!
//! // A dry run leaves no trace, so the timeline is still the scenario.
//! session.dry_run(Action::Budget(1));
//! assert_eq!(session.scenario(), scenario);
//!
//! session.rewind(1);
//! assert_eq!(session.timeline().len(), 1);
//! # Ok::<(), rehearsal_session::ScenarioError>(())
//! ```

mod asserts;
mod duration;
mod exposure;
mod format;
mod marks;
mod session;
mod step;

pub use asserts::{Asserts, Cell, Deliveries, Delivery, Mismatch};
pub use exposure::Exposure;
pub use format::{Files, FoundModule, Scenario, ScenarioError};
pub use marks::Marks;
pub use session::{Moment, Session};
pub use step::Step;
