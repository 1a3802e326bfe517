// One call into Lua, from its start to its end. It goes on in slices, between which JS checks the
// limits, delivers output, makes the calls that Lua asks for and lets the event loop run.

import type { Bridge } from "./bridge.ts";
import type { Decoder } from "./decoder.ts";
import type { Namer } from "./encoder.ts";
import { LuaError } from "./error.ts";
import { errorValue, type Raised, runError } from "./failure.ts";
import { Operation, type State } from "./generated/lunette.js";
import { METAMETHODS, Misuse } from "./host-values.ts";
import { Allowance, type Breach, TIMEOUT, timeoutError } from "./limits.ts";
import { conversionBits } from "./options.ts";
import { Answer, Convert, NO_NUMBER, Reply, ReplyFlag, Request } from "./protocol.ts";
import { isThenable, serve } from "./requests.ts";
import { checkStack } from "./stack.ts";
import { messageOf } from "./text.ts";
import { endOfTurn, isTurnOver, nextTurn, now } from "./turns.ts";
import type { CallOptions, Source } from "./types.ts";
import { type Exposures, Multiple } from "./wrappers.ts";

/** Slices start small, so that the engine's optimised code takes over soon. */
const FIRST_SLICE = 20_000;
const MIN_SLICE = 2_000;
/** A script can turn from its cheapest work to its dearest at any time. */
const MAX_SLICE = 2_000_000;
const SLICE_MS = 1;
/** Runs inside JS functions inside runs use the JS stack, which must never run out in Lua. */
const MAX_DEPTH = 190;
/** So do the arguments of the JS functions in progress, of which a script chooses the number. */
const MAX_ARGUMENTS = 16_384;

const nameResult = (index: number) => (index === 0 ? "result" : `result ${index + 1}`);

/** As against a refusal of the input, after which nothing has run. */
const hasRefusedResults = ({ kind, number }: Decoder) =>
  kind === Reply.refused && number !== NO_NUMBER;

/** What a slice leaves: the run's results, something to wait for, or nothing if it can go on. */
export type Outcome = unknown[] | PromiseLike<unknown> | undefined;

/** The run whose JS function is being called. */
let caller: Run | undefined;
let depth = 0;
let stackedArguments = 0;

export class Run {
  readonly number: number;
  /** The kind of the last slice's reply. */
  reply: number = Reply.begun;

  readonly #bridge: Bridge;
  readonly #allowance: Allowance;
  readonly #conversion: number;
  #slice = FIRST_SLICE;
  #isReplyUnread = false;
  #hasEnded = false;
  /** The other side has ended it already. */
  #isGone = false;
  #isInterrupted = false;
  #answerKind: number = Answer.none;
  #answer: readonly unknown[] | undefined;
  #exposures: Exposures | undefined;
  #raised: Raised | undefined;
  #latestThrow: { thrown: unknown; value: unknown } | undefined;
  /** `os.exit` was called: in this run, which is closing its variables, or in one inside it. */
  #exit: LuaError | undefined;
  readonly #outer: Run | undefined;
  #wake: (() => void) | undefined;
  #stopWatching: (() => void) | undefined;

