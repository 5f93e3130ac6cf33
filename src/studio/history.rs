//! The documents to go back and forward to.

use crate::{Scenario, scenario::Obstacle, studio::document::Document};

/// The most changes that can be undone.
const MOST: usize = 100;
/// Fewer can be, once their scenarios would take more than this.
const MOST_BYTES: usize = 64 << 20;

/// Edits in a row that have the same grip are one change: those of a drag, or of typing in one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grip(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

/// What a change does besides changing settings. Undoing it does the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    KeepsView,
    MovesView,
    Restarts,
}

#[derive(Debug, Default)]
pub(crate) struct History {
    past: Vec<(Document, Effect)>,
    future: Vec<(Document, Effect)>,
    /// That of the latest change, until something else happens.
    grip: Option<Grip>,
}

impl History {
    /// `before` is the document that a change has just replaced.
    pub fn record(&mut self, before: Document, effect: Effect, grip: Option<Grip>) {
        match self.past.last_mut() {
            Some((_, so_far)) if grip.is_some() && grip == self.grip => *so_far = effect.max(*so_far),
            _ => self.past.push((before, effect)),
        }
        let so_far = |sum: &mut usize, (document, _): &(Document, Effect)| {
            *sum += rough_bytes(&document.scenario);
            Some(*sum)
        };
        let fitting = self.past.iter().rev().scan(0, so_far).take_while(|&sum| sum <= MOST_BYTES).count();
        self.past.drain(..self.past.len() - fitting.clamp(1, MOST));
        (self.future, self.grip) = (Vec::new(), grip);
    }

    pub fn can(&self, direction: Direction) -> bool {
        !if direction == Direction::Undo { &self.past } else { &self.future }.is_empty()
    }

    /// Takes `present`, and gives the document to go to in its place.
    pub fn go(&mut self, direction: Direction, present: Document) -> Option<(Document, Effect)> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.past, &mut self.future),
            Direction::Redo => (&mut self.future, &mut self.past),
        };
        self.grip = None;
        from.pop().inspect(|&(_, effect)| to.push((present, effect)))
    }

    /// Forgets the latest change if it has this grip, and gives the document from before it.
    pub fn retract(&mut self, grip: Grip) -> Option<(Document, Effect)> {
        self.grip.take_if(|latest| *latest == grip).and_then(|_| self.past.pop())
    }
}

/// Of the lists and texts that can be long. Meshes and pictures are shared between copies.
fn rough_bytes(scenario: &Scenario) -> usize {
    /// For a vector or a value, with what the allocator adds.
    const ITEM: usize = 96;
    let keys: usize = scenario.timeline.iter().chain(&scenario.shelf.tracks).map(|track| track.values.len()).sum();
    let points: usize = scenario.goals.iter().map(|goal| goal.points.len()).sum();
    let worms = scenario.worms.as_ref().map_or(0, |worms| worms.planned.len());
    let texts = scenario.lesson.iter().map(|step| &step.text).chain([&scenario.description, &scenario.notes]);
    scenario.obstacles.len() * (size_of::<Obstacle>() + ITEM)
        + (keys + points + worms) * ITEM
        + texts.map(String::len).sum::<usize>()
}

#[test]
fn a_large_scenario_has_a_shorter_history() {
    let depth_with = |obstacles| {
        let mut scenario = Scenario::preset("reef").unwrap();
        scenario.obstacles = vec![scenario.obstacles[0].clone(); obstacles];
        let (document, mut history) = (Document::new(&super::Opening::new("", scenario), None, 1), History::default());
        (0..110).for_each(|_| history.record(document.clone(), Effect::KeepsView, None));
        history.past.len()
    };
    assert!(depth_with(100) == MOST && (2..20).contains(&depth_with(20_000)));
}
