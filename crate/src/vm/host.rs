//! What a state needs from the world outside it.

use super::Vm;

pub trait Host: std::any::Any {
    fn write_stdout(&mut self, bytes: &[u8]);
    fn write_stderr(&mut self, bytes: &[u8]);
}

#[derive(Default)]
pub(super) struct Warnings {
    are_on: bool,
}

impl Vm {
    pub fn set_warnings(&mut self, are_on: bool) {
        self.warnings.are_on = are_on;
    }

    pub fn warn(&mut self, message: &[u8]) {
        if self.warnings.are_on {
            self.host.write_stderr(&[b"Lua warning: ", message, b"\n"].concat());
        }
    }
}
