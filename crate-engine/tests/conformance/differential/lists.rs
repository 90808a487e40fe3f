use std::cmp::Reverse;

const PRIMES: [i32; 6] = [7, 2, 11, 3, 2, 5];

fn edited(change: impl FnOnce(&mut Vec<i32>)) -> Vec<i32> {
    let mut list = PRIMES.to_vec();
    change(&mut list);
    list
}

fn all<I: Iterator>(items: I) -> Vec<I::Item> {
    items.collect()
}

/// Enough of them to be merged, with ties in each field.
fn pairs(change: impl FnOnce(&mut Vec<(u8, String)>)) -> Vec<(u8, String)> {
    let mut list = (0..30u8).map(|n| (n * 7 % 5, format!("{}", n % 11))).collect();
    change(&mut list);
    list
}

cases! {
    slices: [
        (PRIMES.first(), PRIMES.last(), PRIMES.get(9), PRIMES.get(1..3), PRIMES.split_at(2), PRIMES.split_first()),
        (all(PRIMES.windows(5)), all(PRIMES.chunks(4)), all(PRIMES.chunks_exact(4)), all(PRIMES.rchunks(4))),
        (all(PRIMES.split(|n| *n == 2)), all(PRIMES.chunk_by(|a, b| a > b)), PRIMES.as_chunks::<4>()),
        (PRIMES.contains(&3), PRIMES.starts_with(&[7]), PRIMES.is_sorted(), [[1, 2], [3, 4]].concat(), [1, 2].repeat(2)),
        ([1, 3, 5].binary_search(&4), [1, 3, 5].partition_point(|n| *n < 4), [1, 2] < [1, 3], PRIMES[1..] == [2, 11, 3, 2, 5]),
        (PRIMES.map(|n| n * 2), std::array::from_fn::<u8, 3, _>(|at| at as u8), <[i32; 2]>::try_from(&PRIMES[..2]).ok()),
    ]
    editing: [
        edited(|list| list.retain(|n| n % 2 == 1)),
        edited(|list| { list.sort(); list.dedup() }),
        edited(|list| list.sort_by_key(|n| Reverse(n % 3))),
        edited(|list| list.sort_unstable_by(|a, b| b.cmp(a))),
        pairs(|list| list.sort_by(|a, b| a.0.cmp(&b.0))),
        pairs(|list| list.sort_by(|a, b| b.0.cmp(&a.0))),
        pairs(|list| list.sort_by(|a, b| b.1.cmp(&a.1))),
        edited(|list| { let n = list.swap_remove(1) + list.remove(0); list.insert(2, n) }),
        edited(|list| { let drained = all(list.drain(1..3)); list.extend(&drained) }),
        edited(|list| { list.splice(..2, [0, 0, 0]); }),
        edited(|list| { let mut tail = list.split_off(4); tail.append(list); *list = tail }),
        edited(|list| { list.rotate_right(2); list[..3].reverse(); list.swap(0, 5) }),
        edited(|list| { list.resize(8, 0); list[6..].fill(9); list.copy_within(..2, 3) }),
        edited(|list| { let (head, tail) = list.split_at_mut(3); head.swap_with_slice(tail) }),
        edited(|list| list.chunks_mut(2).for_each(|pair| pair[0] += pair[1])),
        edited(|list| list.iter_mut().rev().enumerate().for_each(|(at, n)| *n *= at as i32)),
        edited(|list| { let even = all(list.extract_if(.., |n| *n % 2 == 0)); list.extend_from_slice(&even) }),
    ]
    adapters: [
        all(PRIMES.iter().copied().filter(|n| *n > 2).map(|n| n * n).rev().skip(1).take(2)),
        all(PRIMES.iter().zip("abc".chars()).chain([(&0, 'z')]).enumerate()),
        (all((0..20).step_by(6).rev()), all((1..=4).flat_map(|n| 0..n)), all([Some(1), None].into_iter().flatten())),
        (all(PRIMES.iter().take_while(|n| **n < 10)), all(PRIMES.iter().skip_while(|n| **n < 10))),
        all(PRIMES.iter().scan(0, |sum, n| { *sum += n; (*sum < 25).then_some(*sum) })),
        (all("12x3".chars().map_while(|c| c.to_digit(10))), all([1, 2].iter().cycle().take(5))),
        all(std::iter::successors(Some(1u8), |n| n.checked_mul(4)).chain(std::iter::repeat_n(0, 2)).chain(std::iter::once(9))),
        { let mut items = PRIMES.iter().peekable(); (items.next_if(|n| **n > 5), items.peek().copied(), items.by_ref().nth(1), items.len()) },
    ]
    consumers: [
        (PRIMES.iter().sum::<i32>(), PRIMES.iter().product::<i32>(), PRIMES.iter().min(), PRIMES.iter().last()),
        (PRIMES.iter().max_by_key(|n| **n % 3), PRIMES.iter().min_by_key(|n| **n % 2), [1.5, 0.5].into_iter().reduce(f64::min)),
        (PRIMES.iter().position(|n| *n == 2), PRIMES.iter().rposition(|n| *n == 2), PRIMES.iter().rfind(|n| **n > 5)),
        (PRIMES.iter().fold(String::new(), |text, n| text + &n.to_string()), PRIMES.iter().try_fold(0i8, |sum, n| sum.checked_add(*n as i8 * 9))),
        PRIMES.iter().partition::<Vec<i32>, _>(|n| **n < 4),
        PRIMES.iter().map(|n| (n / 2, n % 2 == 0)).unzip::<_, _, Vec<_>, Vec<_>>(),
        ("1 2 x".split(' ').map(str::parse::<u8>).collect::<Result<Vec<_>, _>>(), [Some(1), Some(2)].into_iter().sum::<Option<u8>>()),
        (PRIMES.iter().eq(&PRIMES), PRIMES.iter().cmp(&[7, 3]), PRIMES.iter().any(|n| *n > 10), (1..1).all(|_| false)),
    ]
    options: [
        (Some(2).and_then(|n| (n > 1).then_some(n)), None.or(Some(1)), Some(1).xor(Some(2)), Some(1).zip(Some('a')), Some(Some(None::<u8>)).flatten()),
        (Some(3).filter(|n| *n > 3).ok_or("none"), None::<u8>.map_or(9, |n| n), None::<String>.unwrap_or_default(), Some(None::<u8>) > None),
        (Some(Ok::<u8, ()>(1)).transpose(), Some(String::from("a")).as_deref(), None::<u8>.is_none_or(|n| n > 1)),
        { let mut slot = None; *slot.get_or_insert(1) += 1; (slot.replace(5), slot.take_if(|n| *n > 4), slot) },
        (Err::<u8, u8>(1).or_else(|n| if n > 0 { Ok(n) } else { Err(()) }), Ok::<u8, u8>(1).map_err(|n| n + 1).is_ok_and(|n| n == 1)),
    ]
}
