//! A file system in memory. Folders are not stored: one exists while it has a file in it, and so do
//! the root, the working directory and `/tmp`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::SeekFrom;
use std::rc::Rc;

use crate::heap::deadline;
use crate::vm::{Errno, File, FileSystem, OpenMode};

const MAX_PATH: usize = 4095;
/// What a file costs besides its bytes and its path.
const OVERHEAD: usize = 128;

/// Clones share their files, so a host can keep one. Its own methods take paths from the root.
#[derive(Clone, Default)]
pub struct MemoryFiles {
    tree: Rc<RefCell<Tree>>,
    held: Rc<Cell<usize>>,
}

/// Paths are kept without the first slash, so the root is empty.
#[derive(Default)]
struct Tree {
    files: BTreeMap<Vec<u8>, Rc<RefCell<Contents>>>,
    working_directory: Vec<u8>,
}

struct Contents {
    bytes: Vec<u8>,
    library: Option<u32>,
    held: Rc<Cell<usize>>,
}

impl Contents {
    fn replace(&mut self, bytes: Vec<u8>) {
        self.held.set(self.held.get() - self.bytes.capacity() + bytes.capacity());
        (self.bytes, self.library) = (bytes, None);
    }

    fn grow_to(&mut self, len: usize, room: usize) -> Result<(), Errno> {
        let capacity = self.bytes.capacity();
        if len > capacity {
            let spare = room.checked_sub(len - capacity).ok_or(Errno::ENOMEM)?;
            let wanted = len.saturating_add((capacity / 2).min(spare / 2));
            deadline::reserve(&mut self.bytes, wanted).map_err(|_| Errno::ENOMEM)?;
            self.held.set(self.held.get() + self.bytes.capacity() - capacity);
        }
        let gap = len.saturating_sub(self.bytes.len());
        deadline::pad(&mut self.bytes, gap).map_err(|_| Errno::ENOMEM)
    }
}

impl Drop for Contents {
    fn drop(&mut self) {
        self.replace(Vec::new());
    }
}

fn join(folder: &[u8], path: &[u8]) -> Vec<u8> {
    let start = if path.starts_with(b"/") { &[] } else { folder };
    let mut parts = Vec::new();
    for part in [start, path].into_iter().flat_map(|it| it.split(|&byte| byte == b'/')) {
        match part {
            b"" | b"." => {}
            b".." => _ = parts.pop(),
            name => parts.push(name),
        }
    }
    parts.join(&b'/')
}

