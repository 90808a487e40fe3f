//! What a stored value becomes under another type, where nobody has to decide that.
//!
//! A conversion never invents a value, and never rounds one. `u32` to `u8` is known, and 300 does not fit it. `String`
//! to `u32` is unknown, since only the module's author can say what `"twelve"` becomes.

use crate::value::{IntType, Member, Type, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conversion {
    Same,
    /// To a type of number that holds every value of the old one.
    Widen,
    /// To a type of number that holds only some of them.
    Narrow,
    /// The value goes into an option.
    Wrap(Box<Conversion>),
    /// The value comes out of an option. An absent one does not fit.
    Unwrap(Box<Conversion>),
    /// Of an array's items.
    Each(Box<Conversion>),
    /// For each field of the new struct.
    Fields(Vec<Origin>),
    /// For each old variant, the position of the new one and what becomes of its payload. One without does not fit.
    Variants(Vec<Option<(usize, Conversion)>>),
    Unknown,
}

/// Where a new column or field gets its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// From the old one at this position.
    Taken(usize, Conversion),
    /// It is optional, and has none.
    Absent,
    /// From the default that the column declares.
    Default(Value),
    /// From the column's sequence.
    Numbered,
    Unknown,
}

/// What an old type becomes, if anything.
pub type Becomes<'a> = Option<(&'a Type, &'a Conversion)>;

impl Conversion {
    /// What becomes of the field, the variant's payload or the item at this position.
    pub fn of_part(becomes: Becomes<'_>, position: usize) -> Becomes<'_> {
        match becomes? {
            (Type::Array(new), Self::Each(inner)) => Some((new, inner)),
            (new, Self::Unwrap(inner)) => Some((new, inner)),
            (new, Self::Variants(variants)) => {
                variants.get(position)?.as_ref().map(|(tag, payload)| (&new.members()[*tag].ty, payload))
            }
            (new, Self::Fields(origins)) => {
                origins.iter().zip(new.members()).find_map(|(origin, field)| match origin {
                    Origin::Taken(source, conversion) if *source == position => Some((&field.ty, conversion)),
                    _ => None,
                })
            }
            _ => None,
        }
    }

    pub fn between(old: &Type, new: &Type) -> Self {
        let within = |old, new| Box::new(Self::between(old, new));
        match (old, new, old.as_option(), new.as_option()) {
            _ if old.same_shape(new) => Self::Same,
            (.., None, Some(some)) => Self::Wrap(within(old, some)),
            (.., Some(some), None) => Self::Unwrap(within(some, new)),
            (Type::Array(old), Type::Array(new), ..) => Self::Each(within(old, new)),
            (Type::Product(_), Type::Product(_), ..) => {
                let (old, new) = (old.members(), new.members());
                Self::Fields((0..new.len()).map(|position| Origin::of(old, new, position)).collect())
            }
            (Type::Sum(_), Type::Sum(_), ..) => Self::of_variants(old.members(), new.members()),
            _ => Self::of_numbers(old, new),
        }
    }

    fn of_variants(old: &[Member], new: &[Member]) -> Self {
        let variant = |position: usize| {
            let tag = counterpart(old, new, position)?;
            Some((tag, Self::between(&old[position].ty, &new[tag].ty)))
        };
        let shares_a_name = old.iter().any(|it| place_in(new, it).is_some());
        if shares_a_name { Self::Variants((0..old.len()).map(variant).collect()) } else { Self::Unknown }
    }

    fn of_numbers(old: &Type, new: &Type) -> Self {
        let digits = |int: &IntType| int.bits() - u32::from(int.is_signed());
        let is_wider = match (old, new) {
            (Type::Int(from), Type::Int(to)) if from.bits().max(to.bits()) <= 128 => {
                digits(from) <= digits(to) && (to.is_signed() || !from.is_signed())
            }
            (Type::Int(from), Type::F32) if from.bits() <= 64 => digits(from) <= f32::MANTISSA_DIGITS,
            (Type::Int(from), Type::F64) if from.bits() <= 64 => digits(from) <= f64::MANTISSA_DIGITS,
            (Type::F32, Type::F64) => true,
            (Type::F64, Type::F32) => false,
            _ => return Self::Unknown,
        };
        if is_wider { Self::Widen } else { Self::Narrow }
    }

    /// Whether any part of it passes this test, the whole included. A field with no origin counts as `Unknown`.
    fn has(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Wrap(inner) | Self::Unwrap(inner) | Self::Each(inner) => inner.has(test),
                Self::Fields(fields) => fields.iter().any(|field| field.has(test)),
                Self::Variants(variants) => variants.iter().flatten().any(|(_, payload)| payload.has(test)),
                Self::Same | Self::Widen | Self::Narrow | Self::Unknown => false,
            }
    }

    /// Whether some value of the old type has none under the new one.
    pub fn may_fail(&self) -> bool {
        self.has(&|part| match part {
            Self::Variants(variants) => variants.contains(&None),
            _ => matches!(part, Self::Narrow | Self::Unwrap(_) | Self::Unknown),
        })
    }

