//! Shapes: the string keys that many tables share, in order.
//!
//! Shapes live as long as the state, so caches may refer to them freely. Their number is bounded;
//! a table that needs one more becomes a dictionary.

use std::mem::offset_of;
use std::ptr::NonNull;

use rustc_hash::FxHashMap;

use super::{Heap, Str, flag};

pub const MAX_KEYS: usize = 48;
const MAX_SHAPES: usize = 1 << 14;
/// Computed keys are often data, so they may not use up the shapes that constant ones need. Those
/// that code also uses as names, as when an object is copied, have an allowance of their own.
const MAX_COMPUTED_SHAPES: [usize; 2] = [1 << 9, 1 << 11];
/// Past this many, a computed key gets a shape only if the last table to go further had it too.
const MAX_COMPUTED_KEYS: usize = 12;
const MAX_COMPUTED_BRANCHES: [u8; 2] = [24, 64];
const BUCKETS: usize = 128;

pub struct Shape {
    /// The `layout` of the tables that have this shape.
    pub id: u32,
    /// The id of the shape that lacks only the last key.
    pub parent: u32,
    pub len: u8,
    pub events: u8,
    /// How many keys the tables that passed through this shape have come to, at most.
    pub likely_len: u8,
    /// Whether its last key was first added as data, and not by name.
    pub is_computed: bool,
    computed_branches: [u8; 2],
    /// The id of the child that was last asked for, or 0.
    usual_child: u32,
    /// The hash of the last computed key that made a table of this shape a dictionary.
    refused: u32,
    /// For each hash, one more than the place of its key; 0 if there is none.
    buckets: [u8; BUCKETS],
    pub keys: [Option<Str>; MAX_KEYS],
}

pub struct Shapes {
    all: Vec<NonNull<Shape>>,
    transitions: FxHashMap<(u32, usize), u32>,
    computed: [usize; 2],
    /// Dictionaries take their layouts from above the shapes' ids.
    next_dictionary_layout: u32,
}

impl Shape {
    /// For compiled code: where a shape has the first bucket of a key, and where its keys.
    pub fn offsets_for(key: Str) -> (usize, usize) {
        (offset_of!(Self, buckets) + key.hash as usize % BUCKETS, offset_of!(Self, keys))
    }

    #[inline]
    pub fn find(&self, key: Str) -> Option<usize> {
        let mut bucket = key.hash as usize;
        loop {
            let index = usize::from(self.buckets[bucket % BUCKETS]).checked_sub(1)?;
            // SAFETY: buckets hold only the places of keys.
            if unsafe { *self.keys.get_unchecked(index) } == Some(key) {
                return Some(index);
            }
            bucket = bucket.wrapping_add(1);
        }
    }

    #[inline]
    pub fn last_key(&self) -> Option<Str> {
        *self.keys.get(usize::from(self.len).wrapping_sub(1))?
    }

    fn with_key(&self, key: Str, id: u32, is_computed: bool) -> Self {
        let len = self.len + 1;
        let events = self.events | key.event_bit();
        let mut child = Self {
            id,
            parent: self.id,
            len,
            events,
            likely_len: len,
            is_computed,
            computed_branches: [0; 2],
            usual_child: 0,
            refused: 0,
            ..*self
        };
        child.keys[usize::from(self.len)] = Some(key);
        let mut bucket = key.hash as usize % BUCKETS;
        while child.buckets[bucket] != 0 {
            bucket = (bucket + 1) % BUCKETS;
        }
        child.buckets[bucket] = len;
        child
    }
}

impl Shapes {
    pub fn new() -> Self {
        let empty = Shape {
            id: 0,
            parent: u32::MAX,
            len: 0,
            events: 0,
            likely_len: 0,
            is_computed: false,
            computed_branches: [0; 2],
            usual_child: 0,
            refused: 0,
            buckets: [0; BUCKETS],
            keys: [None; MAX_KEYS],
        };
        Self {
            all: vec![Box::leak(Box::new(empty)).into()],
            transitions: FxHashMap::default(),
            computed: [0; 2],
            next_dictionary_layout: MAX_SHAPES as u32,
        }
    }

    pub fn new_dictionary_layout(&mut self) -> Option<u32> {
        (self.next_dictionary_layout < super::NO_LAYOUT).then(|| {
            self.next_dictionary_layout += 1;
            self.next_dictionary_layout - 1
        })
    }

    fn get_mut(&mut self, id: u32) -> Option<&mut Shape> {
        // SAFETY: shapes are freed only with the state.
        self.all.get_mut(id as usize).map(|shape| unsafe { shape.as_mut() })
    }
}

impl Drop for Shapes {
    fn drop(&mut self) {
        // SAFETY: each came from `Box::leak`.
        self.all.drain(..).for_each(|shape| drop(unsafe { Box::from_raw(shape.as_ptr()) }));
    }
}

impl Heap {
    /// The shape with this id, unless the layout is a dictionary's. It lives as long as the state.
    #[inline]
    pub fn shape(&self, layout: u32) -> Option<&'static Shape> {
        // SAFETY: shapes are freed only with the state.
        self.shapes.all.get(layout as usize).map(|shape| unsafe { &*shape.as_ptr() })
    }

    #[inline]
    pub fn empty_shape(&self) -> &'static Shape {
        // SAFETY: `Shapes::new` makes it.
        unsafe { self.shape(0).unwrap_unchecked() }
    }

    /// The shape that adds the short string `key` to `parent`, if there is room for it.
    #[inline]
    pub fn next_shape(
        &mut self,
        parent: &Shape,
        key: Str,
        is_computed: bool,
    ) -> Option<&'static Shape> {
        let usual = self.shape(parent.usual_child);
        if usual.is_some_and(|child| child.last_key() == Some(key)) {
            return usual;
        }
        self.other_shape(parent, key, is_computed)
    }

    #[inline(never)]
    fn other_shape(
        &mut self,
        parent: &Shape,
        key: Str,
        is_computed: bool,
    ) -> Option<&'static Shape> {
        if let Some(&id) = self.shapes.transitions.get(&(parent.id, key.address())) {
            self.shapes.get_mut(parent.id)?.usual_child = id;
            return self.shape(id);
        }
        let id = self.shapes.all.len();
        let len = usize::from(parent.len);
        let mut is_new = || {
            let shape = self.shapes.get_mut(parent.id);
            shape.is_none_or(|shape| std::mem::replace(&mut shape.refused, key.hash) != key.hash)
        };
        let allowance = usize::from(key.object().has(flag::NAME));
        let is_data = is_computed
            && (len >= MAX_COMPUTED_KEYS && is_new()
                || parent.computed_branches[allowance] >= MAX_COMPUTED_BRANCHES[allowance]
                || self.shapes.computed[allowance] >= MAX_COMPUTED_SHAPES[allowance]);
        if is_data || len == MAX_KEYS || id == MAX_SHAPES {
            return None;
        }
        self.charge(size_of::<Shape>()).ok()?;
        self.pin(key.object());
        self.shapes
            .all
            .push(Box::leak(Box::new(parent.with_key(key, id as u32, is_computed))).into());
        self.shapes.transitions.insert((parent.id, key.address()), id as u32);
        if is_computed {
            self.shapes.computed[allowance] += 1;
            self.shapes.get_mut(parent.id)?.computed_branches[allowance] += 1;
        } else {
            let mut ancestor = parent.id;
            while let Some(shape) = self.shapes.get_mut(ancestor) {
                shape.likely_len = shape.likely_len.max(len as u8 + 1);
                ancestor = shape.parent;
            }
        }
        self.shape(id as u32)
    }
}
