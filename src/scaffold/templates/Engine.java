// The Java engine. Add an op for each thing that your own code does.

import java.io.IOException;
import java.util.Map;

final class Engine {
  static void savings(ParityKit.Value account, ParityKit.Printer out) {
    double balance = account.get("start").asDouble();
    double rate = account.get("rate").asDouble();
    for (int year = 1; year <= account.get("years").asInt(); year++) {
      balance += balance * rate;
      out.step(Map.of("step", year, "balance", balance));
    }
    out.line("balance " + ParityKit.exact(balance, 2));
  }

  public static void main(String[] arguments) throws IOException {
    ParityKit.serve(Map.of("savings", Engine::savings));
  }
}
