//! An open file with its buffers, as C's `FILE` is.

use std::io::SeekFrom;

use crate::vm::{Errno, Exit, File, OpenMode, Vm};

pub const BLOCK: usize = 4096;

pub enum Device {
    Stdin,
    Stdout,
    Stderr,
    File(Box<dyn File>),
    Closed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Buffering {
    No,
    Line,
    Full,
}

/// At most one of the two buffers has anything in it.
pub struct Stream {
    pub device: Device,
    pub buffering: Buffering,
    mode: OpenMode,
    input: Vec<u8>,
    consumed: usize,
    output: Vec<u8>,
}

impl Stream {
    pub fn new(device: Device, mode: OpenMode) -> Self {
        let is_buffered = matches!(&device, Device::File(file) if file.needs_buffer());
        let buffering = if is_buffered { Buffering::Full } else { Buffering::No };
        Self { device, buffering, mode, input: Vec::new(), consumed: 0, output: Vec::new() }
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.device, Device::Closed)
    }

    /// What has been read ahead.
    #[inline]
    pub fn available(&self) -> &[u8] {
        &self.input[self.consumed..]
    }

    #[inline]
    pub fn consume(&mut self, count: usize) {
        self.consumed += count;
    }

    /// Adds to what is available.
    pub fn supply(&mut self, bytes: &[u8]) {
        self.input.drain(..std::mem::take(&mut self.consumed));
        self.input.extend(bytes);
    }

    /// Reads ahead in a file.
    pub fn fill(&mut self, room: usize) -> Result<(), Errno> {
        self.write_out(room)?;
        let (Device::File(file), true) = (&mut self.device, self.mode.read) else {
            return Err(Errno::EBADF);
        };
        let mut block = [0; BLOCK];
        let count = file.read(&mut block)?;
        self.supply(&block[..count.min(BLOCK)]);
        Ok(())
    }

    pub fn write(&mut self, vm: &mut Vm, bytes: &[u8]) -> Result<(), Errno> {
        match self.device {
            Device::Stdout => vm.write_stdout(bytes),
            Device::Stderr => vm.write_stderr(bytes),
            _ if bytes.is_empty() => {}
            _ if self.mode.write => return self.write_file(bytes, vm.memory_left()),
            _ => return Err(Errno::EBADF),
        }
        Ok(())
    }

    fn write_file(&mut self, bytes: &[u8], room: usize) -> Result<(), Errno> {
        if !self.available().is_empty() {
            self.seek(SeekFrom::Current(0), room)?;
        }
        let due = match self.buffering {
            Buffering::Full if self.output.len() + bytes.len() <= BLOCK => 0,
            Buffering::Line if self.output.len() + bytes.len() <= BLOCK => {
                bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1)
            }
            _ => bytes.len(),
        };
        if due > 0 {
            let held = self.output.len();
            self.write_out(room)?;
            self.file()?.write(&bytes[..due], room.saturating_sub(held))?;
        }
        self.output.extend(&bytes[due..]);
        Ok(())
    }

    fn file(&mut self) -> Result<&mut dyn File, Errno> {
        if let Device::File(file) = &mut self.device { Ok(&mut **file) } else { Err(Errno::ESPIPE) }
    }

    /// As in C, output that could not be written is dropped.
    pub fn write_out(&mut self, room: usize) -> Result<(), Errno> {
        let (Device::File(file), false) = (&mut self.device, self.output.is_empty()) else {
            return Ok(());
        };
        let result = file.write(&self.output, room);
        self.output.clear();
        result
    }

    pub fn seek(&mut self, mut target: SeekFrom, room: usize) -> Result<u64, Errno> {
        self.write_out(room)?;
        if let SeekFrom::Current(offset) = &mut target {
            *offset = offset.saturating_sub(self.available().len() as i64);
        }
        let position = self.file()?.seek(target)?;
        self.consumed = self.input.len();
        Ok(position)
    }

    pub fn close(&mut self, room: usize) -> Result<Option<Exit>, Errno> {
        let written = self.write_out(room);
        let closed = self.file()?.close();
        *self = Self::new(Device::Closed, OpenMode::default());
        written.and(closed)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // The userdata was charged for the buffer, so there is room for that much.
        _ = self.write_out(BLOCK);
    }
}
