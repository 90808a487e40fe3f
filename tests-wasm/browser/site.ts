import { fileURLToPath } from "node:url";

/** The folder of the built site that is tested. */
export const site = process.env.SITE ?? fileURLToPath(new URL("../../dist", import.meta.url));
