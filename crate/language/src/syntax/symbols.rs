//! Each distinct name or string in a source, stored once.

use std::rc::Rc;

use rustc_hash::FxHashMap;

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
}

impl Symbols {
    pub(super) fn with_capacity(count: usize) -> Self {
        let mut symbols = Self { texts: Vec::with_capacity(count), by_text: FxHashMap::default() };
        symbols.by_text.reserve(count);
        symbols.intern(b"_ENV");
        symbols
    }

    pub(super) fn intern(&mut self, text: &[u8]) -> Symbol {
        if let Some(&symbol) = self.by_text.get(text) {
            return symbol;
        }
        let symbol = Symbol(self.texts.len() as u32);
        let text: Rc<[u8]> = text.into();
        self.texts.push(text.clone());
        self.by_text.insert(text, symbol);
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
