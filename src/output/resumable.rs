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
    /// Opens the table at `path`. Its lines come in `groups`, the header first. Each group says how its lines must
    /// begin, and how many it has. Gives the number of groups that earlier work with this fingerprint has finished.
    pub fn open(
        path: &Path,
        fingerprint: String,
        groups: impl Iterator<Item = (String, u64)>,
    ) -> Result<(Self, usize)> {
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
        let whole = keep_whole_groups(&mut file, groups).with_context(cannot_write)?;
        Ok((Self::File { file, partial, path, fingerprint }, whole))
    }

    /// What it holds so far, unless it is a stream.
    pub fn earlier_lines(&mut self) -> io::Result<Option<&File>> {
        let Self::File { file, .. } = self else { return Ok(None) };
        file.rewind()?;
        Ok(Some(file))
    }

    /// Each line has its end.
    pub fn add(&mut self, lines: &str) -> Result<()> {
        match self {
            Self::File { file, partial, .. } => file
                .seek(io::SeekFrom::End(0))
                .and_then(|_| file.write_all(lines.as_bytes()))
                .and_then(|()| disk::sync(file))
                .with_context(|| format!("can't write {}, which holds the rows so far", partial.display())),
            Self::Stream(stream) => Ok(stream.write_all(lines.as_bytes()).and_then(|()| stream.flush())?),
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

/// Cuts the file off at the first group that has a line which is torn, or is not the one due.
fn keep_whole_groups(file: &mut File, groups: impl Iterator<Item = (String, u64)>) -> io::Result<usize> {
    file.rewind()?;
    let (mut reader, mut whole, mut length, mut read) = (BufReader::new(&*file), 0, 0, 0);
    'groups: for (start, lines) in groups {
        for _ in 0..lines {
            // A quoted cell may hold line ends.
            let mut line = Vec::new();
            for _ in start.split('\n') {
                read += reader.read_until(b'\n', &mut line)? as u64;
            }
            if !line.starts_with(start.as_bytes()) || !line.ends_with(b"\n") {
                break 'groups;
            }
        }
        (whole, length) = (whole + 1, read);
    }
    file.set_len(length)?;
    Ok(whole)
}
