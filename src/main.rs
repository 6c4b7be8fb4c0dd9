fn main() -> std::process::ExitCode {
    parity_runner::Parity::new().main()
}
