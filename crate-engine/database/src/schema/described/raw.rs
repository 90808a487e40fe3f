//! A description as it lies in its bytes, in version 10. Types are numbered, and every name is as the source spells it.

use super::json::{self, FromJson, Json};
use super::older::{ModuleV8, ModuleV9};
use super::wire::{Decode, Hash, wire};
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
        Hooks(Vec<Hook>) as "LifeCycleReducers",
        Filters(Vec<Name>) as "RowLevelSecurity",
        Case(Case) as "CaseConversionPolicy",
        Names(Vec<ExplicitName>) as "ExplicitNames",
        Handlers(Vec<Name>) as "HttpHandlers",
        Routes(Vec<Route>) as "HttpRoutes",
        ViewKeys(Vec<ViewKey>) as "ViewPrimaryKeys",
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
    struct Element { name: Option<Name>, ty as "algebraic_type": RawType }
    /// Gives a name to the type of this number.
    struct Definition {
        scope as "source_name.scope name.scope": Vec<Name>,
        name as "source_name.source_name name.name": Name,
        number as "ty": u32,
        has_own_order as "custom_ordering": bool,
    }

    struct Table {
        accessor as "source_name": Name,
        row as "product_type_ref": u32,
        primary_key: Vec<u16>,
        indexes: Vec<Index>,
        constraints: Vec<Constraint>,
        sequences: Vec<Sequence>,
        owner as "table_type": Owner,
        access as "table_access": Access,
        defaults as "default_values": Vec<ColumnDefault>,
        is_event: bool,
    }
    enum Owner as "TableType" { System, User }
    enum Access as "TableAccess" { Public, Private }
    struct Index {
        source_name as "source_name name": Option<Name>,
        accessor as "accessor_name": Option<Name>,
        algorithm: Algorithm,
    }
    enum Algorithm as "RawIndexAlgorithm" { BTree(Vec<u16>), Hash(Vec<u16>), Direct(u16) }
    struct Constraint { name as "source_name name": Option<Name>, rule as "data": Rule }
    enum Rule as "RawConstraintDataV9" { Unique(Vec<u16>) }
    struct Sequence {
        name as "source_name name": Option<Name>,
        column: u16,
        start: Option<i128>,
        least as "min_value": Option<i128>,
        most as "max_value": Option<i128>,
        step as "increment": i128,
    }
    struct ColumnDefault { column as "col_id": u16, value: Box<[u8]> }
    struct Schedule {
        name as "source_name": Option<Name>,
        table as "table_name": Name,
        at_column as "schedule_at_col": u16,
        function as "function_name": Name,
    }

    struct Reducer {
        accessor as "source_name": Name,
        parameters as "params": Vec<Element>,
        visibility: Visibility,
        ok as "ok_return_type": RawType,
        error as "err_return_type": RawType,
    }
    struct Procedure {
        accessor as "source_name": Name,
        parameters as "params": Vec<Element>,
        returns as "return_type": RawType,
        visibility: Visibility,
    }
    enum Visibility as "FunctionVisibility" { Private, ClientCallable }
    struct Hook { event as "lifecycle_spec": Event, reducer as "function_name": Name }
    enum Event as "Lifecycle" { Init, OnConnect, OnDisconnect }
    struct View {
        accessor as "source_name name": Name,
        number as "index": u32,
        is_public: bool,
        is_anonymous: bool,
        parameters as "params": Vec<Element>,
        returns as "return_type": RawType,
    }
    struct ViewKey { view as "view_source_name": Name, columns: Vec<Name> }
    struct Route { handler as "handler_function": Name, method: MethodOrAny, path: Name }
    enum MethodOrAny as "MethodOrAny" { Any, Method(Method) }
    enum Method as "Method" { Get, Head, Post, Put, Delete, Connect, Options, Trace, Patch, Extension(Name) }

    enum Case as "CaseConversionPolicy" { None, SnakeCase }
    enum ExplicitName as "ExplicitNameEntry" {
        Table(Renaming), Function(Renaming), Index(Renaming), Namespace(Renaming),
    }
    struct Renaming { accessor as "source_name": Name, name as "canonical_name": Name }
    struct Variable { name: Name, values as "ty": Values, is_optional as "optional": bool }
    enum Values as "RawEnvVarTypeV10" { Any as "String", One(Name) as "StringLiteral", OneOf(Vec<Name>) as "Union" }

    /// Rehearsal lacks these two, and reads them only to find where they end.
    struct Submodule { namespace: Name, _sections as "module": Vec<Section> }
    struct Outbox {
        table as "table_name": Name,
        _remote_reducer as "remote_reducer": Name,
        _target_column as "target_column": u16,
        _argument_columns as "arg_columns": Vec<u16>,
        _on_result as "on_result_reducer": Option<Name>,
        _hash as "signature_hash": Hash,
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
