//! What `<nes-player>` adds to a console: controls, a clock, and storage.

use std::time::Duration;

use nestegg::Buttons;
use nestegg_play::{
    Action, Axis, Controls, Files, Keymap, NewRom, Pacer, Place, Relation, Rewound, Saves, Source,
    Step,
};
use wasm_bindgen::prelude::*;

use crate::core::to_float;
use crate::{Core, Folder, keys};

/// Plays a console in real time. Actions go by their names in `docs/playing.md`.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Player {
    keymap: Keymap,
    controls: Controls,
    pacer: Pacer,
    sound: Vec<f32>,
    pub(crate) saves: Saves,
    /// Whether the last `advance` rewound past a moment when the game was saved.
    #[wasm_bindgen(readonly, js_name = undidSave)]
    pub undid_save: bool,
}

#[wasm_bindgen]
impl Player {
    /// Loads the battery save. The sound device plays `sample_rate` samples a second.
    #[wasm_bindgen(constructor)]
    pub fn new(core: &mut Core, own: Folder, relatives: Vec<Folder>, sample_rate: u32) -> Self {
        let mut place = Place::new(Files::new(own));
        // The author has given both ROMs one page and one id.
        place.new_rom = NewRom::Update;
        for folder in relatives {
            place
                .relatives
                .push((Relation::Namesake, Files::new(folder)));
        }
        let mut saves = Saves::new(&core.session, place);
        saves.load_battery_save(&mut core.session);
        Self {
            keymap: keys::keymap(),
            controls: Controls::default(),
            pacer: Pacer::new(sample_rate),
            sound: Vec::new(),
            saves,
            undid_save: false,
        }
    }

    /// Whether time stands still, except for rewinding.
    #[wasm_bindgen(getter)]
    pub fn paused(&self) -> bool {
        self.pacer.is_paused
    }

    /// Pauses, or goes on.
    #[wasm_bindgen(setter)]
    pub fn set_paused(&mut self, is_paused: bool) {
        self.pacer.is_paused = is_paused;
    }

    /// Turns slow motion on or off, and returns whether it is on.
    #[wasm_bindgen(js_name = toggleSlowMotion)]
    pub fn toggle_slow_motion(&mut self) -> bool {
        self.pacer.is_slow ^= true;
        self.pacer.is_slow
    }

    /// Call when the display refreshes, at `now` milliseconds, with `queued` samples waiting to be
    /// heard. It does all that is due, and returns whether anything was.
    pub fn advance(&mut self, core: &mut Core, now: f64, queued: usize) -> Result<bool, JsError> {
        let now = Duration::try_from_secs_f64(now / 1000.0)?;
        let region = core.session.console().region();
        self.undid_save = false;
        self.pacer.display_refreshed(now);
        let Some(steps) = self.pacer.steps_due(now, region, &self.controls) else {
            return Ok(false);
        };
        for &step in &steps {
            match step {
                Step::Frame => self.step(core),
                Step::Sound => {
                    let queued = Some(queued + self.sound.len());
                    let samples = self.pacer.sound(core.session.console_mut(), queued);
                    self.sound.extend(to_float(&samples));
                }
                Step::Rewind(frames) => {
                    let rewound = self.saves.rewind(&mut core.session, frames.into())?;
                    self.undid_save = rewound == Rewound::PastSave;
                }
            }
        }
        self.controls.end_frame();
        Ok(!steps.is_empty())
    }

    /// Runs one frame with what is held.
    pub fn step(&mut self, core: &mut Core) {
        core.play_frame(self.controls.input(core.session.console().devices()));
        self.saves.count_frame(&core.session);
    }

    /// What is to join the sound queue.
    #[wasm_bindgen(js_name = takeSound)]
    pub fn take_sound(&mut self) -> Vec<f32> {
        std::mem::take(&mut self.sound)
    }
}

/// Input. A press returns the action that it sets off.
#[wasm_bindgen]
impl Player {
    /// Takes a key going down or up.
    pub fn key(&mut self, name: &str, is_down: bool) -> Option<String> {
        self.switch(Source::Keyboard, name, is_down)
    }

    /// Takes the repeat of a key that is held.
    pub fn repeat(&mut self, name: &str) -> Option<String> {
        Some(self.controls.repeat(name)?.to_string())
    }

    /// Takes a gamepad's button going down or up.
    pub fn button(&mut self, gamepad: u32, name: &str, is_down: bool) -> Option<String> {
        self.switch(Source::Gamepad(gamepad), name, is_down)
    }

    fn switch(&mut self, source: Source, name: &str, is_down: bool) -> Option<String> {
        if !is_down {
            self.controls.release(source, name);
            return None;
        }
        Some(self.controls.press(&self.keymap, source, name)?.to_string())
    }

    /// Takes the place of a gamepad's left stick, from -1 to 1, and seats a gamepad that is new.
    pub fn stick(&mut self, gamepad: u32, x: f32, y: f32) {
        self.controls.plug(gamepad);
        for (axis, place) in [(Axis::StickX, x), (Axis::StickY, y)] {
            (self.controls).tilt(&self.keymap, gamepad, axis, (place * 32767.0) as i16);
        }
    }

    /// Frees a gamepad's seat.
    pub fn unplug(&mut self, gamepad: u32) {
        self.controls.unplug(gamepad);
    }

    /// Takes the buttons of the pad on the screen that fingers are on.
    pub fn touch(&mut self, buttons: u8) {
        use Action::{A, B, Down, Left, Right, Select, Start, Up};
        let held = Buttons::from_bits_retain(buttons);
        for action in [A, B, Select, Start, Up, Down, Left, Right] {
            let is_down = action.button().is_some_and(|it| held.contains(it));
            self.controls.click(action, is_down);
        }
    }

    /// Takes the pixel that a Zapper or paddle is at, and whether it fires.
    pub fn point(&mut self, x: i32, y: i32, fires: bool) {
        self.controls.point(x, y);
        self.controls.click(Action::Fire, fires);
    }

    /// Lets go of all that is held.
    #[wasm_bindgen(js_name = letGo)]
    pub fn let_go(&mut self) {
        self.controls.let_go();
    }

    /// The keys or buttons of a binding such as `player1.a`.
    pub fn names(&self, id: &str) -> Vec<String> {
        match keys::binding(&self.keymap, id) {
            Some((table, action)) => self.keymap.names(table, action).to_vec(),
            None => Vec::new(),
        }
    }

    /// Gives a binding these names alone, and takes them from any other.
    pub fn bind(&mut self, id: &str, names: Vec<String>) {
        if let Some((table, action)) = keys::binding(&self.keymap, id) {
            self.keymap.bind(table, action, names);
        }
    }

    /// Goes back to the default bindings.
    #[wasm_bindgen(js_name = resetKeys)]
    pub fn reset_keys(&mut self) {
        self.keymap = keys::keymap();
    }
}
