//! The front end's callbacks, behind safe methods.
//!
//! Calling them is sound because whoever set them promised that they follow `libretro.h`.

mod options;

use std::ffi::{CStr, CString, c_char, c_int, c_uint};
use std::fmt::Display;
use std::path::PathBuf;
use std::ptr;

use nestegg::{Frame, Held};

use crate::input::{Layout, Reading};
use crate::view::{Crop, View};
use crate::{abi, disk_control, input};

/// How long a warning stays on the screen, and how long the name of a disk side does.
const MESSAGE_FRAMES: c_uint = 360;
const BRIEF_MESSAGE_FRAMES: c_uint = 120;

/// What a save state is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StateUse {
    /// The player saves or loads it, and it may be written to a file.
    Player,
    /// Run-ahead or netplay will play its frames again.
    Replay,
    /// The same, in a second copy of the core.
    SecondInstance,
}

/// What the front end will use of the coming frame. Running ahead, it throws most away.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    pub video: bool,
    pub audio: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Frontend {
    pub environment: Option<abi::Environment>,
    pub video: Option<abi::VideoRefresh>,
    pub audio: Option<abi::AudioSampleBatch>,
    pub input_poll: Option<abi::InputPoll>,
    pub input_state: Option<abi::InputState>,
    /// One call can read a whole pad.
    pub has_input_bitmasks: bool,
    /// What the player has put in each port, by its number in [`input::KINDS`].
    pub kinds: [c_uint; 2],
}

impl Frontend {
    pub(crate) const NONE: Self = Self {
        environment: None,
        video: None,
        audio: None,
        input_poll: None,
        input_state: None,
        has_input_bitmasks: false,
        kinds: [abi::DEVICE_JOYPAD; 2],
    };

    /// # Safety
    ///
    /// `T` must be what `libretro.h` gives for `command`, and any pointer in it must be valid.
    unsafe fn ask<T: ?Sized>(&self, command: c_uint, data: &mut T) -> bool {
        // SAFETY: as the caller promises.
        self.environment
            .is_some_and(|call| unsafe { call(command, ptr::from_mut(data).cast()) })
    }

    pub(crate) fn accepts_xrgb8888(&self) -> bool {
        // SAFETY: the command takes an enum, which is an int.
        unsafe { self.ask(abi::SET_PIXEL_FORMAT, &mut { abi::PIXEL_FORMAT_XRGB8888 }) }
    }

    pub(crate) fn offers_input_bitmasks(&self) -> bool {
        // SAFETY: the command takes a bool. Front ends answer by the result alone.
        unsafe { self.ask(abi::GET_INPUT_BITMASKS, &mut false) }
    }

    /// The version of one of the front end's interfaces.
    fn version(&self, command: c_uint) -> c_uint {
        let mut version: c_uint = 0;
        // SAFETY: every command for a version takes an unsigned int.
        let answered = unsafe { self.ask(command, &mut version) };
        if answered { version } else { 0 }
    }

    pub(crate) fn option(&self, key: &CStr) -> Option<String> {
        let mut variable = abi::Variable {
            key: key.as_ptr(),
            value: ptr::null(),
        };
        // SAFETY: the command takes a variable, and leaves a string or null as its value.
        unsafe {
            let is_set = self.ask(abi::GET_VARIABLE, &mut variable) && !variable.value.is_null();
            is_set.then(|| {
                CStr::from_ptr(variable.value)
                    .to_string_lossy()
                    .into_owned()
            })
        }
    }

    /// One of the front end's folders. An empty one means that of the game.
    pub(crate) fn folder(&self, command: c_uint) -> Option<PathBuf> {
        let mut folder: *const c_char = ptr::null();
        // SAFETY: every command for a folder takes a pointer, and leaves a string or null in it.
        unsafe {
            self.ask(command, &mut folder).then(|| {
                let folder = (!folder.is_null()).then(|| CStr::from_ptr(folder));
                (*folder.unwrap_or_default().to_string_lossy()).into()
            })
        }
    }

