//! Which Lua a state speaks.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Lua54,
    #[default]
    Lua55,
}

impl Version {
    /// The number as `_VERSION` and search paths spell it.
    pub const fn number(self) -> &'static str {
        match self {
            Self::Lua54 => "5.4",
            Self::Lua55 => "5.5",
        }
    }
}
