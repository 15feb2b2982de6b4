//! Random maps, as a project's files and as a model; and `world.s` against that model.

use std::fmt::Write;
use std::sync::OnceLock;

use nestegg::Palette;
use nestegg_romtest::Harness;
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support;

pub(crate) const SOLID: u8 = 0x80;
pub(crate) const PLATFORM: u8 = 0x40;
pub(crate) const BREAKABLE: u8 = 0x20;
pub(crate) const SKY: u8 = 0x21;
/// By id. The last breaks into the first.
const TRAITS: [u8; 9] = [
    0,
    0,
    0x13,
    SOLID,
    SOLID,
    PLATFORM,
    0,
    SOLID | BREAKABLE,
    BREAKABLE,
];
const COLOURS: [[u8; 3]; 4] = [
    [1, 2, 3],
    [0x14, 0x15, 0x16],
    [0x27, 0x28, 0x29],
    [7, 0x1A, 0x30],
];
/// The colours of `sprites/block.16x24.png`, by its left and right half.
pub(crate) const BLOCK: [u8; 2] = [0x24, 0x2B];

/// Sets a game up, and then does each frame what the test has stored in its variables.
const DRIVER: &str = r#"
.include "assets.inc"
.include "core.inc"
.forceimport actor_step, actor_overlap, camera_reset
.export subject := $06EF, other := $06CF

.zeropage
show: .res 1                ; the test calls routines until it sets this
step: .res 1
target: .res 4
destroy_first: .res 1
filling: .res 1             ; bytes to queue before the camera moves
stall: .res 1

.bss
hero: .tag Actor

.code
main:
    ldax #map_test
    jsr world_open
    ldax #hero
    ldy #KIND_HERO
    jsr actor_place
:   jsr frame_wait
    lda show
    beq :-
    ldax #hero
    jsr camera_start
    jsr actors_start
    lda #0
    jsr palette_show
    jsr screen_on
frame:
    lda filling
    jsr fill
    lda destroy_first
    beq :+
    jsr destroy
:   lda step
    jsr camera_move
    jsr destroy
    jsr vram_free
    sec
    sbc #VRAM_RUN_HEADER
    jsr fill
    jsr actors_update
    jsr camera_sprites_begin
    ldax frames_block
    stax actor_frame
    ldax #hero
    jsr actor_draw
    jsr sprites_end
    ldy stall
    beq wait
:   dex
    bne :-
    dey
    bne :-
wait:
    jsr frame_wait
    jmp frame

destroy:
    .repeat 4, at
        lda target + at
        sta world_x + at
    .endrepeat
    jmp camera_destroy

; Spends A bytes of the queue on tiles that nothing shows.
fill:
    pha
    ldax #$1F00
    stax vram_addr
    pla
    jmp vram_begin

every_nmi:
    rts
"#;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) cells: [i32; 2],
    pub(crate) has_bar: bool,
    pub(crate) mapper: u8,
}

const fn shape(cells: [i32; 2], has_bar: bool, mapper: u8) -> Shape {
    Shape {
        cells,
        has_bar,
        mapper,
    }
}

/// Every cell of this one can break, which is the slowest that a map can be.
pub(crate) const CRUMBLING: usize = 8;

pub(crate) const SHAPES: [Shape; 9] = [
    shape([70, 15], true, 0),
    shape([50, 15], false, 0),
    shape([16, 70], true, 0),
    shape([16, 75], false, 0),
    shape([16, 15], false, 0),
    shape([1024, 15], true, 30),
    shape([16, 1024], false, 30),
    shape([16, 1024], true, 0),
    shape([40, 15], false, 30),
];

/// An object, whose `speed` is its place in the list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thing {
    pub(crate) position: [i32; 2],
    pub(crate) size: [i32; 2],
}

/// A map in a ROM, and its model.
#[derive(Clone)]
pub(crate) struct World {
    pub(crate) shape: Shape,
    ids: Vec<u8>,
    pub(crate) things: Vec<Thing>,
    pub(crate) harness: Harness,
}

impl World {
    /// One of [`SHAPES`], with the map open and the screen off.
    pub(crate) fn of(number: usize) -> Self {
        static WORLDS: [OnceLock<World>; SHAPES.len()] = [const { OnceLock::new() }; SHAPES.len()];
        WORLDS[number].get_or_init(|| Self::new(number)).clone()
    }

