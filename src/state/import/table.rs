//! Takes any format's names and cells, and hands a reader one individual at a time.

use super::{
    Imported, Reader, RowPlace, TableFault,
    columns::ColumnPlaces,
    dates,
    decimals::Decimals,
    frames::{FrameChoice, number},
    row::{TableRow, is_missing},
    wide::Wide,
};
use crate::{Warning, WarningKind, text::quoted};

/// TrackMate has three rows of names and units under its header.
const MOST_CAPTIONS: usize = 4;

pub(super) struct TableFeed<R> {
    reader: R,
    /// As the file has them.
    pub names: Vec<String>,
    columns: ColumnPlaces,
    pub decimals: Decimals,
    wide: Option<Wide>,
    captions: usize,
    has_begun: bool,
}

impl<R: Reader> TableFeed<R> {
    pub fn new(mut reader: R, names: Vec<String>) -> Result<Self, String> {
        let (given, mut spread) = (reader.request().columns, names.clone());
        let wide = Wide::of(&mut spread, given)?;
        let mut attributes = reader.scenario().map(|scenario| scenario.attribute_names()).unwrap_or_default();
        attributes.extend(
            reader
                .scenario()
                .filter(|scenario| scenario.has_turnover())
                .iter()
                .flat_map(|_| crate::scenario::LIFE_COLUMNS),
        );
        let mut columns = ColumnPlaces::new(spread, given, &attributes)?;
        columns.may_be_corners = wide.as_ref().is_some_and(Wide::may_be_corners);
        reader.begin(&columns)?;
        Ok(Self { reader, names, columns, decimals: Decimals::default(), wide, captions: 0, has_begun: false })
    }

    pub fn is_read(&self, column: usize) -> bool {
        self.columns.is_read(column) || self.wide.as_ref().is_some_and(|wide| wide.reads(column))
    }

    /// The frame's column and the choice, if the rows of other frames may be left out.
    pub fn only_frame(&self) -> Option<(usize, FrameChoice)> {
        self.columns.find("frame").filter(|&column| column < self.names.len()).zip(self.reader.only_frame())
    }

    pub fn add(&mut self, cells: &[&str], place: RowPlace) -> Result<(), TableFault> {
        if !self.has_begun && self.captions < MOST_CAPTIONS && self.is_caption(cells) {
            self.captions += 1;
            return Ok(());
        }
        self.has_begun = true;
        let rewritten = self.rewritten(cells).map_err(|problem| TableFault(place, problem))?;
        let mut cells = std::borrow::Cow::from(cells);
        rewritten.iter().for_each(|(column, text)| cells.to_mut()[*column] = text);
        let mut add = |cells: &[&str]| {
            self.reader.add(&mut TableRow { cells, columns: &self.columns, decimals: &mut self.decimals }, place)
        };
        match &mut self.wide {
            Some(wide) => wide.spread(&cells, add),
            None => add(&cells),
        }
    }

    /// Cells that readers get as plain numbers: dates, and the middle of two columns. They have no decimal mark, since
    /// the file's own may be a comma.
    fn rewritten(&mut self, cells: &[&str]) -> Result<Vec<(usize, String)>, String> {
        let (cell, columns) = (|column: usize| cells.get(column).copied().unwrap_or_default(), &mut self.columns);
        let differ = |one, other| one != other && number(one).is_none_or(|own| Some(own) != number(other));
        if let Some(&[one, _]) = columns.twins.iter().find(|&&[one, other]| differ(cell(one), cell(other))) {
            return Err(format!("there are two columns called `{}`, and they differ; rename one", columns.names[one]));
        }
        let mut all = Vec::new();
        for column in ["frame", "time"].into_iter().filter_map(|role| columns.find(role)) {
            all.extend(dates::microseconds(cell(column)).map(|microseconds| (column, format!("{microseconds}e-6"))));
        }
        columns.has_dates |= !all.is_empty();
        for &ends in columns.ends.iter().filter(|&&[first, _]| first < cells.len()) {
            let [one, other] = ends.map(|column| match self.decimals.parse::<f64>(cell(column)) {
                _ if is_missing(cell(column)) => Ok(f64::NAN),
                Some(number) => Ok(number),
                None => Err(format!("{}: expected a number, found {}", columns.names[column], quoted(cell(column)))),
            });
            let middle = one?.midpoint(other?);
            all.push((ends[0], if middle.is_nan() { String::new() } else { format!("{:.0}e-12", middle * 1e12) }));
        }
        Ok(all)
    }

    /// Notes a row that has cells, but nothing in them.
    pub fn add_empty(&mut self, line: u64) {
        match &mut self.wide {
            Some(wide) => wide.add_empty(),
            None => self.reader.add_empty(line),
        }
    }

    pub fn finish(self) -> Imported<R> {
        let request = self.reader.request();
        let subject = |part| format!("{}, {part}", request.origin);
        let ignored = self.columns.ignored().map(|names| {
            let columns = self.columns.options.columns;
            let message = format!("ignored {names}; {columns} says what a column holds, as in vx=NAME or frame=NAME");
            Warning::new(WarningKind::Ignored, subject("columns"), message)
        });
        let captions = (self.captions > 0).then(|| {
            let message = format!("left out the rows of names or units under it, {} in all", self.captions);
            Warning::new(WarningKind::Ignored, subject("header"), message)
        });
        let (read, warnings) = self.reader.finish(&self.columns)?;
        Ok((read, ignored.into_iter().chain(captions).chain(warnings).collect()))
    }

    /// Whether it has words for both x and y, and no number in any column that is read.
    fn is_caption(&self, cells: &[&str]) -> bool {
        let own: Vec<_> = ["x", "y"].into_iter().filter_map(|role| self.columns.find(role)).collect();
        let position = self.wide.as_ref().map_or(&own[..], Wide::first_position);
        position.iter().all(|&column| cells.get(column).is_some_and(|cell| !is_missing(cell)))
            && cells.iter().enumerate().all(|(column, cell)| number(cell).is_none() || !self.is_read(column))
    }
}
