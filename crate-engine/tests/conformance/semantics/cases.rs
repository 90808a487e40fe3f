//! Programs that would show it if the machine's values were not Rust's: what is shared, copied, moved or borrowed.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::fmt::{Debug, Write};
use std::rc::Rc;

#[derive(Clone, Debug, Default, PartialEq)]
struct Bag {
    items: Vec<u32>,
    label: String,
    spot: (i32, i32),
}

fn bump(counter: &mut usize) -> usize {
    *counter += 1;
    *counter
}

pub fn operands_keep_their_values() -> impl Debug {
    let mut n = 1;
    let pair = (n, bump(&mut n), n);
    let sum =
        n + {
            n = 10;
            n
        } + n;
    let (mut grid, mut row) = (vec![vec![0; 3]; 3], 0);
    grid[row][bump(&mut row)] = row;
    let mut bag = Bag { spot: (1, 2), ..Bag::default() };
    bag.spot = (bag.spot.1, bag.spot.0);
    bag = Bag { label: format!("{:?}", bag.spot), ..bag };
    let before = n as u64;
    let same = n;
    n += 1;
    (pair, sum, grid, bag, before, same, n)
}

pub fn copies_are_apart() -> impl Debug {
    let mut first = [[1u8; 2]; 2];
    let second = first;
    first[0][1] = 9;
    let mut bag = Bag { items: vec![1], ..Bag::default() };
    let clone = bag.clone();
    bag.items.push(2);
    bag.label.push('x');
    let rounds: Vec<_> = (0..2)
        .map(|n| {
            let mut list = vec![7];
            list[0] += n;
            list
        })
        .collect();
    (first, second, bag, clone, rounds)
}

pub fn moves_leave_the_other_fields() -> impl Debug {
    let mut bag = Bag { items: vec![1, 2], label: "kept".into(), spot: (3, 4) };
    let mut items = bag.items;
    items.push(bag.spot.0 as u32);
    bag.items = items;
    let mut option = Some(bag);
    let seen = match option {
        Some(inner) if inner.items.is_empty() => inner.label,
        Some(ref mut inner) => std::mem::take(&mut inner.label),
        None => String::new(),
    };
    seen
}

pub fn options_nest() -> impl Debug {
    let mut nested: Vec<Option<Option<Box<Option<u8>>>>> =
        vec![None, Some(None), Some(Some(Box::new(None))), Some(Some(Box::new(Some(1))))];
    for option in &mut nested {
        if let Some(inner @ None) = option {
            *inner = Some(Box::new(Some(5)));
        }
    }
    nested.sort();
    let firsts: Vec<_> =
        [None, Some(2)].iter().map(Some).collect::<Vec<_>>().into_iter().map(|it| it.copied()).collect();
    (nested, firsts, Some(()).is_some(), [None::<u8>].into_iter().next(), Some(&mut None::<u8>).is_some())
}

pub fn closures_keep_their_state() -> impl Debug {
    fn counter() -> impl FnMut() -> u32 + Clone {
        let mut count = 0;
        move || {
            count += 1;
            count
        }
    }
    fn extender(mut list: Vec<u8>) -> impl FnOnce() -> Vec<u8> {
        || {
            list.push(1);
            list
        }
    }
    let mut first = counter();
    first();
    let mut second = first.clone();
    let mut total = 0;
    let mut add = |n: u32| [1, 2].iter().for_each(|m| total += n * m);
    add(3);
    add(4);
    let mut boxed: Vec<Box<dyn FnMut() -> u32>> = vec![Box::new(counter()), Box::new(|| 7)];
    let calls: Vec<u32> = (0..4).map(|n| boxed[n % 2]()).collect();
    let pointers: [fn(u8) -> Option<u8>; 3] = [Some, |n| n.checked_sub(9), u8::checked_next_power_of_two];
    (first(), first(), second(), total, calls, extender(vec![0])(), pointers.map(|f| f(5)))
}

trait Animal: Debug {
    fn feed(&mut self, amount: u32);
    fn weight(&self) -> u32;
    fn boast(&self) -> String {
        format!("{self:?} weighs {}", self.weight())
    }
    fn retire(self: Box<Self>) -> u32 {
        self.weight() + 1
    }
}

impl Animal for u32 {
    fn feed(&mut self, amount: u32) {
        *self += amount
    }
    fn weight(&self) -> u32 {
        *self
    }
}

impl Animal for Bag {
    fn feed(&mut self, amount: u32) {
        self.items.push(amount)
    }
    fn weight(&self) -> u32 {
        self.items.iter().sum()
    }
}

pub fn trait_objects_change_their_values() -> impl Debug {
    let (mut number, mut boxed): (u32, Box<dyn Animal>) = (1, Box::new(Bag::default()));
    let shared: Rc<RefCell<Box<dyn Animal>>> = Rc::new(RefCell::new(Box::new(5u32)));
    let mut boasts = Vec::new();
    for animal in [&mut number as &mut dyn Animal, &mut *boxed, shared.clone().borrow_mut().as_mut()] {
        animal.feed(2);
        boasts.push(animal.boast());
    }
    let last = shared.borrow().weight();
    (number, boasts, boxed.retire(), last)
}

