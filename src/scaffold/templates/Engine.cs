// The C# engine. Add an op for each thing that your own code does.

using static ParityKit;

Serve(new() { ["savings"] = Savings });

static void Savings(Value account, Printer output)
{
    var balance = account["start"].AsDouble();
    var rate = account["rate"].AsDouble();
    for (var year = 1; year <= account["years"].AsInt(); year++)
    {
        balance += balance * rate;
        output.Step(new { step = year, balance });
    }
    output.Line($"balance {Exact(balance, 2)}");
}
