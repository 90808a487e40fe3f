use super::*;
use rehearsal_database::data::Import;
use rehearsal_host::program::{Languages, Stop};
use rehearsal_host::{Action, Ending, OWNER};
use rehearsal_session::Scenario;

const CHAT: &str = r#"
steps = [{ publish = "v1" }]
modules.v1 = '''
use spacetimedb::{AnonymousViewContext, Identity, ViewContext};

#[spacetimedb::table(accessor = user)]
pub struct User { #[primary_key] who: Identity, #[index(btree)] room: u32 }

#[spacetimedb::table(accessor = message, index(accessor = by_room_and_time, btree(columns = [room, time])))]
pub struct Message { #[primary_key] #[auto_inc] id: u64, #[index(btree)] who: Identity, room: u32, #[index(btree)] time: u32 }

/// It compares each message with every other.
fn most_tied(all: Vec<Message>) -> Option<Message> {
    let times: Vec<u32> = all.iter().map(|it| it.time).collect();
    all.into_iter().max_by_key(|it| times.iter().filter(|time| **time == it.time).count())
}

#[spacetimedb::view(accessor = first, public)]
fn first(ctx: &AnonymousViewContext) -> Option<Message> {
    ctx.db.message().id().find(1)
}

#[spacetimedb::view(accessor = latest, public)]
fn latest(ctx: &AnonymousViewContext) -> Option<Message> {
    ctx.db.message().time().filter(0u32..).max_by_key(|it| it.time)
}

#[spacetimedb::view(accessor = lobby, public)]
fn lobby(ctx: &AnonymousViewContext) -> Option<Message> {
    most_tied(ctx.db.message().by_room_and_time().filter(1u32).collect())
}

#[spacetimedb::view(accessor = sifted, public)]
fn sifted(ctx: &AnonymousViewContext) -> Option<Message> {
    most_tied(ctx.db.message().time().filter(0u32..).filter(|it| it.room == 1).collect())
}

const ANNEX: u32 = 4_217;

#[spacetimedb::view(accessor = annex, public)]
fn annex(ctx: &AnonymousViewContext) -> Option<Message> {
    most_tied(ctx.db.message().time().filter(0u32..).filter(|it| it.room == ANNEX).collect())
}

/// A few users cost it more than a few messages, and many messages more than many users.
#[spacetimedb::view(accessor = overview, public)]
fn overview(ctx: &AnonymousViewContext) -> Option<Message> {
    let seats: u32 = ctx.db.user().room().filter(0u32..).map(|it| (0..200).map(|n| it.room % (n + 1)).sum::<u32>()).sum();
    most_tied(ctx.db.message().time().filter(0u32..).collect()).filter(|it| it.time != seats)
}

#[spacetimedb::view(accessor = in_room, public)]
fn in_room(ctx: &AnonymousViewContext, room: u32) -> Option<Message> {
    most_tied(ctx.db.message().by_room_and_time().filter((room, 50_000u32..)).collect())
}

#[spacetimedb::view(accessor = mine, public)]
fn mine(ctx: &ViewContext) -> Option<Message> {
    most_tied(ctx.db.message().who().filter(ctx.sender()).collect())
}

#[spacetimedb::view(accessor = my_room, public)]
fn my_room(ctx: &ViewContext) -> Option<Message> {
    let me = ctx.db.user().who().find(ctx.sender())?;
    most_tied(ctx.db.message().by_room_and_time().filter(me.room).collect())
}

#[spacetimedb::view(accessor = authors, public)]
fn authors(ctx: &AnonymousViewContext) -> Option<User> {
    let all = ctx.db.message().time().filter(0u32..);
    all.map(|it| ctx.db.user().who().find(it.who).unwrap()).max_by_key(|it| it.room)
}
'''
"#;

const BUDGET: u64 = 2_000_000;

fn chat() -> Session {
    let mut session = Session::with_languages(Languages::only(rehearsal_rust::Rust::default()));
    assert!(session.play_all(&Scenario::from_toml(CHAT).unwrap()).all(|it| it.outcome.result.passed()));
    after(&session, Action::Budget(BUDGET))
}

fn after(session: &Session, action: Action) -> Session {
    let mut session = session.clone();
    assert!(session.play(action).outcome.result.passed());
    session
}

fn user(number: u32) -> String {
    format!("{number:064x}")
}

fn with_rows(session: &Session, table: &str, text: String) -> Session {
    after(session, Action::Import(Import { table: table.into(), text, ..Import::default() }))
}

/// The session with so many more messages by one user in one room.
fn with_messages(session: &Session, who: u32, room: u32, count: u64) -> Session {
    let rows = (0..count).map(|it| format!("\n{},{room},{}", user(who), 50_000 + it * 7_919 % 10_000));
    with_rows(session, "message", format!("who,room,time{}", rows.collect::<String>()))
}

fn request(view: &str) -> HeadroomRequest {
    HeadroomRequest { view: view.into(), ..HeadroomRequest::default() }
}

