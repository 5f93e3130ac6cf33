//! The program's own files that are not tables: extended XYZ, PLY and checkpoints.

use std::io::{BufRead, BufReader, Read};

use super::{Imported, Reader, RowPlace, TableFault, table::TableFeed, text};
use crate::state::{Checkpoint, PLY_PROPERTIES, Wrap, XYZ_PROPERTIES};

/// A limit on a line's bytes, far above any that the program writes.
const LONGEST_LINE: u64 = 1 << 12;
/// The size of a record with [`PLY_PROPERTIES`]: seven words and the species' byte.
const PLY_BYTES: usize = 29;

/// The columns are the step, the species, the position, the velocity, the id, and then `more`.
fn table<R: Reader>(reader: R, more: &[&str]) -> Result<TableFeed<R>, TableFault> {
    let names = ["step", "species", "x", "y", "z", "vx", "vy", "vz", "id"].iter().chain(more);
    Ok(TableFeed::new(reader, names.map(|&name| name.to_owned()).collect())?)
}

pub(super) fn read_xyz<R: Reader>(mut reader: R, input: impl Read) -> Imported<R> {
    let (mut input, mut line) = (BufReader::new(input), 0);
    let foreign = |line| TableFault(RowPlace::Line(line), not_ours("XYZ"));
    let mut first_lines = [next_line(&mut input)?, next_line(&mut input)?];
    let more = first_lines[1].as_deref().and_then(|about| about.split_once(XYZ_PROPERTIES)?.1.split(' ').next());
    first_lines[1].as_deref().and_then(wrap_in_xyz).into_iter().for_each(|wrap| reader.wraps(wrap));
    // Each further column is `:name:type:1`.
    let mut points = table(reader, &more.unwrap_or_default().split(':').skip(1).step_by(3).collect::<Vec<_>>())?;
    while let [Some(count), about] = first_lines {
        let about = about.filter(|about| about.contains(XYZ_PROPERTIES)).ok_or_else(|| foreign(line + 2))?;
        let after = |key| about.split_once(key).map(|(_, rest)| rest).ok_or_else(|| foreign(line + 2));
        let step = after(" step=")?.split(' ').next().unwrap_or_default();
        let names: Vec<_> =
            after("species_names=")?.trim_matches('"').split(',').filter_map(|pair| pair.split_once(':')).collect();
        let count: u64 = count.parse().map_err(|_| foreign(line + 1))?;
        line += 2;
        for _ in 0..count {
            line += 1;
            let row = next_line(&mut input)?.ok_or_else(|| TableFault(RowPlace::Line(line), ENDS_EARLY.to_owned()))?;
            let mut cells: Vec<&str> = [step].into_iter().chain(row.split(' ')).collect();
            cells[1] = names.iter().find(|(element, _)| *element == cells[1]).map_or(cells[1], |(_, name)| name);
            points.add(&cells, RowPlace::Line(line))?;
        }
        first_lines = [next_line(&mut input)?, next_line(&mut input)?];
    }
    points.finish()
}

fn wrap_in_xyz(about: &str) -> Option<Wrap> {
    let words = |key| Some(about.split_once(key)?.1.split('"').next()?.split(' '));
    let sides = words("Lattice=\"")?.step_by(4).zip(words("pbc=\"")?);
    sides.map(|(side, wraps)| if wraps == "T" { side } else { "0" }).collect::<Vec<_>>().join(",").parse().ok()
}

pub(super) fn read_ply<R: Reader>(mut reader: R, input: impl Read) -> Imported<R> {
    let (mut input, mut header) = (BufReader::new(input), Vec::new());
    while let Some(line) = next_line(&mut input)?.filter(|line| line != "end_header" && header.len() < 64) {
        header.push(line);
    }
    let after = |start: &'static str| header.iter().filter_map(move |line| line.strip_prefix(start));
    let more: Vec<_> =
        after("property ").skip(PLY_PROPERTIES.len()).map(|rest| rest.split_once(' ').unwrap_or_default()).collect();
    let is_ours = after("format ").eq(["binary_little_endian 1.0"])
        && after("property ").take(PLY_PROPERTIES.len()).eq(PLY_PROPERTIES)
        && more.iter().all(|(kind, _)| ["float", "uint"].contains(kind));
    let count = after("element vertex ").find_map(|count| count.parse::<u64>().ok()).filter(|_| is_ours);
    let count = count.ok_or_else(|| not_ours("PLY"))?;
    let step = after("comment step ").find_map(|rest| rest.split(' ').next()).unwrap_or_default();
    after("comment wrap ").filter_map(|sides| sides.parse().ok()).for_each(|wrap| reader.wraps(wrap));
    // The header is ASCII, so a name is found by its escaped form.
    let known: Vec<_> = reader.scenario().iter().flat_map(|scenario| scenario.species.keys()).cloned().collect();
    let own_name = |written| known.iter().find(|name| name.escape_default().to_string() == written);
    let names = after("comment species ").filter_map(|rest| rest.split_once(' '));
    let names: Vec<&str> = names.map(|(_, written)| own_name(written).map_or(written, String::as_str)).collect();

    let mut points = table(reader, &more.iter().map(|&(_, name)| name).collect::<Vec<_>>())?;
    let kinds = ["float"; 6].into_iter().chain(["uint"]).chain(more.iter().map(|&(kind, _)| kind));
    let mut record = vec![0; PLY_BYTES + 4 * more.len()];
    for row in 1..=count {
        input.read_exact(&mut record).map_err(|_| TableFault(RowPlace::Row(row), ENDS_EARLY.to_owned()))?;
        let words = record[..PLY_BYTES].as_chunks().0.iter().chain(record[PLY_BYTES..].as_chunks().0);
        let number = |((&word, kind), is_id): (_, bool)| match kind {
            "float" => f32::from_le_bytes(word).to_string(),
            // Only a parent has all bits set, where there is none.
            _ if word == [u8::MAX; 4] && !is_id => String::new(),
            _ => u32::from_le_bytes(word).to_string(),
        };
        let numbers: Vec<String> = words.zip(kinds.clone()).zip((0..).map(|place| place == 6)).map(number).collect();
        let name = names.get(usize::from(record[PLY_BYTES - 1])).copied().unwrap_or_default();
        let cells: Vec<_> = [step, name].into_iter().chain(numbers.iter().map(String::as_str)).collect();
        points.add(&cells, RowPlace::Row(row))?;
    }
    points.finish()
}

/// Its boids alone, matched to the scenario's species by name.
pub(super) fn read_checkpoint<R: Reader>(mut reader: R, input: impl Read) -> Imported<R> {
    let Checkpoint { scenario, state, .. } =
        Checkpoint::read(input, reader.request().origin).map_err(|error| error.problem)?;
    reader.wraps(Wrap::of(&scenario.world));
    let mut table = Vec::new();
    state.write_csv(&scenario, &mut table)?;
    text::read(reader, table.as_slice()).map_err(|TableFault(_, problem)| problem.into())
}

const ENDS_EARLY: &str = "the file ends in the middle of a frame";

fn not_ours(format: &str) -> String {
    format!("of {format} files, only those that murmur wrote can be read; save its table as CSV or Parquet")
}

fn next_line(input: &mut impl BufRead) -> Result<Option<String>, TableFault> {
    Ok(input.take(LONGEST_LINE).lines().next().transpose()?)
}
