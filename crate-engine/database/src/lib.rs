//! A SpacetimeDB database without its module's code: values, schemas, the store, migration, SQL, and rows on their
//! way in and out. It runs no function, and knows of no client and no clock. Those are the host's.
//!
//! # Invariant
//!
//! A [`Store`](store::Store) is a value. A clone costs the same at any size, and no write to one is seen in the other.
//! So nothing here rolls back: an operation that fails may leave its store half changed, and the caller drops it.
//!
//! An error's `Display` gives the server's message, and its fields give the cause. Where the server's answer cannot be
//! told, the error says so, as [`Unknown`](migrate::Unknown) does.
//!
//! # Example
//!
//! Dropping a table always has a plan, since a plan looks only at schemas. It is the step that looks at the rows.
//!
//! ```
//! use rehearsal_database::migrate::{Failure, Plan};
//! use rehearsal_database::schema::{ColumnDeclaration, Declarations, TableDeclaration};
//! use rehearsal_database::store::Store;
//! use rehearsal_database::value::{Type, Value};
//! use std::rc::Rc;
//!
//! let columns = vec![ColumnDeclaration::new("text", Type::String)];
//! let table = TableDeclaration { accessor: "draftNote".into(), columns, ..Default::default() };
//! let old = Rc::new(Declarations { tables: vec![table], ..Default::default() }.validate().unwrap());
//! let new = Rc::new(Declarations::default().validate().unwrap());
//!
//! // Validation has given the table its canonical name.
//! let plan = Plan::between(&old, &new).unwrap();
//! assert_eq!(plan.steps[0].to_string(), "RemoveTable draft_note");
//!
//! let mut empty = Store::new(&old);
//! let mut filled = empty.clone();
//! filled.table_mut(0).unwrap().insert([Value::string("hello")].into()).unwrap();
//!
//! let drop_table = |store| plan.run(&plan.steps[0], store, std::iter::empty());
//! assert!(matches!(drop_table(&mut filled), Err(Failure::TableNotEmpty { row_count: 1, .. })));
//! assert!(drop_table(&mut empty).is_ok());
//! ```

pub mod data;
pub mod migrate;
mod random;
pub mod schema;
pub mod sql;
pub mod store;
pub mod value;
