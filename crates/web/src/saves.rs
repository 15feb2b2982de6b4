//! The player's commands for battery saves and save states. `nestegg-play` makes the decisions.

use nestegg::{Palette, Screen};
use nestegg_play::{Offer, Question, StoredState, Undo};
use wasm_bindgen::prelude::*;

use crate::{Core, Player};

/// A row of a list: a save state, a resume point, or a battery save that is offered.
#[wasm_bindgen(getter_with_clone)]
#[derive(Debug, Default)]
pub struct Row {
    /// A save state's slot.
    #[wasm_bindgen(readonly)]
    pub slot: Option<u32>,
    /// In milliseconds.
    #[wasm_bindgen(readonly)]
    pub age: f64,
    /// What an offer is called.
    #[wasm_bindgen(readonly)]
    pub name: String,
    /// A state's bytes.
    #[wasm_bindgen(readonly)]
    pub state: Vec<u8>,
}

#[wasm_bindgen]
impl Player {
    /// What must be answered before play begins, if anything.
    #[wasm_bindgen(getter)]
    pub fn question(&self) -> Option<String> {
        self.saves.question().map(ToString::to_string)
    }

    /// The battery saves that the question is about.
    pub fn offers(&self) -> Vec<Row> {
        let offers = self.saves.question().into_iter().flat_map(Question::offers);
        let row = |offer: &Offer| Row {
            age: offer.age.as_millis() as f64,
            name: offer.description.clone(),
            ..Row::default()
        };
        offers.map(row).collect()
    }

    /// Starts from a copy of the offer with this index, or else from a blank save.
    pub fn answer(&mut self, core: &mut Core, offer: Option<usize>) {
        self.saves.answer(&mut core.session, offer);
    }

    /// What the player has yet to be told.
    #[wasm_bindgen(js_name = takeNotices)]
    pub fn take_notices(&self) -> Vec<String> {
        self.saves.take_notices()
    }

    /// Writes the battery save if it has changed, and on leaving a resume point.
    pub fn store(&mut self, core: &Core, is_leaving: bool) -> Result<(), JsError> {
        self.saves.flush(&core.session)?;
        if is_leaving {
            self.saves.keep_resume_point(&core.session)?;
        }
        Ok(())
    }

    /// Restarts with a `.sav` file. If only part of it fits, returns why.
    #[wasm_bindgen(js_name = useBatterySave)]
    pub fn use_battery_save(
        &mut self,
        core: &mut Core,
        file: &[u8],
    ) -> Result<Option<String>, JsError> {
        let trouble = self.saves.use_battery_save(&mut core.session, file)?;
        Ok(trouble.map(|trouble| trouble.to_string()))
    }

    /// Where the game was last left, if that holds the present battery save.
    #[wasm_bindgen(js_name = resumePoint)]
    pub fn resume_point(&self, core: &Core) -> Result<Option<Vec<u8>>, JsError> {
        let latest = self.saves.resume_points(&core.session)?.into_iter().next();
        let state = latest.map(|point| point.bytes);
        Ok(state.filter(|state| core.session.can_resume(state)))
    }

    /// Jumps to the resume point as play begins.
    pub fn resume(&mut self, core: &mut Core, state: &[u8]) -> Result<(), JsError> {
        Ok(self.saves.resume(&mut core.session, state)?)
    }

    /// This ROM's save states, the last saved first, and then its resume points.
    pub fn states(&self, core: &Core) -> Result<Vec<Row>, JsError> {
        let row = |slot, state: StoredState| Row {
            slot,
            age: state.age.as_millis() as f64,
            state: state.bytes,
            ..Row::default()
        };
        let mut rows = Vec::new();
        for slot in self.saves.slots_used(&core.session)?.into_iter().rev() {
            let state = self.saves.state(&core.session, slot)?;
            rows.extend(state.map(|state| row(Some(slot), state)));
        }
        let points = self.saves.resume_points(&core.session)?;
        rows.extend(points.into_iter().map(|point| row(None, point)));
        Ok(rows)
    }

    /// A state's picture as RGBA, or nothing if this console can't load it.
    pub fn picture(core: &Core, state: &[u8]) -> Option<Vec<u32>> {
        let console = core.session.preview(state).ok()?;
        Some(
            Screen::rgba(Palette::default())
                .update(console.frame())
                .to_vec(),
        )
    }

    /// Saves in a new slot. Its number is at least `seconds`, the time, so that tabs and places
    /// which can't see each other choose different ones.
    #[wasm_bindgen(js_name = saveState)]
    pub fn save_state(&mut self, core: &Core, seconds: u32) -> Result<(), JsError> {
        let last = self.saves.slots_used(&core.session)?.pop().unwrap_or(0);
        let slot = seconds.max(last.saturating_add(1));
        Ok(self.saves.save_state(&core.session, slot)?)
    }

    /// Throws if the state is refused.
    #[wasm_bindgen(js_name = loadState)]
    pub fn load_state(&mut self, core: &mut Core, state: &[u8]) -> Result<(), JsError> {
        Ok(self.saves.load_state(&mut core.session, state)?)
    }

    /// Empties a slot.
    #[wasm_bindgen(js_name = deleteState)]
    pub fn delete_state(&mut self, core: &Core, slot: u32) -> Result<(), JsError> {
        Ok(self.saves.delete_state(&core.session, slot)?)
    }

    /// Switches off and on, with the battery save.
    #[wasm_bindgen(js_name = powerCycle)]
    pub fn power_cycle(&mut self, core: &mut Core) {
        self.saves.power_cycle(&mut core.session);
    }

    /// What `undo` would do, such as "Undo the load".
    #[wasm_bindgen(getter, js_name = nextUndo)]
    pub fn next_undo(&self) -> Option<String> {
        let Undo { of, is_redo } = self.saves.next_undo()?;
        Some(format!("{} {of}", if is_redo { "Redo" } else { "Undo" }))
    }

    /// Takes back the last load, power cycle or deletion. Returns what it did, for the player.
    pub fn undo(&mut self, core: &mut Core) -> Result<String, JsError> {
        Ok(match self.saves.undo(&mut core.session)? {
            Some(Undo { of, is_redo: true }) => format!("Redid {of}"),
            Some(Undo { of, .. }) => format!("Undid {of}"),
            None => "There is nothing to undo".to_owned(),
        })
    }
}
