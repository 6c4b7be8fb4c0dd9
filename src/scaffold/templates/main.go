// The Go engine. Add an op for each thing that your own code does.

package main

func savings(account Value, out *Printer) error {
	balance := account.Get("start").Float()
	rate := account.Get("rate").Float()
	for year := int64(1); year <= account.Get("years").Int64(); year++ {
		// Without the conversion, Go may fuse the two operations into one that rounds differently.
		balance += float64(balance * rate)
		out.Step(map[string]any{"step": year, "balance": balance})
	}
	out.Line("balance " + Exact(balance, 2))
	return nil
}

func main() {
	Serve(Ops{"savings": savings})
}
