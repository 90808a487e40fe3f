import { Session, run } from "spacetimedb-rehearsal";

const outcomes = await run(scenarioToml);

const session = new Session();
await session.define("v1", source);
const { result, errors, diagnoses } = await session.play({ publish: "v1" });
