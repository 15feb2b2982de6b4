//! Tests on tiny programs, which are built with cc65 as the tests run.

mod call_stack;
mod names;
#[path = "../../../romtest/tests/romtest/program.rs"]
#[allow(dead_code, reason = "shared with the tests of nestegg-romtest")]
mod program;
mod symbol_files;
mod values;
