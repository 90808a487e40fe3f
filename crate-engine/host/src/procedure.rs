//! Calling a procedure, which begins and ends transactions of its own.

use super::clients::Sender;
use super::invoke::Invocation;
use super::turn::{Fault, Result, Turn};
use crate::program::{Callee, Context, Returned};

impl Turn {
    pub fn call_procedure(&mut self, name: &str, args: &str, client: &str) -> Result {
        let (database, sender) = (self.begin()?, Sender::named(client));
        let schema = database.schema().clone();
        let found = schema.procedure(name).filter(|(_, procedure)| !procedure.is_private || sender.is_owner());
        let (position, procedure) = found.ok_or_else(|| Fault::rejected("No such procedure"))?;
        let args = self.arguments(&schema, "procedure", procedure, args)?;
        let invocation = Invocation::of(Callee::Procedure(position), procedure, &args, &sender);
        let caller = self.caller(sender.identity, database.clients.get(client));
        let context =
            Context::for_procedure(schema.clone(), database.store.clone(), database.environment.clone(), caller);
        let (returned, effects) = self.invoke(&database, invocation, context)?;

        // What it has committed stays, however it ends.
        for commit in effects.commits {
            let database = self.begin()?;
            self.transact(database, |turn, database| turn.take_writes(database, commit)).map_err(|fault| {
                fault.reworded(|_, _| Fault::unsupported("a view fails at a commit, and the procedure was not told"))
            })?;
        }
        match (returned?, &procedure.returns) {
            (Returned::Value(value), Some(ty)) => {
                (self.outcome.columns, self.outcome.rows) = (vec!["returned".into()], vec![vec![value.cell(ty)]]);
                Ok(())
            }
            _ => Err(Fault::wrong_return(name)),
        }
    }
}
