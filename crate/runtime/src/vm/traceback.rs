//! The text of `debug.traceback`.

use super::{Activation, ThreadRef, Vm};
use crate::Version;

/// A long traceback keeps this many calls from its two ends.
const INNER_CALLS: usize = 10;
const OUTER_CALLS: usize = 11;

impl Vm {
    /// From "stack traceback:" on. See `Vm::activations` for when it may be called.
    pub fn traceback(&mut self, thread: ThreadRef, level: usize) -> Vec<u8> {
        let activations = self.activations(thread).skip(level);
        let count = activations.clone().count();
        self.heap.fuel.spend(count);
        let skipped = if count > INNER_CALLS + OUTER_CALLS + 1 {
            count - INNER_CALLS - OUTER_CALLS
        } else {
            0
        };
        let mut text = b"stack traceback:".to_vec();
        for (index, activation) in activations.enumerate() {
            if !(INNER_CALLS..INNER_CALLS + skipped).contains(&index) {
                self.trace_call(&mut text, activation);
            } else if index == INNER_CALLS {
                // Real Lua reports one fewer than it leaves out.
                text.extend(format!("\n\t...\t(skipping {} levels)", skipped - 1).bytes());
            }
        }
        text
    }

    fn trace_call(&mut self, text: &mut Vec<u8>, activation: Activation) {
        let line = activation.line().map_or_else(String::new, |line| format!(":{line}"));
        let description = self.describe_function(activation);
        text.extend(
            [b"\n\t", &activation.short_source()[..], line.as_bytes(), b": in ", &description]
                .concat(),
        );
        if activation.is_tail_call() {
            text.extend(b"\n\t(...tail calls...)");
        }
    }

    /// Such as "local 'f'" or "main chunk".
    pub fn describe_function(&mut self, activation: Activation) -> Vec<u8> {
        let quoted = |kind: &str, name: &[u8]| [kind.as_bytes(), b" '", name, b"'"].concat();
        let by_caller = activation.name().map(|name| quoted(name.kind, &name.name));
        let first_line = activation.closure().map(|closure| closure.code().prototype.first_line);
        let main = (first_line == Some(0)).then(|| b"main chunk".to_vec());
        let prefers_library = self.version() == Version::Lua54;
        let mut by_library =
            || Some(quoted("function", &self.library_name(activation.function())?));
        let name = if prefers_library {
            by_library().or(by_caller).or(main)
        } else {
            by_caller.or(main).or_else(by_library)
        };
        name.unwrap_or_else(|| match first_line {
            Some(line) => {
                [b"function <", &activation.short_source()[..], format!(":{line}>").as_bytes()]
                    .concat()
            }
            None => b"?".to_vec(),
        })
    }
}
