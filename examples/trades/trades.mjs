// Buys when a made-up price has fallen for two days, and sells when it has risen for two.

const FEE = 0.002;

/**
 * One per day, in cents.
 * @param {number} seed
 * @param {number} days
 */
function prices(seed, days) {
  const found = [10_000];
  for (let day = 0; day < days; day++) {
    seed = (seed * 48_271) % 2_147_483_647;
    found.push(found[day] + (seed % 201) - 100);
  }
  return found;
}

/** @param {number[]} cents */
function trades(cents) {
  const done = [];
  let bought = 0;
  for (let day = 2; day < cents.length; day++) {
    if (!bought && cents[day] < cents[day - 1] && cents[day - 1] < cents[day - 2]) {
      bought = day;
    } else if (bought && cents[day] > cents[day - 1] && cents[day - 1] > cents[day - 2]) {
      const fees = FEE * (cents[day] + cents[bought]);
      done.push({ profit: (cents[day] - cents[bought] - fees) / 100, bought, sold: day });
      bought = 0;
    }
  }
  return done;
}

const started = performance.now();
const made = trades(prices(Number(process.argv[2]), Number(process.argv[3])));
console.log(JSON.stringify({ trades: made, meta: { took: performance.now() - started, market: "Börse" } }));
