//! Tiled's objects, and their tables.

use nestegg_toolkit::level::{
    Document, Error, Format, Note, ObjectTable, Objects, Options, Project, Size, Stream, Value,
};

use crate::linked::link_documents;
use crate::{assert_mentions, folder, options};

const TILESET: &str = r#"<tileset firstgid="5" tilewidth="16" tileheight="32">
    <tile id="1" type="bat"><properties><property name="speed" type="int" value="3"/></properties></tile>
    </tileset>"#;

fn tmx(objects: &str) -> String {
    format!(
        r#"<map width="32" height="30" tilewidth="16" tileheight="16">{TILESET}
        <objectgroup name="Things">{objects}</objectgroup></map>"#
    )
}

/// An object of the class `a` with one property, `p`.
fn with_property(kind: &str, value: &str) -> String {
    format!(
        r#"<object id="7" type="a"><properties><property name="p" type="{kind}" value="{value}"/></properties></object>"#
    )
}

fn settings(set: impl FnOnce(&mut Options)) -> Options {
    options(|o| {
        o.project = Project::None;
        set(o);
    })
}

fn with_fields(fields: &[&str]) -> Options {
    settings(|o| o.fields = fields.iter().map(|field| field.parse().unwrap()).collect())
}

fn objects(map: &str) -> Objects {
    Objects::parse("cave.tmx", map.as_bytes(), &settings(|_| ())).unwrap()
}

fn boxes(objects: &Objects) -> Vec<(&str, [i32; 4])> {
    let list = objects.list().iter();
    list.map(|it| (&*it.class, [it.x, it.y, it.width, it.height]))
        .collect()
}

fn tables(maps: &[&str], options: &Options) -> Result<Vec<ObjectTable>, Error> {
    let read = |(number, objects): (usize, &&str)| {
        Objects::parse(format!("m{number}.tmx"), tmx(objects).as_bytes(), options)
    };
    let maps: Result<Vec<_>, _> = maps.iter().enumerate().map(read).collect();
    ObjectTable::of_maps(&maps?, options)
}

fn array<'a>(table: &'a ObjectTable, name: &str) -> &'a [u8] {
    table.arrays().find(|array| array.0 == name).unwrap().1
}

#[test]
fn each_kind_of_object_has_the_box_that_tiled_shows() {
    let xml = tmx(r#"
        <object id="1" class="door" x="300.4" y="7.5" width="16" height="48"/>
        <object id="2" name="start" x="9" y="8"><point/></object>
        <object id="3" gid="2147483654" x="32" y="64"/>
        <object id="4" gid="6" type="boss" x="32" y="64" width="8" height="24" rotation="90"/>
        <object id="5" type="route" x="10" y="20"><polyline points="0,0 5.6,-10"/></object>"#);
    let json = r#"{"width":32, "height":30, "tilesets":[{"firstgid":5, "tilewidth":16, "tileheight":32,
        "tiles":[{"id":1, "type":"bat", "properties":[{"name":"speed", "value":3}]}]}],
        "layers":[{"type":"objectgroup", "name":"Things", "objects":[
        {"id":1, "class":"door", "x":300.4, "y":7.5, "width":16, "height":48},
        {"id":2, "name":"start", "type":"", "x":9, "y":8, "width":0, "height":0, "point":true},
        {"id":3, "gid":2147483654, "type":"", "x":32, "y":64},
        {"id":4, "gid":6, "type":"boss", "x":32, "y":64, "width":8, "height":24, "rotation":90},
        {"id":5, "type":"route", "x":10, "y":20, "polyline":[{"x":0, "y":0}, {"x":5.6, "y":-10}]}]}]}"#;
    for map in [objects(&xml), objects(json)] {
        let expected = [
            ("door", [300, 8, 16, 48]),
            ("start", [9, 8, 0, 0]),
            ("bat", [32, 32, 16, 32]),
            ("boss", [32, 64, 24, 8]),
            ("route", [10, 20, 0, 0]),
        ];
        assert_eq!(boxes(&map), expected);
        let bat = &map.list()[2];
        assert_eq!((bat.tile, bat.flips), (Some(5), [true, false]));
        assert_eq!(bat.properties.get("speed"), Some(&Value::Int(3)));
        assert_eq!(map.list()[4].path, [[10, 20], [16, 10]]);
    }
    let centred = xml.replace("<tileset ", r#"<tileset objectalignment="center" "#);
    assert_eq!(boxes(&objects(&centred))[2].1, [24, 48, 16, 32]);
}

