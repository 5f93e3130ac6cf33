//! Which column of a table holds what.

use std::str::FromStr;

use super::names::{TRACK, geographic, is_called, is_in_degrees, listed, numbered, places_of, synonyms, without_unit};
use crate::{
    options::OptionNames,
    scenario::suggestion,
    state::{
        Component,
        columns::{OPTIONAL, POSITION, VELOCITY},
    },
};

/// What a column can hold. Each is also its usual name.
fn roles() -> impl Iterator<Item = &'static str> {
    let usual = [POSITION.components, VELOCITY.components, &["id", "species", "frame", "time"]];
    usual.into_iter().flatten().copied().chain(Component::all(OPTIONAL, 3).map(|component| component.name))
}

/// A table's own names for its columns, written `x=POSITION_X,id=TRACK_ID`. An empty name, as in `z=`, leaves one out.
/// A coordinate may be the middle of two columns, as in `x=left+right`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ColumnNames {
    pairs: Vec<(&'static str, String)>,
    /// For the messages about a table that is read with them.
    pub(crate) options: &'static OptionNames,
}

impl ColumnNames {
    fn given(&self, role: &str) -> Option<&str> {
        self.pairs.iter().find(|(known, _)| *known == role).map(|(_, name)| name.as_str())
    }

    /// The name of the column that holds `role`, and that of its other end if it is the middle of two.
    fn ends<'a>(&'a self, role: &'a str) -> (&'a str, Option<&'a str>) {
        let name = self.given(role).unwrap_or(role);
        let both = name.split_once('+').filter(|_| POSITION.components.contains(&role));
        both.map_or((name, None), |(one, other)| (one.trim(), Some(other.trim())))
    }

    /// Where `role` is among `names`. Letter case counts only to tell two apart.
    pub(super) fn find(&self, role: &str, names: &[String]) -> Vec<usize> {
        if self.given(role).is_some() {
            let wanted = self.ends(role).0;
            let alike = places_of(wanted, names);
            let exact: Vec<usize> = alike.iter().copied().filter(|&index| names[index] == wanted).collect();
            return if exact.is_empty() { alike } else { exact };
        }
        // Tracks are needed only to find velocities. A table that has those may be a run's, with any attributes.
        let has = |role| !self.find(role, names).is_empty();
        let tracks = if role == "id" && (has("frame") || has("time")) && !has("vx") { &TRACK[..] } else { &[] };
        let is_taken = |index: &usize| self.pairs.iter().any(|(_, name)| is_called(name, &names[*index]));
        let free = |wanted: &&str| places_of(wanted, names).into_iter().filter(|index| !is_taken(index)).collect();
        let mut found = tracks.iter().chain([&role]).chain(synonyms(role)).map(free);
        found.find(|places: &Vec<_>| !places.is_empty()).unwrap_or_default()
    }

    /// How many of a boid's values are among `names`, if x and y are. A caption's `T` is no sign of a header.
    pub(super) fn count_in(&self, names: &[String]) -> Option<usize> {
        let has = |role: &&str| *role != "time" && !self.find(role, names).is_empty();
        (["x", "y"].iter().all(has) || self.are_wide(names)).then(|| roles().filter(has).count())
    }

    /// Whether `name` is that of `role`, or of one individual's `role`.
    pub(super) fn may_hold(&self, name: &String, role: &str) -> bool {
        let is_numbered = || self.given(role).is_none() && numbered(name).is_some_and(|(own, _)| own == role);
        !self.find(role, std::slice::from_ref(name)).is_empty() || is_numbered()
    }

    /// Whether `names` have an x and a y only for each individual, as `x1` and `y1`.
    pub(super) fn are_wide(&self, names: &[String]) -> bool {
        let is_numbered =
            |role| self.find(role, names).is_empty() && names.iter().any(|name| self.may_hold(name, role));
        ["x", "y"].into_iter().all(is_numbered)
    }

    /// Says that `role` is not among `names`.
    pub(super) fn lack(&self, role: &str, names: &[String]) -> String {
        if let Some(angles) =
            geographic(names.iter().map(String::as_str)).filter(|_| role == "x" && self.given(role).is_none())
        {
            return self.not_lengths(angles);
        }
        let (name, found) = (self.given(role).unwrap_or(role), listed(names.iter().map(String::as_str)));
        let columns = self.options.columns;
        format!("there is no column called `{name}`, only {found}; {columns} {role}=NAME says which holds {role}")
    }

    fn not_lengths(&self, [longitude, latitude]: [&str; 2]) -> String {
        format!(
            "{} are longitude and latitude, which are angles and not lengths. Project them to metres first, as with \
             x, y = pyproj.Proj(proj=\"aeqd\", lon_0=lon.mean(), lat_0=lat.mean())(lon, lat) in Python. If the table has \
             such columns already, {} x=NAME,y=NAME names them",
            listed([longitude, latitude]),
            self.options.columns
        )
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
            if let Some((other, _)) = names.pairs.iter().find(|(other, taken)| {
                taken == name && !name.is_empty() && ![role, other].iter().all(|own| ["frame", "time"].contains(own))
            }) {
                return Err(format!("`{name}` can't hold both {other} and {role}"));
            }
            names.pairs.push((role, name.to_owned()));
        }
        Ok(names)
    }
}

