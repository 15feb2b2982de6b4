//! Compiling, assembling and linking.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use nestegg_files::{self as files, with_ending};
use rayon::prelude::*;

use super::assets::{self, Summary};
use super::external::{self, Inputs};
use super::mapper::Mapper;
use super::options::Options;
use super::{Error, Library, MAX_FILE_SIZE, Project, Result, dates, folder, step};
use crate::{cc65, reads};

/// What ld65's outputs are called in the work folder.
pub(super) const LINKED: &str = "linked";
/// cc65's runtime. It adds nothing to a game that has no C.
const RUNTIME: &str = "none.lib";

/// A project's code on its way to a ROM. Its paths are as cc65's programs get them.
pub(super) struct Job<'a> {
    project: &'a Project,
    library: &'a Library,
    work: &'a Path,
    /// The project's own headers and tiles, which its sources are likely to include.
    includes: Vec<PathBuf>,
}

pub(super) struct Linked {
    pub(super) rom: Vec<u8>,
    pub(super) debug_file: Vec<u8>,
    pub(super) map: String,
    pub(super) warnings: String,
    pub(super) compiled: Vec<PathBuf>,
}

/// A source, and the object that it becomes.
struct Unit {
    source: PathBuf,
    object: PathBuf,
    defines: Vec<&'static str>,
}

/// A program's arguments.
#[derive(Default, Hash)]
struct Arguments(Vec<OsString>);

impl Arguments {
    fn word(mut self, word: &str) -> Self {
        self.0.push(word.into());
        self
    }

    fn file(mut self, file: impl AsRef<Path>) -> Self {
        let file = file.as_ref();
        let is_like_an_option = file.to_string_lossy().starts_with(['-', '@']);
        let start = Path::new(if is_like_an_option { "." } else { "" });
        self.0.push(start.join(file).into());
        self
    }

    fn each(self, option: &str, files: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        (files.into_iter()).fold(self, |arguments, file| arguments.word(option).file(file))
    }
}

impl<'a> Job<'a> {
    pub(super) fn new(project: &'a Project, library: &'a Library, work: &'a Path) -> Result<Self> {
        let mut includes = project.own_files(&["h", "inc", "chr"])?;
        includes.extend(folder::files_in(&project.absolute.join("art"), &["chr"])?);
        Ok(Self {
            project,
            library,
            work: project.relative(work),
            includes,
        })
    }

    pub(super) fn link(&self, options: &Options, assets: &Summary) -> Result<Linked> {
        let units = self.units(options, assets)?;
        let results: Vec<_> = (units.par_iter())
            .map(|unit| reads::record(|| self.translate(unit)))
            .collect();
        let mut warnings = String::new();
        let mut compiled = Vec::new();
        for (unit, (result, reads)) in units.iter().zip(results) {
            reads.pass_on();
            let (messages, has_run) = result?;
            warnings += &self.with_users_places(&messages);
            compiled.extend(has_run.then(|| unit.source.clone()));
        }

        let layout = self.layout(options.mapper)?;
        let outputs = ["nes", "dbg", "map"].map(|kind| self.work.join(LINKED).with_extension(kind));
        let [rom, debug_file, map] = &outputs;
        let objects = units.iter().map(|unit| &unit.object);
        let archive = self.library.archive();
        let arguments = (Arguments::default().word("-C").file(&layout))
            .each("-o", [rom])
            .each("--dbgfile", [debug_file])
            .each("-m", [map]);
        let arguments = (objects.clone().chain([&archive]))
            .fold(arguments, Arguments::file)
            .word(RUNTIME);
        let record = self.absolute(rom.with_extension("json"));
        let messages = step::run(&record, (self.library.version, &arguments), || {
            let expected = [self.absolute(&layout)].into();
            let messages = self.run_recording(expected, || {
                let read = objects.clone().chain([&archive, &layout]);
                let inputs = Inputs {
                    read: read.map(|file| self.absolute(file)).collect(),
                    searched: [self.absolute(RUNTIME)].into(),
                };
                Ok((self.run("ld65", &arguments)?, inputs))
            })?;
            external::note_outputs(outputs.iter().map(|file| self.absolute(file)));
            Ok(messages)
        })?;
        Ok(Linked {
            rom: reads::read(self.absolute(rom), MAX_FILE_SIZE)?,
            debug_file: reads::read(self.absolute(debug_file), MAX_FILE_SIZE)?,
            map: folder::read_text(&self.absolute(map))?,
            warnings: warnings + &self.with_users_places(&messages),
            compiled,
        })
    }

