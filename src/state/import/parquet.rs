//! Parquet, of which only the needed columns and row groups are read.

use std::{
    cell::Cell,
    fs::File,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Once},
};

use chrono::DateTime;
use parquet::{
    basic::{ConvertedType, LogicalType, TimeUnit},
    column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader},
    data_type::DataType,
    errors::ParquetError,
    file::{
        metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader},
        statistics::Statistics,
    },
};

use super::{FrameChoice, Imported, Reader, RowPlace, TableFault, pages, table::TableFeed};
use crate::state::WRAP_IN_PARQUET;

impl From<ParquetError> for TableFault {
    fn from(error: ParquetError) -> Self {
        format!("can't read this Parquet file ({error}); it must be whole, and not compressed with Brotli or LZO")
            .into()
    }
}

pub(super) fn read<R: Reader>(mut reader: R, file: File) -> Imported<R> {
    let metadata = &guarded(|| ParquetMetaDataReader::new().parse_and_finish(&file))?;
    check_places(metadata, file.metadata()?.len())?;
    if let Some(wrap) = note(metadata, WRAP_IN_PARQUET).and_then(|sides| sides.parse().ok()) {
        reader.wraps(wrap);
    }
    let names = metadata.file_metadata().schema_descr().columns().iter().map(|column| column.path().string());
    let (mut rows, file) = (TableFeed::new(reader, names.collect())?, Arc::new(file));
    let needed = rows.only_frame().and_then(|(column, frame)| groups_with(metadata, column, frame));

    let mut rows_before = 0;
    for (index, group) in metadata.row_groups().iter().enumerate() {
        if needed.as_ref().is_none_or(|needed| needed.contains(&index)) {
            let read = |(column, chunk)| match rows.is_read(column) {
                true => cells_of(&file, chunk, group.num_rows(), ticks_in_second(metadata, column)),
                false => Ok(Vec::new()),
            };
            let columns = group.columns().iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
            for row in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
                let cells: Vec<&str> = columns.iter().map(|cells| cells.get(row).map_or("", String::as_str)).collect();
                rows.add(&cells, RowPlace::Row(rows_before + row as u64 + 1))?;
            }
        }
        rows_before = rows_before.saturating_add_signed(group.num_rows());
    }
    rows.finish()
}

fn note<'a>(metadata: &'a ParquetMetaData, key: &str) -> Option<&'a str> {
    metadata.file_metadata().key_value_metadata()?.iter().find(|pair| pair.key == key)?.value.as_deref()
}

/// For a column of times. Parquet has no type for durations, so pandas keeps that in a note.
fn ticks_in_second(metadata: &ParquetMetaData, column: usize) -> Option<i64> {
    let kind = metadata.file_metadata().schema_descr().column(column);
    match (kind.logical_type_ref(), kind.converted_type()) {
        (Some(LogicalType::Timestamp(time) | LogicalType::Time(time)), _) if time.unit == TimeUnit::NANOS => {
            Some(1_000_000_000)
        }
        (_, ConvertedType::TIMESTAMP_MICROS | ConvertedType::TIME_MICROS) => Some(1_000_000),
        (_, ConvertedType::TIMESTAMP_MILLIS | ConvertedType::TIME_MILLIS) => Some(1000),
        _ => {
            let pandas: serde_json::Value = serde_json::from_str(note(metadata, "pandas")?).ok()?;
            let own = pandas["columns"].as_array()?.iter().find(|own| own["field_name"] == kind.name())?;
            let unit = own["numpy_type"].as_str()?.strip_prefix("timedelta64")?;
            let power = ["[s]", "[ms]", "[us]", "[ns]"].into_iter().position(|known| known == unit)?;
            Some(1000_i64.pow(power as u32))
        }
    }
}

/// The `parquet` crate panics on some damaged files. That becomes an error, and the panic's own text is not printed.
fn guarded<T>(work: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, ParquetError> {
    thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                usual(panic);
            }
        }));
    });
    IS_GUARDED.set(true);
    // Nothing that it has touched is used after a panic.
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(false);
    outcome.unwrap_or_else(|_| Err(ParquetError::General("it is damaged".to_owned())))
}

