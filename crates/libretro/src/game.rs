//! A loaded game: the console, in libretro's terms.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::c_uint;
use std::ops::Range;

use nestegg::{Cheat, Console, Devices, Frame, Held, Region, Screen, StateError};
use nestegg_play::{
    DeviceChoice, Input, NamedCheat, OpenError, RomFile, SAMPLE_RATE, pixel_aspect,
    without_opposites,
};

use crate::abi;
use crate::frontend::Wanted;
use crate::options::Options;
use crate::save_folder::SaveFolder;
use crate::save_ram::SaveRam;

/// More than any frame's sound: a 50 Hz frame has 960 samples.
const SAMPLE_CAPACITY: usize = 2048;
/// A state's numbers take more bytes as they grow, but never this many more.
const STATE_SLACK: usize = 4096;

/// What one frame gives the front end.
#[derive(Debug, Default)]
pub(crate) struct Output {
    pub screen: Screen,
    pub samples: Vec<[i16; 2]>,
}

#[derive(Debug)]
pub(crate) struct Game {
    pub console: Console,
    /// The side that goes in when the drive is next closed.
    pub side_in_hand: usize,
    save_ram: Option<SaveRam>,
    opposite_directions: bool,
    /// What the game asks for, and what the options put over that and over the ports' own choice.
    usual_devices: Devices,
    adapter: DeviceChoice,
    ram_window: Range<usize>,
    /// The region whose timing the front end was last given.
    announced_region: Region,
    /// The codes that are on, by the number that the front end gave their cheat.
    cheats: BTreeMap<c_uint, Vec<Cheat>>,
    state_size: usize,
    /// What the player has yet to be told.
    pub notices: Vec<String>,
}

impl Game {
    pub(crate) fn load(
        file: RomFile,
        folder: SaveFolder,
        options: &Options,
    ) -> Result<Self, OpenError> {
        let game = file.with_database(options.database).into_game()?;
        let mut console = game.power_on(&options.setup);
        let save_ram = SaveRam::new(&mut console, folder);
        // A state grows as flash is rewritten, by at most the flash and a few bytes a block.
        let saved = console.cartridge().save_data().map_or(0, <[u8]>::len);
        Ok(Self {
            announced_region: console.region(),
            state_size: console.save_state().len() + saved + saved / 256 + STATE_SLACK,
            console,
            side_in_hand: 0,
            save_ram,
            notices: game.warnings().iter().map(ToString::to_string).collect(),
            opposite_directions: options.opposite_directions,
            usual_devices: game.devices(),
            adapter: options.setup.devices,
            ram_window: game.ram_window(),
            cheats: BTreeMap::new(),
        })
    }

    /// Takes the options that can change while a game runs.
    pub(crate) fn set_options(&mut self, options: &Options) {
        self.console.set_shortcuts(options.setup.shortcuts);
        self.opposite_directions = options.opposite_directions;
        self.adapter = options.setup.devices;
    }

    /// The front end's choice holds whatever a state has brought. Returns whether that is a change.
    pub(crate) fn plug(&mut self, ports: DeviceChoice) -> bool {
        let before = self.devices();
        (self.console).set_devices(self.adapter.or(ports).over(self.usual_devices));
        self.devices() != before
    }

    /// `None` switches the cheat off.
    pub(crate) fn set_cheat(&mut self, number: c_uint, codes: Option<&str>) {
        self.cheats.remove(&number);
        match codes
            .filter(|codes| !codes.is_empty())
            .map(NamedCheat::parse)
        {
            Some(Ok(cheat)) => _ = self.cheats.insert(number, cheat.codes),
            Some(Err(error)) => self.notices.push(error.to_string()),
            None => {}
        }
        let all: Vec<Cheat> = self.cheats.values().flatten().copied().collect();
        self.console.set_cheats(&all);
    }

    pub(crate) fn clear_cheats(&mut self) {
        self.cheats.clear();
        self.console.set_cheats(&[]);
    }

    pub(crate) fn devices(&self) -> Devices {
        self.console.devices()
    }

    pub(crate) fn held(&self) -> Held {
        self.console.held()
    }

