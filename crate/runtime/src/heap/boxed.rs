//! Objects that own Rust data, which has to be traced and dropped.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use super::{Allocated, Gc, Header, Heap, Object, Table, Tag, Value, flag};

pub trait Managed: 'static {
    /// Marks every object that this holds, with `Heap::mark`. Returns the work done, in bytes.
    fn trace(&mut self, heap: &mut Heap) -> usize;

    /// Lets go of objects that this refers to without keeping them, if `Heap::is_dead`.
    fn forget_dead(&mut self) {}

    /// What has been charged for this object outside the heap; refunded when it is dropped.
    fn charged(&self) -> usize;
}

#[repr(C)]
pub struct Boxed<T> {
    header: Header,
    erase: fn(Object) -> *mut dyn Managed,
    pub inner: T,
}

pub struct Userdata {
    pub(super) metatable: Option<Table>,
    /// Storing an object here needs `Heap::barrier`.
    pub user_values: Box<[Value]>,
    /// Must hold no Lua objects.
    pub data: Box<dyn Any>,
    size: usize,
}

impl<T> Deref for Boxed<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.inner
    }
}

impl<T> DerefMut for Boxed<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.inner
    }
}

impl Userdata {
    pub fn has_metatable(&self) -> bool {
        self.metatable.is_some()
    }
}

impl Managed for Userdata {
    fn trace(&mut self, heap: &mut Heap) -> usize {
        heap.mark(self.metatable.into());
        heap.mark_all(&self.user_values);
        size_of::<Self>()
    }

    fn charged(&self) -> usize {
        self.size
    }
}

impl Object {
    /// Only for a thread, a userdata or a function's code.
    pub(super) fn managed<'a>(self) -> &'a mut dyn Managed {
        // SAFETY: every `Boxed` starts alike, and `erase` knows the rest.
        unsafe { &mut *(self.cast::<Boxed<()>>().erase)(self) }
    }
}

impl Heap {
    /// Charges for what `inner` says that it has taken.
    pub fn boxed<T: Managed>(&mut self, tag: Tag, inner: T) -> Allocated<Gc<Boxed<T>>> {
        // SAFETY: it is stored only in a `Boxed<T>`.
        let erase = |object: Object| unsafe {
            &raw mut (*object.cast::<Boxed<T>>().as_ptr()).inner as *mut dyn Managed
        };
        let charged = inner.charged();
        self.charge(charged)?;
        let boxed = self
            .allocate_object(tag, size_of::<Boxed<T>>(), |header, _| Boxed { header, erase, inner })
            .inspect_err(|_| self.refund(charged))?;
        self.collector.boxed.push(boxed.object());
        Ok(boxed)
    }

    pub fn userdata<T: Any>(
        &mut self,
        data: T,
        user_values: usize,
    ) -> Allocated<Gc<Boxed<Userdata>>> {
        let size = size_of::<T>() + user_values * size_of::<Value>();
        let user_values = vec![Value::NIL; user_values].into();
        self.boxed(
            Tag::Userdata,
            Userdata { metatable: None, user_values, data: Box::new(data), size },
        )
    }

    /// Counts more memory as a userdata's own, until it dies.
    pub fn charge_userdata(
        &mut self,
        mut userdata: Gc<Boxed<Userdata>>,
        size: usize,
    ) -> Allocated<()> {
        self.charge(size)?;
        userdata.size += size;
        Ok(())
    }

    /// Has the next collection call `forget_dead` on a boxed object, even if it is old.
    pub fn note_weak_references(&mut self, mut holder: Object) {
        if !holder.has(flag::HOLDS_WEAKLY) {
            holder.flags |= flag::HOLDS_WEAKLY;
            self.collector.weak_holders.push(holder);
        }
    }

    pub(super) fn sweep_boxed(&mut self, everything: bool) {
        for mut holder in self.collector.weak_holders.drain(..) {
            holder.flags &= !flag::HOLDS_WEAKLY;
            holder.managed().forget_dead();
        }
        let mut boxed = std::mem::take(&mut self.collector.boxed);
        let start = if everything { 0 } else { self.collector.old_boxed };
        for dead in boxed.extract_if(start.., |object| Self::is_dead(*object)) {
            self.drop_boxed(dead);
        }
        if everything {
            boxed.iter().for_each(|object| object.managed().forget_dead());
        }
        self.collector.old_boxed = boxed.len();
        self.collector.boxed = boxed;
    }

    pub(super) fn drop_all_boxed(&mut self) {
        while let Some(object) = self.collector.boxed.pop() {
            self.drop_boxed(object);
        }
    }

    fn drop_boxed(&mut self, object: Object) {
        self.refund(object.managed().charged());
        // SAFETY: the object is off the list and unreachable, so this happens once.
        unsafe { std::ptr::drop_in_place(object.managed()) };
    }
}
