//! Files as a host offers them: unbuffered, with errors as POSIX has them.

use std::io::SeekFrom;

use super::Exit;

/// A path is whatever the script wrote, up to its first zero byte.
pub trait FileSystem {
    /// `room` is how much the state's memory may grow. Past it the error is `Errno::ENOMEM`.
    fn open(&mut self, path: &[u8], mode: OpenMode, room: usize) -> Result<Box<dyn File>, Errno>;

    /// Removes a file, or an empty folder. Those who have the file open can go on using it.
    fn remove(&mut self, path: &[u8]) -> Result<(), Errno>;

    fn rename(&mut self, from: &[u8], to: &[u8]) -> Result<(), Errno>;

    /// Where `os.tmpname` and `io.tmpfile` make their files.
    fn temporary_folder(&mut self) -> Vec<u8> {
        b"/tmp".into()
    }

    /// The host's own number for a file that stands for a C library.
    fn native_library(&mut self, _path: &[u8]) -> Option<u32> {
        None
    }

    /// How much of the state's memory the files take.
    fn bytes_held(&self) -> usize {
        0
    }
}

/// An open file with a position. Dropping it must close it, if `close` has not.
pub trait File {
    /// Gives the number of bytes read, which is 0 only at the end.
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Errno>;

    /// Writes everything, at the end if it was opened to append. `room` is as for `open`.
    fn write(&mut self, bytes: &[u8], room: usize) -> Result<(), Errno>;

    fn seek(&mut self, target: SeekFrom) -> Result<u64, Errno>;

    /// For a pipe, gives how its command ended.
    fn close(&mut self) -> Result<Option<Exit>, Errno> {
        Ok(None)
    }

    /// Whether small writes are too slow to make one by one.
    fn needs_buffer(&self) -> bool {
        true
    }
}

/// The flags of POSIX's `open`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OpenMode {
    pub read: bool,
    pub write: bool,
    pub append: bool,
    pub create: bool,
    pub truncate: bool,
    /// Fail with `Errno::EEXIST` if the file is there.
    pub exclusive: bool,
}

impl OpenMode {
    /// From the `r`, `w` or `a` that a mode of `fopen` starts with.
    pub const fn from_letter(letter: u8) -> Self {
        let (read, append, truncate) = (letter == b'r', letter == b'a', letter == b'w');
        Self { read, write: !read, append, create: !read, truncate, exclusive: false }
    }
}

/// An error by its number on Linux, whatever the host runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errno(pub i32);

macro_rules! errors {
    ($($name:ident $number:literal $message:literal)*) => {
        impl Errno {
            $(pub const $name: Self = Self($number);)*

            /// From a code such as "ENOENT". An unknown one is `EIO`.
            pub fn from_name(name: &str) -> Self {
                const NAMES: &[(&str, i32)] = &[$((stringify!($name), $number)),*];
                NAMES.iter().find(|known| known.0 == name).map_or(Self::EIO, |known| Self(known.1))
            }

            pub fn message(self) -> &'static str {
                match self.0 {
                    $($number => $message,)*
                    _ => "Unknown error",
                }
            }
        }
    };
}

errors! {
    EPERM 1 "Operation not permitted"
    ENOENT 2 "No such file or directory"
    EIO 5 "Input/output error"
    EBADF 9 "Bad file descriptor"
    EAGAIN 11 "Resource temporarily unavailable"
    ENOMEM 12 "Cannot allocate memory"
    EACCES 13 "Permission denied"
    EBUSY 16 "Device or resource busy"
    EEXIST 17 "File exists"
    EXDEV 18 "Invalid cross-device link"
    ENOTDIR 20 "Not a directory"
    EISDIR 21 "Is a directory"
    EINVAL 22 "Invalid argument"
    EMFILE 24 "Too many open files"
    EFBIG 27 "File too large"
    ENOSPC 28 "No space left on device"
    ESPIPE 29 "Illegal seek"
    EROFS 30 "Read-only file system"
    EPIPE 32 "Broken pipe"
    ENAMETOOLONG 36 "File name too long"
    ENOSYS 38 "Function not implemented"
    ENOTEMPTY 39 "Directory not empty"
    ELOOP 40 "Too many levels of symbolic links"
}
