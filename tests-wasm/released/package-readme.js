import { Session, run } from "spacetimedb-rehearsal";

const outcomes = await run(scenarioToml);

const session = new Session();
await session.define("v1", deployedSource);
await session.define("v2", nextSource);
await session.play({ publish: "v1" });
await session.play({ generate: "player", rows: 10000 });
const { result, errors, diagnoses } = await session.dryRun({ publish: "v2" });
await session.close();
