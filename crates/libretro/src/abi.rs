//! The part of the libretro interface that the core uses. Names are those of `libretro.h`, less
//! their prefix; that header documents them.
#![expect(missing_docs, reason = "libretro.h is the reference")]

use std::ffi::{c_char, c_int, c_uint, c_void};

pub const API_VERSION: c_uint = 1;
pub const DEVICE_NONE: c_uint = 0;
pub const DEVICE_JOYPAD: c_uint = 1;
pub const DEVICE_MOUSE: c_uint = 2;
pub const DEVICE_LIGHTGUN: c_uint = 4;
pub const DEVICE_POINTER: c_uint = 6;
pub const DEVICE_ID_JOYPAD_MASK: c_uint = 256;
pub const MOUSE_X: c_uint = 0;
pub const MOUSE_LEFT: c_uint = 2;
pub const LIGHTGUN_TRIGGER: c_uint = 2;
pub const LIGHTGUN_SCREEN_X: c_uint = 13;
pub const LIGHTGUN_SCREEN_Y: c_uint = 14;
pub const LIGHTGUN_IS_OFFSCREEN: c_uint = 15;
pub const LIGHTGUN_RELOAD: c_uint = 16;
pub const POINTER_X_Y_PRESSED: [c_uint; 3] = [0, 1, 2];
pub const REGION_NTSC: c_uint = 0;
pub const REGION_PAL: c_uint = 1;
pub const MEMORY_SAVE_RAM: c_uint = 0;
pub const MEMORY_SYSTEM_RAM: c_uint = 2;
pub const MEMDESC_SYSTEM_RAM: u64 = 1 << 2;
pub const PIXEL_FORMAT_XRGB8888: c_int = 1;
pub const SAVESTATE_CONTEXT_NORMAL: c_int = 0;
pub const SAVESTATE_CONTEXT_RUNAHEAD_SAME_INSTANCE: c_int = 1;
pub const SAVESTATE_CONTEXT_RUNAHEAD_SAME_BINARY: c_int = 2;
pub const SAVESTATE_CONTEXT_ROLLBACK_NETPLAY: c_int = 3;
pub const NUM_CORE_OPTION_VALUES_MAX: usize = 128;
pub const LOG_WARN: c_int = 2;
pub const LOG_ERROR: c_int = 3;

const EXPERIMENTAL: c_uint = 0x1_0000;
pub const SET_MESSAGE: c_uint = 6;
pub const GET_SYSTEM_DIRECTORY: c_uint = 9;
pub const SET_PIXEL_FORMAT: c_uint = 10;
pub const SET_INPUT_DESCRIPTORS: c_uint = 11;
pub const SET_DISK_CONTROL_INTERFACE: c_uint = 13;
pub const GET_VARIABLE: c_uint = 15;
pub const SET_VARIABLES: c_uint = 16;
pub const GET_VARIABLE_UPDATE: c_uint = 17;
pub const GET_LOG_INTERFACE: c_uint = 27;
pub const GET_SAVE_DIRECTORY: c_uint = 31;
pub const SET_SYSTEM_AV_INFO: c_uint = 32;
pub const SET_CONTROLLER_INFO: c_uint = 35;
pub const SET_MEMORY_MAPS: c_uint = 0x24 | EXPERIMENTAL;
pub const SET_GEOMETRY: c_uint = 37;
pub const GET_AUDIO_VIDEO_ENABLE: c_uint = 0x2F | EXPERIMENTAL;
pub const GET_INPUT_BITMASKS: c_uint = 0x33 | EXPERIMENTAL;
pub const GET_CORE_OPTIONS_VERSION: c_uint = 52;
pub const SET_CORE_OPTIONS: c_uint = 53;
pub const GET_DISK_CONTROL_INTERFACE_VERSION: c_uint = 57;
pub const SET_DISK_CONTROL_EXT_INTERFACE: c_uint = 58;
pub const SET_CORE_OPTIONS_V2: c_uint = 67;
pub const GET_SAVESTATE_CONTEXT: c_uint = 0x48 | EXPERIMENTAL;

pub const fn subclass(device: c_uint, id: c_uint) -> c_uint {
    (id + 1) << 8 | device
}

pub type Environment = unsafe extern "C" fn(command: c_uint, data: *mut c_void) -> bool;
pub type VideoRefresh =
    unsafe extern "C" fn(data: *const c_void, width: c_uint, height: c_uint, pitch: usize);
pub type AudioSample = unsafe extern "C" fn(left: i16, right: i16);
pub type AudioSampleBatch = unsafe extern "C" fn(data: *const i16, frames: usize) -> usize;
pub type InputPoll = unsafe extern "C" fn();
pub type InputState =
    unsafe extern "C" fn(port: c_uint, device: c_uint, index: c_uint, id: c_uint) -> i16;
