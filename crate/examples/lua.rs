//! Runs a Lua file natively, with no compiled tier: `cargo run --example lua -- [--lua 5.4] file`.

use std::io::Write;

use lunette::vm::{Host, Status, Vm};
use lunette::{Version, compile, stdlib};

struct Terminal;

impl Host for Terminal {
    fn write_stdout(&mut self, bytes: &[u8]) {
        _ = std::io::stdout().write_all(bytes);
    }

    fn write_stderr(&mut self, bytes: &[u8]) {
        _ = std::io::stderr().write_all(bytes);
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let version =
        if arguments.iter().any(|it| it == "5.4") { Version::Lua54 } else { Version::Lua55 };
    let path = arguments.last().unwrap();
    let mut vm = Vm::new(version, 1, Box::new(Terminal)).unwrap();
    vm.heap.pace.stress = arguments.iter().any(|it| it == "--stress");
    vm.heap.schedule_collection();
    stdlib::open_all(&mut vm).unwrap();
    let prototype = compile::compile(&std::fs::read(path).unwrap(), version).unwrap();
    let name = vm.string(format!("@{path}")).unwrap();
    let main = vm.load(prototype.into(), Some(name), None, vm.globals.into()).unwrap();
    let run = vm.new_run(main.into(), &[]).unwrap();
    vm.heap.pin(run.object());
    loop {
        vm.heap.fuel.refill(100_000);
        match vm.resume(run) {
            Status::OutOfFuel => {}
            Status::Failed(error) => {
                let message = error.as_string().map_or(&b"?"[..], |it| it.bytes());
                let report = [message, b"\n", &vm.traceback(run, 0), b"\n"].concat();
                vm.host.write_stderr(&report);
                std::process::exit(1);
            }
            _ => return,
        }
    }
}
