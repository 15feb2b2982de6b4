//! Tests on tiny programs, which are built with cc65 as the tests run.

mod arithmetic;
mod banks;
mod call_stack;
mod meanings;
mod names;
#[path = "../../../romtest/tests/romtest/program.rs"]
#[allow(dead_code, reason = "shared with the tests of nestegg-romtest")]
mod program;
mod symbol_files;
mod values;

use nestegg_romtest::{RunOptions, Suite};

/// Why a step of a test file is refused or fails, once the program has reached `main`.
fn failure(program: &program::Program, step: &str) -> Option<String> {
    let text = format!(
        "rom = 'game.nes'\n[[case]]\nname = 'x'\nsteps = [{{ until = 'main' }}, {{ {step} }}]"
    );
    match Suite::open(program.write("test.toml", text)) {
        Ok(suite) => suite
            .run(&RunOptions::default())
            .remove(0)
            .failure
            .map(|failure| failure.message),
        Err(error) => Some(error.to_string()),
    }
}