    pub(crate) fn offer_disk_control(&self) {
        let mut callbacks = disk_control::CALLBACKS;
        // SAFETY: the commands take these callbacks, which they copy.
        unsafe {
            match self.version(abi::GET_DISK_CONTROL_INTERFACE_VERSION) {
                0 => self.ask(abi::SET_DISK_CONTROL_INTERFACE, &mut callbacks.basic),
                _ => self.ask(abi::SET_DISK_CONTROL_EXT_INTERFACE, &mut callbacks),
            }
        };
    }

    pub(crate) fn options_changed(&self) -> bool {
        let mut changed = false;
        // SAFETY: the command takes a bool.
        unsafe { self.ask(abi::GET_VARIABLE_UPDATE, &mut changed) && changed }
    }

    pub(crate) fn declare_devices(&self) {
        // Some front ends keep the pointer, so the list is a constant.
        const KINDS: &[abi::ControllerDescription] = &{
            let mut kinds = [abi::ControllerDescription {
                desc: ptr::null(),
                id: 0,
            }; input::KINDS.len()];
            let mut n = 0;
            while n < kinds.len() {
                (kinds[n].id, kinds[n].desc) = (input::KINDS[n].0, input::KINDS[n].1.as_ptr());
                n += 1;
            }
            kinds
        };
        // Pads 3 and 4 have only the first kind.
        let ports = [KINDS.len(), KINDS.len(), 1, 1].map(|count| abi::ControllerInfo {
            types: KINDS.as_ptr(),
            num_types: count as c_uint,
        });
        // SAFETY: the command takes a list for each port, ended by a null one.
        unsafe {
            self.ask(
                abi::SET_CONTROLLER_INFO,
                &mut *null_ended(ports.into_iter()),
            )
        };
    }

    pub(crate) fn describe_buttons(&self, layout: Layout) {
        let labels = layout.labels().into_iter();
        let descriptors = labels.map(|(port, id, name)| abi::InputDescriptor {
            port,
            device: abi::DEVICE_JOYPAD,
            index: 0,
            id,
            description: name.as_ptr(),
        });
        // SAFETY: the command takes descriptors, ended by a null one.
        unsafe { self.ask(abi::SET_INPUT_DESCRIPTORS, &mut *null_ended(descriptors)) };
    }

    /// Tells cheat searches and achievements where each RAM starts among the CPU's addresses.
    ///
    /// # Safety
    ///
    /// The RAMs must stay where they are until the game is unloaded.
    pub(crate) unsafe fn describe_memory(&self, rams: &[(usize, *mut [u8])]) {
        let describe = |&(start, ram): &(usize, *mut [u8])| abi::MemoryDescriptor {
            flags: if start == 0 {
                abi::MEMDESC_SYSTEM_RAM
            } else {
                0
            },
            ptr: ram.cast(),
            start,
            len: ram.len(),
            ..Default::default()
        };
        let descriptors: Vec<_> = rams.iter().map(describe).collect();
        let mut map = abi::MemoryMap {
            descriptors: descriptors.as_ptr(),
            num_descriptors: descriptors.len() as c_uint,
        };
        // SAFETY: the command takes a map, which it copies; the caller vouches for the memory.
        unsafe { self.ask(abi::SET_MEMORY_MAPS, &mut map) };
    }

    /// Only from inside `retro_run`.
    pub(crate) fn announce(&self, old: View, new: View) {
        let mut av_info = new.av_info();
        // SAFETY: the commands take these structs.
        unsafe {
            if old.region == new.region {
                self.ask(abi::SET_GEOMETRY, &mut av_info.geometry)
            } else {
                self.ask(abi::SET_SYSTEM_AV_INFO, &mut av_info)
            }
        };
    }

    pub(crate) fn wanted(&self) -> Wanted {
        const VIDEO: c_int = 1;
        // Sound that is merely unused must still be made, for the next frame's to be right.
        const NO_AUDIO_EVER: c_int = 8;
        let mut flags = VIDEO;
        // SAFETY: the command takes an int.
        let answered = unsafe { self.ask(abi::GET_AUDIO_VIDEO_ENABLE, &mut flags) };
        Wanted {
            video: !answered || flags & VIDEO != 0,
            audio: !answered || flags & NO_AUDIO_EVER == 0,
        }
    }

