//! The real files, environment and shell.

use std::ffi::OsStr;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Stdout, Write};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Instant, UNIX_EPOCH};
use std::{env, fs};

use lunette::vm::{Errno, Exit, File, FileSystem, Host, OpenMode, Shell};

pub struct Machine {
    start: Instant,
    stdout: BufWriter<Stdout>,
}

impl Default for Machine {
    fn default() -> Self {
        Self { start: Instant::now(), stdout: BufWriter::new(io::stdout()) }
    }
}

fn errno(error: io::Error) -> Errno {
    error.raw_os_error().map_or(Errno::EIO, Errno)
}

impl Host for Machine {
    fn write_stdout(&mut self, bytes: &[u8]) {
        _ = self.stdout.write_all(bytes);
    }

    fn write_stderr(&mut self, bytes: &[u8]) {
        self.flush_stdout();
        _ = io::stderr().write_all(bytes);
    }

    fn flush_stdout(&mut self) {
        _ = self.stdout.flush();
    }

    fn entropy(&mut self) -> u64 {
        RandomState::new().hash_one(())
    }

    fn time(&mut self) -> i64 {
        UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64
    }

    fn clock(&mut self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    fn environment_variable(&mut self, name: &[u8]) -> Option<Vec<u8>> {
        env::var_os(OsStr::from_bytes(name)).map(OsStringExt::into_vec)
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        self
    }

    fn shell(&mut self) -> Option<&mut dyn Shell> {
        Some(self)
    }
}

impl FileSystem for Machine {
    fn open(&mut self, path: &[u8], mode: OpenMode, _: usize) -> Result<Box<dyn File>, Errno> {
        let mut options = fs::OpenOptions::new();
        options.read(mode.read).write(mode.write).append(mode.append);
        options.create(mode.create).truncate(mode.truncate).create_new(mode.exclusive);
        let file = options.open(OsStr::from_bytes(path)).map_err(errno)?;
        Ok(Box::new(Descriptor { file: Some(file), child: None }))
    }

    fn remove(&mut self, path: &[u8]) -> Result<(), Errno> {
        let path = OsStr::from_bytes(path);
        match fs::remove_file(path).map_err(errno) {
            Err(Errno::EISDIR) => fs::remove_dir(path).map_err(errno),
            result => result,
        }
    }

    fn rename(&mut self, from: &[u8], to: &[u8]) -> Result<(), Errno> {
        fs::rename(OsStr::from_bytes(from), OsStr::from_bytes(to)).map_err(errno)
    }
}

fn shell(command: &[u8]) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.arg("-c").arg(OsStr::from_bytes(command));
    shell
}

fn exit(status: ExitStatus) -> Exit {
    status.signal().map_or(Exit::Status(status.code().unwrap_or(0)), Exit::Signal)
}

impl Shell for Machine {
    fn execute(&mut self, command: &[u8]) -> Result<Exit, Errno> {
        shell(command).status().map(exit).map_err(errno)
    }

    fn open(&mut self, command: &[u8], for_writing: bool) -> Result<Box<dyn File>, Errno> {
        let mut shell = shell(command);
        let pipe = Stdio::piped();
        let shell = if for_writing { shell.stdin(pipe) } else { shell.stdout(pipe) };
        let mut child = shell.spawn().map_err(errno)?;
        let end = child.stdin.take().map(OwnedFd::from).or(child.stdout.take().map(OwnedFd::from));
        Ok(Box::new(Descriptor { file: end.map(fs::File::from), child: Some(child) }))
    }
}

/// A file, or a pipe to a child.
struct Descriptor {
    file: Option<fs::File>,
    child: Option<Child>,
}

impl Descriptor {
    fn file(&self) -> Result<&fs::File, Errno> {
        self.file.as_ref().ok_or(Errno::EBADF)
    }
}

impl File for Descriptor {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Errno> {
        self.file()?.read(buffer).map_err(errno)
    }

    fn write(&mut self, bytes: &[u8], _: usize) -> Result<(), Errno> {
        self.file()?.write_all(bytes).map_err(errno)
    }

    fn seek(&mut self, target: SeekFrom) -> Result<u64, Errno> {
        self.file()?.seek(target).map_err(errno)
    }

    fn close(&mut self) -> Result<Option<Exit>, Errno> {
        self.file = None;
        self.child.take().map(|mut child| child.wait().map(exit).map_err(errno)).transpose()
    }
}
