//! Reads a statement, and refuses what the server refuses, in its words.

mod expr;
mod select;

use super::ast::{Literal, Select, Statement};
use super::{Error, Result};
use sqlparser::ast as syntax;
use sqlparser::dialect::PostgreSqlDialect;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, TokenWithLocation, Tokenizer};
use std::fmt::Display;

/// The server's limit, in bytes.
const MAX_LENGTH: usize = 50_000;
/// Each operator can add a level to the parser's tree, which is dropped by recursion. The longest chain of
/// comparisons that the server accepts has 3,200.
const MAX_OPERATORS: usize = 4_000;
/// Above the 50 at which the server's parser gives up.
const MAX_NESTING: usize = 64;
/// Printing a tree takes far more stack than dropping it.
const MAX_OPERATORS_TO_QUOTE: usize = 200;

pub fn statement(sql: &str) -> Result<Statement> {
    let (reader, statement) = Reader::open(sql, Purpose::Statement)?;
    reader.statement(&statement)
}

pub fn subscription(sql: &str) -> Result<Select> {
    match Reader::open(sql, Purpose::Subscription)? {
        (reader, syntax::Statement::Query(query)) => reader.query(&query),
        _ => Err(Error::refused("Unsupported: Non-SELECT queries")),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Statement,
    Subscription,
}

struct Reader {
    purpose: Purpose,
    can_quote: bool,
}

impl Reader {
    fn open(sql: &str, purpose: Purpose) -> Result<(Self, syntax::Statement)> {
        if sql.len() > MAX_LENGTH {
            return Err(Error::refused(format!("SQL query exceeds maximum allowed length: \"{sql:.120}...\"")));
        }
        let dialect = PostgreSqlDialect {};
        let tokens = Tokenizer::new(&dialect, sql).tokenize_with_location();
        let tokens = tokens.map_err(|cause| Error::refused(ParserError::from(cause)))?;
        let operators = tokens.iter().filter(|token| may_be_operator(token)).count();
        if operators > MAX_OPERATORS {
            return Err(expr::too_deep());
        }
        if nests_too_deeply(&tokens) {
            return Err(Error::refused(ParserError::RecursionLimitExceeded));
        }
        let statements = Parser::new(&dialect).with_tokens_with_locations(tokens).parse_statements();
        match <[_; 1]>::try_from(statements.map_err(Error::refused)?) {
            Ok([statement]) => Ok((Self { purpose, can_quote: operators <= MAX_OPERATORS_TO_QUOTE }, statement)),
            Err(none) if none.is_empty() => Err(Error::refused("Empty SQL query")),
            Err(_) => Err(Error::refused("Multiple SQL statements are not supported")),
        }
    }

    /// Refuses a piece of syntax, as `Unsupported {what}: {piece}`.
    fn unsupported(&self, what: &str, piece: &dyn Display) -> Error {
        let piece = if self.can_quote { piece } else { &"..." };
        Error::refused(format!("{}: {piece}", format!("Unsupported {what}").trim_end()))
    }

    fn statement(&self, statement: &syntax::Statement) -> Result<Statement> {
        use syntax::Statement as Written;
        let filter = |selection: &Option<syntax::Expr>| selection.as_ref().map(|expr| self.condition(expr)).transpose();
        match statement {
            Written::Query(query) => self.query(query).map(Statement::Select),
            Written::Insert {
                or: None,
                table_name,
                columns,
                overwrite: false,
                source,
                partitioned: None,
                after_columns,
                table: false,
                on: None,
                returning: None,
                ..
            } if after_columns.is_empty() => Ok(Statement::Insert {
                table: dotted(&table_name.0),
                column_count: columns.len(),
                rows: self.values(source)?,
            }),
            Written::Update { table, assignments, from: None, selection, returning: None } => {
                let table = bare_table(table).ok_or_else(|| self.unsupported("", statement))?;
                let assign = |to: &syntax::Assignment| Ok((dotted(&to.id), self.assigned(&to.value)?));
                let assignments = assignments.iter().map(assign).collect::<Result<_>>()?;
                Ok(Statement::Update { table, assignments, filter: filter(selection)? })
            }
            Written::Delete { tables, from, using: None, selection, returning: None } if tables.is_empty() => {
                let [from] = &from[..] else { return Err(Error::refused("Multi-table DELETE is not supported")) };
                let table = bare_table(from).ok_or_else(|| self.unsupported("table expression in DELETE", from))?;
                Ok(Statement::Delete { table, filter: filter(selection)? })
            }
            Written::SetVariable { local: false, hivevar: false, variable, value } => match &value[..] {
                [value] => Ok(Statement::Set { variable: dotted(&variable.0), value: self.assigned(value)? }),
                _ => Err(self.unsupported("", statement)),
            },
            Written::ShowVariable { variable } => Ok(Statement::Show { variable: dotted(variable) }),
            _ => Err(self.unsupported("", statement)),
        }
    }

    fn assigned(&self, value: &syntax::Expr) -> Result<Literal> {
        self.literal(value, "column/variable assignment expression")
    }

    fn values(&self, source: &syntax::Query) -> Result<Vec<Vec<Literal>>> {
        match &*source.body {
            syntax::SetExpr::Values(syntax::Values { explicit_row: false, rows })
                if select::has_only_body_and_limit(source) && source.limit.is_none() =>
            {
                rows.iter().map(|row| row.iter().map(|value| self.literal(value, "INSERT value")).collect()).collect()
            }
            _ => Err(self.unsupported("INSERT expression", source)),
        }
    }
}

/// The parser counts its own depth only within expressions' brackets. The server accepts no `NOT`, and never so many
/// brackets or prefixes.
fn nests_too_deeply(tokens: &[TokenWithLocation]) -> bool {
    let (mut brackets, mut negations, mut prefixes) = (0usize, 0, 0);
    tokens.iter().any(|token| {
        match &token.token {
            Token::Whitespace(_) => {}
            Token::LParen | Token::LBracket => brackets += 1,
            Token::RParen | Token::RBracket => brackets = brackets.saturating_sub(1),
            Token::Word(word) if word.keyword == Keyword::NOT => negations += 1,
            Token::Word(word) if matches!(word.keyword, Keyword::ARRAY | Keyword::INTERVAL) => prefixes += 1,
            Token::Word(_) => prefixes = 0,
            _ => prefixes = if may_be_operator(token) { prefixes + 1 } else { 0 },
        }
        brackets.max(negations).max(prefixes) > MAX_NESTING
    })
}

fn may_be_operator(token: &TokenWithLocation) -> bool {
    match &token.token {
        Token::Word(word) => matches!(
            word.keyword,
            Keyword::AND
                | Keyword::AT
                | Keyword::BETWEEN
                | Keyword::COLLATE
                | Keyword::EXCEPT
                | Keyword::ILIKE
                | Keyword::IN
                | Keyword::INTERSECT
                | Keyword::IS
                | Keyword::LIKE
                | Keyword::OPERATOR
                | Keyword::OR
                | Keyword::SIMILAR
                | Keyword::UNION
                | Keyword::XOR
        ),
        Token::Whitespace(_) | Token::Comma | Token::Period | Token::LParen | Token::RParen | Token::Colon => false,
        Token::Number(..) | Token::SingleQuotedString(_) | Token::HexStringLiteral(_) => false,
        _ => true,
    }
}

/// The name of a table that has no alias, argument or join.
fn bare_table(from: &syntax::TableWithJoins) -> Option<String> {
    match &from.relation {
        syntax::TableFactor::Table { name, alias: None, args: None, with_hints, version: None, partitions }
            if from.joins.is_empty() && with_hints.is_empty() && partitions.is_empty() =>
        {
            Some(dotted(&name.0))
        }
        _ => None,
    }
}

fn dotted(parts: &[syntax::Ident]) -> String {
    parts.iter().map(|part| part.value.as_str()).collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nesting_that_the_parser_does_not_count_is_refused() {
        let nests =
            [("FROM ", "("), ("WHERE ", "NOT "), ("WHERE ", "- "), ("WHERE ", "INTERVAL "), ("WHERE a::", "ARRAY<")];
        for (start, opening) in nests {
            let error = statement(&format!("SELECT * {start}{}", opening.repeat(3_000))).err();
            assert_eq!(error, Some(Error::refused("sql parser error: recursion limit exceeded")), "{opening}");
        }
        assert!(statement(&format!("SELECT * FROM t WHERE {}a", "(a > -1) OR ".repeat(1_000))).is_ok());
    }
}
