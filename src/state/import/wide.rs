//! Tables with a row for each frame, and columns `x1,y1,x2,y2…` for the individuals.

use std::collections::BTreeMap;

use super::{
    ColumnNames,
    names::{ROLES, numbered},
};

/// Turns each such row into one for each individual, by adding cells for its id, its values and maybe the frame.
pub(super) struct Wide {
    /// Each one's id, and its column for each of the roles that the table has.
    individuals: Vec<(String, Vec<usize>)>,
    /// For each of the table's columns, whether it is an individual's.
    is_read: Vec<bool>,
    /// The next frame's number, if no column has it.
    next_frame: Option<u64>,
    /// With no other column, a frame in which nobody was seen is an empty row.
    has_only_individuals: bool,
    empty_rows: u64,
}

impl Wide {
    /// `None` unless `names` are of such a table. Otherwise they become those of the rows that [`Wide::spread`] makes.
    pub fn of(names: &mut Vec<String>, given: &ColumnNames) -> Result<Option<Self>, String> {
        if !given.are_wide(names) {
            return Ok(None);
        }
        if !given.find("id", names).is_empty() {
            let columns = given.options.columns;
            return Err(format!(
                "it has an id, as if a row were one individual, but also `x1`, as if a row were a frame; \
                        say {columns} x=NAME,y=NAME, or for the middle of a box {columns} x=x1+x2,y=y1+y2"
            ));
        }
        let mut columns = BTreeMap::<u32, BTreeMap<&str, usize>>::new();
        let is_read = names.iter().map(|name| numbered(name).is_some()).collect();
        for (index, name) in names.iter_mut().enumerate() {
            let Some((role, id)) = numbered(name) else { continue };
            if columns.entry(id).or_default().insert(role, index).is_some() {
                return Err(format!("there are two columns for `{name:.64}`; rename one"));
            }
            name.clear();
        }
        let roles: Vec<_> =
            ROLES.into_iter().filter(|role| columns.values().any(|own| own.contains_key(role))).collect();
        let individual = |(id, own): (&u32, &BTreeMap<_, usize>)| {
            let column = |role| own.get(role).copied().ok_or_else(|| format!("there is no column `{role}{id}`"));
            Ok((id.to_string(), roles.iter().map(column).collect::<Result<_, String>>()?))
        };
        let wide = Self {
            individuals: columns.iter().map(individual).collect::<Result<_, String>>()?,
            is_read,
            next_frame: given.find("frame", names).is_empty().then_some(0),
            has_only_individuals: names.len() == columns.len() * roles.len(),
            empty_rows: 0,
        };
        names.extend(["id"].into_iter().chain(roles).chain(wide.next_frame.map(|_| "frame")).map(str::to_owned));
        Ok(Some(wide))
    }

    pub fn reads(&self, column: usize) -> bool {
        self.is_read.get(column) == Some(&true)
    }

    /// Whether its columns would also do for two corners of a box.
    pub fn may_be_corners(&self) -> bool {
        matches!(&self.individuals[..], [(_, columns), _] if columns.len() == 2)
    }

    /// The columns of the first individual's x and y.
    pub fn first_position(&self) -> &[usize] {
        &self.individuals[0].1[..2]
    }

    /// It counts only once a row with something in it follows, since spreadsheets pad their tables.
    pub fn add_empty(&mut self) {
        self.empty_rows += u64::from(self.has_only_individuals);
    }

    pub fn spread<E>(&mut self, cells: &[&str], mut add: impl FnMut(&[&str]) -> Result<(), E>) -> Result<(), E> {
        for cells in (0..std::mem::take(&mut self.empty_rows)).map(|_| &[][..]).chain([cells]) {
            let (cell, frame) =
                (|column| cells.get(column).copied().unwrap_or(""), self.next_frame.map(|next| next.to_string()));
            let mut row: Vec<&str> = (0..self.is_read.len()).map(cell).collect();
            for (id, columns) in &self.individuals {
                row.truncate(self.is_read.len());
                row.extend([id.as_str()].into_iter().chain(columns.iter().copied().map(cell)).chain(frame.as_deref()));
                add(&row)?;
            }
            self.next_frame = self.next_frame.map(|next| next + 1);
        }
        Ok(())
    }
}
