//! `nestegg.Console` and `nestegg.Snapshot`.

use std::sync::Arc;

use nestegg::{Cheat, Frame};
use nestegg_play::{InputScript, NamedCheat};
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyTuple};

use super::arguments::{self, File, in_file, value_error, within};
use super::loaded::Loaded;
use super::state_error;
use crate::view::PALETTE;
use crate::{Nes, Outputs};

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
    pub(super) loaded: Arc<Loaded>,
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
    #[pyo3(signature = (
        rom, *, symbols=None, bios=None, track=None, video=true, audio=true, sample_rate=None,
        **options,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        rom: &Bound<'_, PyAny>,
        symbols: Option<&Bound<'_, PyAny>>,
        bios: Option<&Bound<'_, PyAny>>,
        track: Option<&Bound<'_, PyAny>>,
        video: bool,
        audio: bool,
        sample_rate: Option<&Bound<'_, PyAny>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let mut setup = arguments::setup(options)?;
        if let Some(rate) = sample_rate {
            setup.sample_rate = within("sample_rate", rate, 1000..=768_000)?;
        }
        let loaded = Loaded::open(rom, symbols, bios, track, setup)?;
        Ok(Self {
            nes: Box::new(Nes::new(loaded.game.power_on(&loaded.setup))),
            loaded: Arc::new(loaded),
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
        self.loaded.setup.sample_rate
    }

    /// A read-only copy of the 2 KiB of RAM.
    #[getter]
    fn ram<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        read_only(py, self.nes.console.ram())
    }

    /// RAM by its addresses: the console's, and the cartridge's from $6000 if it has any.
    #[getter]
    fn memory<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        let console = &self.nes.console;
        let mut memory = console.ram().to_vec();
        if !console.cartridge().work_ram().is_empty() {
            let window = self.loaded.game.ram_window();
            memory.resize(window.start, 0);
            memory.extend(window.map(|address| console.peek(address as u16)));
        }
        PyBytes::new(py, &memory)
    }

    /// The address that a symbol stands for.
    fn address(&self, name: &Bound<'_, PyAny>) -> PyResult<u16> {
        arguments::address(name, &self.loaded.symbols)
    }

    /// The byte at an address or a symbol, or the number that a `Ram` describes.
    fn peek(&self, place: &Bound<'_, PyAny>) -> PyResult<i128> {
        Ok(arguments::number(place, &self.loaded.symbols)?.read(&self.nes.console))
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
        Snapshot {
            hardware: Box::new(hardware),
            loaded: self.loaded.clone(),
        }
    }

    /// Goes back to a snapshot of any console with this game.
    fn restore(&mut self, snapshot: &Snapshot) -> PyResult<()> {
        self.nes.restore(&snapshot.hardware).map_err(state_error)
    }

    /// This moment as bytes, which nesrun and every later release can load.
    fn save_state(&self) -> Vec<u8> {
        self.nes.console.save_state()
    }

    /// Goes back to a state, from a path or bytes.
    fn load_state(&mut self, state: &Bound<'_, PyAny>) -> PyResult<()> {
        let file = File::read("state", state, MAX_STATE_SIZE)?;
        let Loaded { game, setup, .. } = &*self.loaded;
        (game.load_state(&mut self.nes.console, setup, &file.bytes))
            .map_err(|error| state_error(in_file(&file.name(), error)))?;
        self.nes.forget_picture();
        Ok(())
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((&[u8],), Bound<'py, PyDict>)> {
        let keywords = [("video", self.video), ("audio", self.audio)].into_py_dict(py)?;
        self.loaded.add_keywords(&keywords)?;
        // The region may have come from the file's name, which a pickle does not keep.
        keywords.set_item("region", self.region())?;
        Ok(((&self.loaded.rom[..],), keywords))
    }

    fn __getstate__(&self) -> Pickled<Vec<u8>> {
        let picture = self.nes.drawn_picture().map(Frame::to_bytes);
        (self.save_state(), picture, self.codes())
    }

    fn __setstate__(&mut self, pickled: Pickled<PyBackedBytes>) -> PyResult<()> {
        let (state, picture, cheats) = pickled;
        self.nes.console.load_state(&state).map_err(state_error)?;
        match picture.as_deref().map(Frame::from_bytes) {
            Some(Some(frame)) => self.nes.set_picture(&frame),
            Some(None) => return Err(state_error("the picture is damaged")),
            None => self.nes.forget_picture(),
        }
        self.set_cheats(cheats)
    }

    fn __repr__(&self) -> String {
        let (region, frame) = (self.region(), self.frame_count());
        format!("<nestegg.Console, {region}, at frame {frame}>")
    }
}

impl Console {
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
        let (console, mut setup) = (&self.nes.console, self.loaded.setup.clone());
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
fn read_only<'py>(py: Python<'py>, bytes: &[u8]) -> Bound<'py, PyArray1<u8>> {
    let array = PyArray1::from_slice(py, bytes);
    array.readwrite().make_nonwriteable();
    array
}

/// A moment of a console, in memory.
#[pyclass(module = "nestegg", frozen)]
pub(super) struct Snapshot {
    hardware: Box<nestegg::Snapshot>,
    loaded: Arc<Loaded>,
}

#[pymethods]
impl Snapshot {
    /// A read-only copy of the 2 KiB of RAM.
    #[getter]
    fn ram<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        read_only(py, self.hardware.ram())
    }

    /// A hash on which equal positions merge. One wait loop can give a few of them.
    #[getter]
    fn position_hash(&self) -> u64 {
        self.hardware.position_hash()
    }

    /// It travels as a console, and is taken again at the other end.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Console,))> {
        let mut nes = Box::new(Nes::new(self.loaded.game.power_on(&self.loaded.setup)));
        nes.restore(&self.hardware).map_err(state_error)?;
        let console = Console {
            nes,
            loaded: self.loaded.clone(),
            video: true,
            audio: false,
        };
        let take = py.import("operator")?.getattr("methodcaller")?;
        Ok((take.call1(("snapshot",))?, (console,)))
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }
}
