//! Values, schemas, the store, migration, SQL, and rows on their way in and out.

pub mod data;
pub mod migrate;
mod random;
pub mod schema;
pub mod sql;
pub mod store;
pub mod value;
