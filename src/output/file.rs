//! A file that grows under a temporary name, so that a failed run leaves an earlier one whole.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use super::disk::{self, resolved};

/// What an output has on the disk.
pub(crate) struct Secured {
    pub partial: PathBuf,
    pub bytes: u64,
    /// For Parquet, the index of the row groups since the last time.
    pub index: Vec<u8>,
}

/// Every error from it names its path.
pub(crate) struct OutputFile {
    path: PathBuf,
    writer: BufWriter<Box<dyn Write + Send>>,
    /// The file that grows, and the name that it is to take. A stream has neither.
    partial: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    /// `-` is standard output.
    pub fn create(path: &Path) -> io::Result<Self> {
        Self::open(path).map_err(|error| named(path, &error))
    }

    /// Creates it, has `write` fill it, and gives it its name.
    pub fn whole(path: &Path, write: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        Self::create(path).and_then(|mut file| write(&mut file).and_then(|()| file.finish()))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let with = |writer: Box<dyn Write + Send>, partial| {
            Ok(Self { path: path.to_owned(), writer: BufWriter::new(writer), partial })
        };
        if path == Path::new("-") {
            return with(Box::new(io::stdout()), None);
        }
        if disk::is_null_device(path) {
            return with(Box::new(io::sink()), None);
        }
        if disk::is_no_file(path) {
            // A device or a pipe must not be replaced.
            return with(Box::new(File::create(path)?), None);
        }
        disk::check_name_can_be_taken(path)?;
        let target = resolved(path);
        let (folder, name) = target.parent().zip(target.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
        let prefix = partial_prefix(&name.to_string_lossy());
        // Use `File::create_new` for the usual permissions: tempfile's own files are readable only by their owner.
        let create = |path: &Path| File::create_new(path);
        let made = tempfile::Builder::new().prefix(&prefix).suffix(".partial").make_in(folder, create)?;
        let (file, partial) = made.into_parts();
        if let Ok(earlier) = fs::metadata(path) {
            file.set_permissions(earlier.permissions())?;
        }
        with(Box::new(file), Some((partial, target)))
    }

    /// As it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Starts it with all that `earlier` holds.
    pub fn copy_from(&mut self, earlier: &Path) -> io::Result<()> {
        io::copy(&mut File::open(earlier).map_err(|error| named(&self.path, &error))?, self).map(drop)
    }

    /// Where the file grows, for another program to write to.
    pub fn growing_path(&self) -> &Path {
        self.partial.as_ref().map_or(&self.path, |(partial, _)| partial)
    }

    /// Puts all that has been written on the disk. A stream gives `None`.
    pub fn secure(&mut self) -> io::Result<Option<Secured>> {
        self.flush()?;
        let Some((partial, _)) = &self.partial else { return Ok(None) };
        let synced = File::options().write(true).open(partial).and_then(|file| disk::sync(&file).and(file.metadata()));
        let bytes = synced.map_err(|error| self.named(&error))?.len();
        Ok(Some(Secured { partial: partial.to_path_buf(), bytes, index: Vec::new() }))
    }

    /// A file with no name, on the same disk, for what can be put in order only at the end.
    pub fn scratch(&self) -> io::Result<File> {
        let folder = self.partial.as_ref().and_then(|(_, target)| target.parent());
        folder.map_or_else(tempfile::tempfile, tempfile::tempfile_in).map_err(|error| self.named(&error))
    }

    /// As an error in writing this file.
    pub fn named(&self, error: &io::Error) -> io::Error {
        named(&self.path, error)
    }

    /// Gives the file its own name.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        let Some((mut partial, target)) = self.partial.take() else { return Ok(()) };
        self.writer = BufWriter::new(Box::new(io::sink()));
        let synced = File::options().write(true).open(&partial).and_then(|file| disk::sync(&file));
        if let Err(error) = synced.and_then(|()| disk::rename(&partial, &target)) {
            self.partial = Some((partial, target));
            return Err(named(&self.path, &error));
        }
        partial.disable_cleanup(true);
        Ok(())
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| named(&self.path, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| named(&self.path, &error))
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        // The failure that brought us here is the one to report.
        let _ = self.writer.flush();
        let partial = self.partial.take().filter(|(partial, _)| fs::metadata(partial).is_ok_and(|file| file.len() > 0));
        if let Some(kept) = partial.and_then(|(partial, _)| partial.keep().ok()) {
            log::warn!("{} is not finished; what was written is in {}", self.path.display(), kept.display());
        }
    }
}

/// How the name of an output's partial file starts. It leaves room for the rest.
pub(crate) fn partial_prefix(name: &str) -> String {
    format!("{}.", &name[..name.floor_char_boundary(100)])
}

/// The partial files or folders that runs have left for `output`.
pub(crate) fn partials_of(output: &Path) -> Vec<PathBuf> {
    let place = resolved(output);
    let prefix = partial_prefix(&place.file_name().unwrap_or_default().to_string_lossy());
    let is_partial = |name: &str| name.starts_with(&prefix) && name.ends_with(".partial");
    let entries = place.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    entries.filter(|entry| is_partial(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect()
}

/// Whether `output` is standard output, a pipe or a device.
pub(crate) fn is_stream(output: &Path) -> bool {
    output == Path::new("-") || disk::is_no_file(output)
}

/// In lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The name of `output` with more added, in the folder where the file really is.
pub(super) fn with_suffix(output: &Path, suffix: &str) -> PathBuf {
    let mut name = dunce::canonicalize(output).unwrap_or_else(|_| output.to_owned()).into_os_string();
    name.push(suffix);
    name.into()
}

fn named(path: &Path, error: &io::Error) -> io::Error {
    let name = if path == Path::new("-") { Path::new("standard output") } else { path };
    io::Error::new(error.kind(), format!("can't write {}: {error}", name.display()))
}
