//! The part of SQL that the server accepts, before any name is looked up.

pub enum Statement {
    Select(Select),
    Insert { table: String, column_count: usize, rows: Vec<Vec<Literal>> },
    Update { table: String, assignments: Vec<(String, Literal)>, filter: Option<Expr> },
    Delete { table: String, filter: Option<Expr> },
    Set { variable: String, value: Literal },
    Show { variable: String },
}

pub struct Select {
    pub projection: Projection,
    /// The first table, then each joined one.
    pub from: Vec<TableRef>,
    pub filter: Option<Expr>,
    pub limit: Option<String>,
}

pub struct TableRef {
    pub name: String,
    pub alias: String,
    /// A view's arguments.
    pub args: Vec<Literal>,
    /// The condition that joins it to the tables before it.
    pub on: Option<Expr>,
}

pub enum Projection {
    /// `*` or `alias.*`.
    Star(Option<String>),
    /// Each column, under its heading.
    Columns(Vec<(ColumnRef, String)>),
    Count(String),
}

pub struct ColumnRef {
    pub table: Option<String>,
    pub name: String,
}

pub enum Expr {
    Literal(Literal),
    Sender,
    Column(ColumnRef),
    Compare(Box<Expr>, Comparison, Box<Expr>),
    /// A chain is one node, so that its length costs no stack.
    And(Vec<Expr>),
    Or(Vec<Expr>),
}

/// A literal has no type until it meets a column.
pub enum Literal {
    Bool(bool),
    Number(String),
    Text(String),
    Hex(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "<>",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }
}

impl Select {
    pub fn has_unqualified_column(&self) -> bool {
        let mut conditions = self.from.iter().filter_map(|table| table.on.as_ref()).chain(&self.filter);
        let unqualified = |expr: &Expr| matches!(expr, Expr::Column(ColumnRef { table: None, .. }));
        conditions.any(|condition| condition.any(&unqualified))
            || matches!(&self.projection, Projection::Columns(all) if all.iter().any(|(column, _)| column.table.is_none()))
    }

    pub fn mentions_sender(&self) -> bool {
        self.filter.as_ref().is_some_and(|filter| filter.any(&|expr| matches!(expr, Expr::Sender)))
    }
}

impl Expr {
    fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        match self {
            Self::Compare(left, _, right) => left.any(test) || right.any(test),
            Self::And(all) | Self::Or(all) => all.iter().any(|expr| expr.any(test)),
            leaf => test(leaf),
        }
    }
}
