//! nestegg as a [libretro](https://www.libretro.com) core, for RetroArch and other front ends.
//!
//! The crate builds `libnestegg_libretro.so`, which exports the functions below. `libretro.h` says
//! when each may be called. None lets a panic out, and all but `retro_run` may be called from
//! inside a callback.
//!
//! ```sh
//! cargo build --release -p nestegg-libretro
//! retroarch -L target/release/libnestegg_libretro.so game.nes
//! ```
#![expect(unsafe_code, reason = "this is the boundary with C")]

pub mod abi;
mod disk_control;
mod frontend;
mod game;
mod input;
mod options;
mod save_folder;
mod save_ram;
#[cfg(test)]
mod tests;
mod view;

use std::ffi::{CStr, c_char, c_uint, c_void};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::slice;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use frontend::{Frontend, StateUse};
use game::{Game, Output};
use nestegg::cartridge::DiskError;
use nestegg_play::RomFile;
use options::Options;
use save_folder::SaveFolder;

// libretro passes no context, so the core's state is global. `FRONTEND` and `GAME` are never held
// during a callback, which may call back in.
static FRONTEND: Mutex<Frontend> = Mutex::new(Frontend::NONE);
static GAME: Mutex<Option<Game>> = Mutex::new(None);
static OUTPUT: LazyLock<Mutex<Output>> = LazyLock::new(Mutex::default);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn frontend() -> Frontend {
    *lock(&FRONTEND)
}

/// Runs `job`. If it panics, tells the player and gives `None`.
fn guarded<T>(job: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(job))
        .inspect_err(|_| frontend().report("internal error; standard error has the details"))
        .ok()
}

/// Runs `job` on the game, guarded, if one is loaded, and then shows its notices.
fn with_game<T>(job: impl FnOnce(&mut Game) -> T) -> Option<T> {
    let run = |game: &mut Game| (job(game), std::mem::take(&mut game.notices));
    let (result, notices) = guarded(|| lock(&GAME).as_mut().map(run))??;
    for notice in notices {
        frontend().tell(abi::LOG_WARN, notice);
    }
    Some(result)
}

/// The version of the libretro interface.
#[unsafe(no_mangle)]
pub extern "C" fn retro_api_version() -> c_uint {
    abi::API_VERSION
}

/// Names the core and the files that it takes.
#[unsafe(no_mangle)]
pub extern "C" fn retro_get_system_info(info: &mut MaybeUninit<abi::SystemInfo>) {
    info.write(abi::SystemInfo {
        library_name: c"nestegg".as_ptr(),
        library_version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        valid_extensions: c"nes|fds|nsf|nsfe".as_ptr(),
        need_fullpath: false,
        block_extract: false,
    });
}

/// Takes the callback for requests, and declares the core's options and devices through it.
///
/// # Safety
///
/// The callback must behave as `libretro.h` says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_set_environment(callback: Option<abi::Environment>) {
    lock(&FRONTEND).environment = callback;
    frontend().declare_options();
    frontend().declare_devices();
}

macro_rules! callback_setter {
    ($name:ident, $field:ident: $type:ty) => {
        /// Takes one of the front end's callbacks.
        ///
        /// # Safety
        ///
        /// The callback must behave as `libretro.h` says.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(callback: Option<$type>) {
            lock(&FRONTEND).$field = callback;
        }
    };
}
callback_setter!(retro_set_video_refresh, video: abi::VideoRefresh);
callback_setter!(retro_set_audio_sample_batch, audio: abi::AudioSampleBatch);
callback_setter!(retro_set_input_poll, input_poll: abi::InputPoll);
callback_setter!(retro_set_input_state, input_state: abi::InputState);

/// Unused: sound is sent a frame at a time.
#[unsafe(no_mangle)]
pub extern "C" fn retro_set_audio_sample(_: Option<abi::AudioSample>) {}

/// Starts the core, and leaves it to the game what is in each port.
#[unsafe(no_mangle)]
pub extern "C" fn retro_init() {
    lock(&FRONTEND).kinds = Frontend::NONE.kinds;
}

/// Stops the core.
#[unsafe(no_mangle)]
pub extern "C" fn retro_deinit() {
    retro_unload_game();
}

/// Plugs one of the declared devices into a port. A plain RetroPad leaves it to the game.
#[unsafe(no_mangle)]
pub extern "C" fn retro_set_controller_port_device(port: c_uint, device: c_uint) {
    if let Some(kind) = lock(&FRONTEND).kinds.get_mut(port as usize) {
        *kind = device;
    }
    plug_devices(&frontend());
}

