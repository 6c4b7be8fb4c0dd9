//! Numbers cross each language's JSON reader and its printing without a change.

use crate::support::{Project, REPOSITORY};

const SWIFT: &str = r#"
struct Input: Decodable { let x: Double }
serve([
  "s": { request, out in out.line(String(try request.input(Input.self).x.bitPattern)) },
  "nan": { _, out in
    for value in [Double.signalingNaN, Double(nan: 5, signaling: false), -Double.nan] {
      out.line("{\(value):.2} \(exact(value, 2))")
    }
  },
])
"#;

const PYTHON: &str = r#"
import struct
from parity_kit import serve
serve({"s": lambda input, out: out.line(str(struct.unpack("Q", struct.pack("d", input["x"]))[0]))})
"#;

#[test]
fn every_kit_hands_over_every_double_exactly() {
    let body = "out.line(String(new BigUint64Array(new Float64Array([input.x]).buffer)[0]));";
    let suite = "cases:
- { name: '{row}', rows: doubles.csv, expect: '{bits}' }
- { name: nan, op: nan, engines: [swift], expect: [nan nan, nan nan, nan nan] }";
    let project = Project::node(&[("node", body)], suite);
    let engines = "  python: { serve: python3 engine.py }
  swift: { sources: '*.swift', build: 'swiftc -swift-version 6 -o {out} {sources}', serve: '{out}' }";
    project.append("parity.yaml", engines).write("engine.py", PYTHON).write("main.swift", SWIFT);
    for kit in ["parity_kit.py", "ParityKit.swift"] {
        project.write(kit, std::fs::read(format!("{REPOSITORY}/adapters/kits/{kit}")).unwrap());
    }

    let mut random = fastrand::Rng::with_seed(1);
    let drawn = (0..1000).flat_map(|_| [f64::from_bits(random.u64(..)), random.f64() * 100.0]);
    let edges = ["-0", "-0.0", "5e-324", "1.7976931348623157e308", "9007199254740992", "1.10"].map(String::from);
    let texts = edges.into_iter().chain(drawn.filter(|x| x.is_finite()).map(|x| format!("{x:?}")));
    let rows: String = texts.map(|x| format!("{x},{}\n", x.parse::<f64>().unwrap().to_bits())).collect();
    project.write("suites/doubles.csv", format!("x,bits\n{rows}")).run("").exits(0).says("3 engines");
}
