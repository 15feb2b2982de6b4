//! CSV, spreadsheets and typed grids.

use nestegg_toolkit::level::{
    Classes, IdMap, MAX_CELLS, MAX_FILE_SIZE, Note, Numbers, Options, Size,
};

use crate::{assert_mentions, csv, level, options, padded, plain, refused, sized, text};

/// Two rows of sky, a wall on the left, ledges, and a floor.
fn room() -> Vec<u8> {
    let cell = |index: usize| match (index % 16, index / 16) {
        (_, 0..2) => 0,
        (0, _) | (_, 14) => 1,
        (4..=7, 5) => 10,
        (9..=11, 9) => 31,
        _ => 0,
    };
    (0..240).map(cell).collect()
}

/// As a spreadsheet saves it, with blanks for air.
fn sheet(cells: &[u8], width: usize) -> String {
    text(cells, width, ",", |cell| {
        if cell == 0 {
            String::new()
        } else {
            cell.to_string()
        }
    })
}

fn typed() -> String {
    csv(&room(), 16)
}

/// With a comma after every row but the last.
fn paste(cells: &[u8]) -> String {
    csv(cells, 16).trim_end().replace('\n', ",\n")
}

fn edit_lines(text: &str, edit: impl Fn(usize, &str) -> String) -> String {
    text.lines()
        .enumerate()
        .map(|(index, line)| edit(index, line) + "\n")
        .collect()
}

fn edit_line(text: &str, number: usize, edit: impl Fn(&str) -> String) -> String {
    edit_lines(text, |index, line| {
        if index + 1 == number {
            edit(line)
        } else {
            line.to_owned()
        }
    })
}

#[track_caller]
fn is_the_room(content: impl AsRef<[u8]>, options: &Options) {
    let level = level(content, options);
    assert_eq!((level.size(), level.bytes()), (Size::ROOM, &room()[..]));
}

const LETTERS: &str = "A,B,C,D,E,F,G,H,I,J,K,L,M,N,O,P";
const NUMBERS: &str = "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15";
const BLANK_ROW: &str = ",,,,,,,,,,,,,,,\n";

#[test]
fn every_spelling_with_every_separator() {
    let spellings: [fn(u8) -> String; 9] = [
        |n| format!("{n}"),
        |n| format!("{n:03}"),
        |n| format!("{n:4}"),
        |n| format!("{n}.0"),
        |n| format!("\"{n}\""),
        |n| format!("\"{n},00\""),
        |n| format!("${n:02X}"),
        |n| format!("0x{n:x}"),
        |n| format!("{:.18e}", f64::from(n)),
    ];
    for spell in spellings {
        for separator in [",", ", ", ",\t", ";", "; ", "\t", " ", "   "] {
            is_the_room(text(&room(), 16, separator, spell), &plain());
        }
    }
    for separator in [";", "\t", " "] {
        is_the_room(
            text(&room(), 16, separator, |n| format!("{n},00")),
            &plain(),
        );
    }
}

#[test]
fn line_ends_and_encodings() {
    for grid in [
        typed(),
        sheet(&room(), 16),
        sheet(&room(), 16).replace(',', "\t"),
    ] {
        for end in ["\n", "\r\n", "\r", "\r\r\n", " \n"] {
            let grid = grid.replace('\n', end);
            is_the_room(&grid, &plain());
            is_the_room(grid.trim_end(), &plain());
            is_the_room(format!("\u{FEFF}{grid}{end}  {end}"), &plain());
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let wide: Vec<_> = format!("\u{FEFF}{grid}")
                    .encode_utf16()
                    .flat_map(order)
                    .collect();
                is_the_room(wide, &plain());
            }
        }
    }
    is_the_room([b"H\xF6hle\n", typed().as_bytes()].concat(), &plain());
    is_the_room(format!("sep=;\n{}", typed().replace(',', ";")), &plain());
}

#[test]
fn any_size() {
    for (width, height) in [(1, 1), (1, 9), (8, 6), (10, 10), (128, 15), (928, 15)] {
        let cells: Vec<_> = (0..width * height)
            .map(|index| (index * index % 7) as u8)
            .collect();
        let level = level(csv(&cells, width), &plain());
        let size = Size::new(width, height);
        assert_eq!((level.size(), level.bytes()), (size, &cells[..]));
        assert_eq!(level.notes(), [Note::UnsuitedToLookup(size)]);
    }
    assert_eq!(level(typed(), &plain()).notes(), []);
}

#[test]
fn flips_are_cleared_and_minus_one_is_empty() {
    assert_eq!(
        level("-2147483648,1073741829,-536870657", &plain()).bytes(),
        [0, 5, 255]
    );
    assert_eq!(level("-1,3,-1.0", &plain()).bytes(), [0, 3, 0]);
    assert_eq!(level("-2.147483646E+09,1", &plain()).bytes(), [2, 1]);
}

