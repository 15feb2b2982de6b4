//! The game's sound on its way to the sound device.

use nestegg::Console;
use nestegg_play::Pacer;

use super::host::Host;
use super::settings::Volume;

#[derive(Debug, Default)]
pub(super) struct Speaker {
    pub(super) is_muted: bool,
}

impl Speaker {
    /// Queues the sound of the frame that ran last.
    pub(super) fn play(
        &self,
        console: &mut Console,
        pacer: &mut Pacer,
        volume: Volume,
        host: &mut impl Host,
    ) {
        let queued = host.queued_sound().filter(|_| !self.is_muted);
        let mut samples = pacer.sound(console, queued);
        for sample in &mut samples {
            *sample = (f32::from(*sample) * volume.gain()) as i16;
        }
        host.queue_sound(&samples);
    }
}
