//! Settings that are valid, but can hardly be what was meant.

use std::borrow::Cow;

use toml::Value;

use crate::{
    Warning, WarningKind,
    digits::roughly,
    geometry::missing_letters,
    scenario::{AlignmentMode, Camera, ColourBy, Convertible, Key, Override, Scenario, Settable, suggestion},
};

impl Scenario {
    /// Warnings from the settings alone. [`Simulation::read_warnings`](crate::Simulation::read_warnings) returns
    /// these and more.
    pub fn warnings(&self) -> Vec<Warning> {
        let of_species = (0..self.species.len()).flat_map(|index| {
            [
                self.blind_rules(index),
                self.idle_variation(index),
                self.lost_attributes(index),
                self.instability(index),
                self.idle_model(index),
                self.nowhere_to_perch(index),
            ]
        });
        of_species
            .chain([
                self.overlapping_margins(),
                self.nothing_to_show(),
                self.nobody_to_ride(),
                self.flat_camera(),
                self.idle_parameters(),
                self.hidden_sky(),
                self.impossible_step(),
            ])
            .flatten()
            .chain(self.left_out_of_shapes())
            .collect()
    }

    fn left_out_of_shapes(&self) -> impl Iterator<Item = Warning> {
        let of_files = self.files.iter().filter(|(_, asset)| !asset.remarks.is_empty());
        let of_text = self.goals.iter().enumerate().filter_map(|(index, goal)| {
            let missing = Some(missing_letters(goal.text.as_ref()?)).filter(|missing| !missing.is_empty())?;
            let message =
                format!("the font has no `{}`, so that is left out; a picture can show it", missing.escape_debug());
            Some(ignored(Key::of("goals").child(index).child("text"), message))
        });
        of_files.map(|(name, asset)| ignored(name, asset.remarks.join("; "))).chain(of_text)
    }

    /// Says that species `index` speeds up without bound, and which setting most likely drives it.
    pub(crate) fn runaway(&self, index: usize, symptom: &str) -> Warning {
        let (key, cause) = (self.species_key(index), self.strongest_drive(index));
        let message = format!("{symptom}; the likely cause is {cause}. Change that, lower dt, or set {key}.speed.max");
        Warning::new(WarningKind::Runaway, key, message)
    }

    fn blind_rules(&self, index: usize) -> Option<Warning> {
        let (species, key) = (&self.species[index], self.species_key(index));
        let rules = [
            species.separation.as_ref().map(|_| "separation"),
            species.alignment.as_ref().map(|_| "alignment"),
            species.cohesion.as_ref().map(|_| "cohesion"),
            species.stoop.as_ref().map(|_| "stoop"),
            species.flight.as_ref().and_then(|flight| flight.edge).map(|_| "pull at the edge"),
            self.rule_of(index).filter(|rule| !rule.sums.is_empty()).map(|_| "call of `see`"),
        ];
        let rules: Vec<_> = rules.into_iter().flatten().collect();
        (species.vision.is_none() && !rules.is_empty()).then(|| {
            let message =
                format!("it sees no neighbours, so there is no {}; set {key}.vision.radius", rules.join(" or "));
            ignored(key, message)
        })
    }

    fn idle_variation(&self, index: usize) -> Option<Warning> {
        let species = &self.species[index];
        let Value::Table(spreads) = species.variation.value()? else { return None };
        let is_idle = |key: &&str| match *key {
            "speed" => species.usual_speed().is_none(),
            "walls" => self.world.walls.is_none(),
            "goals" => !self.goals.iter().any(|goal| goal.acts_on(self, index)),
            // One that is only switched off will want its variation again.
            rule if self.shelf.get(&self.species_key(index).child(rule)).is_some() => false,
            rule => species.child(rule).is_some_and(|rule| !rule.is_set()),
        };
        let idle: Vec<_> = spreads.keys().map(String::as_str).filter(is_idle).collect();
        let message = format!("there is no {} to vary", idle.join(" or "));
        (!idle.is_empty()).then(|| ignored(self.species_key(index).child("variation"), message))
    }

