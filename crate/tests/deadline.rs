//! Single operations on huge values, against a clock that the script sets.

use lunette::Version;
use lunette::compile::compile;
use lunette::heap::{Fuel, deadline};
use lunette::stdlib::{self, Chunk, Library, MemoryFiles};
use lunette::vm::{FileSystem, Host, Status, Vm};

/// Has little time, and from a call of `os.clock` until one of `os.time` none.
struct HastyHost {
    files: MemoryFiles,
    is_late: bool,
}

impl Host for HastyHost {
    fn write_stdout(&mut self, _: &[u8]) {}

    fn write_stderr(&mut self, _: &[u8]) {}

    fn time_left(&self) -> f64 {
        if self.is_late { 0.0 } else { 0.001 }
    }

    fn entropy(&mut self) -> u64 {
        0
    }

    fn time(&mut self) -> i64 {
        self.is_late = false;
        0
    }

    fn clock(&mut self) -> f64 {
        self.is_late = true;
        0.0
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        &mut self.files
    }
}

const SET_UP: &str = "collectgarbage 'stop'
    size, count = 3 << 20, 1 << 17
    text, same = ('abc'):rep(1 << 20), ('abc'):rep(1 << 20)
    keyed = { [text] = 1 } local _ = keyed[same]
    spaced = (' '):rep(1 << 19) .. 2
    list, map, file = {}, {}, io.tmpfile()
    for i = 1, count do list[i], map[-i] = { i }, i end
    literal, blanks = ('return %q'):format(text .. '\\n' .. text), ('\\n'):rep(size) .. 'return 1'
    loaded = load(literal, '=') dumped = string.dump(loaded)
    emptied, emptied_map = table.move(list, 1, count, 1, {}), {}
    for i = 1, count do emptied_map[-i] = i end
    for i = 1, count - 1 do emptied[i], emptied_map[-i] = nil, i == 1 or nil end";

/// An operation, and what holds once it is done.
const OPERATIONS: &[(&str, &str)] = &[
    ("x = ('x'):rep(size)", "x:find('^x*$') and #x == size"),
    ("x = ('ab'):rep(1 << 20, 'c')", "x .. 'c' == text"),
    ("x = text .. same", "x == text:rep(2)"),
    ("x = text:sub(4)", "'abc' .. x == text"),
    ("x = text:upper()", "x == ('ABC'):rep(1 << 20)"),
    ("x = text:reverse()", "x == ('cba'):rep(1 << 20)"),
    ("x = ('%s%s'):format(text, text)", "x == text:rep(2)"),
    ("x = ('c' .. size):pack('')", "x == ('\\0'):rep(size)"),
    ("x = table.concat { text, text }", "x == text:rep(2)"),
    ("for i = 1, 200 do x = 0.5 .. i end", "x == '0.5200'"),
    ("for i = 1, spaced do x = i end", "x == 2"),
    ("x = text == same", "x"),
    ("x = rawequal(text, same)", "x"),
    ("x = text <= same", "x and text < same .. 'a' and text > same:sub(1, -2) .. 'b'"),
    ("x = { [text] = 1 }", "x[same] == 1"),
    ("x = keyed[same]", "x == 1 and rawget(keyed, same) == 1 and not keyed[same:upper()]"),
    ("keyed[same] = 3", "keyed[text] == 3 and next(keyed, same) == nil"),
    ("x = text:find(same)", "x == 1"),
    ("x = ('%5s'):format(text)", "x == text"),
    ("x = load(literal)", "x() == text .. '\\n' .. text"),
    ("x = load(blanks)", "x() == 1"),
    ("x = load(dumped)", "x() == text .. '\\n' .. text"),
    ("x = string.dump(loaded)", "x == dumped"),
    ("x = next(emptied)", "x == count"),
    ("for key in pairs(emptied) do x = key end", "x == count"),
    ("x = next(emptied_map, -1)", "x == -count"),
    ("x = { pcall(error, text) }", "x[2] == text"),
    ("file:write(text, text)", "file:seek('set', file:seek() - size) and file:read 'a' == text"),
    ("x = table.create(count)", "next(x) == nil"),
    ("list[count + 1] = 0", "#list == count + 1 and list[count][1] == count"),
    ("map[1.5] = 0", "map[-count] == count and map[1.5] == 0"),
    ("table.insert(list, 1, 0)", "list[#list][1] == count"),
    ("table.remove(list, 1)", "list[#list][1] == count"),
    ("table.move(list, 1, count - 9, 9)", "list[count - 1][1] == count - 9"),
    ("x = table.move(list, 1, count, 1, {})", "x[count] == list[count]"),
    ("collectgarbage()", "list[count][1] == count"),
    ("collectgarbage 'step'", "list[count][1] == count"),
];

