//! Random changes of a schema, each taken through by its plan while clients go on writing.
//!
//! The rows must end as they do in a database that had the new module all along, and got the same writes.

use fastrand::Rng;
use rehearsal_engine::explain::diagnose;
use rehearsal_engine::host::{Action, Verdict};
use rehearsal_engine::scenario::Session;
use std::collections::BTreeMap;

/// Each type is one that the one before it converts to, with what `add` writes into it for the number `n`.
const FAMILIES: [&[(&str, &str)]; 6] = [
    &[("u8", "n as u8"), ("i32", "n as i32"), ("f64", "n as f64"), ("Option<f64>", "Some(n as f64)")],
    &[("u64", "n as u64"), ("u16", "n as u16"), ("Option<i128>", "Some(n as i128)"), ("u32", "n")],
    &[("String", "n.to_string()"), ("Option<String>", "Some(n.to_string())")],
    &[("Vec<u8>", "vec![n as u8, 1]"), ("Vec<Option<u32>>", "vec![Some(n), Some(1)]")],
    &[("Spot", "Spot { x: n as u8, y: true }"), ("Place", "Place { y: true, z: None, x: n as i64 }")],
    &[
        ("Few", "if n % 2 == 0 { Few::A } else { Few::B(n as u8) }"),
        ("Many", "if n % 2 == 0 { Many::A } else { Many::B(n) }"),
    ],
];
const TYPES: &str = "
    #[derive(SpacetimeType, Clone)] pub struct Spot { x: u8, y: bool }
    #[derive(SpacetimeType, Clone)] pub struct Place { y: bool, z: Option<u8>, x: i64 }
    #[derive(SpacetimeType, Clone)] pub enum Few { A, B(u8) }
    #[derive(SpacetimeType, Clone)] pub enum Many { C(String), B(u32), A }";

#[derive(Clone)]
struct Module {
    table: &'static str,
    has_key: bool,
    is_unique: bool,
    /// Each one's name, and its type followed by those that it can become.
    columns: Vec<(String, &'static [(&'static str, &'static str)])>,
}

impl Module {
    fn random(rng: &mut Rng) -> Self {
        let columns =
            (0..rng.usize(2..5)).map(|number| (format!("c{number}"), FAMILIES[rng.usize(..FAMILIES.len())])).collect();
        Self { table: "item", has_key: rng.bool(), is_unique: false, columns }
    }

    fn change(&mut self, rng: &mut Rng, earlier: &mut [bool; 2]) {
        let (position, [has_removed, has_renamed]) = (rng.usize(..self.columns.len()), earlier);
        match rng.u8(..8) {
            // With two names gone, which one was renamed is a guess.
            0 if !*has_removed && !*has_renamed && self.columns.len() > 1 => {
                *has_removed = !self.columns.remove(position).0.is_empty()
            }
            1 => self.columns.rotate_left(1),
            2 if self.columns.iter().all(|(name, _)| name != "added") && !*has_renamed => {
                self.columns.insert(position, ("added".into(), &[("Option<bool>", "None")]));
                *has_removed = true;
            }
            3 => self.table = "thing",
            4 => self.is_unique = true,
            5 if !*has_removed && !*has_renamed && FAMILIES.contains(&self.columns[position].1) => {
                (self.columns[position].0, *has_renamed) = ("renamed".into(), true);
            }
            _ if self.columns[position].1.len() > 1 && self.columns[position].0 != "renamed" => {
                self.columns[position].1 = &self.columns[position].1[1..];
            }
            _ => {}
        }
    }

