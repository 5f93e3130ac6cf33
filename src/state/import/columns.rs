//! Which column of a table holds what.

use std::str::FromStr;

use crate::{
    scenario::{Scenario, suggestion},
    state::{
        columns::{OPTIONAL, POSITION, VELOCITY},
        table::Heading,
    },
};

/// A message names no more columns than this.
const MOST_LISTED: usize = 24;

/// What a column can hold. Each is also its usual name.
fn roles() -> impl Iterator<Item = &'static str> {
    let required = [POSITION.headings, VELOCITY.headings, &["id", "species", "frame"]].into_iter().flatten().copied();
    required.chain(Heading::all(OPTIONAL, 3).map(|heading| heading.name))
}

/// A table's own names for its columns, written `x=POSITION_X,id=TRACK_ID`. An empty name, as in `z=`, leaves one out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ColumnNames(Vec<(&'static str, String)>);

impl ColumnNames {
    fn given(&self, role: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| *known == role).map(|(_, name)| name.as_str())
    }

    /// The name of the column that holds `role`.
    pub(super) fn of<'a>(&'a self, role: &'a str) -> &'a str {
        self.given(role).unwrap_or(role)
    }

    /// Where `role` is among `names`. Letter case counts only to tell two apart.
    fn find(&self, role: &str, names: &[String]) -> Vec<usize> {
        let called = |wanted: &str| -> Vec<usize> {
            (0..names.len()).filter(|&index| !wanted.is_empty() && is_called(&names[index], wanted)).collect()
        };
        if let Some(wanted) = self.given(role) {
            let alike = called(wanted);
            let exact: Vec<usize> = alike.iter().copied().filter(|&index| names[index] == wanted).collect();
            return if exact.is_empty() { alike } else { exact };
        }
        let usual = if role == "frame" && called(role).is_empty() { "step" } else { role };
        let is_taken = self.0.iter().any(|(_, name)| is_called(name, usual));
        if is_taken { Vec::new() } else { called(usual) }
    }

    /// How many of a boid's values are among `names`, if x and y are.
    pub(super) fn count_in(&self, names: &[String]) -> Option<usize> {
        let has = |role: &&str| !self.find(role, names).is_empty();
        ["x", "y"].iter().all(has).then(|| roles().filter(has).count())
    }

    /// Says that `role` is not among `names`.
    pub(super) fn lack(&self, role: &str, names: &[String]) -> String {
        let (name, found) = (self.of(role), listed(names.iter().map(String::as_str)));
        format!("there is no column called `{name}`, only {found}; --columns {role}=NAME says which holds {role}")
    }
}

impl FromStr for ColumnNames {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut names = Self::default();
        for pair in text.split(',').filter(|pair| !pair.trim().is_empty()) {
            let (role, name) = pair.split_once('=').ok_or("expected pairs such as x=POSITION_X,y=POSITION_Y")?;
            let (role, name) = (role.trim(), name.trim());
            let known = roles().find(|known| is_called(role, known));
            let role = known.ok_or_else(|| format!("unknown value `{role}`; {}", suggestion(role, roles())))?;
            if names.given(role).is_some() {
                return Err(format!("{role} is there twice"));
            }
            if let Some((other, _)) = names.0.iter().find(|(_, taken)| taken == name && !name.is_empty()) {
                return Err(format!("`{name}` can't hold both {other} and {role}"));
            }
            names.0.push((role, name.to_owned()));
        }
        Ok(names)
    }
}

pub(super) struct Columns {
    pub names: Vec<String>,
    places: Vec<(String, usize)>,
}

impl Columns {
    /// Refuses names that can't be read in one way only.
    pub fn new(names: Vec<String>, given: &ColumnNames, scenario: &Scenario) -> Result<Self, String> {
        let (mut places, dimensions) = (Vec::new(), scenario.dimensions());
        for role in [roles().collect(), scenario.attribute_names()].concat() {
            let is_needed =
                POSITION.headings[..2].contains(&role) || given.given(role).is_some_and(|name| !name.is_empty());
            match given.find(role, &names)[..] {
                [] if is_needed => return Err(given.lack(role, &names)),
                [] => {}
                [_] if role == "vz" && dimensions == 2 => {}
                [index] => places.push((role.to_owned(), index)),
                [index, ..] => return Err(format!("there are two columns called `{}`; rename one", names[index])),
            }
        }
        let columns = Self { names, places };
        match (dimensions, columns.find("z")) {
            (2, Some(_)) => {
                return Err(
                    "there is a `z` column, but the scenario's world is 2D; --columns z= leaves it out".to_owned()
                );
            }
            (3, None) => return Err(format!("the scenario's world is 3D, but {}", given.lack("z", &columns.names))),
            _ => {}
        }
        let velocity = &VELOCITY.headings[..dimensions];
        match velocity.iter().find(|role| columns.find(role).is_none()) {
            Some(role) if velocity.iter().any(|role| columns.find(role).is_some()) => {
                Err(format!("there is no `{role}` column; give all of {} or none", velocity.join(", ")))
            }
            _ => Ok(columns),
        }
    }

    pub fn find(&self, role: &str) -> Option<usize> {
        self.places.iter().find(|(known, _)| known == role).map(|&(_, index)| index)
    }

    pub fn is_read(&self, index: usize) -> bool {
        self.places.iter().any(|&(_, place)| place == index)
    }

    /// The unread columns that deserve a warning. Leaves out pandas' and R's row numbers, and a frame's time.
    pub fn ignored(&self) -> Vec<&str> {
        let matters = |name: &&str| {
            let is_time_of_frame = is_called(name, "time") && self.find("frame").is_some();
            !(name.is_empty() || *name == "__index_level_0__" || is_time_of_frame)
        };
        let unread = (0..self.names.len()).filter(|&index| !self.is_read(index));
        unread.map(|index| self.names[index].as_str()).filter(matters).collect()
    }
}

pub(super) fn is_called(name: &str, wanted: &str) -> bool {
    name.chars().flat_map(char::to_lowercase).eq(wanted.chars().flat_map(char::to_lowercase))
}

/// Names from a file, kept short and free of control characters.
pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter().filter(|name| !name.is_empty());
    let quoted = |name: &str| format!("`{:.64}`", name.replace(char::is_control, " "));
    let first: Vec<String> = names.by_ref().take(MOST_LISTED).map(quoted).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