/// Plugs in what the front end has chosen, and tells it if that changes what the buttons do.
fn plug_devices(frontend: &Frontend) {
    if let Some((layout, true)) = with_game(|game| game.plug(input::choice(frontend.kinds))) {
        frontend.describe_buttons(layout);
    }
}

/// Takes up any options that the player has changed.
fn update_options(frontend: &Frontend) {
    if frontend.options_changed() {
        let options = Options::read(frontend);
        with_game(|game| game.set_options(options));
    }
}

/// Powers on with this ROM, or tells the player why not.
///
/// # Safety
///
/// `data` must be null or point to `size` bytes, and `path` must be null or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_load_game(info: Option<&abi::GameInfo>) -> bool {
    let Some(info) = info else { return false };
    // SAFETY: as the caller promises.
    let (rom, path) = unsafe {
        let path = (!info.path.is_null()).then(|| CStr::from_ptr(info.path));
        (bytes(info.data, info.size), path.unwrap_or_default())
    };
    let path = path.to_string_lossy();
    guarded(|| load(rom, Path::new(&*path)).map_err(|error| frontend().report(error)))
        == Some(Ok(()))
}

fn load(rom: &[u8], path: &Path) -> Result<(), String> {
    let frontend = frontend();
    if !frontend.accepts_xrgb8888() {
        return Err("the front end cannot show XRGB8888 pixels; try another video driver".into());
    }
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let folder = SaveFolder::new(frontend.folder(abi::GET_SAVE_DIRECTORY).as_deref(), path);
    let refuse = |error| format!("{file_name}: {error}");
    let mut file = RomFile::new(&file_name, rom.to_vec()).map_err(refuse)?;
    if file.needs_bios() {
        file = file.with_bios(read_bios(&frontend, path)?);
        frontend.offer_disk_control();
    }
    let options = Options::read(&frontend);
    let game = Game::load(file, folder, options).map_err(refuse)?;
    let rams = lock(&GAME).insert(game).rams();
    // SAFETY: the game stays in `GAME` until it is unloaded, and never moves its RAM.
    unsafe { frontend.describe_memory(&rams) };
    plug_devices(&frontend);
    let has_input_bitmasks = frontend.offers_input_bitmasks();
    lock(&FRONTEND).has_input_bitmasks = has_input_bitmasks;
    Ok(())
}

/// A front end that has no system folder means that of the game.
fn read_bios(frontend: &Frontend, game: &Path) -> Result<Vec<u8>, String> {
    let folder =
        (frontend.folder(abi::GET_SYSTEM_DIRECTORY)).filter(|it| !it.as_os_str().is_empty());
    let path = folder.map_or(game.with_file_name(RomFile::BIOS_NAME), |it| {
        it.join(RomFile::BIOS_NAME)
    });
    if !path.exists() {
        return Err(format!(
            "{}; put it at {}",
            DiskError::NoBios,
            path.display()
        ));
    }
    nestegg_files::read(path, RomFile::MAX_BIOS_SIZE).map_err(|error| error.to_string())
}

/// # Safety
///
/// `data` must be null or point to `size` bytes that outlive the result.
unsafe fn bytes<'a>(data: *const c_void, size: usize) -> &'a [u8] {
    if data.is_null() {
        return &[];
    }
    // SAFETY: as the caller promises.
    unsafe { slice::from_raw_parts(data.cast(), size) }
}

/// Fails: the core has no subsystems.
#[unsafe(no_mangle)]
pub extern "C" fn retro_load_game_special(_: c_uint, _: *const abi::GameInfo, _: usize) -> bool {
    false
}

/// Powers off.
#[unsafe(no_mangle)]
pub extern "C" fn retro_unload_game() {
    guarded(|| *lock(&GAME) = None);
}

/// Gives the picture's size and shape, and the frame and sample rates.
#[unsafe(no_mangle)]
pub extern "C" fn retro_get_system_av_info(info: &mut MaybeUninit<abi::SystemAvInfo>) {
    let av_info = with_game(Game::announce_view).map(|[_, view]| view.av_info());
    info.write(av_info.unwrap_or_default());
}

/// NTSC, or PAL for both 50 Hz consoles.
#[unsafe(no_mangle)]
pub extern "C" fn retro_get_region() -> c_uint {
    with_game(|game| game.region()).unwrap_or(abi::REGION_NTSC)
}

/// Presses the reset button, or cycles the power if an option marked "(restart)" has changed.
#[unsafe(no_mangle)]
pub extern "C" fn retro_reset() {
    // No frame runs between changing an option in the menu and choosing Restart there.
    guarded(|| update_options(&frontend()));
    with_game(Game::restart);
}

