//! The Debug Adapter Protocol: a session's life, and the requests that start and stop the game.

mod breakpoints;
mod client;
mod locator;
mod memory;
mod variables;

use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{mem, thread};

use nestegg::Console;
use nestegg_play::Input;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::engine::{self, Engine, Reason, Step, Stopped};
use crate::wire::{self, Outbox, Request};
use crate::{Error, Launch, Program, Refusal, Window, Wish};
use client::Client;
use variables::Container;

/// The CPU is the only thread.
const THREAD: u32 = 1;
const MAX_WAITING_REQUESTS: usize = 64;

type Reply = Result<Value, Refusal>;

/// Serves one editor, until it disconnects or closes either stream. `open` is called for `launch`.
///
/// `input` is read on a thread of its own, which ends with the stream.
///
/// # Errors
/// If a message is malformed or too large, or a stream fails in any other way than by closing.
pub fn serve(
    input: impl Read + Send + 'static,
    mut output: impl Write,
    mut open: impl FnMut(&Launch) -> Result<Program, Refusal>,
) -> Result<(), Error> {
    let (sender, requests) = mpsc::sync_channel(MAX_WAITING_REQUESTS);
    thread::spawn(move || {
        let mut input = BufReader::new(input);
        while let Some(request) = wire::read(&mut input).transpose() {
            let is_last = request.is_err();
            if sender.send(request).is_err() || is_last {
                break;
            }
        }
    });
    let mut adapter = Adapter::default();
    while !adapter.is_over {
        let patience = (adapter.session.as_ref()).map_or(Duration::MAX, Session::patience);
        match requests.recv_timeout(patience) {
            Ok(request) => adapter.answer(&request?, &mut open),
            Err(RecvTimeoutError::Timeout) => adapter.work(),
            Err(RecvTimeoutError::Disconnected) => break,
        }
        match adapter.outbox.send(&mut output) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
            sent => sent?,
        }
    }
    Ok(())
}

fn parse<T: DeserializeOwned>(arguments: &Value) -> Result<T, Refusal> {
    let arguments = arguments.as_object().cloned().unwrap_or_default();
    serde_json::from_value(arguments.into())
        .map_err(|error| format!("bad arguments: {error}").into())
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Start {
    stop_on_entry: bool,
    no_debug: bool,
}

#[derive(Default)]
struct Adapter {
    client: Client,
    session: Option<Session>,
    outbox: Outbox,
    is_over: bool,
}

impl Adapter {
    fn answer(
        &mut self,
        request: &Request,
        open: &mut dyn FnMut(&Launch) -> Result<Program, Refusal>,
    ) {
        let arguments = &request.arguments;
        let reply = match (request.command.as_str(), &mut self.session) {
            ("initialize", _) => parse(arguments).map(|client| {
                self.client = client;
                capabilities()
            }),
            ("launch", None) => self.launch(arguments, open),
            ("launch", Some(_)) => Err("a game is running already".into()),
            ("attach", _) => Err("there is nothing to attach to; use `launch`".into()),
            ("threads", _) => Ok(json!({ "threads": [{ "id": THREAD, "name": "6502" }] })),
            (command @ ("terminate" | "disconnect"), _) => {
                self.end_game();
                self.is_over = command == "disconnect";
                Ok(Value::Null)
            }
            (command, Some(session)) => session.answer(command, arguments, &mut self.outbox),
            (_, None) => Err("no game has been launched".into()),
        };
        self.outbox.respond(request, reply);
    }

    fn launch(
        &mut self,
        arguments: &Value,
        open: &mut dyn FnMut(&Launch) -> Result<Program, Refusal>,
    ) -> Reply {
        let start: Start = parse(arguments)?;
        let mut program = open(&parse(arguments)?)?;
        if program.window.is_none() {
            engine::silence(program.harness.console_mut());
        }
        if let Some(advice) = program.harness.symbols().advice() {
            self.outbox.say(advice);
        }
        for warning in &program.warnings {
            self.outbox.say(warning);
        }
        let mut engine = Engine::new(&program.harness, program.script);
        // Helix never says which exception filters it wants.
        if !start.no_debug {
            engine.kinds = breakpoints::CRASHES.into();
        }
        self.session = Some(Session {
            engine,
            window: program.window,
            client: self.client,
            start,
            is_configured: false,
            containers: Vec::new(),
        });
        // Only now can breakpoints be looked up.
        self.outbox.event("initialized", Value::Null);
        Ok(Value::Null)
    }

    fn work(&mut self) {
        let Some(session) = &mut self.session else {
            return;
        };
        match session.work(&mut self.outbox) {
            Ok(true) => return,
            Ok(false) => {}
            Err(error) => self.outbox.say(&error.to_string()),
        }
        self.end_game();
    }

    fn end_game(&mut self) {
        if self.session.take().is_some() {
            self.outbox.event("terminated", Value::Null);
        }
    }
}

fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsHitConditionalBreakpoints": true,
        "supportsLogPoints": true,
        "supportsFunctionBreakpoints": true,
        "supportsInstructionBreakpoints": true,
        "supportsDataBreakpoints": true,
        "supportsDataBreakpointBytes": true,
        "exceptionBreakpointFilters": breakpoints::filters(),
        "supportsExceptionFilterOptions": true,
        "supportsExceptionInfoRequest": true,
        "supportsSteppingGranularity": true,
        "supportsStepBack": true,
        "supportsEvaluateForHovers": true,
        "supportsSetVariable": true,
        "supportsSetExpression": true,
        "supportsReadMemoryRequest": true,
        "supportsWriteMemoryRequest": true,
        "supportsDisassembleRequest": true,
        "supportsTerminateRequest": true,
    })
}

