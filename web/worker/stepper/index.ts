import { LuaError, type Seen } from "lunette";
import type { Entry } from "../messages.ts";
import type { Project } from "../project.ts";
import { compile } from "./compile.ts";
import type { Move, MoveOptions } from "./messages.ts";
import { Session } from "./session.ts";

let session: Session | undefined;

function close(): void {
  session?.close();
  session = undefined;
}

/** What the stepper and its panels ask for. */
export const stepper = {
  compile,
  close,
  /** Gives the error of a program that does not compile. */
  async start(project: Project): Promise<Entry | undefined> {
    close();
    try {
      session = await Session.start(project);
      return undefined;
    } catch (error) {
      if (!(error instanceof LuaError)) throw error;
      return { kind: "error", text: error.message, frames: error.frames };
    }
  },
  move: (move: Move, options: MoveOptions) => session?.move(move, options),
  provideInput: (text: string | null) => session?.provideInput(text),
  open: (serial: number, value: Seen, position: number) => session?.open(serial, value, position),
  audit: (serial: number, environment: Seen) => session?.audit(serial, environment),
};
