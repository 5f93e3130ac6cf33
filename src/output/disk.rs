//! Names and calls of the file system, where the systems differ.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

/// Where a file really is, or would be: the same for every way of spelling it.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let in_its_folder = || Some(dunce::canonicalize(absolute.parent()?).ok()?.join(absolute.file_name()?));
    dunce::canonicalize(path).ok().or_else(in_its_folder).unwrap_or(absolute)
}

/// Whether two [`resolved`] paths may name one file. Windows and macOS take names in any letter case.
pub(crate) fn is_same_place(one: &Path, other: &Path) -> bool {
    let lower_case = |path: &Path| path.to_string_lossy().to_lowercase();
    one == other || (cfg!(any(windows, target_os = "macos")) && lower_case(one) == lower_case(other))
}

/// Whether it is the device that takes any number of outputs and keeps none.
pub(crate) fn is_null_device(path: &Path) -> bool {
    let null = Path::new(if cfg!(windows) { r"\\.\nul" } else { "/dev/null" });
    std::path::absolute(path).is_ok_and(|path| path.as_os_str().eq_ignore_ascii_case(null))
}

/// Whether it is a pipe, a device or a folder. Windows has no metadata for its null device.
pub(super) fn is_no_file(path: &Path) -> bool {
    is_null_device(path) || fs::metadata(path).is_ok_and(|found| !found.is_file())
}

/// Finds out before the work what would keep a finished file from taking this name.
pub(super) fn check_name_can_be_taken(path: &Path) -> io::Result<()> {
    if fs::metadata(path).is_err_and(|error| error.kind() == io::ErrorKind::InvalidFilename) {
        let problem = "its name is too long, or not one that can be used";
        return Err(io::Error::new(io::ErrorKind::InvalidFilename, problem));
    }
    // A rename would replace it regardless.
    if fs::metadata(path).is_ok_and(|earlier| earlier.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        const DELETE: u32 = 0x0001_0000;
        // NTFS would take it, and hide what follows the colon in a stream of another file.
        if path.file_name().is_some_and(|name| name.to_string_lossy().contains(':')) {
            return Err(io::Error::new(io::ErrorKind::InvalidFilename, "on Windows a file's name can't hold a colon"));
        }
        if patiently(|| File::options().access_mode(DELETE).open(path)).is_err_and(|error| is_held(&error)) {
            let problem = "another program has the file open; close it there";
            return Err(io::Error::new(io::ErrorKind::ResourceBusy, problem));
        }
    }
    Ok(())
}

/// Replaces any file of the new name.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

/// Waits until the system has written the file.
pub(super) fn sync(file: &File) -> io::Result<()> {
    // The standard library also flushes an Apple drive's own cache, which is slow, and which a network share refuses.
    #[cfg(target_vendor = "apple")]
    return Ok(rustix::fs::fsync(file)?);
    #[cfg(not(target_vendor = "apple"))]
    file.sync_all()
}

/// On Windows a virus scanner or an indexer holds a new file for a moment, in which nobody can rename it.
fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for milliseconds in [10, 50, 200, 500, 1000] {
        match attempt() {
            Err(error) if is_held(&error) => std::thread::sleep(Duration::from_millis(milliseconds)),
            outcome => return outcome,
        }
    }
    attempt()
}

fn is_held(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}
