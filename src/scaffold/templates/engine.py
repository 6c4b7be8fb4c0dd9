"""The Python engine. Add an op for each thing that your own code does."""

from typing import Any

from parity_kit import Printer, exact, serve


def savings(account: dict[str, Any], out: Printer) -> None:
    balance = float(account["start"])
    for year in range(1, account["years"] + 1):
        balance += balance * account["rate"]
        out.step({"step": year, "balance": balance})
    out.line(f"balance {exact(balance, 2)}")


serve({"savings": savings})
