//! Files that JavaScript keeps.

use std::io::SeekFrom;

use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::services::{Services, exit};
use crate::vm::{Errno, Exit, File, FileSystem, OpenMode};

#[wasm_bindgen]
extern "C" {
    pub type OpenFile;

    #[wasm_bindgen(method, catch)]
    fn read(this: &OpenFile, position: f64, len: usize) -> Result<Vec<u8>, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn write(this: &OpenFile, position: f64, bytes: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn size(this: &OpenFile) -> Result<f64, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn close(this: &OpenFile) -> Result<Option<i32>, JsValue>;
}

/// The other side throws an error's code.
pub fn errno(code: JsValue) -> Errno {
    Errno::from_name(&code.as_string().unwrap_or_default())
}

impl FileSystem for Services {
    fn open(&mut self, path: &[u8], mode: OpenMode, _: usize) -> Result<Box<dyn File>, Errno> {
        let flags = match mode {
            OpenMode { exclusive: true, .. } => "wx+",
            OpenMode { append: true, .. } => "a+",
            OpenMode { create: true, .. } => "w+",
            _ => "r+",
        };
        let flags =
            if mode.read && mode.write { flags } else { flags.strip_suffix('+').unwrap_or(flags) };
        Ok(JsFile::boxed(Services::open(self, path, flags).map_err(errno)?, mode.append))
    }

    fn remove(&mut self, path: &[u8]) -> Result<(), Errno> {
        Services::remove(self, path).map_err(errno)
    }

    fn rename(&mut self, from: &[u8], to: &[u8]) -> Result<(), Errno> {
        Services::rename(self, from, to).map_err(errno)
    }

    fn temporary_folder(&mut self) -> Vec<u8> {
        Services::temporary_folder(self)
    }
}

pub struct JsFile {
    file: OpenFile,
    position: u64,
    appends: bool,
    is_closed: bool,
}

impl JsFile {
    pub fn boxed(file: OpenFile, appends: bool) -> Box<dyn File> {
        Box::new(Self { file, position: 0, appends, is_closed: false })
    }

    fn size(&self) -> Result<u64, Errno> {
        Ok(self.file.size().map_err(errno)? as u64)
    }
}

impl File for JsFile {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Errno> {
        let bytes = self.file.read(self.position as f64, buffer.len()).map_err(errno)?;
        buffer.get_mut(..bytes.len()).ok_or(Errno::EIO)?.copy_from_slice(&bytes);
        self.position += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn write(&mut self, bytes: &[u8], _: usize) -> Result<(), Errno> {
        if self.appends {
            self.position = self.size().unwrap_or(self.position);
        }
        self.file.write(self.position as f64, bytes).map_err(errno)?;
        self.position += bytes.len() as u64;
        Ok(())
    }

    fn seek(&mut self, target: SeekFrom) -> Result<u64, Errno> {
        // A pipe has no size, which is how it refuses to seek.
        let size = self.size()?;
        let position = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => size.checked_add_signed(offset),
        };
        self.position = position.filter(|&it| it < 1 << 53).ok_or(Errno::EINVAL)?;
        Ok(self.position)
    }

    fn close(&mut self) -> Result<Option<Exit>, Errno> {
        if std::mem::replace(&mut self.is_closed, true) {
            return Ok(None);
        }
        Ok(self.file.close().map_err(errno)?.map(exit))
    }
}

impl Drop for JsFile {
    fn drop(&mut self) {
        _ = self.close();
    }
}
