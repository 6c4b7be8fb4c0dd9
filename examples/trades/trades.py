"""Buys when a made-up price has fallen for two days, and sells when it has risen for two."""

import json
import sys
import time

FEE = 0.002


def prices(seed: int, days: int) -> list[int]:
    """One per day, in cents."""
    found = [10_000]
    for _ in range(days):
        seed = seed * 48_271 % 2_147_483_647
        found.append(found[-1] + seed % 201 - 100)
    return found


def trades(cents: list[int]) -> list[dict[str, float]]:
    done: list[dict[str, float]] = []
    bought = 0
    for day in range(2, len(cents)):
        if not bought and cents[day] < cents[day - 1] < cents[day - 2]:
            bought = day
        elif bought and cents[day] > cents[day - 1] > cents[day - 2]:
            profit = cents[day] / 100 * (1 - FEE) - cents[bought] / 100 * (1 + FEE)
            done.append({"bought": bought, "sold": day, "profit": profit})
            bought = 0
    return done


started = time.perf_counter()
made = trades(prices(int(sys.argv[1]), int(sys.argv[2])))
meta = {"market": "Börse", "took": time.perf_counter() - started}
print(json.dumps({"meta": meta, "trades": made}, indent=2))
