// One program being stepped through.

import { type Audit, type Chunk, type Recording, record, type Seen, type State } from "lunette";
import type { Entry } from "../messages.ts";
import { luaOptions } from "../options.ts";
import type { Project } from "../project.ts";
import { latestAccess, latestDispatch, latestSearch, recentEnvironments } from "./context.ts";
import type { Move, MoveOptions, Opened, Source, View } from "./messages.ts";
import { destination, isShown, readAhead } from "./moves.ts";

const MAX_FRAMES = 40;
const MAX_TABS = 5;
const MAX_WRITES = 500;
const MAX_ANCESTORS = 12;
const PAGE = 100;
const MEMORY_BYTES = 256 << 20;

export class Session {
  readonly #recording: Recording;
  readonly #project: Project;
  readonly #tabs: string[] = [];
  readonly #tabNames = new Set<string>();
  #serial = 0;
  #state: State | undefined;

  private constructor(recording: Recording, project: Project) {
    this.#recording = recording;
    this.#project = project;
  }

  /** A link names a step, so neither chance nor the machine's speed may change the run. */
  static async start(project: Project): Promise<Session> {
    let readings = 0;
    const recording = await record(project.files.get(project.entry) ?? "", {
      ...luaOptions(project),
      name: project.entry,
      seed: 1,
      clock: { elapsed: () => ++readings / 1000 },
      limits: { memoryBytes: MEMORY_BYTES },
    });
    readAhead(recording, 0);
    return new Session(recording, project);
  }

  /** A file of the project has its own tab. Any other chunk gets one that no other has. */
  #tabOf = (id: number): string => {
    for (const chunk of this.#recording.chunks.slice(this.#tabs.length, id + 1)) {
      const path = chunk.file.replace(/^(\.?\/)+/, "");
      let tab = this.#isFile(chunk, path) ? path : chunk.file;
      if (!this.#isFile(chunk, path) && (this.#project.files.has(tab) || this.#tabNames.has(tab))) {
        tab = `${tab} (${chunk.id + 1})`;
      }
      this.#tabs.push(tab);
      this.#tabNames.add(tab);
    }
    return this.#tabs[id] ?? "";
  };

  #isFile({ name, source }: Chunk, path: string): boolean {
    const content = this.#project.files.get(path);
    return name.startsWith("@") && (content === source || content instanceof Uint8Array);
  }

  #sources(ids: number[]): Source[] {
    const sources = [...new Set(ids)].map((id) => ({
      ...(this.#recording.chunks[id] as Chunk),
      tab: this.#tabOf(id),
    }));
    const outside = sources.filter(({ tab }) => !this.#project.files.has(tab));
    return outside.slice(0, MAX_TABS).sort((a, b) => a.id - b.id);
  }

  #output(index: number, isLast: boolean): Entry[] {
    const { output, error } = this.#recording;
    const end = output.findLastIndex(({ step }) => step <= index) + 1;
    const entries: Entry[] = output
      .slice(Math.max(0, end - MAX_WRITES), end)
      .map(({ stream, text }) => ({ kind: stream, text }));
    if (end > MAX_WRITES)
      entries.unshift({ kind: "note", text: `${end - MAX_WRITES} earlier writes are not shown.` });
    if (isLast && error) entries.push({ kind: "error", text: error.message, frames: error.frames });
    return entries;
  }

  async move(move: Move, options: MoveOptions): Promise<View> {
    const recording = this.#recording;
    this.#state = undefined;
    const { index, isCutShort, lacks } = await destination(recording, move, options, this.#tabOf);
    readAhead(recording, index);
    const step = recording.step(index);
    const isLast =
      recording.status !== "running" && !recording.find(index + 1, 1, isShown(options.filter));
    const access = latestAccess(recording, step);
    const [dispatch, search] = [latestDispatch(recording, step), latestSearch(recording, step)];
    const recent = recentEnvironments(recording, step);

    // Reading steps moves the recording, so the state comes last.
    const state = recording.state(index);
    this.#state = state;
    const frames = state.frames({ count: MAX_FRAMES });
    const loaded = access?.kind === "load" ? [access.loaded.id] : [];
    const chunks = [
      step.chunk,
      ...loaded,
      ...frames.flatMap(({ chunk }) => chunk ?? []),
      ...(access ? [access.chunk] : []),
    ];
    const variables = frames.flatMap(({ locals, upvalues }) => [...locals, ...upvalues]);
    const candidates = [
      ...recent.map(({ value, origin }) => ({ value: state.find(value), origin })),
      ...variables
        .filter(({ name }) => name === "_ENV")
        .map(({ value }) => ({ value, origin: "a running function's _ENV" })),
    ].filter(({ value }) => value?.type === "table" && !value.isGlobals) as View["environments"];
    const environments = candidates.filter(
      ({ value }, place) => candidates.findIndex((it) => it.value.ref === value.ref) === place,
    );
    return {
      serial: ++this.#serial,
      step,
      tab: this.#tabOf(step.chunk),
      length: recording.length,
      status: recording.status,
      isLast,
      isCutShort,
      lacks,
      sources: this.#sources(chunks),
      output: this.#output(index, isLast),
      frames: frames.map((frame) => ({
        ...frame,
        tab: frame.chunk === undefined ? undefined : this.#tabOf(frame.chunk),
      })),
      globals: state.globals,
      access,
      dispatch,
      search,
      environments: [...environments, { value: state.globals, origin: "the globals" }],
    };
  }

  provideInput(text: string | null): void {
    this.#recording.provideInput(text);
  }

  #stateOf(serial: number): State | undefined {
    return serial === this.#serial ? this.#state : undefined;
  }

  open(serial: number, value: Seen, position: number): Opened | undefined {
    const state = this.#stateOf(serial);
    if (!state) return undefined;
    const contents = state.open(value, { position, count: PAGE });
    const isWhole = position === 0 && contents.next === undefined;
    const frames =
      value.type === "thread" ? state.frames({ coroutine: value, count: MAX_FRAMES }) : [];
    return { ...contents, frames, inherited: isWhole ? inheritedFields(state, contents) : [] };
  }

  audit(serial: number, environment: Seen): Audit | undefined {
    return this.#stateOf(serial)?.audit(environment);
  }

  close(): void {
    this.#recording.close();
  }
}

/** Follows `__index` as long as it leads to tables. */
function inheritedFields(
  state: State,
  own: Omit<Opened, "inherited" | "frames">,
): Opened["inherited"] {
  const identity = ({ type, text, ref }: Seen) => `${type} ${text ?? ref}`;
  const taken = new Set(own.entries.map(({ key }) => identity(key)));
  const inherited: Opened["inherited"] = [];
  let { metatable } = own;
  for (let count = 0; metatable && count < MAX_ANCESTORS; count++) {
    const { entries } = state.open(metatable, { count: 10 * PAGE });
    const from = entries.find(({ key }) => key.text === "__index")?.value;
    if (from?.type !== "table") break;
    const parent = state.open(from, { count: PAGE });
    for (const field of parent.entries) {
      if (!taken.has(identity(field.key)) && !field.key.text?.startsWith("__"))
        inherited.push({ ...field, from });
      taken.add(identity(field.key));
    }
    metatable = parent.next === undefined ? parent.metatable : undefined;
  }
  return inherited;
}
