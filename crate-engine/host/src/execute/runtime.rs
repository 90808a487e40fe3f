//! The part of a server that no transaction holds: its limits, its clock and the module's running instance.

use crate::program::{Caller, Instance, Program, Runner};
use crate::state::{Client, Sender};
use rehearsal_database::value::U256;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// 2026-01-01T00:00:00Z, in microseconds since 1970.
const START_OF_TIME: i64 = 1_767_225_600_000_000;

#[derive(Clone)]
pub(crate) struct Runtime {
    pub budget: u64,
    pub work_cap: u64,
    /// What a `runner` step has put in the place of the program's own.
    pub runner: Option<Runner>,
    pub listener: Option<Listener>,
    pub clock: i64,
    /// Databases and connections are numbered from one counter.
    pub last_id: u128,
    /// It holds the module's statics. A rollback does not undo a change to them, but each snapshot has its own.
    pub instance: Option<Rc<dyn Instance>>,
}

pub(crate) type Listener = Rc<dyn Fn(&Progress)>;

/// A function that is still running, and the fuel that it has spent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub function: String,
    pub fuel: u64,
}

impl Runtime {
    pub fn new(budget: u64, work_cap: u64) -> Self {
        Self { budget, work_cap, runner: None, listener: None, clock: START_OF_TIME, last_id: 1, instance: None }
    }

    pub fn take_id(&mut self) -> u128 {
        self.last_id += 1;
        self.last_id
    }

    /// The running instance, which is started if there is none, and copied if a snapshot shares it.
    pub fn instance_of(&mut self, program: &Rc<dyn Program>) -> Option<&mut (dyn Instance + 'static)> {
        let instance = self.instance.get_or_insert_with(|| program.clone().instantiate().into());
        if Rc::strong_count(instance) > 1 {
            *instance = instance.duplicate().into();
        }
        Rc::get_mut(instance)
    }

    pub fn caller(&self, sender: U256, connection: Option<&Client>) -> Caller {
        Caller {
            sender,
            connection_id: connection.map(|client| client.connection_id),
            token: connection.map(|client| client.sender.token()),
            timestamp: self.clock,
            database_identity: Sender::database().identity,
        }
    }
}
