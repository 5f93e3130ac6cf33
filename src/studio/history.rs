//! The documents to go back and forward to.

use crate::studio::document::Document;

/// The most changes that can be undone.
const MOST: usize = 100;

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
        self.past.drain(..self.past.len().saturating_sub(MOST));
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