    /// A rule that corrects more than twice what is off leaves more off after each step.
    fn instability(&self, index: usize) -> Option<Warning> {
        let species = &self.species[index];
        let matching = species.alignment.as_ref().filter(|rule| rule.mode == AlignmentMode::Match);
        let rates =
            [matching.map(|rule| rule.weight), species.cruise.as_ref().map(|rule| rule.weight), Some(species.drag)];
        let overshoots = rates.into_iter().flatten().any(|rate| rate * self.dt > 2.0);
        (overshoots && species.speed.max.is_none() && species.count > 0)
            .then(|| self.runaway(index, "each step overshoots, so speeds can grow without bound"))
    }

    /// The setting that adds most to a velocity in a step, as a share of what is stable.
    fn strongest_drive(&self, index: usize) -> String {
        let (species, world, dt) = (&self.species[index], &self.world, self.dt);
        // A negative rate, or spring, is never stable.
        let damping = |rate: f64| if rate < 0.0 { 1.0 - rate * dt } else { rate * dt / 2.0 };
        let spring =
            |stiffness: f64| if stiffness < 0.0 { 1.0 - stiffness * dt * dt } else { stiffness * dt * dt / 4.0 };
        let alignment = species.alignment.as_ref().map(|rule| match rule.mode {
            AlignmentMode::Match => (rule.weight, damping(rule.weight)),
            _ => (rule.weight, damping(-rule.weight)),
        });
        let of = |weight: Option<f64>, gain: &dyn Fn(f64) -> f64| weight.map(|weight| (weight, gain(weight)));
        let own = [
            ("alignment.weight", alignment),
            ("cruise.weight", of(species.cruise.as_ref().map(|rule| rule.weight), &damping)),
            ("drag", of(Some(species.drag), &damping)),
            ("separation.weight", of(species.separation.as_ref().map(|rule| rule.weight), &spring)),
            ("cohesion.weight", of(species.cohesion.as_ref().map(|rule| rule.weight), &spring)),
            ("flee.weight", of(species.flee.as_ref().map(|rule| rule.weight), &spring)),
            ("forage.weight", of(species.forage.as_ref().map(|rule| rule.weight), &spring)),
        ];
        let shared = [
            ("world.centre_pull", of(Some(world.centre_pull), &spring)),
            ("world.walls.weight", of(world.walls.as_ref().map(|walls| walls.weight), &spring)),
        ];
        let own = own.map(|(name, drive)| (format!("{}.{name}", self.species_key(index)), drive));
        let drives = own.into_iter().chain(shared.map(|(key, drive)| (key.to_owned(), drive)));
        let drives = drives.filter_map(|(key, drive)| drive.map(|(weight, gain)| (format!("{key} = {weight}"), gain)));
        // Wind never overshoots, so it is the cause only when nothing else comes near to doing so.
        let wind = world.wind.as_ref().filter(|wind| wind.iter().any(|&part| part != 0.0));
        let goal = self.goals.iter().position(|goal| goal.weight != 0.0 && goal.acts_on(self, index));
        // A rule of one's own may add anything, so only what surely overshoots is likelier.
        let others = [
            goal.map(|place| (format!("goals.{place}"), 0.2)),
            wind.map(|_| ("world.wind".to_owned(), 0.25)),
            species.custom.as_ref().map(|_| (format!("its own rule, {}.custom", self.species_key(index)), 1.0)),
        ];
        let drives = drives.filter(|&(_, gain)| gain > 0.0).chain(others.into_iter().flatten());
        drives
            .max_by(|(_, one), (_, other)| one.total_cmp(other))
            .map_or("a steady push".to_owned(), |(cause, _)| cause)
    }

    /// Whether some rule can bring the members of species `index` to rest.
    pub(crate) fn may_settle(&self, index: usize) -> bool {
        let species = &self.species[index];
        let is_slowed = species.drag > 0.0 || species.cruise.is_some() || species.alignment.is_some();
        is_slowed
            || species.perch.is_some()
            || species.custom.is_some()
            || self.goals.iter().any(|goal| goal.acts_on(self, index))
    }

    fn lost_attributes(&self, index: usize) -> Option<Warning> {
        let (code, declared) = (self.code_of(index)?, &self.species[index].attributes);
        let name = code.main.assigned_attributes.iter().find(|&name| !declared.contains_key(name))?;
        let message = format!("its rule assigns to `{name}`, which stays 0 unless it is declared here");
        Some(ignored(self.species_key(index).child("attributes"), message))
    }