    /// The assets come first, so that their tiles have the numbers that they were given.
    fn units(&self, options: &Options, assets: &Summary) -> Result<Vec<Unit>> {
        let unit = |source: PathBuf, object: &Path, defines| Unit {
            object: with_ending(&self.work.join(object), ".o"),
            source,
            defines,
        };
        let mut units = Vec::new();
        if assets.has_source {
            let source = self.work.join(assets::FOLDER).join(assets::SOURCE);
            units.push(unit(source, "generated".as_ref(), Vec::new()));
        }
        let choices = [
            ("UNROM512", options.mapper == Mapper::Unrom512),
            ("STACKED", assets.is_stacked),
            ("SCROLLING", assets.scrolls),
        ];
        let chosen = choices.into_iter().filter(|choice| choice.1);
        let defines: Vec<_> = chosen.map(|choice| choice.0).collect();
        // The archive has the plain one, which a game with a start-up of its own does not get.
        if !defines.is_empty() {
            let header = self.library.folder.join("header.s");
            units.push(unit(header, "header".as_ref(), defines));
        }
        for source in self.project.sources()? {
            let object = Path::new("objects").join(&source);
            units.push(unit(source, &object, Vec::new()));
        }
        Ok(units)
    }

    fn layout(&self, mapper: Mapper) -> Result<PathBuf> {
        match &self.project.own_files(&["cfg"])?[..] {
            [] => Ok(self.library.folder.join(match mapper {
                Mapper::Nrom => "nrom.cfg",
                Mapper::Unrom512 => "unrom512.cfg",
            })),
            [own] => Ok(own.clone()),
            [first, second, ..] => {
                let first = first.display();
                let problem = format!("{first} is a linker configuration too; move one away");
                Err(Error::unsuited(&self.project.path(second), problem))
            }
        }
    }

    /// Brings a unit's object up to date. Returns its warnings, and whether it took any work.
    fn translate(&self, unit: &Unit) -> Result<(String, bool)> {
        let record = self.absolute(unit.object.with_extension("json"));
        let recipe = (self.library.version, &unit.source, &unit.defines);
        let mut has_run = false;
        let warnings = step::run(&record, recipe, || {
            has_run = true;
            folder::create(files::folder_of(&record))?;
            let list = unit.object.with_extension("d");
            let mut expected = self.inputs_in(&list).unwrap_or_default().read;
            let likely = self.includes.iter().chain([&unit.source]);
            expected.extend(likely.map(|file| self.absolute(file)));
            let warnings = self.run_recording(expected, || {
                Ok((self.compile(unit, &list)?, self.inputs_in(&list)?))
            })?;
            dates::clear_in_object(&self.absolute(&unit.object))?;
            external::note_outputs([self.absolute(&unit.object)]);
            Ok(warnings)
        })?;
        Ok((warnings, has_run))
    }

    /// Writes a unit's object, and the `list` of the files that went into it.
    fn compile(&self, unit: &Unit, list: &Path) -> Result<String> {
        let generated = self.work.join(assets::FOLDER);
        let library = &self.library.folder;
        let start = |library: &Path| {
            let searched = [Path::new("."), Path::new("src"), &generated, library];
            Arguments::default().word("-g").each("-I", searched)
        };
        let assembler = (start(library).each("-D", &unit.defines))
            .each("--bin-include-dir", [&generated, Path::new("art"), library])
            .each("-o", [&unit.object]);
        let last_words = |arguments: Arguments| {
            arguments
                .each("--create-full-dep", [list])
                .file(&unit.source)
        };
        if !folder::has_extension(&unit.source, "c") {
            return self.run("ca65", &last_words(assembler));
        }
        let assembly = unit.object.with_extension("s");
        let compiler = start(&library.join("c")).word("-Oirs");
        let warnings = self.run("cc65", &last_words(compiler.each("-o", [&assembly])))?;
        dates::clear_in_assembly(&self.absolute(&assembly))?;
        Ok(warnings + &self.run("ca65", &assembler.file(&assembly))?)
    }

