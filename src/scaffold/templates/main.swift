// The Swift engine. Add an op for each thing that your own code does.

struct Account: Decodable {
  let start: Double
  let rate: Double
  let years: Int
}

func savings(_ request: Request, _ out: Printer) throws {
  let account = try request.input(Account.self)
  var balance = account.start
  for year in stride(from: 1, through: account.years, by: 1) {
    balance += balance * account.rate
    out.step((step: year, balance: balance))
  }
  out.line("balance \(exact(balance, 2))")
}

serve(["savings": savings])
