//! The `Host` of a state in JavaScript. `web/lib/services.ts` has the other side, which throws only
//! where this catches, and lets no code back into the state.

use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::files::{JsFile, OpenFile, errno};
use crate::stdlib::MemoryFiles;
use crate::vm::{Errno, Exit, File, FileSystem, Host, Shell, TimeZone};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Services;

    #[wasm_bindgen(method)]
    fn write(this: &Services, is_error: bool, bytes: &[u8]);
    #[wasm_bindgen(method, js_name = timeLeft)]
    fn time_left(this: &Services) -> f64;
    #[wasm_bindgen(method)]
    fn entropy(this: &Services) -> f64;
    #[wasm_bindgen(method)]
    fn now(this: &Services) -> f64;
    #[wasm_bindgen(method)]
    fn elapsed(this: &Services) -> f64;
    /// Twice the offset in seconds, plus 1 for daylight saving time.
    #[wasm_bindgen(method)]
    fn zone(this: &Services, time: f64) -> i32;
    /// Names and values in turn, each followed by a zero byte.
    #[wasm_bindgen(method)]
    fn variables(this: &Services) -> Vec<u8>;
    #[wasm_bindgen(method, catch)]
    pub fn open(this: &Services, path: &[u8], mode: &str) -> Result<OpenFile, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub fn remove(this: &Services, path: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    pub fn rename(this: &Services, from: &[u8], to: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_name = temporaryFolder)]
    pub fn temporary_folder(this: &Services) -> Vec<u8>;
    #[wasm_bindgen(method, catch)]
    fn execute(this: &Services, command: &[u8]) -> Result<i32, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn pipe(this: &Services, command: &[u8], for_writing: bool) -> Result<OpenFile, JsValue>;
}

pub struct JsHost {
    pub services: Services,
    /// `None` if JavaScript keeps the files.
    pub memory_files: Option<MemoryFiles>,
    pub has_shell: bool,
    /// Names and values in turn, once one has been asked for.
    pub variables: Option<Vec<Vec<u8>>>,
}

impl Host for JsHost {
    fn write_stdout(&mut self, bytes: &[u8]) {
        self.services.write(false, bytes);
    }

    fn write_stderr(&mut self, bytes: &[u8]) {
        self.services.write(true, bytes);
    }

    fn time_left(&self) -> f64 {
        self.services.time_left()
    }

    fn entropy(&mut self) -> u64 {
        self.services.entropy() as i64 as u64
    }

    fn time(&mut self) -> i64 {
        (self.services.now() / 1000.0).floor() as i64
    }

    fn clock(&mut self) -> f64 {
        self.services.elapsed()
    }

    fn time_zone(&mut self, time: i64) -> TimeZone {
        let zone = self.services.zone(time as f64 * 1000.0);
        TimeZone { offset: zone >> 1, is_daylight_saving: zone & 1 == 1, name: String::new() }
    }

    fn environment_variable(&mut self, name: &[u8]) -> Option<Vec<u8>> {
        let variables = self.variables.get_or_insert_with(|| {
            self.services.variables().split(|&byte| byte == 0).map(Vec::from).collect()
        });
        variables
            .as_chunks()
            .0
            .iter()
            .find(|[known, _]| known == name)
            .map(|[_, value]| value.clone())
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        match &mut self.memory_files {
            Some(files) => files,
            None => &mut self.services,
        }
    }

    fn shell(&mut self) -> Option<&mut dyn Shell> {
        if self.has_shell { Some(&mut self.services) } else { None }
    }
}

/// A negative status is a signal.
pub fn exit(status: i32) -> Exit {
    if status < 0 { Exit::Signal(-status) } else { Exit::Status(status) }
}

impl Shell for Services {
    fn execute(&mut self, command: &[u8]) -> Result<Exit, Errno> {
        Services::execute(self, command).map(exit).map_err(errno)
    }

    fn open(&mut self, command: &[u8], for_writing: bool) -> Result<Box<dyn File>, Errno> {
        Ok(JsFile::boxed(self.pipe(command, for_writing).map_err(errno)?, false))
    }
}
