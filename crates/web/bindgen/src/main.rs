//! `nestegg-web-bindgen IN.wasm FOLDER` writes `core.js`, its types and `core_bg.wasm`.

mod order;

use std::path::Path;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, input, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        bail!("usage: nestegg-web-bindgen IN.wasm FOLDER");
    };
    Bindgen::new()
        .input_path(input)
        .out_name("core")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)?;
    let path = Path::new(folder).join("core_bg.wasm");
    std::fs::write(&path, order::group_similar(&std::fs::read(&path)?)?)?;
    Ok(())
}
