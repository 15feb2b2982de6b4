//! The console, as pages use it.

use nestegg::{Buttons, Cartridge, Console, Palette, Screen};
use nestegg_play::{Game, Input, InputScript, SaveFormat, SaveTrouble, Session, Setup};
use wasm_bindgen::prelude::*;

/// A console with a game in it.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Core {
    pub(crate) session: Session,
    script: InputScript,
    held: Input,
    screen: Screen,
}

#[wasm_bindgen]
impl Core {
    /// Powers on. Throws if `rom` is not a game that runs.
    #[wasm_bindgen(constructor)]
    pub fn new(
        rom: Vec<u8>,
        name: &str,
        region: Option<String>,
        #[wasm_bindgen(js_name = sampleRate)] sample_rate: Option<u32>,
    ) -> Result<Self, JsError> {
        let mut setup = Setup::default();
        setup.region = region.map(|it| it.parse()).transpose()?;
        setup.sample_rate = sample_rate.unwrap_or(setup.sample_rate);
        Ok(Self {
            session: Session::new(Game::open(name, rom)?, setup),
            script: InputScript::default(),
            held: Input::default(),
            screen: Screen::rgba(Palette::default()),
        })
    }

    /// The most bytes that a game or a saved game has.
    #[wasm_bindgen(js_name = maxFileSize)]
    pub fn max_file_size() -> usize {
        Cartridge::MAX_FILE_SIZE.max(SaveFormat::MAX_FILE_SIZE)
    }

    /// The ROM's file name, which in a zip is its own and not the zip's.
    #[wasm_bindgen(getter)]
    pub fn name(&self) -> String {
        self.session.game().name().to_owned()
    }

    /// The kind of console.
    #[wasm_bindgen(getter, unchecked_return_type = r#""ntsc" | "pal" | "dendy""#)]
    pub fn region(&self) -> String {
        self.session
            .console()
            .region()
            .to_string()
            .to_ascii_lowercase()
    }

    /// Frames a second.
    #[wasm_bindgen(getter, js_name = frameRate)]
    pub fn frame_rate(&self) -> f64 {
        self.session.console().region().frame_rate()
    }

    /// How much wider than tall a television shows a pixel.
    #[wasm_bindgen(getter, js_name = pixelAspect)]
    pub fn pixel_aspect(&self) -> f64 {
        nestegg_play::pixel_aspect(self.session.console().region())
    }

    /// The ROM's SHA-256, without its header.
    #[wasm_bindgen(getter, js_name = romHash)]
    pub fn rom_hash(&self) -> Vec<u8> {
        self.session.console().cartridge().rom_hash().into()
    }

    /// The number of the frame that runs next.
    #[wasm_bindgen(getter)]
    pub fn frame(&self) -> f64 {
        self.session.frame() as f64
    }

    /// Whether the game has crashed the CPU.
    #[wasm_bindgen(getter, js_name = isJammed)]
    pub fn is_jammed(&self) -> bool {
        self.session.console().is_jammed()
    }

    /// Whether a line shows more than eight sprites. Only the picture changes.
    #[wasm_bindgen(getter, js_name = noSpriteLimit)]
    pub fn no_sprite_limit(&self) -> bool {
        self.session.setup().no_sprite_limit
    }

    /// Removes the limit, or brings it back.
    #[wasm_bindgen(setter, js_name = noSpriteLimit)]
    pub fn set_no_sprite_limit(&mut self, is_removed: bool) {
        let mut setup = self.session.setup().clone();
        setup.no_sprite_limit = is_removed;
        self.session.set_setup(setup);
    }

    /// Extra scanlines of CPU time in each frame, against slowdown. Until it is set, a loaded save
    /// state brings its own.
    #[wasm_bindgen(getter)]
    pub fn overclock(&self) -> f64 {
        self.session.console().overclock().into()
    }

