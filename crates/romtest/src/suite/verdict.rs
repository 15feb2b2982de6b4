//! Test ROMs that report their own result, as blargg's do: a status at `$6000`, a signature after
//! it, and then a text.

use nestegg::Console;

/// Two minutes of NTSC. The longest of the public test ROMs take about one.
pub(super) const DEFAULT_FRAME_LIMIT: u64 = 7200;

const STATUS: u16 = 0x6000;
const SIGNATURE: [u8; 3] = [0xDE, 0xB0, 0x61];
const TEXT: std::ops::Range<u16> = 0x6004..0x8000;
const PASSED: u8 = 0;
const RUNNING: u8 = 0x80;
const WANTS_RESET: u8 = 0x81;
/// A ROM wants at least 100 ms before a reset, and takes a few frames after it to stop asking.
const RESET_DELAY_FRAMES: u64 = 30;

fn status(console: &Console) -> Option<u8> {
    let signed = [1, 2, 3].map(|offset| console.peek(STATUS + offset)) == SIGNATURE;
    signed.then(|| console.peek(STATUS))
}

fn text(console: &Console) -> String {
    let bytes = TEXT
        .map(|address| console.peek(address))
        .take_while(|&byte| byte != 0);
    let printable = bytes.filter(|&byte| byte == b'\n' || !byte.is_ascii_control());
    let text: String = printable.map(char::from).collect();
    text.lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .flat_map(|line| ["\n", line])
        .collect()
}

/// Runs until the ROM gives its verdict, and returns what it says if that is a failure.
pub(super) fn wait_for(console: &mut Console, frames: u64) -> Result<(), String> {
    let mut asked_for = 0;
    for _ in 0..frames {
        console.run_frame();
        match status(console) {
            Some(PASSED) => return Ok(()),
            Some(code) if code < RUNNING => {
                return Err(format!("the ROM reports failure {code}{}", text(console)));
            }
            Some(WANTS_RESET) if asked_for < RESET_DELAY_FRAMES => asked_for += 1,
            Some(WANTS_RESET) => {
                console.reset();
                asked_for = 0;
            }
            _ => asked_for = 0,
        }
    }
    Err(match status(console) {
        Some(_) => format!(
            "the ROM is still running after {frames} frames{}",
            text(console)
        ),
        None => format!(
            "the ROM has not written DE B0 61 to $6001 after {frames} frames, so it does not \
             report its own result; test it with a .toml file"
        ),
    })
}
