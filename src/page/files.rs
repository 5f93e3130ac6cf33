//! The files that a page has been handed. Its scenarios can name no others.

use std::{cell::RefCell, rc::Rc, sync::Arc};

use wasm_bindgen::prelude::*;

use crate::{geometry::SourceFile, scenario::Folder};

/// Clones share them.
#[wasm_bindgen]
#[derive(Clone, Default)]
pub struct Files(Rc<RefCell<Vec<SourceFile>>>);

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = add)]
    pub fn add_copy(&self, name: &str, bytes: &[u8]) {
        self.add(name, bytes.into());
    }
}

impl Files {
    pub(crate) fn add(&self, name: &str, bytes: Arc<[u8]>) {
        let mut files = self.0.borrow_mut();
        files.retain(|(other, _)| other != name);
        files.push((name.to_owned(), bytes));
    }

    pub(crate) fn folder(&self, if_missing: &'static str) -> Folder {
        Folder::holding(self.0.borrow().clone(), if_missing)
    }
}
