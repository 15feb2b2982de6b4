//! `nestegg.Console`.

use std::sync::Arc;

use nestegg::{Buttons, Cheat, Frame, Registers};
use nestegg_play::{Input, InputScript, NamedCheat};
use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadwriteArray1, PyReadwriteArray3};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyTuple};

use super::arguments::{self, File, in_file, value_error, within};
use super::loaded::Loaded;
use super::snapshot::Snapshot;
use super::state_error;
use super::stop::{self, Stop};
use crate::view::PALETTE;
use crate::{Nes, Outputs, fceumm};

/// Far more than the state of any board.
const MAX_STATE_SIZE: usize = 64 << 20;
/// Frames between looks for Ctrl+C.
const STRETCH: u64 = 1000;
/// The last frames of a long run that are mixed, for the sound's filter to settle.
const SETTLING_FRAMES: u64 = 10;

/// A state, the picture if there is one, and the cheats.
type Pickled<Bytes> = (Bytes, Option<Bytes>, Vec<String>);

/// An NES with a game in it. `rom` is a path or bytes, and `options` are those of nesrun's
/// console, such as `region="pal"`.
#[pyclass(module = "nestegg")]
#[derive(Clone)]
pub(super) struct Console {
    /// In a box, since Python aligns objects less than it needs.
    pub(super) nes: Box<Nes>,
    loaded: Arc<Py<Loaded>>,
    /// Whether frames are drawn.
    #[pyo3(get, set)]
    video: bool,
    /// Whether sound is mixed.
    #[pyo3(get, set)]
    audio: bool,
}

#[pymethods]
impl Console {
    #[new]
    #[pyo3(signature = (rom, *, video=true, audio=true, **options))]
    fn new(
        rom: &Bound<'_, PyAny>,
        video: bool,
        audio: bool,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let loaded = match rom.cast::<Loaded>() {
            Ok(loaded) => loaded.clone(),
            Err(_) => (rom.py().get_type::<Loaded>().call((rom,), options)?).cast_into()?,
        };
        Ok(Self {
            nes: loaded.get().power_on(),
            loaded: Arc::new(loaded.unbind()),
            video,
            audio,
        })
    }

    /// Holds exactly these buttons from now on.
    fn hold(&mut self, input: &Bound<'_, PyAny>) -> PyResult<()> {
        let (input, console) = (arguments::input(input)?, &mut self.nes.console);
        if let Some(change) = input.change.filter(|it| !it.suits(console.cartridge())) {
            return Err(value_error(format!("this game cannot do `{change}`")));
        }
        input.apply(console);
        Ok(())
    }

    /// Runs a frame, after holding `input` if that is given.
    #[pyo3(signature = (input=None))]
    fn run_frame(&mut self, py: Python<'_>, input: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        input.map(|input| self.hold(input)).transpose()?;
        self.run(py, 1, None)
    }

    /// Runs many frames, of which only the last is drawn and kept as sound.
    #[pyo3(signature = (count, input=None))]
    fn run_frames(
        &mut self,
        count: &Bound<'_, PyAny>,
        input: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        let frames = within("count", count, 0..=u64::MAX)?;
        input.map(|input| self.hold(input)).transpose()?;
        self.run(count.py(), frames, None)
    }

    /// Plays an input script or a movie from here, to its last line or for so many frames.
    #[pyo3(signature = (script, frames=None))]
    fn play(
        &mut self,
        script: &Bound<'_, PyAny>,
        frames: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        let py = script.py();
        let script = self.read_script(script)?;
        let frames = match frames {
            Some(frames) => within("frames", frames, 0..=u64::MAX)?,
            None => (script.last_frame()).map_or(0, |last| last.saturating_add(1)),
        };
        script.start(&mut self.nes.console);
        self.run(py, frames, Some(&script))
    }