    /// The files in a list that `--create-full-dep` wrote, and those that could hide one of them.
    ///
    /// The list has only the path at which each file was found. The name that the source asked for
    /// is some end of that path, and was looked for on the search path and beside the including file.
    fn inputs_in(&self, list: &Path) -> Result<Inputs> {
        let rules = files::read(self.absolute(list), MAX_FILE_SIZE)?;
        let found = prerequisites(&String::from_utf8_lossy(&rules));
        let generated = self.work.join(assets::FOLDER);
        let mut folders = BTreeSet::from(["", "src", "art"].map(Path::new));
        folders.insert(&generated);
        let mut names = BTreeSet::new();
        for file in &found {
            let in_build =
                (file.strip_prefix(&generated)).or(file.strip_prefix(&self.library.folder));
            if in_build.is_err() {
                folders.extend(file.parent());
            }
            let mut rest = in_build.unwrap_or(file).components();
            while !rest.as_path().as_os_str().is_empty() {
                names.insert(rest.as_path());
                rest.next();
            }
        }
        let places = |folder: &Path| {
            let folder = self.absolute(folder);
            names.iter().map(move |name| folder.join(name))
        };
        Ok(Inputs {
            searched: folders.into_iter().flat_map(places).collect(),
            read: found.iter().map(|file| self.absolute(file)).collect(),
        })
    }

    fn run_recording(
        &self,
        expected: BTreeSet<PathBuf>,
        program: impl Fn() -> Result<(String, Inputs)>,
    ) -> Result<String> {
        let ours = [self.work, &self.library.folder].map(|folder| self.absolute(folder));
        let is_ours = |file: &Path| ours.iter().any(|folder| file.starts_with(folder));
        external::run(expected, is_ours, program)
    }

    fn absolute(&self, file: impl AsRef<Path>) -> PathBuf {
        self.project.absolute.join(file)
    }

    fn run(&self, program: &str, arguments: &Arguments) -> Result<String> {
        cc65::run(&self.project.absolute, program, &arguments.0).map_err(|mut error| {
            if let cc65::Error::Failed { messages, .. } = &mut error {
                *messages = self.with_users_places(messages);
                if messages.contains(":1: Error: Invalid input character: 0xEF") {
                    *messages += "That file starts with a byte order mark; save it as plain UTF-8.";
                }
            }
            Error::from(error)
        })
    }

    /// Makes the `file:line` that starts a message lead there from where the user stands, and to C
    /// in place of the assembly that was made of it.
    fn with_users_places(&self, messages: &str) -> String {
        let relocate = |message: &str| {
            let text = message.trim_start();
            let (file, rest) = text.split_once(':')?;
            let (line, rest) = rest.split_at(rest.find(':').unwrap_or(rest.len()));
            let mut place = (file.to_owned(), line.parse().ok()?);
            let assembly = folder::read_text(&self.absolute(file)).ok()?;
            if Path::new(file).starts_with(self.work) {
                place = place_in_c(&assembly, place.1).unwrap_or(place);
            }
            let indent = &message[..message.len() - text.len()];
            let file = self.project.path(place.0.trim_start_matches("./"));
            Some(format!("{indent}{}:{}{rest}", file.display(), place.1))
        };
        (messages.lines())
            .map(|message| relocate(message).unwrap_or_else(|| message.to_owned()) + "\n")
            .collect()
    }
}

/// The files in the first rule of a makefile, as `--create-full-dep` writes it.
fn prerequisites(rules: &str) -> Vec<PathBuf> {
    let rule = rules.lines().next().unwrap_or_default();
    let files = rule.split_once(":\t").unwrap_or_default().1;
    (files.replace("\\ ", "\0").split(' '))
        .map(|file| file.replace('\0', " ").into())
        .collect()
}

/// cc65 puts `.dbg line, "game.c", 12` above the instructions that it makes of each line.
fn place_in_c(assembly: &str, line: usize) -> Option<(String, usize)> {
    let marks = assembly.lines().take(line);
    let mark = marks.filter_map(|line| line.trim().strip_prefix(".dbg\tline, \""));
    let (file, line) = mark.last()?.rsplit_once("\", ")?;
    Some((file.to_owned(), line.parse().ok()?))
}