pub fn loans_end_when_rust_ends_them() -> impl Debug {
    let cell = RefCell::new(vec![1]);
    let is_free = || cell.try_borrow_mut().is_ok();
    let mut seen = Vec::new();
    let guard = cell.borrow();
    seen.push(is_free());
    drop(guard);
    seen.push(is_free());
    for round in 0..3 {
        let mut list = cell.borrow_mut();
        if round == 1 {
            continue;
        }
        list.push(round);
    }
    let length = cell.borrow().len();
    if cell.borrow().len() == length {
        seen.push(is_free());
    }
    match cell.borrow().first() {
        Some(_) => seen.push(is_free()),
        None => {}
    }
    if let Ok(inner) = cell.try_borrow_mut() {
        drop(inner);
        seen.push(is_free());
    }
    while let Some(last) = {
        let popped = cell.borrow_mut().pop();
        popped
    } {
        seen.push(is_free() && last > 0);
    }
    let (a, b) = (cell.borrow().len(), 2);
    seen.push(is_free() && a < b);
    let _ = cell.borrow_mut();
    seen.push(is_free());
    let _held = cell.borrow();
    seen.push(is_free());
    seen
}

pub fn constants_give_new_cells() -> impl Debug {
    const FRESH: Cell<u8> = Cell::new(0);
    const TABLE: [u32; 4] = {
        let (mut table, mut n) = ([0; 4], 0);
        while n < 4 {
            table[n] = 1 << n;
            n += 1;
        }
        table
    };
    let cells = [FRESH; 2];
    cells[0].set(3);
    let mut table = TABLE;
    table[0] = 9;
    (cells, FRESH, table, TABLE)
}

pub fn borrowed_temporaries_live_long_enough() -> impl Debug {
    struct Holder<'a> {
        list: &'a mut Vec<u8>,
    }
    let list = &mut vec![1];
    list.push(2);
    let holder = Holder { list: &mut vec![3] };
    holder.list.push(4);
    let chosen = if list.len() > 1 { &mut vec![5] } else { &mut vec![6] };
    chosen.push(7);
    let (ref mut left, right) = (vec![8], 9);
    left.push(right);
    format!("{list:?} {:?} {chosen:?} {left:?}", holder.list)
}

pub fn slices_are_windows() -> impl Debug {
    let mut list: Vec<i32> = (0..8).collect();
    let (left, right) = list.split_at_mut(3);
    std::mem::swap(&mut left[0], &mut right[1]);
    right[2..].reverse();
    if let [first, middle @ .., last] = &mut right[1..] {
        middle.iter_mut().for_each(|n| *n *= *first - *last);
    }
    for chunk in list.chunks_mut(3) {
        chunk[0] += chunk.len() as i32;
    }
    let mut tail = &list[1..];
    let mut sums = Vec::new();
    while let [a, b, rest @ ..] = tail {
        sums.push(a + b);
        tail = rest;
    }
    (sums, list)
}

pub fn places_go_deep() -> impl Debug {
    #[derive(Debug)]
    struct Node(u32, Option<Box<Node>>);
    let mut head = None;
    let mut end = &mut head;
    for n in 0..40 {
        end = &mut end.insert(Box::new(Node(n, None))).1;
    }
    let mut cursor = &mut head;
    while let Some(node) = cursor {
        node.0 *= 2;
        cursor = &mut node.1;
    }
    let mut groups: HashMap<u8, BTreeMap<String, Vec<Bag>>> = HashMap::new();
    groups.entry(1).or_default().entry("a".into()).or_default().push(Bag::default());
    write!(groups.get_mut(&1).unwrap().get_mut("a").unwrap()[0].label, "{}", 5).unwrap();
    (head, groups)
}

pub fn loops_reach_the_ends_of_their_types() -> impl Debug {
    let mut seen = Vec::new();
    for n in 254..=u8::MAX {
        seen.push(n as i128)
    }
    for n in u64::MAX - 1..=u64::MAX {
        seen.push(n as i128)
    }
    for n in i64::MAX - 1..=i64::MAX {
        seen.push(n as i128)
    }
    for n in i64::MAX as u64..i64::MAX as u64 + 2 {
        seen.push(n as i128)
    }
    for n in -2i8..-3 {
        seen.push(n as i128)
    }
    let mut end = 3;
    for mut n in 0..end {
        end -= 1;
        n *= 2;
        seen.push(n)
    }
    let found = 'outer: loop {
        for (index, n) in seen.iter().enumerate() {
            if *n > 300 {
                break 'outer index;
            }
        }
    };
    (seen, found, end, 'block: {
        if found > 0 {
            break 'block "early";
        }
        "late"
    })
}

pub fn patterns_try_every_alternative() -> impl Debug {
    let classify = |pair: (i32, i32)| match pair {
        (n, _) | (_, n) if n > 5 => n,
        (n @ (1 | 2), m @ -3..=3) => n * m,
        _ => 0,
    };
    [(9, 1), (1, 7), (2, -3), (3, 3)].map(classify)
}

pub fn floats_may_be_unordered() -> impl Debug {
    let (nan, zero) = (f64::NAN, 0.0f32);
    (nan < 1.0, !(nan >= 1.0), nan != nan, (nan, 1) == (nan, 1), -zero, Some(nan).partial_cmp(&Some(1.0)), 7.5 % -2.0)
}

pub fn branches_coerce_to_the_first() -> impl Debug {
    let (mut long, mut short, mut shortest) = ([1u8; 3], [2u8; 2], [3u8; 1]);
    [0, 1, 2].map(|choice| {
        let chosen = match choice {
            0 => &mut long[..],
            1 => &mut short,
            _ => &mut shortest,
        };
        chosen.len()
    })
}

pub fn a_glob_follows_an_import() -> impl Debug {
    use Bound::*;
    use std::ops::Bound;
    std::vec![Unbounded, Included(1)]
}

macro_rules! which {
    () => {
        "outer"
    };
}

pub fn a_macro_is_the_last_one_before_its_call() -> impl Debug {
    let before = which!();
    macro_rules! which {
        () => {
            "inner"
        };
    }
    (before, which!())
}
