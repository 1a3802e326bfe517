import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { keywords } from "../../worker/text.ts";
import { decode } from "../files/text.ts";
import { luaWorker } from "../runtime/client.ts";
import { project } from "../state/project.ts";
import { completionFrom, inText, pathBefore } from "./completion.ts";
import { moduleAt, moduleFiles } from "./modules.ts";
import { nameAt } from "./names.ts";
import { type Help, helpCard, reference } from "./reference.ts";

/** The standard library's names that start with `prefix` and go no deeper. */
const libraryNames = (prefix: string): Completion[] =>
  [...reference(project.value.version)]
    .filter(([name]) => name.startsWith(prefix) && /^\w+$/.test(name.slice(prefix.length)))
    .map(([name, help]) => ({
      label: name.slice(prefix.length),
      detail: help.signature.slice(name.length),
      info: () => helpCard(help),
    }));

const captures = (text: string, pattern: string): string[] =>
  Array.from(text.matchAll(new RegExp(pattern, "g")), (match) => match[1] as string);

/** Without running anything, the fields of `owner` are those that the text or its module names. */
function fieldsOf(owner: string, text: string): string[] {
  const [module] = captures(text, `\\b${owner}\\s*=\\s*require\\s*\\(?["']([^"']+)`);
  const { files } = project.value;
  const source = decode(files.get(moduleFiles(project.value).get(module ?? "") ?? "") ?? "");
  const exported = captures(source, "\\nreturn\\s+(\\w+)").at(-1);
  return [
    ...captures(text, `\\b${owner}[.:]([A-Za-z_]\\w*)`),
    ...(exported ? fieldsOf(exported, source.replaceAll("require", "")) : []),
  ];
}

async function namesFor(path: string[], before: string, after: string): Promise<Completion[]> {
  if (path.length > 0) {
    const library = libraryNames(before.endsWith(":") ? "string." : `${path.join(".")}.`);
    const fields = fieldsOf(path.at(-1) as string, `${before} ${after}`);
    return [...library, ...fields.map((label) => ({ label, boost: 1 }))];
  }
  const { version } = project.value;
  const locals = await luaWorker.call((worker) => worker.localsAfter(before, version));
  const ownGlobals = captures(`\n${before} ${after}`, "\\n(?:global )?(?:function )?(\\w+) ?[=(]");
  return [
    ...locals.map((label) => ({ label, detail: "local", boost: 2 })),
    ...libraryNames(""),
    ...keywords.map((label) => ({ label, boost: 1 })),
    ...ownGlobals.map((label) => ({ label, detail: "global" })),
  ];
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos } = context;
  const required = context.matchBefore(/\brequire\s*\(?\s*["'][\w.-]*/);
  if (required) {
    const options = [...moduleFiles(project.value)].map(([label, detail]) => ({ label, detail }));
    const from = required.from + required.text.search(/["']/) + 1;
    return { from, options, validFor: /^[\w.-]*$/ };
  }
  const place = pathBefore(context);
  const isNaming = context.matchBefore(/\b(local|function|for)\s+\w*/);
  if (!place || isNaming || inText(state, pos)) return null;
  const found = await namesFor(place.path, state.sliceDoc(0, place.from), state.sliceDoc(pos));
  const options = [...new Map(found.reverse().map((option) => [option.label, option])).values()];
  return { from: place.from, options, validFor: /^\w*$/ };
}

function helpAt(state: EditorState, from: number, to: number): Help | undefined {
  const line = state.doc.lineAt(from);
  const [before, word] = [
    state.sliceDoc(Math.max(line.from, from - 200), from),
    state.sliceDoc(from, to),
  ];
  const library = reference(project.value.version);

  const name = moduleAt(state, from);
  if (name !== undefined) {
    const file = moduleFiles(project.value).get(name);
    const text = file ? `Found in ${file}.` : "No file of this project has that module name.";
    return { signature: `require "${name}"`, text };
  }
  if (inText(state, to)) return undefined;

  const use = nameAt(state, from);
  if (!use) {
    const owner = before.endsWith(":") ? "string." : (/\w+\.$/.exec(before)?.[0] ?? "");
    return library.get(word.startsWith("__") ? word : owner && owner + word);
  }
  if (use.kind === "global" || use.declaredAt === undefined) {
    const text = `No local has this name here, so it means _ENV.${word}.`;
    return library.get(word) ?? { signature: `global ${word}`, text };
  }
  const { number } = state.doc.lineAt(Math.min(use.declaredAt, state.doc.length));
  const owner = use.kind === "upvalue" ? "A local of an enclosing function, declared" : "Declared";
  return { signature: `${use.kind} ${word}`, text: `${owner} on line ${number}.` };
}

function hover({ state }: EditorView, position: number): Tooltip | null {
  const word = state.wordAt(position);
  const help = word && helpAt(state, word.from, word.to);
  if (!help) return null;
  const dom = helpCard(help);
  dom.className = "cm-help";
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
}

export const assistance: Extension = [completionFrom(complete), hoverTooltip(hover)];
