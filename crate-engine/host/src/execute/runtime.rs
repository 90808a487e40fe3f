//! The part of a server that no transaction holds: its limits, its clock and the module's running instances.

use crate::program::{Caller, Instance, Program, Reply, Runner};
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
    /// The database itself, as the sender of a scheduled call.
    pub database: Sender,
    /// Databases and connections are numbered from one counter.
    pub last_id: u128,
    pub instances: Instances,
    /// What the world outside answers to the module's requests.
    pub replies: Rc<Vec<Reply>>,
}

/// They hold the module's statics. A rollback does not undo a change to those, but each snapshot has its own.
#[derive(Clone, Default)]
pub(crate) struct Instances([Option<Rc<dyn Instance>>; 2]);

/// Which instance a call runs on. A view runs on that of the function whose write reached it.
#[derive(Clone, Copy)]
pub(crate) enum Lane {
    Reducers,
    Procedures,
}

impl Instances {
    /// The lane's instance, which is started if there is none, and copied if a snapshot shares it.
    pub fn get(&mut self, lane: Lane, program: &Rc<dyn Program>) -> Option<&mut (dyn Instance + 'static)> {
        let instance = self.0[lane as usize].get_or_insert_with(|| program.clone().instantiate().into());
        if Rc::strong_count(instance) > 1 {
            *instance = instance.duplicate().into();
        }
        Rc::get_mut(instance)
    }

    pub fn discard(&mut self, lane: Lane) {
        self.0[lane as usize] = None;
    }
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
        let (runner, listener, instances, replies) = Default::default();
        let database = Sender::named("database");
        Self { budget, work_cap, runner, listener, clock: START_OF_TIME, database, last_id: 1, instances, replies }
    }

    pub fn take_id(&mut self) -> u128 {
        self.last_id += 1;
        self.last_id
    }

    pub fn caller(&self, sender: U256, connection: Option<&Client>) -> Caller {
        Caller {
            sender,
            connection_id: connection.map(|client| client.connection_id),
            token: connection.map(|client| client.sender.token()),
            timestamp: self.clock,
            database_identity: self.database.identity,
        }
    }
}
