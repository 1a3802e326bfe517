//! To-be-closed variables. A function that has any is never inlined.

use super::calls::CallSite;
use super::emitter::Emitter;
use super::module::helper;
use super::state::Types;
use crate::Version;
use crate::vm::{After, ExitReason, Link, Linkage};

impl Emitter<'_> {
    pub fn mark_to_close(&mut self, slot: usize) {
        self.flush(slot);
        self.push_vm();
        self.push_address(slot);
        self.call(helper!(mark_to_close(_, _)));
        self.exit_unless();
    }

    /// Closes the innermost variable from slot `first` up, and leaves any more to the interpreter.
    pub fn close_variables(&mut self, first: usize) {
        let has_marks = self.scope().analysis.has_closing_variables;
        if has_marks && self.state.open.is_none() {
            let done = self.open_label(None);
            self.push_has_variables(first);
            self.out().i32_eqz();
            self.branch(done, true);
            self.call_close_handler();
            self.close_label();
        }
        // Without marks, only a loop that was taken over from the interpreter can have any.
        if has_marks || (self.request.start.is_some() && self.scope().linkage.is_none()) {
            self.push_has_variables(first);
            self.exit_for(ExitReason::Planned);
        }
    }

    fn push_has_variables(&mut self, first: usize) {
        self.push_word_at(&raw const self.vm.cursor.closing);
        self.push_address(first).i32_ge_u();
    }

    fn call_close_handler(&mut self) {
        let origin = self.free_slot();
        let end = origin + if self.vm.version() == Version::Lua54 { 3 } else { 2 };
        self.reach(origin + 3);
        self.push_vm();
        self.push_address(origin);
        self.call(helper!(begin_closing(_, _)));
        self.exit_unless();
        (origin..end).for_each(|slot| self.write_stored(slot, Types::ANY));
        let linkage = Linkage { link: Link::new(0, After::Repeat), results: origin as u16 };
        self.call_out(CallSite { origin, end: Some(end), linkage, is_tail: false, is_own: false });
    }
}