    /// Runs until the CPU is about to execute one of the addresses in `execute`, or has read or
    /// written one in `read` or `write`. Returns `None` if `frames` frames end first.
    #[pyo3(signature = (*, execute=None, read=None, write=None, frames=600))]
    fn run_until(
        &mut self,
        py: Python<'_>,
        execute: Option<&Bound<'_, PyAny>>,
        read: Option<&Bound<'_, PyAny>>,
        write: Option<&Bound<'_, PyAny>>,
        frames: u64,
    ) -> PyResult<Option<Stop>> {
        let breakpoints = stop::breakpoints(execute, read, write, &self.loaded().symbols)?;
        let outputs = Outputs {
            video: self.video,
            audio: self.audio,
        };
        for _ in 0..frames {
            let stop = py.detach(|| self.nes.run_until(&breakpoints, outputs));
            if let Some(stop) = Stop::new(stop, &self.nes.console) {
                return Ok(Some(stop));
            }
            py.check_signals()?;
        }
        Ok(None)
    }

    /// Runs a frame for `nes_py`, whose users read and write `ram` between frames.
    fn _run_frame_with_ram(
        &mut self,
        first: u8,
        second: u8,
        mut ram: PyReadwriteArray1<'_, u8>,
    ) -> PyResult<()> {
        let py = ram.py();
        let ram: &mut [u8; 2048] = ram.as_slice_mut()?.try_into()?;
        *self.nes.console.ram_mut() = *ram;
        Input::from([first, second].map(Buttons::from_bits_retain)).apply(&mut self.nes.console);
        self.run(py, 1, None)?;
        *ram = *self.nes.console.ram();
        Ok(())
    }

    /// Presses the reset button.
    fn reset(&mut self) {
        self.nes.console.reset();
    }

    /// Switches off and on. The saved game stays.
    fn power_cycle(&mut self) {
        self.nes.console.power_cycle();
        self.nes.set_picture(&Frame::new());
    }

    /// The buttons that are held on pads 1 and 2.
    #[getter]
    fn pads(&self) -> (u8, u8) {
        self.nes.console.held().pads.map(|pad| pad.bits()).into()
    }

    /// Frames since power-on.
    #[getter]
    fn frame_count(&self) -> u64 {
        self.nes.console.frame_count()
    }

    /// Frames a second.
    #[getter]
    fn frame_rate(&self) -> f64 {
        self.nes.console.region().frame_rate()
    }

    /// "ntsc", "pal" or "dendy".
    #[getter]
    fn region(&self) -> String {
        self.nes.console.region().to_string().to_lowercase()
    }

    /// Whether the game read the pads in the last frame. If not, that was a lag frame.
    #[getter]
    fn last_frame_read_pads(&self) -> bool {
        self.nes.console.last_frame_read_pads()
    }

