//! The `murmur` program: one file for each command. It is no part of the library's interface.

mod adapters;
mod bench;
mod binning;
mod check;
mod completions;
mod failure;
mod measure;
mod presets;
mod progress;
mod render;
mod run;
mod serve;
mod shaders;
mod signals;
mod start;
mod sweep;
mod view;

use std::{ffi::OsString, io::Write, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};

use crate::output::Provenance;

const EXAMPLES: &str = "Examples:
  murmur                                   open the meadow in a window
  murmur starlings --count 50k             another preset, scaled down
  murmur presets reef > mine.toml          a commented scenario to start from
  murmur mine.toml --set species.boid.noise=20
  murmur run worms --steps 1000 --out last.csv --events events.jsonl
  murmur render reef --steps 600 --out reef.png";

/// A flocking simulator that runs on the GPU. With no command, it opens a window.
#[derive(Parser)]
#[command(name = "murmur", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Subcommands>,
    #[command(flatten)]
    view: start::StartArgs,
}

#[derive(Subcommand)]
enum Subcommands {
    Run(run::Run),
    Render(render::Render),
    Serve(serve::Serve),
    Sweep(sweep::SweepArgs),
    Measure(measure::MeasureArgs),
    Bench(bench::Bench),
    Check(check::Check),
    Shaders(shaders::ShadersArgs),
    Presets(presets::Presets),
    /// Lists the adapters, and the largest flock that each can hold
    Adapters,
    Completions(completions::Completions),
}

/// Runs the program.
pub fn main() -> ExitCode {
    run(std::env::args_os().skip(1).collect()).into()
}

/// Runs the program with the arguments after its name, once in a process, and gives its exit status.
pub fn run(arguments: Vec<OsString>) -> u8 {
    Provenance::set_arguments(&arguments);
    let arguments = Arguments::parse_from(["murmur".into()].into_iter().chain(arguments));
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("murmuration=info"))
        .format(|output, record| {
            let label = match record.level() {
                log::Level::Error => "error: ",
                log::Level::Warn => "warning: ",
                _ => "",
            };
            writeln!(output, "{label}{}", record.args())
        })
        .target(env_logger::Target::Pipe(Box::new(progress::AboveBar)))
        .init();
    // Whoever reads a listing may stop early, as `head` does. A run's other outputs would be cut short by that.
    let may_be_cut =
        !matches!(arguments.command, None | Some(Subcommands::Run(_) | Subcommands::Render(_) | Subcommands::Sweep(_)));
    let done = match arguments.command {
        None => view::run(&arguments.view),
        Some(Subcommands::Run(command)) => command.run(),
        Some(Subcommands::Render(command)) => command.run(),
        Some(Subcommands::Serve(command)) => command.run(),
        Some(Subcommands::Sweep(command)) => command.run(),
        Some(Subcommands::Measure(command)) => command.run(),
        Some(Subcommands::Bench(command)) => command.run(),
        Some(Subcommands::Check(command)) => command.run(),
        Some(Subcommands::Shaders(command)) => command.run(),
        Some(Subcommands::Presets(command)) => command.run(),
        Some(Subcommands::Adapters) => adapters::run(),
        Some(Subcommands::Completions(command)) => command.run(Arguments::command()),
    };
    done.err().map_or(0, |error| failure::report(error.into(), may_be_cut))
}
