//! A loaded game: the console, in libretro's terms.
#![forbid(unsafe_code)]

use std::ffi::c_uint;

use nestegg::{
    Buttons, Cartridge, Config, Console, Frame, Palette, Port, Region, RomError, StateError,
};

use crate::abi;
use crate::flash::FlashFile;
use crate::frontend::Wanted;
use crate::options::Options;

const SAMPLE_RATE: u32 = 48_000;
/// More than any frame's sound: a 50 Hz frame has 960 samples.
const SAMPLE_CAPACITY: usize = 2048;
/// A state's numbers take more bytes as they grow, but never this many more.
const STATE_SLACK: usize = 4096;

/// What one frame gives the front end.
#[derive(Debug)]
pub(crate) struct Output {
    pub pixels: Pixels,
    pub samples: Vec<[i16; 2]>,
}

/// Aligned so that no vector store straddles two cache lines.
#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct Pixels(pub [u32; Frame::WIDTH * Frame::HEIGHT]);

#[derive(Debug)]
pub(crate) struct Game {
    console: Console,
    flash: Option<FlashFile>,
    palette: Palette,
    opposite_directions: bool,
    state_size: usize,
}

impl Game {
    pub(crate) fn load(rom: &[u8], file_name: &str, options: Options) -> Result<Self, RomError> {
        let cartridge = Cartridge::new(rom)?;
        let mut config = Config::default();
        config.sample_rate = SAMPLE_RATE;
        config.warm_up = options.warm_up;
        config.shortcuts = options.shortcuts;
        config.region = (options.region)
            .or_else(|| Region::from_header(cartridge.header()))
            .or_else(|| Region::from_file_name(file_name));
        let flash = (cartridge.save_data()).filter(|_| cartridge.header().has_flash());
        let flash = flash.map(FlashFile::new);
        let console = Console::with_config(cartridge, &config);
        // A state grows as flash is rewritten, by at most the flash and a few bytes a block.
        let saved = console.cartridge().save_data().map_or(0, <[u8]>::len);
        Ok(Self {
            state_size: console.save_state().len() + saved + saved / 256 + STATE_SLACK,
            console,
            flash,
            palette: Palette::default(),
            opposite_directions: options.opposite_directions,
        })
    }

    /// Takes the options that can change while a game runs.
    pub(crate) fn set_options(&mut self, options: Options) {
        self.console.set_shortcuts(options.shortcuts);
        self.opposite_directions = options.opposite_directions;
    }

    /// Runs `job` with the flash and its file in step before and after.
    fn with_flash<T>(&mut self, job: impl FnOnce(&mut Console) -> T) -> T {
        let Some(file) = &mut self.flash else {
            return job(&mut self.console);
        };
        file.copy_to(
            self.console
                .cartridge_mut()
                .save_data_mut()
                .unwrap_or_default(),
        );
        let result = job(&mut self.console);
        file.copy_from(self.console.cartridge().save_data().unwrap_or_default());
        result
    }

    pub(crate) fn reset(&mut self) {
        self.with_flash(Console::reset);
    }

    pub(crate) fn run_frame(&mut self, pads: [Buttons; 2], wanted: Wanted, output: &mut Output) {
        for (port, mut buttons) in [Port::One, Port::Two].into_iter().zip(pads) {
            for axis in [Buttons::LEFT | Buttons::RIGHT, Buttons::UP | Buttons::DOWN] {
                if !self.opposite_directions && buttons.contains(axis) {
                    buttons -= axis;
                }
            }
            self.console.set_buttons(port, buttons);
        }
        self.console.set_video_enabled(wanted.video);
        self.console.set_audio_enabled(wanted.audio);
        self.with_flash(|console| {
            console.run_frame();
        });
        if wanted.video {
            self.console
                .frame()
                .write_xrgb(&self.palette, &mut output.pixels.0);
        }
        output.samples.clear();
        output.samples.reserve(SAMPLE_CAPACITY);
        output
            .samples
            .extend(self.console.samples().iter().map(|&sample| [sample; 2]));
    }

    /// libretro knows two regions, and means 60 and 50 Hz by them.
    pub(crate) fn region(&self) -> c_uint {
        match self.console.region() {
            Region::Ntsc => abi::REGION_NTSC,
            _ => abi::REGION_PAL,
        }
    }

    pub(crate) fn av_info(&self) -> abi::SystemAvInfo {
        let (width, height) = (Frame::WIDTH as c_uint, Frame::HEIGHT as c_uint);
        let pixel_aspect = match self.console.region() {
            Region::Ntsc => 8.0 / 7.0,
            _ => 1.386,
        };
        abi::SystemAvInfo {
            geometry: abi::GameGeometry {
                base_width: width,
                base_height: height,
                max_width: width,
                max_height: height,
                aspect_ratio: pixel_aspect * width as f32 / height as f32,
            },
            timing: abi::SystemTiming {
                fps: self.console.region().frame_rate(),
                sample_rate: SAMPLE_RATE.into(),
            },
        }
    }

    /// One of libretro's kinds of memory. It stays at one address for as long as the game does.
    pub(crate) fn memory(&mut self, id: c_uint) -> Option<&mut [u8]> {
        match id {
            abi::MEMORY_SYSTEM_RAM => Some(self.console.ram_mut()),
            abi::MEMORY_SAVE_RAM => match &mut self.flash {
                Some(file) => Some(&mut file.bytes),
                None => self.console.cartridge_mut().save_data_mut(),
            },
            _ => None,
        }
    }

    /// The console's RAM and the cartridge's.
    pub(crate) fn rams(&mut self) -> [*mut [u8]; 2] {
        [
            self.console.ram_mut(),
            self.console.cartridge_mut().work_ram_mut(),
        ]
    }

    /// Fixed, since front ends size their rewind and netplay buffers once.
    pub(crate) fn state_size(&self) -> usize {
        self.state_size
    }

    /// Starts `buffer` with a state, if it is large enough.
    pub(crate) fn save_state(&mut self, buffer: &mut [u8]) -> bool {
        let state = self.with_flash(|console| console.save_state());
        let fits = buffer.len() >= self.state_size.max(state.len());
        if fits {
            buffer[..state.len()].copy_from_slice(&state);
        }
        fits
    }

    /// Loads the state that `buffer` starts with; the rest is padding.
    pub(crate) fn load_state(&mut self, buffer: &[u8]) -> Result<(), StateError> {
        self.with_flash(|console| match console.load_state(buffer) {
            Err(StateError::Size { size, expected }) if size > expected => {
                console.load_state(&buffer[..expected])
            }
            result => result,
        })
    }
}
