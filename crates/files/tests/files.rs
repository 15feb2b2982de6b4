//! The rule for outputs, on real files.

use std::fs;
use std::io::Write;

use nestegg_files::{Draft, Error, Kind, Plan, Refusal, read, write};
use tempfile::tempdir;

const RAW: Kind = Kind::Raw { length: 240 };

fn refusal(plan: &mut Plan, path: &std::path::Path, kind: Kind) -> Option<Refusal> {
    plan.output(path, kind).err().map(|error| {
        assert!(error.to_string().contains("--force"), "{error}");
        let Error::Refused { refusal, .. } = error else {
            panic!("{error}")
        };
        refusal
    })
}

#[test]
fn an_output_replaces_only_its_own_kind_unless_forced() {
    let utf16 = "\u{FEFF}0,1\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let cases: [(&str, &[u8], Kind, bool); 14] = [
        ("a", b"", Kind::PNG, true),
        ("a", b"\x89PNG\r\n", Kind::PNG, true),
        ("a", b"0,1\n", Kind::PNG, false),
        ("a", &[0; 99], RAW, true),
        ("a", &[0xFF; 99], RAW, true),
        ("a", &[b'!'; 240], RAW, true),
        ("a", b"0,1,0", RAW, false),
        ("a", &b"0,1\n".repeat(60), RAW, false),
        ("a", b"caf\xE9\n", RAW, false),
        ("a", &utf16.collect::<Vec<_>>(), RAW, false),
        ("a", b"NES\x1A\0\0", RAW, false),
        ("a", b"\x89PNG\0", RAW, false),
        ("a.SAV", &[0; 240], RAW, false),
        ("a.srm", &[0; 240], RAW, false),
    ];
    let folder = tempdir().unwrap();
    for (name, held, kind, is_allowed) in cases {
        let path = folder.path().join(name);
        fs::write(&path, held).unwrap();
        let refused = refusal(&mut Plan::new(false), &path, kind);
        assert_eq!(refused.is_none(), is_allowed, "{name} {held:?}");
        assert_eq!(refusal(&mut Plan::new(true), &path, kind), None);
    }
}

#[test]
fn not_even_force_replaces_an_input_or_shares_a_path() {
    let folder = tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("sub")).unwrap();
    let mut plan = Plan::new(true);
    plan.inputs([path("in")]);
    let refusals = ["sub/../in", "out", "./out"].map(|name| refusal(&mut plan, &path(name), RAW));
    assert_eq!(
        refusals,
        [Some(Refusal::IsInput), None, Some(Refusal::IsShared)]
    );
}

#[test]
fn a_draft_that_is_dropped_leaves_things_as_they_were() {
    let folder = tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
    write(&old, "old").unwrap();
    for start in [Draft::new, Draft::growing] {
        for path in [&old, &new] {
            let mut draft = start(path).unwrap();
            draft.write_all(b"half").unwrap();
            draft.flush().unwrap();
            assert_eq!(read(&old, 3).unwrap(), b"old");
        }
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_chain_of_links_is_kept_even_if_it_dangles() {
    let folder = tempdir().unwrap();
    let [first, second, target] =
        ["first", "sub/second", "target"].map(|it| folder.path().join(it));
    fs::create_dir(folder.path().join("sub")).unwrap();
    std::os::unix::fs::symlink("sub/second", &first).unwrap();
    std::os::unix::fs::symlink("../target", &second).unwrap();
    for text in ["made", "replaced"] {
        write(&first, text).unwrap();
        assert!(first.is_symlink() && second.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), text);
    }
}

#[cfg(unix)]
#[test]
fn devices_are_written_and_may_be_shared_and_endless_ones_are_cut_off() {
    let (mut plan, null) = (Plan::new(false), "/dev/null".as_ref());
    for start in [Draft::new, Draft::growing] {
        plan.output(null, Kind::PNG).unwrap();
        start(null).unwrap().commit().unwrap();
    }
    assert!(!null.is_file());
    let error = read("/dev/zero", 1 << 20).unwrap_err();
    assert!(error.to_string().contains("limit of 1 MiB"), "{error}");
}
