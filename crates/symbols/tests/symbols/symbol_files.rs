//! The files of other assemblers and compilers, and files that fill each other's gaps.

use std::fs;

use gimli::write::{Address, DwarfUnit, EndianVec, LineProgram, LineString, Sections};
use nestegg_romtest::{Harness, Place, Scope, Symbols};
use object::write::{Object, Symbol, SymbolSection};
use object::{
    Architecture, BinaryFormat, Endianness, SectionKind, SymbolFlags, SymbolKind, SymbolScope,
};

use crate::program::Program;

fn name_at(symbols: &Symbols, address: u16, rom_offset: Option<usize>) -> Option<String> {
    symbols.name_at(Place {
        address,
        rom_offset,
    })
}

/// A ROM whose own symbols are gone.
fn bare() -> Program {
    let program = Program::new("reset: forever");
    fs::remove_file(program.path("game.dbg")).unwrap();
    program
}

fn number(game: &Harness, text: &str) -> i64 {
    Scope::new(game.symbols(), game.console())
        .number(&text.parse().unwrap())
        .unwrap()
}

#[test]
fn name_lists_are_read_together_and_know_their_banks() {
    let program = bare();
    program.write(
        "game.nes.ram.nl",
        "$0010/2#score#in tens\r\n\\and more\r\n$0003#LIVES#\r\n",
    );
    program.write(
        "game.nes.0.nl",
        "$8000#first#\n$8002##only a comment\n$8004#+#\n",
    );
    program.write("game.nes.A.nl", "$8000#tenth#\n");
    program.write("other.nes.1.nl", "$8000#first#\n");
    for symbols in [
        program.harness().symbols(),
        &Symbols::open(program.path("game.nes.0.nl")).unwrap(),
    ] {
        assert_eq!(name_at(symbols, 0x8005, Some(5)).unwrap(), "first+5");
        assert_eq!(name_at(symbols, 0x8000, Some(0x28000)).unwrap(), "tenth");
        assert_eq!(name_at(symbols, 0x11, None).unwrap(), "score+1");
        assert_eq!(
            (symbols.value("first"), symbols.value("LIVES")),
            (Ok(0x8000), Ok(3))
        );
    }
}

#[test]
fn nesasm_lists_labels_and_addresses() {
    let program = bare();
    program.write(
        "game.fns",
        "; game.asm\r\nversion                          = $C010\r\nNMI = $C000\r\n",
    );
    let game = program.harness();
    assert_eq!(game.address("version").unwrap(), 0xC010);
    assert_eq!(
        name_at(game.symbols(), 0xC002, Some(0xC002)).unwrap(),
        "NMI+2"
    );
}

#[test]
fn nesfabs_names_need_no_suffix() {
    let program = bare();
    program.write(
        "game.mlb",
        "NesPrgRom:00C000:main@0_0:\nNesPrgRom:00C010:update@0_1:\nNesPrgRom:00C014:update@0_1_entry:
         R:0020:score@0:\nR:0021:score@1__timer@0:\nR:0030:far@0:\nR:0028:far@1:\nR:0040:plain:",
    );
    let mut game = program.harness();
    game.write_word("score", 0x0120).unwrap();
    game.write("far@0", 2).unwrap();
    game.write("far@1", 1).unwrap();
    assert_eq!(
        ["score", "timer", "far"].map(|name| number(&game, name)),
        [288, 1, 258]
    );
    assert_eq!(
        ["main", "update"].map(|name| game.address(name).unwrap()),
        [0xC000, 0xC014]
    );
    assert_eq!(
        name_at(game.symbols(), 0xC001, Some(0xC001)).unwrap(),
        "main+1"
    );
}

