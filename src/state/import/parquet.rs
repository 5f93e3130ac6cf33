//! Parquet, of which only the needed columns and row groups are read.

use std::{
    fs::File,
    panic::{AssertUnwindSafe, catch_unwind},
};

use parquet::{
    basic::ConvertedType,
    column::reader::{ColumnReader, ColumnReaderImpl},
    data_type::DataType,
    errors::ParquetError,
    file::{
        metadata::ParquetMetaData,
        reader::{FileReader, RowGroupReader, SerializedFileReader},
        statistics::Statistics,
    },
};

use super::{Fault, FrameChoice, Imported, Place, Reader, table::Table};

impl From<ParquetError> for Fault {
    fn from(error: ParquetError) -> Self {
        format!("can't read this Parquet file ({error}); it must be whole, and compressed with Snappy or not at all")
            .into()
    }
}

pub(super) fn read<R: Reader>(reader: R, file: File) -> Imported<R> {
    let length = file.metadata()?.len();
    let file = SerializedFileReader::new(file)?;
    let metadata = file.metadata();
    check_places(metadata, length)?;
    let names = metadata.file_metadata().schema_descr().columns().iter().map(|column| column.path().string());
    let mut rows = Table::new(reader, names.collect())?;
    let needed = rows.only_frame().and_then(|(column, frame)| groups_with(metadata, column, frame));

    let mut rows_before = 0;
    for (index, group) in metadata.row_groups().iter().enumerate() {
        if needed.as_ref().is_none_or(|needed| needed.contains(&index)) {
            let group = file.get_row_group(index)?;
            let read = |column| if rows.is_read(column) { cells_of(&*group, column) } else { Ok(Vec::new()) };
            let columns = (0..group.num_columns()).map(read).collect::<Result<Vec<_>, _>>()?;
            for row in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
                let cells: Vec<&str> = columns.iter().map(|cells| cells.get(row).map_or("", String::as_str)).collect();
                rows.add(&cells, Place::Row(rows_before + row as u64 + 1))?;
            }
        }
        rows_before = rows_before.saturating_add_signed(group.num_rows());
    }
    rows.finish()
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
fn cells_of(group: &dyn RowGroupReader, column: usize) -> Result<Vec<String>, Fault> {
    let kind = group.metadata().column(column).column_descr();
    let unreadable = || Fault::from(format!("`{}` holds neither plain numbers nor text", kind.path().string()));
    if kind.max_rep_level() > 0 || kind.converted_type() == ConvertedType::DECIMAL {
        return Err(unreadable());
    }
    let present = kind.max_def_level();
    match group.get_column_reader(column)? {
        ColumnReader::BoolColumnReader(reader) => all_cells(reader, present, bool::to_string),
        ColumnReader::Int32ColumnReader(reader) => all_cells(reader, present, i32::to_string),
        ColumnReader::Int64ColumnReader(reader) => all_cells(reader, present, i64::to_string),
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
) -> Result<Vec<String>, Fault> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    // The crate's decoders panic on some damaged pages. Nothing that they touched is used after that.
    let mut read_some = || {
        let read =
            catch_unwind(AssertUnwindSafe(|| reader.read_records(1 << 16, Some(&mut levels), None, &mut values)));
        read.unwrap_or_else(|_| Err(ParquetError::General("a page is damaged".to_owned())))
    };
    while read_some()?.0 > 0 {}
    let mut values = values.iter().map(text);
    if present == 0 {
        return Ok(values.collect());
    }
    Ok(levels.iter().map(|&level| if level == present { values.next() } else { None }.unwrap_or_default()).collect())
}
