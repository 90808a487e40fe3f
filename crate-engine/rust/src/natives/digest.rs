//! Hash functions, each over the whole of its input, and the digits that they are shown in.

use super::{Native, bytes, cost};
use crate::vm::{Machine, Val, VmResult};
use sha2::{Digest, Sha224, Sha256, Sha384, Sha512};
use std::hash::{DefaultHasher, Hasher};

/// Even a short input is padded to a block.
const BLOCK_BYTES: usize = 64;

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "sip_hash" => |machine, _, args| {
            machine.charge(cost::of(args[0].as_slice()?.len(), cost::TEXT_BYTE))?;
            let mut hasher = DefaultHasher::new();
            hasher.write(&bytes::of(&args[0])?);
            Ok(Val::U64(hasher.finish()))
        },
        "sha2" => |machine, _, args| {
            let input = input(machine, &args[0])?;
            Ok(match args[1].as_usize()? {
                28 => bytes::list(&Sha224::digest(input)),
                32 => bytes::list(&Sha256::digest(input)),
                48 => bytes::list(&Sha384::digest(input)),
                _ => bytes::list(&Sha512::digest(input)),
            })
        },
        "blake3" => |machine, _, args| {
            let mut hasher = match (&args[1], &args[2]) {
                (_, Val::Str(context)) => {
                    machine.charge(cost::of(context.len(), cost::DIGEST_BYTE))?;
                    blake3::Hasher::new_derive_key(context)
                }
                (Val::None, _) => blake3::Hasher::new(),
                (key, _) => blake3::Hasher::new_keyed(&bytes::of(key)?.try_into().unwrap_or_default()),
            };
            Ok(bytes::list(hasher.update(&input(machine, &args[0])?).finalize().as_bytes()))
        },
        "hex" => |machine, _, args| {
            machine.charge(cost::ALLOCATION + cost::of(args[0].as_slice()?.len() * 2, cost::TEXT_BYTE))?;
            Ok(Val::str(hex::encode(bytes::of(&args[0])?)))
        },
        _ => return None,
    })
}

fn input(machine: &mut Machine, list: &Val) -> VmResult<Vec<u8>> {
    machine.charge(cost::of((list.as_slice()?.len() + 1).next_multiple_of(BLOCK_BYTES), cost::DIGEST_BYTE))?;
    bytes::of(list)
}