/// An ELF file laid out as llvm-mos's linker scripts do, with a function in each of two banks.
fn elf() -> Vec<u8> {
    let mut elf = Object::new(BinaryFormat::Elf, Architecture::I386, Endianness::Little);
    let section =
        SymbolSection::Section(elf.add_section(vec![], b".text".into(), SectionKind::Text));
    for (name, value, size, kind, section) in [
        (
            "__prg_rom_0_lma",
            0x8000,
            0,
            SymbolKind::Label,
            SymbolSection::Absolute,
        ),
        (
            "__prg_rom_0_offset",
            0,
            0,
            SymbolKind::Label,
            SymbolSection::Absolute,
        ),
        (
            "__prg_rom_1_lma",
            0x1_8000,
            0,
            SymbolKind::Label,
            SymbolSection::Absolute,
        ),
        (
            "__prg_rom_1_offset",
            0x4000,
            0,
            SymbolKind::Label,
            SymbolSection::Absolute,
        ),
        ("title", 0x8000, 9, SymbolKind::Text, section),
        ("level", 0x1_8000, 9, SymbolKind::Text, section),
        ("hero", 0x300, 3, SymbolKind::Data, section),
        ("level.count", 0x303, 2, SymbolKind::Data, section),
        ("font", 0x100_0310, 99, SymbolKind::Data, section),
    ] {
        let (name, scope, flags) = (name.into(), SymbolScope::Dynamic, SymbolFlags::None);
        elf.add_symbol(Symbol {
            name,
            value,
            size,
            kind,
            scope,
            weak: false,
            section,
            flags,
        });
    }

    let encoding = gimli::Encoding {
        format: gimli::Format::Dwarf32,
        version: 5,
        address_size: 4,
    };
    let text = |text: &str| LineString::String(text.into());
    let mut lines = LineProgram::new(
        encoding,
        gimli::LineEncoding::default(),
        text("/gone"),
        None,
        text("hero.c"),
        None,
    );
    let file = lines.add_file(text("hero.c"), lines.default_directory(), None);
    lines.begin_sequence(Some(Address::Constant(0x1_8000)));
    for (offset, line) in [(0, 2), (4, 3), (6, 3)] {
        (
            lines.row().address_offset,
            lines.row().file,
            lines.row().line,
        ) = (offset, file, line);
        lines.generate_row();
    }
    lines.end_sequence(9);
    let (mut unit, mut sections) = (
        DwarfUnit::new(encoding),
        Sections::new(EndianVec::new(gimli::LittleEndian)),
    );
    unit.unit.line_program = lines;
    unit.write(&mut sections).unwrap();
    let added = sections.for_each(|id, bytes| {
        let section = elf.add_section(vec![], id.name().into(), SectionKind::Debug);
        elf.set_section_data(section, bytes.slice().to_vec(), 1);
        Ok::<_, ()>(())
    });
    added.unwrap();
    elf.write().unwrap()
}

#[test]
fn an_elf_file_gives_banks_widths_lines_and_types() {
    let program = bare();
    program.write("game.nes.elf", elf());
    program.write(
        "hero.c",
        "struct { char x; int speed; } hero;\nvoid level(void) {\n++hero.x; }",
    );
    let mut game = program.harness();
    game.write_bytes("hero", &[1, 0xFE, 0xFF, 0x20, 1]).unwrap();
    assert_eq!(
        ["hero.speed", "level.count"].map(|name| number(&game, name)),
        [-2, 288]
    );
    let symbols = game.symbols();
    let in_bank = |bank: usize| {
        symbols.describe(Place {
            address: 0x8007,
            rom_offset: Some(bank * 0x4000 + 7),
        })
    };
    assert_eq!(
        [0, 1].map(in_bank),
        ["$8007 title+7", "$8007 level+7 (hero.c:3)"]
    );
    assert_eq!(
        symbols.code("hero.c:3").unwrap()[0].rom_offset(),
        Some(0x4004)
    );
    assert_eq!(name_at(symbols, 0x311, None), None);
    assert!(
        Symbols::parse(&elf()[..60])
            .unwrap_err()
            .message
            .contains("ELF")
    );
}

#[test]
fn a_label_or_map_file_of_the_same_link_fills_a_debug_files_gaps() {
    let program = Program::in_c(
        "-O",
        &[(
            "main.c",
            "int f(int x) { return x * x; }\nvoid main(void) { f(1); }",
        )],
    );
    assert!(program.harness().address("pushax").is_err());
    for (made, beside) in [
        ("ld.lbl", "game.lbl"),
        ("ld.map", "game.map"),
        ("ld.lbl", "labels.txt"),
    ] {
        let text = fs::read_to_string(program.path(made)).unwrap();
        program.write(beside, &text);
        let game = program.harness();
        let place = Place::new(game.console(), game.address("pushax").unwrap());
        assert_eq!(game.symbols().name_at(place).unwrap(), "pushax");
        assert_eq!(game.symbols().value("__DATA_RUN__"), Ok(0x300));

        let main = format!("{:04X}", game.address("main").unwrap());
        for useless in [text.replace(&main, "C000"), "a level's map".to_owned()] {
            program.write(beside, useless);
            assert!(program.harness().address("pushax").is_err());
        }
    }
}

