//! Any file, as a level, objects, a tileset, a Tiled project, a metatile table, an RLE stream or a
//! picture, is refused with a message or converts.
//!
//! An input is four bytes of options, and then the file.
#![no_main]

use std::hint::black_box;
use std::{fs, str};

use libfuzzer_sys::fuzz_target;
use nestegg_fuzz::{accepted, fixtures, seed};
use nestegg_toolkit::art::{Image, Palettes, Picture, Session, Tiles};
use nestegg_toolkit::level::{
    Classes, Document, Encoding, Format, IdMap, Level, Metatiles, Numbers, ObjectTable, Objects,
    Options, Project, Scene, Size, Stream,
};
use nestegg_toolkit::pack::Bits;
use nestegg_toolkit::rle;
use tempfile::NamedTempFile;

/// Larger levels are read, but writing them would take most of the time.
const MOST_CELLS_WRITTEN: usize = 1 << 12;
const FORMATS: [Format; 5] = [
    Format::C,
    Format::Ca65,
    Format::Asm6,
    Format::Nesasm,
    Format::Bin,
];

const OBJECTS: &str = r#"<map width="2" height="1"><tileset firstgid="1"><tile id="0" type="bat"/>
    </tileset><objectgroup><object id="1" gid="1" x="8" y="20" width="8" height="8" rotation="90">
    <properties><property name="speed" type="int" value="3"/></properties></object>
    <object name="route" x="4" y="4"><polygon points="0,0 5,6"/></object></objectgroup></map>"#;
const PROJECT: &str = r#"{"propertyTypes":[{"name":"bat","useAs":["object"],"members":[{"name":"speed","value":1}]}]}"#;
const SESSION: &str =
    "NSTssTXT\nPalette=0f[40]\nCHRMain=00[2000]\nNameTable=00[3c0]\nAttrTable=00[40]";

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let kinds = ["csv", "tmx", "tmj", "tsx", "tsj", "ldtk", "ldtkl"];
    let maps = fixtures("crates/toolkit/tests", &kinds).into_iter();
    // With these keys spelled otherwise, the maps name no file.
    let maps = maps.map(|map| {
        String::from_utf8(map)
            .unwrap()
            .replace("source", "src")
            .replace("external", "")
            .into_bytes()
    });
    let files = maps.chain(fixtures("homebrew", &["csv", "png"])).chain([
        OBJECTS.into(),
        PROJECT.into(),
        SESSION.into(),
    ]);
    files.map(|file| [vec![0; 4], file].concat())
}

fn choose<T, const N: usize>(choices: [T; N], number: u8) -> T {
    choices.into_iter().nth(usize::from(number) % N).unwrap()
}

fn options([reading, shape, storing, more]: [u8; 4], metatiles: Metatiles) -> Options {
    let size = Size::new(usize::from(shape & 7) + 1, usize::from(shape >> 3 & 3) + 1);
    let map = Classes::Map("0-3=1,7=2".parse().unwrap());
    let mut options = Options::default();
    options.numbers = choose(
        [Numbers::Unstated, Numbers::Ids, Numbers::Gids],
        reading & 3,
    );
    options.classes = choose([Classes::Ids, Classes::PlusOne, map], reading >> 2 & 3);
    options.layer = choose([None, Some("1"), Some("a/b")], reading >> 4 & 3).map(String::from);
    options.rulers = reading & 0x40 != 0;
    options.empty = (reading & 0x80 != 0).then_some(0);
    options.size = choose([None, Some(Size::ROOM), Some(size)], shape >> 5 & 3);
    options.pad = shape & 0x80 != 0;
    options.rooms = choose([None, Some(Size::ROOM), Some(size)], storing & 3);
    options.rle = storing & 4 != 0;
    options.encoding = match storing >> 3 & 7 {
        bits @ 1..=3 => Encoding::Packed(choose([Bits::One, Bits::Two, Bits::Four], bits)),
        4 => Encoding::Nametable(metatiles),
        _ => Encoding::Bytes,
    };
    options.stream = choose([None, Some(Stream::Across), Some(Stream::Down)], more & 3);
    options.global_ids = more & 4 != 0;
    options.level = (more & 8 != 0).then(|| "1".to_owned());
    options.paths = more & 0x10 != 0;
    let field = choose(
        [None, Some("speed"), Some("@name"), Some("@tile:16")],
        more >> 5,
    );
    options.fields = Vec::from_iter(field.map(|field| field.parse().unwrap()));
    options.project = Project::None;
    if more & 0x80 != 0 {
        options.classes = Classes::Property("solid".to_owned());
    }
    options
}

