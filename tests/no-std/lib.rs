//! With `--no-default-features`, this compiles only if nothing under `nestegg` links `std`, whose
//! panic handler would clash with the one here.
#![no_std]

pub use nestegg::Console;

#[cfg(not(feature = "hosted"))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
