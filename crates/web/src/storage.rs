//! The page's files, as the save policy uses them. They are in memory, so nothing fails here.

use std::io;
use std::time::Duration;

use nestegg_play::{Entry, Storage};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// `Files` of `ts/storage/folder.ts`.
    #[wasm_bindgen(typescript_type = "object")]
    #[derive(Debug)]
    pub type Folder;

    #[wasm_bindgen(method)]
    fn names(this: &Folder, prefix: &str) -> Vec<String>;
    #[wasm_bindgen(method, js_name = age)]
    fn age_in_ms(this: &Folder, name: &str) -> f64;
    #[wasm_bindgen(method, js_name = read)]
    fn bytes(this: &Folder, name: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method)]
    fn write(this: &Folder, name: &str, bytes: Option<Vec<u8>>);
    #[wasm_bindgen(method, js_name = describe)]
    fn description(this: &Folder, name: &str) -> String;
}

impl Storage for Folder {
    fn list(&self, prefix: &str) -> io::Result<Vec<Entry>> {
        let entry = |name: String| Entry {
            age: Duration::from_millis(self.age_in_ms(&name) as u64),
            name,
        };
        Ok(self.names(prefix).into_iter().map(entry).collect())
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.bytes(name))
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.write(name, Some(bytes.to_vec()));
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.write(name, None);
        Ok(())
    }

    fn describe(&self, name: &str) -> String {
        self.description(name)
    }
}
