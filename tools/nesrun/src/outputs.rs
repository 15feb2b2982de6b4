//! The files that a run leaves: sound as it goes; picture, memory and state at its end.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use hound::{SampleFormat, WavSpec, WavWriter};
use nestegg::{Console, Region};

use crate::cli::RunArgs;
use crate::files;
use crate::game::SAMPLE_RATE;
use crate::inspect::Viewer;

#[derive(Debug, Args)]
#[command(next_help_heading = "Files to write")]
pub(crate) struct OutputArgs {
    /// The last frame, as a 256x240 PNG
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// The nametables, pattern tables and palettes at the end, as a PNG
    #[arg(long, value_name = "FILE")]
    pub(crate) views: Option<PathBuf>,
    /// All sound, as 16-bit mono PCM at 48 kHz
    #[arg(long, value_name = "FILE")]
    pub(crate) wav: Option<PathBuf>,
    /// Raw bytes of ram, wram, vram, oam, palette or frame at the end; may be repeated
    #[arg(long = "dump", value_name = "SPACE=FILE", value_parser = parse_dump)]
    dumps: Vec<(Space, PathBuf)>,
    /// The console's state at the end
    #[arg(long, value_name = "FILE")]
    save_state: Option<PathBuf>,
    /// A log of every instruction, with symbols
    #[arg(long, value_name = "FILE", requires = "headless")]
    pub(crate) trace: Option<PathBuf>,
}

impl OutputArgs {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        let single = [
            &self.screenshot,
            &self.views,
            &self.wav,
            &self.save_state,
            &self.trace,
        ];
        let dumps = self.dumps.iter().map(|(_, path)| path);
        (single.into_iter().flatten().chain(dumps)).map(PathBuf::as_path)
    }

    pub(crate) fn dumps_frame(&self) -> bool {
        self.dumps.iter().any(|(space, _)| *space == Space::Frame)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Space {
    Ram,
    Wram,
    Vram,
    Oam,
    Palette,
    Frame,
}

impl Space {
    fn read(self, console: &Console) -> Vec<u8> {
        match self {
            Self::Ram => console.ram().to_vec(),
            Self::Wram => console.cartridge().work_ram().to_vec(),
            Self::Vram => (0x2000..0x3000).map(|at| console.peek_video(at)).collect(),
            Self::Oam => console.ppu().oam().to_vec(),
            Self::Palette => console.ppu().palette_ram().to_vec(),
            Self::Frame => console.frame().indices().to_vec(),
        }
    }
}

fn parse_dump(text: &str) -> Result<(Space, PathBuf), &'static str> {
    let (space, path) = text.split_once('=').unwrap_or((text, ""));
    match Space::from_str(space, true) {
        Ok(space) if !path.is_empty() => Ok((space, path.into())),
        _ => Err("write SPACE=FILE, where SPACE is ram, wram, vram, oam, palette or frame"),
    }
}

/// A WAV file counts its bytes in 32 bits, which is a little over this much of our sound.
const MAX_WAV_HOURS: u32 = 12;

pub(crate) struct Outputs<'a> {
    args: &'a OutputArgs,
    wav: Option<(&'a Path, WavWriter<BufWriter<File>>)>,
}

impl<'a> Outputs<'a> {
    pub(crate) fn open(run: &'a RunArgs, region: Region) -> Result<Self> {
        run.check_destinations()?;
        let args = &run.outputs;
        let open_wav = |path: &'a Path| {
            check_wav_length(run.frames.unwrap_or(0) as f64 / region.frame_rate())?;
            let spec = WavSpec {
                channels: 1,
                sample_rate: SAMPLE_RATE,
                bits_per_sample: 16,
                sample_format: SampleFormat::Int,
            };
            anyhow::Ok((path, WavWriter::create(path, spec)?))
        };
        let wav = (args.wav.as_deref())
            .map(|path| open_wav(path).with_context(|| files::cannot_write(path)))
            .transpose()?;
        Ok(Self { args, wav })
    }

    pub(crate) fn add_sound(&mut self, samples: &[i16]) -> Result<()> {
        let Some((path, wav)) = &mut self.wav else {
            return Ok(());
        };
        let mut append = || {
            let seconds = wav.len() / SAMPLE_RATE;
            check_wav_length(f64::from(seconds))?;
            let mut block = wav.get_i16_writer(samples.len() as u32);
            for &sample in samples {
                block.write_sample(sample);
            }
            block.flush()?;
            // This puts the length in the header, so a run that is killed leaves a file that plays.
            if wav.len() / SAMPLE_RATE > seconds {
                wav.flush()?;
            }
            anyhow::Ok(())
        };
        append().with_context(|| files::cannot_write(path))
    }

    pub(crate) fn finish(self, console: &Console, viewer: &Viewer) -> Result<()> {
        if let Some(path) = &self.args.save_state {
            files::write(path, console.save_state())?;
        }
        if let Some((path, wav)) = self.wav {
            wav.finalize().with_context(|| files::cannot_write(path))?;
        }
        if let Some(path) = &self.args.screenshot {
            files::write(path, viewer.screen(console).to_png())?;
        }
        if let Some(path) = &self.args.views {
            files::write(path, viewer.views(console).to_png())?;
        }
        for (space, path) in &self.args.dumps {
            files::write(path, space.read(console))?;
        }
        Ok(())
    }
}

fn check_wav_length(seconds: f64) -> Result<()> {
    ensure!(
        seconds <= f64::from(MAX_WAV_HOURS * 3600),
        "a WAV file holds at most {MAX_WAV_HOURS} hours; run fewer frames"
    );
    Ok(())
}