#[test]
fn labels_in_chr_name_no_address_of_the_cpu_however_large_it_is() {
    let program = bare();
    program.write(
        "game.s",
        ".bss\nlives: .res 1\n.segment \"CHR\"\n.res $2E0\nfont: .res $9000
         .segment \"BANK1\"\nfaces: .res 16\n.code\nreset: forever",
    );
    let layout = fs::read_to_string(program.path("program.cfg")).unwrap();
    let layout = layout.replace("size = $2000", "size = $20000");
    let layout = layout.replace("    BANK1:    load = BANK1, optional = yes;\n", "");
    program.write(
        "program.cfg",
        layout.replace("load = CHR;", "load = CHR;\nBANK1: load = CHR;"),
    );
    program.run("ca65 -g -D MAPPER=2 program.s");
    program.run("ld65 -C program.cfg -o game.nes --dbgfile game.dbg program.o");
    let symbols = Symbols::open(program.path("game.dbg")).unwrap();
    assert_eq!(
        (symbols.value("font"), symbols.value("faces")),
        (Ok(0x300), Ok(0x9300))
    );
    assert_eq!(name_at(&symbols, 0x300, None).unwrap(), "lives");
    assert_eq!(name_at(&symbols, 0x9300, Some(0x1300)), None);
}

#[test]
fn the_games_own_name_wins_over_one_that_a_library_keeps_to_itself() {
    let program = bare();
    program.write(
        "game.s",
        ".import move\n.bss\n_step: .res 1\n.code\nreset: jmp move",
    );
    program.write("motion.s", ".export move\nstep = $10\nmove: inc step");
    for command in [
        "ca65 -g -D MAPPER=2 program.s",
        "ca65 -g motion.s",
        "ar65 a motion.lib motion.o",
        "ld65 -C program.cfg -o game.nes --dbgfile game.dbg program.o motion.lib",
    ] {
        program.run(command);
    }
    let symbols = Symbols::open(program.path("game.dbg")).unwrap();
    assert_eq!(
        (symbols.value("step"), symbols.value("motion::step")),
        (Ok(0x300), Ok(0x10))
    );
}

#[test]
fn the_files_of_a_makefile_without_debug_information_are_found() {
    let program = Program::in_c("-O", &[("main.c", "char lives;\nvoid main(void) {}")]);
    assert_eq!(program.harness().symbols().advice(), None);
    fs::remove_file(program.path("game.dbg")).unwrap();
    let link =
        "ld65 -C program.cfg -o game.nes --dbgfile dbg.txt -Ln labels.txt program.o main.o nes.lib";
    let advice = || program.harness().symbols().advice().unwrap();
    for command in ["cc65 main.c", "ca65 -g main.s", link] {
        program.run(command);
    }
    assert!(advice().contains("pass `-g` to cc65"), "{}", advice());

    program.run("ca65 -D MAPPER=2 program.s");
    program.run(link);
    assert_eq!(program.harness().address("lives").unwrap(), 0x300);
    assert!(!advice().contains("--dbgfile"), "{}", advice());

    // Neither file is for another ROM in the same folder.
    fs::copy(program.path("game.nes"), program.path("other.nes")).unwrap();
    assert!(
        Symbols::beside(program.path("other.nes"))
            .unwrap()
            .is_empty()
    );
    fs::remove_file(program.path("other.nes")).unwrap();

    fs::rename(program.path("labels.txt"), program.path("kept")).unwrap();
    let error = program.harness().address("lives").unwrap_err().to_string();
    assert!(error.contains("pass `-g` to both cc65 and ca65"), "{error}");

    fs::rename(program.path("kept"), program.path("labels.txt")).unwrap();
    fs::remove_file(program.path("dbg.txt")).unwrap();
    assert_eq!(program.harness().address("lives").unwrap(), 0x300);
}