#[test]
fn a_bad_cell_is_named_with_its_place() {
    for bad in [
        "l",
        "1.5",
        "-2",
        "256",
        "#REF!",
        "1E2",
        "1 1",
        "\"1\"2",
        "$",
        "$+1",
        "NaN",
        "1.07E+09",
        "99999999999",
    ] {
        for line in [1, 9] {
            let grid = edit_line(&typed(), line, |row| format!("0,0,{bad}{}", &row[5..]));
            refused(grid, &plain(), &[&format!("level:{line}:3: "), bad]);
        }
    }
    refused(
        edit_line(&typed(), 1, |row| format!("#N/A{}", &row[1..])),
        &plain(),
        &[":1:1: "],
    );
    refused("l 1 1 1 1\n1 0 0 0 1\n", &plain(), &[":1:1: "]);
    refused("x x x x x x\n1 0 0 0 0 1\n", &plain(), &[":1:1: "]);
    refused("1;1;1;1\n1,0,0,1\n1,0,0,1\n", &plain(), &[":1:1: "]);
    refused("1;2\n1.000;3\n", &plain(), &[":2:1: ", "thousands"]);
    assert_eq!(level("1.000;2.000", &plain()).bytes(), [1, 2]);
    refused(
        "Cave\n# sky\n1,2\n# floor\n3,300\n",
        &plain(),
        &[":5:2: ", "300", "255"],
    );
    refused("1,\u{1b}[2J", &plain(), &["\\u{1b}"]);
}

#[test]
fn empty_cells_beside_tile_zero_need_a_choice() {
    let grid = "-1,0,2\n";
    refused(grid, &plain(), &["--empty", "--solid", "--plus-one"]);
    refused("-1,-2147483648", &plain(), &["--empty"]);
    let bytes = |set: fn(&mut Options)| level(grid, &options(set)).bytes().to_vec();
    assert_eq!(bytes(|o| o.empty = Some(0)), [0, 0, 2]);
    assert_eq!(bytes(|o| o.empty = Some(9)), [9, 0, 2]);
    assert_eq!(bytes(|o| o.classes = Classes::PlusOne), [0, 1, 3]);
    assert_eq!(
        bytes(|o| o.classes = Classes::Map(IdMap::solid("0").unwrap())),
        [0, 1, 0]
    );
    refused(
        "255",
        &options(|o| o.classes = Classes::PlusOne),
        &["256", "255"],
    );
}

#[test]
fn nothing_painted() {
    for grid in ["", "\n\n", ",,\n,,\n", "A,B,C\n", "\u{FEFF}"] {
        refused(grid, &plain(), &["empty"]);
    }
    refused(
        "-1,-1\n-1,-1\n",
        &options(|o| o.empty = Some(0)),
        &["empty", "tileset"],
    );
}

#[test]
fn titles_letters_and_comments() {
    for grid in [typed(), sheet(&room(), 16)] {
        for heading in [
            "World 1-1\n".to_owned(),
            "[cave]\n\n".to_owned(),
            format!("\"Cave, level 2\"{BLANK_ROW}{BLANK_ROW}"),
            format!("{LETTERS}\n"),
            format!("Cave{BLANK_ROW}{BLANK_ROW}{}\n", LETTERS.to_lowercase()),
            "# one\n// two\n".to_owned(),
            format!("# 3{BLANK_ROW}{BLANK_ROW}"),
        ] {
            is_the_room(format!("{heading}{grid}"), &plain());
            is_the_room(format!("{heading}{grid}"), &sized(16, 15));
            is_the_room(format!("{heading}{grid}").replace(',', ";"), &plain());
        }
    }
    is_the_room(
        format!("My first level\n{}", typed().replace(',', " ")),
        &plain(),
    );
    is_the_room(
        edit_lines(&typed(), |row, line| format!("{line}, // row {row}")),
        &plain(),
    );
    refused(format!("Cave,by me\n{}", typed()), &plain(), &[":1:1: "]);
}

#[test]
fn the_blank_row_under_a_title_is_kept_if_the_size_needs_it() {
    let titled = format!("Cave{BLANK_ROW}{}", sheet(&room(), 16));
    is_the_room(&titled, &plain());
    assert_eq!(
        level(titled, &plain()).notes(),
        [Note::Title(1), Note::SpacerKept]
    );
    let small = "Cave,\n,\n1,2\n";
    assert_eq!(level(small, &plain()).bytes(), [1, 2]);
    assert_eq!(level(small, &sized(2, 2)).bytes(), [0, 0, 1, 2]);
    assert_eq!(level(small, &padded(2, 3)).bytes(), [1, 2, 0, 0, 0, 0]);
}

