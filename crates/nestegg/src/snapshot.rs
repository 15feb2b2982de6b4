//! Snapshots: the hardware's state in memory, for search, rollback and power cycles.

use core::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;

use crate::apu::Apu;
use crate::cpu::Cpu;
use crate::machine::{DataBus, Lines, Overclock, Ports};
use crate::{Cartridge, Console, Frame, Ppu, Region, StateError};

/// A moment of a console's hardware: about 14 KB on mapper 0, with the ROM shared.
///
/// Taking one into a buffer and restoring it are copies, and allocate nothing. Flash is shared
/// until the game next writes it. To keep a moment beyond this process, use
/// [`Console::save_state`].
///
/// ```
/// use nestegg::{Buttons, Console, Port};
///
/// # let mut rom = vec![0; 16 + 0x4000];
/// # rom[..5].copy_from_slice(b"NES\x1A\x01");
/// let mut console = Console::new(&rom)?;
/// let (start, mut next) = (console.snapshot(), console.snapshot());
/// let mut seen = std::collections::HashSet::new();
/// for buttons in [Buttons::LEFT, Buttons::RIGHT] {
///     console.restore(&start)?;
///     console.set_buttons(Port::One, buttons);
///     console.run_frame();
///     console.snapshot_into(&mut next);
///     seen.insert(next.position_hash());
/// }
/// assert_eq!(seen.len(), 1); // this program ignores the pads
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot {
    small_parts: SmallParts,
    ram: [u8; 2048],
    cartridge: Cartridge,
    picture: Option<Frame>,
}

#[derive(Clone, Debug)]
struct SmallParts {
    region: Region,
    cycle: u64,
    overclock: Overclock,
    cpu: Cpu,
    data_bus: DataBus,
    lines: Lines,
    oam_dma_page: Option<u8>,
    ports: Ports,
    ppu: Ppu,
    apu: Apu,
    pads_read: bool,
    last_frame_read_pads: bool,
    flash_hash: u64,
}

/// The hash of a cartridge's flash at one of its revisions. Flash is large, and seldom written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FlashHash {
    revision: u64,
    hash: u64,
}

impl Snapshot {
    /// A quick hash on which equal positions merge, whenever they were reached. It differs between
    /// releases.
    ///
    /// It covers the CPU's registers, every RAM, flash, the PPU's registers and line, the APU's
    /// status, and the board's banks and coming IRQ. It leaves out the controllers, the picture, the
    /// other registers of the APU and the board, which disk is in, and all that only counts time. So
    /// consoles of one hash can be a few cycles out of step.
    ///
    /// A game that waits in a loop of several instructions has a few hashes for one position, by
    /// where in the loop its last two frames ended.
    pub fn position_hash(&self) -> u64 {
        let parts = &self.small_parts;
        let mut hasher = FixedState::default().build_hasher();
        // Whether the CPU has yet noticed vblank's NMI depends on the dot alone.
        let cpu = &parts.cpu;
        (cpu.registers(), cpu.is_jammed(), cpu.is_resetting()).hash(&mut hasher);
        (parts.oam_dma_page, parts.flash_hash).hash(&mut hasher);
        hasher.write(&self.ram);
        hasher.write_u8(parts.apu.peek_status(0) & !FRAME_IRQ);
        parts.ppu.hash_position(&mut hasher);
        self.cartridge.hash_position(parts.cycle, &mut hasher);
        hasher.finish()
    }

    /// The console's RAM.
    pub fn ram(&self) -> &[u8; 2048] {
        &self.ram
    }

    /// The picture, if it was [kept](Console::snapshot_with_picture).
    pub fn frame(&self) -> Option<&Frame> {
        self.picture.as_ref()
    }
}

/// The bit of `$4015` that rises with time alone.
const FRAME_IRQ: u8 = 0x40;

/// Snapshots. Taking one needs `&mut` only to bring late parts up to date.
impl Console {
    /// A new snapshot.
    pub fn snapshot(&mut self) -> Snapshot {
        Snapshot {
            small_parts: self.small_parts(),
            ram: self.machine.ram,
            cartridge: self.machine.cartridge.clone(),
            picture: None,
        }
    }

    /// A new snapshot that also brings back the picture, for some 100 KB more.
    pub fn snapshot_with_picture(&mut self) -> Snapshot {
        let mut snapshot = self.snapshot();
        snapshot.picture = Some(self.frame().clone());
        snapshot
    }

