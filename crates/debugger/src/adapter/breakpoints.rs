//! The requests that say where to stop.

use std::ops::RangeInclusive;
use std::path::Path;

use nestegg::cpu::Instruction;
use nestegg_romtest::Kind;
use nestegg_symbols::Place;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::client::our_path;
use super::locator::Locator;
use super::memory::Reference;
use super::{Reply, Session};
use crate::Refusal;
use crate::engine::{Group, Rule, Trigger};

/// The findings after which a game is lost anyway.
pub(super) const CRASHES: [Kind; 4] = [
    Kind::Jam,
    Kind::WildJump,
    Kind::StackOverflow,
    Kind::CStackOverflow,
];

/// There are only two, because VS Code lists them above the user's own breakpoints.
pub(super) fn filters() -> Value {
    let names = |kinds: Vec<Kind>| {
        let names: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
        names.join(", ")
    };
    json!([
        {
            "filter": "crashes",
            "label": "Crashes",
            "description": names(CRASHES.into()),
            "default": true,
        },
        {
            "filter": "findings",
            "label": "Other findings of nesrun check",
            "description": names(other_findings()),
            "default": false,
            "supportsCondition": true,
            "conditionDescription": "Only these kinds, such as: uninit-read, open-bus",
        },
    ])
}

/// `power-on-ram` is left out, because it takes several runs to find.
fn other_findings() -> Vec<Kind> {
    let kinds = Kind::ALL.iter().copied();
    kinds
        .filter(|kind| !CRASHES.contains(kind) && *kind != Kind::PowerOnRam)
        .collect()
}

/// The kinds in a filter. The name of one kind is a filter too.
fn kinds_in(filter: &str, condition: &str) -> Result<Vec<Kind>, Refusal> {
    let names = condition.split([',', ' ']).filter(|name| !name.is_empty());
    let chosen = names.map(str::parse).collect::<Result<Vec<Kind>, _>>()?;
    Ok(match filter {
        _ if !chosen.is_empty() => chosen,
        "crashes" => CRASHES.into(),
        "findings" => other_findings(),
        kind => vec![kind.parse()?],
    })
}

/// A breakpoint of any sort, each of which has its own fields for where it is.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Wanted {
    line: usize,
    name: String,
    instruction_reference: String,
    offset: Option<i64>,
    data_id: String,
    access_type: Option<String>,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

impl Wanted {
    fn rule(&self) -> Result<Rule, Refusal> {
        let texts = [&self.condition, &self.hit_condition, &self.log_message];
        let [condition, count, log] = texts.map(|it| it.as_deref().unwrap_or_default());
        Rule::parse(condition, count, log)
    }
}

#[derive(Deserialize)]
pub(super) struct List {
    breakpoints: Option<Vec<Wanted>>,
}

#[derive(Deserialize)]
pub(super) struct InFile {
    source: Source,
    #[serde(flatten)]
    list: List,
}

