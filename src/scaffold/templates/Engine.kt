// The Kotlin engine. Add an op for each thing that your own code does.

fun savings(account: ParityKit.Value, out: ParityKit.Printer) {
    var balance = account["start"].asDouble()
    val rate = account["rate"].asDouble()
    for (year in 1..account["years"].asInt()) {
        balance += balance * rate
        out.step(mapOf("step" to year, "balance" to balance))
    }
    out.line("balance ${ParityKit.exact(balance, 2)}")
}

fun main() = ParityKit.serve(mapOf("savings" to ParityKit.Op(::savings)))
