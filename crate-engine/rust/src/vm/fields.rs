//! The fields of a record.

use super::Val;
use std::cell::{Cell, RefCell};
use std::mem::take;
use std::rc::Rc;

/// Every recursive type passes through a record, so this is where a drop's depth is bounded. A boxed list of a million
/// links is dropped 64 links at a time, with the rest put aside until those are gone.
#[derive(Clone, Debug)]
pub struct Fields(Rc<[Val]>);

impl Fields {
    /// A short record is made as an array, which is much quicker than collecting it.
    #[inline(always)]
    pub fn from_fn(count: usize, mut field: impl FnMut(usize) -> Val) -> Fields {
        Fields(match count {
            1 => Rc::new([field(0)]),
            2 => Rc::new([field(0), field(1)]),
            3 => Rc::new([field(0), field(1), field(2)]),
            4 => Rc::new([field(0), field(1), field(2), field(3)]),
            _ => (0..count).map(field).collect(),
        })
    }

    pub(super) fn shared(&self) -> &Rc<[Val]> {
        &self.0
    }

    #[inline(always)]
    pub fn unshared(&mut self) -> Option<&mut [Val]> {
        Rc::get_mut(&mut self.0)
    }

    #[inline(always)]
    pub fn make_mut(&mut self) -> &mut [Val] {
        Rc::make_mut(&mut self.0)
    }
}

impl std::ops::Deref for Fields {
    type Target = [Val];

    #[inline(always)]
    fn deref(&self) -> &[Val] {
        &self.0
    }
}

impl<const N: usize> From<[Val; N]> for Fields {
    #[inline(always)]
    fn from(values: [Val; N]) -> Fields {
        Fields(Rc::new(values))
    }
}

impl From<Vec<Val>> for Fields {
    fn from(values: Vec<Val>) -> Fields {
        Fields(values.into())
    }
}

impl FromIterator<Val> for Fields {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Val>>(values: I) -> Fields {
        Fields(values.into_iter().collect())
    }
}

const MAX_DROP_DEPTH: u32 = 64;

thread_local! {
    static DROP_DEPTH: Cell<u32> = const { Cell::new(0) };
    /// What was too deep to drop on the spot, and how deep inside the outermost value it was.
    static POSTPONED: RefCell<Vec<(Val, u32)>> = const { RefCell::new(Vec::new()) };
    /// How deep the postponed value was that is being dropped now.
    static RESUMED_AT: Cell<u32> = const { Cell::new(0) };
    static DEEPEST_DROP: Cell<u32> = const { Cell::new(0) };
}

/// How deep any drop has gone since the last call of this, rounded down to a multiple of 64.
pub(super) fn take_deepest_drop() -> u32 {
    DEEPEST_DROP.take()
}

impl Drop for Fields {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(fields) = self.unshared() {
            drop_all_nested(fields);
        }
    }
}

#[inline(always)]
fn drop_all_nested(fields: &mut [Val]) {
    for field in fields {
        if matches!(field, Val::Record(..) | Val::List(_) | Val::Window(_) | Val::Cell(_) | Val::Place(_)) {
            drop_nested(take(field));
        }
    }
}

#[inline(never)]
fn drop_nested(value: Val) {
    let depth = DROP_DEPTH.get();
    // While the thread is ending the list may be gone, and then values are dropped on the spot.
    if depth == MAX_DROP_DEPTH {
        let whole_depth = RESUMED_AT.get().saturating_add(depth);
        DEEPEST_DROP.set(DEEPEST_DROP.get().max(whole_depth));
        return POSTPONED.try_with(|postponed| postponed.borrow_mut().push((value, whole_depth))).unwrap_or_default();
    }
    DROP_DEPTH.set(depth + 1);
    drop(value);
    while depth == 0
        && let Ok(Some((value, whole_depth))) = POSTPONED.try_with(|postponed| postponed.borrow_mut().pop())
    {
        RESUMED_AT.set(whole_depth);
        drop(value);
        RESUMED_AT.set(0);
    }
    DROP_DEPTH.set(depth);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_a_million_links_is_dropped_whole() {
        let end = Rc::new(String::new());
        drop((0..1_000_000).fold(Val::Str(end.clone()), |rest, _| Val::record([Val::Int(0), rest])));
        assert_eq!(Rc::strong_count(&end), 1);
    }
}
