//! RetroArch's `.cht` files.

use nestegg_play::{CheatList, NamedCheat, WhyLeftOut};

/// Each entry's codes, and then the reason for each that was left out.
fn read(file: &str) -> String {
    let (list, left_out) = CheatList::parse_cht(file.as_bytes());
    let spell = |cheat: &NamedCheat| {
        let codes: Vec<_> = cheat.codes.iter().map(ToString::to_string).collect();
        codes.join("+")
    };
    let reasons = left_out.iter().map(|entry| format!("cheat{entry}"));
    let lines: Vec<_> = list.0.iter().map(spell).chain(reasons).collect();
    lines.join("; ")
}

/// An entry that RetroArch handles itself, from `FIELD=VALUE` words.
fn own_entry(number: u32, fields: &str) -> String {
    let fields = ["code=\"\"", "handler=1"]
        .into_iter()
        .chain(fields.split(' '));
    let lines: Vec<_> = fields
        .map(|field| format!("cheat{number}_{field}\n"))
        .collect();
    lines.concat()
}

#[test]
fn entries_are_read_in_order_around_those_that_are_left_out() {
    let file = "\u{FEFF}cheats = 4\r\n\r\ncheat10_code=0001:02; sxiopo+\r\nCheat10_Enable = true # mine\r\n\
                cheat2_desc = \"x = \"1\"\"\r\ncheat2_code = \"0003:04\"\r\ncheat2_enable = \"false\"\r\n\
                cheat5_code = \"0075:??\"\r\ncheat6_desc = \"A note\"";
    let (list, left_out) = CheatList::parse_cht(file.as_bytes());
    assert_eq!(list.0[0].name, "x = \"1\"");
    assert_eq!(list.codes_in_force(), list.0[1].codes);
    assert!(read(file).starts_with("0003:04; 0001:02+91D9:AD; cheat5: \"0075:??\" is not a cheat"));
    assert_eq!(left_out[1].reason, WhyLeftOut::NoCode);
}

#[test]
fn action_replay_codes_are_read_even_without_their_leading_zeros() {
    let code = |code: &str| read(&format!("cheat0_code = \"{code}\""));
    assert_eq!(code("00075a02+0000 3C28"), "075A:02+003C:28");
    assert_eq!([code("42903"), code("509")], ["0429:03", "0005:09"]);
    assert_eq!(code("AAUY-PYGA"), code("AAUYPYGA"));
    for other in ["7E04BF3F", "2000.00", "00004C0?", "24C3-CF03", "90000", "7"] {
        assert!(code(other).contains("is not a cheat"), "{other}");
    }
    // Typed by hand, a short number is more likely a slip.
    assert!(NamedCheat::parse("42903").is_err());
}

#[test]
fn retroarchs_own_entries_become_codes_or_say_why_not() {
    for (fields, expected) in [
        ("address=802 value=9", "0322:09"),
        (
            "address=16 value=4660 memory_search_size=4",
            "0010:34+0011:12",
        ),
        (
            "address=16 value=4660 memory_search_size=4 big_endian=true",
            "0010:12+0011:34",
        ),
        (
            "address=1536 value=9 repeat_count=2 repeat_add_to_address=8",
            "0600:09+0608:09",
        ),
        (
            "address=0 value=1 memory_search_size=4 repeat_count=2 repeat_add_to_value=2",
            "0000:01+0001:00+0002:03+0003:00",
        ),
        (
            "address=0 value=1 repeat_count=4294967295 repeat_add_to_address=0",
            "0000:01",
        ),
        (
            "address=0 value=1 repeat_count=4294967295",
            "cheat0: it has an address in another",
        ),
        (
            "address=2048 value=1",
            "cheat0: it has an address in another",
        ),
        (
            "address=1 value=1 cheat_type=0",
            "cheat0: it only makes a gamepad rumble",
        ),
        ("address=1 value=1 cheat_type=2", "cheat0: it adds"),
        (
            "address=1 value=1 memory_search_size=2",
            "cheat0: it changes part of a byte",
        ),
        ("address=1", "cheat0: its value is missing"),
    ] {
        let found = read(&own_entry(0, fields));
        let is_refusal = expected.starts_with("cheat0") && found.starts_with(expected);
        assert!(found == expected || is_refusal, "{fields}: {found}");
    }
}

#[test]
fn the_entry_after_a_condition_is_left_out_with_it() {
    let entries = [(0, 4), (1, 1), (2, 1)]
        .map(|(n, kind)| own_entry(n, &format!("address={n} value=7 cheat_type={kind}")));
    let found = read(&entries.concat());
    assert!(
        found.starts_with("0002:07; cheat0: it depends") && found.contains("cheat1: it depends")
    );
}
