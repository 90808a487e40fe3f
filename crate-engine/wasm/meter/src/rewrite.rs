//! Copies a module section by section, and appends to some.

use crate::counting::Counter;
use crate::{Counting, Outline, Refusal};
use std::collections::BTreeMap;
use wasm_encoder::{Encode, ExportKind, SectionId};
use wasmparser::types::TypesRef;
use wasmparser::{BinaryReader, Parser, Payload};

/// The magic number and the version.
const HEADER_BYTES: usize = 8;

/// What is to be appended, by the id of its section: how many entries, and their bytes.
///
/// These sections are all among the first seven, which lie in the order of their ids.
#[derive(Default)]
pub(crate) struct Additions(BTreeMap<u8, (u32, Vec<u8>)>);

impl Additions {
    /// Gives how many entries had been added to the section before.
    pub fn add(&mut self, section: SectionId, write: impl FnOnce(&mut Vec<u8>)) -> u32 {
        let (count, bytes) = self.0.entry(section as u8).or_default();
        write(bytes);
        *count += 1;
        *count - 1
    }

    pub fn export(&mut self, name: &str, kind: ExportKind, index: u32) {
        self.add(SectionId::Export, |bytes| {
            name.encode(bytes);
            kind.encode(bytes);
            index.encode(bytes);
        });
    }

    /// Writes those sections before `id` that the module has none of.
    fn write_missing_before(&mut self, id: u8, out: &mut Vec<u8>) {
        for (id, (count, entries)) in self.0.extract_if(..id, |_, _| true) {
            write_list(id, count, &[&entries], out);
        }
    }
}

/// Custom sections are left out: the names are in the outline, and nothing reads the rest.
pub(crate) fn rewrite(
    binary: &[u8],
    types: TypesRef<'_>,
    counting: Counting,
    outline: &mut Outline,
) -> Result<Vec<u8>, Refusal> {
    let mut additions = Additions::default();
    for index in (0..types.global_count()).filter(|&index| types.global_at(index).mutable) {
        let name = format!("rehearsal:global:{index}");
        additions.export(&name, ExportKind::Global, index);
        outline.globals.push(name);
    }
    let counter = (counting == Counting::Own).then(|| Counter::new(types, &mut additions));

    let mut out = binary[..HEADER_BYTES].to_vec();
    for payload in Parser::new(0).parse_all(binary) {
        let payload = payload?;
        let Some((id, range)) = payload.as_section().filter(|(id, _)| *id != SectionId::Custom as u8) else { continue };
        additions.write_missing_before(id, &mut out);
        let mut content = BinaryReader::new(&binary[range.clone()], range.start);
        if let Some((added, entries)) = additions.0.remove(&id) {
            let count = content.read_var_u32()?;
            write_list(id, count + added, &[&binary[content.original_position()..range.end], &entries], &mut out);
        } else if let (Payload::CodeSectionStart { count, .. }, Some(counter)) = (&payload, &counter) {
            let code = counter.code(binary, content)?;
            write_list(id, *count, &[&code.bytes], &mut out);
            let start = (out.len() - code.bytes.len()) as u32;
            outline.origins = code.origins.into_iter().map(|(new, old)| (start + new, old)).collect();
        } else {
            out.push(id);
            binary[range.clone()].encode(&mut out);
            if id == SectionId::Code as u8 {
                outline.origins = vec![((out.len() - range.len()) as u32, range.start as u32)];
            }
        }
    }
    additions.write_missing_before(u8::MAX, &mut out);
    Ok(out)
}

fn write_list(id: u8, count: u32, entries: &[&[u8]], out: &mut Vec<u8>) {
    let mut content = Vec::new();
    count.encode(&mut content);
    entries.iter().for_each(|entries| content.extend_from_slice(entries));
    out.push(id);
    content[..].encode(out);
}