pub(super) struct ColumnPlaces {
    pub names: Vec<String>,
    places: Vec<(String, usize)>,
    /// A column that is read, and one of the same name that must agree with it.
    pub twins: Vec<[usize; 2]>,
    /// A coordinate's column, and that of its other end.
    pub ends: Vec<[usize; 2]>,
    /// It has no numbers for the frames, so the times tell them apart.
    pub has_only_times: bool,
    /// Some times or frames were written as dates.
    pub has_dates: bool,
    /// It has `x1,y1,x2,y2` and no more such columns.
    pub may_be_corners: bool,
    pub options: &'static OptionNames,
}

impl ColumnPlaces {
    /// Refuses names that can't be read in one way only.
    pub fn new(names: Vec<String>, given: &ColumnNames, attributes: &[&str]) -> Result<Self, String> {
        let is_attribute = |name: &String| attributes.iter().any(|own| is_called(name, own));
        let others: Vec<_> =
            names.iter().map(|name| if is_attribute(name) { String::new() } else { name.clone() }).collect();
        let (mut places, mut twins, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        for role in [&roles().collect::<Vec<_>>(), attributes].concat() {
            let is_named = given.given(role).is_some_and(|name| !name.is_empty());
            let is_needed = is_named || POSITION.components[..2].contains(&role);
            let may_be_attribute = is_needed || attributes.contains(&role);
            let found = given.find(role, if may_be_attribute { &names } else { &others });
            let Some((&first, rest)) = found.split_first() else {
                if is_needed {
                    return Err(given.lack(role, &names));
                }
                continue;
            };
            if rest.iter().any(|&other| !is_called(&names[other], &names[first])) {
                let all = listed(found.iter().map(|&index| names[index].as_str()));
                return Err(format!("{all} could each be {role}; {} {role}=NAME says which is", given.options.columns));
            }
            places.push((role.to_owned(), first));
            twins.extend(rest.iter().map(|&other| [first, other]));
            if let Some(end) = given.ends(role).1 {
                ends.push([first, *places_of(end, &names).first().ok_or_else(|| given.lack(role, &names))?]);
            }
        }
        let (has_only_times, has_dates, may_be_corners) = Default::default();
        let mut columns =
            Self { names, places, twins, ends, has_only_times, has_dates, may_be_corners, options: given.options };
        if let (None, None, Some(time)) = (columns.find("frame"), given.given("frame"), columns.find("time")) {
            columns.places.push(("frame".to_owned(), time));
            columns.has_only_times = true;
        }
        columns.check_units(given)?;
        Ok(columns)
    }

    fn check_units(&self, given: &ColumnNames) -> Result<(), String> {
        let names = || POSITION.components.iter().filter_map(|role| Some(self.names[self.find(role)?].as_str()));
        let in_degrees = names().filter(|name| is_in_degrees(name)).collect::<Vec<_>>().try_into().ok();
        if let Some(angles) = geographic(names()).or(in_degrees) {
            return Err(given.not_lengths(angles));
        }
        let units: Vec<_> = names().map(|name| without_unit(name).1).filter(|unit| !unit.is_empty()).collect();
        match units.iter().all(|unit| is_called(unit, units[0])) {
            true => Ok(()),
            false => Err(format!("{} are in different units; convert them to one", listed(names()))),
        }
    }

    /// Whether a column `id` numbers the detections beside the one that names their tracks, as in TrackMate's spots.
    pub fn numbers_detections(&self) -> bool {
        self.find("id").is_some() && places_of("id", &self.names).into_iter().any(|index| !self.is_read(index))
    }

    pub fn check_velocity(&self, dimensions: usize) -> Result<(), String> {
        let velocity = &VELOCITY.components[..dimensions];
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
            || self.twins.iter().chain(&self.ends).any(|&[_, other]| other == index)
    }

    /// Lists the unread columns that deserve a warning. Leaves out pandas' and R's row numbers.
    pub fn ignored(&self) -> Option<String> {
        let unread =
            (0..self.names.len()).filter(|&index| !self.is_read(index)).map(|index| self.names[index].as_str());
        // A run's own files have these too, and they are no measure's business.
        let is_expected = |name: &str| name == "__index_level_0__" || crate::scenario::LIFE_COLUMNS.contains(&name);
        Some(listed(unread.filter(|name| !is_expected(name)))).filter(|list| !list.is_empty())
    }
}