#[test]
fn a_closing_comma_is_not_a_column() {
    for grid in [typed(), sheet(&room(), 16)] {
        is_the_room(grid.replace('\n', ",\n"), &plain());
        is_the_room(grid.trim_end().replace('\n', ",\n"), &plain());
    }
    is_the_room(edit_line(&typed(), 4, |row| format!("{row},")), &plain());
    assert_eq!(level("1,2,\n3,4,\n", &plain()).size(), Size::new(2, 2));
}

#[test]
fn a_blank_last_column_is_a_column() {
    let mut cells = room();
    cells[239] = 0;
    assert_eq!(level(sheet(&cells, 16), &plain()).bytes(), cells);

    let doubtful = edit_lines(&csv(&cells, 16), |_, row| row[..row.len() - 1].to_owned());
    refused(&doubtful, &plain(), &["--size 15x15", "--size 16x15"]);
    assert_eq!(level(&doubtful, &sized(16, 15)).bytes(), cells);
    assert_eq!(level(&doubtful, &sized(15, 15)).bytes().len(), 225);
    assert_eq!(
        level(format!("{LETTERS}\n{doubtful}"), &plain()).bytes(),
        cells
    );
}

#[test]
fn blanks_need_whole_rooms_or_a_size() {
    let trimmed = "1,,1\n,2,\n";
    refused(trimmed, &plain(), &["3x2", "--size 16x15 --pad"]);
    refused(trimmed, &sized(4, 3), &["3x2", "4x3", "--pad"]);
    refused(trimmed, &padded(2, 9), &["3x2", "2x9"]);
    assert_eq!(level(trimmed, &sized(3, 2)).bytes(), [1, 0, 1, 0, 2, 0]);
    assert_eq!(
        level(trimmed, &padded(4, 3)).bytes(),
        [1, 0, 1, 0, 0, 2, 0, 0, 0, 0, 0, 0]
    );
    assert_eq!(
        level(trimmed, &options(|o| o.rooms = Some(Size::new(3, 1))))
            .rooms()
            .len(),
        2
    );
}

#[test]
fn a_blank_among_typed_zeros_is_noted() {
    let grid = edit_line(&typed(), 1, |row| row[1..].to_owned());
    is_the_room(&grid, &plain());
    assert_eq!(level(grid, &plain()).notes(), [Note::MixedAir]);
}

#[test]
fn blank_rows_at_the_end_count_only_toward_the_size() {
    for rows in [2, 15, 30] {
        is_the_room(typed() + &BLANK_ROW.repeat(rows), &plain());
    }
    let upside_down: Vec<_> = room().into_iter().rev().collect();
    assert_eq!(
        level(sheet(&upside_down, 16), &plain()).bytes(),
        upside_down
    );
}

#[test]
fn rows_of_unequal_length() {
    for grid in [typed(), typed().replace('\n', ",\n"), paste(&room())] {
        for line in [1, 7, 15] {
            let short = edit_line(&grid, line, |row| row[2..].to_owned());
            refused(
                short,
                &plain(),
                &[&format!("level:{line}: "), "has 15", "have 16"],
            );
        }
    }
    let ragged = edit_lines(&sheet(&room(), 16), |_, row| {
        row.trim_end_matches(',').to_owned()
    });
    refused(&ragged, &plain(), &["--size 16x15 --pad"]);
    is_the_room(&ragged, &padded(16, 15));
    is_the_room(format!("Cave\n{ragged}"), &padded(16, 15));
    is_the_room(format!("Cave\n\n{ragged}"), &padded(16, 15));
    refused("\n\nx\n1,1\n", &padded(16, 15), &[":3:1: "]);
}

#[test]
fn an_empty_line_is_skipped_only_where_it_cannot_be_a_row() {
    is_the_room(format!("\n{}", typed()), &plain());
    is_the_room(typed().replace('\n', "\n\n"), &plain());
    is_the_room(format!("\n{}", typed()), &padded(16, 15));
    refused(
        edit_line(&typed(), 6, |_| String::new()),
        &plain(),
        &[":6: ", "--pad"],
    );
    refused(
        "\n".repeat(13) + &csv(&[1; 32], 16),
        &plain(),
        &[":1: ", "--pad"],
    );
    refused("\n".repeat(15) + &typed(), &plain(), &["--pad"]);
}

