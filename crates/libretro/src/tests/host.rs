//! A front end that keeps what the core gives it.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{ptr, slice};

use crate::abi;

/// The most samples that this front end takes in one call.
const AUDIO_CHUNK: usize = 300;

#[derive(Default)]
pub(crate) struct Host {
    pub options: Vec<(&'static CStr, &'static CStr)>,
    /// One bit for each button of the RetroPad.
    pub pads: [i16; 2],
    /// The port, device, id and value of all else that is not 0.
    pub others: Vec<(c_uint, c_uint, c_uint, i16)>,
    pub save_folder: Option<CString>,
    pub system_folder: Option<CString>,
    pub disk_control: Option<abi::DiskControlCallback>,
    pub disk_label: Option<abi::GetImageText>,
    /// That of both the options' interface and the disk's; `None` is a front end from before them.
    pub version: Option<c_uint>,
    pub state_context: Option<c_int>,
    pub declared: Vec<Declared>,
    pub categories: Vec<String>,
    /// The port, number and name of each described button.
    pub buttons: Vec<(c_uint, c_uint, String)>,
    /// Each aspect ratio that was announced during play, with the frame rate if that was too.
    pub announced: Vec<(f32, Option<f64>)>,
    pub width: usize,
    pub has_bitmasks: bool,
    pub discards_video: bool,
    pub runs_ahead: bool,
    pub pixels: Vec<u32>,
    pub samples: Vec<[i16; 2]>,
    pub messages: Vec<String>,
    /// The CPU address and length of each described RAM.
    pub memory_map: Vec<(usize, usize)>,
}

/// A core option, as far as the interface's version describes it.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Declared {
    pub key: String,
    pub title: String,
    /// The default first.
    pub values: Vec<String>,
    pub info: String,
    pub category: String,
}

thread_local! {
    pub(crate) static HOST: RefCell<Host> = RefCell::default();
}

/// Starts the core, and keeps other tests off it until the result is dropped.
pub(crate) fn start() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    HOST.take();
    crate::retro_deinit();
    // SAFETY: the callbacks below follow libretro.h.
    unsafe {
        crate::retro_set_environment(Some(environment));
        crate::retro_set_video_refresh(Some(video));
        crate::retro_set_audio_sample_batch(Some(audio));
        crate::retro_set_input_state(Some(input));
    }
    crate::retro_init();
    turn
}

/// Sets an option, as the player does in the menu.
pub(crate) fn choose(key: &'static CStr, value: &'static CStr) {
    HOST.with_borrow_mut(|host| host.options.insert(0, (key, value)));
}

pub(crate) fn hold(buttons: i16) {
    HOST.with_borrow_mut(|host| host.pads[0] = buttons);
}

pub(crate) fn load(path: &str, rom: &[u8]) -> bool {
    let path = CString::new(path).unwrap();
    let info = abi::GameInfo {
        path: path.as_ptr(),
        data: rom.as_ptr().cast(),
        size: rom.len(),
        meta: ptr::null(),
    };
    // SAFETY: the pointers are to `path` and `rom`.
    unsafe { crate::retro_load_game(Some(&info)) }
}

pub(crate) fn run(frames: usize) {
    for _ in 0..frames {
        crate::retro_run();
    }
}

/// A copy of one of the core's memories.
pub(crate) fn memory(id: c_uint) -> Vec<u8> {
    let (data, size) = (
        crate::retro_get_memory_data(id),
        crate::retro_get_memory_size(id),
    );
    assert!(!data.is_null());
    // SAFETY: the core gave both.
    unsafe { slice::from_raw_parts(data.cast(), size) }.to_vec()
}

pub(crate) fn serialize(size: usize) -> Option<Vec<u8>> {
    let mut state = vec![0xAA; size];
    // SAFETY: the size is the buffer's.
    unsafe { crate::retro_serialize(state.as_mut_ptr().cast(), size) }.then_some(state)
}

pub(crate) fn unserialize(state: &[u8]) -> bool {
    // SAFETY: the size is the buffer's.
    unsafe { crate::retro_unserialize(state.as_ptr().cast(), state.len()) }
}

