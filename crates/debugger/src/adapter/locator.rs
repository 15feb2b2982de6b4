//! Telling the editor where code is, in source files that the user may have edited since launch.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use nestegg_symbols::{Line, Place};
use serde_json::{Value, json};

use super::Session;
use crate::sources::Edits;

/// It lasts for one request, in which it reads each file at most once.
pub(super) struct Locator<'a> {
    session: &'a Session,
    edits: RefCell<HashMap<Arc<Path>, Edits>>,
}

impl Session {
    pub(super) fn locator(&self) -> Locator<'_> {
        Locator {
            session: self,
            edits: RefCell::default(),
        }
    }
}

impl Locator<'_> {
    /// An object with a `source`, `line` and `column`, which is empty if there is no line.
    pub(super) fn of_line(&self, line: Option<Line>) -> Value {
        let Some(Line { path, number }) = line else {
            return json!({});
        };
        let mut edits = self.edits.borrow_mut();
        let compare = || self.session.engine.sources.edits(&path);
        let edits = edits.entry(path.clone()).or_insert_with(compare);
        let number = edits.saved_line(number);
        self.session.client.location(&path, number)
    }

    pub(super) fn of_place(&self, place: Place) -> Value {
        self.of_line(self.session.engine.lines.containing(place))
    }
}