    fn idle_model(&self, index: usize) -> Option<Warning> {
        let look = &self.species[index].look;
        let message = match look.model {
            Some(_) if self.dimensions() == 2 => "a model is drawn only in 3D, so its shape is",
            None if look.forward.is_some() || look.clips().iter().any(|(_, clip)| clip.is_some()) => {
                "`forward` and the clips have no effect without a `model`"
            }
            _ => return None,
        };
        Some(ignored(self.species_key(index).child("look"), message))
    }

    fn nowhere_to_perch(&self, index: usize) -> Option<Warning> {
        (self.species[index].perch.is_some() && self.perches().next().is_none()).then(|| {
            ignored(self.species_key(index).child("perch"), "it has nowhere to land; give an obstacle `perch = true`")
        })
    }

    /// The first that sets what this scenario can't have. A rule that is switched off comes back for its step.
    fn impossible_step(&self) -> Option<Warning> {
        let is_shelved =
            |key: &Key| self.shelf.settings.keys().any(|own| own.parse().is_ok_and(|own| key.overlaps(&own)));
        let change = |(key, value): (&String, &Value)| {
            Some(Override { key: key.parse().ok().filter(|key| !is_shelved(key))?, value: value.clone() })
        };
        let mut so_far = Cow::Borrowed(self);
        for (index, step) in self.lesson.iter().enumerate().filter(|(_, step)| !step.set.is_empty()) {
            match so_far.with(&Vec::from_iter(step.set.iter().filter_map(change))) {
                Ok(next) => so_far = Cow::Owned(next),
                Err(error) => {
                    return Some(ignored(Key::of("lesson").child(index), format!("it can't be set: {error}")));
                }
            }
        }
        None
    }

    fn hidden_sky(&self) -> Option<Warning> {
        (self.look.sky.is_some() && self.look.sea.is_some())
            .then(|| ignored("look.sky", "it can't be seen under `look.sea`"))
    }

    fn idle_parameters(&self) -> Option<Warning> {
        let idle: Vec<_> =
            self.parameters.keys().map(String::as_str).filter(|name| !self.reads_parameter(name)).collect();
        (!idle.is_empty()).then(|| ignored("parameters", format!("no rule reads `{}`", idle.join("` or `"))))
    }

    fn nothing_to_show(&self) -> Option<Warning> {
        (self.look.colour_by == ColourBy::Attribute && self.shown_attribute().is_none()).then(|| {
            let (names, wanted) =
                (self.attribute_names(), self.look.attribute.as_ref().and_then(|look| look.name.as_ref()));
            let message = match wanted.filter(|_| !names.is_empty()) {
                Some(wanted) => {
                    format!("there is no attribute `{wanted:.64}` to colour by; {}", suggestion(wanted, names))
                }
                None => "there is no attribute to colour by".to_owned(),
            };
            ignored("look.attribute", message)
        })
    }

    /// A seeded flock's ids count up from 0. Those of one from a file may go higher.
    fn nobody_to_ride(&self) -> Option<Warning> {
        let (id, count) = (self.camera.ride?, self.total_count());
        let message = format!("there are {count} boids, so unless a file gave one the id {id}, the camera stays");
        (u64::from(id) >= count && !self.has_turnover()).then(|| ignored("camera.ride", message))
    }

    fn flat_camera(&self) -> Option<Warning> {
        let Camera { position, target, roll, focal_length, aperture, file, .. } = &self.camera;
        let given = [
            position.is_some(),
            target.is_some(),
            *roll != 0.0,
            focal_length.is_some(),
            *aperture > 0.0,
            file.is_some(),
        ];
        let names = ["position", "target", "roll", "focal_length", "aperture", "file"];
        let (name, _) = names.into_iter().zip(given).find(|&(_, is_given)| is_given)?;
        let message = "a 2D world is seen head-on; use centre and zoom";
        (self.dimensions() == 2).then(|| ignored(Key::of("camera").child(name), message))
    }

    fn overlapping_margins(&self) -> Option<Warning> {
        let side = self.world.shortest_side();
        let walls = self.world.walls.as_ref().filter(|walls| walls.weight != 0.0 && 2.0 * walls.margin > side)?;
        let (margin, side) = (roughly(walls.margin), roughly(side));
        let message =
            format!("margins of {margin} overlap in a world only {side} across, so the walls push everywhere");
        Some(Warning::new(WarningKind::Changed, "world.walls.margin", message))
    }
}

fn ignored(subject: impl ToString, message: impl Into<String>) -> Warning {
    Warning::new(WarningKind::Ignored, subject, message)
}
