//! The `cragen` command.

fn main() -> std::process::ExitCode {
    cragen::cli::main()
}
