//! Versions 8 and 9 of a description, and how each is put into the next.

use super::Undescribed;
use super::json::{self, FromJson, Json};
use super::raw::{
    Access, Algorithm, Case, ColumnDefault, Constraint, Definition, Element, Event, Hook, Index, Module, Owner,
    Procedure, RawType, Reducer, Rule, Schedule, Sequence, Table, View, Visibility,
};
use super::wire::{Decode, wire};
use crate::value::Name;
use crate::value::bsatn::{DecodeError, Reader};

wire! {
    struct ModuleV9 {
        typespace: Vec<RawType>,
        tables: Vec<TableV9>,
        reducers: Vec<ReducerV9>,
        definitions as "types": Vec<Definition>,
        others as "misc_exports": Vec<OtherV9>,
        filters as "row_level_security": Vec<Name>,
    }
    struct TableV9 {
        name: Name,
        row as "product_type_ref": u32,
        primary_key: Vec<u16>,
        indexes: Vec<Index>,
        constraints: Vec<Constraint>,
        sequences: Vec<Sequence>,
        schedule: Option<ScheduleV9>,
        owner as "table_type": Owner,
        access as "table_access": Access,
    }
    struct ScheduleV9 { name: Option<Name>, function as "reducer_name": Name, at_column as "scheduled_at_column": u16 }
    struct ReducerV9 { name: Name, parameters as "params": Vec<Element>, event as "lifecycle": Option<Event> }
    enum OtherV9 as "RawMiscModuleExportV9" {
        Default(DefaultV9) as "ColumnDefaultValue", Procedure(ProcedureV9), View(View),
    }
    struct DefaultV9 { table: Name, default as ".": ColumnDefault }
    struct ProcedureV9 { name: Name, parameters as "params": Vec<Element>, returns as "return_type": RawType }

    struct ModuleV8 { typespace: Vec<RawType>, tables: Vec<TableV8>, reducers: Vec<ReducerV8>, others: Vec<OtherV8> }
    struct TableV8 {
        name: Name,
        columns: Vec<ColumnV8>,
        indexes: Vec<IndexV8>,
        constraints: Vec<ConstraintV8>,
        sequences: Vec<SequenceV8>,
        owner: Name,
        access: Name,
        scheduled: Option<Name>,
        row: u32,
    }
    struct ColumnV8 { name: Name, ty: RawType }
    struct IndexV8 { name: Name, is_unique: bool, kind: IndexKindV8, columns: Vec<u16> }
    enum IndexKindV8 as "IndexType" { BTree, Hash }
    struct ConstraintV8 { name: Name, flags: u8, columns: Vec<u16> }
    struct SequenceV8 {
        name: Name,
        column: u16,
        step: i128,
        start: Option<i128>,
        least: Option<i128>,
        most: Option<i128>,
        _allocated: i128,
    }
    struct ReducerV8 { name: Name, parameters: Vec<Element> }
    enum OtherV8 as "MiscModuleExport" { Alias(AliasV8) }
    struct AliasV8 { name: Name, number: u32 }
}

impl ModuleV9 {
    pub fn upgrade(self) -> Module {
        let Self { typespace, definitions, filters, .. } = self;
        let case = Some(Case::None);
        let mut module = Module { is_1x: true, case, typespace, definitions, filters, ..Module::default() };
        let visibility = || Visibility::ClientCallable;
        for TableV9 { name, row, primary_key, indexes, constraints, sequences, schedule, owner, access } in self.tables
        {
            let table = name.clone();
            module.schedules.extend(schedule.map(|ScheduleV9 { name, function, at_column }| Schedule {
                name,
                table,
                at_column,
                function,
            }));
            let (accessor, defaults, is_event) = (name, Vec::new(), false);
            let table = Table {
                accessor,
                row,
                primary_key,
                indexes,
                constraints,
                sequences,
                owner,
                access,
                defaults,
                is_event,
            };
            module.tables.push(table);
        }
        for ReducerV9 { name, parameters, event } in self.reducers {
            module.hooks.extend(event.map(|event| Hook { event, reducer: name.clone() }));
            let (ok, error) = (RawType::Product(Vec::new()), RawType::String);
            module.reducers.push(Reducer { accessor: name, parameters, visibility: visibility(), ok, error });
        }
        for other in self.others {
            match other {
                OtherV9::Default(default) => module.add_default(default),
                OtherV9::Procedure(ProcedureV9 { name, parameters, returns }) => {
                    module.procedures.push(Procedure { accessor: name, parameters, returns, visibility: visibility() });
                }
                OtherV9::View(view) => module.views.push(view),
            }
        }
        module
    }
}

impl Module {
    fn add_default(&mut self, DefaultV9 { table, default }: DefaultV9) {
        match self.tables.iter_mut().find(|it| it.accessor == table) {
            None => self.flaws.push(format!("Table {table} not found")),
            Some(found) if found.defaults.iter().any(|it| it.column == default.column) => {
                self.flaws.push(format!("Multiple default values for table {table} column {}", default.column));
            }
            Some(found) => found.defaults.push(default),
        }
    }
}

/// The flags of a constraint in version 8. Each of the last two includes those that it implies.
const INDEXED: u8 = 0b0001;
const AUTO_INC: u8 = 0b0010;
const UNIQUE: u8 = 0b0101;
const PRIMARY_KEY: u8 = 0b1101;

