//! A loaded game: the console, in libretro's terms.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::c_uint;

use nestegg::{Cheat, Console, Held, Region, Screen, StateError};
use nestegg_play::{Change, DeviceChoice, NamedCheat, OpenError, RomFile, without_opposites};

use crate::abi;
use crate::frontend::{StateUse, Wanted};
use crate::input::{Layout, Reading};
use crate::options::Options;
use crate::save_folder::SaveFolder;
use crate::save_ram::SaveRam;
use crate::view::View;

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
    /// Whether run-ahead's second instance has been noticed, and has not been closed since.
    pub has_second_instance: bool,
    save_ram: Option<SaveRam>,
    /// The game as it was loaded, to power on again.
    loaded: nestegg_play::Game,
    uses_database: bool,
    options: Options,
    /// [`Options::power_on_values`] when the console was last powered on.
    powered_on_with: Vec<String>,
    /// What the front end was last told.
    announced_view: View,
    described_layout: Option<Layout>,
    /// Whether the screen has yet to be given the palette.
    has_new_palette: bool,
    /// [`Reading::shoulders`] in the last frame.
    shoulders: u8,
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
        options: Options,
    ) -> Result<Self, OpenError> {
        let loaded = file.with_database(options.database).into_game()?;
        let mut console = loaded.power_on(&options.setup);
        let save_ram = SaveRam::new(&mut console, folder);
        // A state grows as flash is rewritten, by at most the flash and a few bytes a block.
        let saved = console.cartridge().save_data().map_or(0, <[u8]>::len);
        Ok(Self {
            announced_view: view(&console, &options),
            described_layout: None,
            state_size: console.save_state().len() + saved + saved / 256 + STATE_SLACK,
            console,
            side_in_hand: 0,
            has_second_instance: false,
            shoulders: 0,
            has_new_palette: true,
            save_ram,
            notices: loaded.warnings().iter().map(ToString::to_string).collect(),
            loaded,
            uses_database: options.database,
            powered_on_with: options.power_on_values(),
            options,
            cheats: BTreeMap::new(),
        })
    }

    /// Applies the options that can change while a game runs, and keeps the rest for a restart.
    pub(crate) fn set_options(&mut self, options: Options) {
        self.console.set_shortcuts(options.setup.shortcuts);
        if options.setup.overclock != self.options.setup.overclock {
            // Going back to `auto` turns it off.
            self.console.set_overclock(0);
        }
        options.setup.apply_enhancements(&mut self.console);
        self.has_new_palette |= options.palette != self.options.palette;
        self.options = options;
    }

    /// Plugs in the front end's choice, whatever a state has brought. An adapter that the options
    /// name comes first. Returns the buttons' layout, and whether the front end has yet to be told.
    pub(crate) fn plug(&mut self, ports: DeviceChoice) -> (Layout, bool) {
        let choice = self.options.setup.devices.or(ports);
        self.console.set_devices(choice.over(self.loaded.devices()));
        let layout = Layout {
            devices: self.console.devices(),
            has_turbo: self.options.turbo_frames.is_some(),
            has_disk: self.has_disk(),
        };
        (
            layout,
            self.described_layout.replace(layout) != Some(layout),
        )
    }

    pub(crate) fn has_disk(&self) -> bool {
        self.console.cartridge().disk_sides() > 0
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

    /// Presses the reset button, or cycles the power if a changed option needs that.
    pub(crate) fn restart(&mut self) {
        if self.options.database != self.uses_database {
            // Another header may need RAM of another size, and the front end holds its address.
            let advice = "To change the header correction, close the game and load it again";
            self.notices.push(advice.into());
        }
        self.in_step(|game| {
            if game.needs_power_cycle() {
                game.power_on_again();
            } else {
                game.console.reset();
            }
        });
    }

    fn needs_power_cycle(&self) -> bool {
        self.options.power_on_values() != self.powered_on_with
    }

    fn power_on_again(&mut self) {
        let mut fresh = self.loaded.power_on(&self.options.setup);
        if let Some(saved) = self.console.cartridge().save_data() {
            // It is the same cartridge, so the size is right.
            _ = fresh.cartridge_mut().load_save_data(saved);
        }
        fresh.set_cheats(self.console.cheats());
        // This leaves every RAM at its address.
        self.console.clone_from(&fresh);
        self.powered_on_with = self.options.power_on_values();
    }

    /// Returns the disk side that a shoulder button has put in, if any.
    pub(crate) fn run_frame(
        &mut self,
        reading: &Reading,
        wanted: Wanted,
        output: &mut Output,
    ) -> Option<Change> {
        let mut input = reading.input;
        // The console's count is in save states, so run-ahead and netplay repeat the same presses.
        if let Some(frames) = self.options.turbo_frames
            && (self.console.frame_count() / frames).is_multiple_of(2)
        {
            for (player, turbo) in reading.turbo.into_iter().enumerate() {
                *input.pad_mut(player) |= turbo;
            }
        }
        if !self.options.opposite_directions {
            input.pads = input.pads.map(without_opposites);
            input.peripherals.pads = input.peripherals.pads.map(without_opposites);
        }
        input.change = match reading.shoulders & !self.shoulders {
            1 => Change::by(-1, self.console.cartridge()),
            2 => Change::by(1, self.console.cartridge()),
            _ => None,
        };
        self.shoulders = reading.shoulders;
        input.apply(&mut self.console);
        self.console.set_video_enabled(wanted.video);
        self.console.set_audio_enabled(wanted.audio);
        self.in_step(|game| game.console.run_frame());
        if let Some(save_ram) = &mut self.save_ram {
            save_ram.battery.count_frame(self.console.cartridge());
        }
        if std::mem::take(&mut self.has_new_palette) {
            output.screen = Screen::new((*self.options.palette).clone());
        }
        if wanted.video {
            // A second instance would draw every picture, so there is none now.
            self.has_second_instance = false;
            output.screen.update(self.console.frame());
        }
        output.samples.clear();
        output.samples.reserve(SAMPLE_CAPACITY);
        output
            .samples
            .extend(self.console.samples().iter().map(|&sample| [sample; 2]));
        input.change
    }

    /// libretro knows two regions, and means 60 and 50 Hz by them.
    pub(crate) fn region(&self) -> c_uint {
        match self.console.region() {
            Region::Ntsc => abi::REGION_NTSC,
            _ => abi::REGION_PAL,
        }
    }

    /// Returns the view that was last announced, and the current one, which the caller must announce.
    pub(crate) fn announce_view(&mut self) -> [View; 2] {
        let present = view(&self.console, &self.options);
        [
            std::mem::replace(&mut self.announced_view, present),
            present,
        ]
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
        let window = self.loaded.ram_window();
        let work_ram = self.console.cartridge_mut().work_ram_mut();
        let shown = work_ram.len().min(window.len());
        let pieces = work_ram[..shown].chunks_mut(PIECE).map(std::ptr::from_mut);
        let mut rams: Vec<_> = window.step_by(PIECE).zip(pieces).collect();
        rams.insert(0, (0, &raw mut self.console.ram_mut()[..]));
        rams
    }

    /// Fixed, since front ends size their rewind and netplay buffers once.
    pub(crate) fn state_size(&self) -> usize {
        self.state_size
    }

    /// Starts `buffer` with a state, if it is large enough.
    ///
    /// A state for replaying frames also has the shoulder buttons, as its last byte, so that a held
    /// button does not count as pressed again. One that may become a file is padded only with zeros.
    pub(crate) fn save_state(&mut self, buffer: &mut [u8], state_use: StateUse) -> bool {
        let state = self.in_step(|game| game.console.save_state());
        if buffer.len() < self.state_size.max(state.len()) {
            return false;
        }
        if state_use != StateUse::Player
            && let Some(last) = buffer.last_mut()
        {
            *last = self.shoulders;
        }
        buffer[..state.len()].copy_from_slice(&state);
        true
    }

    /// Loads the state that `buffer` starts with; the rest is padding.
    pub(crate) fn load_state(
        &mut self,
        buffer: &[u8],
        state_use: StateUse,
    ) -> Result<(), StateError> {
        self.in_step(|game| match state_use {
            StateUse::Player => game.load_players_state(buffer),
            StateUse::Replay | StateUse::SecondInstance => game.load_replay_state(buffer),
        })
    }

    fn load_players_state(&mut self, buffer: &[u8]) -> Result<(), StateError> {
        let before = self
            .console
            .cartridge()
            .save_data_in_use()
            .map(<[u8]>::to_vec);
        load_padded(&mut self.console, buffer)?;
        self.options.setup.apply_enhancements(&mut self.console);
        if let (Some(save_ram), Some(before)) = (&mut self.save_ram, before) {
            self.notices
                .extend(save_ram.back_up(&self.console, &before));
        }
        Ok(())
    }

    /// Frames that are about to be played again need no backup.
    fn load_replay_state(&mut self, buffer: &[u8]) -> Result<(), StateError> {
        match load_padded(&mut self.console, buffer) {
            // A second instance is told of new options, but not of the restart that applied them.
            Err(StateError::OtherRegion { .. }) if self.needs_power_cycle() => {
                self.power_on_again();
                load_padded(&mut self.console, buffer)?;
            }
            result => result?,
        }
        self.shoulders = buffer.last().copied().unwrap_or(0);
        Ok(())
    }
}

fn view(console: &Console, options: &Options) -> View {
    View {
        region: console.region(),
        crop: options.crop,
        aspect: options.aspect,
    }
}

fn load_padded(console: &mut Console, buffer: &[u8]) -> Result<(), StateError> {
    match console.load_state(buffer) {
        Err(StateError::Size { size, expected }) if size > expected => {
            console.load_state(&buffer[..expected])
        }
        result => result,
    }
}
