//! Feeds a reader damaged copies of good input, and keeps each that makes it panic, hang or overflow.
//!
//! `cargo run --example fuzz -- sql 600` runs for ten minutes. Each input is first written to `target/fuzz/READER`, so
//! that it is still there after a crash.

mod bytes;
mod mutate;
mod pulls;
mod readers;

use clap::Parser;
use readers::Reader;
use std::collections::BTreeSet;
use std::error::Error;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, process, thread};

const HANG: Duration = Duration::from_secs(60);

#[derive(Parser)]
struct Options {
    reader: Reader,
    seconds: u64,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Options { reader, seconds, seed } = Options::parse();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let samples = reader.samples(&root.join("conformance"))?;
    let mut mutator = mutate::Mutator::new(seed, samples.iter().map(|sample| sample.text.as_str()).collect());
    fs::create_dir_all(root.join("target/fuzz"))?;
    let latest = root.join(format!("target/fuzz/{reader:?}").to_lowercase());

    let (pulse, pulses) = mpsc::channel();
    thread::spawn(move || {
        if std::iter::repeat_with(|| pulses.recv_timeout(HANG)).find_map(Result::err) == Some(RecvTimeoutError::Timeout)
        {
            eprintln!("the latest input hangs");
            process::exit(1);
        }
    });

    let (start, mut runs, mut panics) = (Instant::now(), 0, BTreeSet::new());
    while start.elapsed().as_secs() < seconds {
        let sample = mutator.choose(&samples);
        let input = mutator.damage(&sample.text);
        fs::write(&latest, &input)?;
        if let Err(panic) = panic::catch_unwind(AssertUnwindSafe(|| (sample.read)(&input)))
            && panics.insert(panic.downcast_ref::<String>().cloned())
        {
            fs::write(latest.with_extension(format!("{seed}.{runs}")), &input)?;
        }
        pulse.send(())?;
        runs += 1;
    }
    println!("{runs} inputs from {} samples, {} kinds of panic", samples.len(), panics.len());
    process::exit(panics.len().min(1) as i32)
}