/// Reads the devices, runs one frame, and hands over its picture and sound.
#[unsafe(no_mangle)]
pub extern "C" fn retro_run() {
    guarded(|| {
        let frontend = frontend();
        update_options(&frontend);
        let prepare = |game: &mut Game| {
            let plugged = game.plug(input::choice(frontend.kinds));
            (plugged, game.announce_view(), game.held())
        };
        let Some(((layout, is_new_layout), [old_view, view], held)) = with_game(prepare) else {
            return;
        };
        if is_new_layout {
            frontend.describe_buttons(layout);
        }
        if view != old_view {
            frontend.announce(old_view, view);
        }
        let reading = frontend.poll(layout, view.crop, held);
        let wanted = frontend.wanted();
        let mut output = lock(&OUTPUT);
        let Some(change) = with_game(|game| game.run_frame(&reading, wanted, &mut output)) else {
            return;
        };
        frontend.show(output.screen.pixels(), view.crop);
        frontend.play(&output.samples);
        if let Some(change) = change {
            frontend.say(change.label());
        }
    });
}

/// The size of every state of this game.
#[unsafe(no_mangle)]
pub extern "C" fn retro_serialize_size() -> usize {
    with_game(|game| game.state_size()).unwrap_or(0)
}

/// Saves a state.
///
/// # Safety
///
/// `data` must be null or point to `size` writable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_serialize(data: *mut c_void, size: usize) -> bool {
    if data.is_null() {
        return false;
    }
    // SAFETY: as the caller promises; the bytes are initialised first.
    let buffer = unsafe {
        data.cast::<u8>().write_bytes(0, size);
        slice::from_raw_parts_mut(data.cast(), size)
    };
    let frontend = frontend();
    let state_use = frontend.state_use();
    if state_use == StateUse::SecondInstance {
        take_back_from_second_instance(&frontend);
    }
    with_game(|game| game.save_state(buffer, state_use)) == Some(true)
}

/// RetroArch keeps the disk control and the memory map of whichever copy of the core gave them last,
/// and that is run-ahead's second instance. Only the real one is asked for states, so it gives
/// them again then.
fn take_back_from_second_instance(frontend: &Frontend) {
    let first_time = |game: &mut Game| {
        let is_known = std::mem::replace(&mut game.has_second_instance, true);
        (!is_known).then(|| (game.rams(), game.has_disk()))
    };
    if let Some((rams, has_disk)) = with_game(first_time).flatten() {
        // SAFETY: the game stays in `GAME` until it is unloaded, and never moves its RAM.
        unsafe { frontend.describe_memory(&rams) };
        if has_disk {
            frontend.offer_disk_control();
        }
    }
}

/// Loads a state, or tells the player why not and changes nothing.
///
/// # Safety
///
/// `data` must be null or point to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_unserialize(data: *const c_void, size: usize) -> bool {
    // SAFETY: as the caller promises.
    let buffer = unsafe { bytes(data, size) };
    let state_use = frontend().state_use();
    with_game(|game| game.load_state(buffer, state_use))
        .is_some_and(|result| result.map_err(|error| frontend().report(error)).is_ok())
}

/// The address of system RAM or of the saved game, which holds until the game is unloaded; or null.
#[unsafe(no_mangle)]
pub extern "C" fn retro_get_memory_data(id: c_uint) -> *mut c_void {
    let memory = with_game(|game| game.memory(id).map(<[u8]>::as_mut_ptr));
    memory.flatten().unwrap_or_default().cast()
}

/// The size of what [`retro_get_memory_data`] points to.
#[unsafe(no_mangle)]
pub extern "C" fn retro_get_memory_size(id: c_uint) -> usize {
    with_game(|game| game.memory(id).map_or(0, |memory| memory.len())).unwrap_or(0)
}

/// Switches a cheat on or off: Game Genie or `ADDR:VALUE` codes, joined by `+`.
///
/// # Safety
///
/// `codes` must be null or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_cheat_set(number: c_uint, is_on: bool, codes: *const c_char) {
    // SAFETY: as the caller promises.
    let codes = (is_on && !codes.is_null()).then(|| unsafe { CStr::from_ptr(codes) });
    let codes = codes.map(CStr::to_string_lossy);
    with_game(|game| game.set_cheat(number, codes.as_deref()));
}

/// Switches every cheat off.
#[unsafe(no_mangle)]
pub extern "C" fn retro_cheat_reset() {
    with_game(Game::clear_cheats);
}