    /// Takes a snapshot into an old one, with the picture if that one has a picture.
    pub fn snapshot_into(&mut self, snapshot: &mut Snapshot) {
        snapshot.small_parts = self.small_parts();
        snapshot.ram = self.machine.ram;
        snapshot.cartridge.clone_from(&self.machine.cartridge);
        if let Some(picture) = &mut snapshot.picture {
            picture.clone_from(self.frame());
        }
    }

    fn small_parts(&mut self) -> SmallParts {
        self.catch_up();
        let flash_hash = self.flash_hash();
        let machine = &self.machine;
        SmallParts {
            region: machine.region,
            cycle: machine.cycle,
            overclock: machine.overclock,
            cpu: self.cpu.clone(),
            data_bus: machine.data_bus,
            lines: machine.lines,
            oam_dma_page: machine.oam_dma_page,
            ports: machine.ports,
            ppu: machine.ppu.clone(),
            apu: machine.apu.clone(),
            pads_read: machine.pads_read,
            last_frame_read_pads: self.last_frame_read_pads,
            flash_hash,
        }
    }

    fn flash_hash(&mut self) -> u64 {
        let cartridge = &self.machine.cartridge;
        let revision = cartridge.flash_revision();
        self.flash_hash.take_if(|known| known.revision != revision);
        let known = self.flash_hash.get_or_insert_with(|| {
            let has_flash = cartridge.header().has_flash();
            let hash = FixedState::default().hash_one(cartridge.save_data().filter(|_| has_flash));
            FlashHash { revision, hash }
        });
        known.hash
    }

    /// Goes back to a snapshot of any console with this game. The shortcuts, the cheats, the sample
    /// rate and the video and audio switches stay, and so does the picture if the snapshot has none.
    ///
    /// # Errors
    ///
    /// If the snapshot is of another game or region. The console is then unchanged.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StateError> {
        self.check_fit(snapshot.cartridge.rom_hash(), snapshot.small_parts.region)?;
        self.go_back_to(snapshot);
        Ok(())
    }

    fn go_back_to(&mut self, snapshot: &Snapshot) {
        self.catch_up();
        let (machine, parts) = (&mut self.machine, &snapshot.small_parts);
        machine.turn_to(parts.region);
        self.cpu.clone_from(&parts.cpu);
        machine.cycle = parts.cycle;
        machine.overclock = parts.overclock;
        machine.ram = snapshot.ram;
        machine.data_bus = parts.data_bus;
        machine.lines = parts.lines;
        machine.oam_dma_page = parts.oam_dma_page;
        machine.ports = parts.ports;
        machine.ppu.clone_from(&parts.ppu);
        machine.apu.clone_from(&parts.apu);
        machine.pads_read = parts.pads_read;
        machine.cartridge.clone_from(&snapshot.cartridge);
        machine.reschedule();
        if let Some(picture) = &snapshot.picture {
            machine.set_picture(picture);
        }
        self.last_frame_read_pads = parts.last_frame_read_pads;
        self.flash_hash = Some(FlashHash {
            revision: machine.cartridge.flash_revision(),
            hash: parts.flash_hash,
        });
        // The sound of an unfinished frame goes too.
        self.samples.clear();
        machine.synth.take_samples(&mut self.samples);
        self.samples.clear();
    }

    /// Switches the console off and on: it starts as it first did, from cycle 0, but with the
    /// saved game as it is now. Controllers and the overclock stay, as does all that [`restore`](Self::restore) keeps.
    pub fn power_cycle(&mut self) {
        let Some(power_on) = self.power_on.clone() else {
            return;
        };
        let saved = self.cartridge().save_data().map(<[u8]>::to_vec);
        let (devices, held) = (self.devices(), self.held());
        let fed_strobes = self.machine.ports.fed_strobes;
        let overclock = self.overclock();
        self.go_back_to(&power_on);
        self.set_overclock(overclock);
        if let Some(saved) = saved {
            // It has the right size, unless `cartridge_mut` was used to swap games.
            _ = self.cartridge_mut().load_save_data(&saved);
        }
        self.set_devices(devices);
        self.set_held(held);
        self.machine.ports.fed_strobes = fed_strobes;
    }
}
