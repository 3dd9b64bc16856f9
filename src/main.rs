fn main() -> std::process::ExitCode {
    cartwright::cli::main()
}
