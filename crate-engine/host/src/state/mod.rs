//! What a database is made of. Nothing here runs a module's code, and every part is cheap to clone.

mod catalog;
mod clients;
mod database;
mod read_set;
mod subscriptions;
mod system;
mod timers;
mod unrestored;
mod views;

pub(crate) use catalog::Catalog;
pub(crate) use clients::{Client, Sender, Subscribed};
pub(crate) use database::{Database, Module};
pub(crate) use read_set::{ReadSet, Writes};
pub(crate) use system::SystemTable;
pub(crate) use timers::{Timer, Timers};
pub(crate) use views::{Instance, InstanceKey};
