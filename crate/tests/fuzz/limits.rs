//! The libraries on input that is chosen to take too much time or memory.

use lunette::Version;

use crate::state::{Limits, run};

/// Each of these would take hours, or for ever.
#[test]
fn library_loops_run_out_of_fuel() {
    let endless = [
        "('a'):rep(50):find(('a*'):rep(20) .. '.b')",
        "('a'):rep(1e6):match('a-b')",
        "('('):rep(1e6):gsub('%b()', '')",
        "('a'):rep(2e6):find(('a'):rep(1e6) .. 'b', 1, true)",
        "('a'):rep(1e6):gmatch('(a*)%1b')()",
        "('a'):rep(1e6):gsub('()', ('%0'):rep(1e6))",
        "table.move({}, 1, 1 << 60, 2)",
        "table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 0)",
        "table.concat(setmetatable({}, {__index = type}), '', 1, 1 << 60)",
        "table.sort(setmetatable({}, {__len = function() return 1 << 30 end, __index = type, __newindex = type}))",
    ];
    for call in endless {
        let report =
            run(&format!("return {call}"), Version::Lua55, Limits { slices: 100, ..Limits::NONE });
        assert_eq!(report, "out of fuel\n", "{call}");
    }
}

/// A library function that has paused cannot start again, so it must find the room in time.
#[test]
fn garbage_does_not_stop_a_long_result() {
    for call in ["table.concat(list)", "('x'):rep(#list):gsub('.', piece)"] {
        let source = format!(
            "local piece, list = ('x'):rep(1000), {{}}
            for i = 1, 20000 do list[i] = piece end
            local garbage = ('x'):rep(20e6)
            collectgarbage()
            garbage = nil
            print(#{call})"
        );
        assert_eq!(run(&source, Version::Lua55, Limits::NONE), "20000000\n", "{call}");
    }
}

/// The comparator makes up its order as it goes, so that every pivot is a bad one.
#[test]
fn no_order_makes_sort_quadratic() {
    let source = "
        local list, rank, ranked, candidate, comparisons = {}, {}, 0, nil, 0
        for i = 1, 5000 do list[i] = i end
        local function rank_of(item) return rank[item] or math.huge end
        table.sort(list, function(a, b)
          comparisons = comparisons + 1
          if not rank[a] and not rank[b] then
            ranked = ranked + 1
            rank[a == candidate and a or b] = ranked
          end
          candidate = not rank[a] and a or not rank[b] and b or candidate
          return rank_of(a) < rank_of(b)
        end)
        for i = 2, #list do assert(rank_of(list[i - 1]) < rank_of(list[i])) end
        print(comparisons < 60 * #list or comparisons)";
    assert_eq!(run(source, Version::Lua55, Limits::NONE), "true\n");
}

#[test]
fn a_pattern_has_a_limit_on_its_size() {
    let source = "local text = ('x'):rep(2e5)
        print(#text:match(('.'):rep(131000)), pcall(string.match, text, ('.'):rep(132000)))
        print(text:match(('y'):rep(1 << 20)), pcall(string.match, text, '[' .. ('y'):rep(1 << 20)))";
    let expected = "131000\tfalse\tpattern too complex\nnil\tfalse\tpattern too complex\n";
    assert_eq!(run(source, Version::Lua55, Limits::NONE), expected);
}
