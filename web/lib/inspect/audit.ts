// Finds what a script can reach from an environment, and which of that leads out of it.

import { fieldOf, fieldsOf, metatableOf, type Opener } from "./objects.ts";
import type { Audit, AuditNode, Finding, Seen } from "./types.ts";
import { showKey } from "./words.ts";

/** What every script of a state shares. */
export interface Roots {
  globals: Seen;
  loaded: Seen;
  strings?: Seen;
}

/** By the library's own name for a function, whatever the environment calls it. */
const RISKS: readonly [RegExp, Finding["kind"], string][] = [
  [
    /^debug\.(?!traceback)/,
    "debug",
    "The debug library reaches the locals, upvalues and metatables of all code in the state.",
  ],
  [/^(io\.(?!type)|file:)/, "io", "The io library reads and writes the state's files and streams."],
  [/^os\.(remove|rename|tmpname)/, "os", "It changes the state's files."],
  [
    /^os\.(exit|execute|getenv|setlocale)/,
    "os",
    "It acts on the host's process, or reads its environment.",
  ],
  [
    /^load$/,
    "load",
    "An unwrapped load gives a new chunk the real globals, and accepts binary chunks.",
  ],
  [/^(loadfile|dofile)$/, "load", "It reads any file, and gives its code the real globals."],
  [
    /^(require|package\.)/,
    "require",
    "Through require and the package library, any module can be had, the real globals too.",
  ],
  [/^collectgarbage$/, "collector", "It can stop the collector for the whole state."],
];

const GLOBALS_RISK = "These are the real globals: the script can read and replace all of them.";
const STRINGS_RISK =
  "Every string in the state shares this metatable, and the script can change it.";
const LIBRARY_RISK =
  "This library is shared and writable: the script can replace its functions for all other code.";

const ROOT = "_ENV";

const fieldPath = (path: string, key: string): string =>
  key.startsWith("[") ? path + key : path === ROOT ? key : `${path}.${key}`;

class Walk {
  readonly nodes: AuditNode[] = [];
  readonly #state: Opener;
  readonly #numbers = new Map<string, number>();
  /** Metatables that only `getmetatable` would give away. */
  readonly #hidden: [owner: number, metatable: Seen][] = [];
  /** Tables that `__newindex` writes to, with the path to assign through. */
  readonly written: [node: number, target: Seen][] = [];
  /** A sandbox has a `getmetatable` of its own, which answers only for tables. */
  #getmetatable: "real" | "confined" | undefined;

  constructor(state: Opener, environment: Seen, strings: Seen | undefined) {
    this.#state = state;
    this.nodes.push({ value: environment, path: ROOT, links: [] });
    this.#numbers.set(`${environment.ref}`, 0);
    for (let next = 0; next < this.nodes.length; next++) {
      this.#visit(next);
      if (next === 0 && strings) {
        this.nodes.push({
          value: { type: "string", text: "" },
          path: '("")',
          parent: 0,
          via: "any string",
          links: [],
        });
        this.#inherit(this.nodes.length - 1, strings);
      }
      if (this.#getmetatable) this.#reveal();
    }
  }

  #add(parent: number, via: string, value: Seen, path: string, indirect?: true): void {
    if (value.ref === undefined) return;
    const key = `${value.ref}${indirect ? " indirect" : ""}`;
    const known = this.#numbers.get(`${value.ref}`) ?? this.#numbers.get(key);
    if (known === undefined) {
      this.#numbers.set(key, this.nodes.length);
      this.nodes.push({ value, path, parent, via, links: [], ...(indirect && { indirect }) });
    } else if (value.type === "table") {
      this.nodes[parent]?.links.push({ via, node: known });
    }
    if (value.builtin && value.name === "getmetatable") this.#getmetatable = "real";
    else if (via === "getmetatable" && value.type === "function") this.#getmetatable ??= "confined";
  }

  #visit(number: number): void {
    const { value, path } = this.nodes[number] as AuditNode;
    if (value.type !== "table" && value.type !== "userdata") return;
    for (const field of fieldsOf(this.#state, value)) {
      if (field.key.ref === undefined && field.value.ref === undefined) continue;
      const key = showKey(field.key, 400);
      this.#add(number, "a key", field.key, `(a key of ${path})`);
      this.#add(number, key, field.value, fieldPath(path, key));
    }
    const metatable = metatableOf(this.#state, value);
    if (metatable) this.#inherit(number, metatable);
  }

  #inherit(owner: number, metatable: Seen): void {
    const { path, indirect } = this.nodes[owner] as AuditNode;
    const parent = fieldOf(this.#state, metatable, "__index");
    if (parent?.type === "table") this.#add(owner, "__index", parent, path, true);
    const target = fieldOf(this.#state, metatable, "__newindex");
    if (target?.type === "table") this.written.push([owner, target]);
    if (!indirect) this.#hidden.push([owner, metatable]);
  }

  #reveal(): void {
    for (const [owner, metatable] of this.#hidden.splice(0)) {
      if (this.#getmetatable !== "real" && this.nodes[owner]?.value.type !== "table") {
        this.#hidden.push([owner, metatable]);
        continue;
      }
      const path = this.nodes[owner]?.path.replace(/^\(""\)$/, '""');
      const given = fieldOf(this.#state, metatable, "__metatable") ?? metatable;
      this.#add(owner, "getmetatable", given, `getmetatable(${path})`);
    }
  }
}

function sharedRisks(
  state: Opener,
  roots: Roots,
): Map<number | undefined, [Finding["kind"], string]> {
  const risks = new Map<number | undefined, [Finding["kind"], string]>();
  const methods = fieldOf(state, roots.strings, "__index");
  const libraries = [...fieldsOf(state, roots.loaded)].map(({ value }) => value);
  for (const library of [...libraries, methods]) {
    if (library?.type === "table") risks.set(library.ref, ["shared", LIBRARY_RISK]);
  }
  if (roots.strings) risks.set(roots.strings.ref, ["shared", STRINGS_RISK]);
  return risks.set(roots.globals.ref, ["globals", GLOBALS_RISK]);
}

export function audit(state: Opener, environment: Seen, roots: Roots): Audit {
  const { nodes, written } = new Walk(state, environment, roots.strings);
  const shared = sharedRisks(state, roots);
  const findings = new Map<number, Finding>();
  const report = (node: number, kind: Finding["kind"], risk: string) =>
    findings.set(node, { path: (nodes[node] as AuditNode).path, risk, kind, node });

  for (const [number, { value, indirect, parent = 0 }] of nodes.entries()) {
    const asShared = value.type === "table" && !indirect && shared.get(value.ref);
    if (asShared) report(number, ...asShared);
    const risk = value.builtin && RISKS.find(([pattern]) => pattern.test(value.name ?? ""));
    if (!risk) continue;
    // A whole library, or a file with its methods, is one way out and not a dozen.
    const holder = nodes[parent] as AuditNode;
    const isWhole =
      parent > 0 &&
      (value.name?.startsWith("file:") || /^(debug|io|package)$/.test(holder.value.name ?? ""));
    report(isWhole && holder.path !== ROOT ? parent : number, risk[1], risk[2]);
  }
  for (const [number, target] of written) {
    const risk = shared.get(target.ref);
    if (risk) report(number, risk[0], `Its __newindex writes to a shared table. ${risk[1]}`);
  }
  return { findings: [...findings.values()].sort((a, b) => a.node - b.node), nodes };
}
