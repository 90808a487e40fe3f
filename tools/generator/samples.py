"""The n-th value of a type, in Rust, SATS-JSON and SQL. Few values are used, so that rows collide."""

import re
from random import Random

from model import INTEGERS, Module


def inner(type: str, wrapper: str) -> str | None:
    match = re.fullmatch(rf"{wrapper}<(.*)>", type)
    return match[1] if match else None


def rust(module: Module, type: str, n: str) -> str:
    """An expression of the type, from the `u8` expression `n`."""
    if element := inner(type, "Option"):
        return f"({n} > 0).then(|| {rust(module, element, n)})"
    if element := inner(type, "Vec"):
        return f"vec![{rust(module, element, n)}; usize::from({n} % 3)]"
    if type in module.enums or type in module.structs:
        return f"{type}::nth({n})"
    if type in INTEGERS:
        return f"({n} as {type} - 1)" if type[0] == "i" else f"({n} as {type})"
    return {
        "String": f'format!("s{{}}", {n})',
        "bool": f"({n} % 2 == 1)",
        "f32": f"({n} as f32 / 4.0)",
        "f64": f"({n} as f64 * 0.1)",
        "Identity": f'Identity::from_claims("playground", ["owner", "alice", "bob"][usize::from({n} % 3)])',
        "Timestamp": f"Timestamp::from_micros_since_unix_epoch({n} as i64 * 1500)",
        "TimeDuration": f"TimeDuration::from_micros({n} as i64 - 1)",
        "Uuid": f"Uuid::from_u128({n} as u128)",
        "ConnectionId": f"ConnectionId::from_u128({n} as u128 + 1)",
        "ScheduleAt": f"ScheduleAt::Interval(TimeDuration::from_micros({n} as i64))",
    }[type]


def constant(module: Module, type: str) -> str | None:
    """A constant expression for `#[default]`, if the type has an easy one."""
    if element := inner(type, "Option"):
        return "Some(7)" if element in INTEGERS else "None"
    if type in module.enums:
        return next((f"{type}::{name}" for name, payload in module.enums[type] if not payload), None)
    others = {"bool": "true", "f32": "0.5", "f64": "-2.0", "Identity": "Identity::ZERO", "Uuid": "Uuid::NIL"}
    others |= {"Timestamp": "Timestamp::UNIX_EPOCH", "TimeDuration": "TimeDuration::ZERO"}
    return "2" if type in INTEGERS else others.get(type)


def json(rng: Random, module: Module, type: str) -> object:
    """A value that `json.dumps` turns into SATS-JSON, in any of its forms."""
    n = rng.randrange(5)
    if element := inner(type, "Option"):
        return rng.choice([None, {"none": []}, {"some": json(rng, module, element)}, [0, json(rng, module, element)]])
    if element := inner(type, "Vec"):
        return "0aff" if element == "u8" and n < 2 else [json(rng, module, element) for _ in range(n % 3)]
    if type in module.enums:
        tag, (name, payload) = rng.choice(list(enumerate(module.enums[type])))
        value = json(rng, module, payload) if payload else []
        return rng.choice([[tag, value], [tag, value], {name[0].lower() + name[1:]: value}])
    if type in module.structs:
        return [json(rng, module, field) for _, field in module.structs[type]]
    others = {"String": f"s{n}", "bool": n % 2 == 1, "f32": n / 8, "f64": n * 1e10, "Identity": [hex(n)]}
    return n if type in INTEGERS else (others | {"ScheduleAt": {"Time": [n]}}).get(type, [n])


def sql(rng: Random, type: str) -> str:
    """A literal. Most types have none, and get one that the server refuses."""
    n = rng.randrange(5)
    others = {
        "String": f"'s{n}'",
        "bool": rng.choice(["true", "false"]),
        "f32": str(n / 4),
        "Identity": rng.choice([":sender", f"0x{n:064x}"]),
        "ConnectionId": f"0x{n + 1:032x}",
        "Vec<u8>": "0x0101",
        "Timestamp": "'1970-01-01T00:00:00.003Z'",
        "Uuid": f"'00000000-0000-0000-0000-{n:012x}'",
    }
    return others.get(type, str(n - 1 if type[0] == "i" else n))
