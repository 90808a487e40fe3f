use serde::{Deserialize, Serialize};
use serde_json::{Value, from_str, json, to_string};
use std::collections::BTreeMap;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Player {
    display_name: String,
    #[serde(default = "full_health", alias = "hp")]
    hit_points: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    guild: Option<Id>,
    #[serde(default, rename = "at")]
    position: (f32, f32),
    #[serde(skip)]
    cache: Vec<u8>,
}

fn full_health() -> u8 {
    100
}

#[derive(Debug, Serialize, Deserialize)]
struct Id(u64);

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Limits {
    low: i8,
    by_level: BTreeMap<u32, [bool; 2]>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Move {
    StandStill,
    Walk(u8),
    Jump(u8, u8),
    Say { text: String },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Event {
    Ping,
    Join { room: u8 },
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Either<T> {
    One(T),
    Many(Vec<T>),
}

fn read<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    from_str(text).map_err(|error| error.to_string())
}

fn again<T: Serialize + serde::de::DeserializeOwned>(text: &str) -> Result<String, String> {
    read::<T>(text).map(|value| to_string(&value).unwrap())
}

cases! {
    structs: [
        read::<Player>(r#"{"displayName": "Zoë \"Z\"", "extra": [1, {}], "hp": 3, "guild": 7}"#),
        again::<Player>(r#"{"displayName": "a", "at": [0.1, -2]}"#),
        read::<Limits>(r#"{"by_level": {"2": [true, false]}}"#),
    ]
    enums: [
        again::<Vec<Move>>(r#"["stand_still", {"walk": 1}, {"jump": [1, 2]}, {"say": {"text": "hi"}}]"#),
        again::<Vec<Event>>(r#"[{"type": "Ping", "x": 1}, {"room": 2, "type": "Join"}, {"type": "Leave"}]"#),
        (read::<Either<u8>>("1"), read::<Either<u8>>("[1]"), read::<Either<u8>>("true")),
    ]
    mistakes: [
        [r#"{}"#, r#"{"displayName": 5}"#, "{\n \"displayName\": \"a\",\n \"hp\": 300 }", r#"{"displayName": [1]}"#].map(read::<Player>),
        [r#"{"displayName": "a", "displayName": "b"}"#, "3.5", "", "{\"displayName\": \"a\"} x", "nope"].map(read::<Player>),
        (read::<Limits>(r#"{"high": 1}"#), read::<Move>(r#""run""#), from_str::<u8>("null")),
    ]
    values: [
        json!({"b": [1, -2.5, null, {"c": true}], "a": "x".repeat(2), format!("k{}", 1): Some(3)}).to_string(),
        format!("{:#}", json!({"list": [1, [], {}], "id": Id(4)})),
        from_str::<Value>(r#"{"n": 1e3, "big": 18446744073709551615, "s": ["é", null]}"#).unwrap(),
        { let value = json!({"a": [{"b": 2}]}); (value["a"][0]["b"] == 2, value["z"].is_null(), value.pointer("/a/0/b").and_then(Value::as_f64), value.get("a").map(Value::is_array)) },
        { let mut value = Value::Null; value["k"] = json!([1]); value["k"].as_array_mut().unwrap().push("two".into()); value.to_string() },
        (serde_json::from_value::<Move>(json!({"walk": 2})).ok(), serde_json::from_value::<Id>(json!("x")).map_err(|error| error.to_string())),
    ]
}
