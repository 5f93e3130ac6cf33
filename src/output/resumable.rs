//! A table that survives a kill: each row is on the disk once it is added, and the same work picks the rows up again.
//!
//! It grows under a name that holds a fingerprint of the work, so other work neither takes its rows nor destroys them.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Seek, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{
    OutputFile, Provenance, disk,
    file::{is_stream, with_suffix},
};

pub(crate) enum ResumableTable {
    File { file: File, partial: PathBuf, path: PathBuf, fingerprint: String },
    Stream(OutputFile),
}

impl ResumableTable {
    /// Opens the table at `path`. `starts` is how each line must begin, the header first. Gives the number of lines
    /// that earlier work with this fingerprint has finished.
    pub fn open(path: &Path, fingerprint: String, starts: impl Iterator<Item = String>) -> Result<(Self, usize)> {
        if is_stream(path) {
            return Ok((Self::Stream(OutputFile::create(path)?), 0));
        }
        let (partial, path) = (with_suffix(path, &format!(".{fingerprint}.partial")), with_suffix(path, ""));
        let cannot_write = || format!("can't write {}", path.display());
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(&partial);
        let mut file = opened.with_context(cannot_write)?;
        // Many a cluster's file system has no locks, which is no reason to stop.
        let is_taken = matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        anyhow::ensure!(!is_taken, "the same sweep is writing {} already", path.display());

        if let Some(mut earlier) = File::open(&path).ok().filter(|_| provenance_of(&path, &fingerprint).is_some())
            && file.metadata()?.len() < earlier.metadata()?.len()
        {
            io::copy(&mut earlier, &mut file).with_context(cannot_write)?;
        }
        let lines = keep_whole_lines(&mut file, starts).with_context(cannot_write)?;
        Ok((Self::File { file, partial, path, fingerprint }, lines))
    }

    pub fn add(&mut self, line: &str) -> Result<()> {
        let line = format!("{line}\n");
        match self {
            Self::File { file, partial, .. } => file
                .write_all(line.as_bytes())
                .and_then(|()| disk::sync(file))
                .with_context(|| format!("can't write {}, which holds the rows so far", partial.display())),
            Self::Stream(stream) => Ok(stream.write_all(line.as_bytes()).and_then(|()| stream.flush())?),
        }
    }

    /// The provenance that an earlier run with the same fingerprint left beside the table.
    pub fn earlier_provenance(&self) -> Option<Provenance> {
        let Self::File { path, fingerprint, .. } = self else { return None };
        provenance_of(path, fingerprint)
    }

    /// Renames the table to its final path. An incomplete table doesn't replace one from other work: it stays a partial
    /// file, whose path is logged.
    pub fn finish(self, provenance: Provenance, is_whole: bool) -> Result<()> {
        let Self::File { partial, path, fingerprint, .. } = &self else { return Ok(()) };
        if !is_whole && path.exists() && self.earlier_provenance().is_none() {
            log::info!("{} stays as it was; the rows so far are in {}", path.display(), partial.display());
            return Ok(());
        }
        Provenance::remove_beside(path)
            .and_then(|()| disk::rename(partial, path))
            .with_context(|| format!("can't write {}; the rows are in {}", path.display(), partial.display()))?;
        Ok(provenance.with("fingerprint", fingerprint).write_beside(path)?)
    }
}

fn provenance_of(table: &Path, fingerprint: &str) -> Option<Provenance> {
    Provenance::read_beside(table).filter(|saved| saved.get::<String>("fingerprint").as_deref() == Some(fingerprint))
}

/// Cuts the file off at the first line that is torn or is not the one due.
fn keep_whole_lines(file: &mut File, starts: impl Iterator<Item = String>) -> io::Result<usize> {
    file.rewind()?;
    let (mut reader, mut lines, mut length) = (BufReader::new(&*file), 0, 0);
    for start in starts {
        // A quoted cell may hold line ends.
        let mut line = Vec::new();
        for _ in start.split('\n') {
            reader.read_until(b'\n', &mut line)?;
        }
        if !line.starts_with(start.as_bytes()) || !line.ends_with(b"\n") {
            break;
        }
        (lines, length) = (lines + 1, length + line.len() as u64);
    }
    file.set_len(length)?;
    file.seek(io::SeekFrom::End(0))?;
    Ok(lines)
}
