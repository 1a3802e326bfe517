export { lessons } from "../../web/playground/lessons/catalogue.ts";

/** What the `-->` comments of a lesson's program say that it prints. */
export const promisedOutput = ({ files }) =>
  Array.from(files["main.lua"].matchAll(/--> (.*\n)/g), (match) => match[1]).join("");
