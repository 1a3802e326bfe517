import { measure } from "./measure.js";

process.once("message", async (job) => process.send(await measure(job), () => process.exit()));
