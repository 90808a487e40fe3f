//! Whether the clients that are deployed will still work. The server only says that they will be disconnected.

mod bindings;
mod queries;

pub use queries::read_queries;

use crate::explain::{Diagnosis, Finding};
use crate::readers::VISITOR;
use rehearsal_database::schema::Schema;
use rehearsal_host::{Action, Publish, Server};
use rehearsal_session::Moment;
use std::rc::Rc;

/// What is known of the deployed clients.
#[derive(Clone, Debug, Default)]
pub struct Clients {
    /// What they subscribe to.
    pub queries: Vec<String>,
    /// The schema that their bindings were generated from, unless that is the deployed one.
    pub schema: Option<Rc<Schema>>,
}

impl Clients {
    /// A warning for each query that stops compiling, and for each thing that the bindings can no longer read or call.
    ///
    /// `deployed` is the server that they work with today. The warnings are about the module, also if its publish fails.
    pub fn harms(&self, deployed: &Server, publish: &Moment) -> Vec<Diagnosis> {
        let Some((old, new)) = self.schema.as_ref().or(deployed.schema()).zip(publish.evidence.schema.as_ref()) else {
            return Vec::new();
        };
        let after = running(publish);
        let broken = self.queries.iter().filter_map(|query| {
            let error = after.subscription_error(VISITOR, query)?;
            let message = match deployed.subscription_error(VISITOR, query) {
                None => format!("The clients' query `{query}` stops compiling."),
                Some(_) => format!("The clients' query `{query}` does not compile, and did not before this publish."),
            };
            Some(Finding::warning("query-breaks", query, message).fact("The server says", error))
        });
        broken.chain(bindings::breaks(old, new)).map(|finding| finding.told()).collect()
    }
}

/// A server that runs the publish's module, on no rows if that is the only way.
fn running(publish: &Moment) -> Server {
    let mut server = publish.after.clone();
    if let (Action::Publish(request), false) = (&publish.step.action, publish.outcome.result.passed()) {
        let keys = publish.evidence.schema.iter().flat_map(|schema| &schema.environment);
        let env =
            keys.map(|key| (key.name.to_string(), key.allowed.iter().flatten().next().cloned().unwrap_or_default()));
        let (module, build, env) = (request.module.clone(), request.build.clone(), env.collect());
        server.play(&Action::Publish(Publish {
            module,
            build,
            env,
            delete_data: true,
            skip_init: true,
            ..Publish::default()
        }));
    }
    server
}