/// Whether a map could lead its reader to another file, which the fuzzer must not open.
fn may_name_a_file(file: &[u8]) -> bool {
    let text = String::from_utf8_lossy(file);
    let words = [
        "source",
        "template",
        "externalRelPath",
        "objectTypesFile",
        "\\u",
        "\0",
    ];
    words.iter().any(|word| text.contains(word))
}

fn convert_objects(file: &[u8], options: &Options) -> Option<()> {
    let objects = accepted(Objects::parse("level.tmx", file, options))?;
    let tables = accepted(ObjectTable::of_maps(&[objects], options))?;
    let format = choose(FORMATS, file.len() as u8);
    for document in [Document::data([], format), Document::header([], format)] {
        accepted(document.unwrap().with_objects(&tables))?.to_bytes();
    }
    Some(())
}

fn convert_art(file: &[u8]) -> Option<()> {
    accepted(Picture::from_png(file));
    accepted(Session::from_nss(file));
    let image = accepted(Image::parse("art.png", file))?;
    if let Some(palettes) = accepted(Palettes::for_sprites(&[&image])) {
        accepted(image.animations(8, 8, &palettes, &mut Tiles::default()));
    }
    let palettes = accepted(Palettes::for_backgrounds(&[&image], None))?;
    accepted(image.screen(&palettes, &mut Tiles::default())).map(drop)
}

fn convert(file: &[u8], options: &Options) -> Option<()> {
    let level = accepted(Level::parse("level.csv", file, options))?;
    assert_eq!(
        level.cells().len(),
        level.size().width * level.size().height
    );
    if level.cells().len() <= MOST_CELLS_WRITTEN {
        let notes: String = level.notes().iter().map(ToString::to_string).collect();
        black_box((notes, level.sketch()));
        let format = choose(FORMATS, file.len() as u8);
        accepted(Document::data([&level], format))?.to_bytes();
        accepted(Document::header([&level], format))?.to_bytes();
    }
    Some(())
}

/// Tries the file as a scene, as a tileset, and as the project of a map with a class.
fn convert_with_file(content: &[u8], mut options: Options) {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, content).unwrap();
    accepted(Scene::open_all(&file, &options));
    let mut as_project = options.clone();
    as_project.project = Project::File(file.path().to_owned());
    convert_objects(OBJECTS.as_bytes(), &as_project);
    options.classes = Classes::Property("solid".to_owned());
    options.tileset = Some(file.path().to_owned());
    convert(b"0,1\n2,3\n", &options);
}

fn read(input: &[u8]) -> Option<()> {
    let (&settings, file) = input.split_first_chunk()?;
    let metatiles = accepted(Metatiles::parse("metatiles.csv", file))
        .unwrap_or_else(|| Metatiles::parse("plain.csv", b"0,0,0,0,0\n1,2,3,4,3\n").unwrap());
    let options = options(settings, metatiles);
    if !may_name_a_file(file) {
        convert(file, &options);
        convert_objects(file, &options);
        if settings[2] >= 0xC0 {
            convert_with_file(file, options);
        }
    }
    convert_art(file);

    accepted(rle::decode(file.get(..64).unwrap_or(file)));
    if let Some(stream) = accepted(rle::encode(file)) {
        assert_eq!(rle::decode(&stream).as_deref(), Ok(file));
    }
    let text = str::from_utf8(file).ok()?.lines().next()?;
    accepted(text.parse::<Size>());
    accepted(text.parse::<IdMap>());
    accepted(IdMap::solid(text)).map(drop)
}

fuzz_target!(init: seed("level", seeds()), |input: &[u8]| {
    read(input);
});
