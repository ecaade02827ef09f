//! `porthole check`: a catalog's errors, or its tools.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use porthole_catalog::{Catalog, Compiled, listing};
use porthole_conventions::matching::is_among;

use crate::files;

#[derive(clap::Args)]
pub struct Args {
    /// The catalog, a TOML file
    catalog: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let compiled = compile(&args.catalog, &files::read_text(&args.catalog)?)?;
    let catalog = open(&compiled)?;
    let width = catalog
        .entries()
        .map(|tool| tool.name.len())
        .max()
        .unwrap_or(0);
    for tool in catalog.entries() {
        println!("{:width$}  GET {}", tool.name, tool.path);
    }
    let count = catalog.entries().count();
    let plural = if count == 1 { "" } else { "s" };
    let behind = if catalog.searchable {
        ", behind the three search tools"
    } else {
        ""
    };
    println!(
        "{count} tool{plural}{behind}; tools/list is {} bytes",
        listing::tools_list(&catalog).len()
    );
    print!("{}", compiled.paging);
    for warning in &compiled.paging.warnings {
        eprintln!("warning: {warning}");
    }
    Ok(())
}

/// Each problem gets a line of the form `FILE:LINE:COLUMN: message`, which editors can follow.
pub fn compile(path: &Path, text: &str) -> Result<Compiled> {
    porthole_catalog::compile(text).map_err(|problems| {
        let is_description = (path.extension().and_then(|ending| ending.to_str()))
            .is_some_and(|ending| is_among("json yaml yml", ending.to_ascii_lowercase()));
        let path = path.display();
        if is_description {
            return anyhow!(
                "{path} is not a catalog, which is TOML. To make one of an OpenAPI description:\n\
                 porthole import {path} -o catalog.toml"
            );
        }
        let lines = problems
            .0
            .iter()
            .map(|at| format!("\n{path}:{}:{}: {}", at.line, at.column, at.message));
        anyhow!("{path} is not a valid catalog{}", lines.collect::<String>())
    })
}

/// The catalog as the gateway would read it.
pub fn open(compiled: &Compiled) -> Result<Catalog<'_>> {
    Catalog::open(&compiled.bytes).context("the compiled catalog cannot be read back")
}
