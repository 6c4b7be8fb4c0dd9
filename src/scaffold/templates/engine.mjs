// The Node engine. Add an op for each thing that your own code does.

import { exact, serve } from "./parity-kit.mjs";

serve({
  savings({ start, rate, years }, out) {
    let balance = start;
    for (let year = 1; year <= years; year++) {
      balance += balance * rate;
      out.step({ step: year, balance });
    }
    out.line(`balance ${exact(balance, 2)}`);
  },
});
