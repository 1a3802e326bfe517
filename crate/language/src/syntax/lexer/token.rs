//! The words and marks of Lua.

use super::words::padded;
use crate::syntax::Span;
use crate::syntax::ast::Literal;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// The value of a numeral or string, or the text of a name.
    pub value: Literal,
}

impl Token {
    pub const NONE: Self = Self { kind: Kind::Eof, span: (0, 0), value: Literal::Nil };
}

const KEYWORD_PLACES: usize = 64;

/// The factor is one that gives each keyword a place of its own.
#[inline(always)]
const fn keyword_place(word: u64) -> usize {
    (((word ^ word >> 32) as u32).wrapping_mul(0x3a90_2931) >> (32 - KEYWORD_PLACES.ilog2()))
        as usize
}

macro_rules! kinds {
    (keywords { $($keyword:ident $word:literal)* } others { $($other:ident $text:literal)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($keyword,)*
            $($other,)*
        }

        const KEYWORDS: [(u64, Kind); KEYWORD_PLACES] = {
            let mut table = [(0, Kind::Name); _];
            $(
                let place = &mut table[keyword_place(padded($word))];
                assert!(place.0 == 0, "two keywords have one place");
                *place = (padded($word), Kind::$keyword);
            )*
            table
        };

        impl Kind {
            fn text(self) -> &'static [u8] {
                const TEXTS: &[&[u8]] = &[$($word,)* $($text,)*];
                TEXTS[self as usize]
            }
        }
    };
}

kinds! {
    keywords {
        And b"and" Break b"break" Do b"do" Else b"else" Elseif b"elseif" End b"end" False b"false"
        For b"for" Function b"function" Goto b"goto" If b"if" In b"in" Local b"local" Nil b"nil"
        Not b"not" Or b"or" Repeat b"repeat" Return b"return" Then b"then" True b"true"
        Until b"until" While b"while"
    }
    others {
        Plus b"+" Minus b"-" Star b"*" Slash b"/" DoubleSlash b"//" Percent b"%" Caret b"^"
        Hash b"#" Ampersand b"&" Tilde b"~" Bar b"|" ShiftLeft b"<<" ShiftRight b">>"
        Equal b"==" NotEqual b"~=" Less b"<" LessEqual b"<=" Greater b">" GreaterEqual b">="
        Assign b"=" OpenParen b"(" CloseParen b")" OpenBrace b"{" CloseBrace b"}"
        OpenBracket b"[" CloseBracket b"]" Semicolon b";" Colon b":" DoubleColon b"::" Comma b","
        Dot b"." Concat b".." Ellipsis b"..."
        Name b"<name>" Number b"<number>" String b"<string>" Stray b"<symbol>" Eof b"<eof>"
    }
}

impl Kind {
    /// For a word that `short_word` gave.
    #[inline(always)]
    pub(super) fn keyword(word: u64) -> Option<Self> {
        let (text, kind) = KEYWORDS[keyword_place(word)];
        (text == word).then_some(kind)
    }

    /// How a message asks for this kind of token.
    pub fn describe(self) -> String {
        let text = str::from_utf8(self.text()).unwrap_or_default();
        if matches!(self, Self::Name | Self::Eof) { text.into() } else { format!("'{text}'") }
    }
}
