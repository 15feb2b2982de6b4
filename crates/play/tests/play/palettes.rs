//! The built-in palettes.

use nestegg::Palette;
use nestegg_play::NamedPalette;

fn palette(name: &str) -> Palette {
    NamedPalette::named(name).unwrap().palette()
}

#[test]
fn each_palette_looks_as_its_name_says() {
    assert_eq!(NamedPalette::ALL[0].palette(), Palette::default());
    let colourfulness = ["grey", "soft", "default", "Vivid"].map(|name| {
        let rgb = palette(name).rgb(0x16);
        rgb.iter().max().unwrap() - rgb.iter().min().unwrap()
    });
    assert!(colourfulness[0] == 0 && colourfulness.is_sorted_by(|a, b| a < b));
    assert_eq!(palette("rgb").rgb(0x16), [255, 0, 0]);
    assert!(NamedPalette::named("sepia").is_none());
}

#[test]
fn black_and_white_stay_and_emphasis_dims() {
    for named in NamedPalette::ALL {
        let palette = named.palette();
        assert_eq!([palette.rgb(0x0F), palette.rgb(0x30)], [[0; 3], [255; 3]]);
        assert!(palette.emphasised(0x10, 7)[1] < palette.rgb(0x10)[1]);
    }
}