  /**
   * Calls the first of the values that `operation` leaves, with the rest. With no operation, it calls
   * the first of `values` and runs a slice at once, so the next thing to do must be to finish it.
   */
  constructor(
    bridge: Bridge,
    operation: Operation | undefined,
    values: readonly unknown[],
    namer: Namer,
    options: CallOptions | undefined,
  ) {
    if (depth >= MAX_DEPTH) throw new LuaError("runtime", "C stack overflow");
    checkStack();
    this.#bridge = bridge;
    this.#outer = caller;
    const outer = caller ? caller.#allowance : undefined;
    this.#allowance = Allowance.of(bridge.options.limits, options, outer);
    const mayBeCallback = caller || bridge.waitingRuns.size > 0;
    this.#conversion = conversionBits(options) | (mayBeCallback ? Convert.keepError : 0);
    const { services, decoder } = bridge;
    const { deadline, start } = this.#allowance;
    const goesOn = operation === undefined && !this.#allowance.breach(start);
    services.deadline = deadline;
    try {
      this.reply = bridge.exchange(values, namer, undefined, (state) => {
        // A getter may have had a run of its own.
        services.deadline = deadline;
        if (goesOn) return state.call(this.#fuelAt(start), this.#conversion);
        return state.begin(operation ?? Operation.Pass);
      });
    } catch (error) {
      if (goesOn && hasRefusedResults(decoder)) {
        this.number = bridge.checkedState.latestRun();
        throw this.#fail(error);
      }
      const { wasOverdue } = services;
      services.wasOverdue = false;
      throw wasOverdue ? timeoutError() : error;
    } finally {
      services.deadline = Infinity;
    }
    this.#isReplyUnread = goesOn;
    if (!goesOn) this.number = decoder.number;
    else this.number = decoder.flags & ReplyFlag.hasEnded ? 0 : bridge.checkedState.latestRun();
    bridge.latestLimits = this.#allowance.asked ?? bridge.latestLimits;
  }

  finishSync(): unknown[] {
    const outcome = this.#advance(false);
    if (Array.isArray(outcome)) return outcome;
    throw this.refuseToWait(outcome);
  }

  /** The first result, or a Promise of it if the run has to wait. */
  finishSoon(): unknown {
    const outcome = this.#advance(false);
    if (Array.isArray(outcome)) return outcome[0];
    return this.#finishFrom(outcome).then((results) => results[0]);
  }

  finish(): Promise<unknown[]> {
    return this.#finishFrom(this.#advance(true));
  }

  /** Ends a run that has something to wait for, and gives the error that says so. */
  refuseToWait(awaited: PromiseLike<unknown> | undefined): LuaError {
    // Nobody is left to hear how it ends.
    awaited?.then(undefined, () => {});
    const message = "the script has to wait for a Promise, which takes run and not runSync";
    return this.#cutShort({ kind: "runtime", message });
  }

  /** Raises "interrupted!" in the script, which may catch it, when it next stops. */
  interrupt(): void {
    this.#isInterrupted = true;
  }

  /** Has a waiting run look at its limits. */
  wake(): void {
    this.#wake?.();
  }

  /** The memory has been put back to between two slices of this run. */
  rewind(): void {
    this.#hasEnded = this.#isGone = false;
    this.#answerKind = Answer.none;
    this.#answer = this.#exit = undefined;
  }

  /** Runs none of the rest. */
  end(wasCutShort = true): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#stopWatching?.();
    const bridge = this.#bridge;
    if (!this.#isGone && !bridge.isClosed) bridge.checkedState.end(this.number, wasCutShort);
    if (depth === 0) bridge.output.endLines();
  }

  /** Runs one slice, unless a limit has been passed by `time`. Whatever it throws ends the run. */
  step(time: number): Outcome {
    const { services, decoder } = this.#bridge;
    try {
      if (!this.#isReplyUnread) this.#checkLimits(time);
      services.deadline = this.#allowance.deadline;
      if (!this.#isReplyUnread) this.reply = this.#resume(this.#fuelAt(time));
      this.#isReplyUnread = false;
      this.#isGone = (decoder.flags & ReplyFlag.hasEnded) !== 0;
      if (services.wasOverdue) throw timeoutError();
      const outcome = this.#handle(this.reply);
      services.deadline = Infinity;
      return outcome;
    } catch (error) {
      throw this.#fail(error);
    }
  }

  /** Ends the run, and gives what to throw. */
  #fail(error: unknown): unknown {
    const { services, handles, isClosed } = this.#bridge;
    const wasOverdue = services.wasOverdue && !this.#hasEnded && !isClosed;
    services.deadline = Infinity;
    services.wasOverdue = false;
    if (wasOverdue) handles.releaseUnseen();
    const thrown = wasOverdue ? this.#cutShort(TIMEOUT) : error;
    this.end();
    return thrown;
  }

  #fuelAt(time: number): number {
    return Math.min(this.#slice, this.#allowance.fuelAt(time)) | 0;
  }

  /** Gives nothing only if it `sharesThread`, and the turn is over. */
  #advance(sharesThread: boolean): Outcome {
    const needsClock = sharesThread || this.#allowance.deadline < Infinity;
    let time = sharesThread ? now() : this.#allowance.start;
    const turnEnd = sharesThread ? endOfTurn(time) : Infinity;
    for (;;) {
      const outcome = this.step(time);
      if (outcome) return outcome;
      const before = time;
      const wasWholeSlice = this.reply === Reply.outOfFuel;
      time = needsClock || wasWholeSlice ? now() : 0;
      if (wasWholeSlice && before > 0) this.#adaptSlice(time - before);
      if (time >= turnEnd) return undefined;
    }
  }

  #adaptSlice(elapsed: number): void {
    const factor = elapsed < SLICE_MS / 2 ? 2 : SLICE_MS / elapsed;
    this.#slice = Math.max(MIN_SLICE, Math.min(Math.floor(this.#slice * factor), MAX_SLICE));
  }

