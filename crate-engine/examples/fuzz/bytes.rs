//! Good input for the readers of bytes. It is kept as hex, with a space after each byte, so that damage to the text
//! moves, repeats and drops whole bytes.

use crate::readers::{Sample, sample};
use rehearsal_database::migrate::check_creation;
use rehearsal_database::schema::{Described, TableSchema};
use rehearsal_engine::host::Action;
use rehearsal_engine::program::Artifact;
use rehearsal_engine::scenario::{Scenario, Session};
use rehearsal_engine::value::Row;
use rehearsal_engine::value::bsatn::{Reader, encode_row};
use std::rc::Rc;

pub fn of_bytes(bytes: &[u8], read: impl Fn(&[u8]) + 'static) -> Sample {
    let text: String = bytes.iter().map(|byte| format!("{byte:02x} ")).collect();
    // A word that is no longer a byte stands for one all the same, so that no damage is wasted.
    let byte = |word: &str| u8::from_str_radix(word, 16).unwrap_or_else(|_| word.bytes().fold(0, u8::wrapping_add));
    sample(&text, move |text| read(&Vec::from_iter(text.split_whitespace().map(byte))))
}

fn binaries(scenario: &Scenario) -> impl Iterator<Item = (&String, &[u8])> {
    scenario
        .modules
        .iter()
        .filter_map(|(name, it)| if let Artifact::Binary(bytes) = it { Some((name, &**bytes)) } else { None })
}

/// Rows that are read are written back as the same bytes.
pub fn rows(session: &Session) -> Vec<Sample> {
    let tables = session.server().store().into_iter().flat_map(|store| store.tables());
    let first_rows = tables.filter_map(|table| Some((table.schema().clone(), table.scan().next()?)));
    let sample = |(table, row): (Rc<TableSchema>, Row)| {
        let mut bytes = Vec::new();
        encode_row(&row, table.columns.iter().map(|column| &column.ty), &mut bytes);
        of_bytes(&bytes, move |bytes| {
            let (types, mut again) = (table.columns.iter().map(|column| &column.ty), Vec::new());
            if let Ok(row) = Reader::new(bytes).row(types.clone()) {
                encode_row(&row, types, &mut again);
                assert!(bytes.starts_with(&again));
            }
        })
    };
    first_rows.map(sample).collect()
}

/// The small binaries of the cases hold their descriptions as they are, so a search for one finds it.
pub fn descriptions(scenario: &Scenario) -> Vec<Sample> {
    let declares = |bytes: &&[u8]| Described::read(bytes).is_ok_and(|it| !it.declarations.tables.is_empty());
    let found =
        binaries(scenario).filter_map(|(_, binary)| (0..binary.len()).map(|start| &binary[start..]).find(declares));
    let read = |bytes: &[u8]| {
        let schema = Described::read(bytes).ok().and_then(|described| described.declarations.validate().ok());
        schema.iter().for_each(|schema| drop(check_creation(schema)));
    };
    found.map(|bytes| of_bytes(bytes, read)).collect()
}

pub fn modules(scenario: &Scenario) -> Vec<Sample> {
    let sample = |(name, binary): (&String, &[u8])| {
        let (name, mut steps) = (name.clone(), scenario.steps.clone());
        steps.retain(|step| !matches!(&step.action, Action::Publish(publish) if publish.module != name));
        of_bytes(binary, move |bytes| {
            let mut session = Session::new();
            session.define(&name, Artifact::Binary(bytes.into()));
            session.play(Action::Budget(100_000));
            steps.iter().for_each(|step| drop(rehearsal_engine::explain::diagnose(&session.play(step.clone()))));
        })
    };
    binaries(scenario).map(sample).collect()
}