    /// Throws unless it is a whole number from 0 to 1000.
    #[wasm_bindgen(setter)]
    pub fn set_overclock(&mut self, lines: f64) -> Result<(), JsError> {
        let most = Console::MAX_OVERCLOCK;
        if !(0.0..=most.into()).contains(&lines) || lines.fract() > 0.0 {
            let message = format!("the overclock is a whole number from 0 to {most}");
            return Err(JsError::new(&message));
        }
        let mut setup = self.session.setup().clone();
        setup.overclock = Some(lines as u16);
        self.session.set_setup(setup);
        Ok(())
    }

    /// Holds a sum of `Button`s on a pad, from the next frame until it is called again.
    #[wasm_bindgen(js_name = setButtons)]
    pub fn set_buttons(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "1 | 2")] pad: usize,
        buttons: u8,
    ) -> Result<(), JsError> {
        let pad = self.held.pads.get_mut(pad.wrapping_sub(1));
        *pad.ok_or_else(|| JsError::new("the pad is 1 or 2"))? = Buttons::from_bits_retain(buttons);
        Ok(())
    }

    /// Plays an input script under the buttons that are held. Throws if it holds a mistake.
    #[wasm_bindgen(js_name = setScript)]
    pub fn set_script(&mut self, text: &str) -> Result<(), JsError> {
        self.script = text.parse()?;
        self.script.start(self.session.console_mut());
        self.session.forget_past();
        Ok(())
    }

    /// Presses the reset button as the next frame starts.
    pub fn reset(&mut self) {
        self.held.reset = true;
    }

    /// Runs a frame.
    #[wasm_bindgen(js_name = runFrame)]
    pub fn run_frame(&mut self) {
        self.play_frame(self.held);
    }

    /// Converts the picture, and says where it is in the module's memory. `pixels` uses this.
    #[wasm_bindgen(js_name = drawRgba)]
    pub fn draw_rgba(&mut self) -> *const u32 {
        self.screen.update(self.session.console().frame()).as_ptr()
    }

    /// The last frame's sound, in mono, from -1 to 1.
    pub fn samples(&self) -> Vec<f32> {
        to_float(self.session.console().samples()).collect()
    }

    /// A copy of the 2 KiB of RAM.
    pub fn ram(&self) -> Vec<u8> {
        self.session.console().ram().into()
    }

    /// A state, which `nesrun --load-state` opens too.
    #[wasm_bindgen(js_name = saveState)]
    pub fn save_state(&self) -> Vec<u8> {
        self.session.console().save_state()
    }

    /// Jumps to a state, and to the saved game that it holds. Throws if it is refused.
    #[wasm_bindgen(js_name = loadState)]
    pub fn load_state(&mut self, state: &[u8]) -> Result<(), JsError> {
        Ok(self.session.load_state(state, |_| Ok(()))?)
    }

    /// The saved game as a `.sav` file, if the cartridge has one.
    #[wasm_bindgen(js_name = savedGame)]
    pub fn saved_game(&self) -> Option<Vec<u8>> {
        self.session.saved_game()
    }

    /// Switches off and on, with a `.sav` file in the cartridge. If only part of it fits, returns
    /// why. If none does, throws and changes nothing.
    #[wasm_bindgen(js_name = loadSavedGame)]
    pub fn load_saved_game(&mut self, file: &[u8]) -> Result<Option<String>, JsError> {
        let format = self.session.save_format();
        let format = format.ok_or_else(|| JsError::new("this cartridge saves nothing"))?;
        if let Some(trouble @ SaveTrouble::NotUnderstood { .. }) = format.read(file, None).trouble {
            return Err(trouble.into());
        }
        if self.session.console().frame_count() > 0 {
            self.session.power_cycle();
        }
        let trouble = self.session.load_saved_game(file, None);
        Ok(trouble.map(|it| it.to_string()))
    }
}

impl Core {
    pub(crate) fn play_frame(&mut self, mut held: Input) {
        held.reset = std::mem::take(&mut self.held.reset);
        let input = self.script.under(self.session.frame(), held);
        self.session.play_frame(input);
    }
}

pub(crate) fn to_float(samples: &[i16]) -> impl Iterator<Item = f32> {
    samples.iter().map(|&sample| f32::from(sample) / 32768.0)
}
