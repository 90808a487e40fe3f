import { RehearsalPlayground } from "spacetimedb-rehearsal";

customElements.define("rehearsal-playground", RehearsalPlayground);
