//! A language that builds what the real ones build, and then spoils it. The host cannot tell it from any other.

use rehearsal_database::schema::{
    ColumnDeclaration, Declarations, EnvironmentVariable, RowFilter, TableDeclaration, ViewDeclaration, ViewShape,
};
use rehearsal_engine::program::{
    Artifact, Build, BuildOptions, Callee, Context, Fingerprint, Instance, Language, Languages, Meter, Program,
    Returned, Run, Unsupported,
};
use rehearsal_engine::value::{Type, TypeName, Value};
use std::cell::Cell;
use std::rc::Rc;

/// The build variable that makes the host build the module again, and not reuse the build that it has.
pub const REBUILD: &str = "SABOTAGE";

/// Each makes a publish fail at another point of its transaction.
#[derive(Clone, Copy, Debug)]
pub enum Sabotage {
    /// The module requires a key that is not set.
    Environment,
    /// The module has one more table, which cannot be created.
    Table,
    /// The module has one more view, which cannot be created.
    View,
    /// The module has one more filter, which is not valid.
    Filter,
    /// The call at this position in the publish has only this much fuel.
    Starve { call: usize, fuel: u64 },
}

pub struct Saboteur {
    pub honest: Languages,
    /// What it does to the next build, if anything.
    pub next: Rc<Cell<Option<Sabotage>>>,
}

impl Language for Saboteur {
    fn accepts(&self, _: &Artifact) -> bool {
        true
    }

    fn build(&self, artifact: &Artifact, options: &BuildOptions) -> Build {
        let mut options = options.clone();
        options.env.remove(REBUILD);
        let build = self.honest.build(artifact, &options);
        let Some(sabotage) = self.next.take() else { return build };
        let spoil = |program: Rc<dyn Program>| {
            let declarations = spoiled(program.declarations().clone(), sabotage);
            Rc::new(Spoiled { program, declarations, sabotage }) as Rc<dyn Program>
        };
        Build { program: build.program.map(spoil), ..build }
    }
}

fn spoiled(mut module: Declarations, sabotage: Sabotage) -> Declarations {
    let row_name = Some(TypeName::new("Spoiled", None));
    match sabotage {
        Sabotage::Environment => module.environment.push(EnvironmentVariable {
            name: "UNSET".into(),
            allowed: None,
            is_optional: false,
            at: None,
        }),
        Sabotage::Table => {
            let columns = vec![ColumnDeclaration::new("twice", Type::Bool); 2];
            module.tables.push(TableDeclaration { accessor: "zz".into(), row_name, columns, ..Default::default() });
        }
        Sabotage::View => module.views.push(ViewDeclaration {
            accessor: "st_var".into(),
            name: None,
            is_public: true,
            is_anonymous: true,
            parameters: Vec::new(),
            shape: ViewShape::Vec,
            row: Type::product(row_name, Vec::new()),
            primary_key: None,
            at: None,
        }),
        Sabotage::Filter => module.filters.push(RowFilter { sql: "zz".into(), at: None }),
        Sabotage::Starve { .. } => {}
    }
    module
}

struct Spoiled {
    program: Rc<dyn Program>,
    declarations: Declarations,
    sabotage: Sabotage,
}

impl Program for Spoiled {
    fn fingerprint(&self) -> Fingerprint {
        Fingerprint(self.program.fingerprint().0.map(|byte| !byte))
    }

    fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    fn first_lack(&self, function: &str) -> Option<Unsupported> {
        self.program.first_lack(function)
    }

    fn instantiate(self: Rc<Self>) -> Box<dyn Instance> {
        Box::new(Starved { instance: self.program.clone().instantiate(), sabotage: self.sabotage, calls: 0 })
    }
}

struct Starved {
    instance: Box<dyn Instance>,
    sabotage: Sabotage,
    calls: usize,
}

impl Instance for Starved {
    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(Self { instance: self.instance.duplicate(), ..*self })
    }

    fn call(&mut self, callee: Callee, args: &[Value], context: &mut Context, meter: &Meter) -> Run<Returned> {
        let budget = match self.sabotage {
            Sabotage::Starve { call, fuel } if call == self.calls => fuel,
            _ => meter.budget,
        };
        self.calls += 1;
        self.instance.call(callee, args, context, &Meter { budget, ..meter.clone() })
    }
}
