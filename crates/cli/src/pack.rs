//! `porthole pack`: the gateway with another catalog.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use crate::{check, embed::embed, files, installed};

#[derive(clap::Args)]
pub struct Args {
    /// The catalog, a TOML file
    catalog: PathBuf,
    /// Where to write the gateway
    #[arg(short, long, value_name = "OUT.wasm")]
    output: PathBuf,
    #[command(flatten)]
    component: installed::Component,
}

pub fn run(args: Args) -> Result<()> {
    let catalog = check::compile(&args.catalog, &files::read_text(&args.catalog)?)?;
    let packed = pack(&args.component.find()?, &catalog.bytes)?;
    ensure!(
        !holds_something_else(&args.output),
        "{} exists and is not WebAssembly; remove it, or name another output",
        args.output.display()
    );
    files::write_atomically(&args.output, &packed)?;
    println!("Wrote {} ({} bytes)", args.output.display(), packed.len());
    Ok(())
}

/// The bytes of the gateway at `component`, with this compiled catalog in it.
pub fn pack(component: &Path, catalog: &[u8]) -> Result<Vec<u8>> {
    let bytes =
        fs::read(component).with_context(|| format!("cannot read {}", component.display()))?;
    embed(&bytes, catalog).with_context(|| format!("cannot pack into {}", component.display()))
}

/// A slip such as `-o catalog.toml` must not cost the user that file.
fn holds_something_else(output: &Path) -> bool {
    output.is_file()
        && fs::read(output).is_ok_and(|old| !old.is_empty() && !old.starts_with(b"\0asm"))
}
