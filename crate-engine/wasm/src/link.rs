//! What the server checks of a module's imports and exports, in its order and its words.

use crate::abi::{self, HostFunction};
use rehearsal_host::program::BuildMessage;
use rehearsal_meter::{Extern, Import, Outline};

pub(crate) const CALL_REDUCER: &str = "__call_reducer__";
pub(crate) const DESCRIBE: &str = "__describe_module__";
pub(crate) const SETUP: &str = "__setup__";
pub(crate) const PREINIT: &str = "__preinit__";
pub(crate) const MEMORY: &str = "memory";

/// The host's function for each import.
pub(crate) fn link(outline: &Outline) -> Result<Vec<&'static HostFunction>, Box<BuildMessage>> {
    check_version(&outline.imports)?;
    let functions = outline.imports.iter().map(resolve).collect::<Result<_, _>>()?;
    check_exports(outline).map_err(|message| refusal(message, "it was not built as a module for SpacetimeDB"))?;
    Ok(functions)
}

fn refusal(message: String, why: &str) -> Box<BuildMessage> {
    BuildMessage::new(message, None).with_help(why).into()
}

/// A module states its version only by where it imports from, as in `spacetime_10.4`.
fn check_version(imports: &[Import]) -> Result<(), Box<BuildMessage>> {
    let refuse = |message| refusal(message, "it was not built with an SDK that this server knows");
    let mut newest: Option<(u16, u16)> = None;
    for Import { module, .. } in imports.iter().filter(|import| matches!(import.ty, Extern::Function(_))) {
        let Some(version) = module.strip_prefix(abi::MODULE_PREFIX) else { continue };
        let parsed = version.split_once('.').and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()));
        let (major, minor) =
            parsed.ok_or_else(|| refuse(format!("import module {module:?} has malformed version string")))?;
        if let Some((first, _)) = newest.filter(|(first, _)| *first != major) {
            return Err(refuse(format!(
                "module cannot depend on both major version {first} and major version {major}"
            )));
        }
        newest = newest.max(Some((major, minor)));
    }
    let (own_major, own_minor) = abi::VERSION;
    match newest {
        None => Err(refuse("unable to determine ABI of module (may be on an spacetime version < 0.8)".into())),
        Some((major, minor)) if major != own_major || minor > own_minor => Err(refuse(format!(
            "abi version {major}.{minor} is not supported (host implements {own_major}.{own_minor})"
        ))),
        Some(_) => Ok(()),
    }
}

fn resolve(Import { module, name, ty }: &Import) -> Result<&'static HostFunction, Box<BuildMessage>> {
    let Some(function) = abi::FUNCTIONS.iter().find(|it| it.name == name && it.module() == *module) else {
        let why = match &**module {
            "__wbindgen_placeholder__" | "__wbindgen_externref_xform__" => {
                "a crate in it uses wasm-bindgen, which needs JavaScript: `cargo tree -i wasm-bindgen` says which"
            }
            "wasi_snapshot_preview1" => "it uses WASI, which the server does not have",
            _ => "it calls a function that neither it nor the server defines",
        };
        return Err(refusal(format!("unknown import: `{module}::{name}` has not been defined"), why));
    };
    let cause = match (ty, function.signature()) {
        (wanted, given) if *wanted == given => return Ok(function),
        (Extern::Function(wanted), Extern::Function(given)) => {
            format!("types incompatible: expected type `{wanted}`, found type `{given}`")
        }
        (wanted, _) => format!("expected {}, but found function", format!("{wanted:?}").to_lowercase()),
    };
    let message = format!("incompatible import type for `{module}::{name}`: {cause}");
    Err(refusal(message, "it declares one of the server's functions with other types"))
}

fn check_exports(outline: &Outline) -> Result<(), String> {
    if outline.export(MEMORY) != Some(&Extern::Memory) {
        return Err(format!("there should be a memory export called {MEMORY:?} but it does not exist"));
    }
    let call_reducer = Extern::function("i32 i64 i64 i64 i64 i64 i64 i64 i32 i32", "i32");
    for (kind, name, wanted) in
        [("call_reducer", CALL_REDUCER, call_reducer), ("describe_module", DESCRIBE, Extern::function("i32", ""))]
    {
        let missing = || format!("there should be a function called {name:?} but it does not exist");
        check_signature(kind, name, outline.export(name).ok_or_else(missing)?, &wanted)?;
    }
    outline.exports.iter().try_for_each(|(name, ty)| match name.strip_prefix(PREINIT) {
        Some(name) => check_signature("preinit", name, ty, &Extern::function("", "")),
        None if name == SETUP => check_signature("setup", name, ty, &Extern::function("i32", "i32")),
        None => Ok(()),
    })
}

fn check_signature(kind: &str, name: &str, given: &Extern, wanted: &Extern) -> Result<(), String> {
    match (given, wanted) {
        (Extern::Function(given), Extern::Function(wanted)) if given != wanted => {
            Err(format!("bad {kind} signature for {name:?}; expected {wanted} got {given}"))
        }
        (Extern::Memory | Extern::Table | Extern::Global, Extern::Function(wanted)) => Err(format!(
            "expected {name:?} export to be a {kind} with signature {wanted}, but it wasn't a function at all"
        )),
        _ => Ok(()),
    }
}