    /// What the state that is being saved or loaded is for.
    pub(crate) fn state_use(&self) -> StateUse {
        // This flag is how front ends said so before there were contexts.
        const FAST_STATES: c_int = 4;
        let mut answer = abi::SAVESTATE_CONTEXT_NORMAL;
        // SAFETY: both commands take an int.
        unsafe {
            if self.ask(abi::GET_SAVESTATE_CONTEXT, &mut answer) {
                match answer {
                    abi::SAVESTATE_CONTEXT_RUNAHEAD_SAME_INSTANCE
                    | abi::SAVESTATE_CONTEXT_ROLLBACK_NETPLAY => StateUse::Replay,
                    abi::SAVESTATE_CONTEXT_RUNAHEAD_SAME_BINARY => StateUse::SecondInstance,
                    _ => StateUse::Player,
                }
            } else if self.ask(abi::GET_AUDIO_VIDEO_ENABLE, &mut answer)
                && answer & FAST_STATES != 0
            {
                StateUse::Replay
            } else {
                StateUse::Player
            }
        }
    }

    /// Shows a short message for a moment.
    pub(crate) fn say(&self, text: String) {
        self.show_message(
            &CString::new(text).unwrap_or_default(),
            BRIEF_MESSAGE_FRAMES,
        );
    }

    fn show_message(&self, text: &CStr, frames: c_uint) {
        let msg = text.as_ptr();
        // SAFETY: the command takes a message.
        unsafe { self.ask(abi::SET_MESSAGE, &mut abi::Message { msg, frames }) };
    }

    /// Shows an error to the player, and logs it.
    pub(crate) fn report(&self, error: impl Display) {
        self.tell(abi::LOG_ERROR, error);
    }

    /// Shows a message and logs it, on standard error if the front end has no log.
    pub(crate) fn tell(&self, log_level: c_int, text: impl Display) {
        let text = CString::new(format!("nestegg: {text}")).unwrap_or_default();
        self.show_message(&text, MESSAGE_FRAMES);
        let mut log: Option<abi::LogPrintf> = None;
        // SAFETY: the command takes a struct of one function, which is like printf.
        unsafe {
            self.ask(abi::GET_LOG_INTERFACE, &mut log);
            match log {
                Some(log) => log(log_level, c"%s\n".as_ptr(), text.as_ptr()),
                None => eprintln!("{}", text.to_string_lossy()),
            }
        }
    }

    pub(crate) fn poll(&self, layout: Layout, crop: Crop, before: Held) -> Reading {
        if let Some(poll) = self.input_poll {
            // SAFETY: it takes nothing.
            unsafe { poll() };
        }
        let reader = input::Reader {
            state: |port, kind, id| {
                // SAFETY: it takes only numbers.
                (self.input_state).map_or(0, |state| unsafe { state(port as c_uint, kind, 0, id) })
            },
            has_bitmasks: self.has_input_bitmasks,
            kinds: self.kinds,
            crop,
        };
        reader.read(layout, before)
    }

    pub(crate) fn show(&self, pixels: &[u32; Frame::WIDTH * Frame::HEIGHT], crop: Crop) {
        let start = pixels[crop.start()..].as_ptr().cast();
        let [width, height] = [crop.width(), crop.height()].map(|size| size as c_uint);
        if let Some(video) = self.video {
            // SAFETY: a crop lies within the buffer.
            unsafe { video(start, width, height, Frame::WIDTH * 4) };
        }
    }

    pub(crate) fn play(&self, mut samples: &[[i16; 2]]) {
        while let (Some(audio), [_, ..]) = (self.audio, samples) {
            // SAFETY: the length is the buffer's.
            match unsafe { audio(samples.as_ptr().cast(), samples.len()) } {
                0 => break,
                taken => samples = samples.get(taken..).unwrap_or_default(),
            }
        }
    }
}

fn null_ended<T: Default>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.chain([T::default()]).collect()
}