#[test]
fn a_tile_object_moves_with_its_tilesets_offset_and_half_a_turn_flips_it() {
    let map = tmx(r#"<object gid="5" x="100" y="100"/>
        <object gid="5" x="100" y="100" width="32" height="32"/>
        <object gid="2147483653" x="100" y="100" rotation="-180"/>"#);
    let map = objects(&map.replace("<tile ", r#"<tileoffset x="3" y="-5"/><tile "#));
    let expected = [[103, 63, 16, 32], [106, 63, 32, 32], [81, 105, 16, 32]];
    assert_eq!(boxes(&map), expected.map(|measures| ("", measures)));
    assert_eq!(map.list()[2].flips, [false, true]);
}

#[test]
fn a_position_past_the_top_or_left_edge_is_signed_and_noted() {
    let map = r#"<object id="4" x="-3" y="300"/><object id="5" x="9" y="9"/>
        <object id="6" x="1" y="1"><polyline points="0,0 0,-2"/></object>"#;
    for rooms in [None, Some(Size::new(32, 30))] {
        let options = settings(|options| (options.paths, options.rooms) = (true, rooms));
        let table = tables(&[map], &options).unwrap().remove(0);
        assert_eq!(array(&table, "x_lo"), [0xFD, 9, 1]);
        assert_eq!(array(&table, "x_hi"), [0xFF, 0, 0]);
        assert_eq!(array(&table, "point_y_hi"), [0, 0xFF]);
        assert_eq!(table.notes(), [Note::NegativePositions(vec![4, 6])]);
    }
}

#[test]
fn layers_are_chosen_by_name_and_move_their_objects() {
    let map = r#"<map width="1" height="1"><layer name="b"/>
        <objectgroup name="a"><object type="a" x="1"/></objectgroup>
        <group name="g" offsetx="10"><objectgroup name="B" offsety="-2"><object type="b" y="5"/>
        </objectgroup></group></map>"#;
    let all = objects(map);
    assert_eq!(boxes(&all), [("a", [1, 0, 0, 0]), ("b", [10, 3, 0, 0])]);
    assert_eq!(all.notes(), [Note::ObjectsOffset]);
    let of_layer = |name: &str| {
        let options = settings(|o| o.objects = Some(name.into()));
        Objects::parse("cave.tmx", map.as_bytes(), &options)
    };
    assert_eq!(boxes(&of_layer("b").unwrap()), boxes(&all)[1..]);
    assert_mentions(&of_layer("c").unwrap_err(), &["--objects: \"a\", \"g/B\""]);
    let grid = Objects::parse("a.csv", b"1,2", &settings(|_| ()));
    assert_mentions(&grid.unwrap_err(), &["no objects"]);
}

#[test]
fn an_object_inherits_from_its_template_its_tile_and_its_class() {
    let properties = |names: &str, value: u8| {
        let each = names
            .chars()
            .map(|name| format!(r#"<property name="{name}" type="int" value="{value}"/>"#));
        format!(
            "<properties>{}</properties>",
            each.collect::<Vec<_>>().concat()
        )
    };
    let tileset = format!(
        r#"<tileset tilewidth="16" tileheight="16"><tile id="2" type="bat">{}</tile></tileset>"#,
        properties("abc", 3)
    );
    let template = format!(
        r#"<template><tileset firstgid="1" source="../t.tsx"/><object gid="3" width="8" height="8">{}</object></template>"#,
        properties("ab", 2)
    );
    let map = format!(
        r#"<map width="1" height="1"><tileset firstgid="41" source="t.tsx"/><objectgroup>
        <object template="things/bat.tx" x="1" y="20">{}</object>
        <object template="things/key.tj" x="2" y="3" width="9"/></objectgroup></map>"#,
        properties("a", 1)
    );
    let project = r#"{"propertyTypes":[{"name":"bat", "members":[{"name":"c", "value":4}, {"name":"d", "value":4}]}]}"#;
    let folder = folder(&[
        ("t.tsx", &tileset),
        ("things/bat.tx", &template),
        (
            "things/key.tj",
            r#"{"object":{"type":"key", "width":4, "height":5}}"#,
        ),
        ("m.tmx", &map),
        ("p.tiled-project", project),
    ]);
    let open = || Objects::open(folder.path().join("m.tmx"), &Options::default());
    let map = open().unwrap();
    assert_eq!(boxes(&map), [("bat", [1, 12, 8, 8]), ("key", [2, 3, 9, 5])]);
    let bat = &map.list()[0];
    let values: Vec<_> = bat
        .properties
        .iter()
        .map(|(name, value)| format!("{name}{value}"))
        .collect();
    assert_eq!(
        (values.join(" "), bat.tile),
        ("a1 b2 c3 d4".into(), Some(42))
    );
    assert_eq!(map.inputs().count(), 5);

    std::fs::remove_file(folder.path().join("things/key.tj")).unwrap();
    assert_mentions(&open().unwrap_err(), &["key.tj", "template"]);
}

#[test]
fn classes_and_texts_have_one_number_in_all_maps() {
    let first = with_property("string", "west") + r#"<object type="coin"/>"#;
    let second = r#"<object type="coin"/><object type="bat"/>"#.to_owned()
        + &with_property("string", "east");
    let mut options = with_fields(&["p"]);
    let both = tables(&[&first, &second], &options).unwrap();
    let columns = |name| [array(&both[0], name), array(&both[1], name)];
    assert_eq!(columns("class"), [&[0, 2][..], &[2, 1, 0]]);
    assert_eq!(columns("p"), [&[2, 0][..], &[0, 0, 1]]);
    let header = Document::header([], Format::Asm6)
        .unwrap()
        .with_objects(&both);
    assert_mentions(
        &String::from_utf8(header.unwrap().to_bytes()).unwrap(),
        &[
            "\nCLASS_A = 0\nCLASS_BAT = 1\nCLASS_COIN = 2\nP_EAST = 1\nP_WEST = 2\n",
            "\nM1_OBJECTS_COUNT = 3\n",
        ],
    );
    options.object_classes = vec!["ghost".into(), "coin".into()];
    assert_eq!(
        array(&tables(&[&first], &options).unwrap()[0], "class"),
        [2, 1]
    );
}

#[test]
fn fields_are_bytes_or_words() {
    let map = [
        ("int", "-2"),
        ("bool", "true"),
        ("float", "7"),
        ("string", "$FF"),
    ];
    let map = map.map(|(kind, value)| with_property(kind, value)).concat();
    let table = &tables(&[&map], &with_fields(&["p", "p:16", "@id"])).unwrap()[0];
    assert_eq!(array(table, "p"), [0xFE, 1, 7, 0xFF]);
    assert_eq!(array(table, "p_hi"), [0xFF, 0, 0, 0]);
    assert_eq!(array(table, "id"), [7; 4]);
}

#[test]
fn what_a_table_cannot_hold_is_refused() {
    let mixed = with_property("int", "3") + &with_property("string", "E");
    for (map, field, words) in [
        (
            with_property("int", "256"),
            "p",
            &["m0.tmx: object 7", "NAME:16"][..],
        ),
        (with_property("int", "65536"), "p:16", &["two bytes"]),
        (with_property("float", "1.5"), "p", &["\"1.5\""]),
        (with_property("int", "1"), "P", &["no object has", "\"P\""]),
        (mixed, "p", &["others have text"]),
        (r#"<object x="-40000"/>"#.into(), "@id", &["x = -40000"]),
        (
            r#"<object y="-1"/><object y="40000"/>"#.into(),
            "@id",
            &["y = 40000", "negative"],
        ),
        (r#"<object x="NaN"/>"#.into(), "@id", &["x = "]),
        (r#"<object gid="1"/>"#.into(), "@id", &["no tileset"]),
        ("<object/>".repeat(70_000), "@id", &["65536", "limit"]),
    ] {
        assert_mentions(&tables(&[&map], &with_fields(&[field])).unwrap_err(), words);
    }
    let twins = tables(
        &[r#"<object type="a b"/><object type="A-B"/>"#],
        &settings(|_| ()),
    )
    .unwrap();
    let document = Document::data([], Format::C).unwrap().with_objects(&twins);
    assert_mentions(&document.unwrap_err(), &["CLASS_A_B"]);
}

#[test]
fn objects_are_sorted_for_streams_and_rooms() {
    let map = r#"<object x="300" y="5"/><object x="20" y="250"><polygon points="0,0 3,4"/></object>
        <object x="10" y="9"/>"#;
    let table = |set: fn(&mut Options)| tables(&[map], &settings(set)).unwrap().remove(0);
    let as_saved = table(|_| ());
    assert_eq!(array(&as_saved, "x_lo"), [44, 20, 10]);
    assert_eq!(array(&as_saved, "x_hi"), [1, 0, 0]);
    assert_eq!(as_saved.notes(), [Note::PathsLeftOut]);
    assert_eq!(
        array(&table(|o| o.stream = Some(Stream::Across)), "y_lo"),
        [9, 250, 5]
    );
    assert_eq!(
        array(&table(|o| o.stream = Some(Stream::Down)), "y_lo"),
        [5, 9, 250]
    );

    let rooms = table(|o| (o.rooms, o.paths) = (Some(Size::ROOM), true));
    for (name, bytes) in [
        ("room_lo", &[0, 1, 2, 3, 3][..]),
        ("x_lo", &[10, 44, 20]),
        ("x_hi", &[0; 3]),
        ("y_lo", &[9, 5, 10]),
        ("path_lo", &[0, 0, 0, 2]),
        ("point_x_lo", &[20, 23]),
        ("point_y_lo", &[10, 14]),
    ] {
        assert_eq!(array(&rooms, name), bytes, "{name}");
    }
    let outside = tables(
        &[r#"<object x="512"/>"#],
        &settings(|o| o.rooms = Some(Size::ROOM)),
    );
    assert_mentions(&outside.unwrap_err(), &["in no room"]);
}

#[test]
fn tables_build_whatever_their_names() {
    let long = "n".repeat(200);
    let classes = [
        "*/ #error\\&#10;",
        "\u{57CE}",
        "\u{6D1E}",
        "1up",
        "",
        &long,
        &(long.clone() + "2"),
    ];
    let map = classes
        .map(|class| format!(r#"<object type="{class}" x="258"/>"#))
        .concat();
    let tables = tables(&[&map, ""], &with_fields(&["@id"])).unwrap();
    let data = |format| {
        Document::data([], format)
            .unwrap()
            .with_objects(&tables)
            .unwrap()
    };
    let bytes = data(Format::Bin).to_bytes();
    assert_eq!(bytes[7..21], [[2; 7], [1; 7]].concat());
    // C gives each of the empty map's ten arrays a byte.
    for (format, spare) in [(Format::C, 10), (Format::Ca65, 0)] {
        let header = Document::header([], format)
            .unwrap()
            .with_objects(&tables)
            .unwrap();
        let expected = [bytes.clone(), vec![0; spare]].concat();
        assert_eq!(link_documents(&[data(format)], format), expected);
        assert_eq!(
            link_documents(&[header, data(format).without_constants()], format),
            expected
        );
    }
    let nesasm = String::from_utf8(data(Format::Nesasm).to_bytes()).unwrap();
    let symbols = nesasm.lines().filter_map(|line| line.find([' ', ':']));
    assert_eq!(symbols.max(), Some(30));
}