  async #finishFrom(first: Outcome): Promise<unknown[]> {
    let outcome = first;
    while (!Array.isArray(outcome)) {
      if (outcome) await this.#wait(outcome, true);
      if (isTurnOver()) await this.#wait(nextTurn(), false);
      outcome = this.#advance(true);
    }
    // The caller may well start the next run at once.
    if (isTurnOver()) await nextTurn();
    const { relief } = this.#bridge.handles;
    if (relief) await relief;
    return outcome;
  }

  /** Also ends early, when a limit is passed or the state is closed. */
  async #wait(awaited: PromiseLike<unknown>, isAnswer: boolean): Promise<void> {
    const { waitingRuns } = this.#bridge;
    await new Promise<void>((wake) => {
      this.#wake = wake;
      waitingRuns.add(this);
      const settled = Promise.resolve(awaited).then(
        (value) => isAnswer && this.#answerWith(value),
        (error) => this.#answerWithError(error),
      );
      settled.then(() => wake(), wake);
      this.#stopWatching ??= this.#allowance.watch(() => this.wake());
      if (this.#bridge.isClosed || this.#allowance.breach(now())) wake();
    });
    waitingRuns.delete(this);
  }

  #checkLimits(time: number): void {
    const { isClosed, crash } = this.#bridge;
    if (isClosed) throw crash ? crash.cause : new LuaError("aborted", "the Lua state was closed");
    const breach = this.#allowance.breach(time);
    if (breach) throw this.#cutShort(breach);
  }

  #cutShort({ kind, message, details }: Breach): LuaError {
    const bridge = this.#bridge;
    if (!this.#isGone) bridge.enter((state) => state.report(this.number));
    const place = this.#isGone ? {} : bridge.decoder.report();
    const error = new LuaError(kind, message, { ...place, ...details });
    if (bridge.output.isPending) this.#afterReply();
    if (kind === "aborted") bridge.latestLimits ??= { timeoutMs: BRIEF_FINALIZERS_MS };
    this.end();
    return error;
  }

  #resume(fuel: number): number {
    const bridge = this.#bridge;
    if (this.#isInterrupted) this.#raiseInterruption();
    if (this.#answer) return this.#resumeWith(this.#answer, fuel);
    const kind = this.#answerKind;
    this.#answerKind = Answer.none;
    return bridge.enter((state) => state.resume(this.number, kind, fuel, this.#conversion));
  }

  #resumeWith(answer: readonly unknown[], fuel: number): number {
    const bridge = this.#bridge;
    const kind = this.#answerKind;
    const resume = (state: State) => state.resume(this.number, kind, fuel, this.#conversion);
    this.#answerKind = Answer.none;
    this.#answer = undefined;
    try {
      return bridge.exchange(answer, nameResult, this.#exposures, resume);
    } catch (error) {
      // An answer that cannot cross becomes an error in Lua.
      const isFatal = bridge.isClosed || bridge.services.wasOverdue;
      if (hasRefusedResults(bridge.decoder) || isFatal || kind !== Answer.values) throw error;
      this.#answerWithError(error);
      return this.#resume(fuel);
    }
  }

  #raiseInterruption(): void {
    if (this.reply === Reply.raised || this.reply === Reply.begun) return;
    this.#isInterrupted = false;
    if (this.#answer) this.#answerWithError(new Misuse("interrupted!"));
    else this.#answerKind ||= Answer.interrupt;
  }

  #handle(reply: number): Outcome {
    const { decoder } = this.#bridge;
    this.#allowance.spend(decoder.number);
    switch (reply) {
      case Reply.calls: {
        const number = decoder.u32();
        const args = decoder.values(number < METAMETHODS.length, this.#allowance.asked);
        const callee = this.#bridge.hostValues.get(number);
        return this.#call(typeof callee === "function" ? callee : missingFunction, args);
      }
      case Reply.values: {
        const results = decoder.values();
        this.#conclude();
        return results;
      }
      case Reply.outOfFuel:
      case Reply.observed:
        this.#afterReply();
        return undefined;
      default:
        return this.#handleRare(reply);
    }
  }

  #handleRare(reply: number): Outcome {
    const bridge = this.#bridge;
    const { decoder } = bridge;
    if (reply === Reply.asks) {
      const [request, values] = [decoder.u32(), decoder.values()];
      if (request === Request.exit) return this.#startExit(values[0], values[1]);
      return this.#call(serve, [bridge, request, values]);
    }
    if (reply === Reply.raised) {
      this.#raised = { ...decoder.report(), text: decoder.values()[0] as Source | undefined };
      this.#answerWith(undefined);
      this.#afterReply();
      return undefined;
    }
    if (reply === Reply.refused) {
      const error = bridge.readRefusal();
      this.#afterReply();
      throw error;
    }
    const [value] = decoder.values();
    const [original = value] = decoder.values(true);
    const error = runError(bridge, value, original, this.#raised, this.#latestThrow);
    this.#conclude();
    throw error;
  }

  #afterReply(): void {
    const bridge = this.#bridge;
    // The user's code may run from here on.
    bridge.services.deadline = Infinity;
    bridge.forgetUnused();
    if (!bridge.output.isPending) return;
    try {
      bridge.output.deliver();
    } catch (cause) {
      throw new LuaError("runtime", messageOf(cause), { cause });
    }
  }

  #conclude(): void {
    this.#afterReply();
    this.end(false);
    if (this.#exit) throw this.#exit;
  }

  #startExit(status: unknown, closesState: unknown): undefined {
    const error = new ExitError(status as number, closesState === true);
    this.#exit = error;
    for (let run = this.#outer; run && run.#bridge === this.#bridge; run = run.#outer) {
      run.#exit = error;
    }
    if (!closesState) this.#conclude();
    this.#answerKind = Answer.windUp;
    this.#afterReply();
  }

  // biome-ignore lint/complexity/noBannedTypes: this is what `typeof` narrows to.
  #call(callee: Function, args: unknown[]): Outcome {
    this.#exposures = this.#bridge.decoder.exposures;
    this.#afterReply();
    const outer = caller;
    const exit = this.#exit;
    caller = this;
    depth++;
    stackedArguments += args.length;
    try {
      if (stackedArguments > MAX_ARGUMENTS) throw new Misuse("too many arguments to a JS function");
      const result: unknown = callee(...args);
      if (isThenable(result)) return Promise.resolve(result);
      this.#answerWith(result);
    } catch (error) {
      this.#answerWithError(error);
    } finally {
      caller = outer;
      depth--;
      stackedArguments -= args.length;
    }
    if (this.#exit !== exit) throw this.#exit;
    return undefined;
  }

  #answerWith(result: unknown): void {
    this.#answerKind = Answer.values;
    this.#answer = result instanceof Multiple ? result.values : [result];
  }

  #answerWithError(thrown: unknown): void {
    const value = errorValue(this.#bridge, thrown);
    this.#latestThrow = { thrown, value };
    this.#answerKind = thrown instanceof Misuse ? Answer.message : Answer.error;
    this.#answer = [value];
  }
}

/** What finalizers get at `close`, in a safe state, or after an abort if no limit was ever set. */
export const BRIEF_FINALIZERS_MS = 50;

export class ExitError extends LuaError {
  /** The second argument of `os.exit`: whether finalizers are to run. */
  readonly closesState: boolean;

  constructor(status: number, closesState: boolean) {
    super("exit", `the script exited with status ${status}`, { value: status });
    this.closesState = closesState;
  }
}

function missingFunction(): never {
  throw new Misuse("attempt to call a JS function whose upvalue was replaced");
}
