//! Any patch is refused with a message, or makes a file within the limit.
#![no_main]

use libfuzzer_sys::fuzz_target;
use nestegg_fuzz::{accepted, seed};
use nestegg_play::{MAX_PATCH_SIZE, patch};

const ROM: &[u8] = b"NES\x1A............abcdefgh";
const SEEDS: [&[u8]; 4] = [
    b"PATCH\0\0\0\0\x01X\0\0\x05\0\0\0\x03zEOF\0\0\x09",
    b"BPS1\x98\x89\x81?\x84\x81X\x86\x8C\x8F\x86",
    b"PATCHEOF\0\x02hiEOF",
    b"UPS1\x98\x99\x91\x20\x20\0\x84!\0",
];

fuzz_target!(init: seed("patch", SEEDS.map(Vec::from)), |file: &[u8]| {
    // A BPS or UPS patch gets the checksums without which it would not be run.
    let mut sealed = [file, &crc32fast::hash(ROM).to_le_bytes(), &[0; 4]].concat();
    sealed.extend(crc32fast::hash(&sealed).to_le_bytes());
    for file in [file, &sealed] {
        if let Some(patched) = accepted(patch(ROM, file)) {
            assert!(patched.len() <= MAX_PATCH_SIZE + 16);
        }
    }
});
