//! `collectgarbage`. Of the parameters only `pause` changes how the collector works. The rest are
//! remembered and reported.

use crate::Version;
use crate::heap::{Collection, Value, deadline};
use crate::vm::{Call, Outcome, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Collect,
    Count,
    Step,
    Stop,
    Restart,
    IsRunning,
    Generational,
    Incremental,
    Parameter,
    Set(usize),
}

/// The bytes that a step marks for each unit of its size.
const STEP_UNIT: usize = 128;
const STEP_UNIT_54: usize = 4 << 10;

const PAUSE: usize = 3;
const STEP_MULTIPLIER: usize = 4;
const PARAMETERS: &[(&str, usize)] = &[
    ("minormul", 0),
    ("majorminor", 1),
    ("minormajor", 2),
    ("pause", PAUSE),
    ("stepmul", STEP_MULTIPLIER),
    ("stepsize", 5),
];

/// The first two are Lua 5.4's alone, and the last is 5.5's.
const ACTIONS: &[(&str, Action)] = &[
    ("setpause", Action::Set(PAUSE)),
    ("setstepmul", Action::Set(STEP_MULTIPLIER)),
    ("collect", Action::Collect),
    ("count", Action::Count),
    ("step", Action::Step),
    ("stop", Action::Stop),
    ("restart", Action::Restart),
    ("isrunning", Action::IsRunning),
    ("generational", Action::Generational),
    ("incremental", Action::Incremental),
    ("param", Action::Parameter),
];

/// Those that a script has set.
#[derive(Default)]
struct Parameters([Option<i64>; PARAMETERS.len()]);

pub fn collectgarbage(mut call: Call) -> Outcome {
    let is_54 = call.version() == Version::Lua54;
    let actions = if is_54 { &ACTIONS[..ACTIONS.len() - 1] } else { &ACTIONS[2..] };
    let action = call.option(1, Some(Action::Collect), actions)?;
    if call.is_finalizing() {
        return call.ret(Value::NIL);
    }
    match action {
        Action::Collect => collect(call, Collection::Full, |_| 0i64.into()),
        Action::Count => call.ret(call.heap.bytes_used() as f64 / 1024.0),
        Action::Step => step(call),
        Action::Stop | Action::Restart => {
            call.heap.pace.running = action == Action::Restart;
            call.heap.schedule_collection();
            call.ret(0i64)
        }
        Action::IsRunning => call.ret(call.heap.pace.running),
        Action::Generational | Action::Incremental => {
            switch_mode(call, action == Action::Generational)
        }
        Action::Parameter => {
            let (parameter, value) = (call.option(2, None, PARAMETERS)?, call.integer_or(3, -1)?);
            call.ret(replace_parameter(call, parameter, Some(value).filter(|&it| it >= 0)))
        }
        Action::Set(parameter) => {
            call.ret(replace_parameter(call, parameter, Some(call.integer_or(2, 0)?)))
        }
    }
}

fn collect(mut call: Call, collection: Collection, result: fn(bool) -> Value) -> Outcome {
    let result = result(call.collect(collection));
    deadline::spend(0)?;
    if !call.heap.has_objects_to_finalize() {
        return call.ret(result);
    }
    call.spawn(async move {
        call.run_finalizers().await?;
        call.ret(result)
    })
}

fn step(call: Call) -> Outcome {
    let size = call.integer_or(2, 0)?;
    let is_54 = call.version() == Version::Lua54;
    if !call.heap.pace.is_incremental {
        return collect(call, Collection::Minor, Value::from);
    }
    let size = usize::try_from(size.max(0)).unwrap_or(usize::MAX);
    let work = size.saturating_mul(if is_54 { STEP_UNIT_54 } else { STEP_UNIT });
    collect(call, Collection::Major { work }, Value::from)
}

fn switch_mode(mut call: Call, is_generational: bool) -> Outcome {
    if call.version() == Version::Lua54 {
        set_mode_parameters(call, is_generational)?;
    }
    let was_generational = !std::mem::replace(&mut call.heap.pace.is_incremental, !is_generational);
    call.ret_string(if was_generational { "generational" } else { "incremental" })
}

/// Lua 5.4 takes a mode's parameters along with it, where 0 changes nothing.
fn set_mode_parameters(call: Call, is_generational: bool) -> Result<()> {
    let parameters = if is_generational { 0..2 } else { PAUSE..PARAMETERS.len() };
    for (parameter, number) in parameters.zip(2..) {
        replace_parameter(call, parameter, Some(call.integer_or(number, 0)?).filter(|&it| it != 0));
    }
    Ok(())
}

/// Gives the old value.
fn replace_parameter(mut call: Call, parameter: usize, value: Option<i64>) -> i64 {
    let (defaults, value) = match call.version() {
        Version::Lua54 => ([20, 100, 0, 200, 100, 13], value.map(|it| it & 0x3FC)),
        Version::Lua55 => ([20, 50, 68, 250, 200, 9600], value.map(round_parameter)),
    };
    if let Some(pause) = value.filter(|_| parameter == PAUSE) {
        call.heap.pace.pause = pause as u32;
    }
    let setting = &mut call.library_data::<Parameters>().0[parameter];
    let old = setting.unwrap_or(defaults[parameter]);
    *setting = value.or(*setting);
    old
}

/// Lua 5.5 keeps a percentage in 128ths, to five significant bits.
fn round_parameter(percent: i64) -> i64 {
    const LARGEST: i64 = 396_800;
    let scaled = (percent.min(LARGEST) * 128 + 99) / 100;
    let dropped_bits = (i64::BITS - scaled.leading_zeros()).saturating_sub(5);
    (scaled >> dropped_bits << dropped_bits) * 100 / 128
}
