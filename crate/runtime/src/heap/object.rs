//! Pointers to collected objects, and the header that each begins with.

use std::marker::PhantomPinned;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use super::Tag;

/// The bits of [`Header::flags`].
pub mod flag {
    /// The collector has traversed the object, so storing an object in it needs `Heap::barrier`.
    pub const TRAVERSED: u8 = 1;
    /// Compiled code assumes something about the object.
    pub const WATCHED: u8 = 2;
    /// Allocated on its own, not in a page.
    pub const LARGE: u8 = 4;
    /// Has a finalizer that is yet to run.
    pub const FINALIZABLE: u8 = 8;
    /// Is on the list of objects with new weak references.
    pub const HOLDS_WEAKLY: u8 = 16;
    /// A string that some code uses as the name of a field.
    pub const NAME: u8 = 32;
    /// Its finalizer is one for `Heap::drop_transient_finalizers`.
    pub const TRANSIENT: u8 = 64;
    /// The host made this table as a list, and takes it for one even when it is empty.
    pub const LIST: u8 = 128;
}

#[repr(C)]
pub struct Header {
    pub tag: Tag,
    pub flags: u8,
    /// Each kind of object has its own use for these two.
    pub first: u8,
    pub second: u8,
    /// Objects are shared, so a `&mut` to one must not be taken as unique.
    _aliased: PhantomPinned,
}

impl Header {
    #[inline]
    pub const fn new(tag: Tag, flags: u8) -> Self {
        Self { tag, flags, first: 0, second: 0, _aliased: PhantomPinned }
    }

    #[inline]
    pub fn has(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }
}

/// A pointer to an object whose type `T` begins with a [`Header`].
#[repr(transparent)]
pub struct Gc<T>(NonNull<T>);

/// An object of any kind.
pub type Object = Gc<Header>;

impl<T> Gc<T> {
    /// # Safety
    /// `pointer` is a live object of type `T`.
    #[inline]
    pub unsafe fn from_raw(pointer: *mut T) -> Self {
        Self(unsafe { NonNull::new_unchecked(pointer) })
    }

    #[inline]
    pub fn as_ptr(self) -> *mut T {
        self.0.as_ptr()
    }

    #[inline]
    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    #[inline]
    pub fn object(self) -> Object {
        Gc(self.0.cast())
    }

    /// # Safety
    /// The object is a `U`.
    #[inline]
    pub unsafe fn cast<U>(self) -> Gc<U> {
        Gc(self.0.cast())
    }

    /// Where the items that follow a `T` in the same allocation begin.
    #[inline]
    pub(super) fn trailing<U>(self) -> *mut U {
        self.0.as_ptr().wrapping_add(1).cast()
    }
}

impl<T> Clone for Gc<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Gc<T> {}

impl<T> PartialEq for Gc<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Gc<T> {}

impl<T> std::fmt::Debug for Gc<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<T> Deref for Gc<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: pointers are kept past a safe point only to objects that Lua can reach.
        unsafe { self.0.as_ref() }
    }
}

impl<T> DerefMut for Gc<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as for `deref`; a state belongs to one thread.
        unsafe { self.0.as_mut() }
    }
}
