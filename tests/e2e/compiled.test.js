import { test } from "vitest";
import { usePlayground } from "./playground.js";

const { visit } = usePlayground();

test("the panel shows a hot function's WebAssembly, and why it fell back", async () => {
  const lua = await visit();
  await lua.page.getByRole("tab", { name: "Compiled" }).click();
  await lua.page.getByRole("link", { name: "this one" }).click();
  await lua.editor.getByText("does not fit").waitFor();
  await lua.run();
  const guarded = lua.page.locator("summary", { hasText: "replaced" }).first();
  await guarded.click();
  await lua.sees("not of the type or shape");
  await lua.sees("i64.add");
});