/// A game that has been launched.
struct Session {
    engine: Engine,
    window: Option<Box<dyn Window>>,
    client: Client,
    start: Start,
    is_configured: bool,
    /// What each `variablesReference` stands for, from 1, until the game next runs.
    containers: Vec<Container>,
}

impl Session {
    fn answer(&mut self, command: &str, arguments: &Value, outbox: &mut Outbox) -> Reply {
        let by_line = arguments["granularity"] != "instruction";
        match command {
            "setBreakpoints" => return Ok(self.set_line_breakpoints(parse(arguments)?)),
            "setFunctionBreakpoints" => {
                return Ok(self.set_function_breakpoints(&parse(arguments)?));
            }
            "setInstructionBreakpoints" => {
                return Ok(self.set_instruction_breakpoints(&parse(arguments)?));
            }
            "dataBreakpointInfo" => return Ok(self.data_breakpoint_info(&parse(arguments)?)),
            "setDataBreakpoints" => return Ok(self.set_data_breakpoints(&parse(arguments)?)),
            "setExceptionBreakpoints" => return Ok(self.set_filters(&parse(arguments)?)),
            "exceptionInfo" => return self.exception_info(),
            "stackTrace" => return Ok(self.stack_trace(parse(arguments)?)),
            "scopes" => return self.scopes(parse(arguments)?),
            "variables" => return self.variables(&parse(arguments)?),
            "evaluate" => return self.evaluate(&parse(arguments)?, outbox),
            "setVariable" => return self.set_variable(&parse(arguments)?, outbox),
            "setExpression" => return self.set_expression(&parse(arguments)?, outbox),
            "readMemory" => return self.read_memory(&parse(arguments)?),
            "writeMemory" => return self.write_memory(&parse(arguments)?, outbox),
            "disassemble" => return self.disassemble(&parse(arguments)?),
            "configurationDone" => self.begin(outbox),
            "pause" => {
                // Nothing has run, so the references to variables still hold.
                report(self.engine.pause(), outbox);
                return Ok(Value::Null);
            }
            "continue" => self.engine.go_forwards(),
            "reverseContinue" => self.engine.go_backwards(),
            "next" => self.engine.step(Step::Over, by_line)?,
            "stepIn" => self.engine.step(Step::In, by_line)?,
            "stepOut" => self.engine.step(Step::Out, by_line)?,
            "stepBack" => self.engine.step(Step::Back, by_line)?,
            _ => return Err(format!("`{command}` is not supported").into()),
        }
        self.containers.clear();
        // Helix cannot read a reply that has an empty body where the protocol has none.
        Ok(match command {
            "continue" => json!({ "allThreadsContinued": true }),
            _ => Value::Null,
        })
    }

