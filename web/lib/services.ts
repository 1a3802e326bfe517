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

const hostOffset = (epochMs: number) => -60 * new Date(epochMs).getTimezoneOffset();

/** It refers to no callback that could lead back to the state, so a dropped state is collected. */
export class Services {
  /** Output waits here until the slice has ended, so that its callbacks may do anything. */
  readonly writes: Write[] = [];
  /** The user's code is running under WebAssembly frames, and must not enter the state again. */
  isBusy = false;
  /** That of the run in WebAssembly now, for the compiler, which cannot pause. */
  deadline = Infinity;
  wasOverdue = false;
  beforeCommand: (() => void) | undefined;

  readonly #clock: Clock;
  readonly #environ: NonNullable<LuaOptions["environ"]>;
  readonly #files: FileSystem | undefined;
  readonly #shell: Shell | undefined;
  readonly #seed: number | undefined;
  readonly #start = now();
  draws = 0;

  constructor({ clock = {}, environ, files, shell, seed }: LuaOptions) {
    this.#clock = clock;
    this.#environ = { ...environ };
    this.#files = isFileSystem(files) ? files : undefined;
    this.#shell = shell;
    this.#seed = seed;
  }

  write(isError: boolean, bytes: Uint8Array): void {
    this.writes.push({ isError, bytes: bytes.slice() });
  }

  isOverdue(): boolean {
    this.wasOverdue = now() >= this.deadline;
    return this.wasOverdue;
  }

  entropy(): number {
    if (this.#seed === undefined) return Math.floor(Math.random() * 2 ** 53);
    return Number(this.#seed) + 2 ** 32 * this.draws++;
  }

  now(): number {
    return this.#guard(() => Number(this.#clock.now?.() ?? Date.now()));
  }

  elapsed(): number {
    if (!this.#clock.elapsed) return (now() - this.#start) / 1000;
    return this.#guard(() => Number(this.#clock.elapsed?.()));
  }

  zone(epochMs: number): string {
    const offsetAt = (time: number) =>
      Math.round(this.#clock.utcOffset?.(time) ?? hostOffset(time));
    return this.#guard(() => {
      const offset = offsetAt(epochMs) || 0;
      const year = new Date(epochMs).getUTCFullYear();
      const standard = Math.min(offsetAt(Date.UTC(year, 0)), offsetAt(Date.UTC(year, 6)));
      return `${offset} ${offset > standard ? 1 : 0} ${offset === 0 ? "UTC" : ""}`;
    });
  }

  variable(name: Uint8Array): Uint8Array | undefined {
    const value = this.#environ[toText(name)];
    return typeof value === "string" ? utf8Encoder.encode(value) : undefined;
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