    fn source(&self) -> String {
        let Self { table, columns, .. } = self;
        let fields: String = columns.iter().map(|(name, types)| format!("{name}: {}, ", types[0].0)).collect();
        let values: String = columns.iter().map(|(name, types)| format!("{name}: {}, ", types[0].1)).collect();
        let (key, unique) =
            (if self.has_key { "#[primary_key]" } else { "" }, if self.is_unique { "#[unique]" } else { "" });
        format!(
            "use spacetimedb::*; {TYPES}
            #[derive(Clone)] #[table(accessor = {table}, public)]
            pub struct Item {{ {key} #[auto_inc] id: u64, {unique} n: u32, {fields} bumps: u32 }}
            #[reducer] fn add(ctx: &ReducerContext, n: u32) {{ ctx.db.{table}().insert(Item {{ id: 0, n, {values} bumps: 0 }}); }}
            #[reducer] fn touch(ctx: &ReducerContext, n: u32, keeps: bool) {{
                let Some(item) = ctx.db.{table}().iter().find(|it| it.n == n) else {{ return }};
                ctx.db.{table}().delete(item.clone());
                if keeps {{ ctx.db.{table}().insert(Item {{ bumps: item.bumps + 1, ..item }}); }}
            }}"
        )
    }
}

struct Twins {
    migrated: Session,
    fresh: Session,
    /// The `n` of the row that has had each id.
    owners: BTreeMap<String, String>,
    added: u32,
}

impl Twins {
    fn write(&mut self, rng: &mut Rng) {
        let (reducer, args) = match rng.bool() {
            true => ("touch", format!("[{}, {}]", rng.u32(..=self.added), rng.bool())),
            false => ("add", format!("[{}]", self.added + 1)),
        };
        self.added += u32::from(reducer == "add");
        for session in [&mut self.migrated, &mut self.fresh] {
            let call = Action::Call { reducer: reducer.into(), args: args.clone(), client: "alice".into() };
            assert_eq!(session.play(call).outcome.result, Verdict::Committed);
        }
        for row in rows(&self.migrated) {
            assert_eq!(*self.owners.entry(row[0].clone()).or_insert(row[1].clone()), row[1], "an id is given twice");
        }
    }
}

fn rows(session: &Session) -> Vec<Vec<String>> {
    let tables = session.server().store().unwrap().tables();
    tables.flat_map(|table| table.scan().map(|row| table.schema().cells(&row))).collect()
}

#[test]
fn a_plan_keeps_every_row_and_every_write() {
    let seeds = std::env::var("REHEARSAL_PLANS").map_or(60, |seeds| seeds.parse().unwrap());
    let (blank, mut planned) = (Session::new(), 0);
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let old = Module::random(&mut rng);
        let (mut new, mut earlier) = (old.clone(), [false; 2]);
        (0..rng.usize(1..5)).for_each(|_| new.change(&mut rng, &mut earlier));

        let mut twins = Twins { migrated: blank.clone(), fresh: blank.clone(), owners: BTreeMap::new(), added: 0 };
        for (session, first) in [(&mut twins.migrated, &old), (&mut twins.fresh, &new)] {
            session.define("first", first.source().as_str().into());
            session.define("new", new.source().as_str().into());
            session.play(Action::publish("first"));
        }
        (0..30).for_each(|_| twins.write(&mut rng));
        let refused = twins.migrated.dry_run(Action::publish("new"));
        if refused.outcome.result.passed() || rows(&twins.migrated).is_empty() {
            continue;
        }
        let story = format!("seed {seed}, from\n{}\nto\n{}", old.source(), new.source());
        let fix = diagnose(&refused).remove(0).fixes.into_iter().find(|fix| fix.plan.is_some()).expect(&story);
        fix.modules.iter().for_each(|(name, source)| twins.migrated.define(name, source.clone().into()));

        for step in &fix.steps {
            // A small batch first leaves the rows in two tables.
            if let Action::Call { reducer, args, .. } = &step.action {
                let (opening, _) = args.rsplit_once(':').unwrap();
                (0..rng.u8(..8))
                    .for_each(|_| drop(twins.migrated.play(Action::call(reducer, &format!("{opening}: 3}}]")))));
                (0..rng.u8(..2)).for_each(|_| twins.write(&mut rng));
            }
            assert!(twins.migrated.play(step.clone()).outcome.result.passed(), "{story}");
            (0..rng.u8(..4) / 3).for_each(|_| twins.write(&mut rng));
        }
        (0..4).for_each(|_| twins.write(&mut rng));
        assert_eq!(twins.migrated.play(Action::publish("new")).outcome.result, Verdict::NoUpdateNeeded, "{story}");
        let [migrated, fresh] = [&twins.migrated, &twins.fresh]
            .map(|it| BTreeMap::from_iter(rows(it).into_iter().map(|row| (row[1].clone(), row[2..].to_vec()))));
        assert_eq!((migrated, rows(&twins.migrated).len()), (fresh, rows(&twins.fresh).len()), "{story}");
        assert_eq!(
            twins.owners.len(),
            std::collections::BTreeSet::from_iter(twins.owners.values()).len(),
            "a row has a new id: {story}"
        );
        planned += 1;
    }
    assert!(planned > seeds / 2);
}
