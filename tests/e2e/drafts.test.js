import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { codeLink, eventually, usePlayground } from "./playground.js";

const { visit, newProfile, site } = usePlayground();

async function draftNames(lua) {
  await lua.button(/^Drafts:/).click();
  await lua.page.locator(".drafts li").first().waitFor();
  return lua.page.locator(".drafts .ellipsis").allTextContents();
}

test("the last keystroke survives a reload", async () => {
  const lua = await visit();
  await lua.write("-- ");
  await lua.page.keyboard.type("every letter");
  await lua.page.reload();
  await eventually(lua.text).toBe("-- every letter");
});

test("a draft survives a crash", async () => {
  const profile = await newProfile();
  const lua = await visit("", profile);
  await lua.write("print('alive')");
  await lua.run();
  const devtools = await profile.newCDPSession(lua.page);
  await Promise.all([
    lua.page.waitForEvent("crash"),
    void devtools.send("Page.crash").catch(() => {}),
  ]);
  expect(await (await visit("", profile)).text()).toBe("print('alive')");
});

test("two tabs on one draft each keep their own edits", async () => {
  const profile = await newProfile();
  const first = await visit("", profile);
  await first.write("-- both");
  await first.run();
  const second = await visit("", profile);
  expect(await second.text()).toBe("-- both");
  await first.write("-- first");
  await second.write("-- second");
  await Promise.all([first.page.reload(), second.page.reload()]);
  await eventually(first.text).toBe("-- first");
  await eventually(second.text).toBe("-- second");
  expect(await draftNames(first)).toEqual(["Where is speak? (copy)", "Where is speak?"]);
});

test.each([codeLink("-- linked"), "#lesson=free-names"])(
  "editing %s leaves the draft alone",
  async (fragment) => {
    const lua = await visit();
    await lua.write("-- mine");
    await lua.page.goto(site().url + fragment);
    await eventually(lua.text).not.toBe("-- mine");
    await lua.write("-- theirs, edited");
    await lua.page.waitForURL(site().url);
    await lua.page.reload();
    await eventually(lua.text).toBe("-- theirs, edited");
    await lua.page.goBack();
    await eventually(lua.text).toBe("-- mine");
  },
);

test("a deleted draft can be brought back", async () => {
  const lua = await visit();
  await lua.write("-- old");
  await lua.button(/^Drafts:/).click();
  await lua.button("New project").click();
  await lua.button(/^Drafts:/).click();
  await lua.button("Delete Where is speak?").click();
  await lua.button("Undo").click();
  await lua.page.getByRole("button", { name: /^Where is speak/ }).click();
  await eventually(lua.text).toBe("-- old");
});

test("blocked storage is reported, and the page still works", async () => {
  const profile = await newProfile();
  await profile.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage"]) {
      Object.defineProperty(globalThis, name, {
        get() {
          throw new DOMException("Denied", "SecurityError");
        },
      });
    }
  });
  const lua = await visit("", profile);
  await lua.write("print(1)");
  await lua.sees("storage is blocked");
  expect(await lua.run()).toBe("1\n");
});

test("full storage is reported, and saving resumes once there is room", async () => {
  const lua = await visit();
  await lua.write("-- saved");
  await lua.page.evaluate(() => {
    globalThis.realPut = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  });
  await lua.write("-- refused");
  await lua.sees("storage is full");
  await lua.page.evaluate(() => {
    IDBObjectStore.prototype.put = globalThis.realPut;
  });
  await lua.page.keyboard.type("!");
  await lua.page.getByText("Saved", { exact: true }).waitFor();
  await lua.page.reload();
  await eventually(lua.text).toBe("-- refused!");
});

test("a draft of format 1 opens whole", async () => {
  const fixture = JSON.parse(readFileSync(new URL("fixtures/draft-1.json", import.meta.url)));
  const page = await (await newProfile()).newPage();
  await page.goto(`${site().url}icon.svg`);
  await page.evaluate(({ draft, files }) => {
    const request = indexedDB.open("lunette", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("drafts", { keyPath: "id" }).put(draft);
      const store = request.result.createObjectStore("files");
      for (const [path, content] of Object.entries(files)) {
        store.put(Array.isArray(content) ? Uint8Array.from(content) : content, [draft.id, path]);
      }
    };
    return new Promise((resolve) => {
      request.onsuccess = () => resolve(request.result.close());
    });
  }, fixture);
  const lua = await visit("", page.context());
  expect(await lua.run()).toBe("Lua 5.4\tZoë\t233\n");
  await lua.file("empty").waitFor();
});
