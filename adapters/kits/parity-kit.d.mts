// Part of parity. SPDX-License-Identifier: MIT OR Apache-2.0

// The types of parity-kit.mjs. Keep this file beside it.

export interface Printer {
  /** Prints one line of the case. */
  line(text: string): void;
  /** Prints one line of a trace from the fields of `state`, if a trace is wanted. */
  step(state: object): void;
  /** Whether a trace is wanted. */
  readonly trace: boolean;
}

/** It may be async. What it throws fails its case. */
export type Handler = (input: any, out: Printer) => unknown;

/** Answers requests until stdin closes, then exits. */
export function serve(ops: Record<string, Handler>): Promise<void>;

/** An exact number, which parity rounds to `places` in the same way for every engine. */
export function exact(value: number | bigint, places: number): string;

/** The shortest text that reads back as the same value, the sign of zero included. */
export function shortest(value: number | bigint): string;

/** Reads a signed or unsigned 64-bit integer, which arrives as a string when it is beyond 2^53. */
export function integer(value: unknown): bigint;

// The rest is for code that hosts an engine, as parity's own loader of libraries does.

/** How a runtime gets requests and gives answers. */
export interface Channel {
  /** Batches of lines. */
  requests(): AsyncIterable<string[]> | Iterable<string[]>;
  /** Returns once the text is on its way. */
  write(text: string): void;
  /** Output is written once per case, or when this much is waiting. */
  pieceSize: number;
  close(): void;
}

/** The first half of `serve`: takes over the runtime's output, or uses a channel of your own. */
export function connect(own?: Channel): Promise<void>;

/** The second half of `serve`. */
export function answerRequests(handlerFor: (op: string) => Handler | undefined): Promise<void>;

/** Prints one line of the current case, as `out.line` does. */
export function line(text: string): void;

/** Whether the current case has printed anything but its trace. */
export function hasPrinted(): boolean;

/** Orders text by code point, for `sort`. */
export function byCodePoint(one: string, other: string): number;
