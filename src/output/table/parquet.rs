//! A table as Parquet.

use std::{
    fs::File,
    io::{Error, Result},
    ops::Range,
    path::Path,
    sync::Arc,
};

use parquet::{
    basic::Compression,
    column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer, get_typed_column_writer},
    data_type::{ByteArray, ByteArrayType, DataType, DoubleType, FloatType, Int32Type, Int64Type},
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder},
        reader::{FileReader, SerializedFileReader},
        writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite},
    },
    schema::{
        parser::parse_message_type,
        types::{ColumnDescPtr, SchemaDescriptor, Type},
    },
};

use super::Schema;
use crate::{
    cores,
    output::OutputFile,
    state::{Cell, CellKind, WRAP_IN_PARQUET},
};

/// Rows wait until there are this many, whether that is a part of a frame or a thousand frames.
const ROWS_PER_GROUP: usize = 1 << 17;
/// Few enough that what they are made from stays in the cache from one column to the next.
const ROWS_AT_ONCE: usize = 1 << 10;
const CLOSED: &str = "the Parquet file is closed";

pub(crate) struct ParquetTable {
    /// `None` once the footer is written.
    writer: Option<SerializedFileWriter<OutputFile>>,
    kinds: Vec<CellKind>,
    waiting: Group,
    /// How many of its row groups have been secured.
    secured: usize,
}

/// The rows of one row group.
struct Group {
    columns: Vec<Cells>,
    rows: usize,
}

/// The bytes of each column of a row group, with what the file's index says of it.
type Encoded = Vec<(bytes::Bytes, ColumnCloseResult)>;

enum Cells {
    Int32(Vec<i32>),
    Int64(Vec<i64>),
    OptionalInt64(Vec<Option<i64>>),
    Float(Vec<f32>),
    Measure(Vec<f32>),
    Double(Vec<f64>),
    Text(Vec<ByteArray>),
}

impl Group {
    fn new(kinds: &[CellKind]) -> Self {
        Self { columns: kinds.iter().map(|&kind| declaration("", kind).1).collect(), rows: 0 }
    }

    fn add<'a>(&mut self, rows: Range<usize>, cell: &impl Fn(usize, usize) -> Cell<'a>) -> Result<()> {
        for first in rows.clone().step_by(ROWS_AT_ONCE) {
            for (index, column) in self.columns.iter_mut().enumerate() {
                (first..rows.end.min(first + ROWS_AT_ONCE)).try_for_each(|row| column.push(cell(row, index)))?;
            }
        }
        self.rows += rows.len();
        Ok(())
    }

    fn encode(&self, schema: &SchemaDescriptor, properties: &Arc<WriterProperties>) -> Result<Encoded> {
        let encode = |(cells, column): (&Cells, &ColumnDescPtr)| {
            let mut bytes = TrackedWrite::new(Vec::new());
            let pages = Box::new(SerializedPageWriter::new(&mut bytes));
            let closed = cells.write(get_column_writer(column.clone(), properties.clone(), pages))?;
            Ok((bytes.into_inner()?.into(), closed))
        };
        self.columns.iter().zip(schema.columns()).map(encode).collect()
    }
}

impl Cells {
    fn write(&self, column: ColumnWriter<'_>) -> Result<ColumnCloseResult> {
        fn typed<T: DataType>(
            column: ColumnWriter<'_>,
            cells: &[T::T],
            levels: Option<&[i16]>,
        ) -> Result<ColumnCloseResult> {
            let mut column = get_typed_column_writer::<T>(column);
            column.write_batch(cells, levels, None)?;
            Ok(column.close()?)
        }
        match self {
            Self::Int32(cells) => typed::<Int32Type>(column, cells, None),
            Self::Int64(cells) => typed::<Int64Type>(column, cells, None),
            Self::OptionalInt64(cells) => {
                let levels: Vec<_> = cells.iter().map(|cell| i16::from(cell.is_some())).collect();
                typed::<Int64Type>(column, &Vec::from_iter(cells.iter().flatten().copied()), Some(&levels))
            }
            Self::Float(cells) => typed::<FloatType>(column, cells, None),
            Self::Measure(cells) => {
                let levels: Vec<_> = cells.iter().map(|cell| i16::from(!cell.is_nan())).collect();
                typed::<FloatType>(
                    column,
                    &Vec::from_iter(cells.iter().copied().filter(|cell| !cell.is_nan())),
                    Some(&levels),
                )
            }
            Self::Double(cells) => typed::<DoubleType>(column, cells, None),
            Self::Text(cells) => typed::<ByteArrayType>(column, cells, None),
        }
    }

