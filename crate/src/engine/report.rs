//! Where a stopped run is.

use super::{Engine, RunId};
use crate::vm::{Activation, Vm};

const MAX_SITES: usize = 200;

pub struct CallSite {
    pub file: Vec<u8>,
    pub line: Option<u32>,
    pub name: Option<Vec<u8>>,
}

pub struct Report {
    /// From the innermost Lua function to the outermost.
    pub sites: Vec<CallSite>,
    pub traceback: Vec<u8>,
}

impl CallSite {
    fn of(activation: Activation) -> Self {
        let source = activation.closure().and_then(|closure| closure.code().source);
        // Messages shorten a long path, but a tool needs all of it.
        let file = match source.map(|source| source.bytes()) {
            Some([b'@', path @ ..]) if path.len() < 4096 => path.to_vec(),
            _ => activation.short_source(),
        };
        Self { file, line: activation.line(), name: activation.name().map(|it| it.name) }
    }
}

impl Engine {
    /// Leaves out the innermost `level` calls.
    pub fn report(&mut self, run: RunId, level: usize) -> Report {
        let root = self.runs.thread(run);
        let innermost = Vm::innermost(root);
        let outer = (innermost != root).then(|| self.vm.activations(root));
        let calls = self.vm.activations(innermost).skip(level).chain(outer.into_iter().flatten());
        let calls = calls.skip_while(|call| call.closure().is_none());
        let mut sites: Vec<_> = calls.take(MAX_SITES).map(CallSite::of).collect();
        while sites.pop_if(|site| site.file == b"[C]").is_some() {}
        Report { sites, traceback: self.vm.traceback(innermost, level) }
    }
}
