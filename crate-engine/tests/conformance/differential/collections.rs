use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

fn counts() -> HashMap<String, u32> {
    let mut counts = HashMap::new();
    for word in "a b a c b a".split(' ') {
        *counts.entry(word.to_string()).or_insert(0) += 1;
    }
    counts
}

/// Long enough to need several leaves, and filled out of order.
fn squares() -> BTreeMap<u32, u32> {
    let mut squares = BTreeMap::new();
    for n in (0..1000).map(|n| n * 7 % 1000) {
        squares.insert(n, n * n);
    }
    squares
}

cases! {
    hash_maps: [
        (sorted(counts()), counts()["a"], counts().get("z"), counts().contains_key("b"), counts() == counts()),
        { let mut map = counts(); (map.remove("a"), map.insert("b".into(), 9), map.get("c").copied(), sorted(map.into_values())) },
        { let mut map = counts(); map.retain(|_, n| *n > 1); map.values_mut().for_each(|n| *n *= 2); sorted(map.drain()) },
        { let mut map = counts(); if let Entry::Occupied(entry) = map.entry("a".into()) { entry.remove(); } sorted(map.into_keys()) },
        { let mut map: HashMap<(u8, bool), Vec<u8>> = HashMap::new(); for n in 0..6 { map.entry((n % 2, n > 2)).or_default().push(n) } sorted(map) },
        { let mut map = HashMap::from([(1, 1)]); for key in [1, 2] { map.entry(key).and_modify(|n| *n += 5).or_insert_with(|| 0); } sorted(map) },
        { let mut map = BTreeMap::new(); for n in 0..3000u32 { *map.entry(n * 7 % 701).or_insert(1) += n; } (map.len(), map[&0], map[&700], map.values().sum::<u32>()) },
        { let (mut map, mut made) = (BTreeMap::new(), 0); for key in ["b", "a", "b"] { map.entry(key).or_insert_with(|| { made += 1; vec![made] }).push(9) } (map, made) },
        { let mut map: BTreeMap<u8, HashMap<u8, f32>> = BTreeMap::new(); for n in 0..5 { *map.entry(n % 2).or_default().entry(1).or_insert(0.5) *= 2.0 } (map[&0][&1], map[&1][&1]) },
    ]
    ordered_maps: [
        (squares().len(), squares().range(254..258).collect::<Vec<_>>(), squares().range(..=600).next_back()),
        { let mut map = squares(); (map.pop_first(), map.pop_last(), map.split_off(&3).len(), map) },
        { let mut map = squares(); map.retain(|key, _| key % 400 == 0); for (_, n) in &mut map { *n += 1 } map },
        { let mut map = squares(); for key in 1..999 { map.remove(&key); } (map.last_key_value().map(|(key, _)| *key), map) },
        BTreeMap::from([("b", 1), ("a", 2), ("b", 3)]).iter().rev().collect::<Vec<_>>(),
    ]
    sets: [
        { let (a, b) = (BTreeSet::from([1, 2, 3]), BTreeSet::from([3, 4])); (&a | &b, &a & &b, &a - &b, &a ^ &b, a.is_subset(&b)) },
        { let mut set: HashSet<char> = "hello".chars().collect(); (set.insert('h'), set.remove(&'e'), set.contains(&'l'), sorted(set)) },
        { let (a, b) = (HashSet::from(["x", "y"]), HashSet::from(["y"])); (sorted(a.difference(&b).copied()), a.is_superset(&b), a.is_disjoint(&b)) },
        BTreeSet::from_iter(0..10).range(7..).collect::<Vec<_>>(),
    ]
    queues: [
        { let mut queue = VecDeque::from([2, 3]); queue.push_front(1); queue.push_back(4); queue.rotate_left(1); (queue.pop_front(), queue[0], queue) },
        { let mut queue: VecDeque<u32> = (0..300).collect(); while queue.len() > 2 { queue.pop_front(); } queue.extend([7]); Vec::from(queue) },
        { let mut heap = BinaryHeap::from([3, 9, 1]); heap.push(5); (heap.pop(), heap.peek().copied(), heap.clone().into_sorted_vec(), heap) },
        { let mut heap: BinaryHeap<_> = [(2, 'b'), (1, 'a')].map(Reverse).into(); (heap.pop(), heap.len()) },
        { let mut heap = BinaryHeap::from([3, 9, 5]); if let Some(top) = heap.peek() { heap.push(top - 1) } heap.into_vec() },
    ]
}