impl ModuleV8 {
    pub fn upgrade(self) -> Result<ModuleV9, Undescribed> {
        let reducer = |ReducerV8 { name, parameters }| {
            let event = match &*name {
                "__init__" => Some(Event::Init),
                "__identity_connected__" => Some(Event::OnConnect),
                "__identity_disconnected__" => Some(Event::OnDisconnect),
                _ => None,
            };
            ReducerV9 { name, parameters, event }
        };
        let definition = |OtherV8::Alias(AliasV8 { name, number })| {
            let mut scope: Vec<Name> = name.split('.').flat_map(|part| part.split("::")).map(Into::into).collect();
            Definition { name: scope.pop().unwrap_or_default(), scope, number, has_own_order: true }
        };
        Ok(ModuleV9 {
            tables: self.tables.into_iter().map(|table| table.upgrade(&self.typespace)).collect::<Result<_, _>>()?,
            typespace: self.typespace,
            reducers: self.reducers.into_iter().map(reducer).collect(),
            definitions: self.others.into_iter().map(definition).collect(),
            others: Vec::new(),
            filters: Vec::new(),
        })
    }
}

impl TableV8 {
    /// A constraint implies an index or a sequence, and a unique index implies a constraint.
    fn upgrade(self, typespace: &[RawType]) -> Result<TableV9, Undescribed> {
        let table = &self.name;
        let row = self.columns.iter().map(|it| Element { name: Some(it.name.clone()), ty: it.ty.clone() });
        let is_sound = typespace.get(self.row as usize) == Some(&RawType::Product(row.collect()))
            && (&*self.owner, matches!(&*self.access, "public" | "private")) == ("user", true)
            && self.constraints.iter().all(|it| it.flags < 16 && !it.columns.is_empty());
        if !is_sound {
            return Err(Undescribed::Unsupported(format!("the table `{table}` in a way that no SDK does")));
        }
        let flagged = |flags| self.constraints.iter().filter(move |it| it.flags & flags == flags);
        let prefix = format!("ct_{table}_");

        let mut indexes = self.indexes.clone();
        for ConstraintV8 { name, flags, columns } in flagged(INDEXED) {
            let (stem, is_unique) = (name.trim_start_matches(&prefix), flags & UNIQUE == UNIQUE);
            let name = with_ending(format!("idx_{table}_{stem}"), if is_unique { "unique" } else { "non_unique" });
            if self.indexes.iter().all(|it| it.name != name) {
                indexes.push(IndexV8 { name, is_unique, kind: IndexKindV8::BTree, columns: columns.clone() });
            }
        }

        let unique = |name, columns: &[u16]| Constraint { name: Some(name), rule: Rule::Unique(columns.into()) };
        let mut constraints: Vec<_> = flagged(UNIQUE).map(|it| unique(it.name.clone(), &it.columns)).collect();
        let is_constrained = |columns| self.constraints.iter().any(|it| it.flags != 0 && &it.columns == columns);
        for IndexV8 { columns, .. } in self.indexes.iter().filter(|it| it.is_unique && !is_constrained(&it.columns)) {
            let names = columns.iter().filter_map(|&column| Some(&*self.columns.get(usize::from(column))?.name));
            let name = with_ending(format!("{prefix}{}", Vec::from_iter(names).join("_")), "unique");
            constraints.push(unique(name, columns));
        }

        let sequence = |SequenceV8 { name, column, step, start, least, most, .. }| Sequence {
            name: Some(name),
            column,
            start,
            least,
            most,
            step,
        };
        let mut sequences: Vec<_> = self.sequences.iter().cloned().map(sequence).collect();
        for ConstraintV8 { name, columns, .. } in flagged(AUTO_INC) {
            let name: Name = format!("seq_{table}_{}", name.trim_start_matches(&prefix)).into();
            if self.sequences.iter().all(|it| **columns != [it.column] && it.name != name) {
                let (name, column) = (Some(name), columns[0]);
                sequences.push(Sequence { name, column, start: None, least: None, most: None, step: 1 });
            }
        }

        let at_column = self.columns.iter().position(|it| &*it.name == "scheduled_at").map(|at| at as u16);
        let schedule = self.scheduled.clone().zip(at_column);
        Ok(TableV9 {
            name: table.clone(),
            row: self.row,
            primary_key: flagged(PRIMARY_KEY).flat_map(|it| it.columns.clone()).collect(),
            indexes: indexes.into_iter().map(IndexV8::upgrade).collect(),
            constraints,
            sequences,
            schedule: schedule.map(|(function, at_column)| ScheduleV9 { name: None, function, at_column }),
            owner: Owner::User,
            access: if &*self.access == "public" { Access::Public } else { Access::Private },
        })
    }
}

impl IndexV8 {
    fn upgrade(self) -> Index {
        let algorithm = match self.kind {
            IndexKindV8::BTree => Algorithm::BTree(self.columns),
            IndexKindV8::Hash => Algorithm::Hash(self.columns),
        };
        Index { source_name: Some(self.name.clone()), accessor: Some(self.name), algorithm }
    }
}

fn with_ending(name: String, ending: &str) -> Name {
    if name.ends_with(ending) { name.into() } else { format!("{name}_{ending}").into() }
}
