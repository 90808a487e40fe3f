//! A deployment that is made without a connection.

use super::{Team, source};
use crate::Project;

#[test]
fn a_description_stands_for_the_deployed_module() {
    let team = Team::pulled("busy", "");
    team.project.write("real.env", "DIVISOR=2");
    let check = |options: &str| team.rehearse(&format!("check --from copy/schema.json --from-env real.env {options}"));
    check("--unread *").is(0, "will pass: UpdatePerformed");
    check("--to panics").is(3, "only a description");
    team.project.write("retyped/src/lib.rs", &source("v1").replace("    c: u16", "    c: u8").replace("u16::MAX", "1"));
    check("--to retyped").is(1, "column-type-changed");
    team.project.write("package.json", "{ \"name\": \"client\" }");
    team.rehearse("check --from package.json").is(2, "this is not a module's description");
}

const GUILDS: &str = "
use spacetimedb::AnonymousViewContext;
#[spacetimedb::table(accessor = member)]
pub struct Member { #[primary_key] #[auto_inc] id: u64, #[index(btree)] guild_id: u64 }
#[spacetimedb::table(accessor = guild)]
pub struct Guild { #[primary_key] id: u64, name: String }
#[spacetimedb::table(accessor = switch)]
pub struct Switch { #[primary_key] is_on: bool }
#[spacetimedb::view(accessor = homes, public)]
fn homes(ctx: &AnonymousViewContext) -> Vec<Guild> {
    ctx.db.member().guild_id().filter(0u64..).filter_map(|it| ctx.db.guild().id().find(it.guild_id)).take(0).collect()
}";

fn guilds() -> Project {
    let new =
        GUILDS.replace("filter_map", "map").replace("guild_id)).take(0)", "guild_id).unwrap()).filter(|_| false)");
    Project::with(&[("old/src/lib.rs", GUILDS), ("new/src/lib.rs", &new)])
}

#[test]
fn every_table_is_filled_with_keys_that_join() {
    let ran = guilds().rehearse("check --from old --to new --generate *=50 --generate guild=7");
    ran.is(0, "50 generated rows of `member`, 7 generated rows of `guild` and 2 generated rows of `switch`");
}

#[test]
fn a_folder_holds_a_dump_of_each_table() {
    let project = guilds();
    project.write("dumps/guild.csv", "id,name\n1,north");
    project.write("dumps/member.json", "[{ \"id\": 1, \"guild_id\": 2 }]");
    project.write("dumps/.DS_Store", "litter");
    project.rehearse("check --from old --to new --data dumps").is(1, "on 1 row of `member` and 1 row of `guild`");
}