pub type GetImageText = unsafe extern "C" fn(index: c_uint, text: *mut c_char, size: usize) -> bool;
pub type LogPrintf = unsafe extern "C" fn(level: c_int, format: *const c_char, ...);

#[derive(Debug)]
#[repr(C)]
pub struct SystemInfo {
    pub library_name: *const c_char,
    pub library_version: *const c_char,
    pub valid_extensions: *const c_char,
    pub need_fullpath: bool,
    pub block_extract: bool,
}

#[derive(Debug, Default)]
#[repr(C)]
pub struct SystemAvInfo {
    pub geometry: GameGeometry,
    pub timing: SystemTiming,
}

#[derive(Debug, Default)]
#[repr(C)]
pub struct GameGeometry {
    pub base_width: c_uint,
    pub base_height: c_uint,
    pub max_width: c_uint,
    pub max_height: c_uint,
    pub aspect_ratio: f32,
}

#[derive(Debug, Default)]
#[repr(C)]
pub struct SystemTiming {
    pub fps: f64,
    pub sample_rate: f64,
}

#[derive(Debug)]
#[repr(C)]
pub struct GameInfo {
    pub path: *const c_char,
    pub data: *const c_void,
    pub size: usize,
    pub meta: *const c_char,
}

#[derive(Debug, Default)]
#[repr(C)]
pub struct Variable {
    pub key: *const c_char,
    pub value: *const c_char,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct CoreOptionValue {
    pub value: *const c_char,
    pub label: *const c_char,
}

/// An option's values, ended by a null one.
#[derive(Debug)]
#[repr(transparent)]
pub struct CoreOptionValues(pub [CoreOptionValue; NUM_CORE_OPTION_VALUES_MAX]);

impl Default for CoreOptionValues {
    fn default() -> Self {
        Self([CoreOptionValue::default(); _])
    }
}

#[derive(Debug, Default)]
#[repr(C)]
pub struct CoreOptionDefinition {
    pub key: *const c_char,
    pub desc: *const c_char,
    pub info: *const c_char,
    pub values: CoreOptionValues,
    pub default_value: *const c_char,
}

#[derive(Debug, Default)]
#[repr(C)]
pub struct CoreOptionV2Category {
    pub key: *const c_char,
    pub desc: *const c_char,
    pub info: *const c_char,
}

#[derive(Debug, Default)]
#[repr(C)]
pub struct CoreOptionV2Definition {
    pub key: *const c_char,
    pub desc: *const c_char,
    pub desc_categorized: *const c_char,
    pub info: *const c_char,
    pub info_categorized: *const c_char,
    pub category_key: *const c_char,
    pub values: CoreOptionValues,
    pub default_value: *const c_char,
}

#[derive(Debug)]
#[repr(C)]
pub struct CoreOptionsV2 {
    pub categories: *const CoreOptionV2Category,
    pub definitions: *const CoreOptionV2Definition,
}

#[derive(Debug)]
#[repr(C)]
pub struct Message {
    pub msg: *const c_char,
    pub frames: c_uint,
}

#[derive(Debug, Default)]
#[repr(C)]
pub struct InputDescriptor {
    pub port: c_uint,
    pub device: c_uint,
    pub index: c_uint,
    pub id: c_uint,
    pub description: *const c_char,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ControllerDescription {
    pub desc: *const c_char,
    pub id: c_uint,
}

#[derive(Debug, Default)]
#[repr(C)]
pub struct ControllerInfo {
    pub types: *const ControllerDescription,
    pub num_types: c_uint,
}

#[derive(Debug, Default)]
#[repr(C)]
pub struct MemoryDescriptor {
    pub flags: u64,
    pub ptr: *mut c_void,
    pub offset: usize,
    pub start: usize,
    pub select: usize,
    pub disconnect: usize,
    pub len: usize,
    pub addrspace: *const c_char,
}

#[derive(Debug)]
#[repr(C)]
pub struct MemoryMap {
    pub descriptors: *const MemoryDescriptor,
    pub num_descriptors: c_uint,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct DiskControlCallback {
    pub set_eject_state: extern "C" fn(ejected: bool) -> bool,
    pub get_eject_state: extern "C" fn() -> bool,
    pub get_image_index: extern "C" fn() -> c_uint,
    pub set_image_index: extern "C" fn(index: c_uint) -> bool,
    pub get_num_images: extern "C" fn() -> c_uint,
    pub replace_image_index: extern "C" fn(index: c_uint, info: *const GameInfo) -> bool,
    pub add_image_index: extern "C" fn() -> bool,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct DiskControlExtCallback {
    /// The first seven fields, which are the older interface's.
    pub basic: DiskControlCallback,
    pub set_initial_image: Option<unsafe extern "C" fn(index: c_uint, path: *const c_char) -> bool>,
    pub get_image_path: Option<GetImageText>,
    pub get_image_label: Option<GetImageText>,
}