/// The `parquet` crate trusts what a file says of where its columns lie.
fn check_places(metadata: &ParquetMetaData, length: u64) -> Result<(), ParquetError> {
    let is_within = |bytes: i64| u64::try_from(bytes).is_ok_and(|bytes| bytes <= length);
    let is_sound = metadata.row_groups().iter().flat_map(|group| group.columns()).all(|column| {
        let start = column.dictionary_page_offset().unwrap_or(column.data_page_offset());
        is_within(start) && is_within(column.compressed_size())
    });
    if is_sound { Ok(()) } else { Err(ParquetError::General("a column lies outside the file".to_owned())) }
}

/// The row groups that may hold a frame, if the file's statistics point to some.
fn groups_with(metadata: &ParquetMetaData, column: usize, frame: FrameChoice) -> Option<Vec<usize>> {
    ticks_in_second(metadata, column).is_none().then_some(())?;
    let ranges = metadata.row_groups().iter().map(|group| match group.column(column).statistics()? {
        Statistics::Int32(found) => Some(f64::from(*found.min_opt()?)..=f64::from(*found.max_opt()?)),
        Statistics::Int64(found) => Some(*found.min_opt()? as f64..=*found.max_opt()? as f64),
        _ => None,
    });
    let ranges: Vec<_> = ranges.collect::<Option<_>>()?;
    let wanted = match frame {
        FrameChoice::Number(number) => number,
        FrameChoice::Last => ranges.iter().map(|range| *range.end()).reduce(f64::max)?,
    };
    let groups: Vec<usize> = (0..ranges.len()).filter(|&index| ranges[index].contains(&wanted)).collect();
    (!groups.is_empty()).then_some(groups)
}

/// A column's cells as text that parses back to the same numbers. A null becomes an empty string.
fn cells_of(
    file: &Arc<File>,
    chunk: &ColumnChunkMetaData,
    rows: i64,
    ticks: Option<i64>,
) -> Result<Vec<String>, TableFault> {
    let kind = chunk.column_descr_ptr();
    let unreadable = || TableFault::from(format!("`{}` holds neither plain numbers nor text", kind.path().string()));
    if kind.max_rep_level() > 0 || kind.converted_type() == ConvertedType::DECIMAL {
        return Err(unreadable());
    }
    let date = |count: i64, ticks: i64| {
        let nanoseconds = count.rem_euclid(ticks) * (1_000_000_000 / ticks);
        let date = DateTime::from_timestamp(count.div_euclid(ticks), nanoseconds as u32);
        date.map_or_else(String::new, |date| format!("{date:?}"))
    };
    let whole = |number: i64| ticks.map_or_else(|| number.to_string(), |ticks| date(number, ticks));
    let present = kind.max_def_level();
    match get_column_reader(kind.clone(), guarded(|| pages::of(file.clone(), chunk, rows as usize))?) {
        ColumnReader::BoolColumnReader(reader) => all_cells(reader, present, bool::to_string),
        ColumnReader::Int32ColumnReader(reader) => all_cells(reader, present, |&number| whole(number.into())),
        ColumnReader::Int64ColumnReader(reader) => all_cells(reader, present, |&number| whole(number)),
        ColumnReader::Int96ColumnReader(reader) => all_cells(reader, present, |time| date(time.to_micros(), 1_000_000)),
        ColumnReader::FloatColumnReader(reader) => all_cells(reader, present, f32::to_string),
        ColumnReader::DoubleColumnReader(reader) => all_cells(reader, present, f64::to_string),
        ColumnReader::ByteArrayColumnReader(reader) => {
            all_cells(reader, present, |text| String::from_utf8_lossy(text.data()).into_owned())
        }
        _ => Err(unreadable()),
    }
}

/// `present` is the definition level of a cell that is not null.
fn all_cells<T: DataType>(
    mut reader: ColumnReaderImpl<T>,
    present: i16,
    text: impl Fn(&T::T) -> String,
) -> Result<Vec<String>, TableFault> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    while guarded(|| reader.read_records(1 << 16, Some(&mut levels), None, &mut values))?.0 > 0 {}
    let mut values = values.iter().map(text);
    if present == 0 {
        return Ok(values.collect());
    }
    Ok(levels.iter().map(|&level| if level == present { values.next() } else { None }.unwrap_or_default()).collect())
}
