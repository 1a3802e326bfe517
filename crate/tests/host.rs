//! The library against a host of the test's own: files in memory, input, and a time zone.

use lunette::Version;
use lunette::stdlib::{self, Chunk, Library, MemoryFiles, tostring};
use lunette::vm::{FileSystem, Host, Status, TimeZone, Vm, request};

const MEMORY_LIMIT: usize = 4 << 20;

struct TestHost(MemoryFiles);

impl Host for TestHost {
    fn write_stdout(&mut self, _: &[u8]) {}

    fn write_stderr(&mut self, _: &[u8]) {}

    fn entropy(&mut self) -> u64 {
        0
    }

    fn time(&mut self) -> i64 {
        0
    }

    fn clock(&mut self) -> f64 {
        0.0
    }

    /// Central Europe in 2024.
    fn time_zone(&mut self, time: i64) -> TimeZone {
        let is_daylight_saving = (1_711_846_800..1_729_990_800).contains(&time);
        let offset = if is_daylight_saving { 7200 } else { 3600 };
        TimeZone { offset, is_daylight_saving, name: String::new() }
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        &mut self.0
    }
}

/// The results joined by spaces, and the fuel spent. Input arrives in the given pieces.
fn run_counting(files: &MemoryFiles, mut input: &[&str], source: &str) -> (String, u64) {
    let mut vm = Vm::new(Version::Lua55, 1, Box::new(TestHost(files.clone()))).unwrap();
    vm.heap.set_memory_limit(MEMORY_LIMIT);
    stdlib::open(&mut vm, Library::ALL).unwrap();
    let (source, name) = (vm.string(source).unwrap(), vm.string("=test").unwrap());
    let (chunk, globals) = (Chunk { source, name, mode: b"t", is_file: false }, vm.globals.into());
    let main = stdlib::load(&mut vm, chunk, globals).unwrap();
    let run = vm.new_run(main.into(), &[]).unwrap();
    vm.heap.pin(run.object());
    let results = loop {
        vm.heap.fuel.refill(10_000);
        match vm.resume(run) {
            Status::Finished(count) => break vm.results(run, count).to_vec(),
            Status::Failed(error) => break vec![error],
            Status::Waiting { request: request::STDIN, .. } => {
                let piece = input.split_off_first().map(|piece| vm.string(piece).unwrap());
                vm.answer(run, Ok(&[piece.into()]));
            }
            _ => {}
        }
    };
    let text = |value| tostring::raw_text(&mut vm, value).unwrap().bytes();
    let joined = results.into_iter().map(text).collect::<Vec<_>>().join(&b' ');
    (String::from_utf8(joined).unwrap(), vm.heap.fuel.spent())
}

fn run_with(files: &MemoryFiles, input: &[&str], source: &str) -> String {
    run_counting(files, input, source).0
}

fn run(source: &str) -> String {
    run_with(&MemoryFiles::default(), &[], source)
}

#[test]
fn paths_start_from_the_working_directory_and_keep_their_case() {
    let files = MemoryFiles::default();
    files.write(b"app/main.lua", "return 'main'".into());
    files.write(b"lib/util.lua", "return 'util'".into());
    files.set_working_directory(b"/app");
    let source = "return require 'main', dofile '.././lib//util.lua', io.open 'Main.lua'";
    assert_eq!(
        run_with(&files, &[], source),
        "main util nil Main.lua: No such file or directory 2"
    );
}

#[test]
fn a_file_that_was_never_closed_is_complete() {
    let files = MemoryFiles::default();
    run_with(&files, &[], "f = io.open('a', 'w'); f:setvbuf 'full'; f:write 'kept'");
    assert_eq!(files.read(b"a").unwrap(), b"kept");
}

#[test]
fn files_count_against_the_memory_limit_until_they_are_removed() {
    let source = "local function fill(name)
            local file <close>, block = io.open(name, 'w'), ('x'):rep(1 << 10)
            for _ = 1, 2500 do file:write(block) end
        end
        fill 'a'
        local _, why = pcall(fill, 'b')
        os.remove 'a'
        return why, pcall(fill, 'b')";
    assert_eq!(run(source), "not enough memory true");
    let sparse = "local file = io.tmpfile(); file:seek('set', 1 << 40); file:write 'x'";
    assert_eq!(run(sparse), "not enough memory");
    assert_eq!(run("for i = 1, 1e6 do io.open(i, 'w'):close() end"), "not enough memory");
}

#[test]
fn load_returns_its_memory_error() {
    assert_eq!(run("return load(('a=b;'):rep(2e5))"), "nil not enough memory");
}