#[test]
fn numbered_rulers() {
    let rulers = options(|o| o.rulers = true);
    let pixels = csv(&(0..=240).step_by(16).collect::<Vec<_>>(), 16);
    for grid in [typed(), sheet(&room(), 16)] {
        let pixel_side = edit_lines(&grid, |row, line| format!("{},{line}", row * 16));
        let side = edit_lines(&grid, |row, line| format!("{row},{line}"));
        for ruled in [
            format!(",{NUMBERS}\n{side}"),
            format!("0,{NUMBERS}\n{side}"),
            format!("y\\x,{NUMBERS}\n{side}"),
            format!(",0,1,2,3,4,5,6,7,8,9,A,B,C,D,E,F\n{side}"),
            format!(",{LETTERS}\n{side}"),
            format!("{LETTERS},Q\n{side}"),
            format!("Cave\n\n,{NUMBERS}\n{side}"),
            format!("{NUMBERS}\n{grid}"),
            format!(",{pixels}{pixel_side}"),
            format!("0,{pixels}{pixel_side}"),
            side,
        ] {
            refused(&ruled, &plain(), &["--rulers"]);
            is_the_room(&ruled, &rulers);
        }
    }
    refused(",0,1\n0,1,1\n1,1,300\n", &rulers, &[":3:3: "]);
}

#[test]
fn a_tile_sheet_is_not_a_ruler() {
    for count in [240, 256] {
        let cells: Vec<_> = (0..=255).take(count).collect();
        let level = level(csv(&cells, 16), &plain());
        assert_eq!(level.bytes(), cells);
        assert_eq!(level.notes()[0], Note::RulerReadAsCells);
    }
    let ids = options(|o| o.numbers = Numbers::Ids);
    assert_eq!(
        level(format!("{NUMBERS}\n{}", typed()), &ids).size().height,
        16
    );
}

#[test]
fn a_stray_row_is_noted() {
    let grid = format!("{}{NUMBERS}\n", typed());
    let level_notes = |options| level(&grid, &options).notes().to_vec();
    let note = Note::UnsuitedToLookup(Size::new(16, 16));
    assert_mentions(&note, &["height of 16", "stray row"]);
    assert_eq!(level_notes(plain()), [note]);
    assert_eq!(level_notes(sized(16, 16)), []);
}

#[test]
fn rows_typed_without_separators_are_not_huge_ids() {
    let solid = options(|o| o.classes = Classes::Map(IdMap::solid("1").unwrap()));
    for width in [8, 10, 16] {
        let grid = text(&vec![1; width * 6], width, "", |cell| cell.to_string());
        refused(grid, &solid, &[":1:1: ", "commas or spaces"]);
    }
    refused("00000\n00011\n", &padded(8, 6), &["--ids"]);
    let ids = options(|o| o.numbers = Numbers::Ids);
    assert_eq!(level("00000\n00011\n", &ids).bytes(), [0, 11]);
}

#[test]
fn advice_suits_the_text_in_the_cell() {
    refused("00 10\n0C 01\n", &plain(), &[":2:1: ", "$0C"]);
    refused(
        "1,1\n1,1\n1 = wall\n",
        &plain(),
        &[":3:1: ", "only numbers"],
    );
    refused("1,1\n1,ladder\n", &plain(), &[":2:2: ", "`name` property"]);
}

#[test]
fn pastes_and_ldtk() {
    let gids = options(|o| o.numbers = Numbers::Gids);
    let painted: Vec<_> = room().iter().map(|id| id + 1).collect();
    refused(paste(&painted), &plain(), &["--gids", "--ids"]);
    is_the_room(format!("\n{}\n", paste(&painted)), &gids);
    assert_eq!(
        level(paste(&painted), &options(|o| o.numbers = Numbers::Ids)).bytes(),
        painted
    );

    is_the_room(paste(&room()), &plain());
    assert_eq!(
        level(paste(&room()), &plain()).notes(),
        [Note::PasteReadAsIds]
    );

    for flipped in ["0,2147483651,\n2,2", "0,1073741827,\n2,2"] {
        refused(flipped, &plain(), &["--gids"]);
        assert_eq!(level(flipped, &gids).bytes(), [0, 2, 1, 1]);
    }
    refused("0,1,\n2,2", &gids, &["--empty"]);
    refused("-1,2", &gids, &[":1:1: ", "--gids"]);
}

#[test]
fn files_of_other_kinds() {
    refused(b"PK\x03\x04\x14\0", &plain(), &["workbook", "CSV"]);
    refused(b"1\0,\x002\0", &plain(), &["UTF-16"]);
    refused("{\"jsonVersion\": \"1.5\"}", &plain(), &["LDtk"]);
    refused("<data encoding=\"csv\">1,2</data>", &plain(), &["--gids"]);
}

#[test]
fn limits() {
    refused(vec![b'1'; MAX_FILE_SIZE + 1], &plain(), &["64 MiB"]);
    refused("1", &padded(MAX_CELLS, 2), &["16777216"]);
    refused(
        "1",
        &options(|o| o.rooms = Some(Size::new(0, 15))),
        &["0x15"],
    );
}