    fn new(number: usize) -> Self {
        let shape @ Shape {
            cells,
            has_bar,
            mapper,
        } = SHAPES[number];
        let mut random = TestRng::from_seed(RngAlgorithm::XorShift, &[number as u8 + 1; 16]);
        let mut below = |end: i32| (random.next_u32() % end as u32) as i32;
        let area = cells[0] * cells[1];
        let id = |_| match below(area.max(1500) / 25) {
            _ if number == CRUMBLING => 8 - u8::from(below(9) == 0),
            ..4 => 7 + below(2) as u8,
            _ => [0, 0, 0, 1, 2, 6, 0, 3, 4, 5][below(10) as usize],
        };
        let ids: Vec<_> = (0..area).map(id).collect();
        let thing = |_| Thing {
            position: cells.map(|side| below(16 * side)),
            size: [1 + below(255), 1 + below(255)],
        };
        let things: Vec<_> = (0..(area / 50).min(300)).map(thing).collect();

        let folder = support::fresh_folder(&format!("world-{number}"));
        let options = format!(
            "mapper = {mapper}\nstatus_bar = {has_bar}\nbackdrop = {SKY}\nactors = 16\nfields = ['speed']"
        );
        support::write(&folder, "nestegg.toml", options);
        support::write(&folder, "driver.s", DRIVER);
        support::write(&folder, "maps/test.tmx", tmx(cells, &ids, &things));
        support::write(
            &folder,
            "maps/cells.png",
            png([128, 16], |x, y| Some(colour(x / 16 + 1, x % 16, y))),
        );
        let block = |x, y| (x + y > 0).then_some(BLOCK[x as usize / 8]);
        support::write(&folder, "sprites/block.16x24.png", png([16, 24], block));
        let mut harness = support::power_on(&support::build(&folder).unwrap());
        harness.console_mut().set_audio_enabled(false);
        harness.run_frames(12);
        Self {
            shape,
            ids,
            things,
            harness,
        }
    }

    /// The axis that scrolls.
    pub(crate) fn along(&self) -> usize {
        usize::from(self.shape.cells[0] == 16)
    }

    /// In pixels.
    pub(crate) fn size(&self) -> [i32; 2] {
        self.shape.cells.map(|side| 16 * side)
    }

    fn index(&self, [x, y]: [i32; 2]) -> Option<usize> {
        let [width, height] = self.size();
        let is_inside = (0..width).contains(&x) && (0..height).contains(&y);
        is_inside.then(|| (y / 16 * self.shape.cells[0] + x / 16) as usize)
    }

    pub(crate) fn id(&self, pixel: [i32; 2]) -> Option<u8> {
        Some(self.ids[self.index(pixel)?])
    }

    pub(crate) fn traits(&self, pixel: [i32; 2]) -> Option<u8> {
        Some(TRAITS[usize::from(self.id(pixel)?)])
    }

    /// In the model alone. Tells whether anything broke.
    pub(crate) fn destroy(&mut self, pixel: [i32; 2]) -> bool {
        let breaks = self
            .traits(pixel)
            .is_some_and(|traits| traits & BREAKABLE != 0);
        if let Some(index) = self.index(pixel).filter(|_| breaks) {
            self.ids[index] -= 7;
        }
        breaks
    }

    /// A pixel in the first cell that can break, going on from `pixel` along the map.
    pub(crate) fn breakable_from(&self, pixel: [i32; 2]) -> [i32; 2] {
        let along = self.along();
        let cell = |count: i32| {
            let mut pixel = pixel;
            pixel[along] += count / 16 * 16;
            pixel[1 - along] = (pixel[1 - along] + count * 16) % 256;
            pixel
        };
        let breaks = |&pixel: &[i32; 2]| self.id(pixel) >= Some(7);
        (0..400).map(cell).find(breaks).unwrap_or(pixel)
    }

    pub(crate) fn store(&mut self, name: &str, words: [i32; 2]) {
        let bytes = words.map(|word| (word as i16).to_le_bytes());
        self.harness
            .write_bytes(name, bytes.as_flattened())
            .unwrap();
    }

    pub(crate) fn load(&self, name: &str) -> [i32; 2] {
        let bytes = self.harness.read_bytes(name, 4).unwrap();
        [0, 2].map(|at| i16::from_le_bytes([bytes[at], bytes[at + 1]]).into())
    }

    /// Calls a routine on the actor with this label.
    pub(crate) fn call_on(&mut self, routine: &str, actor: &str) -> nestegg_romtest::Returned {
        let [a, x] = self.harness.address(actor).unwrap().to_le_bytes();
        support::call(&mut self.harness, routine, [a, x, 0])
    }
}

