use anyhow::{Context, anyhow, bail, ensure};
use hmac::{Hmac, Mac};
use rand::distributions::{Alphanumeric, Distribution, WeightedIndex};
use rand::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256, Sha512};

fn even(text: &str) -> anyhow::Result<u8> {
    ensure!(!text.is_empty());
    let number: u8 = text.parse().context("not a number").with_context(|| format!("reading {text}"))?;
    ensure!(number < 100, "{number} is too large");
    if number % 2 == 1 {
        bail!("{} is odd", number);
    }
    Some(number).filter(|number| *number > 0).context("zero")
}

/// Without the backtrace that `RUST_BACKTRACE` adds here, and never in a module.
fn report(error: anyhow::Error) -> String {
    format!("{error:?}").split("\n\nStack backtrace").take(1).collect()
}

fn signed(key: &[u8]) -> Hmac<Sha256> {
    let mut mac = Hmac::<Sha256>::new_from_slice(key).unwrap();
    mac.update(b"message");
    mac
}

fn seeded() -> StdRng {
    StdRng::seed_from_u64(7)
}

cases! {
    errors: [
        ["", "x", "200", "3", "0", "4"].map(|text| even(text).map_err(|error| format!("{error} | {error:#}"))),
        report(even("x").unwrap_err()),
        report(anyhow!("inner").context("outer")),
        even("x").map_err(|error| (error.root_cause().to_string(), error.is::<std::num::ParseIntError>(), error.chain().count())),
        (anyhow!(String::from("owned")).to_string(), anyhow!(std::fmt::Error).to_string()),
    ]
    digests: [
        (hex::encode([1, 171]), hex::encode_upper("é"), hex::decode("01aB"), hex::decode("0"), hex::decode("0g").map_err(|error| error.to_string())),
        format!("{:x}", Sha256::digest("abc")),
        { let mut hasher = Sha512::new(); hasher.update(b"a"); hasher.update(String::from("bc")); hasher.finalize()[..4].to_vec() },
        { let bytes: [u8; 32] = Sha256::new().chain_update([1u8]).finalize().into(); bytes[0] },
        (hex::encode(signed(b"key").finalize().into_bytes()), hex::encode(signed(&[7; 100]).finalize().into_bytes())),
        (signed(b"key").verify_slice(&signed(b"key").finalize().into_bytes()), signed(b"key").verify_slice(b"no")),
        (blake3::hash(b"abc"), blake3::keyed_hash(&[1; 32], b"abc").to_hex().to_string(), blake3::derive_key("context", b"abc")[0]),
        blake3::Hasher::new().update(b"a").update(b"bc").finalize().to_string(),
    ]
    maps: [
        { let mut map = FxHashMap::default(); map.insert("a", 1); map },
        [1, 1].into_iter().collect::<FxHashSet<u8>>(),
    ]
    random_numbers: [
        { let mut rng = seeded(); (rng.r#gen::<u8>(), rng.r#gen::<u64>(), rng.r#gen::<f64>(), rng.r#gen::<f32>(), rng.r#gen::<bool>()) },
        { let mut rng = seeded(); (rng.gen_range(0..10), rng.gen_range(-5i64..=5), rng.gen_range(0u8..200), rng.gen_range(1.0..2.0), rng.gen_bool(0.5)) },
        { let mut items = [1, 2, 3, 4, 5]; items.shuffle(&mut seeded()); (items, items.choose(&mut seeded()).copied()) },
        [1, 2, 3, 4, 5].choose_multiple(&mut seeded(), 3).collect::<Vec<_>>(),
        (seeded().sample_iter(Alphanumeric).take(6).map(char::from).collect::<String>(), (0..9).choose(&mut seeded())),
        { let (a, b, c) = seeded().r#gen(); (u8::min(a, 200), f32::abs(b), !bool::clone(&c)) },
        WeightedIndex::new([1u32, 5, 2]).unwrap().sample(&mut seeded()),
    ]
}
