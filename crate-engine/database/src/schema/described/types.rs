//! From a description's numbered types to types that hold their parts.

use super::Undescribed;
use super::raw::{Definition, Element, RawType};
use crate::value::{IntType, Member, Name, Type, TypeName};
use rustc_hash::FxHashMap;

/// Sixty types that each use the last one twice take a few bytes to describe, and could never be printed or compared.
const MAX_PARTS: usize = 1_000_000;
const MAX_DEPTH: usize = 64;

pub(super) struct Types<'a> {
    raw: &'a [RawType],
    names: FxHashMap<u32, TypeName>,
    /// The numbers of the types that are being made, outermost first.
    open: Vec<u32>,
    /// How many times a type has referred to one of those.
    recursions: usize,
    /// Each finished type that refers to none around it, with the parts and the depth that it has.
    made: FxHashMap<u32, (Type, usize, usize)>,
    parts: usize,
    depth: usize,
    deepest: usize,
}

impl<'a> Types<'a> {
    /// Fails on a definition that the server refuses and no SDK writes.
    pub fn new(raw: &'a [RawType], definitions: &[Definition]) -> Result<Self, Undescribed> {
        let mut names = FxHashMap::default();
        for Definition { scope, name, number, has_own_order } in definitions {
            let name: Name = Vec::from_iter(scope.iter().chain([name]).map(|part| &**part)).join("::").into();
            let is_sound = match raw.get(*number as usize) {
                Some(RawType::Product(members) | RawType::Sum(members)) => {
                    *has_own_order || members.is_sorted_by_key(|member| &member.name)
                }
                _ => false,
            };
            let named = TypeName { name: name.clone(), instance: *number as usize, at: None };
            if !is_sound || names.insert(*number, named).is_some() {
                return Err(unusual(format!("the type `{name}`")));
            }
        }
        let (open, made) = Default::default();
        Ok(Self { raw, names, open, recursions: 0, made, parts: 0, depth: 0, deepest: 0 })
    }

    /// Every type, in the order of their numbers.
    pub fn all(&mut self) -> Result<Vec<Type>, Undescribed> {
        (0..self.raw.len() as u32).map(|number| self.used(&RawType::Ref(number))).collect()
    }

    /// Parameters, of which one without a name gets an empty one.
    pub fn parameters(&mut self, elements: &[Element]) -> Result<Vec<Member>, Undescribed> {
        elements.iter().map(|it| Ok(Member::new(it.name.clone().unwrap_or_default(), self.used(&it.ty)?))).collect()
    }

    /// A type where a column, a parameter or another type uses it.
    pub fn used(&mut self, ty: &RawType) -> Result<Type, Undescribed> {
        self.depth += 1;
        self.count(1, 0)?;
        let made = self.make(ty);
        self.depth -= 1;
        made
    }

    fn count(&mut self, parts: usize, depth: usize) -> Result<(), Undescribed> {
        (self.parts, self.deepest) = (self.parts + parts, self.deepest.max(self.depth + depth));
        match self.parts > MAX_PARTS || self.deepest > MAX_DEPTH {
            true => Err(Undescribed::Unsupported("types that are too large, or nested too deeply".into())),
            false => Ok(()),
        }
    }

    fn make(&mut self, ty: &RawType) -> Result<Type, Undescribed> {
        Ok(match ty {
            RawType::Ref(number) => self.numbered(*number)?,
            RawType::Sum(_) | RawType::Product(_) => {
                let ty = self.composite(None, ty)?;
                let is_built_in = ty.wrapped().is_some() || ty.is_unit() || ty.is_schedule_at();
                let is_never = ty.members().is_empty();
                if !(is_built_in || is_never || ty.as_option().is_some() || ty.as_result().is_some()) {
                    return Err(unusual(format!("the type `{ty}`, which has no name,")));
                }
                ty
            }
            RawType::Array(element) => Type::array(self.used(element)?),
            RawType::String => Type::String,
            RawType::Bool => Type::Bool,
            RawType::I8 => Type::Int(IntType::I8),
            RawType::U8 => Type::Int(IntType::U8),
            RawType::I16 => Type::Int(IntType::I16),
            RawType::U16 => Type::Int(IntType::U16),
            RawType::I32 => Type::Int(IntType::I32),
            RawType::U32 => Type::Int(IntType::U32),
            RawType::I64 => Type::Int(IntType::I64),
            RawType::U64 => Type::Int(IntType::U64),
            RawType::I128 => Type::Int(IntType::I128),
            RawType::U128 => Type::Int(IntType::U128),
            RawType::I256 => Type::Int(IntType::I256),
            RawType::U256 => Type::Int(IntType::U256),
            RawType::F32 => Type::F32,
            RawType::F64 => Type::F64,
        })
    }

    fn numbered(&mut self, number: u32) -> Result<Type, Undescribed> {
        if let Some((ty, parts, depth)) = self.made.get(&number).cloned() {
            return self.count(parts, depth).map(|()| ty);
        }
        let raw = self.raw.get(number as usize).ok_or_else(|| unusual(format!("the missing type &{number}")))?;
        let Some(name) = self.names.get(&number).cloned() else { return self.used(raw) };
        if self.open.contains(&number) {
            self.recursions += 1;
            return Ok(Type::Recursive(name.name));
        }
        let (recursions, parts) = (self.recursions, self.parts);
        let deepest = std::mem::replace(&mut self.deepest, self.depth);
        self.open.push(number);
        let ty = self.composite(Some(name), raw)?;
        self.open.pop();
        if self.recursions == recursions {
            self.made.insert(number, (ty.clone(), self.parts - parts, self.deepest - self.depth));
        }
        self.deepest = self.deepest.max(deepest);
        Ok(ty)
    }

    fn composite(&mut self, name: Option<TypeName>, raw: &RawType) -> Result<Type, Undescribed> {
        let (RawType::Sum(elements) | RawType::Product(elements)) = raw else { return self.make(raw) };
        if elements.iter().any(|element| element.name.is_none()) {
            return Err(unusual("a field or a variant without a name".into()));
        }
        let members = self.parameters(elements)?;
        if let RawType::Sum(_) = raw {
            return if members.len() <= 256 {
                Ok(Type::sum(name, members))
            } else {
                Err(unusual("257 variants".into()))
            };
        }
        let product = Type::product(name, members);
        let wrappers = [Type::Identity, Type::ConnectionId, Type::Uuid, Type::Timestamp, Type::TimeDuration];
        Ok(wrappers.into_iter().find(|wrapper| wrapper.structure().same_shape(&product)).unwrap_or(product))
    }
}

pub(super) fn unusual(what: String) -> Undescribed {
    Undescribed::Unsupported(format!("{what} in a way that no SDK does"))
}
