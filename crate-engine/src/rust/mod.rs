//! From Rust source to a program.

pub mod check;
pub mod expand;
pub mod flow;
pub mod items;
pub mod library;
pub mod lower;
pub mod natives;
pub mod problem;
pub mod syntax;
pub mod traits;
pub mod types;
pub mod validity;
pub mod vm;

pub use unwired::Compiler;

mod unwired {
    use crate::program::{self, Build, BuildFailure, Source, Unsupported};

    /// Gives no verdict on any module, until `module::Compiler` takes its place.
    #[derive(Default)]
    pub struct Compiler {}

    impl program::Compiler for Compiler {
        fn compile(&mut self, _: &Source, _: &std::collections::BTreeMap<String, String>) -> Build {
            let lack = Unsupported { reason: "this build cannot run Rust".into(), at: None };
            Build { program: Err(BuildFailure::Unsupported(lack)), warnings: Vec::new() }
        }
    }
}
