//! Naming the files in a project's asset folders that have no part in its ROM.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::project::Project;
use crate::project::folder::has_extension;

/// Each folder, and what the build takes from it.
const FOLDERS: [(&str, &str); 5] = [
    (
        "maps",
        "the .tmx, .tmj and .ldtk files directly in maps/, and the files that they name",
    ),
    ("sprites", "the .png files directly in sprites/"),
    (
        "screens",
        "the .png, .nam and .nss files directly in screens/, and one of those for each name",
    ),
    (
        "levels",
        "the .csv, .tmx and .tmj files directly in levels/, and the files that code includes",
    ),
    (
        "art",
        "the .png files directly in art/, and the files that code includes",
    ),
];

/// How the names of notes, backups, and the side files of editors and systems end.
const SIDE_FILES: [&str; 19] = [
    ".tiled-project",
    ".tiled-session",
    ".world",
    ".tx",
    ".tj",
    ".gpl",
    ".txt",
    ".md",
    "readme",
    "license",
    "~",
    ".bak",
    ".orig",
    ".tmp",
    ".swp",
    ".autosave",
    "-autosave.kra",
    "thumbs.db",
    "desktop.ini",
];

/// A painting program's own file is accounted for by the PNG that was exported from it.
const PAINTINGS: [&str; 8] = [
    "aseprite", "ase", "xcf", "psd", "kra", "piskel", "pxo", "pyxel",
];

/// A line of warning for each such file. `inputs` are the canonical paths that the build has used.
pub(in crate::project) fn warnings(project: &Project, inputs: &[PathBuf]) -> String {
    let used: HashSet<_> = inputs.iter().map(PathBuf::as_path).collect();
    let is_used = |file: &Path| file.canonicalize().is_ok_and(|file| used.contains(&*file));
    let exported: HashSet<_> = (inputs.iter())
        .filter(|file| has_extension(file, "png"))
        .map(|file| first_word(file))
        .collect();
    let mut files: Vec<_> = project.files().collect();
    files.sort();

    let mut warnings = String::new();
    for file in &files {
        let name = project.relative(file);
        let Some((_, taken)) = FOLDERS.iter().find(|(folder, _)| name.starts_with(folder)) else {
            continue;
        };
        let is_painting = PAINTINGS.iter().any(|kind| has_extension(file, kind));
        // LDtk keeps backups and exports in a folder that is named after the project.
        let is_ldtks = (file.ancestors().skip(1).take(name.iter().count() - 1))
            .any(|folder| is_used(&nestegg_files::with_ending(folder, ".ldtk")));
        if is_used(file) || is_side_file(file) || is_ldtks {
            continue;
        }
        let advice = match is_painting {
            true if exported.contains(&first_word(file)) => continue,
            true => "export it as a PNG of the same name".to_owned(),
            false => format!("the build takes {taken}"),
        };
        let name = project.path(name);
        let _ = writeln!(
            warnings,
            "{}: warning: it is not used; {advice}",
            name.display()
        );
    }
    warnings
}

fn is_side_file(file: &Path) -> bool {
    let name = file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    SIDE_FILES.iter().any(|ending| name.ends_with(ending))
}

/// `hero` of `hero.24x32.png`.
fn first_word(file: &Path) -> String {
    let name = file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    name.split('.').next().unwrap_or_default().to_owned()
}
