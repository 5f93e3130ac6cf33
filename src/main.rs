//! The `murmur` program.

fn main() -> std::process::ExitCode {
    murmuration::cli::main()
}
