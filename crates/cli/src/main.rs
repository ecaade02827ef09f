//! The `porthole` command. Each subcommand has a file of its name.

mod call;
mod check;
mod doctor;
mod embed;
mod environment;
mod files;
mod http;
mod import;
mod init;
mod installed;
mod native;
mod pack;
mod serve;
mod source;
mod sql;
mod terminal;
mod token;
mod trust;

use std::{io, process::ExitCode};

use clap::{CommandFactory, Parser};

/// Put a REST API in front of AI clients, as a read-only MCP server
#[derive(Parser)]
#[command(name = "porthole", version, after_help = AFTER_HELP)]
enum Command {
    /// Serve a catalog or an OpenAPI description, over HTTP or stdio
    Serve(serve::Args),
    /// Call one tool, and print its result
    Call(call::Args),
    /// Answer one SQL query over an API's lists
    Sql(sql::Args),
    /// Write a project: a catalog, its settings, and a gateway for Spin or wasmtime
    Init(init::Args),
    /// Write a catalog from an OpenAPI file or URL
    Import(import::Args),
    /// Report a catalog's errors, or else its tools
    Check(check::Args),
    /// Write a gateway that serves a catalog
    Pack(pack::Args),
    /// Make a token for a user, and its entry for EDGE_TOKENS
    Token(token::Args),
    /// Try a running gateway, and say what to fix
    Doctor(doctor::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

const AFTER_HELP: &str = "\
From an OpenAPI file to a running gateway:
  API_TOKEN=... porthole serve openapi.yaml --base-url https://api.example.com

To a WebAssembly component, by way of a catalog that you can edit:
  porthole import openapi.yaml -o catalog.toml
  porthole pack catalog.toml -o gateway.wasm

Exit status: 0 on success, 1 on failure, 2 for wrong usage.";

fn main() -> ExitCode {
    let command = Command::parse();
    // `porthole check catalog.toml | head` should end quietly, as other commands do. But a gateway
    // would get the same signal from a socket that was closed.
    if !matches!(
        command,
        Command::Serve(_) | Command::Call(_) | Command::Sql(_)
    ) {
        sigpipe::reset();
    }
    let outcome = match command {
        Command::Serve(args) => serve::run(args),
        Command::Call(args) => call::run(args),
        Command::Sql(args) => sql::run(args),
        Command::Init(args) => init::run(args),
        Command::Import(args) => import::run(args),
        Command::Check(args) => check::run(args),
        Command::Pack(args) => pack::run(args),
        Command::Token(args) => token::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Completions { shell } => {
            clap_complete::generate(
                shell,
                &mut Command::command(),
                "porthole",
                &mut io::stdout(),
            );
            Ok(())
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::note(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
