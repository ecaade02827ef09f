//! Reading the user's text files, and writing files whole or not at all.

use std::{fs, io::Write, path::Path};

use anyhow::{Context, Result, ensure};

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    decode_text(&bytes).with_context(|| format!("cannot read {}", path.display()))
}

/// UTF-8, unless a byte order mark says UTF-16. The mark is dropped.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!malformed, "it is not UTF-8 text; save it as UTF-8");
    Ok(text.into_owned())
}

/// Replaces the file in one step, so that a failure leaves what was there.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        // Through a link, the file that it names is the one to replace.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        ensure!(
            target.is_file() || !target.exists(),
            "it is not a regular file"
        );
        let folder = target.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        // The user may have closed the file to others.
        if let Ok(old) = target.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.persist(target)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_file_that_is_replaced_keeps_its_permissions() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
        write_atomically(file.path(), b"new").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(
            fs::metadata(&file).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }
}
