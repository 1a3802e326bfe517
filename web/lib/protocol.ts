// The codes in messages. crate/src/bindings/protocol.rs defines the format.

export const NIL = 0;
export const FALSE = 1;
export const TRUE = 2;
export const NULL = 3;
export const INT32 = 4;
export const INT64 = 5;
export const FLOAT = 6;
export const TEXT = 7;
export const BYTES = 8;
export const REMEMBER = 9;
export const KNOWN = 10;
export const LIST = 11;
export const RECORD = 12;
export const MAP = 13;
export const HANDLE = 14;
export const HOST_OBJECT = 15;
export const HOST_FUNCTION = 16;

export const Convert = { bytes: 1, exact: 2, handles: 4, copyFirst: 8, keepError: 16 } as const;

export const Reply = {
  values: 0,
  outOfFuel: 1,
  observed: 2,
  calls: 3,
  asks: 4,
  raised: 5,
  failed: 6,
  begun: 7,
  refused: 8,
} as const;

export const ReplyFlag = { hasUnused: 1, hasEnded: 2 } as const;

export const Answer = {
  none: 0,
  values: 1,
  error: 2,
  windUp: 3,
  interrupt: 4,
  message: 5,
} as const;

export const Refusal = {
  memory: 0,
  syntax: 1,
  key: 2,
  tooLarge: 3,
  notAChunk: 4,
  needsRun: 5,
  incomplete: 6,
  overdue: 7,
} as const;

export const Request = { stdin: 0, exit: 1, nativeSymbol: 2, resolve: 3 } as const;

/** In a reply's number, or a refusal's. */
export const NO_NUMBER = 0xffff_ffff;

/** A buffer that has grown past this is used once. */
export const MAX_KEPT = 1 << 20;

export const MEMORY_MESSAGE = "not enough memory";