fn state() -> Box<Vm> {
    let host = HastyHost { files: MemoryFiles::default(), is_late: false };
    let mut vm = Vm::new(Version::Lua55, 1, Box::new(host)).unwrap();
    stdlib::open(&mut vm, Library::ALL).unwrap();
    assert!(finishes(&mut vm, SET_UP));
    vm
}

/// With more fuel than it needs.
fn finishes(vm: &mut Vm, source: &str) -> bool {
    let text = vm.string(source).unwrap();
    let chunk = Chunk { source: text, name: text, mode: b"t", is_file: false };
    let main = stdlib::load(vm, chunk, vm.globals.into()).unwrap();
    let run = vm.new_run(main.into(), &[]).unwrap();
    vm.heap.pin(run.object());
    vm.heap.fuel.refill(Fuel::MAX as u32);
    let status = vm.resume(run);
    assert!(!matches!(status, Status::Failed(_)), "{source}");
    vm.abandon(run);
    matches!(status, Status::Finished(_))
}

#[test]
fn work_in_pieces_gives_the_whole_result() {
    for (operation, outcome) in OPERATIONS {
        assert!(finishes(&mut state(), &format!("{operation} assert({outcome})")), "{operation}");
    }
}

#[test]
fn late_work_stops_the_run_and_leaves_the_state_sound() {
    for (operation, _) in OPERATIONS {
        let vm = &mut state();
        let source = format!("os.clock() pcall(function() {operation} end) seen = true");
        assert!(!finishes(vm, &source), "{operation}");
        let check = "os.time() assert(not seen) collectgarbage()
            for i = 1, count do assert(map[-i] == i and list[i][1] > 0) end";
        assert!(finishes(vm, check), "{operation}");
    }
}

#[test]
fn passes_over_weak_tables_stop_and_are_made_again() {
    let vm = &mut state();
    let set_up = "text, same, list, map = nil collectgarbage()
        local keys = {} for i = 1, 2000 do keys[i] = {} end
        chain, first = setmetatable({}, { __mode = 'k' }), keys[1]
        for i = 1, 1999 do local at = i * 700 % 1999 + 1 chain[keys[at]] = keys[at + 1] end
        chain[{}] = 'gone'";
    assert!(finishes(vm, set_up));
    assert!(!finishes(vm, "os.clock() collectgarbage()"));
    let check = "os.time() collectgarbage()
        local count = 0 for _ in pairs(chain) do count = count + 1 end assert(count == 1999)
        while chain[first] do first, count = chain[first], count - 1 end assert(count == 0)";
    assert!(finishes(vm, check));
}

#[test]
fn a_long_literal_or_comment_is_not_read_past_the_limit() {
    for (open, close) in [("x = '", "'"), ("x = [[", "]]"), ("--[[", "]]"), ("-- ", "")] {
        let source = [open, &"a".repeat(3 << 20), close].concat();
        let compile = |time_left| {
            deadline::watch(&move || time_left, || compile(source.as_bytes(), Version::Lua55))
        };
        assert!(compile(1.0).is_ok(), "{open}");
        assert!(compile(0.0).is_err_and(|error| error.is_out_of_memory()), "{open}");
    }
}