    /// The value under the type `new`. `None` if it does not fit, or meets a part that is unknown.
    pub fn apply(&self, value: &Value, new: &Type) -> Option<Value> {
        match (self, value, new) {
            (Self::Same, ..) => Some(value.clone()),
            (Self::Widen | Self::Narrow, ..) => exact_number(value, new),
            (Self::Wrap(inner), ..) => Some(Value::option(Some(inner.apply(value, new.as_option()?)?))),
            (Self::Unwrap(inner), Value::Sum(option), _) if option.tag() == 0 => inner.apply(option.payload(), new),
            (Self::Each(inner), _, Type::Array(item)) => {
                value.items().iter().map(|it| inner.apply(it, item)).collect::<Option<Vec<_>>>().map(Value::array)
            }
            (Self::Fields(fields), ..) => {
                let fields = fields.iter().zip(new.members()).map(|(origin, it)| origin.apply(value.items(), &it.ty));
                fields.collect::<Option<Vec<_>>>().map(Value::product)
            }
            (Self::Variants(variants), Value::Sum(variant), _) => {
                let (tag, payload) = variants.get(usize::from(variant.tag()))?.as_ref()?;
                Some(Value::sum(*tag as u8, payload.apply(variant.payload(), &new.members().get(*tag)?.ty)?))
            }
            _ => None,
        }
    }
}

impl Origin {
    /// That of the member at this position of `new`.
    pub(super) fn of(old: &[Member], new: &[Member], position: usize) -> Self {
        let ty = &new[position].ty;
        match counterpart(new, old, position) {
            Some(source) => Self::Taken(source, Conversion::between(&old[source].ty, ty)),
            None if ty.as_option().is_some() => Self::Absent,
            None => Self::Unknown,
        }
    }

    fn has(&self, test: &dyn Fn(&Conversion) -> bool) -> bool {
        match self {
            Self::Taken(_, conversion) => conversion.has(test),
            Self::Unknown => test(&Conversion::Unknown),
            Self::Absent | Self::Default(_) | Self::Numbered => false,
        }
    }

    /// Whether it needs nothing from the module's author.
    pub fn is_known(&self) -> bool {
        !self.has(&|part| *part == Conversion::Unknown)
    }

    /// The value that it gives, from the old cells or fields. A number that is still to be drawn is 0.
    pub fn apply(&self, old: &[Value], ty: &Type) -> Option<Value> {
        match self {
            Self::Taken(position, conversion) => conversion.apply(old.get(*position)?, ty),
            Self::Default(value) => Some(value.clone()),
            Self::Absent | Self::Numbered => ty.zero(),
            Self::Unknown => None,
        }
    }
}

/// The position among `others` of a member of `these`: that of its name or, if it seems to be renamed, of its other name.
///
/// It seems renamed if the types are alike, and the two stand in one place or are the only ones whose names differ.
fn counterpart(these: &[Member], others: &[Member], position: usize) -> Option<usize> {
    let strangers =
        |list: &[Member], rest| Vec::from_iter((0..list.len()).filter(|&it| place_in(rest, &list[it]).is_none()));
    place_in(others, &these[position]).or_else(|| {
        let candidate = match (&*strangers(these, others), &*strangers(others, these)) {
            ([_], [only]) => *only,
            (_, several) => *several.iter().find(|&&it| it == position)?,
        };
        others[candidate].ty.same_shape(&these[position].ty).then_some(candidate)
    })
}

/// A module that changes its case policy has `WallBox` where it had `wallBox`, and `phase1` for `phase_1`.
fn place_in(list: &[Member], member: &Member) -> Option<usize> {
    let plain = |it: &Member| it.name.replace('_', "").to_lowercase();
    list.iter().position(|it| it.name == member.name).or_else(|| list.iter().position(|it| plain(it) == plain(member)))
}

fn exact_number(value: &Value, new: &Type) -> Option<Value> {
    match (value, new) {
        (Value::F32(number), _) => Some(Value::F64((*number).into())),
        (Value::F64(number), _) => {
            Some(*number as f32).filter(|&it| f64::from(it) == *number || it.is_nan()).map(Value::F32)
        }
        (_, Type::Int(int)) => int.checked(value.as_i128()?),
        (_, Type::F32) => value.as_i128().filter(|&it| it as f32 as i128 == it).map(|it| Value::F32(it as f32)),
        _ => value.as_i128().filter(|&it| it as f64 as i128 == it).map(|it| Value::F64(it as f64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use IntType::*;

    fn converted(value: Value, old: &Type, new: &Type) -> Option<Value> {
        Conversion::between(old, new).apply(&value, new)
    }

    #[test]
    fn a_number_is_kept_exactly_or_not_at_all() {
        assert_eq!(Conversion::between(&Type::Int(U8), &Type::Int(I16)), Conversion::Widen);
        assert_eq!(Conversion::between(&Type::Int(I8), &Type::Int(U64)), Conversion::Narrow);
        assert_eq!(converted(Value::Int(255), &Type::Int(U32), &Type::Int(U8)), Some(Value::Int(255)));
        assert_eq!(converted(Value::Int(256), &Type::Int(U32), &Type::Int(U8)), None);
        assert_eq!(converted(Value::U64(u64::MAX), &Type::Int(U64), &Type::F64), None);
        assert_eq!(converted(Value::F64(0.1), &Type::F64, &Type::F32), None);
        assert_eq!(Conversion::between(&Type::F32, &Type::Int(I64)), Conversion::Unknown);
    }

    #[test]
    fn a_variant_is_followed_by_its_name() {
        let of = |names: &[&str]| Type::sum(None, names.iter().map(|&it| Member::new(it, Type::unit())).collect());
        let (old, new, variant) = (of(&["a", "b", "c"]), of(&["c", "a"]), |tag| Value::sum(tag, Value::Unit));
        assert_eq!([0, 1, 2].map(|it| converted(variant(it), &old, &new)), [Some(variant(1)), None, Some(variant(0))]);
    }
}
