use std::cell::{Cell, RefCell};
use std::error::Error;
use std::fmt::{self, Display};
use std::ops::{Add, Deref, Index, IndexMut, Neg};
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{LazyLock, Mutex, OnceLock};

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Point {
    x: i32,
    y: i32,
}

impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        Point { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Neg for Point {
    type Output = Point;
    fn neg(self) -> Point {
        Point { x: -self.x, y: -self.y }
    }
}

#[derive(Debug)]
struct Grid<T, const N: usize>([[T; N]; N]);

impl<T, const N: usize> Index<Point> for Grid<T, N> {
    type Output = T;
    fn index(&self, at: Point) -> &T {
        &self.0[at.y as usize][at.x as usize]
    }
}

impl<T, const N: usize> IndexMut<Point> for Grid<T, N> {
    fn index_mut(&mut self, at: Point) -> &mut T {
        &mut self.0[at.y as usize][at.x as usize]
    }
}

struct Name(String);

impl Deref for Name {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

trait Shape {
    fn area(&self) -> f64;
    fn grow(&mut self);
    fn describe(&self) -> String {
        format!("area {}", self.area())
    }
}

impl Shape for f64 {
    fn area(&self) -> f64 {
        self * self
    }
    fn grow(&mut self) {
        *self += 1.0;
    }
}

impl Shape for Point {
    fn area(&self) -> f64 {
        f64::from(self.x * self.y)
    }
    fn grow(&mut self) {
        self.x *= 2;
    }
    fn describe(&self) -> String {
        "a box".into()
    }
}

#[derive(Debug)]
enum Tree {
    Leaf,
    Node(Box<Tree>, i32, Box<Tree>),
}

impl Tree {
    fn insert(&mut self, new: i32) {
        match self {
            Tree::Leaf => *self = Tree::Node(Box::new(Tree::Leaf), new, Box::new(Tree::Leaf)),
            Tree::Node(left, key, _) if new < *key => left.insert(new),
            Tree::Node(.., right) => right.insert(new),
        }
    }

    fn keys(&self) -> Box<dyn Iterator<Item = i32> + '_> {
        match self {
            Tree::Leaf => Box::new(std::iter::empty()),
            Tree::Node(left, key, right) => Box::new(left.keys().chain([*key]).chain(right.keys())),
        }
    }
}

#[derive(Debug)]
struct Wrapped(std::num::ParseIntError);

impl Display for Wrapped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("wrapped")
    }
}

impl Error for Wrapped {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&self.0)
    }
}

fn parsed(text: &str) -> Result<u8, Box<dyn Error>> {
    let number = text.parse::<u8>().map_err(Wrapped)?;
    if number == 0 { Err("zero")? } else { Ok(number) }
}

fn counter() -> impl FnMut() -> u32 {
    let mut count = 0;
    move || {
        count += 1;
        count
    }
}

fn classify(items: &[i32]) -> String {
    match items {
        [] => "empty".into(),
        [only @ (0..=9 | -9..0)] => format!("digit {only}"),
        [first, .., last] if first == last => "round".into(),
        [_, rest @ ..] => format!("{rest:?}"),
    }
}

static CALLS: AtomicU32 = AtomicU32::new(0);
static NAMES: Mutex<Vec<&str>> = Mutex::new(Vec::new());
static FIRST: OnceLock<u8> = OnceLock::new();
static SQUARES: LazyLock<Vec<u32>> = LazyLock::new(|| (0..4).map(|n| n * n).collect());
thread_local!(static DEPTH: Cell<u8> = const { Cell::new(1) });

cases! {
    operators: [
        (-(Point { x: 1, y: 2 } + Point { x: 3, ..Default::default() }), Point { x: 1, y: 9 } < Point { x: 2, y: 0 }),
        { let mut grid = Grid([[0u8; 2]; 2]); grid[Point { x: 1, y: 0 }] += 7; (grid[Point::default()], grid) },
        (Name("ada".into()).to_uppercase(), Name("ab".into()).len()),
    ]
    objects: [
        { let mut shapes: Vec<Box<dyn Shape>> = vec![Box::new(1.0), Box::new(Point { x: 1, y: 3 })];
          shapes.iter_mut().for_each(|shape| shape.grow());
          shapes.iter().map(|shape| (shape.area(), shape.describe())).collect::<Vec<_>>() },
        { let mut side = 2.0; let shape: &mut dyn Shape = &mut side; shape.grow(); side },
        { let mut tree = Tree::Leaf; for key in [5, 2, 8, 3] { tree.insert(key) } tree.keys().collect::<Vec<_>>() },
        ["7", "0", "x"].map(|text| parsed(text).map_err(|error| (error.to_string(), error.source().map(ToString::to_string), error.is::<Wrapped>()))),
    ]
    closures: [
        { let (mut a, mut b) = (counter(), counter()); (a(), a(), b()) },
        { let steps: [fn(i32) -> i32; 3] = [|n| n + 1, i32::abs, Neg::neg]; steps.iter().fold(-5, |n, step| step(n)) },
        { let mut seen = vec![]; let mut note = |n| seen.push(n); note(1); note(2); seen },
        { let adders: Vec<Box<dyn Fn(i32) -> i32>> = (1..3).map(|n| Box::new(move |m| n + m) as Box<dyn Fn(i32) -> i32>).collect(); adders[1](10) },
        { let mut point = Point::default(); let mut right = || point.x += 1; point.y = 5; right(); point },
    ]
    patterns: [
        [&[][..], &[-3], &[4, 0, 4], &[10, 11]].map(classify),
        { let (mut a, mut b) = (0, 1); for _ in 0..9 { (a, b) = (b, a + b) } a },
        'outer: { for n in 1.. { if let Some(m) = 50u8.checked_mul(n) && m > 120 { break 'outer n } } 0 },
        { let mut pair = (Some(1), [2, 3]); if let (Some(a), [_, b]) = &mut pair { std::mem::swap(a, b) } pair },
    ]
    sharing: [
        { let shared = Rc::new(RefCell::new(vec![1])); let other = Rc::clone(&shared); other.borrow_mut().push(2); shared },
        { let cell = RefCell::new(1); let held = cell.borrow(); let refused = cell.try_borrow_mut().is_err(); drop(held); (refused, cell.try_borrow_mut().is_ok()) },
        { let cell = Cell::new(1); let copy = cell.clone(); cell.set(2); (cell, copy) },
        (CALLS.fetch_add(2, Ordering::Relaxed), CALLS.load(Ordering::SeqCst), SQUARES[3], DEPTH.replace(4), DEPTH.get()),
        { NAMES.lock().unwrap().push("a"); NAMES.lock().unwrap().push("b"); NAMES.lock().unwrap().concat() },
        (FIRST.get().copied(), *FIRST.get_or_init(|| 1), FIRST.set(2)),
    ]
}
