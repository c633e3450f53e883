//! The `footnote` command.

fn main() -> std::process::ExitCode {
    footnote::run_command_line()
}
