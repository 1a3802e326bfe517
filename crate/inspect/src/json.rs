//! Writes JSON. Strings are bytes, which the reader decodes as UTF-8.

use std::io::Write;

#[derive(Default)]
pub struct Json {
    bytes: Vec<u8>,
    /// Writing does nothing meanwhile.
    pub is_muted: bool,
}

impl Json {
    /// Everything written so far, as an array.
    pub fn take(&mut self) -> Vec<u8> {
        [b"[", &std::mem::take(&mut self.bytes)[..], b"]"].concat()
    }

    #[inline(never)]
    fn token(&mut self, token: &str) -> &mut Self {
        if !self.is_muted {
            if !matches!(self.bytes.last(), None | Some(b'[' | b'{' | b':')) {
                self.bytes.push(b',');
            }
            self.bytes.extend(token.as_bytes());
        }
        self
    }

    #[inline(never)]
    fn append(&mut self, text: &str) -> &mut Self {
        if !self.is_muted {
            self.bytes.extend(text.as_bytes());
        }
        self
    }

    pub fn object(&mut self) -> &mut Self {
        self.token("{")
    }

    pub fn end_object(&mut self) -> &mut Self {
        self.append("}")
    }

    pub fn array(&mut self) -> &mut Self {
        self.token("[")
    }

    pub fn end_array(&mut self) -> &mut Self {
        self.append("]")
    }

    /// Adds to the object that was just ended.
    pub fn reopen(&mut self) -> &mut Self {
        if !self.is_muted {
            self.bytes.pop();
        }
        self
    }

    #[inline(never)]
    pub fn key(&mut self, key: &str) -> &mut Self {
        if self.is_muted { self } else { self.token("\"").append(key).append("\":") }
    }

    #[inline(never)]
    pub fn item(&mut self, number: usize) -> &mut Self {
        if !self.is_muted {
            _ = write!(self.token("").bytes, "{number}");
        }
        self
    }

    #[inline(never)]
    pub fn string(&mut self, text: &[u8]) -> &mut Self {
        if self.is_muted {
            return self;
        }
        self.token("\"");
        for &byte in text {
            match byte {
                b'"' | b'\\' | ..b' ' => _ = write!(self.bytes, "\\u{byte:04x}"),
                _ => self.bytes.push(byte),
            }
        }
        self.append("\"")
    }

    pub fn number(&mut self, key: &str, number: usize) -> &mut Self {
        self.key(key).item(number)
    }

    #[inline(never)]
    pub fn text(&mut self, key: &str, text: &[u8]) -> &mut Self {
        self.key(key).string(text)
    }

    pub fn word(&mut self, key: &str, word: &str) -> &mut Self {
        self.text(key, word.as_bytes())
    }

    #[inline(never)]
    pub fn flag(&mut self, key: &str, flag: bool) -> &mut Self {
        self.key(key).token(if flag { "true" } else { "false" })
    }
}
