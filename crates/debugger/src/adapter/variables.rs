//! The call stack, and the values that its frames see.

use nestegg_symbols::{Entry, Place, Scope, StackFrame, Value as Variable};
use serde::Deserialize;
use serde_json::{Value, json};

use super::locator::Locator;
use super::memory::Reference;
use super::{Reply, Session};
use crate::Refusal;
use crate::wire::Outbox;

/// What has variables in it.
pub(super) enum Container {
    Locals(usize),
    Globals,
    Chip(&'static str),
    Parts(Child),
}

pub(super) struct Child {
    name: String,
    /// An expression that means it.
    path: String,
    pub(super) value: Variable,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FrameRange {
    start_frame: Option<usize>,
    levels: Option<usize>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct InFrame {
    frame_id: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Page {
    variables_reference: usize,
    filter: Option<String>,
    start: Option<usize>,
    count: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Question {
    expression: String,
    frame_id: Option<usize>,
    context: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SetVariable {
    variables_reference: usize,
    name: String,
    value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SetExpression {
    expression: String,
    value: String,
    frame_id: Option<usize>,
}

/// A count of 0 means all.
fn page<T>(items: Vec<T>, start: Option<usize>, count: Option<usize>) -> impl Iterator<Item = T> {
    let count = count.filter(|&count| count > 0).unwrap_or(usize::MAX);
    items.into_iter().skip(start.unwrap_or(0)).take(count)
}

/// The call stack. A frame's id is its place in it, the innermost being 1.
impl Session {
    pub(super) fn stack_trace(&self, range: FrameRange) -> Value {
        let frames: Vec<_> = self.engine.frames().into_iter().zip(1..).collect();
        let total = frames.len();
        let frames = page(frames, range.start_frame, range.levels);
        let locator = self.locator();
        let frames: Vec<_> = frames
            .map(|(frame, id)| self.describe_frame(frame, id, &locator))
            .collect();
        json!({ "stackFrames": frames, "totalFrames": total })
    }

    fn describe_frame(&self, frame: StackFrame, id: usize, locator: &Locator) -> Value {
        let label = self.engine.symbols.name_at(frame.routine);
        let label = label.unwrap_or_else(|| format!("${:04X}", frame.routine.address));
        let name = label.strip_prefix('_').unwrap_or(&label);
        let mut described = match id {
            1 => locator.of_line(self.engine.line()),
            _ => locator.of_place(frame.place),
        };
        described["id"] = id.into();
        described["name"] = match frame.entry {
            Entry::Nmi => format!("{name} [NMI]").into(),
            Entry::Irq => format!("{name} [IRQ]").into(),
            _ => name.into(),
        };
        let reference = Reference::of(frame.place, self.engine.console());
        described["instructionPointerReference"] = reference.to_string().into();
        if described["source"].is_null() {
            described["line"] = 0.into();
            described["column"] = 0.into();
            described["presentationHint"] = "subtle".into();
        }
        described
    }

    /// The names that a frame sees; by default the innermost.
    pub(super) fn scope(&self, frame_id: Option<usize>) -> Result<Scope<'_>, Refusal> {
        let index = frame_id.unwrap_or(1).saturating_sub(1);
        let frame = *self
            .engine
            .frames()
            .get(index)
            .ok_or("that frame is gone")?;
        Ok(Scope::new(&self.engine.symbols, self.engine.console()).in_frame(frame))
    }
}

/// Variables.
impl Session {
    fn reference_to(&mut self, container: Container) -> usize {
        self.containers.push(container);
        self.containers.len()
    }

    pub(super) fn scopes(&mut self, InFrame { frame_id }: InFrame) -> Reply {
        let has_locals = !self.scope(Some(frame_id))?.locals().is_empty();
        let scopes = [
            ("Locals", Some("locals"), Container::Locals(frame_id)),
            ("Globals", None, Container::Globals),
            ("Registers", Some("registers"), Container::Chip("cpu")),
            ("PPU", None, Container::Chip("ppu")),
            ("Sound", None, Container::Chip("sound")),
        ];
        let scopes = scopes.into_iter().skip(usize::from(!has_locals));
        let scopes = scopes.map(|(name, hint, container)| {
            json!({
                "name": name,
                "presentationHint": hint,
                "variablesReference": self.reference_to(container),
                "expensive": false,
            })
        });
        Ok(json!({ "scopes": scopes.collect::<Vec<_>>() }))
    }

    fn container(&self, reference: usize) -> Result<&Container, Refusal> {
        let container = self.containers.get(reference.wrapping_sub(1));
        Ok(container.ok_or("those variables are from before the game last ran")?)
    }

    fn children(&self, reference: usize) -> Result<Vec<Child>, Refusal> {
        let container = self.container(reference)?;
        let values = match container {
            Container::Locals(frame) => self.scope(Some(*frame))?.locals(),
            Container::Globals => self.scope(None)?.globals(),
            Container::Chip(chip) => self.scope(None)?.hardware(chip),
            Container::Parts(whole) => whole.value.children(self.engine.console()).collect(),
        };
        let child = |(name, value): (String, Variable)| {
            let path = match container {
                Container::Locals(_) | Container::Globals => name.clone(),
                Container::Chip(chip) => format!("@{chip}.{name}"),
                Container::Parts(whole) if name == "*" => format!("(*{})", whole.path),
                Container::Parts(whole) if name.starts_with('[') => format!("{}{name}", whole.path),
                Container::Parts(whole) => format!("{}.{name}", whole.path),
            };
            Child { name, path, value }
        };
        Ok(values.into_iter().map(child).collect())
    }

    pub(super) fn child(&self, reference: usize, name: &str) -> Result<Child, Refusal> {
        let child = (self.children(reference)?.into_iter()).find(|it| it.name == name);
        child.ok_or_else(|| format!("there is no `{name}` here").into())
    }

    pub(super) fn variables(&mut self, wanted: &Page) -> Reply {
        let mut children = self.children(wanted.variables_reference)?;
        if let Some(filter) = &wanted.filter {
            children.retain(|it| it.name.starts_with('[') == (filter == "indexed"));
        }
        let variables = page(children, wanted.start, wanted.count).map(|child| {
            let (name, path) = (child.name.clone(), child.path.clone());
            let mut described = self.describe(child, "value");
            (described["name"], described["evaluateName"]) = (name.into(), path.into());
            described
        });
        Ok(json!({ "variables": variables.collect::<Vec<_>>() }))
    }

    /// The protocol's name for the text of a value differs between requests.
    fn describe(&mut self, child: Child, key: &str) -> Value {
        let (value, console) = (&child.value, self.engine.console());
        let first_part = value.children(console).next().map(|it| it.0);
        let is_array = first_part.as_deref() == Some("[0]");
        let place = value.address(console).map(|it| Place::new(console, it));
        let mut described = json!({
            key: value.display(console),
            "type": value.type_name(),
            "indexedVariables": is_array.then(|| value.children(console).count()),
            "memoryReference": place.map(|it| Reference::of(it, console).to_string()),
        });
        let reference = first_part.map_or(0, |_| self.reference_to(Container::Parts(child)));
        described["variablesReference"] = reference.into();
        described
    }

    pub(super) fn evaluate(&mut self, question: &Question, outbox: &mut Outbox) -> Reply {
        let text = question.expression.trim().trim_end_matches(';');
        let frame = question.frame_id;
        // Pointing at a line of source must change nothing.
        if question.context.as_deref().is_none_or(|it| it == "repl") {
            if let Some(result) = self.watch(text, frame)? {
                return Ok(json!({ "result": result, "variablesReference": 0 }));
            }
            if let Some((name, number)) = assignment(text) {
                self.set(&self.located(name, frame)?.value, number, frame, outbox)?;
                return Ok(self.describe(self.located(name, frame)?, "result"));
            }
        }
        let child = Child {
            name: String::new(),
            path: format!("({text})"),
            value: self.scope(frame)?.evaluate(&text.parse()?)?,
        };
        Ok(self.describe(child, "result"))
    }

    fn located(&self, text: &str, frame: Option<usize>) -> Result<Child, Refusal> {
        Ok(Child {
            name: String::new(),
            path: format!("({text})"),
            value: self.scope(frame)?.locate(&text.parse()?)?,
        })
    }

    fn set(
        &mut self,
        variable: &Variable,
        text: &str,
        frame: Option<usize>,
        outbox: &mut Outbox,
    ) -> Result<(), Refusal> {
        // An editor offers the old value to be edited, such as `16 ($10)`. What comes first counts.
        let shown = text
            .trim()
            .strip_suffix(')')
            .and_then(|it| it.rsplit_once(" ("));
        let expression = text
            .parse()
            .or_else(|error| shown.ok_or(error)?.0.parse())?;
        let number = self.scope(frame)?.number(&expression)?;
        self.edit(outbox, |console| Ok(variable.set(console, number)?))
    }

    pub(super) fn set_variable(&mut self, wanted: &SetVariable, outbox: &mut Outbox) -> Reply {
        let (reference, name) = (wanted.variables_reference, &wanted.name);
        let frame = match self.container(reference)? {
            Container::Locals(frame) => Some(*frame),
            _ => None,
        };
        self.set(
            &self.child(reference, name)?.value,
            &wanted.value,
            frame,
            outbox,
        )?;
        Ok(self.describe(self.child(reference, name)?, "value"))
    }

    pub(super) fn set_expression(&mut self, wanted: &SetExpression, outbox: &mut Outbox) -> Reply {
        let (text, frame) = (&wanted.expression, wanted.frame_id);
        self.set(
            &self.located(text, frame)?.value,
            &wanted.value,
            frame,
            outbox,
        )?;
        Ok(self.describe(self.located(text, frame)?, "value"))
    }
}

/// The two sides of `lives = 3`, which is no comparison.
fn assignment(text: &str) -> Option<(&str, &str)> {
    let (name, value) = text.split_once('=')?;
    (!name.ends_with(['<', '>', '!']) && !value.starts_with('=')).then_some((name, value))
}
