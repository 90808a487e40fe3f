//! Source that is built to be too much. It runs on any target.

use rehearsal_engine::host::Verdict::{self, CompileError, Unsupported};
use rehearsal_engine::host::{Action, Server};
use rehearsal_engine::scenario::{Scenario, Session};

const MANY: usize = 50_000;
const SMALL_CAP: u64 = 10_000_000;

pub struct Case {
    pub name: &'static str,
    /// The body of a reducer.
    body: fn() -> String,
    work_cap: u64,
    verdict: Verdict,
    /// A part of the message.
    words: &'static str,
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

fn numbered(count: usize, line: fn(usize, usize) -> String) -> String {
    (1..count).map(|number| line(number - 1, number) + "\n").collect()
}

fn with_a_long_key(operation: &str) -> String {
    let table = "#[table(accessor = word)] struct Word { #[unique] text: String, #[index(btree)] stem: String }";
    let body = format!(r#"let text = "x".repeat(100_000); for _ in 0..200 {{ {operation} }}"#);
    format!("search(ctx) }} {table} fn search(ctx: &ReducerContext) {{ {body}")
}

const fn refused(name: &'static str, words: &'static str, body: fn() -> String) -> Case {
    Case { name, body, work_cap: Server::DEFAULT_WORK_CAP, verdict: Unsupported, words }
}

const fn runs(name: &'static str, body: fn() -> String) -> Case {
    Case { verdict: Verdict::Committed, ..refused(name, "", body) }
}

/// Its fuel is within the cap, so only the interpreter's own effort can stop it.
const fn laborious(name: &'static str, body: fn() -> String) -> Case {
    Case { work_cap: SMALL_CAP, ..refused(name, "at the work cap", body) }
}

pub const CASES: &[Case] = &[
    refused("brackets", "nested levels", || nested("(", "", ")", MANY)),
    refused("blocks", "nested levels", || nested("{", "", "}", MANY)),
    refused("unclosed brackets", "nested levels", || "[".repeat(MANY)),
    refused("negations", "nested levels", || nested("!", "true;", "", MANY)),
    refused("borrows", "nested levels", || nested("&", "1;", "", MANY)),
    refused("generics", "nested levels", || format!("let _: {};", nested("Vec<", "u8", ">", MANY))),
    refused("closures", "nested levels", || nested("|| ", "1;", "", MANY)),
    refused("assignments", "nested levels", || nested("_ = ", "1;", "", MANY)),
    refused("a sum", "chained operations", || nested("1 + ", "1;", "", MANY)),
    refused("method calls", "chained operations", || nested("", "1u8", ".clone()", MANY)),
    refused("else ifs", "chained operations", || nested("if false {} else ", "{}", "", MANY)),
    refused("modules", "nested levels", || nested("mod m {", "", "}", MANY)),
    refused("a long item", "2 MiB", || "();\n".repeat(600_000)),
    refused("a long file", "8 MiB", || "// a comment\n".repeat(700_000)),
    refused("a macro that doubles", "limit", || {
        "macro_rules! m { ($($t:tt)*) => { m!($($t)* $($t)*) } } m!(x);".into()
    }),
    refused("a macro that recurses", "limit", || "macro_rules! m { () => { m!() } } m!();".into()),
    refused("a macro that forks", "limit", || {
        format!(
            "macro_rules! m {{ () => {{}}; (x $($t:tt)*) => {{ m!($($t)*); m!($($t)*); }} }} m!({});",
            "x ".repeat(60)
        )
    }),
    refused("endless instantiation", "instantiations", || "fn f<T>(t: T) { f((t,)) } f(0);".into()),
    refused("instantiation that forks", "instantiations", || "fn f<T: Copy>(t: T) { f((t,)); f([t]) } f(0);".into()),
    refused("a type that doubles", "type that is too large", || {
        format!("let v0 = 0u8; {}", numbered(100, |a, b| format!("let v{b} = (v{a}, v{a});")))
    }),
    refused("aliases that double", "type that is too large", || {
        format!("type T0 = u8; {} let _ = T59::default();", numbered(60, |a, b| format!("type T{b} = (T{a}, T{a});")))
    }),
    refused("a bound without end", "bounds that are too large", || {
        "trait T {} impl<A> T for A where Vec<A>: T {} fn f(_: impl T) {} f(0u8);".into()
    }),
    refused("a chain of globs", "m9999::f", || {
        format!(
            "mod all {{ pub mod m0 {{ pub fn f() {{}} }} {} }} all::m9999::f();",
            numbered(10_000, |a, b| format!("pub mod m{b} {{ pub use super::m{a}::*; }}"))
        )
    }),
    refused("one glob many times", "tangle", || format!("enum E {{ A }} {{ {} }}", "use E::*;".repeat(20_000))),
    refused("many globs of nothing", "tangle", || numbered(5_000, |_, n| format!("use M{n}::*;"))),
    refused("imports that name each other", "tangle", || "use X::X;".repeat(30)),
    refused("a ring of imports", "tangle", || {
        numbered(20_000, |a, b| format!("use F{a} as F{b};")) + "use F19999 as F0;"
    }),
    refused("a chain of imports", "tangle", || {
        numbered(20_000, |a, b| format!("use f{b} as f{a};")) + "fn f19999() {} f0();"
    }),
    refused("imports through chains of globs", "::f", || {
        let links = numbered(900, |a, b| format!("pub mod m{b} {{ pub use super::m{a}::*; }}"));
        let chain = |n| format!("mod c{n} {{ pub mod m0 {{ pub use super::super::c{}::m899::f; }} {links} }}", n + 1);
        let chains: String = (0..40).map(chain).collect();
        format!(
            "mod all {{ {chains} mod c40 {{ pub mod m899 {{ pub fn f() {{}} }} }} pub use c0::m899::f; }} all::f();"
        )
    }),
    refused("many bounds that wait", "bounds that are too large", || {
        r#"let _ = "1".parse().map_err(|error| format!("{error}"));"#.repeat(20_000)
    }),
    refused("patterns in patterns", "nested levels", || format!("let {} = 1;", nested("a @ ", "_", "", MANY))),
    refused("a huge array", "server's stack", || "let a = [1u8; 2_000_000_000]; assert!(a[5] == 1);".into()),
    refused("a huge width", "memory", || "drop(\"x\".repeat(60_000).replace('x', &\" \".repeat(60_000)));".into()),
    refused("a constant of itself", "nested 48 deep", || "const A: u8 = B; const B: u8 = A; assert!(A == 0);".into()),
    refused("a match that is a puzzle", "intricate", || {
        let arm = |at: usize| format!("({}v{}) => {{}}", "_, ".repeat(at), ", _".repeat(39 - at));
        let arms = (0..39).map(|at| arm(at).replace('v', "true | false").replace(", _)", ", true)"));
        format!(
            "match ({}) {{ {} }}",
            "true, ".repeat(40),
            arms.chain([arm(39).replace('v', "false")]).collect::<String>()
        )
    }),
    refused("a huge vector", "memory", || "drop(vec![1u64; 4_000_000_000]);".into()),
    refused("a string that doubles", "memory", || "let mut s = String::from(\"x\"); loop { s = s.repeat(2); }".into()),
    refused("a string that adds itself", "memory", || {
        "let mut s = String::from(\"x\"); loop { s = s.clone() + &s; }".into()
    }),
    Case { work_cap: 20_000_000, ..refused("an endless loop", "fuel", || "loop {}".into()) },
    refused("endless recursion", "calls nested", || "fn f(n: u64) -> u64 { f(n + 1) ^ f(n) } f(0);".into()),
    refused("many small allocations", "memory", || "let mut all = vec![]; loop { all.push(vec![0u8; 999]); }".into()),
    refused("endless logs", "logs", || r#"loop { log::info!("{:999}", 0); }"#.into()),
    // On wasm32 the default cap ends this just before the memory does.
    Case {
        work_cap: 2 * Server::DEFAULT_WORK_CAP,
        ..refused("a huge collect", "memory", || "drop((0..4_000_000_000u64).collect::<Vec<_>>());".into())
    },
    refused("impls that need each other", "bounds that are too large", || {
        "trait T {} impl<A> T for (A,) where ((A,),): T, (Vec<A>,): T {} fn f(_: impl T) {} f((0u8,));".into()
    }),
    Case {
        work_cap: 100_000_000,
        ..refused("endless comparisons", "fuel", || "let v = vec![0u8; 1_000_000]; while v == v {}".into())
    },
    Case {
        work_cap: 50_000_000,
        ..refused("endless copies", "fuel", || {
            "let a = [0u8; 50_000]; loop { let mut b = a; b[0] = 1; assert!(b[0] != a[0]); }".into()
        })
    },
    Case {
        work_cap: 100_000_000,
        ..refused("endless copies of a string", "fuel", || {
            r#"let s = "x".repeat(9_000_000); loop { s.as_str().to_string().push('y'); }"#.into()
        })
    },
    Case {
        work_cap: 50_000_000,
        ..refused("endless hashing", "fuel", || {
            "let (v, set) = (vec![0u8; 999_999], std::collections::HashSet::<Vec<u8>>::new()); loop { set.contains(&v); }".into()
        })
    },
    Case {
        work_cap: SMALL_CAP,
        ..refused("endless trimming", "fuel", || r#"let s = " ".repeat(1_000_000); loop { s.trim(); }"#.into())
    },
    Case {
        work_cap: SMALL_CAP,
        ..refused("endless splitting", "fuel", || r#"let s = ",".repeat(5_000_000); loop { s.splitn(2, ','); }"#.into())
    },
    laborious("many conversions", || "for i in 0..200_000u64 { u64::from_be_bytes(i.to_be_bytes()); }".into()),
    laborious("many small copies", || "let a = [0; 60]; for i in 0..300_000 { let mut b = a; b[0] = i; }".into()),
    laborious("many adapters", || "(0..60_000).flat_map(|i| [i]).skip(1).peekable().last();".into()),
    laborious("many exact digits", || r#"for _ in 0..4_000 { format!("{:.700}", 1e-300); }"#.into()),
    laborious("many searches for a long key", || with_a_long_key("ctx.db.word().text().find(&text);")),
    laborious("many filters by a long key", || with_a_long_key("ctx.db.word().stem().filter(text.as_str());")),
    laborious("many deletes by a long key", || with_a_long_key("ctx.db.word().text().delete(&text);")),
    Case {
        work_cap: SMALL_CAP,
        ..runs("arithmetic up to the work cap", || {
            "let mut x = 1u32; for i in 0..500_000 { x = (x * 31 + i) % 9973; }".into()
        })
    },
    Case {
        work_cap: SMALL_CAP,
        ..runs("inserts up to the work cap", || {
            "for id in 0..30_000 { ctx.db.note().insert(Note { id: id as u8 }); }".into()
        })
    },
    refused("room for one less than nothing", "memory", || "Vec::<u8>::with_capacity(\"\".len() - 1);".into()),
    refused("room in a string", "memory", || "String::new().reserve(usize::MAX);".into()),
    refused("room in a map", "memory", || "std::collections::HashMap::<u8, u8>::with_capacity(usize::MAX);".into()),
    refused("JSON of one string many times", "memory", || {
        r#"drop(serde_json::to_string(&vec!["x".repeat(9_000_000); 999]));"#.into()
    }),
    refused("the bytes of many wide integers", "memory", || {
        "std::hash::Hash::hash(&vec![0u128; 2_000_000], &mut std::hash::DefaultHasher::new());".into()
    }),
    refused("many columns", "columns", || {
        format!("}} #[table(accessor = wide)] struct Wide {{ {}", numbered(20_000, |_, n| format!("c{n}: u8,")))
    }),
    refused("many items", "items", || format!("}}\n{} fn last() {{", numbered(50_001, |_, n| format!("struct S{n};")))),
    Case { verdict: CompileError, ..refused("closing brackets", "delimiter", || ")".repeat(MANY)) },
    runs("blocks at the limit", || nested("{", "", "}", 120)),
    runs("ifs at the limit", || nested("if true {", "", "}", 60)),
    runs("calls at the limit", || nested("Some(", "1", ")", 120) + ";"),
    runs("closures at the limit", || nested("|| ", "1;", "", 120)),
    runs("a sum at the limit", || nested("1 + ", "1;", "", 1000)),
    runs("conditions at the limit", || nested("true && ", "true;", "", 1000)),
    runs("method calls at the limit", || nested("", "1u8", ".clone()", 330) + ";"),
    runs("else ifs at the limit", || nested("if false {} else ", "{}", "", 240)),
    runs("a macro at the limit", || {
        format!("macro_rules! m {{ () => {{ 0 }}; (x $($t:tt)*) => {{ 1 + m!($($t)*) }} }} m!({});", "x ".repeat(120))
    }),
    runs("many statements", || {
        format!("let v0 = String::new(); {}", numbered(5000, |a, b| format!("let v{b} = v{a};")))
    }),
    runs("a long chain of calls", || {
        format!("fn f0() {{}} {} f999();", numbered(1000, |a, b| format!("fn f{b}() {{ f{a}() }}")))
    }),
    runs("recursion far from the server's limit", || {
        "fn f(n: u32) -> u32 { if n == 0 { 1 } else { f(n - 1).rotate_left(n) } } f(500);".into()
    }),
    refused("recursion near the server's limit", "server's stack", || {
        "fn f(n: u32) -> u32 { if n == 0 { 1 } else { f(n - 1).rotate_left(n) } } f(4000);".into()
    }),
    runs("an array far from the server's limit", || "let mut a = [0u32; 128 * 128]; a[7] = 1;".into()),
    refused("an array near the server's limit", "server's stack", || "let mut a = [0u8; 600_000]; a[7] = 1;".into()),
    refused("a struct near the server's limit", "server's stack", || {
        "#[derive(Clone, Copy)] struct Tile { height: f64, kind: u8 } struct Map([[Tile; 256]; 256]); \
         Box::new(Map([[Tile { height: 0.0, kind: 0 }; 256]; 256]));"
            .into()
    }),
    refused("small arrays in deep calls", "server's stack", || {
        "fn f(n: usize) -> u8 { let mut a = [0; 8192]; a[n] = 1; if n == 0 { 0 } else { f(n - 1) + a[9] } } f(130);"
            .into()
    }),
    runs("a large static", || {
        "const fn make() -> [u32; 400_000] { [7; 400_000] } static ALL: [u32; 400_000] = make(); assert!(ALL[5] == 7);"
            .into()
    }),
    runs("a large vector", || "let mut a = vec![[0u8; 1000]; 5000]; a[7][7] = 1;".into()),
    refused("many arms", "intricate", || {
        format!("match 7 {{ {} 0 | 3000.. | ..0 => {{}} }}", numbered(3000, |_, n| format!("{n} => {{}}")))
    }),
    runs("many variants", || {
        format!(
            "#[derive(Clone, PartialEq)] enum E {{ {} }} assert!(E::V1 != E::V2);",
            numbered(3000, |_, n| format!("V{n},"))
        )
    }),
    runs("a long table", || format!("let t = [{}]; assert!(t[5] == 6);", numbered(MANY, |_, n| format!("{n},")))),
    refused("a long chain of constants", "nested 48 deep", || {
        format!(
            "const C0: u32 = 0; {} assert!(C999 == 999);",
            numbered(1000, |a, b| format!("const C{b}: u32 = C{a} + 1;"))
        )
    }),
    runs("a long chain of structs", || {
        format!("struct S0; {} let _: Option<S999> = None;", numbered(1000, |a, b| format!("struct S{b}(S{a});")))
    }),
    runs("a long chain of globs", || {
        format!(
            "mod all {{ pub mod m0 {{ pub fn f() {{}} }} {} }} all::m49::f();",
            numbered(50, |a, b| format!("pub mod m{b} {{ pub use super::m{a}::*; }}"))
        )
    }),
    runs("imports at the limit", || format!("enum E {{ A }} {{ {} let _ = A; }}", "use E::*;".repeat(120))),
    runs("a list is dropped", || {
        "struct L(Option<Box<L>>); let mut l = L(None); for _ in 0..1_000 { l = L(Some(Box::new(l))); }".into()
    }),
    refused("a long list is dropped", "server's stack", || {
        "struct L(Option<Box<L>>); let mut l = L(None); for _ in 0..200_000 { l = L(Some(Box::new(l))); }".into()
    }),
];

const STEPS: &str = r#"
steps = [{ publish = "before" }, { publish = "after" }, { call = "run" }, { sql = "SELECT * FROM note" }]
modules = { before = "", after = "" }
"#;

impl Case {
    /// The first step that does not pass has the verdict, and leaves the database as it was.
    pub fn check(&self) -> Result<(), String> {
        let module = |body: &str| {
            let table = "use spacetimedb::*; #[table(accessor = note)] struct Note { id: u8 }";
            format!(
                "{table}\n#[reducer] fn run(ctx: &ReducerContext) {{ ctx.db.note().insert(Note {{ id: 1 }});\n{body}\n}}"
            )
        };
        let mut scenario = Scenario::from_toml(STEPS).map_err(|error| error.to_string())?;
        scenario
            .modules
            .insert("before".into(), "#[spacetimedb::table(accessor = note)] struct Note { id: u8 }".into());
        scenario.modules.insert("after".into(), module(&(self.body)()).as_str().into());
        let mut session = Session::new();
        session.play(Action::WorkCap(self.work_cap));
        let moments: Vec<_> = session.play_all(&scenario).collect();
        let [_, publish, call, query] = &moments[..] else { return Err("a step was not played".into()) };
        let outcome = if publish.outcome.result.passed() { &call.outcome } else { &publish.outcome };
        let is_unchanged = query.outcome.result.passed() && query.outcome.rows.is_empty();
        if outcome.result == self.verdict
            && outcome.errors.concat().contains(self.words)
            && is_unchanged != self.verdict.passed()
        {
            return Ok(());
        }
        Err(format!("{} {:?}, then the rows {:?}", outcome.result, outcome.errors, query.outcome.rows))
    }
}
