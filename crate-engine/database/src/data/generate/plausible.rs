//! Values that look like a real database's, guessed from a column's name and type.

use crate::random::Random;
use crate::value::identity_from_claims;
use crate::value::{IntType, Type, Value};
use std::rc::Rc;

const PEOPLE: [&str; 12] = ["Ada", "Bo", "Chen", "Dara", "Emeka", "Farah", "Gus", "Hana", "Ivo", "Juno", "Kai", "Zoë"];
const WORDS: [&str; 12] =
    ["amber", "bridge", "cedar", "delta", "ember", "fjord", "grove", "harbor", "iron", "meadow", "north", "quartz"];
/// How many users there are when no table lists them.
const USERS: usize = 100;
const DAY: i64 = 86_400_000_000;
/// 1 January 2025.
const FIRST_DAY: i64 = 20_089 * DAY;

#[derive(Clone, Copy)]
enum Topic {
    Person,
    Email,
    Link,
    Prose,
    /// A level, an age or the like.
    Small,
    Coordinate,
    Other,
}

pub struct Plausible {
    topic: Topic,
}

impl Plausible {
    pub fn new(name: &str) -> Self {
        let topic = name.rsplit('_').find_map(|word| match word {
            "name" | "username" | "nickname" | "author" => Some(Topic::Person),
            "email" => Some(Topic::Email),
            "url" | "link" => Some(Topic::Link),
            "text" | "body" | "message" | "content" | "description" | "note" | "bio" => Some(Topic::Prose),
            "level" | "age" | "rank" | "count" | "quantity" | "health" | "hp" | "percent" => Some(Topic::Small),
            "x" | "y" | "z" | "lat" | "lon" | "latitude" | "longitude" => Some(Topic::Coordinate),
            _ => None,
        });
        Plausible { topic: topic.unwrap_or(Topic::Other) }
    }

    /// A value at random. A type without values has none.
    pub fn any(&self, ty: &Type, random: &mut Random) -> Option<Value> {
        Some(match ty {
            Type::Bool => Value::Bool(random.below(2) == 0),
            Type::Int(int) => int.wrapping(self.integer(*int, random)),
            Type::F32 => Value::F32(self.fraction(random) as f32),
            Type::F64 => Value::F64(self.fraction(random)),
            Type::String => Value::string(self.text(random.below(1 << 30) as u64, false)),
            Type::Identity => return self.nth(ty, random.skewed(USERS) as u64),
            Type::Uuid | Type::ConnectionId => return self.nth(ty, random.next()),
            Type::Timestamp => Value::Int(FIRST_DAY + random.below(365 * 86_400) as i64 * 1_000_000),
            Type::TimeDuration => Value::Int((1 + random.below(3_600) as i64) * 1_000_000),
            Type::Array(element) => Value::array((0..random.below(5)).filter_map(|_| self.any(element, random))),
            Type::Product(product) => {
                let fields = product.members.iter().map(|field| Plausible::new(&field.name).any(&field.ty, random));
                Value::product(fields.collect::<Option<Vec<_>>>()?)
            }
            Type::Sum(sum) => {
                let is_some = ty.as_option().is_some() && random.below(2) == 0;
                // An interval, since a time in the past would be due at once.
                let tag = if is_some || ty.is_schedule_at() { 0 } else { random.below(sum.members.len()) };
                Value::sum(tag as u8, self.any(&sum.members.get(tag)?.ty, random)?)
            }
            Type::Recursive(_) | Type::Opaque(_) => return None,
        })
    }

    /// A different value for each number, for as long as the type has one.
    pub fn nth(&self, ty: &Type, number: u64) -> Option<Value> {
        let scattered = || u128::from(Random::new(number).next()) << 64 | u128::from(Random::new(!number).next());
        Some(match ty {
            Type::Bool => Value::Bool(*[false, true].get(number as usize)?),
            Type::Int(int) if int.bits() < 64 && number >> int.bits() > 0 => return None,
            Type::Int(int) => int.wrapping(i128::from(number) + 1),
            Type::String => Value::string(self.text(number, true)),
            Type::Identity => Value::U256(Rc::new(identity_from_claims("playground", &format!("user{}", number + 1)))),
            Type::ConnectionId => Value::U128(Rc::new(scattered())),
            // The bits that mark version 4.
            Type::Uuid => Value::U128(Rc::new(scattered() & !(0xf << 76 | 0b11 << 62) | (4 << 76 | 0b10 << 62))),
            Type::Timestamp => Value::Int(FIRST_DAY + number as i64 * 1_000_000),
            Type::Sum(sum) if ty.is_plain_enum() => {
                sum.members.get(number as usize).map(|_| Value::sum(number as u8, Value::Unit))?
            }
            _ => return self.any(ty, &mut Random::new(number)).filter(|_| number < crate::store::MAX_ROWS as u64),
        })
    }

    fn integer(&self, int: IntType, random: &mut Random) -> i128 {
        match self.topic {
            Topic::Coordinate if int.is_signed() => random.below(181) as i128 - 90,
            Topic::Small | Topic::Coordinate => 1 + random.below(100) as i128,
            _ => random.below(if int.bits() == 8 { 128 } else { 10_000 }) as i128,
        }
    }

    fn fraction(&self, random: &mut Random) -> f64 {
        (self.integer(IntType::I32, random) * 100 + random.below(100) as i128) as f64 / 100.0
    }

    fn text(&self, number: u64, is_unique: bool) -> String {
        let mut random = Random::new(number);
        let suffix = if is_unique { (number + 1).to_string() } else { String::new() };
        let (person, length) = (random.pick(&PEOPLE), 3 + random.below(8));
        let mut word = || random.pick(&WORDS);
        match self.topic {
            Topic::Person => format!("{person}{suffix}"),
            Topic::Email => format!("{}{suffix}@example.com", word()),
            Topic::Link => format!("https://example.com/{}{suffix}", word()),
            Topic::Prose => (0..length).map(|_| word()).collect::<Vec<_>>().join(" ") + &suffix,
            _ => format!("{}{suffix}", word()),
        }
    }
}
