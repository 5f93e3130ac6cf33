//! Which column of a table holds what.

use std::str::FromStr;

use super::wide::numbered;
use crate::{
    scenario::suggestion,
    state::{
        columns::{OPTIONAL, POSITION, VELOCITY},
        table::Heading,
    },
    text::quoted,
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
    pub(super) fn find(&self, role: &str, names: &[String]) -> Vec<usize> {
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
        (["x", "y"].iter().all(has) || self.are_wide(names)).then(|| roles().filter(has).count())
    }

    /// Whether `name` is that of `role`, or of one individual's `role`.
    pub(super) fn may_hold(&self, name: &str, role: &str) -> bool {
        let is_numbered = || self.given(role).is_none() && numbered(name).is_some_and(|(own, _)| own == role);
        is_called(name, self.of(role)) || is_numbered()
    }

    /// Whether `names` have an x and a y only for each individual, as `x1` and `y1`.
    pub(super) fn are_wide(&self, names: &[String]) -> bool {
        let is_numbered =
            |role| self.find(role, names).is_empty() && names.iter().any(|name| self.may_hold(name, role));
        ["x", "y"].into_iter().all(is_numbered)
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
    pub fn new(names: Vec<String>, given: &ColumnNames, attributes: &[&str]) -> Result<Self, String> {
        let mut places = Vec::new();
        for role in [&roles().collect::<Vec<_>>(), attributes].concat() {
            let is_needed =
                POSITION.headings[..2].contains(&role) || given.given(role).is_some_and(|name| !name.is_empty());
            match given.find(role, &names)[..] {
                [] if is_needed => return Err(given.lack(role, &names)),
                [] => {}
                [index] => places.push((role.to_owned(), index)),
                [index, ..] => return Err(format!("there are two columns called `{}`; rename one", names[index])),
            }
        }
        Ok(Self { names, places })
    }

    pub fn check_velocity(&self, dimensions: usize) -> Result<(), String> {
        let velocity = &VELOCITY.headings[..dimensions];
        match velocity.iter().find(|role| self.find(role).is_none()) {
            Some(role) if velocity.iter().any(|role| self.find(role).is_some()) => {
                Err(format!("there is no `{role}` column; give all of {} or none", velocity.join(", ")))
            }
            _ => Ok(()),
        }
    }

    pub fn find(&self, role: &str) -> Option<usize> {
        self.places.iter().find(|(known, _)| known == role).map(|&(_, index)| index)
    }

    pub fn is_read(&self, index: usize) -> bool {
        self.places.iter().any(|&(_, place)| place == index)
    }

    /// Lists the unread columns that deserve a warning. Leaves out pandas' and R's row numbers, and a frame's time.
    pub fn ignored(&self) -> Option<String> {
        let matters = |name: &&str| {
            let is_time_of_frame =
                (is_called(name, "time") || is_called(name, "seconds")) && self.find("frame").is_some();
            !(name.is_empty() || *name == "__index_level_0__" || is_time_of_frame)
        };
        let unread = (0..self.names.len()).filter(|&index| !self.is_read(index));
        Some(listed(unread.map(|index| self.names[index].as_str()).filter(matters))).filter(|list| !list.is_empty())
    }
}

pub(super) fn is_called(name: &str, wanted: &str) -> bool {
    name.chars().flat_map(char::to_lowercase).eq(wanted.chars().flat_map(char::to_lowercase))
}

/// Names from a file, kept short and free of control characters.
pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter().filter(|name| !name.is_empty());
    let first: Vec<String> = names.by_ref().take(MOST_LISTED).map(quoted).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
