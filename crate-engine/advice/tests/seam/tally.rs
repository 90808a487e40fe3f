//! A whole language, as small as one can be. It uses nothing but `database` and `host`.
//!
//! Its modules all have a table `score`, a reducer `add` and a view `shares`, which divides 100 by each score. A
//! module's text is a list of words, each of which changes one thing.

use rehearsal_database::schema::{
    ColumnDeclaration, Declarations, FunctionDeclaration, TableDeclaration, ViewDeclaration, ViewShape,
};
use rehearsal_database::value::{IntType, Member, Row, Type, TypeName, Value};
use rehearsal_host::program::{
    Artifact, Build, BuildFailure, BuildMessage, BuildOptions, Callee, Context, Fingerprint, Instance, Language, Meter,
    Program, Returned, Run, Source, Stop, Unsupported,
};
use std::rc::Rc;

const POINTS: Type = Type::Int(IntType::U32);

pub struct Tally;

#[derive(Clone)]
struct Module {
    declarations: Declarations,
    /// `careless`: the view does not skip a score of 0.
    is_careless: bool,
    /// `wide`: the table has a second column, with no default.
    is_wide: bool,
}

impl Language for Tally {
    fn accepts(&self, artifact: &Artifact) -> bool {
        artifact.source().is_some()
    }

    fn build(&self, artifact: &Artifact, _: &BuildOptions) -> Build {
        let text = artifact.source().and_then(|source| source.file(Source::ROOT)).map_or("", |text| text);
        if let Some(word) = text.split_whitespace().find(|word| !["careless", "wide"].contains(word)) {
            return BuildFailure::Errors(vec![BuildMessage::new(format!("unknown word `{word}`"), None)]).into();
        }
        let (is_careless, is_wide) = (text.contains("careless"), text.contains("wide"));
        Build::of(Ok(Rc::new(Module { declarations: declarations(is_wide), is_careless, is_wide })))
    }
}

fn declarations(is_wide: bool) -> Declarations {
    let columns = ["points"].into_iter().chain(is_wide.then_some("bonus"));
    let columns = columns.map(|name| ColumnDeclaration::new(name, POINTS)).collect();
    let row_name = Some(TypeName::new("Score", None));
    let table = TableDeclaration { accessor: "score".into(), row_name, columns, is_public: true, ..Default::default() };
    let parameters = vec![Member::new("points", POINTS)];
    let view = ViewDeclaration {
        accessor: "shares".into(),
        name: None,
        is_public: true,
        is_anonymous: true,
        parameters: Vec::new(),
        shape: ViewShape::Vec,
        row: Type::product(Some(TypeName::new("Share", None)), vec![Member::new("share", POINTS)]),
        primary_key: None,
        at: None,
    };
    Declarations {
        tables: vec![table],
        reducers: vec![FunctionDeclaration { accessor: "add".into(), parameters, ..Default::default() }],
        views: vec![view],
        ..Default::default()
    }
}

impl Program for Module {
    fn fingerprint(&self) -> Fingerprint {
        Fingerprint([u8::from(self.is_careless) + 2 * u8::from(self.is_wide); 32])
    }

    fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    fn first_lack(&self, _: &str) -> Option<Unsupported> {
        None
    }

    fn instantiate(self: Rc<Self>) -> Box<dyn Instance> {
        self.duplicate()
    }
}

impl Instance for Module {
    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(self.clone())
    }

    fn call(&mut self, callee: Callee, args: &[Value], context: &mut Context, _: &Meter) -> Run<Returned> {
        let result = if let Callee::View(_) = callee { self.shares(context) } else { self.add(args, context) };
        Run { fuel: 1, work: 1, ..Run::of(result) }
    }
}

impl Module {
    fn add(&self, args: &[Value], context: &mut Context) -> Result<Returned, Stop> {
        let row = args.iter().cloned().chain(self.is_wide.then_some(Value::Int(0))).collect();
        context.insert(0, row).map(|_| Returned::Value(Value::Unit)).map_err(|_| panic_with("cannot insert"))
    }

    fn shares(&self, context: &mut Context) -> Result<Returned, Stop> {
        let (mut scan, mut shares) = (context.scan(0), Vec::new());
        while let Some(row) = context.next(&mut scan) {
            match row[0] {
                Value::Int(points @ 1..) => shares.push(Row::from([Value::Int(100 / points)])),
                _ if self.is_careless => return Err(panic_with("a score of 0 has no share")),
                _ => {}
            }
        }
        Ok(Returned::Rows(shares))
    }
}

fn panic_with(message: &str) -> Stop {
    Stop::Panic { message: message.into(), stack: Vec::new() }
}
