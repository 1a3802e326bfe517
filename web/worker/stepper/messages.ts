import type {
  Binding,
  CallFrame,
  Chunk,
  CompiledFunction,
  Contents,
  EnvStep,
  Field,
  Instruction,
  LoadStep,
  MetaStep,
  Name,
  RawStep,
  Recording,
  RequireStep,
  SearchStep,
  Seen,
  Span,
  Step,
  StepKind,
  SyntaxProblem,
} from "lunette";
import type { Entry } from "../messages.ts";

export interface Filter {
  hidden: readonly StepKind[];
  showsQuiet: boolean;
}

/** What a panel is about. */
export type Topic = "env" | "meta" | "require" | "audit";

export type Move =
  | { action: "next" | "previous" | "over" | "out" | "continue" | "reverse" }
  | { action: "topic"; topic: Topic }
  /** `isExact` is for links; the timeline settles on a step that the filter shows. */
  | { action: "go"; index: number; isExact: boolean };

export interface MoveOptions {
  /** The step that is shown, or -1. */
  from: number;
  filter: Filter;
  /** Lines, by the name of their tab. */
  breakpoints: ReadonlyMap<string, readonly number[]>;
}

/** One operation's way through metatables. */
export interface Dispatch {
  hops: MetaStep[];
  /** How many steps a cycle has folded away. */
  folded: number;
  /** What the handler returned, once it has. */
  results?: Seen[];
}

/** A chunk, with the name of the tab that shows it. */
export interface Source extends Chunk {
  tab: string;
}

/** Everything that the panels show of one step. */
export interface View {
  /** The objects in `frames` can be opened while this is the latest view. */
  serial: number;
  step: Step;
  tab: string;
  length: number;
  status: Recording["status"];
  /** The filter shows no later step, and there will be none without input. */
  isLast: boolean;
  /** The move gave up before it found what it was looking for. */
  isCutShort: boolean;
  /** The move looked for a step about this, and the program has had none. */
  lacks?: Topic;
  /** The latest chunks that are not files of the project. */
  sources: Source[];
  output: Entry[];
  frames: (CallFrame & { tab?: string })[];
  globals: Seen;
  /** Each of these three is the latest of its kind, at or before the step. */
  access?: EnvStep | LoadStep;
  dispatch?: Dispatch | RawStep;
  search?: (SearchStep | RequireStep)[];
  environments: { value: Seen; origin: string }[];
}

export interface Opened extends Contents {
  /** What `__index` tables add, nearest first. */
  inherited: (Field & { from: Seen })[];
  frames: CallFrame[];
}

export interface PlacedName extends Name {
  /** In the rewritten source. */
  placed: Span;
  instruction?: Instruction;
  /** For the declaration of an `_ENV` that some global is a field of. */
  declares?: Binding;
}

export interface ListedInstruction extends Instruction {
  owner: Omit<CompiledFunction, "instructions">;
  /** The function's place among those of the file. */
  number: number;
  pc: number;
}

/** What the compiler makes of the part of a file that was asked for. */
export interface Listings {
  env: {
    source: string;
    rewritten: string;
    /** Where the part is in the rewritten source. */
    placed: Span;
    names: PlacedName[];
    /** How many reads and writes of names come before the part, and are in the file. */
    uses: { before: number; all: number };
  };
  bytecode: { rows: ListedInstruction[]; omitted: { before: number; after: number } };
}

export type Compiled = { problem: SyntaxProblem } | Listings[keyof Listings];
