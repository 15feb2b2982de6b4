//! A console that draws only when asked, and yet never shows an old picture.

use std::ptr;

use nestegg::{Breakpoints, Console, Frame, Snapshot, StateError, Stop};

/// What a frame makes besides changing the hardware.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outputs {
    /// A picture.
    pub video: bool,
    /// Sound.
    pub audio: bool,
}

/// A console that knows whether its picture belongs to the present.
#[derive(Clone, Debug)]
pub struct Nes {
    /// For all but running, going back and the picture.
    pub console: Console,
    has_picture: bool,
}

impl Nes {
    /// Takes a console that has just been switched on.
    pub fn new(console: Console) -> Self {
        Self {
            console,
            has_picture: true,
        }
    }

    /// Runs a frame.
    pub fn run_frame(&mut self, outputs: Outputs) {
        self.console.set_video_enabled(outputs.video);
        self.console.set_audio_enabled(outputs.audio);
        self.console.run_frame();
        self.has_picture = outputs.video;
    }

    /// Runs to a breakpoint, or to the end of the frame.
    pub fn run_until(&mut self, breakpoints: &Breakpoints, outputs: Outputs) -> Stop {
        self.console.set_video_enabled(outputs.video);
        self.console.set_audio_enabled(outputs.audio);
        self.has_picture = outputs.video;
        self.console.run_until(breakpoints)
    }

    /// Fills `out` with the cartridge's RAM, as the CPU sees it from `start` on.
    pub fn read_work_ram(&mut self, start: u16, out: &mut [u8]) {
        let work_ram = self.console.cartridge().work_ram();
        if work_ram.len() == out.len() {
            // RAM that just fills the window has no banks or mirrors.
            out.copy_from_slice(work_ram);
        } else {
            for (page, first) in out.chunks_mut(1024).zip((start..=u16::MAX).step_by(1024)) {
                if let Some(bytes) = self.work_ram_from(first, page.len()) {
                    page.copy_from_slice(bytes);
                } else {
                    for (byte, address) in page.iter_mut().zip(first..=u16::MAX) {
                        *byte = self.console.peek(address);
                    }
                }
            }
        }
        for cheat in self.console.cheats() {
            if let Some(byte) = out.get_mut(usize::from(cheat.address.wrapping_sub(start))) {
                *byte = self.console.peek(cheat.address);
            }
        }
    }

    /// The bytes of the bank that is at `address`, if that is plain work RAM.
    fn work_ram_from(&mut self, address: u16, size: usize) -> Option<&[u8]> {
        let cartridge = self.console.cartridge_mut();
        let first_byte = ptr::from_mut(cartridge.cpu_view().ram_cell(address)?).addr();
        let work_ram = cartridge.work_ram();
        let offset = first_byte.checked_sub(work_ram.as_ptr().addr())?;
        work_ram.get(offset..offset + size)
    }

    /// The last frame's picture. If that was not drawn or kept, a copy of the console draws the
    /// next one instead.
    pub fn picture(&mut self) -> &Frame {
        if !self.has_picture {
            let mut ahead = self.console.clone();
            ahead.set_video_enabled(true);
            ahead.run_frame();
            self.set_picture(ahead.frame());
        }
        self.console.frame()
    }

    /// The picture, if it is there without drawing.
    pub fn drawn_picture(&self) -> Option<&Frame> {
        self.has_picture.then(|| self.console.frame())
    }

    /// Takes `frame` as the picture of the present.
    pub fn set_picture(&mut self, frame: &Frame) {
        self.console.set_frame(frame);
        self.has_picture = true;
    }

    /// For when the hardware has been moved to another moment.
    pub fn forget_picture(&mut self) {
        self.has_picture = false;
    }

    /// A snapshot with the [picture](Self::picture).
    pub fn snapshot_with_picture(&mut self) -> Snapshot {
        self.picture();
        self.console.snapshot_with_picture()
    }

    /// Goes back to a snapshot.
    ///
    /// # Errors
    /// As [`Console::restore`].
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StateError> {
        self.console.restore(snapshot)?;
        self.has_picture = snapshot.frame().is_some();
        Ok(())
    }
}
