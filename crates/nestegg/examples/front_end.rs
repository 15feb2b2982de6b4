//! A complete front end: a window, sound and a pad.
//!
//! `cargo run --release -p nestegg --example front_end -- game.nes`

use std::error::Error;
use std::time::{Duration, Instant};

use nestegg::{Buttons, Console, Palette, Port};
use sdl2::audio::AudioSpecDesired;
use sdl2::event::Event;
use sdl2::keyboard::Scancode;
use sdl2::pixels::PixelFormatEnum;
use sdl2::surface::Surface;

const KEYS: [(Scancode, Buttons); 8] = [
    (Scancode::X, Buttons::A),
    (Scancode::Z, Buttons::B),
    (Scancode::RShift, Buttons::SELECT),
    (Scancode::Return, Buttons::START),
    (Scancode::Up, Buttons::UP),
    (Scancode::Down, Buttons::DOWN),
    (Scancode::Left, Buttons::LEFT),
    (Scancode::Right, Buttons::RIGHT),
];
/// 50 ms of sound.
const QUEUE_BYTES: f64 = 4800.0;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a ROM")?;
    let mut console = Console::new(&std::fs::read(path)?)?;
    let palette = Palette::default();

    let sdl = sdl2::init()?;
    let window = sdl.video()?.window("nestegg", 768, 720).build()?;
    let mut events = sdl.event_pump()?;
    let format = AudioSpecDesired {
        freq: Some(48_000),
        channels: Some(1),
        samples: Some(512),
    };
    let speaker = sdl.audio()?.open_queue::<i16, _>(None, &format)?;
    speaker.queue_audio(&[0; 2400])?;
    speaker.resume();

    let mut due = Instant::now();
    while !events
        .poll_iter()
        .any(|event| matches!(event, Event::Quit { .. }))
    {
        let keyboard = events.keyboard_state();
        let held = KEYS
            .iter()
            .filter(|(key, _)| keyboard.is_scancode_pressed(*key));
        console.set_buttons(Port::One, held.map(|&(_, button)| button).collect());
        console.run_frame();

        // The sound card has a clock of its own, so nudge the rate to keep its queue level.
        speaker.queue_audio(console.samples())?;
        let surplus = (f64::from(speaker.size()) / QUEUE_BYTES - 1.0).min(1.0);
        console.set_sample_rate(48_000.0 * (1.0 - 0.005 * surplus));

        let mut rgb = console.frame().to_rgb(&palette);
        let picture = Surface::from_data(&mut rgb, 256, 240, 256 * 3, PixelFormatEnum::RGB24)?;
        let mut screen = window.surface(&events)?;
        picture.blit_scaled(None, &mut screen, None)?;
        screen.update_window()?;

        due += Duration::from_secs_f64(1.0 / console.region().frame_rate());
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    Ok(())
}