/// With a tenth fewer messages of this kind than the estimate allows, the view passes, and with a tenth more it fails.
fn assert_fails_near(session: &Session, request: &HeadroomRequest, found: &Headroom, who: u32, room: u32) {
    let view = Subject::new(session.server(), &request.view, &request.args).unwrap();
    let more = found.exhausted_at.unwrap() - found.rows;
    let [under, over] = [more * 9 / 10, more * 11 / 10].map(|count| {
        let session = with_messages(session, who, room, count);
        view.run(session.server(), found.reader.as_deref().unwrap_or(OWNER)).unwrap().ending
    });
    assert_eq!(under, Ending::Returned, "{found:?}");
    assert!(matches!(over, Ending::Stopped(Stop::BudgetExceeded { .. })), "{found:?}");
}

fn conditions(found: &Headroom) -> String {
    found.conditions.iter().map(|it| format!("{} = {};", it.column, it.value)).collect()
}

#[test]
fn the_rows_that_a_view_reads_are_those_that_grow() {
    let empty = chat();
    let busy = with_messages(&with_messages(&empty, 1, 9, 200), 1, 1, 10);
    let in_room = HeadroomRequest { args: "[77]".into(), ..request("in_room") };
    let cases = [
        (request("latest"), 1, ""),
        (request("lobby"), 1, "room = 1;"),
        (request("sifted"), 1, "room = 1;"),
        (request("annex"), 4217, "room = 4217;"),
        (in_room, 77, "room = 77;time = 50000;"),
    ];
    for (request, room, shared) in &cases {
        for session in [&empty, &busy] {
            let found = headroom(session, request).unwrap();
            assert_eq!((found.basis, &*found.table, &*conditions(&found)), (Basis::Confirmed, "message", *shared));
            assert_fails_near(session, request, &found, 1, *room);
        }
    }
}

#[test]
fn an_estimate_beyond_the_work_cap_holds() {
    let session = chat();
    for (view, exponent) in [("latest", 1.0), ("lobby", 2.0)] {
        let found = headroom(&after(&session, Action::WorkCap(BUDGET * 3 / 4)), &request(view)).unwrap();
        assert_eq!(found.basis, Basis::Extrapolated);
        assert!((found.exponent - exponent).abs() < 0.3, "{found:?}");
        assert_fails_near(&session, &request(view), &found, 1, 1);
    }
}

#[test]
fn rows_that_are_past_the_work_cap_still_get_an_estimate() {
    let limit = headroom(&chat(), &request("lobby")).unwrap().exhausted_at.unwrap();
    let session = after(&with_messages(&chat(), 1, 1, limit * 2), Action::WorkCap(BUDGET * 3 / 4));
    let found = headroom(&session, &request("lobby")).unwrap();
    assert!(found.exhausted_at.unwrap().abs_diff(limit) < limit / 8, "{limit}: {found:?}");
}

#[test]
fn the_table_with_the_least_room_is_the_one_that_is_reported() {
    let session = after(&chat(), Action::Budget(1_000 * BUDGET));
    let session = after(&session, Action::WorkCap(BUDGET));
    let of = |table: &str| headroom(&session, &HeadroomRequest { table: table.into(), ..request("overview") }).unwrap();
    let messages = of("message");
    assert!(messages.exhausted_at < of("user").exhausted_at, "{messages:?}");
    assert_eq!(of(""), messages);
}

#[test]
fn the_costliest_reader_is_the_one_who_is_measured() {
    let session = with_messages(&with_messages(&chat(), 1, 1, 3), 2, 1, 40);
    let found = headroom(&session, &request("mine")).unwrap();
    assert_eq!(found.reader, Some(user(2)));
    assert_fails_near(&session, &request("mine"), &found, 2, 1);

    let chosen = headroom(&session, &HeadroomRequest { sender: user(1), ..request("mine") }).unwrap();
    assert_fails_near(&session, &request("mine"), &chosen, 1, 1);

    let beyond = with_messages(&session, 3, 1, 2 * found.exhausted_at.unwrap());
    let found = headroom(&beyond, &request("mine")).unwrap();
    assert_eq!((found.basis, found.reader), (Basis::Already, Some(user(3))));
}

#[test]
fn a_reader_without_an_account_is_given_one() {
    let found = headroom(&chat(), &request("my_room")).unwrap();
    assert_eq!((found.basis, &*found.table, &found.furnished[..]), (Basis::Confirmed, "message", &["user".into()][..]));
}

#[test]
fn a_table_that_others_refer_to_keeps_its_rows() {
    let users: String = (1..=50).map(|who| format!("\n{},1", user(who))).collect();
    let session = with_messages(&with_rows(&chat(), "user", format!("who,room{users}")), 50, 1, 20);
    let of = |table: &str| headroom(&session, &HeadroomRequest { table: table.into(), ..request("authors") }).unwrap();
    let of_users = of("user");
    assert_eq!((of_users.basis, of_users.points[0].rows), (Basis::Flat, 50));
    assert_fails_near(&session, &request("authors"), &of(""), 50, 1);
}

#[test]
fn nothing_is_promised_or_assumed_of_what_was_not_measured() {
    let session = chat();
    let of = |view, table: &str| headroom(&session, &HeadroomRequest { table: table.into(), ..request(view) });
    assert_eq!(of("first", "message").map(|it| (it.basis, it.exhausted_at)), Ok((Basis::Flat, None)));
    assert_eq!(of("first", "user").unwrap().basis, Basis::Unread);
    assert!(of("in_room", "").unwrap_err().to_string().starts_with("invalid arguments for `in_room`"));
}
