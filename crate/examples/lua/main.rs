//! Runs Lua natively on Unix, with no compiled tier, for debugging and profiling:
//! `cargo run --example lua -- [--lua 5.4] [--stress] [--memory bytes] [-e code] [file [args]]`.

mod machine;

use std::io::Read;
use std::process::ExitCode;

use lunette::Version;
use lunette::heap::{Allocated, Value};
use lunette::stdlib::{self, Chunk, Library, LoadError};
use lunette::vm::{Call, Outcome, Status, Vm, request};

#[derive(Default)]
struct Options {
    version: Version,
    stress: bool,
    memory: Option<usize>,
    /// Each is a source with its name, in the order that they run.
    chunks: Vec<(Vec<u8>, String)>,
    /// Where the script is on the command line.
    script: usize,
}

fn parse_options(line: &[String]) -> Result<Options, String> {
    let mut options = Options::default();
    let mut words = line.iter().enumerate().skip(1);
    while let Some((index, word)) = words.next() {
        let mut value = || words.next().map(|(_, it)| it).ok_or(format!("'{word}' needs a value"));
        match word.as_str() {
            "--lua" if value()? == "5.4" => options.version = Version::Lua54,
            "--lua" => options.version = Version::Lua55,
            "--stress" => options.stress = true,
            "--memory" => options.memory = value()?.parse().ok(),
            "-e" => options.chunks.push((value()?.clone().into(), "=(command line)".into())),
            path => {
                let source = std::fs::read(path).map_err(|why| format!("{path}: {why}"))?;
                options.chunks.push((source, format!("@{path}")));
                options.script = index;
                break;
            }
        }
    }
    Ok(options)
}

/// Gives the exit status if the program is to end.
fn run(vm: &mut Vm, function: Value, arguments: &[Value]) -> Allocated<Option<u8>> {
    let Ok(run) = vm.new_run(function, arguments) else { return Ok(Some(1)) };
    vm.heap.pin(run.object());
    loop {
        vm.heap.fuel.refill(100_000);
        match vm.resume(run) {
            Status::OutOfFuel | Status::Observed => {}
            Status::Finished(_) => return Ok(None),
            Status::Failed(error) => {
                let message =
                    stdlib::tostring::raw_text(vm, error).map_or(&[][..], |it| it.bytes());
                let report = [b"lua: ", message, b"\n", &vm.traceback(run, 0), b"\n"].concat();
                vm.host.write_stderr(&report);
                return Ok(Some(1));
            }
            Status::Waiting { request: request::EXIT, count } => {
                let status = vm.results(run, count)[0].as_integer();
                return Ok(Some(status.unwrap_or(1) as u8));
            }
            Status::Waiting { request: request::STDIN, .. } => {
                let mut block = [0; 4096];
                vm.host.flush_stdout();
                let count = std::io::stdin().read(&mut block).unwrap_or(0);
                let input = (count > 0).then(|| vm.string(&block[..count])).transpose()?;
                vm.answer(run, Ok(&[input.into()]));
            }
            Status::Waiting { .. } => vm.answer(run, Ok(&[Value::NIL])),
        }
    }
}

fn run_chunks(vm: &mut Vm, options: &Options, line: &[String]) -> Allocated<u8> {
    stdlib::open(vm, Library::ALL)?;
    let arg = vm.heap.table()?;
    vm.set_field(vm.globals, "arg", arg)?;
    for (word, index) in line.iter().zip(-(options.script as i64)..) {
        let word = vm.string(word)?;
        arg.set_integer(&mut vm.heap, index, word.into())?;
    }
    for (source, name) in &options.chunks {
        let is_file = name.starts_with('@');
        let words = if is_file { &line[options.script + 1..] } else { &[] };
        let arguments = words.iter().map(|word| vm.string(word).map(Value::from));
        let arguments = arguments.collect::<Allocated<Vec<_>>>()?;
        let (source, name) = (vm.string(source)?, vm.string(name)?);
        let chunk = Chunk { source, name, mode: b"bt", is_file };
        let status = match stdlib::load(vm, chunk, vm.globals.into()) {
            Ok(function) => run(vm, function.into(), &arguments)?,
            Err(LoadError::Memory) => Some(1),
            Err(LoadError::Refused { message, .. }) => {
                vm.host.write_stderr(&[b"lua: ", message.bytes(), b"\n"].concat());
                Some(1)
            }
        };
        if let Some(status) = status {
            return Ok(status);
        }
    }
    vm.heap.finalize_everything();
    let finalize = vm.native(finalize, &[])?;
    Ok(run(vm, finalize, &[])?.unwrap_or(0))
}

fn finalize(call: Call) -> Outcome {
    call.spawn(async move {
        call.run_finalizers().await?;
        call.ret_none()
    })
}

fn main() -> ExitCode {
    let line: Vec<String> = std::env::args().collect();
    let status = parse_options(&line).and_then(|options| {
        let status =
            Vm::new(options.version, 1, Box::<machine::Machine>::default()).and_then(|mut vm| {
                vm.heap.set_memory_limit(options.memory.unwrap_or(1 << 30));
                vm.heap.pace.stress = options.stress;
                vm.heap.schedule_collection();
                run_chunks(&mut vm, &options, &line)
            });
        status.map_err(|_| "not enough memory".into())
    });
    status.inspect_err(|problem| eprintln!("lua: {problem}")).unwrap_or(1).into()
}
