//! The types of columns and parameters.

use super::{IntType, Location, Name};
use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;

/// `Display` gives the server's spelling, such as `(some: U8 | none: ())`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Int(IntType),
    F32,
    F64,
    String,
    /// Its values are [`Value::U256`](super::Value::U256).
    Identity,
    /// Its values are [`Value::U128`](super::Value::U128).
    ConnectionId,
    /// Its values are [`Value::U128`](super::Value::U128).
    Uuid,
    /// Its values are [`Value::Int`](super::Value::Int): microseconds since 1970.
    Timestamp,
    /// Its values are [`Value::Int`](super::Value::Int): microseconds.
    TimeDuration,
    Array(Rc<Type>),
    /// A struct, or `()`.
    Product(Rc<Composite>),
    /// An enum, `Option`, `Result` or `ScheduleAt`. A variant without a payload has the type `()`.
    Sum(Rc<Composite>),
    /// Inside a type that contains itself: the nearest enclosing struct or enum of this name.
    Recursive(Name),
    /// A type whose definition Rehearsal cannot see, by its path. It has no values.
    Opaque(Name),
}

/// The fields of a product or the variants of a sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Composite {
    /// Absent unless the module defines the type.
    pub name: Option<TypeName>,
    pub members: Vec<Member>,
}

/// What a module calls one of its types, and where it defines it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeName {
    /// The Rust name, or what `#[sats(name = "..")]` gives instead.
    pub name: Name,
    /// Tells apart the instances of a generic type. To the server `Span<u32>` and `Span<f32>` are two types of one name.
    pub instance: usize,
    pub at: Option<Location>,
}

impl TypeName {
    /// The name of a type that is not generic.
    pub fn new(name: impl Into<Name>, at: Option<Location>) -> TypeName {
        TypeName { name: name.into(), instance: 0, at }
    }
}

/// A field, a variant or a parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub name: Name,
    pub ty: Type,
    pub at: Option<Location>,
}

impl Member {
    pub fn new(name: impl Into<Name>, ty: Type) -> Member {
        Member { name: name.into(), ty, at: None }
    }
}

impl Type {
    pub fn product(name: Option<TypeName>, fields: Vec<Member>) -> Type {
        Type::Product(Rc::new(Composite { name, members: fields }))
    }

    pub fn sum(name: Option<TypeName>, variants: Vec<Member>) -> Type {
        Type::Sum(Rc::new(Composite { name, members: variants }))
    }

    pub fn unit() -> Type {
        Type::product(None, Vec::new())
    }

    pub fn array(element: Type) -> Type {
        Type::Array(Rc::new(element))
    }

    pub fn option(some: Type) -> Type {
        Type::sum(None, vec![Member::new("some", some), Member::new("none", Type::unit())])
    }

    pub fn result(ok: Type, err: Type) -> Type {
        Type::sum(None, vec![Member::new("ok", ok), Member::new("err", err)])
    }

    pub fn schedule_at() -> Type {
        Type::sum(None, vec![Member::new("Interval", Type::TimeDuration), Member::new("Time", Type::Timestamp)])
    }

    pub fn composite(&self) -> Option<&Composite> {
        match self {
            Type::Product(composite) | Type::Sum(composite) => Some(composite),
            _ => None,
        }
    }

    /// The fields of a product or the variants of a sum. Other types have none.
    pub fn members(&self) -> &[Member] {
        self.composite().map_or(&[], |composite| &composite.members)
    }

    /// The name of a struct or enum that the module defines.
    pub fn name(&self) -> Option<&TypeName> {
        self.composite()?.name.as_ref()
    }

    pub fn is_unit(&self) -> bool {
        matches!(self, Type::Product(product) if product.members.is_empty())
    }

    pub fn is_bytes(&self) -> bool {
        matches!(self, Type::Array(element) if **element == Type::Int(IntType::U8))
    }

    /// Whether this is an enum without payloads.
    pub fn is_plain_enum(&self) -> bool {
        matches!(self, Type::Sum(sum) if sum.members.iter().all(|variant| variant.ty.is_unit()))
    }

    /// The `T` of an `Option<T>`.
    pub fn as_option(&self) -> Option<&Type> {
        self.two_variants("some", "none").filter(|(_, none)| none.is_unit()).map(|(some, _)| some)
    }

    /// The `T` and `E` of a `Result<T, E>`.
    pub fn as_result(&self) -> Option<(&Type, &Type)> {
        self.two_variants("ok", "err")
    }

    pub fn is_schedule_at(&self) -> bool {
        self.two_variants("Interval", "Time") == Some((&Type::TimeDuration, &Type::Timestamp))
    }

    fn two_variants(&self, first: &str, second: &str) -> Option<(&Type, &Type)> {
        match (self, self.members()) {
            (Type::Sum(_), [a, b]) if &*a.name == first && &*b.name == second => Some((&a.ty, &b.ty)),
            _ => None,
        }
    }