    fn begin(&mut self, outbox: &mut Outbox) {
        if mem::replace(&mut self.is_configured, true) {
            return;
        }
        if self.start.stop_on_entry && !self.start.no_debug {
            report(self.engine.enter(), outbox);
        } else {
            self.engine.go_forwards();
        }
    }

    /// How long to wait for a request before there is work to do.
    fn patience(&self) -> Duration {
        match &self.window {
            _ if self.engine.is_searching() => Duration::ZERO,
            Some(window) => window.time_to_tick(),
            None if self.engine.is_playing() => Duration::ZERO,
            None => Duration::MAX,
        }
    }

    /// Returns whether the game is still wanted.
    fn work(&mut self, outbox: &mut Outbox) -> Result<bool, Refusal> {
        let engine = &mut self.engine;
        if self.window.is_none() || engine.is_searching() {
            advance(engine, Input::default(), outbox);
        }
        let Some(window) = (self.window.as_mut()).filter(|it| it.time_to_tick().is_zero()) else {
            return Ok(true);
        };
        let tick = window.tick();
        match tick.wish {
            Some(Wish::Quit) => return Ok(false),
            Some(Wish::Pause) if engine.is_playing() || engine.is_searching() => {
                report(engine.pause(), outbox);
            }
            Some(Wish::Pause) if self.is_configured => {
                engine.go_forwards();
                self.containers.clear();
                outbox.event("continued", json!({ "threadId": THREAD }));
            }
            _ => {}
        }
        for _ in 0..tick.frames {
            if engine.is_playing() {
                advance(engine, window.input(engine.console().devices()), outbox);
            }
            if engine.is_playing() {
                window.play_sound(engine.console_mut());
            }
        }
        window.show(engine.console(), engine.is_playing())?;
        Ok(true)
    }

    /// Changes the console, and tells the editor what to read again.
    fn edit(
        &mut self,
        outbox: &mut Outbox,
        change: impl FnOnce(&mut Console) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let frames = self.engine.frames();
        self.engine.edit(change)?;
        if self.client.supports_invalidated_event {
            // One change can show in any variable. Reading the stack again loses the chosen frame.
            let areas: &[&str] = if self.engine.frames() == frames {
                &["variables"]
            } else {
                &["stacks", "variables"]
            };
            outbox.event("invalidated", json!({ "areas": areas }));
        }
        Ok(())
    }
}

fn advance(engine: &mut Engine, player: Input, outbox: &mut Outbox) {
    let stopped = engine.advance(player);
    for line in engine.log.drain(..) {
        outbox.say(&line);
    }
    if let Some(stopped) = stopped {
        report(stopped, outbox);
    }
}

fn report(stopped: Stopped, outbox: &mut Outbox) {
    let Stopped {
        reason,
        breakpoints,
        remark,
    } = stopped;
    let reason = match reason {
        Reason::Entry => "entry",
        Reason::Pause => "pause",
        Reason::Step => "step",
        Reason::Line => "breakpoint",
        Reason::Function => "function breakpoint",
        Reason::Instruction => "instruction breakpoint",
        Reason::Data => "data breakpoint",
        Reason::Finding => "exception",
    };
    if let Some(remark) = &remark {
        outbox.say(remark);
    }
    let body = json!({
        "reason": reason,
        "threadId": THREAD,
        "allThreadsStopped": true,
        "text": remark,
        "hitBreakpointIds": (!breakpoints.is_empty()).then_some(breakpoints),
    });
    outbox.event("stopped", body);
}
