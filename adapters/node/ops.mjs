// The JavaScript port of the two example games, as a library. It runs in any runtime.
import { ops as kickOps } from "./kick/ops.mjs";
import { ops as roomsOps } from "./rooms/ops.mjs";

export const ops = { ...roomsOps, ...kickOps };
