//! Iterators. Sources and adapters override `fold`, which keeps its state in locals and so runs fastest; whatever
//! consumes a whole iterator goes through it.

mod adapters;
mod combining;
mod iterator;
mod limiting;
mod range;
mod sources;
mod traits;

pub use self::adapters::*;
pub use self::combining::*;
pub use self::iterator::Iterator;
pub use self::limiting::*;
pub use self::range::Step;
pub use self::sources::*;
pub use self::traits::*;

pub(crate) type SizeHint = (usize, Option<usize>);

pub(crate) fn exactly(len: usize) -> SizeHint {
    (len, Some(len))
}
