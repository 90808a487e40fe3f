//! A binary together with its source. The binary gives every answer, and the source says where things are written.

use super::{
    Build, BuildMessage, Callee, Context, Fingerprint, Instance, Meter, Program, Returned, Run, Source, Stop,
    Unsupported,
};
use rehearsal_database::schema::Declarations;
use rehearsal_database::value::{Location, Value};
use std::rc::Rc;

#[derive(Debug, PartialEq, Eq)]
pub struct Built {
    pub source: Source,
    /// Or the errors that the real compiler gave.
    pub binary: Result<Rc<[u8]>, Vec<BuildMessage>>,
    /// How the binary's panics and logs spell the folder of the source's files, such as `server/src/`.
    pub folder: String,
}

impl Built {
    /// Joins the builds of its two forms. Source that Rehearsal cannot read gives no places, and takes nothing away.
    pub(super) fn join(self: &Rc<Self>, of_binary: Build, of_source: Build) -> Build {
        let program = of_binary.program.map(|program| {
            let mut declarations = program.declarations().clone();
            of_source.program.iter().for_each(|source| declarations.place_like(source.declarations()));
            Rc::new(Placed { program, declarations, built: self.clone() }) as Rc<dyn Program>
        });
        Build { refusals: of_source.refusals, ..Build::of(program) }
    }

    /// Makes a line that the binary names into that whole line of the source, if it is one.
    fn place(&self, at: &mut Location) {
        let Some((file, text)) = at.file.strip_prefix(&self.folder).and_then(|it| self.source.files.get_key_value(it))
        else {
            return;
        };
        let line = text.lines().nth((at.line as usize).saturating_sub(1)).unwrap_or_default().trim_end();
        let end_column = line.chars().count() as u32;
        let column = end_column - line.trim_start().chars().count() as u32;
        *at = Location { file: file.as_str().into(), column, end_column, ..*at };
    }
}

struct Placed {
    program: Rc<dyn Program>,
    declarations: Declarations,
    built: Rc<Built>,
}

impl Program for Placed {
    fn fingerprint(&self) -> Fingerprint {
        self.program.fingerprint()
    }

    fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    fn first_lack(&self, function: &str) -> Option<Unsupported> {
        self.program.first_lack(function)
    }

    fn instantiate(self: Rc<Self>) -> Box<dyn Instance> {
        Box::new(Placing { instance: self.program.clone().instantiate(), built: self.built.clone() })
    }
}

struct Placing {
    instance: Box<dyn Instance>,
    built: Rc<Built>,
}

impl Instance for Placing {
    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(Self { instance: self.instance.duplicate(), built: self.built.clone() })
    }

    fn call(&mut self, callee: Callee, args: &[Value], context: &mut Context, meter: &Meter) -> Run<Returned> {
        let mut run = self.instance.call(callee, args, context, meter);
        let stack = if let Err(Stop::Panic { stack, .. }) = &mut run.result { &mut stack[..] } else { &mut [] };
        let places = stack.iter_mut().map(|frame| &mut frame.at).chain(run.logs.iter_mut().map(|line| &mut line.at));
        places.flatten().for_each(|at| self.built.place(at));
        run
    }
}
