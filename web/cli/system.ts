// The real files and the real shell.

import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import {
  closeSync,
  fstatSync,
  lstatSync,
  openSync,
  renameSync,
  rmdirSync,
  unlinkSync,
} from "node:fs";
import { constants, tmpdir } from "node:os";
import type { FileSystem, OpenFile, Shell } from "../lib/types.ts";
import { flush, readSome, writeAll } from "./streams.ts";

function cannotSeek(): never {
  throw Object.assign(new Error("illegal seek"), { code: "ESPIPE" });
}

/** `catchUp` writes the script's output so far: a device may be the same terminal or pipe. */
export function realFiles(catchUp: () => void): FileSystem {
  return {
    temporaryFolder: tmpdir(),
    open(path, mode): OpenFile {
      const descriptor = openSync(path, mode);
      const stats = fstatSync(descriptor);
      const isStream = !stats.isFile() && !stats.isBlockDevice();
      const at = (position: number) => {
        if (isStream) catchUp();
        return isStream ? null : position;
      };
      return {
        read: (position, length) => readSome(descriptor, length, at(position)),
        write: (position, bytes) => writeAll(descriptor, bytes, at(position)),
        size: stats.isFIFO() || stats.isSocket() ? cannotSeek : () => fstatSync(descriptor).size,
        close: () => closeSync(descriptor),
      };
    },
    remove: (path) => (lstatSync(path).isDirectory() ? rmdirSync(path) : unlinkSync(path)),
    rename: renameSync,
  };
}

function runCommand(command: string, options: SpawnSyncOptions) {
  flush();
  const ran = spawnSync(command || " ", { shell: true, maxBuffer: 2 ** 30, ...options });
  if (ran.status === null && !ran.signal) throw ran.error;
  const status = ran.signal ? -constants.signals[ran.signal] : (ran.status as number);
  return { status, output: ran.stdout as Buffer };
}

/** Node cannot wait for a running child synchronously, so a pipe's command runs all at once. */
export const realShell: Shell = {
  execute: (command) => runCommand(command, { stdio: "inherit" }).status,
  open(command, mode) {
    if (mode === "r") {
      const { status, output } = runCommand(command, { stdio: ["inherit", "pipe", "inherit"] });
      const read = (position: number, length: number) =>
        output.subarray(position, position + length);
      return { read, size: cannotSeek, close: () => status };
    }
    const input: Uint8Array[] = [];
    const stdio: SpawnSyncOptions["stdio"] = ["pipe", "inherit", "inherit"];
    return {
      read: () => new Uint8Array(),
      write: (_position, bytes) => input.push(bytes),
      size: cannotSeek,
      close: () => runCommand(command, { stdio, input: Buffer.concat(input) }).status,
    };
  },
};
