//! A description on disk, and the files in its folder. No `$ref` or link leads out of that folder.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
use percent_encoding::percent_decode_str;
use porthole_import::{Neighbour, Neighbours};

use super::allowance::Allowance;

/// Files are named by their real paths, with every link followed.
pub struct Folder {
    description: PathBuf,
    allowance: Allowance,
}

impl Folder {
    /// The description's text, and its folder unless it came through a pipe.
    pub fn open(path: &Path) -> Result<(String, Option<Self>)> {
        let allowance = Allowance::default();
        let text = allowance.read_text(File::open(path)?)?;
        let description = path.canonicalize().ok().filter(|it| it.is_file());
        Ok((
            text,
            description.map(|description| Folder {
                description,
                allowance,
            }),
        ))
    }

    fn read_one(&self, name: &str) -> Result<Neighbour> {
        let text = self.allowance.read_text(File::open(name)?)?;
        Ok(Neighbour {
            name: name.into(),
            text,
        })
    }
}

impl Neighbours for Folder {
    fn own_name(&self) -> String {
        self.description.to_string_lossy().into()
    }

    fn locate(&self, from: &str, reference: &str) -> Result<String, String> {
        const OUTSIDE: &str = "is outside the description's folder; copy that file into it";
        // Descriptions that were written on Windows may have its separator.
        let relative = percent_decode_str(reference)
            .decode_utf8_lossy()
            .replace('\\', "/");
        if relative.contains("://") || relative.starts_with("//") {
            return Err(OUTSIDE.into());
        }
        let path = Path::new(from).with_file_name(relative).canonicalize();
        let path = path.map_err(|error| format!("cannot be opened: {error}"))?;
        if !self
            .description
            .parent()
            .is_some_and(|it| path.starts_with(it))
        {
            Err(OUTSIDE.into())
        } else if !path.is_file() {
            Err("is not a regular file".into())
        } else {
            Ok(path.to_string_lossy().into())
        }
    }

    fn read(&self, names: &[String]) -> Result<Vec<Result<Neighbour, String>>> {
        let files = names.iter().map(|name| self.read_one(name));
        let files = files
            .map(|it| it.map_err(|why| format!("cannot be read: {why}")))
            .collect();
        self.allowance.check()?;
        Ok(files)
    }
}