#[derive(Deserialize)]
struct Source {
    path: Option<String>,
    name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Filters {
    filters: Vec<String>,
    filter_options: Option<Vec<FilterOptions>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FilterOptions {
    filter_id: String,
    condition: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DataQuery {
    variables_reference: Option<usize>,
    name: String,
    frame_id: Option<usize>,
    bytes: Option<u16>,
}

/// As JSON, it is a `dataId`.
#[derive(Deserialize, Serialize)]
struct Ranges(Vec<RangeInclusive<u16>>);

impl Ranges {
    fn of(addresses: &[u16]) -> Result<Self, Refusal> {
        if addresses.is_empty() {
            return Err("only what is in the CPU's memory can be watched".into());
        }
        let runs = addresses.chunk_by(|&one, &next| one.checked_add(1) == Some(next));
        Ok(Self(runs.map(|run| run[0]..=run[run.len() - 1]).collect()))
    }

    fn trigger(self, access: &str) -> Trigger {
        Trigger::Data {
            ranges: self.0,
            reads: access != "write",
            writes: access != "read",
        }
    }
}

impl Session {
    /// `find` gives a breakpoint's trigger, and what else the editor should know of it.
    fn replace(
        &mut self,
        group: &Group,
        list: &List,
        find: impl Fn(&Self, &Wanted, &Locator) -> Result<(Trigger, Value), Refusal>,
    ) -> Value {
        let mut found = Vec::new();
        let mut answers = Vec::new();
        let locator = self.locator();
        for wanted in list.breakpoints.iter().flatten() {
            let result = find(self, wanted, &locator).and_then(|(trigger, mut answer)| {
                found.push((trigger, wanted.rule()?));
                answer["verified"] = true.into();
                Ok(answer)
            });
            answers.push(result.unwrap_or_else(
                |refusal| json!({ "verified": false, "message": refusal.to_string() }),
            ));
        }
        if self.start.no_debug {
            found.clear();
        }
        let ids = self.engine.breakpoints.replace(group, found);
        let verified = answers.iter_mut().filter(|it| it["verified"] == true);
        for (answer, id) in verified.zip(ids) {
            answer["id"] = id.into();
        }
        json!({ "breakpoints": answers })
    }

    pub(super) fn set_line_breakpoints(&mut self, InFile { source, list }: InFile) -> Value {
        let file = our_path(&source.path.or(source.name).unwrap_or_default());
        let built = self.engine.symbols.source_path(&file).ok().flatten();
        let edits = built.map(|path| self.engine.sources.edits(path));
        let edits = edits.unwrap_or_default();
        let namesake = built.filter(|built| is_namesake(built, Path::new(&file)));
        let namesake = namesake.map(Path::to_owned);
        self.replace(&Group::File(file.clone()), &list, |session, wanted, _| {
            if let Some(built) = &namesake {
                return Err(format!("the game was built from {}", built.display()).into());
            }
            let client = session.client;
            let line = edits.built_line(client.our_line(wanted.line));
            let line = line.ok_or("this line is newer than the running game; restart to use it")?;
            let (line, starts) = session.engine.lines.starts_of(&file, line)?;
            let line = client.its_line(edits.saved_line(line));
            Ok((Trigger::Code(starts), json!({ "line": line })))
        })
    }

    pub(super) fn set_function_breakpoints(&mut self, list: &List) -> Value {
        let pushes =
            ["pusha", "pushax", "pusheax"].map(|name| self.engine.symbols.value(name).ok());
        self.replace(&Group::Functions, list, |session, wanted, locator| {
            let mut starts = session.engine.lines.named(&wanted.name)?;
            for start in &mut starts {
                start.place = session.past_prologue(start.place, &pushes);
            }
            let first = starts.first().map(|start| start.place);
            let answer = locator.of_place(first.unwrap_or_default());
            Ok((Trigger::Code(starts), answer))
        })
    }

    /// cc65's last argument comes in registers, and has no value until the function has pushed it.
    /// `pushes` has the addresses of the routines that it may do that with.
    fn past_prologue(&self, place: Place, pushes: &[Option<i64>]) -> Place {
        let (symbols, console) = (&self.engine.symbols, self.engine.console());
        let reference = Reference::in_bank(place);
        let first = Instruction::decode(place.address, |at| reference.peek(console, at));
        if first.mnemonic == "JSR"
            && pushes.contains(&Some(first.operand.into()))
            && symbols
                .name_at(place)
                .is_some_and(|name| !name.contains('+'))
        {
            return reference.place(console, place.address.wrapping_add(first.size()));
        }
        place
    }

    pub(super) fn set_instruction_breakpoints(&mut self, list: &List) -> Value {
        self.replace(&Group::Instructions, list, |_, wanted, locator| {
            let reference = Reference::parse(&wanted.instruction_reference, wanted.offset)?;
            let place = reference.as_place().ok_or("that is outside $0000-$FFFF")?;
            let mut answer = locator.of_place(place);
            answer["instructionReference"] = reference.to_string().into();
            Ok((Trigger::Code(vec![place.into()]), answer))
        })
    }

    pub(super) fn data_breakpoint_info(&self, query: &DataQuery) -> Value {
        match self.ranges(query) {
            Ok(ranges) => json!({
                "dataId": json!(ranges).to_string(),
                "description": query.name,
                "accessTypes": ["write", "read", "readWrite"],
                // The next build may put the variable elsewhere.
                "canPersist": false,
            }),
            Err(refusal) => json!({ "dataId": null, "description": refusal.to_string() }),
        }
    }

    fn ranges(&self, query: &DataQuery) -> Result<Ranges, Refusal> {
        let value = match query.variables_reference {
            Some(container @ 1..) => self.child(container, &query.name)?.value,
            _ => self.scope(query.frame_id)?.locate(&query.name.parse()?)?,
        };
        let addresses = value.addresses(self.engine.console());
        match (addresses.first(), query.bytes) {
            (Some(&first), Some(bytes @ 1..)) => {
                Ok(Ranges(vec![first..=first.saturating_add(bytes - 1)]))
            }
            _ => Ranges::of(&addresses),
        }
    }

    pub(super) fn set_data_breakpoints(&mut self, list: &List) -> Value {
        self.replace(&Group::Data, list, |_, wanted, _| {
            let ranges: Ranges = serde_json::from_str(&wanted.data_id)
                .map_err(|_| "that `dataId` has not come from `dataBreakpointInfo`")?;
            let access = wanted.access_type.as_deref().unwrap_or("write");
            Ok((ranges.trigger(access), json!({})))
        })
    }

    /// Carries out `watch`, `rwatch`, `awatch` or `unwatch`, for editors that have no data
    /// breakpoints. Returns what to tell the user, or `None` if the text is something else.
    pub(super) fn watch(
        &mut self,
        text: &str,
        frame: Option<usize>,
    ) -> Result<Option<String>, Refusal> {
        let (access, deed, rest) = match text.split_once(' ') {
            Some(("watch", rest)) => ("write", "written", rest),
            Some(("rwatch", rest)) => ("read", "read", rest),
            Some(("awatch", rest)) => ("readWrite", "read or written", rest),
            None if text == "unwatch" => {
                self.engine.breakpoints.replace(&Group::Typed, Vec::new());
                return Ok(Some("watching nothing".to_owned()));
            }
            _ => return Ok(None),
        };
        let (name, condition) = rest.split_once(" if ").unwrap_or((rest, ""));
        let value = self.scope(frame)?.locate(&name.parse()?)?;
        let trigger = Ranges::of(&value.addresses(self.engine.console()))?.trigger(access);
        let rule = Rule::parse(condition, "", "")?;
        self.engine.breakpoints.add(&Group::Typed, trigger, rule);
        Ok(Some(format!("stopping where {} is {deed}", name.trim())))
    }

    pub(super) fn set_filters(&mut self, wanted: &Filters) -> Value {
        let plain = wanted.filters.iter().map(|filter| kinds_in(filter, ""));
        let with_options = wanted.filter_options.iter().flatten().map(|options| {
            kinds_in(
                &options.filter_id,
                options.condition.as_deref().unwrap_or_default(),
            )
        });
        let mut kinds = Vec::new();
        let mut answers = Vec::new();
        for result in plain.chain(with_options) {
            let message = result.as_ref().err().map(ToString::to_string);
            answers.push(json!({ "verified": result.is_ok(), "message": message }));
            kinds.extend(result.unwrap_or_default());
        }
        if !self.start.no_debug {
            self.engine.kinds = kinds;
        }
        json!({ "breakpoints": answers })
    }

    pub(super) fn exception_info(&self) -> Reply {
        let finding = self.engine.finding().ok_or("nothing was found here")?;
        Ok(json!({
            "exceptionId": finding.kind.name(),
            "description": finding.detail,
            "breakMode": "always",
        }))
    }
}

/// Whether these are two files of one name. An editor sends the breakpoints of every game it has open.
fn is_namesake(one: &Path, other: &Path) -> bool {
    let real = one.canonicalize().ok().zip(other.canonicalize().ok());
    other.is_absolute()
        && one.file_name() == other.file_name()
        && real.is_some_and(|(one, other)| one != other)
}
