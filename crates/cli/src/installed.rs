//! Where the gateway component is.

use std::{env, fs, path::PathBuf};

use anyhow::{Context, Result};

pub const GATEWAY: &str = "porthole.wasm";

#[derive(clap::Args)]
pub struct Component {
    /// The gateway to start from [default: porthole.wasm beside this program, or in ../share/porthole]
    #[arg(long, value_name = "IN.wasm", env = "PORTHOLE_COMPONENT")]
    component: Option<PathBuf>,
}

impl Component {
    /// The one that the user named, or else the installed one. The error says where to get one.
    pub fn find(self) -> Result<PathBuf> {
        if let Some(path) = self.component {
            return Ok(path);
        }
        let program = env::current_exe().and_then(fs::canonicalize)?;
        let beside = program.with_file_name(GATEWAY);
        let shared = program.with_file_name("../share/porthole").join(GATEWAY);
        [&beside, &shared].into_iter().find(|path| path.is_file()).cloned().with_context(|| {
            format!(
                "found no gateway component at {} or {}.\n\
                 Get {GATEWAY} from a release archive, with `oras pull` from a registry that has it, \
                 or with `make build` in a clone.\n\
                 Then put it there, or name it with --component or PORTHOLE_COMPONENT.",
                beside.display(),
                shared.display(),
            )
        })
    }
}