    /// Runs `job` with the saved game and the front end's buffer in step before and after.
    fn in_step<T>(&mut self, job: impl FnOnce(&mut Self) -> T) -> T {
        if let Some(save_ram) = &mut self.save_ram {
            self.notices.extend(save_ram.take_up(&mut self.console));
        }
        let result = job(self);
        if let Some(save_ram) = &mut self.save_ram {
            save_ram.publish(&self.console);
        }
        result
    }

    pub(crate) fn reset(&mut self) {
        self.in_step(|game| game.console.reset());
    }

    pub(crate) fn run_frame(&mut self, mut input: Input, wanted: Wanted, output: &mut Output) {
        if !self.opposite_directions {
            input.pads = input.pads.map(without_opposites);
            input.peripherals.pads = input.peripherals.pads.map(without_opposites);
        }
        input.apply(&mut self.console);
        self.console.set_video_enabled(wanted.video);
        self.console.set_audio_enabled(wanted.audio);
        self.in_step(|game| game.console.run_frame());
        if let Some(save_ram) = &mut self.save_ram {
            save_ram.battery.count_frame(self.console.cartridge());
        }
        if wanted.video {
            output.screen.update(self.console.frame());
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
        let pixel_aspect = pixel_aspect(self.console.region()) as f32;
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

    /// An old state may bring another region than the game now starts in.
    pub(crate) fn changed_av_info(&mut self) -> Option<abi::SystemAvInfo> {
        let region = self.console.region();
        (std::mem::replace(&mut self.announced_region, region) != region).then(|| self.av_info())
    }

    /// One of libretro's kinds of memory. It stays at one address for as long as the game does.
    pub(crate) fn memory(&mut self, id: c_uint) -> Option<&mut [u8]> {
        match id {
            abi::MEMORY_SYSTEM_RAM => Some(self.console.ram_mut()),
            abi::MEMORY_SAVE_RAM => Some(self.save_ram.as_mut()?.lend(&mut self.console)),
            _ => None,
        }
    }

    /// The console's RAM and the cartridge's, each with its first address. The pieces are small
    /// enough to be aligned to their size, as front ends need.
    pub(crate) fn rams(&mut self) -> Vec<(usize, *mut [u8])> {
        const PIECE: usize = 0x2000;
        let work_ram = self.console.cartridge_mut().work_ram_mut();
        let shown = work_ram.len().min(self.ram_window.len());
        let pieces = work_ram[..shown].chunks_mut(PIECE).map(std::ptr::from_mut);
        let mut rams: Vec<_> = self.ram_window.clone().step_by(PIECE).zip(pieces).collect();
        rams.insert(0, (0, &raw mut self.console.ram_mut()[..]));
        rams
    }

    /// Fixed, since front ends size their rewind and netplay buffers once.
    pub(crate) fn state_size(&self) -> usize {
        self.state_size
    }

    /// Starts `buffer` with a state, if it is large enough.
    pub(crate) fn save_state(&mut self, buffer: &mut [u8]) -> bool {
        let state = self.in_step(|game| game.console.save_state());
        let fits = buffer.len() >= self.state_size.max(state.len());
        if fits {
            buffer[..state.len()].copy_from_slice(&state);
        }
        fits
    }

    /// Loads the state that `buffer` starts with; the rest is padding. Frames that are about to be
    /// played again need no backup.
    pub(crate) fn load_state(&mut self, buffer: &[u8], is_replay: bool) -> Result<(), StateError> {
        let load = |console: &mut Console| match console.load_state(buffer) {
            Err(StateError::Size { size, expected }) if size > expected => {
                console.load_state(&buffer[..expected])
            }
            result => result,
        };
        self.in_step(|game| {
            let before = game.console.cartridge().save_data_in_use();
            let before = before.filter(|_| !is_replay).map(<[u8]>::to_vec);
            load(&mut game.console)?;
            if let (Some(save_ram), Some(before)) = (&mut game.save_ram, before) {
                game.notices
                    .extend(save_ram.back_up(&game.console, &before));
            }
            Ok(())
        })
    }
}
