//! Getting the networks for the command line, and keeping them in a folder.

mod registry;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Networks;
use super::package::{PACKAGE, SOURCES, VERSION};
use crate::{Error, Result};

/// Names the cache's folder. Change it, and the checksums that [`Networks::load`] expects, whenever the converted files change.
const CACHE: &str = "networks-1";

impl Networks {
    /// Loads the networks from `folder` or, without one, from the user's cache, which is filled on first use.
    pub fn install(folder: Option<&Path>) -> Result<Self> {
        let [detector, landmarker] = files(folder)?;
        Self::load(&detector, &landmarker)
    }
}

/// The contents of [`Networks::FILES`]. `folder` may hold those, or be the unpacked npm package.
pub fn files(folder: Option<&Path>) -> Result<[Vec<u8>; 2]> {
    let Some(folder) = folder else { return cached() };
    if let Ok([detector, landmarker]) = read(folder, SOURCES.map(|source| source.file)) {
        return Ok([SOURCES[0].convert(&detector)?, SOURCES[1].convert(&landmarker)?]);
    }
    read(folder, Networks::FILES).map_err(|cause| {
        let (folder, files) = (folder.display(), Networks::FILES.join(" and "));
        Error::Networks(format!("cannot read {files} in {folder} ({cause}); `palmaris models --out DIR` writes them"))
    })
}

/// Writes [`Networks::FILES`] into a folder. A reader never sees half a file.
pub fn save(folder: &Path, files: &[Vec<u8>; 2]) -> Result<()> {
    let write = || -> io::Result<()> {
        fs::create_dir_all(folder)?;
        for (name, bytes) in Networks::FILES.iter().zip(files) {
            // A plain `File` gets the usual permissions, which a web server needs.
            let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            file.persist(folder.join(name))?;
        }
        Ok(())
    };
    write().map_err(|cause| Error::Networks(format!("cannot write to {} ({cause})", folder.display())))
}

fn read(folder: &Path, [first, second]: [&str; 2]) -> io::Result<[Vec<u8>; 2]> {
    Ok([fs::read(folder.join(first))?, fs::read(folder.join(second))?])
}

fn cached() -> Result<[Vec<u8>; 2]> {
    let cache: PathBuf =
        dirs::cache_dir().ok_or(Error::Networks("there is no cache folder; use --models DIR".into()))?;
    let folder = cache.join("palmaris").join(CACHE);
    read(&folder, Networks::FILES).or_else(|_| {
        let files = download()?;
        save(&folder, &files)?;
        Ok(files)
    })
}

fn download() -> Result<[Vec<u8>; 2]> {
    let mut found = [Vec::new(), Vec::new()];
    let mut unpack = || -> io::Result<()> {
        // The package unpacks to 25 MB.
        let tar = flate2::read::GzDecoder::new(registry::tarball(PACKAGE, VERSION)?).take(64 << 20);
        for entry in tar::Archive::new(tar).entries()? {
            let mut entry = entry?;
            if let Some(index) =
                SOURCES.iter().position(|source| entry.path().is_ok_and(|path| path.ends_with(source.file)))
            {
                entry.read_to_end(&mut found[index])?;
            }
        }
        Ok(())
    };
    unpack().map_err(|cause| {
        Error::Networks(format!("cannot download {PACKAGE} ({cause}); check the connection, or use --models DIR"))
    })?;
    Ok([SOURCES[0].convert(&found[0])?, SOURCES[1].convert(&found[1])?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_with_other_contents_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        for source in SOURCES {
            fs::write(folder.path().join(source.file), b"not the network").unwrap();
        }
        assert!(files(Some(folder.path())).unwrap_err().to_string().contains("is not the file of @mediapipe/hands"));
    }
}
