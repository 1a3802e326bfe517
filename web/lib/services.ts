// What Lua needs from JS at once, in the middle of a slice. crate/src/bindings/services.rs calls it.
// Byte arrays that it gets are views of the WebAssembly memory, good only during the call.

import { toText, utf8Encoder } from "./text.ts";
import { now } from "./turns.ts";
import type { Clock, FileSystem, LuaOptions, OpenFile, OpenMode, Shell } from "./types.ts";

export interface Write {
  isError: boolean;
  bytes: Uint8Array;
}

export function isFileSystem(files: LuaOptions["files"]): files is FileSystem {
  return typeof files?.open === "function";
}

const failure = (code: string) => Object.assign(new Error(code), { code });

const MAX_YEARS = 256;
/** Setting a date is quicker than making one. */
const date = new Date();

function hostOffset(epochMs: number): number {
  date.setTime(epochMs);
  return -60 * date.getTimezoneOffset();
}

/** As C sees a string. */
const untilZero = (text: string) => text.split("\0", 1)[0];

/** It refers to no callback that could lead back to the state, so a dropped state is collected. */
export class Services {
  /** Output waits here until the slice has ended, so that its callbacks may do anything. */
  readonly writes: Write[] = [];
  /** The user's code is running under WebAssembly frames, and must not enter the state again. */
  isBusy = false;
  /** That of the run in WebAssembly now, for work that cannot pause. */
  deadline = Infinity;
  wasOverdue = false;
  beforeCommand: (() => void) | undefined;

  readonly #clock: Clock;
  readonly #environ: NonNullable<LuaOptions["environ"]>;
  readonly #files: FileSystem | undefined;
  readonly #shell: Shell | undefined;
  readonly #seed: number | undefined;
  readonly #writeAtOnce: LuaOptions["writeAtOnce"];
  readonly #start = now();
  /** By year, the offset without daylight saving. */
  readonly #standardOffsets = new Map<number, number>();
  draws = 0;

  constructor(options: LuaOptions) {
    const { clock = {}, environ, files, shell, seed } = options;
    this.#writeAtOnce = options.writeAtOnce;
    this.#clock = clock;
    this.#environ = { ...environ };
    this.#files = isFileSystem(files) ? files : undefined;
    this.#shell = shell;
    this.#seed = seed;
  }

  write(isError: boolean, bytes: Uint8Array): void {
    if (this.#writeAtOnce) this.#writeAtOnce(isError, bytes);
    else this.writes.push({ isError, bytes: bytes.slice() });
  }

  timeLeft(): number {
    const left = this.deadline - now();
    this.wasOverdue = left <= 0;
    return left;
  }

  entropy(): number {
    if (this.#seed === undefined) return Math.floor(Math.random() * 2 ** 53);
    return Number(this.#seed) + 2 ** 32 * this.draws++;
  }

  now(): number {
    if (!this.#clock.now) return Date.now();
    return this.#askClock(() => this.#clock.now?.() ?? Date.now());
  }

  elapsed(): number {
    if (!this.#clock.elapsed) return (now() - this.#start) / 1000;
    return this.#askClock(() => this.#clock.elapsed?.());
  }

  zone(epochMs: number): number {
    const offset = this.#offsetAt(epochMs) || 0;
    date.setTime(epochMs);
    return 2 * offset + (offset > this.#standardOffset(date.getUTCFullYear()) ? 1 : 0);
  }

  #standardOffset(year: number): number {
    let offset = this.#standardOffsets.get(year);
    if (offset === undefined) {
      if (this.#standardOffsets.size === MAX_YEARS) this.#standardOffsets.clear();
      offset = Math.min(...[0, 6].map((month) => this.#offsetAt(Date.UTC(year, month))));
      this.#standardOffsets.set(year, offset);
    }
    return offset;
  }

  #offsetAt(epochMs: number): number {
    if (!this.#clock.utcOffset) return Math.round(hostOffset(epochMs));
    return Math.round(
      this.#askClock(() => this.#clock.utcOffset?.(epochMs) ?? hostOffset(epochMs)),
    );
  }

  /** A clock that throws reads 0. */
  #askClock(read: () => unknown): number {
    try {
      return this.#guard(() => Number(read()));
    } catch {
      return 0;
    }
  }

  variables(): Uint8Array {
    const entries = Object.entries(this.#environ).map(([name, value]) =>
      typeof value === "string" && !name.includes("\0") ? `${name}\0${untilZero(value)}\0` : "",
    );
    return utf8Encoder.encode(entries.join(""));
  }

  open(path: Uint8Array, mode: OpenMode): OpenFile {
    return this.#guard(() => this.#guarded(this.#files?.open(toText(path), mode)));
  }

  remove(path: Uint8Array): void {
    this.#guard(() => {
      if (!this.#files?.remove) throw failure("EROFS");
      this.#files.remove(toText(path));
    });
  }

  rename(from: Uint8Array, to: Uint8Array): void {
    this.#guard(() => {
      if (!this.#files?.rename) throw failure("EROFS");
      this.#files.rename(toText(from), toText(to));
    });
  }

  temporaryFolder(): Uint8Array {
    return utf8Encoder.encode(this.#files?.temporaryFolder ?? "/tmp");
  }

  execute(command: Uint8Array): number {
    const text = toText(command);
    return this.#command(() => Number(this.#shell?.execute(text)));
  }

  pipe(command: Uint8Array, isForWriting: boolean): OpenFile {
    const text = toText(command);
    return this.#command(() =>
      this.#guarded(this.#shell?.open(text, isForWriting ? "w" : "r"), true),
    );
  }

  /** A command's own output must come after the script's. */
  #command<T>(work: () => T): T {
    return this.#guard(() => {
      this.beforeCommand?.();
      return work();
    });
  }

  #guarded(file: OpenFile | undefined, isPipe = false): OpenFile {
    if (!file) throw failure("ENOENT");
    return {
      read: (position, length) => this.#guard(() => file.read(position, length)),
      write: (position, bytes) =>
        this.#guard(() => {
          if (!file.write) throw failure("EBADF");
          file.write(position, bytes.slice());
        }),
      size: () => this.#guard(() => Number(file.size())),
      close: () =>
        isPipe
          ? this.#command(() => Number(file.close?.()))
          : void this.#guard(() => file.close?.()),
    };
  }

  /** Throws only an error's code, which the other side catches. */
  #guard<T>(work: () => T): T {
    this.isBusy = true;
    try {
      return work();
    } catch (error) {
      throw (error as { code?: unknown } | undefined)?.code;
    } finally {
      this.isBusy = false;
    }
  }
}
