//! The header of a state file: where it is, what separates its cells and which column holds what.

/// Separators, in the order in which they are tried. Space is NumPy's and R's.
const DELIMITERS: [u8; 5] = *b",;\t| ";

pub(super) const POSITION: [&str; 3] = ["x", "y", "z"];
pub(super) const VELOCITY: [&str; 3] = ["vx", "vy", "vz"];
const OTHERS: [&str; 4] = ["id", "species", "neighbours", "fed"];

pub(super) struct Columns {
    pub delimiter: u8,
    /// In lower case.
    names: Vec<String>,
}

impl Columns {
    /// Reads `line` as a header, if it names the columns x and y.
    pub fn from_header(line: &str) -> Option<Self> {
        // NumPy starts its header with a comment mark.
        let line = line.trim_start_matches(['#', ' ']);
        DELIMITERS.into_iter().find_map(|delimiter| {
            let record = reader(delimiter, line.as_bytes()).records().next()?.ok()?;
            let names = cells(&record, delimiter).map(str::to_lowercase).collect();
            let columns = Self { delimiter, names };
            (columns.find("x").is_some() && columns.find("y").is_some()).then_some(columns)
        })
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|found| found == name)
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Refuses a header that can't be read in one way only.
    pub fn check(&self, dimensions: usize) -> Result<(), String> {
        let mut known = POSITION.into_iter().chain(VELOCITY).chain(OTHERS);
        if let Some(name) = known.find(|name| self.names.iter().filter(|found| found == name).count() > 1) {
            return Err(format!("there are two columns called `{name}`; rename one"));
        }
        match (dimensions, self.find("z")) {
            (2, Some(_)) => return Err("there is a `z` column, but the scenario's world is 2D".to_owned()),
            (3, None) => return Err("there is no `z` column, but the scenario's world is 3D".to_owned()),
            _ => {}
        }
        let velocity = &VELOCITY[..dimensions];
        match velocity.iter().find(|name| self.find(name).is_none()) {
            Some(name) if velocity.iter().any(|name| self.find(name).is_some()) => {
                Err(format!("there is no `{name}` column; give all of {} or none", velocity.join(", ")))
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn reader<R: std::io::Read>(delimiter: u8, input: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(input)
}

/// A row's cells without padding or stray quotes. A run of spaces is one separator.
pub(super) fn cells(record: &csv::StringRecord, delimiter: u8) -> impl Iterator<Item = &str> {
    record.iter().map(|cell| cell.trim().trim_matches('"')).filter(move |cell| delimiter != b' ' || !cell.is_empty())
}
