//! The index of a hash map: from a key's hash to the number of its entry.

use super::{Native, cost};
use crate::vm::{Halt, Machine, Val, VmResult};
use hashbrown::HashTable;
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// The parts of a key that lie deeper or later than this are compared, but not hashed.
const HASHED_DEPTH: u32 = 16;
const HASHED_PARTS: usize = 4_096;
const BYTES_IN_A_PART: usize = 4;

#[derive(Clone, Default)]
struct HashIndex {
    numbers: HashTable<u32>,
    /// Each entry's hash, by its number.
    hashes: Vec<u32>,
}

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "new" => |_, _, _| Ok(Val::Opaque(Rc::new(HashIndex::default()))),
        "push" => |machine, _, args| edit(machine, args, HashIndex::push),
        "swap_remove" => |machine, _, args| edit(machine, args, HashIndex::swap_remove),
        "candidates" => |_, _, args| {
            let index = args[0].as_opaque::<HashIndex>()?;
            Ok(Val::list(index.candidates(args[1].as_i64()? as u32).map(Val::usize)))
        },
        "find" => |machine, _, args| {
            let (index, entries, key) = (args[0].as_opaque::<HashIndex>()?, args[1].as_slice()?, &args[2]);
            let (mut hasher, mut parts_left) = (FxHasher::default(), HASHED_PARTS);
            feed(key, HASHED_DEPTH, &mut parts_left, &mut hasher);
            machine.charge(cost::HASH_LOOKUP + cost::of(HASHED_PARTS - parts_left, cost::HASHED_PART))?;
            let hash = hasher.finish() as u32;
            let has_key = |number: &usize| {
                entries.get(*number).and_then(|entry| entry.fields().first()).is_some_and(|own| own.equals(key))
            };
            Ok(Val::result(index.candidates(hash).find(has_key).map(Val::usize).ok_or(Val::Int(hash.into()))))
        },
        _ => return None,
    })
}

impl HashIndex {
    fn candidates(&self, hash: u32) -> impl Iterator<Item = usize> {
        let numbers = self.numbers.iter_hash(widen(hash)).map(|number| *number as usize);
        numbers.filter(move |number| self.hashes[*number] == hash)
    }

    fn push(&mut self, hash: u32) {
        let number = self.hashes.len() as u32;
        self.hashes.push(hash);
        self.numbers.insert_unique(widen(hash), number, |number| widen(self.hashes[*number as usize]));
    }

    /// Forgets an entry, and gives its number to the last one.
    fn swap_remove(&mut self, number: u32) {
        let (Some(&removed), Some(&last)) = (self.hashes.get(number as usize), self.hashes.last()) else { return };
        if let Ok(entry) = self.numbers.find_entry(widen(removed), |own| *own == number) {
            entry.remove();
        }
        self.hashes.swap_remove(number as usize);
        if let Some(moved) = self.numbers.find_mut(widen(last), |own| *own as usize == self.hashes.len()) {
            *moved = number;
        }
    }
}

/// The table takes a slot from a hash's low bits and a tag from its high bits, so both halves get the hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Copies the index first if a clone of the map shares it.
fn edit(machine: &mut Machine, args: &[Val], change: fn(&mut HashIndex, u32)) -> VmResult<Val> {
    let argument = args[1].as_i64()? as u32;
    machine.with_mut(&args[0], |index| {
        if matches!(index, Val::Opaque(state) if Rc::strong_count(state) > 1) {
            *index = Val::Opaque(Rc::new(index.as_opaque::<HashIndex>()?.clone()));
        }
        let Val::Opaque(state) = index else { return Err(Halt::mismatch("a hash index")) };
        let index = Rc::get_mut(state).and_then(|state| state.downcast_mut());
        change(index.ok_or_else(|| Halt::mismatch("a hash index"))?, argument);
        Ok(Val::Unit)
    })
}

/// Takes one of `parts_left` for each value, and one for each few bytes of text.
fn feed(value: &Val, depth: u32, parts_left: &mut usize, hasher: &mut FxHasher) {
    *parts_left -= 1;
    match value {
        Val::Int(value) => value.hash(hasher),
        Val::U64(value) => value.hash(hasher),
        Val::I128(value) => value.hash(hasher),
        Val::U128(value) => value.hash(hasher),
        Val::Str(text) => {
            let hashed = text.len().min(*parts_left * BYTES_IN_A_PART);
            text.as_bytes()[..hashed].hash(hasher);
            *parts_left -= hashed / BYTES_IN_A_PART;
        }
        Val::Record(variant, _) => variant.hash(hasher),
        _ => hasher.write_u8(1),
    }
    let parts =
        if let Val::List(_) | Val::Window(_) = value { value.as_slice().unwrap_or_default() } else { value.fields() };
    for part in parts {
        if depth == 0 || *parts_left == 0 {
            return;
        }
        feed(part, depth - 1, parts_left, hasher);
    }
}
