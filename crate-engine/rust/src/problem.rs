//! Why a piece of source cannot be run.

use super::syntax::SyntaxError;
use super::syntax::ast::Span;
use rehearsal_host::program::{BuildFailure, Mistake};

/// Boxed, so that the checker's results stay small and its frames shallow.
pub type Checked<T> = Result<T, Box<Problem>>;

/// As [`Checked`], for a failure of the whole build.
pub type Built<T> = Result<T, Box<BuildFailure>>;

#[derive(Clone, Debug)]
pub struct Problem {
    pub message: String,
    pub span: Span,
    pub kind: ProblemKind,
    /// What the editor goes by to give advice.
    pub mistake: Option<Mistake>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// rustc would refuse it.
    Error,
    /// rustc may well accept it.
    Unsupported,
}

impl Problem {
    #[cold]
    pub fn error(span: Span, message: impl Into<String>) -> Box<Problem> {
        Problem::error_if(true, span, message)
    }

    #[cold]
    pub fn unsupported(span: Span, message: impl Into<String>) -> Box<Problem> {
        Problem::error_if(false, span, message)
    }

    /// An error where rustc is certain to agree. Otherwise the lack may be Rehearsal's own.
    #[cold]
    pub fn error_if(is_certain: bool, span: Span, message: impl Into<String>) -> Box<Problem> {
        let kind = if is_certain { ProblemKind::Error } else { ProblemKind::Unsupported };
        Box::new(Problem { message: message.into(), span, kind, mistake: None })
    }

    pub fn because(mut self: Box<Self>, mistake: Mistake) -> Box<Problem> {
        self.mistake = Some(mistake);
        self
    }

    /// Notes that the type `owner` has no field, variant or method called `name`.
    pub fn because_absent(self: Box<Self>, name: &str, owner: &str) -> Box<Problem> {
        self.because(Mistake::UnknownMember { name: name.into(), owner: owner.into() })
    }

    pub fn is_error(&self) -> bool {
        self.kind == ProblemKind::Error
    }
}

impl From<SyntaxError> for Box<Problem> {
    fn from(error: SyntaxError) -> Self {
        Problem::error_if(error.is_certain, error.span, error.message)
    }
}
