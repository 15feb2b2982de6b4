//! What changes a map's picture, as XML and as JSON.

use nestegg_toolkit::level::{Classes, Effect, Note, Place, Scene};

use crate::{folder, level, options, plain};

const XML: &str = r##"<map width="2" height="1" renderorder="left-up" backgroundcolor="#ff102030">
    <tileset firstgid="1" tilewidth="16" tileheight="16" margin="1" spacing="2">
        <tileoffset x="1" y="2"/><image source="t.png" trans="ff00ff"/>
        <tile id="0"><animation><frame/></animation>
            <properties><property name="solid" type="bool" value="true"/></properties>
            <objectgroup><object width="16" height="16"><ellipse/></object></objectgroup></tile></tileset>
    <group name="g" offsetx="10" tintcolor="#ff8000" parallaxx="2">
        <layer name="a" opacity="0.5" mode="add"><data encoding="csv">1,2684354562</data></layer></group>
    <imagelayer name="b" visible="0"><image source="b.png"/></imagelayer>
    <objectgroup><object visible="0"><text/></object></objectgroup></map>"##;

const JSON: &str = r##"{"width": 2, "height": 1, "renderorder": "left-up", "backgroundcolor": "#102030",
    "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16, "margin": 1, "spacing": 2,
        "tileoffset": {"x": 1, "y": 2}, "image": "t.png", "transparentcolor": "#ff00ff",
        "tiles": [{"id": 0, "animation": [{}], "properties": [{"name": "solid", "value": true}],
            "objectgroup": {"objects": [{"width": 16, "height": 16, "ellipse": true}]}}]}],
    "layers": [{"type": "group", "name": "g", "offsetx": 10, "tintcolor": "#ff8000", "parallaxx": 2,
        "layers": [{"type": "tilelayer", "name": "a", "opacity": 0.5, "mode": "add", "data": [1, 2684354562]}]},
        {"type": "imagelayer", "name": "b", "visible": false, "image": "b.png"},
        {"type": "objectgroup", "objects": [{"visible": false, "text": {}}]}]}"##;

#[test]
fn a_scene_has_all_that_changes_the_picture() {
    for map in [XML, JSON] {
        let folder = folder(&[("map", map)]);
        let scene = Scene::open_all(folder.path().join("map"), &plain())
            .unwrap()
            .remove(0);
        assert_eq!(scene.background, Some([0x10, 0x20, 0x30]));
        assert_eq!(
            scene.pictures,
            ["b.png", "t.png"].map(|name| folder.path().join(name))
        );
        let [right, left] = scene.tiles[..] else {
            panic!("{:?}", scene.tiles);
        };
        assert_eq!([left.position, right.position], [[11, 2], [27, 2]]);
        assert_eq!(right.tint, [255, 128, 0]);
        assert_eq!(right.flips.source([0, 3], 16), [3, 15]);

        let tileset = &scene.tilesets[0];
        assert_eq!(tileset.transparent_colour(), Some([255, 0, 255]));
        assert!(tileset.corners(52, 18).eq([[1, 1], [19, 1]]));
        let tile = tileset.details(0).unwrap();
        assert!(tile.is_animated && tile.has_shapes && !tile.is_filled);
        let effects = [Effect::Translucent, Effect::Blended, Effect::Parallax];
        assert_eq!(
            scene.notes,
            effects.map(|effect| Note::LayerEffect("g/a".into(), effect))
        );
        assert_eq!(scene.objects[0].effects, [Effect::Hidden, Effect::Text]);
    }
}

#[test]
fn bytes_that_lose_flips_or_shapes_say_so() {
    let flips = Note::FlipsLeftOut(Place::Tile(1, 0));
    let solid = options(|options| options.classes = Classes::Property("solid".into()));
    for map in [XML, JSON] {
        assert!(level(map, &plain()).notes().contains(&flips));
        let classes = level(map, &solid);
        assert!(classes.notes().contains(&Note::ShapesLeftOut(vec![0])));
        assert!(!classes.notes().contains(&flips));
    }
    let exported = level("1,2\n3,-2147483647\n", &plain());
    assert!(
        exported
            .notes()
            .contains(&Note::FlipsLeftOut(Place::Cell(2, 2)))
    );
}
