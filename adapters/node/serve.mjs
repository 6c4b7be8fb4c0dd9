// The JavaScript port of the two example games.
import { serve } from "../kits/parity-kit.mjs";
import { ops as kickOps } from "./kick/ops.mjs";
import { ops as roomsOps } from "./rooms/ops.mjs";

serve({ ...roomsOps, ...kickOps });
