//! The language of a module that is only a description: it declares everything, and can run nothing.

use super::{
    Artifact, Build, BuildFailure, BuildMessage, BuildOptions, Callee, Context, Fingerprint, Instance, Language, Meter,
    Program, Returned, Run, Stop, Unsupported,
};
use rehearsal_database::schema::{Declarations, Described, Undescribed};
use rehearsal_database::value::Value;
use std::rc::Rc;

pub struct Descriptions;

struct Codeless {
    fingerprint: Fingerprint,
    declarations: Declarations,
}

struct Idle;

fn no_code() -> Unsupported {
    Unsupported { reason: "the module is only a description, with no code".into(), at: None }
}

impl Language for Descriptions {
    fn accepts(&self, artifact: &Artifact) -> bool {
        matches!(artifact, Artifact::Description(_))
    }

    fn build(&self, artifact: &Artifact, _: &BuildOptions) -> Build {
        let text = if let Artifact::Description(text) = artifact { text } else { "" };
        let declarations = match Described::from_json(text) {
            Ok(described) => described.declarations,
            Err(lack @ Undescribed::Unsupported(_)) => {
                return BuildFailure::Unsupported(Unsupported { reason: lack.to_string(), at: None }).into();
            }
            Err(error) => return BuildFailure::Errors(vec![BuildMessage::new(error.to_string(), None)]).into(),
        };
        let fingerprint = Fingerprint(blake3::hash(text.as_bytes()).into());
        let mut build = Build::of(Ok(Rc::new(Codeless { fingerprint, declarations })));
        build.assumptions.push(BuildMessage::new(no_code().reason, None));
        build
    }
}

impl Program for Codeless {
    fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    fn first_lack(&self, _: &str) -> Option<Unsupported> {
        Some(no_code())
    }

    fn instantiate(self: Rc<Self>) -> Box<dyn Instance> {
        Box::new(Idle)
    }
}

impl Instance for Idle {
    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(Self)
    }

    fn call(&mut self, _: Callee, _: &[Value], _: &mut Context, _: &Meter) -> Run<Returned> {
        Run::of(Err(Stop::Unsupported(no_code())))
    }
}
