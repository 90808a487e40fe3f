//! oxc parses a file and takes its types away, as it does inside the bundler of `spacetime build`.

use crate::{Depth, Origin, Read, Refusal, Request, links, outline};
use base64::prelude::{BASE64_STANDARD, Engine};
use oxc_allocator::Allocator;
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_sourcemap::SourceMap;
use oxc_span::SourceType;
use oxc_transformer::{TransformOptions, Transformer};
use std::path::Path;

const MAX_BYTES: usize = 16 << 20;
const MAX_OPEN_BRACKETS: usize = 5_000;
/// The parser and its visitors recurse, once for each `!` of `!!!!x`. A stack takes memory only as far as it is used.
const STACK_BYTES: usize = 1 << 30;
const MAX_CHAIN: usize = 100_000;

/// # Errors
///
/// The file has syntax errors, or is past a limit.
pub fn read(request: &Request) -> Result<Read, Refusal> {
    check_limits(&request.text).map_err(|limit| Refusal::Unsupported(format!("{} {limit}", request.path)))?;
    if cfg!(target_arch = "wasm32") {
        return parse(request);
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || parse(request));
        thread
            .ok()
            .and_then(|it| it.join().ok())
            .unwrap_or(Err(Refusal::Unsupported(format!("{} cannot be parsed here", request.path))))
    })
}

/// Brackets in strings count too, which is harmless at these sizes. A chain is what has no `;`, `,` or `}` in it.
fn check_limits(text: &str) -> Result<(), String> {
    let (mut open, mut chain, code) = (0usize, 0, text.rsplit_once(MAP_COMMENT).map_or(text, |(code, _)| code));
    for byte in code.bytes() {
        match byte {
            b'(' | b'[' | b'{' => open += 1,
            b')' | b']' | b'}' => open = open.saturating_sub(1),
            _ => {}
        }
        chain = if matches!(byte, b';' | b',' | b'}') { 0 } else { chain + usize::from(byte.is_ascii_punctuation()) };
        if open > MAX_OPEN_BRACKETS || chain > MAX_CHAIN {
            return Err("nests too deeply to be read here".into());
        }
    }
    if text.len() > MAX_BYTES { Err(format!("has more than {} MiB", MAX_BYTES >> 20)) } else { Ok(()) }
}

macro_rules! refuse_errors {
    ($diagnostics:expr) => {
        let place = |labels: &[oxc_span::LabeledSpan]| {
            labels.last().map_or(0..0, |it| it.offset() as usize..(it.offset() + it.len()) as usize)
        };
        let errors: Vec<_> = $diagnostics.into_iter().map(|it| (it.message.to_string(), place(&it.labels))).collect();
        if !errors.is_empty() {
            return Err(Refusal::Errors(errors));
        }
    };
}

fn parse(Request { path, text, depth }: &Request) -> Result<Read, Refusal> {
    let (allocator, language) =
        (Allocator::default(), SourceType::from_path(path).unwrap_or_else(|_| SourceType::unambiguous()));
    let language = if language.is_typescript() { language.with_module(true) } else { language };
    let options = ParseOptions { allow_return_outside_function: !language.is_typescript(), ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, text, language).with_options(options).parse();
    refuse_errors!(parsed.diagnostics);

    // The bundler writes this value in. It is padded, so that nothing moves.
    let modes = if text.contains("NODE_ENV") { links::reads_of_the_mode(&parsed.program) } else { Vec::new() };
    if !modes.is_empty() {
        let mut text = text.clone();
        for span in modes {
            text.replace_range(
                span.start as usize..span.end as usize,
                &format!("{:1$}", "'production'", span.size() as usize),
            );
        }
        let read = parse(&Request { path: path.clone(), text: text.clone(), depth: *depth })?;
        return Ok(Read { code: read.code.or(Some(text)), ..read });
    }

    let (mut program, is_module) = (parsed.program, parsed.module_record.has_module_syntax || language.is_module());
    let mut read = Read {
        outline: if *depth == Depth::None { Vec::new() } else { outline::of(&program, *depth) },
        ..Read::default()
    };
    if language.is_typescript() {
        let checked = SemanticBuilder::new().with_check_syntax_error(true).with_enum_eval(true).build(&program);
        refuse_errors!(checked.diagnostics);
        let transformer = Transformer::new(&allocator, Path::new(path), &TransformOptions::default());
        let transformed = transformer.build_with_scoping(checked.semantic.into_scoping(), &mut program);
        refuse_errors!(transformed.diagnostics);
        let options = CodegenOptions { source_map_path: Some(path.into()), ..CodegenOptions::default() };
        let printed = Codegen::new().with_options(options).build(&program);
        (read.origins, read.code) = (printed.map.iter().flat_map(origins).collect(), Some(printed.code));
    } else if let Some(json) = inline_map(text).filter(|_| *depth != Depth::None)
        && let Ok(map) = SourceMap::from_json_string(&json)
    {
        (read.origins, read.sources) = (origins(&map).collect(), map.get_sources().map(|it| it.to_string()).collect());
    }
    let (imports, exports) = links::of(&program, is_module);
    Ok(Read { imports, common_exports: (!is_module).then_some(exports), ..read })
}

const MAP_COMMENT: &str = "//# sourceMappingURL=data:";

fn inline_map(bundle: &str) -> Option<String> {
    let (_, encoded) = bundle.rsplit_once(MAP_COMMENT)?.1.split_once("base64,")?;
    String::from_utf8(BASE64_STANDARD.decode(encoded.lines().next()?.trim()).ok()?).ok()
}

fn origins(map: &SourceMap) -> impl Iterator<Item = Origin> {
    map.get_tokens().filter_map(|it| {
        Some(Origin([it.get_dst_line(), it.get_dst_col()], it.get_source_id()?, [it.get_src_line(), it.get_src_col()]))
    })
}