#[test]
fn slow_single_operations_spend_fuel_by_their_size() {
    let setup = "local long, emptied = ('x'):rep(1 << 19), {}
        local keyed, same, digits = { [long] = 1 }, long:sub(2) .. 'x', (' '):rep(1 << 16) .. 1
        for i = 1, 1 << 15 do emptied[i] = i end
        for i = 1, 1 << 15 do emptied[i] = nil end";
    let fuel = |code: &str| {
        let source = format!("{setup} for _ = 1, 10 do {code} end");
        run_counting(&MemoryFiles::default(), &[], &source).1
    };
    let idle = fuel("");
    for code in [
        "next(emptied)",
        "for _ in pairs(emptied) do end",
        "_G.x = keyed[same]",
        "keyed[same] = 2",
        "rawget(keyed, same)",
        "rawequal(long, same)",
        "select(digits)",
        "os.getenv(long)",
    ] {
        assert!(fuel(code) > idle + 50_000, "{code}");
    }
}

#[test]
fn emptying_a_table_from_its_start_takes_linear_work() {
    for key in ["i", "-i", "'k' .. i", "i % 2 == 0 and i // 2 or -i"] {
        for take in [
            "t[next(t)] = nil",
            "t[next(t)], t[size + i] = nil, i",
            "for k in pairs(t) do t[k] = nil break end",
        ] {
            let fuel = |size: usize| {
                let source = format!(
                    "local t, size = {{}}, {size} for i = 1, size do t[{key}] = i end
                    for i = 1, size do {take} end return true"
                );
                let (ending, fuel) = run_counting(&MemoryFiles::default(), &[], &source);
                assert_eq!(ending, "true");
                fuel
            };
            assert!(fuel(16_000) < fuel(2000) * 16, "{key}: {take}");
        }
    }
}

#[test]
fn a_stack_grows_into_the_room_that_garbage_took() {
    for growth in [
        "local function f(n) return n == 0 and 0 or 1 + f(n - 1) end f(15000)",
        "local function f(n) if n > 0 then return n, f(n - 1) end end f(15000)",
        "table.unpack({}, 1, 1e5)",
        "text:byte(1, -1)",
    ] {
        let source = format!(
            "collectgarbage 'stop' text = ('x'):rep(1e5) local garbage = ('x'):rep(3.7e6)
            garbage = nil {growth} return 'grown'"
        );
        assert_eq!(run(&source), "grown", "{growth}");
    }
}

#[test]
fn text_past_a_mebibyte_is_not_a_number() {
    let source = "local text = ('0'):rep(1 << 20)
        return tonumber(text), tonumber(text .. 0), tonumber(text, 2), tonumber(text .. 0, 2)";
    assert_eq!(run(source), "0 nil 0 nil");
}

#[test]
fn a_message_holds_at_most_a_mebibyte_of_a_name() {
    let source = "return #select(2, pcall(collectgarbage, ('x'):rep(3 << 19))) >> 10";
    assert_eq!(run(source), "1024");
}

#[test]
fn input_may_arrive_in_any_pieces() {
    let (files, source) = (MemoryFiles::default(), "return io.read('n', 'l', 2, 'a', 'l')");
    assert_eq!(run_with(&files, &["1", "2.", "5a", "b\nc", "de"], source), "12.5 ab cd e nil");
}

#[test]
fn addresses_depend_only_on_the_order_of_showing() {
    let show = "return tostring({}), tostring(print)";
    assert_eq!(run(show), run(&format!("for i = 1, 1e5 do local t = {{i}} end {show}")));
    assert_eq!(run("for _ = 1, 3e5 do tostring({}) end return 'flat'"), "flat");
}

#[test]
fn local_times_follow_the_clocks_changes() {
    let at =
        |fields: &str| run(&format!("return os.date('%H:%M %z', os.time{{year=2024,{fields}}})"));
    assert_eq!(at("month=1, day=1"), "12:00 +0100");
    assert_eq!(at("month=7, day=1"), "12:00 +0200");
    assert_eq!(at("month=7, day=1, isdst=false"), "13:00 +0200");
    assert_eq!(at("month=3, day=31, hour=2, min=30"), "03:30 +0200");
    assert_eq!(at("month=3, day=31, hour=3"), "03:00 +0200");
    assert_eq!(at("month=10, day=27, hour=2, isdst=true"), "02:00 +0200");
    assert_eq!(at("month=10, day=27, hour=2, isdst=false"), "02:00 +0100");
}
