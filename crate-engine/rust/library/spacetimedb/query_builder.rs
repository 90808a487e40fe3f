//! Views that return a query. Each piece is kept as the SQL that the server would be sent.

use super::sats::{i256, u256};
use super::{ConnectionId, Identity, Timestamp, Uuid};

pub trait Query<T> {
    fn into_sql(self) -> String;
}

pub struct RawQuery<T> {
    sql: String,
}

impl<T> RawQuery<T> {
    pub fn new(sql: String) -> Self {
        RawQuery { sql }
    }

    pub fn sql(&self) -> &str {
        self.sql.as_str()
    }
}

impl<T> Query<T> for RawQuery<T> {
    fn into_sql(self) -> String {
        self.sql
    }
}

pub trait HasCols {
    type Cols;
    const COLUMNS: &'static str;

    fn cols(table: &'static str) -> Self::Cols {
        super::rt::columns(table, Self::COLUMNS)
    }
}

pub trait HasIxCols {
    type IxCols;
    const INDEXED_COLUMNS: &'static str;

    fn ix_cols(table: &'static str) -> Self::IxCols {
        super::rt::columns(table, Self::INDEXED_COLUMNS)
    }
}

pub trait CanBeLookupTable: HasIxCols {}

/// The column's quoted name, with its table's.
pub struct Col<T, V>(&'static str);

pub struct IxCol<T, V>(&'static str);

macro_rules! copied {
    ($($name:ident),*) => {$(
        impl<T, V> Copy for $name<T, V> {}

        impl<T, V> Clone for $name<T, V> {
            fn clone(&self) -> Self {
                *self
            }
        }
    )*};
}

copied!(Col, IxCol);

impl<T, V> Col<T, V> {
    fn compare(self, operator: &str, other: String) -> BoolExpr<T> {
        pay_for_comparison();
        BoolExpr(format!("({} {operator} {other})", self.0))
    }

    pub fn eq<R: RHS<T, V>>(self, other: R) -> BoolExpr<T> {
        self.compare("=", other.operand())
    }

    pub fn ne<R: RHS<T, V>>(self, other: R) -> BoolExpr<T> {
        self.compare("<>", other.operand())
    }

    pub fn gt<R: RHS<T, V>>(self, other: R) -> BoolExpr<T> {
        self.compare(">", other.operand())
    }

    pub fn lt<R: RHS<T, V>>(self, other: R) -> BoolExpr<T> {
        self.compare("<", other.operand())
    }

    pub fn gte<R: RHS<T, V>>(self, other: R) -> BoolExpr<T> {
        self.compare(">=", other.operand())
    }

    pub fn lte<R: RHS<T, V>>(self, other: R) -> BoolExpr<T> {
        self.compare("<=", other.operand())
    }
}

pub struct IxJoinEq<L, R, V>(String);

impl<T, V> IxCol<T, V> {
    pub fn eq<R: HasIxCols>(self, other: IxCol<R, V>) -> IxJoinEq<T, R, V> {
        pay_for_comparison();
        IxJoinEq(format!("{} = {}", self.0, other.0))
    }
}

pub trait RHS<T, V> {
    fn operand(self) -> String;
}

impl<T, V> RHS<T, V> for Col<T, V> {
    fn operand(self) -> String {
        self.0.to_string()
    }
}

macro_rules! literals {
    ($($($ty:ty),* => |$value:ident| $text:expr;)*) => {$($(
        impl<T> RHS<T, $ty> for $ty {
            fn operand(self) -> String {
                let $value = self;
                $text
            }
        }
    )*)*};
}

literals! {
    u8, u16, u32, u64, u128, usize, u256, i8, i16, i32, i64, i128, i256 => |number| number.to_string();
    f32, f64 => |number| (number as f64).to_string();
    bool => |truth| String::from(if truth { "TRUE" } else { "FALSE" });
    String, &str => |text| format!("'{}'", text.replace('\'', "''"));
    Identity, ConnectionId => |id| format!("0x{}", id);
    Timestamp, Uuid => |value| format!("'{}'", value);
    Vec<u8> => |bytes| format!("0x{}", crate::hex::encode(bytes));
}

#[partial]
pub struct BoolExpr<T>(String);

impl<T> BoolExpr<T> {
    pub fn and(self, other: BoolExpr<T>) -> BoolExpr<T> {
        BoolExpr(format!("({} AND {})", self.0, other.0))
    }

    pub fn or(self, other: BoolExpr<T>) -> BoolExpr<T> {
        BoolExpr(format!("({} OR {})", self.0, other.0))
    }

    pub fn not(self) -> BoolExpr<T> {
        BoolExpr(format!("(NOT {})", self.0))
    }

    fn after(self, earlier: Option<BoolExpr<T>>) -> Option<BoolExpr<T>> {
        match earlier {
            Some(earlier) => Some(earlier.and(self)),
            None => Some(self),
        }
    }
}

impl<T> From<Col<T, bool>> for BoolExpr<T> {
    fn from(column: Col<T, bool>) -> BoolExpr<T> {
        column.eq(true)
    }
}

impl<T> From<bool> for BoolExpr<T> {
    fn from(truth: bool) -> BoolExpr<T> {
        BoolExpr(String::from(if truth { "(TRUE = TRUE)" } else { "(FALSE = TRUE)" }))
    }
}

/// What the four kinds of query have in common.
struct Select<T> {
    /// The table whose rows are returned.
    table: &'static str,
    /// Everything before `WHERE`.
    head: String,
    /// What a right semijoin asks of its left table.
    left_filter: Option<String>,
    filter: Option<BoolExpr<T>>,
}

impl<T> Select<T> {
    fn into_sql(self) -> String {
        match (self.left_filter, self.filter) {
            (Some(left), Some(own)) => format!("{} WHERE {left} AND {}", self.head, own.0),
            (Some(only), None) | (None, Some(BoolExpr(only))) => format!("{} WHERE {only}", self.head),
            (None, None) => self.head,
        }
    }
}

pub struct Table<T>(Select<T>);
pub struct FromWhere<T>(Select<T>);
pub struct LeftSemiJoin<T>(Select<T>);
pub struct RightSemiJoin<T, L>(Select<T>);

impl<T> Table<T> {
    pub fn new(table: &'static str) -> Self {
        Table(Select { table, head: format!("SELECT * FROM \"{table}\""), left_filter: None, filter: None })
    }
}

macro_rules! filterable_queries {
    ($($name:ident $(, $extra:ident)? => $filtered:ident;)*) => {$(
        impl<T: HasCols $(, $extra)?> Query<T> for $name<T $(, $extra)?> {
            fn into_sql(self) -> String {
                self.0.into_sql()
            }
        }

        impl<T: HasCols $(, $extra)?> $name<T $(, $extra)?> {
            pub fn build(self) -> RawQuery<T> {
                RawQuery::new(self.0.into_sql())
            }

            pub fn r#where<F: Fn(&T::Cols) -> E, E: Into<BoolExpr<T>>>(self, test: F) -> $filtered<T $(, $extra)?> {
                let added: BoolExpr<T> = test(&T::cols(self.0.table)).into();
                $filtered(Select { filter: added.after(self.0.filter), ..self.0 })
            }

            pub fn filter<F: Fn(&T::Cols) -> E, E: Into<BoolExpr<T>>>(self, test: F) -> $filtered<T $(, $extra)?> {
                self.r#where::<F, E>(test)
            }
        }
    )*};
}

filterable_queries! {
    Table => FromWhere;
    FromWhere => FromWhere;
    LeftSemiJoin => LeftSemiJoin;
    RightSemiJoin, L => RightSemiJoin;
}

#[native = "spacetimedb::pay_for_comparison"]
fn pay_for_comparison();

fn join(returned: &str, left: &str, right: &str, on: String) -> String {
    format!("SELECT \"{returned}\".* FROM \"{left}\" JOIN \"{right}\" ON {on}")
}

macro_rules! joinable_queries {
    ($($name:ident),*) => {$(
        impl<L: HasIxCols> $name<L> {
            pub fn left_semijoin<R: CanBeLookupTable, V>(
                self,
                right: Table<R>,
                on: impl Fn(&L::IxCols, &R::IxCols) -> IxJoinEq<L, R, V>,
            ) -> LeftSemiJoin<L> {
                let (left, right) = (self.0.table, right.0.table);
                let head = join(left, left, right, on(&L::ix_cols(left), &R::ix_cols(right)).0);
                LeftSemiJoin(Select { head, ..self.0 })
            }

            pub fn right_semijoin<R: CanBeLookupTable, V>(
                self,
                right: Table<R>,
                on: impl Fn(&L::IxCols, &R::IxCols) -> IxJoinEq<L, R, V>,
            ) -> RightSemiJoin<R, L> {
                let (left, right) = (self.0.table, right.0.table);
                let head = join(right, left, right, on(&L::ix_cols(left), &R::ix_cols(right)).0);
                let left_filter = self.0.filter.map(|filter| filter.0);
                RightSemiJoin(Select { table: right, head, left_filter, filter: None })
            }
        }
    )*};
}

joinable_queries!(Table, FromWhere);