    #[inline(always)]
    fn push(&mut self, cell: Cell<'_>) -> Result<()> {
        match (self, cell) {
            (Self::Int32(cells), Cell::Whole(number)) => cells.push(number as i32),
            (Self::Int64(cells), Cell::Whole(number)) => cells.push(number as i64),
            (Self::OptionalInt64(cells), Cell::Whole(number)) => cells.push(Some(number as i64)),
            (Self::OptionalInt64(cells), Cell::Empty) => cells.push(None),
            (Self::Float(cells) | Self::Measure(cells), Cell::Float(number)) => cells.push(number),
            (Self::Double(cells), Cell::Double(number)) => cells.push(number),
            (Self::Text(cells), Cell::Text(text)) => {
                // A clone shares its bytes.
                let same = cells.last().filter(|last| last.data() == text.as_bytes()).cloned();
                cells.push(same.unwrap_or_else(|| text.into()));
            }
            _ => return Err(Error::other("a cell is in a Parquet column of another kind")),
        }
        Ok(())
    }
}

impl ParquetTable {
    pub fn new(file: OutputFile, Schema { columns, wrap, .. }: &Schema, earlier: Option<&Path>) -> Result<Self> {
        let (schema, properties) = (schema(columns)?, properties(columns));
        let kinds: Vec<_> = columns.iter().map(|&(_, kind)| kind).collect();
        let mut writer = SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties))?;
        wrap.inspect(|wrap| {
            writer.append_key_value_metadata(KeyValue::new(WRAP_IN_PARQUET.to_owned(), wrap.to_string()))
        });
        earlier.map(|earlier| copy_row_groups(&File::open(earlier)?, &mut writer)).transpose()?;
        Ok(Self { writer: Some(writer), waiting: Group::new(&kinds), kinds, secured: 0 })
    }

    /// `cell` takes a row and a column. The groups that fill up are encoded on all cores.
    pub fn add_rows<'a>(&mut self, count: usize, cell: impl Fn(usize, usize) -> Cell<'a> + Sync) -> Result<()> {
        let mut first = 0;
        while self.waiting.rows + count - first >= ROWS_PER_GROUP {
            let (mut full, cores) = (Vec::new(), cores::count());
            while full.len() < cores && self.waiting.rows + count - first >= ROWS_PER_GROUP {
                let rows = first..first + ROWS_PER_GROUP - self.waiting.rows;
                first = rows.end;
                full.push((std::mem::replace(&mut self.waiting, Group::new(&self.kinds)), rows));
            }
            let writer = self.writer.as_mut().ok_or_else(|| Error::other(CLOSED))?;
            let (schema, properties) = (writer.schema_descr(), writer.properties());
            let encode =
                |(mut group, rows): (Group, _)| group.add(rows, &cell).and_then(|()| group.encode(schema, properties));
            cores::map(full, encode).into_iter().try_for_each(|encoded| append(writer, encoded?))?;
        }
        self.waiting.add(first..count, &cell)
    }

    /// A file can't be read without the index at its end, so this gives the part of that which is new.
    pub fn secure(&mut self) -> Result<Option<crate::output::Secured>> {
        self.write_group()?;
        let writer = self.writer.as_mut().ok_or_else(|| Error::other(CLOSED))?;
        writer.flush()?;
        let (groups, mut index) = (writer.flushed_row_groups(), Vec::new());
        let fresh = groups[std::mem::replace(&mut self.secured, groups.len())..].to_vec();
        write_index(Arc::new(writer.schema_descr().clone()), fresh, &mut index)?;
        Ok(writer.inner_mut().secure()?.map(|secured| crate::output::Secured { index, ..secured }))
    }

    pub fn close(&mut self) -> Result<OutputFile> {
        self.write_group()?;
        Ok(self.writer.take().ok_or_else(|| Error::other(CLOSED))?.into_inner()?)
    }

    fn write_group(&mut self) -> Result<()> {
        let group = std::mem::replace(&mut self.waiting, Group::new(&self.kinds));
        if group.rows == 0 {
            return Ok(());
        }
        let writer = self.writer.as_mut().ok_or_else(|| Error::other(CLOSED))?;
        let encoded = group.encode(writer.schema_descr(), writer.properties())?;
        append(writer, encoded)
    }
}

impl Drop for ParquetTable {
    /// Without a footer, none of a failed run's rows could be read. The failure itself is the one to report.
    fn drop(&mut self) {
        let _ = self.close();
    }
}

