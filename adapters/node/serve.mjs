// The JavaScript port of the two example games, as a `serve` engine.
import { serve } from "../kits/parity-kit.mjs";
import { ops } from "./ops.mjs";

serve(ops);