    /// The picture, as a new array of 240x256x3 bytes.
    #[getter]
    fn picture<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let rgb = self.nes.picture().to_rgb(&PALETTE);
        PyArray1::from_vec(py, rgb).reshape([Frame::HEIGHT, Frame::WIDTH, 3])
    }

    /// Writes the picture into an array of 240x256x3 bytes, which saves clearing a new one.
    fn _write_picture(&mut self, mut out: PyReadwriteArray3<'_, u8>) -> PyResult<()> {
        self.nes.picture().write_rgb(&PALETTE, out.as_slice_mut()?);
        Ok(())
    }

    /// The picture as a PNG file.
    fn png(&mut self) -> PyResult<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, Frame::WIDTH as u32, Frame::HEIGHT as u32);
        encoder.set_color(png::ColorType::Rgb);
        let pixels = self.nes.picture().to_rgb(&PALETTE);
        (encoder.write_header())
            .and_then(|mut writer| writer.write_image_data(&pixels))
            .map_err(value_error)?;
        Ok(file)
    }

    fn _repr_png_(&mut self) -> PyResult<Vec<u8>> {
        self.png()
    }

    /// The last frame's sound, in mono.
    #[getter]
    fn samples<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i16>> {
        PyArray1::from_slice(py, self.nes.console.samples())
    }

    /// Samples a second.
    #[getter]
    fn sample_rate(&self) -> u32 {
        self.loaded().setup.sample_rate
    }

    /// A read-only copy of the 2 KiB of RAM.
    #[getter]
    fn ram<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        read_only(py, self.nes.console.ram())
    }

    /// RAM by its addresses: the console's, and the cartridge's from $6000 if it has any.
    #[getter]
    fn memory<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let console = &self.nes.console;
        let work_ram = console.cartridge().work_ram();
        if work_ram.is_empty() {
            return Ok(PyBytes::new(py, console.ram()));
        }
        let window = self.loaded().game.ram_window();
        PyBytes::new_with(py, window.end, |memory| {
            memory[..2048].copy_from_slice(self.nes.console.ram());
            self.nes
                .read_work_ram(window.start as u16, &mut memory[window.start..]);
            Ok(())
        })
    }

    /// A read-only copy of the sprites' memory: 64 rows of Y, tile, attributes and X.
    #[getter]
    fn oam<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        read_only(py, self.nes.console.ppu().oam()).reshape([64, 4])
    }

    /// A read-only copy of what the PPU sees at $0000-$3FFF: tiles, nametables and the palette.
    #[getter]
    fn video_memory<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        let peek = |address| self.nes.console.peek_video(address);
        read_only(py, &(0..0x4000).map(peek).collect::<Vec<_>>())
    }

    /// The CPU's registers: a, x, y, s, p and pc.
    #[getter]
    fn registers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let Registers { a, x, y, s, pc, p } = self.nes.console.registers();
        let bytes = [("a", a), ("x", x), ("y", y), ("s", s), ("p", p.bits())];
        let registers = bytes.into_py_dict(py)?;
        registers.set_item("pc", pc)?;
        Ok(registers)
    }

    /// The number of the cartridge's mapper.
    #[getter]
    fn mapper(&self) -> u16 {
        self.nes.console.cartridge().header().mapper
    }

    /// The ROM file.
    #[getter]
    fn _rom(&self) -> &[u8] {
        &self.loaded().rom
    }

    /// The address that a symbol stands for.
    fn address(&self, name: &Bound<'_, PyAny>) -> PyResult<u16> {
        arguments::address(name, &self.loaded().symbols)
    }

    /// The byte at an address or a symbol, or the number that a `Ram` describes.
    fn peek(&self, place: &Bound<'_, PyAny>) -> PyResult<i128> {
        Ok(arguments::number(place, &self.loaded().symbols)?.read(&self.nes.console))
    }

    /// Changes a byte of the console's or the cartridge's RAM.
    fn poke(&mut self, address: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let (address, value) = (self.address(address)?, within("value", value, 0..=u8::MAX)?);
        let console = &mut self.nes.console;
        console.poke(address, value);
        let is_cheated = (console.cheats().iter()).any(|cheat| cheat.address == address);
        if address < 0x2000 || is_cheated || console.peek(address) == value {
            Ok(())
        } else {
            Err(value_error(format!("${address:04X} is not RAM")))
        }
    }

    /// The cheats that are on: Game Genie codes, or `ADDR:VALUE` in hex.
    #[getter]
    fn cheats<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.codes())
    }

    #[setter]
    fn set_cheats(&mut self, codes: Vec<String>) -> PyResult<()> {
        let mut cheats = Vec::new();
        for code in codes {
            cheats.extend(NamedCheat::parse(&code).map_err(value_error)?.codes);
        }
        self.nes.console.set_cheats(&cheats);
        Ok(())
    }

    /// This moment, to `restore`. It has the picture too if `video` is on.
    fn snapshot(&mut self) -> Snapshot {
        let hardware = if self.video && self.nes.drawn_picture().is_some() {
            self.nes.snapshot_with_picture()
        } else {
            self.nes.console.snapshot()
        };
        Snapshot::of(hardware, self.loaded.clone())
    }

    /// Goes back to a snapshot of any console with this game.
    pub(super) fn restore(&mut self, snapshot: &Snapshot) -> PyResult<()> {
        self.nes.restore(&snapshot.hardware).map_err(state_error)
    }

    /// This moment as bytes, which nesrun and every later release can load.
    fn save_state(&self) -> Vec<u8> {
        self.nes.console.save_state()
    }

    /// Goes back to a state, from a path or bytes.
    fn load_state(&mut self, state: &Bound<'_, PyAny>) -> PyResult<()> {
        let file = File::read("state", state, MAX_STATE_SIZE)?;
        let Loaded { game, setup, .. } = self.loaded.get();
        (game.load_state(&mut self.nes.console, setup, &file.bytes))
            .map_err(|error| state_error(in_file(&file.name(), error)))?;
        self.nes.forget_picture();
        Ok(())
    }

    /// Loads a save state of stable-retro, and says whether it has cartridge RAM.
    fn _load_fceumm_state(&mut self, state: &[u8]) -> PyResult<bool> {
        let state = fceumm::State::parse(state).map_err(state_error)?;
        let mut nes = self.loaded().power_on();
        state.load(&mut nes.console).map_err(state_error)?;
        nes.forget_picture();
        self.nes = nes;
        Ok(state.has_work_ram())
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<((&Py<Loaded>,), Bound<'py, PyDict>)> {
        let keywords = [("video", self.video), ("audio", self.audio)].into_py_dict(py)?;
        Ok(((&self.loaded,), keywords))
    }

    fn __getstate__(&self) -> Pickled<Vec<u8>> {
        let picture = self.nes.drawn_picture().map(Frame::to_bytes);
        (self.save_state(), picture, self.codes())
    }

    fn __setstate__(&mut self, pickled: Pickled<PyBackedBytes>) -> PyResult<()> {
        let (state, picture, cheats) = pickled;
        unpickle(&mut self.nes, &state, picture.as_deref())?;
        self.set_cheats(cheats)
    }

    fn __repr__(&self) -> String {
        let (region, frame) = (self.region(), self.frame_count());
        format!("<nestegg.Console, {region}, at frame {frame}>")
    }
}