/// No two tiles of a cell are alike, nor two cells.
pub(crate) fn colour(id: i32, x: i32, y: i32) -> u8 {
    match (x * (id + y / 8) + y * y + x / 8 + id) % 5 {
        value @ 0..3 if id > 0 => COLOURS[id as usize % 4][value as usize],
        _ => SKY,
    }
}

pub(crate) fn png([width, height]: [i32; 2], colour: impl Fn(i32, i32) -> Option<u8>) -> Vec<u8> {
    let palette = Palette::default();
    let pixel = |at| {
        let rgb = colour(at % width, at / width).map(|colour| palette.rgb(colour));
        rgb.map_or([0; 4], |[red, green, blue]| [red, green, blue, 255])
    };
    let pixels: Vec<_> = (0..width * height).flat_map(pixel).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&pixels)
        .unwrap();
    file
}

fn tmx([width, height]: [i32; 2], ids: &[u8], things: &[Thing]) -> String {
    let property =
        |name, kind, value| format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#);
    let tile = |id, class, properties: &[String]| {
        format!(
            r#"<tile id="{id}" type="{class}"><properties>{}</properties></tile>"#,
            properties.concat()
        )
    };
    let tiles = [
        tile(
            1,
            "",
            &[
                property("hurts", "bool", "true"),
                property("tag", "int", "3"),
            ],
        ),
        tile(2, "", &[property("solid", "bool", "true")]),
        tile(3, "Solid", &[]),
        tile(4, "platform", &[]),
        tile(5, "", &[property("solid", "bool", "false")]),
        tile(6, "solid", &[property("Breakable", "bool", "true")]),
        tile(7, "", &[property("becomes", "int", "0")]),
    ];
    let cells: Vec<_> = ids.iter().map(u8::to_string).collect();
    let mut objects = r#"<object type="hero" x="0" y="0" width="16" height="24"/>"#.to_owned();
    for (
        number,
        Thing {
            position: [x, y],
            size: [width, height],
        },
    ) in things.iter().enumerate()
    {
        let speed = format!(
            r#"<property name="speed" type="int" value="{}"/>"#,
            number as u8
        );
        let place = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#);
        write!(
            objects,
            r#"<object type="thing" {place}><properties>{speed}</properties></object>"#
        )
        .unwrap();
    }
    format!(
        r#"<map orientation="orthogonal" width="{width}" height="{height}" tilewidth="16" tileheight="16">
        <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="cells.png"/>{}</tileset>
        <layer width="{width}" height="{height}"><data encoding="csv">{}</data></layer>
        <objectgroup>{objects}</objectgroup></map>"#,
        tiles.concat(),
        cells.join(","),
    )
}

/// A place from 0 to 1 as a pixel of the map, or a little outside it.
pub(crate) fn pixel_at(world: &World, place: [f64; 2], margin: i32) -> [i32; 2] {
    [0, 1].map(|axis| (place[axis] * f64::from(world.size()[axis] + 2 * margin)) as i32 - margin)
}

pub(crate) fn any_place() -> impl Strategy<Value = [f64; 2]> {
    let share = || prop_oneof![6 => 0.0..1.0, 1 => Just(0.0), 1 => Just(0.999_99)];
    [share(), share()]
}

proptest! {
    #![proptest_config(support::seeded(64))]

    #[test]
    fn cells_are_found_and_destroyed_as_in_the_model(
        number in 0..SHAPES.len(),
        places in prop::collection::vec((any_place(), any::<bool>()), 40),
    ) {
        let mut world = World::of(number);
        let mut pixels = Vec::new();
        for (place, aims) in places {
            let pixel = pixel_at(&world, place, 20);
            let pixel = if aims { world.breakable_from(pixel) } else { pixel };
            world.store("world_x", pixel);
            let refused = support::call(&mut world.harness, "world_destroy", [0; 3]).carry;
            prop_assert_eq!(!refused, world.destroy(pixel));
            pixels.extend([pixel, world.breakable_from(pixel)]);
        }
        for pixel in pixels {
            world.store("world_x", pixel);
            let found = support::call(&mut world.harness, "world_cell", [0; 3]);
            let expected = [world.id(pixel), world.traits(pixel)].map(Option::unwrap_or_default);
            prop_assert_eq!([found.y, found.a], expected, "at {:?}", pixel);
        }
        prop_assert_eq!(world.harness.read("bank_now").unwrap(), 0);
    }
}