    /// The only field of an identity, a time or the like, which the server sees as a struct around an integer.
    pub fn wrapped(&self) -> Option<(&'static str, IntType)> {
        match self {
            Type::Identity => Some(("__identity__", IntType::U256)),
            Type::ConnectionId => Some(("__connection_id__", IntType::U128)),
            Type::Uuid => Some(("__uuid__", IntType::U128)),
            Type::Timestamp => Some(("__timestamp_micros_since_unix_epoch__", IntType::I64)),
            Type::TimeDuration => Some(("__time_duration_micros__", IntType::I64)),
            _ => None,
        }
    }

    /// This type, with an identity, a time or the like spelled as the struct that the server sees.
    pub fn structure(&self) -> Cow<'_, Type> {
        match self.wrapped() {
            Some((field, int)) => Cow::Owned(Type::product(None, vec![Member::new(field, Type::Int(int))])),
            None => Cow::Borrowed(self),
        }
    }

    /// The first type within this one, itself included, that `wanted` accepts.
    pub fn find(&self, wanted: &dyn Fn(&Type) -> bool) -> Option<&Type> {
        match self {
            _ if wanted(self) => Some(self),
            Type::Array(element) => element.find(wanted),
            _ => self.members().iter().find_map(|member| member.ty.find(wanted)),
        }
    }

    /// The path of an opaque type within this one.
    pub fn opaque(&self) -> Option<&Name> {
        match self.find(&|ty| matches!(ty, Type::Opaque(_))) {
            Some(Type::Opaque(path)) => Some(path),
            _ => None,
        }
    }

    /// Whether the server sees the two as one type, whatever they are called and wherever they are defined.
    pub fn same_shape(&self, other: &Type) -> bool {
        match (self, other) {
            (Type::Array(a), Type::Array(b)) => a.same_shape(b),
            (Type::Product(a), Type::Product(b)) | (Type::Sum(a), Type::Sum(b)) => {
                a.members.len() == b.members.len()
                    && a.members.iter().zip(&b.members).all(|(a, b)| a.name == b.name && a.ty.same_shape(&b.ty))
            }
            _ => self == other,
        }
    }

    /// The type as a module would write it, such as `Option<Vec<Item>>`.
    pub fn rust(&self) -> String {
        if let Some(name) = self.name() {
            return name.name.to_string();
        }
        match (self, self.as_option(), self.as_result()) {
            (_, Some(some), _) => format!("Option<{}>", some.rust()),
            (_, _, Some((ok, err))) => format!("Result<{}, {}>", ok.rust(), err.rust()),
            _ if self.is_schedule_at() => "ScheduleAt".into(),
            (Type::Array(element), ..) => format!("Vec<{}>", element.rust()),
            (Type::Bool | Type::Int(_) | Type::F32 | Type::F64, ..) => self.to_string().to_lowercase(),
            _ if self.wrapped().is_some() => format!("{self:?}"),
            _ => self.to_string(),
        }
    }

    /// Writes the server's spelling. Within this type, `reference` may give a shorter one.
    pub(crate) fn spell(&self, reference: &dyn Fn(&Type) -> Option<String>) -> String {
        let inner = |ty: &Type| reference(ty).unwrap_or_else(|| ty.spell(reference));
        let list = |composite: &Composite, separator| {
            let members = composite.members.iter().map(|member| format!("{}: {}", member.name, inner(&member.ty)));
            format!("({})", members.collect::<Vec<_>>().join(separator))
        };
        match &*self.structure() {
            Type::Int(int) => format!("{int:?}"),
            Type::Array(element) => format!("Array<{}>", inner(element)),
            Type::Product(product) => list(product, ", "),
            Type::Sum(sum) if sum.members.is_empty() => "(|)".into(),
            Type::Sum(sum) => list(sum, " | "),
            Type::Recursive(name) | Type::Opaque(name) => name.to_string(),
            plain => format!("{plain:?}"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell(&|_| None))
    }
}

/// A type and those around it, which is what gives [`Type::Recursive`] its meaning.
#[derive(Clone, Copy)]
pub(super) struct Scoped<'a> {
    pub ty: &'a Type,
    outer: Option<&'a Scoped<'a>>,
}

impl<'a> Scoped<'a> {
    pub fn new(ty: &'a Type) -> Self {
        Scoped { ty, outer: None }
    }

    /// Steps into a member or the element of this type.
    pub fn enter<'b>(&'b self, ty: &'b Type) -> Scoped<'b> {
        let inner = Scoped { ty, outer: Some(self) };
        let Type::Recursive(wanted) = ty else { return inner };
        std::iter::successors(Some(self), |scope| scope.outer)
            .find(|scope| scope.ty.name().is_some_and(|name| name.name == *wanted))
            .map_or(inner, |scope| *scope)
    }
}