fn append(writer: &mut SerializedFileWriter<OutputFile>, encoded: Encoded) -> Result<()> {
    let mut group = writer.next_row_group()?;
    encoded.into_iter().try_for_each(|(bytes, closed)| group.append_column(&bytes, closed))?;
    Ok(group.close().map(drop)?)
}

/// Measured numbers never repeat, so a dictionary or compression would take most of the time and save nothing. Nor
/// would statistics of the species, since every frame has them all.
fn properties(columns: &[(String, CellKind)]) -> WriterProperties {
    let usual = WriterProperties::builder().set_compression(Compression::SNAPPY).set_dictionary_enabled(false);
    let of_column = |properties: WriterPropertiesBuilder, (name, kind): &(String, CellKind)| match kind {
        CellKind::Float | CellKind::Measure => {
            properties.set_column_compression(name.as_str().into(), Compression::UNCOMPRESSED)
        }
        CellKind::Text => properties
            .set_column_dictionary_enabled(name.as_str().into(), true)
            .set_column_statistics_enabled(name.as_str().into(), EnabledStatistics::None),
        CellKind::Int32 | CellKind::Int64 | CellKind::OptionalInt64 | CellKind::Double => properties,
    };
    columns.iter().fold(usual, of_column).build()
}

/// Its line in the schema, and room for its cells.
fn declaration(name: &str, kind: CellKind) -> (String, Cells) {
    let (declared, column) = match kind {
        CellKind::Int32 => (format!("int32 {name}"), Cells::Int32(Vec::new())),
        CellKind::Int64 => (format!("int64 {name}"), Cells::Int64(Vec::new())),
        CellKind::OptionalInt64 => return (format!("optional int64 {name}; "), Cells::OptionalInt64(Vec::new())),
        CellKind::Float => (format!("float {name}"), Cells::Float(Vec::new())),
        CellKind::Measure => return (format!("optional float {name}; "), Cells::Measure(Vec::new())),
        CellKind::Double => (format!("double {name}"), Cells::Double(Vec::new())),
        CellKind::Text => (format!("binary {name} (STRING)"), Cells::Text(Vec::new())),
    };
    (format!("required {declared}; "), column)
}

fn schema(columns: &[(String, CellKind)]) -> Result<Type> {
    let lines: String = columns.iter().map(|(name, kind)| declaration(name, *kind).0).collect();
    Ok(parse_message_type(&format!("message trajectory {{ {lines} }}"))?)
}

pub(super) fn has_columns(path: &Path, columns: &[(String, CellKind)]) -> bool {
    let (Ok(wanted), Ok(found)) = (schema(columns), SerializedFileReader::try_from(path)) else { return false };
    wanted.get_fields() == found.metadata().file_metadata().schema().get_fields()
}

fn write_index(
    schema: parquet::schema::types::SchemaDescPtr,
    groups: Vec<parquet::file::metadata::RowGroupMetaData>,
    output: impl std::io::Write,
) -> Result<()> {
    use parquet::file::metadata::{FileMetaData, ParquetMetaData, ParquetMetaDataWriter};
    let about = FileMetaData::new(1, groups.iter().map(|group| group.num_rows()).sum(), None, None, schema, None);
    Ok(ParquetMetaDataWriter::new(output, &ParquetMetaData::new(about, groups)).finish()?)
}

/// Ends a file that was cut off, with the parts of its index that [`ParquetTable::secure`] gave.
pub(in crate::output) fn append_index(file: &File, parts: &[Vec<u8>]) -> Result<()> {
    use parquet::file::{FOOTER_SIZE, metadata::ParquetMetaDataReader};
    let (mut schema, mut groups) = (None, Vec::new());
    for part in parts {
        let part = ParquetMetaDataReader::decode_metadata(&part[..part.len().saturating_sub(FOOTER_SIZE)])?;
        schema = Some(part.file_metadata().schema_descr_ptr());
        groups.extend_from_slice(part.row_groups());
    }
    schema.map_or(Ok(()), |schema| write_index(schema, groups, file))
}

/// As they are, without decoding them.
fn copy_row_groups(earlier: &File, writer: &mut SerializedFileWriter<OutputFile>) -> Result<()> {
    for group in SerializedFileReader::new(earlier.try_clone()?)?.metadata().row_groups() {
        let mut copy = writer.next_row_group()?;
        for column in group.columns() {
            let chunk = ColumnCloseResult {
                bytes_written: column.compressed_size().try_into().map_err(Error::other)?,
                rows_written: group.num_rows().try_into().map_err(Error::other)?,
                metadata: column.clone(),
                bloom_filter: None,
                column_index: None,
                offset_index: None,
            };
            copy.append_column(earlier, chunk)?;
        }
        copy.close()?;
    }
    Ok(())
}
