//! The files that are made of the play as it goes on.

use anyhow::Result;
use nestegg::Palette;
use nestegg_play::Session;

use super::gif::Gif;
use super::messages::Messages;
use super::recording::Recording;
use crate::inspect::Viewer;
use crate::outputs::Outputs;

#[derive(Default)]
pub(super) struct Captures<'a> {
    /// What `--wav`, `--screenshot` and the like ask for.
    pub(super) outputs: Option<Outputs<'a>>,
    pub(super) recording: Option<Recording>,
    pub(super) gif: Option<Gif>,
}

impl Captures<'_> {
    /// Call after each frame. A GIF that can't be written ends with a warning, and play goes on.
    pub(super) fn add_frame(
        &mut self,
        session: &Session,
        palette: &Palette,
        messages: &mut Messages,
    ) -> Result<()> {
        let console = session.console();
        if let Some(recording) = &mut self.recording {
            messages.warn_on_error(recording.add_frame(session));
        }
        if let Some(gif) = &mut self.gif
            && let Err(error) = gif.add(console, palette)
        {
            messages.warn_on_error(Err(error));
            self.gif = None;
        }
        if let Some(outputs) = &mut self.outputs {
            outputs.add_sound(console.samples())?;
        }
        Ok(())
    }

    pub(super) fn stop_gif(&mut self, messages: &mut Messages) {
        match self.gif.take().map(Gif::finish) {
            Some(Ok(Some(path))) => messages.say(format!("Wrote {}", path.display())),
            Some(Err(error)) => messages.warn_on_error(Err(error)),
            Some(Ok(None)) | None => {}
        }
    }

    /// Writes the recording and the outputs. Each is tried even if the other fails.
    pub(super) fn finish(self, session: &Session, viewer: &Viewer) -> Result<()> {
        let recorded = self.recording.map(|recording| recording.finish(session));
        if let Some(outputs) = self.outputs {
            outputs.finish(session.console(), viewer)?;
        }
        recorded.unwrap_or(Ok(()))
    }
}
