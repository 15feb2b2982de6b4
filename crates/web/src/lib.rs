//! `nestegg-play` for JavaScript. The TypeScript in `ts/` brings events, the time and storage, and
//! shows the result; `docs/web.md` describes the package that they make together.
#![expect(
    clippy::missing_errors_doc,
    reason = "the comments become the package's JSDoc, which says what is thrown"
)]

mod core;
mod keys;
mod player;
mod saves;
mod storage;

pub use self::core::Core;
pub use player::Player;
pub use saves::Row;
pub use storage::Folder;
