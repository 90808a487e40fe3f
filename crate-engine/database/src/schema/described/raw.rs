//! A description as it lies in its bytes, in version 10. Types are numbered, and every name is as the source spells it.

use super::older::{ModuleV8, ModuleV9};
use super::wire::{Decode, wire};
use crate::value::Name;
use crate::value::bsatn::{DecodeError, Reader};

wire! {
    enum AnyVersion as "RawModuleDef" { V8(ModuleV8), V9(ModuleV9), V10(Vec<Section>) }

    enum Section as "RawModuleDefV10Section" {
        Typespace(Vec<RawType>),
        Types(Vec<Definition>),
        Tables(Vec<Table>),
        Reducers(Vec<Reducer>),
        Procedures(Vec<Procedure>),
        Views(Vec<View>),
        Schedules(Vec<Schedule>),
        Hooks(Vec<Hook>),
        Filters(Vec<Name>),
        Case(Case),
        Names(Vec<ExplicitName>),
        Handlers(Vec<Name>),
        Routes(Vec<Route>),
        ViewKeys(Vec<ViewKey>),
        Submodules(Vec<Submodule>),
        Environment(Vec<Variable>),
        Outboxes(Vec<Outbox>),
    }

    #[derive(PartialEq)]
    enum RawType as "AlgebraicType" {
        Ref(u32), Sum(Vec<Element>), Product(Vec<Element>), Array(Box<RawType>), String, Bool,
        I8, U8, I16, U16, I32, U32, I64, U64, I128, U128, I256, U256, F32, F64,
    }
    #[derive(PartialEq)]
    struct Element { name: Option<Name>, ty: RawType }
    /// Gives a name to the type of this number.
    struct Definition { scope: Vec<Name>, name: Name, number: u32, has_own_order: bool }

    struct Table {
        accessor: Name,
        row: u32,
        primary_key: Vec<u16>,
        indexes: Vec<Index>,
        constraints: Vec<Constraint>,
        sequences: Vec<Sequence>,
        owner: Owner,
        access: Access,
        defaults: Vec<ColumnDefault>,
        is_event: bool,
    }
    enum Owner as "TableType" { System, User }
    enum Access as "TableAccess" { Public, Private }
    struct Index { source_name: Option<Name>, accessor: Option<Name>, algorithm: Algorithm }
    enum Algorithm as "RawIndexAlgorithm" { BTree(Vec<u16>), Hash(Vec<u16>), Direct(u16) }
    struct Constraint { name: Option<Name>, rule: Rule }
    enum Rule as "RawConstraintDataV9" { Unique(Vec<u16>) }
    struct Sequence {
        name: Option<Name>,
        column: u16,
        start: Option<i128>,
        least: Option<i128>,
        most: Option<i128>,
        step: i128,
    }
    struct ColumnDefault { column: u16, value: Box<[u8]> }
    struct Schedule { name: Option<Name>, table: Name, at_column: u16, function: Name }

    struct Reducer { accessor: Name, parameters: Vec<Element>, visibility: Visibility, ok: RawType, error: RawType }
    struct Procedure { accessor: Name, parameters: Vec<Element>, returns: RawType, visibility: Visibility }
    enum Visibility as "FunctionVisibility" { Private, ClientCallable }
    struct Hook { event: Event, reducer: Name }
    enum Event as "Lifecycle" { Init, OnConnect, OnDisconnect }
    struct View {
        accessor: Name,
        number: u32,
        is_public: bool,
        is_anonymous: bool,
        parameters: Vec<Element>,
        returns: RawType,
    }
    struct ViewKey { view: Name, columns: Vec<Name> }
    struct Route { handler: Name, method: MethodOrAny, path: Name }
    enum MethodOrAny as "MethodOrAny" { Any, Method(Method) }
    enum Method as "Method" { Get, Head, Post, Put, Delete, Connect, Options, Trace, Patch, Extension(Name) }

    enum Case as "CaseConversionPolicy" { None, SnakeCase }
    enum ExplicitName as "ExplicitNameEntry" {
        Table(Renaming), Function(Renaming), Index(Renaming), Namespace(Renaming),
    }
    struct Renaming { accessor: Name, name: Name }
    struct Variable { name: Name, values: Values, is_optional: bool }
    enum Values as "RawEnvVarTypeV10" { Any, One(Name), OneOf(Vec<Name>) }

    /// Rehearsal lacks these two, and reads them only to find where they end.
    struct Submodule { namespace: Name, _sections: Vec<Section> }
    struct Outbox {
        table: Name,
        _remote_reducer: Name,
        _target_column: u16,
        _argument_columns: Vec<u16>,
        _on_result: Option<Name>,
        _hash_low: i128,
        _hash_high: i128,
    }
}

/// The sections of a description. Of two of one kind, the server reads the first.
#[derive(Default)]
pub(super) struct Module {
    pub is_1x: bool,
    pub typespace: Vec<RawType>,
    pub definitions: Vec<Definition>,
    pub tables: Vec<Table>,
    pub reducers: Vec<Reducer>,
    pub procedures: Vec<Procedure>,
    pub views: Vec<View>,
    pub schedules: Vec<Schedule>,
    pub hooks: Vec<Hook>,
    pub filters: Vec<Name>,
    pub case: Option<Case>,
    pub names: Vec<ExplicitName>,
    pub handlers: Vec<Name>,
    pub routes: Vec<Route>,
    pub view_keys: Vec<ViewKey>,
    pub submodules: Vec<Submodule>,
    pub environment: Vec<Variable>,
    pub outboxes: Vec<Outbox>,
    /// What the server says against an older description, where the newest form cannot even say it.
    pub flaws: Vec<String>,
}

impl Module {
    pub fn of(sections: Vec<Section>) -> Self {
        let mut module = Self::default();
        for section in sections.into_iter().rev() {
            match section {
                Section::Typespace(it) => module.typespace = it,
                Section::Types(it) => module.definitions = it,
                Section::Tables(it) => module.tables = it,
                Section::Reducers(it) => module.reducers = it,
                Section::Procedures(it) => module.procedures = it,
                Section::Views(it) => module.views = it,
                Section::Schedules(it) => module.schedules = it,
                Section::Hooks(it) => module.hooks = it,
                Section::Filters(it) => module.filters = it,
                Section::Case(it) => module.case = Some(it),
                Section::Names(it) => module.names = it,
                Section::Handlers(it) => module.handlers = it,
                Section::Routes(it) => module.routes = it,
                Section::ViewKeys(it) => module.view_keys = it,
                Section::Submodules(it) => module.submodules = it,
                Section::Environment(it) => module.environment = it,
                Section::Outboxes(it) => module.outboxes = it,
            }
        }
        module
    }
}
