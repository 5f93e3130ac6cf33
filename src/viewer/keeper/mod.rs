//! Keeps each piece of unsaved work until it is saved or discarded, and offers those of earlier visits.
//!
//! Several windows may share a store. So a piece is replaced or removed only while it is as this window last saw it.

pub(super) mod kept;

use std::collections::BTreeMap;

use crate::scenario::last_part;

/// Where a platform keeps texts, each under a number.
pub(super) trait Drawer {
    type Error;

    /// Of those that it holds, the latest first.
    fn numbers(&self) -> Vec<u32>;

    fn read(&self, number: u32) -> Option<String>;

    /// One that nothing else has.
    fn reserve(&self) -> Result<u32, Self::Error>;

    /// `None` removes it.
    fn write(&self, number: u32, text: Option<&str>) -> Result<(), Self::Error>;
}

struct Piece {
    number: u32,
    text: String,
}

pub(super) struct Keeper<S> {
    store: S,
    /// Those of earlier visits that the user has yet to answer for.
    earlier: Vec<Piece>,
    /// By their documents' openings.
    own: BTreeMap<u32, Piece>,
}

impl<S: Drawer> Keeper<S> {
    pub fn new(store: S) -> Self {
        let piece = |number| Some(Piece { number, text: store.read(number).filter(|text| !text.is_empty())? });
        Self { earlier: store.numbers().into_iter().filter_map(piece).collect(), own: BTreeMap::new(), store }
    }

    /// The names of the earlier pieces.
    pub fn offers(&self) -> Vec<String> {
        self.earlier.iter().map(|piece| last_part(kept::name_in(&piece.text)).to_owned()).collect()
    }

    /// The text of the one at this place. It stays in the store, so that it is not lost if it fails to open.
    pub fn take_offer(&mut self, index: usize) -> Option<String> {
        (index < self.earlier.len()).then(|| self.earlier.remove(index).text)
    }

    /// Discards up to `count` of them.
    pub fn decline(&mut self, count: usize) -> Result<(), S::Error> {
        self.earlier.drain(..count.min(self.earlier.len())).try_for_each(|piece| remove(&self.store, &piece))
    }

    /// Notes that the document of this opening goes on from the piece with this text, if there is one.
    pub fn adopt(&mut self, opening: u32, text: &str) {
        let number = self.store.numbers().into_iter().find(|&number| self.store.read(number).as_deref() == Some(text));
        self.earlier.retain(|piece| Some(piece.number) != number);
        self.own.extend(number.map(|number| (opening, Piece { number, text: text.to_owned() })));
    }

    /// Makes the store hold these, each a document's opening and its text, and no others of this window's.
    pub fn keep(&mut self, unsaved: BTreeMap<u32, String>) -> Result<(), S::Error> {
        let mut saved = self.own.extract_if(.., |opening, _| !unsaved.contains_key(opening));
        saved.try_for_each(|(_, piece)| remove(&self.store, &piece))?;
        drop(saved);
        for (opening, text) in unsaved {
            let number = match self.own.get(&opening).filter(|piece| is_there(&self.store, piece)) {
                Some(piece) if piece.text == text => continue,
                Some(piece) => piece.number,
                None => self.store.reserve()?,
            };
            self.store.write(number, Some(&text))?;
            self.own.insert(opening, Piece { number, text });
        }
        Ok(())
    }
}

fn is_there(store: &impl Drawer, piece: &Piece) -> bool {
    store.read(piece.number).as_ref() == Some(&piece.text)
}

fn remove<S: Drawer>(store: &S, piece: &Piece) -> Result<(), S::Error> {
    if is_there(store, piece) { store.write(piece.number, None) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    impl Drawer for &RefCell<BTreeMap<u32, String>> {
        type Error = ();

        fn numbers(&self) -> Vec<u32> {
            self.borrow().keys().rev().copied().collect()
        }

        fn read(&self, number: u32) -> Option<String> {
            self.borrow().get(&number).cloned()
        }

        fn reserve(&self) -> Result<u32, ()> {
            (1..).find(|number| !self.borrow().contains_key(number)).ok_or(())
        }

        fn write(&self, number: u32, text: Option<&str>) -> Result<(), ()> {
            self.borrow_mut().remove(&number);
            self.borrow_mut().extend(text.map(|text| (number, text.to_owned())));
            Ok(())
        }
    }

    #[test]
    fn no_window_loses_the_work_of_another() {
        let store = RefCell::default();
        let work = |texts: &[&str]| (1..).zip(texts.iter().map(|name| format!("# {name}"))).collect();
        let mut first = Keeper::new(&store);
        first.keep(work(&["a", "b"])).unwrap();

        // The second discards what the first still has open, and then uses its number.
        let mut second = Keeper::new(&store);
        assert_eq!(second.offers(), ["b", "a"]);
        second.decline(1).unwrap();
        second.keep(work(&["c"])).unwrap();
        first.keep(work(&["a2", "b"])).unwrap();
        second.decline(usize::MAX).unwrap();
        assert_eq!(Keeper::new(&store).offers(), ["b", "c", "a2"]);

        let mut third = Keeper::new(&store);
        let text = third.take_offer(0).unwrap();
        third.adopt(1, &text);
        third.keep(work(&[])).unwrap();
        assert_eq!(Keeper::new(&store).offers(), ["c", "a2"]);
    }
}
