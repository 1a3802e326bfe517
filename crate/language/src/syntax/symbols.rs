//! Each distinct name or string in a source, stored once.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::MAX_NAME;
use crate::deadline;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

impl Symbol {
    /// Every table of symbols starts with `_ENV`.
    pub const ENV: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub struct Symbols {
    texts: Vec<Rc<[u8]>>,
    by_text: FxHashMap<Rc<[u8]>, Symbol>,
    /// Short names that were met of late, by their bytes as one word, which needs no comparing.
    recent: Box<[(u64, Symbol); RECENT]>,
}

const RECENT: usize = 64;

#[inline(always)]
fn recent_place(word: u64) -> usize {
    (word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT.ilog2())) as usize
}

impl Symbols {
    pub(super) fn with_capacity(count: usize) -> Self {
        let (texts, recent) = (Vec::with_capacity(count), Box::new([(0, Symbol::ENV); _]));
        let mut symbols = Self { texts, by_text: FxHashMap::default(), recent };
        symbols.by_text.reserve(count);
        symbols.intern(b"_ENV");
        symbols
    }

    #[inline(always)]
    pub(super) fn recent(&self, word: u64) -> Option<Symbol> {
        let (text, symbol) = self.recent[recent_place(word)];
        (text == word).then_some(symbol)
    }

    pub(super) fn remember(&mut self, word: u64, symbol: Symbol) {
        self.recent[recent_place(word)] = (word, symbol);
    }

    /// A huge text is not worth looking up. Past the deadline it is lost, as is the whole result.
    pub(super) fn intern(&mut self, text: &[u8]) -> Symbol {
        let is_huge = text.len() > MAX_NAME;
        if !is_huge && let Some(&symbol) = self.by_text.get(text) {
            return symbol;
        }
        let symbol = Symbol(self.texts.len() as u32);
        let text = deadline::share(text).unwrap_or_else(|_| self.texts[0].clone());
        self.texts.push(text.clone());
        if !is_huge {
            self.by_text.insert(text, symbol);
        }
        symbol
    }

    pub fn count(&self) -> usize {
        self.texts.len()
    }

    pub fn bytes(&self, symbol: Symbol) -> &Rc<[u8]> {
        &self.texts[symbol.index()]
    }

    /// The text of an identifier, which is always ASCII.
    pub fn name(&self, symbol: Symbol) -> &str {
        str::from_utf8(self.bytes(symbol)).unwrap_or("?")
    }
}