unsafe extern "C" fn environment(command: c_uint, data: *mut c_void) -> bool {
    // SAFETY: each command's data is cast to the type that libretro.h gives it.
    HOST.with_borrow_mut(|host| unsafe {
        match command {
            abi::SET_PIXEL_FORMAT => return *data.cast::<c_int>() == abi::PIXEL_FORMAT_XRGB8888,
            abi::GET_INPUT_BITMASKS => return host.has_bitmasks,
            abi::GET_VARIABLE_UPDATE => *data.cast() = !host.options.is_empty(),
            abi::GET_AUDIO_VIDEO_ENABLE => {
                *data.cast() =
                    c_int::from(host.runs_ahead) << 2 | 2 | c_int::from(!host.discards_video);
            }
            abi::GET_VARIABLE => {
                let variable = &mut *data.cast::<abi::Variable>();
                let asked = CStr::from_ptr(variable.key);
                let option = host.options.iter().find(|(key, _)| *key == asked);
                variable.value = option.map_or(ptr::null(), |(_, value)| value.as_ptr());
            }
            abi::GET_SAVE_DIRECTORY => match &host.save_folder {
                Some(folder) => *data.cast() = folder.as_ptr(),
                None => return false,
            },
            abi::GET_SYSTEM_DIRECTORY => {
                *data.cast() = (host.system_folder.as_ref()).map_or(ptr::null(), |it| it.as_ptr());
            }
            abi::SET_DISK_CONTROL_INTERFACE => host.disk_control = Some(*data.cast()),
            abi::SET_DISK_CONTROL_EXT_INTERFACE => {
                let callbacks: abi::DiskControlExtCallback = *data.cast();
                host.disk_control = Some(callbacks.basic);
                host.disk_label = callbacks.get_image_label;
            }
            abi::GET_CORE_OPTIONS_VERSION | abi::GET_DISK_CONTROL_INTERFACE_VERSION => {
                let Some(version) = host.version else {
                    return false;
                };
                *data.cast() = version;
            }
            abi::GET_SAVESTATE_CONTEXT => {
                let Some(context) = host.state_context else {
                    return false;
                };
                *data.cast() = context;
            }
            abi::SET_VARIABLES | abi::SET_CORE_OPTIONS | abi::SET_CORE_OPTIONS_V2 => {
                take_options(host, command, data);
            }
            abi::SET_INPUT_DESCRIPTORS => {
                let buttons =
                    until_null::<abi::InputDescriptor>(data.cast(), |button| button.description);
                host.buttons = buttons
                    .map(|button| (button.port, button.id, text(button.description)))
                    .collect();
            }
            abi::SET_GEOMETRY => {
                let geometry = &*data.cast::<abi::GameGeometry>();
                host.announced.push((geometry.aspect_ratio, None));
            }
            abi::SET_SYSTEM_AV_INFO => {
                let info = &*data.cast::<abi::SystemAvInfo>();
                host.announced
                    .push((info.geometry.aspect_ratio, Some(info.timing.fps)));
            }
            abi::SET_MESSAGE => {
                let text = CStr::from_ptr((*data.cast::<abi::Message>()).msg);
                host.messages.push(text.to_string_lossy().into_owned());
            }
            abi::SET_MEMORY_MAPS => {
                let map = &*data.cast::<abi::MemoryMap>();
                let parts = slice::from_raw_parts(map.descriptors, map.num_descriptors as usize);
                host.memory_map = parts.iter().map(|part| (part.start, part.len)).collect();
            }
            _ => return false,
        }
        true
    })
}

unsafe fn text(text: *const c_char) -> String {
    // SAFETY: the core gave a C string.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into()
}

/// The entries of a list, up to the one whose `name` is null.
unsafe fn until_null<'a, T: 'a>(
    first: *const T,
    name: fn(&T) -> *const c_char,
) -> impl Iterator<Item = &'a T> {
    // SAFETY: the core ends each list so.
    let entries = (0..).map(move |index| unsafe { &*first.add(index) });
    entries.take_while(move |entry| !name(entry).is_null())
}

unsafe fn take_options(host: &mut Host, command: c_uint, data: *mut c_void) {
    // SAFETY: each command's data is cast to the type that libretro.h gives it.
    unsafe {
        let declared = |key, title, info, values: &abi::CoreOptionValues, default| {
            let values = until_null(values.0.as_ptr(), |value| value.value);
            let values: Vec<_> = values.map(|value| text(value.value)).collect();
            assert_eq!(values[0], text(default));
            Declared {
                key: text(key),
                title: text(title),
                values,
                info: text(info),
                ..Declared::default()
            }
        };
        host.declared = match command {
            abi::SET_VARIABLES => until_null::<abi::Variable>(data.cast(), |option| option.key)
                .map(|option| {
                    let summary = text(option.value);
                    let (title, values) = summary.split_once("; ").unwrap();
                    Declared {
                        key: text(option.key),
                        title: title.into(),
                        values: values.split('|').map(String::from).collect(),
                        ..Declared::default()
                    }
                })
                .collect(),
            abi::SET_CORE_OPTIONS => {
                until_null::<abi::CoreOptionDefinition>(data.cast(), |option| option.key)
                    .map(|v1| declared(v1.key, v1.desc, v1.info, &v1.values, v1.default_value))
                    .collect()
            }
            _ => {
                let options = &*data.cast::<abi::CoreOptionsV2>();
                let categories = until_null(options.categories, |category| category.key);
                host.categories = categories.map(|category| text(category.key)).collect();
                until_null(options.definitions, |option| option.key)
                    .map(|v2| Declared {
                        category: text(v2.category_key),
                        ..declared(v2.key, v2.desc, v2.info, &v2.values, v2.default_value)
                    })
                    .collect()
            }
        };
    }
}

unsafe extern "C" fn video(data: *const c_void, width: c_uint, height: c_uint, pitch: usize) {
    // Real front ends call back in from here, for achievements.
    assert_eq!(crate::retro_get_memory_size(abi::MEMORY_SYSTEM_RAM), 2048);
    let width = width as usize;
    // SAFETY: the core gave these sizes.
    let line = |y| unsafe { slice::from_raw_parts(data.byte_add(y * pitch).cast::<u32>(), width) };
    let lines: Vec<_> = (0..height as usize).map(line).collect();
    HOST.with_borrow_mut(|host| {
        host.width = width;
        host.pixels = lines.concat();
    });
}

unsafe extern "C" fn audio(data: *const i16, frames: usize) -> usize {
    // SAFETY: the core gave at least this many.
    let samples = unsafe { slice::from_raw_parts(data.cast(), frames.min(AUDIO_CHUNK)) };
    HOST.with_borrow_mut(|host| host.samples.extend_from_slice(samples));
    samples.len()
}

extern "C" fn input(port: c_uint, device: c_uint, _index: c_uint, id: c_uint) -> i16 {
    HOST.with_borrow(|host| match id {
        _ if device != abi::DEVICE_JOYPAD || port > 1 => {
            let found = host
                .others
                .iter()
                .find(|it| (it.0, it.1, it.2) == (port, device, id));
            found.map_or(0, |it| it.3)
        }
        abi::DEVICE_ID_JOYPAD_MASK if host.has_bitmasks => host.pads[port as usize],
        0..16 => host.pads[port as usize] >> id & 1,
        _ => 0,
    })
}