fn parent(path: &[u8]) -> &[u8] {
    &path[..path.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
}

impl Tree {
    fn resolve(&self, path: &[u8]) -> Result<Vec<u8>, Errno> {
        match path.len() {
            0 => Err(Errno::ENOENT),
            1..=MAX_PATH => Ok(join(&self.working_directory, path)),
            _ => Err(Errno::ENAMETOOLONG),
        }
    }

    fn is_folder(&self, path: &[u8]) -> bool {
        let prefix = [path, b"/"].concat();
        let mut from_prefix = self.files.range(prefix.clone()..);
        matches!(path, b"" | b"tmp")
            || path == self.working_directory
            || self.working_directory.starts_with(&prefix)
            || from_prefix.next().is_some_and(|(first, _)| first.starts_with(&prefix))
    }

    /// Why there is no file at a path.
    fn absence(&self, path: &[u8]) -> Errno {
        if self.files.contains_key(parent(path)) { Errno::ENOTDIR } else { Errno::ENOENT }
    }

    fn check_place(&self, path: &[u8]) -> Result<(), Errno> {
        if self.is_folder(path) {
            return Err(Errno::EISDIR);
        }
        if self.is_folder(parent(path)) { Ok(()) } else { Err(self.absence(path)) }
    }
}

impl MemoryFiles {
    pub fn read(&self, path: &[u8]) -> Option<Vec<u8>> {
        Some(self.tree.borrow().files.get(&join(b"", path))?.borrow().bytes.clone())
    }

    /// 0 if there is no such file.
    pub fn size(&self, path: &[u8]) -> usize {
        self.tree.borrow().files.get(&join(b"", path)).map_or(0, |file| file.borrow().bytes.len())
    }

    /// Makes the folders too. Follow it, and the other changes, with `Vm::charge_for_files`.
    pub fn write(&self, path: &[u8], bytes: Vec<u8>) {
        self.create(join(b"", path)).borrow_mut().replace(bytes);
    }

    /// Adds a file that stands for a C library: see `request::NATIVE_SYMBOL`.
    pub fn write_library(&self, path: &[u8], number: u32) {
        self.create(join(b"", path)).borrow_mut().library = Some(number);
    }

    /// Says whether there was such a file.
    pub fn delete(&self, path: &[u8]) -> bool {
        self.take(&join(b"", path)).is_some()
    }

    /// Every file's path, in order and without the first slash.
    pub fn list(&self) -> Vec<Vec<u8>> {
        self.tree.borrow().files.keys().cloned().collect()
    }

    pub fn set_working_directory(&self, path: &[u8]) {
        self.tree.borrow_mut().working_directory = join(b"", path);
    }

    fn create(&self, path: Vec<u8>) -> Rc<RefCell<Contents>> {
        let contents = Contents { bytes: Vec::new(), library: None, held: self.held.clone() };
        let contents = Rc::new(RefCell::new(contents));
        self.put(path, contents.clone());
        contents
    }

    fn put(&self, path: Vec<u8>, contents: Rc<RefCell<Contents>>) {
        self.take(&path);
        self.held.set(self.held.get() + OVERHEAD + path.len());
        self.tree.borrow_mut().files.insert(path, contents);
    }

    fn take(&self, path: &[u8]) -> Option<Rc<RefCell<Contents>>> {
        let contents = self.tree.borrow_mut().files.remove(path)?;
        self.held.set(self.held.get() - OVERHEAD - path.len());
        Some(contents)
    }
}

impl FileSystem for MemoryFiles {
    fn open(&mut self, path: &[u8], mode: OpenMode, room: usize) -> Result<Box<dyn File>, Errno> {
        let tree = self.tree.borrow();
        let path = tree.resolve(path)?;
        let contents = match tree.files.get(&path) {
            Some(_) if mode.exclusive => return Err(Errno::EEXIST),
            Some(contents) => contents.clone(),
            None if path == b"dev/null" => return Ok(Box::new(Empty::Null)),
            None if path == b"dev/full" => return Ok(Box::new(Empty::Full)),
            None if tree.is_folder(&path) && mode.write => return Err(Errno::EISDIR),
            None if tree.is_folder(&path) => return Ok(Box::new(Empty::Folder)),
            None if !mode.create => return Err(tree.absence(&path)),
            None if room < OVERHEAD + path.len() => return Err(Errno::ENOMEM),
            None => {
                tree.check_place(&path)?;
                drop(tree);
                self.create(path)
            }
        };
        if mode.truncate {
            contents.borrow_mut().replace(Vec::new());
        }
        Ok(Box::new(MemoryFile { contents, position: 0, appends: mode.append }))
    }

    fn remove(&mut self, path: &[u8]) -> Result<(), Errno> {
        let path = self.tree.borrow().resolve(path)?;
        self.take(&path).map(drop).ok_or_else(|| {
            let tree = self.tree.borrow();
            if tree.is_folder(&path) { Errno::ENOTEMPTY } else { tree.absence(&path) }
        })
    }

    fn rename(&mut self, from: &[u8], to: &[u8]) -> Result<(), Errno> {
        let tree = self.tree.borrow();
        let (from, to) = (tree.resolve(from)?, tree.resolve(to)?);
        let contents = match tree.files.get(&from) {
            Some(contents) => contents.clone(),
            None if tree.is_folder(&from) => return Err(Errno::EPERM),
            None => return Err(tree.absence(&from)),
        };
        tree.check_place(&to)?;
        drop(tree);
        self.take(&from);
        self.put(to, contents);
        Ok(())
    }

    fn native_library(&mut self, path: &[u8]) -> Option<u32> {
        let tree = self.tree.borrow();
        tree.files.get(&tree.resolve(path).ok()?)?.borrow().library
    }

    fn bytes_held(&self) -> usize {
        self.held.get()
    }
}

struct MemoryFile {
    contents: Rc<RefCell<Contents>>,
    position: u64,
    appends: bool,
}

impl File for MemoryFile {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Errno> {
        let bytes = &self.contents.borrow().bytes;
        let rest = &bytes[self.position.min(bytes.len() as u64) as usize..];
        let count = rest.len().min(buffer.len());
        buffer[..count].copy_from_slice(&rest[..count]);
        self.position += count as u64;
        Ok(count)
    }

    fn write(&mut self, bytes: &[u8], room: usize) -> Result<(), Errno> {
        let mut contents = self.contents.borrow_mut();
        let start = if self.appends { contents.bytes.len() as u64 } else { self.position };
        let end = usize::try_from(start + bytes.len() as u64).map_err(|_| Errno::ENOMEM)?;
        contents.grow_to(end, room)?;
        deadline::copy_slice(bytes, &mut contents.bytes[end - bytes.len()..])
            .map_err(|_| Errno::ENOMEM)?;
        self.position = end as u64;
        Ok(())
    }

    fn seek(&mut self, target: SeekFrom) -> Result<u64, Errno> {
        let position = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => {
                (self.contents.borrow().bytes.len() as u64).checked_add_signed(offset)
            }
        };
        self.position = position.filter(|&it| it <= i64::MAX as u64).ok_or(Errno::EINVAL)?;
        Ok(self.position)
    }

    fn needs_buffer(&self) -> bool {
        false
    }
}

/// What can be opened, but holds no bytes.
#[derive(PartialEq)]
enum Empty {
    Null,
    Full,
    Folder,
}

impl File for Empty {
    fn read(&mut self, _: &mut [u8]) -> Result<usize, Errno> {
        if *self == Self::Folder { Err(Errno::EISDIR) } else { Ok(0) }
    }

    fn write(&mut self, _: &[u8], _: usize) -> Result<(), Errno> {
        if *self == Self::Full { Err(Errno::ENOSPC) } else { Ok(()) }
    }

    fn seek(&mut self, _: SeekFrom) -> Result<u64, Errno> {
        Ok(0)
    }
}