impl Console {
    pub(super) fn loaded(&self) -> &Loaded {
        self.loaded.get()
    }

    fn run(&mut self, py: Python<'_>, frames: u64, script: Option<&InputScript>) -> PyResult<()> {
        for first in (0..frames).step_by(STRETCH as usize) {
            py.detach(|| {
                for frame in first..frames.min(first.saturating_add(STRETCH)) {
                    if let Some(script) = script {
                        script.at(frame).apply(&mut self.nes.console);
                    }
                    self.nes.run_frame(Outputs {
                        video: self.video && frame + 1 == frames,
                        audio: self.audio && frames - frame <= SETTLING_FRAMES,
                    });
                }
            });
            py.check_signals()?;
        }
        Ok(())
    }

    /// Reads a script, and refuses one that was made for another console.
    fn read_script(&self, script: &Bound<'_, PyAny>) -> PyResult<InputScript> {
        let file = File::read("script", script, InputScript::MAX_FILE_SIZE)?;
        let name = file.name();
        let refuse = |message: String| value_error(in_file(&name, message));
        let mut script = InputScript::parse_named(&name, &file.bytes)
            .map_err(|error| refuse(error.to_string()))?;
        let (console, mut setup) = (&self.nes.console, self.loaded().setup.clone());
        script.settle(&mut setup);
        if let Some(region) = setup.region.filter(|&region| region != console.region()) {
            let message = format!("it was made for {region}; give the console that `region`");
            return Err(refuse(message));
        }
        if let Some((frame, change)) = script.impossible_change(console.cartridge()) {
            return Err(refuse(format!(
                "this game cannot do frame {frame}'s `{change}`"
            )));
        }
        match script.missing_device(script.devices.over(console.devices())) {
            Some((frame, device)) => Err(refuse(format!("frame {frame} needs {device}"))),
            None => Ok(script),
        }
    }

    fn codes(&self) -> Vec<String> {
        let cheats = self.nes.console.cheats();
        cheats.iter().map(Cheat::to_string).collect()
    }
}

/// A copy that refuses writes, which would otherwise be lost without a word.
pub(super) fn read_only<'py>(py: Python<'py>, bytes: &[u8]) -> Bound<'py, PyArray1<u8>> {
    let array = PyArray1::from_slice(py, bytes);
    array.readwrite().make_nonwriteable();
    array
}

/// Puts a pickle's save state and picture into a console.
pub(super) fn unpickle(nes: &mut Nes, state: &[u8], picture: Option<&[u8]>) -> PyResult<()> {
    nes.console.load_state(state).map_err(state_error)?;
    match picture.map(Frame::from_bytes) {
        Some(Some(frame)) => nes.set_picture(&frame),
        Some(None) => return Err(state_error("the picture is damaged")),
        None => nes.forget_picture(),
    }
    Ok(())
}
