//! A reducer or a procedure panics or returns an error. If it is `init`, no database is created.

use super::run;
use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::words::number;
use rehearsal_host::{Call, Ending, FunctionKind};

pub fn find(case: &Case, call: &Call) -> Option<Finding> {
    let what = match &call.ending {
        Ending::Error(error) => format!("returned an error: {}", run::sentence(case, call, error)),
        _ => run::crash(case, call)?,
    };
    let consequence = match case.publish() {
        Some(_) if !case.outcome.result.passed() => "The publish fails with it",
        _ if call.kind == FunctionKind::Procedure => "The transactions that it had committed stay",
        _ => "Its writes are rolled back",
    };
    let failures = case.report.calls.iter().filter(|it| it.function == call.function && it.ending != Ending::Returned);
    let failures = Some(failures.count()).filter(|&failures| failures > 1);
    let message = format!("{} {what} {consequence}.", run::subject(call));
    let finding = Finding::error("reducer-failed", format_args!("{} {:?}", call.function, call.args), message)
        .at(run::stopped_at(call))
        .at(run::definition(case, call))
        .facts(run::circumstances(case, call))
        .facts(failures.map(|failures| Fact::new("Its failures in this step", number(failures))));
    Some(finding)
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn a_panic_in_init_is_placed() {
        let diagnoses = recorded("migrate/init-panics", 1);
        check(
            &diagnoses,
            "
            reducer-failed (lib.rs:15): The reducer `init` panicked: START is not set. The publish fails with it.
            Sender: owner
            In (lib.rs:15): `init`",
        );
    }

    const ALARMS: &str = r#"
        use std::time::Duration;
        #[table(accessor = alarm, scheduled(ring))]
        pub struct Alarm { #[primary_key] scheduled_id: u64, scheduled_at: ScheduleAt }
        #[table(accessor = pulse, scheduled(beat))]
        pub struct Pulse { #[primary_key] scheduled_id: u64, scheduled_at: ScheduleAt }
        #[reducer] fn ring(_: &ReducerContext, alarm: Alarm) { panic!("alarm {}", alarm.scheduled_id) }
        #[reducer] fn beat(_: &ReducerContext, _pulse: Pulse) -> Result<(), String> { Err("no pulse".into()) }
        #[reducer] fn set(ctx: &ReducerContext, alarms: u64) {
            for id in 1..=alarms {
                let scheduled_at = (ctx.timestamp + Duration::from_millis(id * 10)).into();
                ctx.db.alarm().insert(Alarm { scheduled_id: id, scheduled_at });
            }
            ctx.db.pulse().insert(Pulse { scheduled_id: 1, scheduled_at: Duration::from_secs(10).into() });
        }"#;

    fn after_alarms(alarms: u32) -> Vec<crate::explain::Diagnosis> {
        played(
            &format!("{{ publish = 'v1' }}, {{ call = 'set', args = '[{alarms}]' }}, {{ advance = '35s' }}"),
            &[ALARMS],
        )
    }

    #[test]
    fn each_timer_that_fails_is_explained_once_and_in_order() {
        let diagnoses = after_alarms(2);
        let expected = [
            "The reducer `ring` panicked: alarm 1. Its writes are rolled back.",
            "The reducer `ring` panicked: alarm 2. Its writes are rolled back.",
            "The reducer `beat` returned an error: no pulse. Its writes are rolled back.",
        ];
        assert_eq!(Vec::from_iter(diagnoses.iter().map(|diagnosis| &*diagnosis.message)), expected);
        assert_eq!(diagnoses[2].evidence.last().unwrap().text, "3");
    }

    #[test]
    fn hundreds_of_failures_of_one_reducer_do_not_hide_another() {
        let diagnoses = after_alarms(300);
        assert_eq!((diagnoses.len(), &*diagnoses[0].evidence.last().unwrap().text), (11, "300"));
        assert!(diagnoses[10].message.starts_with("The reducer `beat`"));
    }
}
