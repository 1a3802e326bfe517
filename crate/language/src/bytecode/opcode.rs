//! The instruction set. This table is its specification.
//!
//! `R[x]` is a register, `K[x]` a constant and `U[x]` an upvalue of the running function.
//!
//! - A local that an inner function captures lives in a *cell*, and its register holds the cell.
//!   Closures share cells, so nothing has to be closed when the local's scope ends.
//! - Only `Loop` and `ForLoop` jump backwards. They are where fuel is spent.
//! - A count of [`OPEN`] means "up to the top". An instruction that leaves an open list is followed
//!   at once by the one that takes it, and nothing jumps between the two.
//! - An instruction reads all its operands before it writes a result, so they may overlap.
//! - A call overwrites every register from its function upwards.

/// A count that is known only at run time.
pub const OPEN: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub opcode: Opcode,
    pub a: u8,
    pub b: u8,
    pub c: u8,
    pub k: i32,
    /// The index of the instruction to jump to.
    pub target: u32,
}

/// What one field of an instruction means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Unused,
    /// A register that is read.
    In,
    /// A register that is written.
    Out,
    /// A register that is read, then written.
    InOut,
    /// The first of several registers; the opcode says which are read and written.
    Window,
    Count,
    /// 0 or 1.
    Flag,
    Upvalue,
    /// Any constant.
    Const,
    /// A constant that is an integer or a float.
    Number,
    /// A constant that is a string.
    Name,
    /// A constant that is equal only to itself: nil, a boolean or a short string.
    Atom,
    /// The field's own value.
    Integer,
    Template,
    Function,
    Forward,
    Backward,
}

#[derive(Clone, Copy, Debug)]
pub struct Operands {
    pub a: Operand,
    pub b: Operand,
    pub c: Operand,
    pub k: Operand,
    pub target: Operand,
}

macro_rules! opcodes {
    ($($name:ident($($field:ident: $kind:ident),*) $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Opcode {
            $(#[doc = $help] $name,)*
        }

        impl Opcode {
            /// Every opcode, indexed by its number.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub const fn name(self) -> &'static str {
                [$(stringify!($name)),*][self as usize]
            }

            pub const fn help(self) -> &'static str {
                [$($help),*][self as usize]
            }

            pub const fn operands(self) -> Operands {
                use Operand::*;
                const NONE: Operands =
                    Operands { a: Unused, b: Unused, c: Unused, k: Unused, target: Unused };
                const TABLE: &[Operands] = &[$(Operands { $($field: $kind,)* ..NONE }),*];
                TABLE[self as usize]
            }
        }
    };
}

opcodes! {
    Move(a: Out, b: In) "R[a] = R[b]";
    LoadConst(a: Out, k: Const) "R[a] = K[k]";
    LoadNil(a: Window, b: Count) "Set b registers from R[a] to nil";

    NewCell(a: InOut) "Move R[a] into a new cell, so that closures can share it";
    GetCell(a: Out, b: In) "R[a] = the value in cell R[b]";
    SetCell(a: In, b: In) "The value in cell R[a] = R[b]";
    GetUpvalue(a: Out, b: Upvalue) "R[a] = U[b]";
    SetUpvalue(a: In, b: Upvalue) "U[b] = R[a]";

    GetUpField(a: Out, b: Upvalue, k: Name) "R[a] = U[b][K[k]]";
    SetUpField(a: In, b: Upvalue, k: Name) "U[b][K[k]] = R[a]";
    GetField(a: Out, b: In, k: Name) "R[a] = R[b][K[k]]";
    SetField(a: In, b: In, k: Name) "R[b][K[k]] = R[a]";
    GetItem(a: Out, b: In, k: Integer) "R[a] = R[b][k]";
    SetItem(a: In, b: In, k: Integer) "R[b][k] = R[a]";
    GetIndex(a: Out, b: In, c: In) "R[a] = R[b][R[c]]";
    SetIndex(a: In, b: In, c: In) "R[b][R[c]] = R[a]";
    SetIndexConst(b: In, c: In, k: Const) "R[b][R[c]] = K[k]";
    GetMethod(a: Window, b: In, k: Name) "R[a+1] = R[b]; R[a] = R[b][K[k]]";
    CheckUndefined(a: In, k: Name) "Fail unless R[a], the old value of the global K[k], is nil";

    NewTable(a: Out, k: Template) "R[a] = a new table, with room as template k says";
    SetList(a: Window, b: Count, k: Integer) "R[a][k+i] = R[a+i], for i from 1 to b";

    Add(a: Out, b: In, c: In) "R[a] = R[b] + R[c]";
    Sub(a: Out, b: In, c: In) "R[a] = R[b] - R[c]";
    Mul(a: Out, b: In, c: In) "R[a] = R[b] * R[c]";
    Mod(a: Out, b: In, c: In) "R[a] = R[b] % R[c]";
    Pow(a: Out, b: In, c: In) "R[a] = R[b] ^ R[c]";
    Div(a: Out, b: In, c: In) "R[a] = R[b] / R[c]";
    FloorDiv(a: Out, b: In, c: In) "R[a] = R[b] // R[c]";
    BitAnd(a: Out, b: In, c: In) "R[a] = R[b] & R[c]";
    BitOr(a: Out, b: In, c: In) "R[a] = R[b] | R[c]";
    BitXor(a: Out, b: In, c: In) "R[a] = R[b] ~ R[c]";
    ShiftLeft(a: Out, b: In, c: In) "R[a] = R[b] << R[c]";
    ShiftRight(a: Out, b: In, c: In) "R[a] = R[b] >> R[c]";

    AddConst(a: Out, b: In, c: Flag, k: Number) "R[a] = R[b] + K[k], or K[k] + R[b] if c";
    SubConst(a: Out, b: In, k: Number) "R[a] = R[b] - K[k]";
    MulConst(a: Out, b: In, c: Flag, k: Number) "R[a] = R[b] * K[k], or K[k] * R[b] if c";
    ModConst(a: Out, b: In, k: Number) "R[a] = R[b] % K[k]";
    PowConst(a: Out, b: In, k: Number) "R[a] = R[b] ^ K[k]";
    DivConst(a: Out, b: In, k: Number) "R[a] = R[b] / K[k]";
    FloorDivConst(a: Out, b: In, k: Number) "R[a] = R[b] // K[k]";
    BitAndConst(a: Out, b: In, k: Number) "R[a] = R[b] & K[k]";
    BitOrConst(a: Out, b: In, k: Number) "R[a] = R[b] | K[k]";
    BitXorConst(a: Out, b: In, k: Number) "R[a] = R[b] ~ K[k]";
    ShiftLeftConst(a: Out, b: In, k: Number) "R[a] = R[b] << K[k]";
    ShiftRightConst(a: Out, b: In, k: Number) "R[a] = R[b] >> K[k]";

    Negate(a: Out, b: In) "R[a] = -R[b]";
    BitNot(a: Out, b: In) "R[a] = ~R[b]";
    Not(a: Out, b: In) "R[a] = not R[b]";
    Length(a: Out, b: In) "R[a] = #R[b]";
    Concat(a: Out, b: Window, c: Count) "R[a] = the c temporaries from R[b], joined; uses them up";

    Jump(target: Forward) "Go to the target";
    Loop(a: Count, target: Backward) "Go back to the target, where the first a registers are in use";
    JumpIf(a: In, target: Forward) "Jump if R[a] is neither nil nor false";
    JumpIfNot(a: In, target: Forward) "Jump if R[a] is nil or false";
    JumpEq(a: In, b: In, c: Flag, target: Forward) "Jump if (R[a] == R[b]) is c";
    JumpLt(a: In, b: In, c: Flag, target: Forward) "Jump if (R[a] < R[b]) is c";
    JumpLe(a: In, b: In, c: Flag, target: Forward) "Jump if (R[a] <= R[b]) is c";
    JumpEqAtom(a: In, c: Flag, k: Atom, target: Forward) "Jump if (R[a] == K[k]) is c";
    JumpEqInt(a: In, c: Flag, k: Integer, target: Forward) "Jump if (R[a] == k) is c";
    JumpLtInt(a: In, c: Flag, k: Integer, target: Forward) "Jump if (R[a] < k) is c";
    JumpLeInt(a: In, c: Flag, k: Integer, target: Forward) "Jump if (R[a] <= k) is c";
    JumpGtInt(a: In, c: Flag, k: Integer, target: Forward) "Jump if (k < R[a]) is c";
    JumpGeInt(a: In, c: Flag, k: Integer, target: Forward) "Jump if (k <= R[a]) is c";

    ForPrepare(a: Window, target: Forward)
        "Check start R[a], limit R[a+1] and step R[a+2]; jump past an empty loop, or R[a+3] = R[a]";
    ForLoop(a: Window, target: Backward)
        "Unless the loop is over, step R[a], copy it to R[a+3] and go back to the body";
    IterPrepare(a: Window)
        "Mark R[a+3] as to be closed, and reset the cursor R[a+4] that speeds up `next`";
    IterCall(a: Window, c: Count)
        "c registers from R[a+5] = R[a](R[a+1], R[a+2]); the call needs R[a+5] to R[a+7]";
    IterTest(a: Window, target: Forward)
        "Follows IterCall: leave the loop if R[a+5] is nil, or else R[a+2] = R[a+5]";

    Call(a: Window, b: Count, c: Count) "c registers from R[a] = R[a](the b registers after it)";
    TailCall(a: Window, b: Count)
        "Call R[a] in place of this function; an open Return from R[a] follows, for native callees";
    Return(a: Window, b: Count) "Return b registers from R[a]";
    ReturnOne(a: In) "Return R[a]";
    ReturnClosing(a: Window, b: Count) "Close every to-be-closed variable, then do as Return";
    Closure(a: Out, k: Function) "R[a] = a closure of inner function k";

    Vararg(a: Window, b: Count) "b registers from R[a] = ...";
    VarargPack(a: Out) "R[a] = table.pack(...), for a named vararg that is used as a table";
    VarargUnpack(a: Window, b: Count, c: In) "b registers from R[a] = the items of vararg table R[c]";
    VarargIndex(a: Out, b: In) "R[a] = table.pack(...)[R[b]], without making the table";

    MarkClose(a: In, k: Name) "Mark R[a], the variable K[k], as to be closed; comes before NewCell";
    Close(a: Window) "Close the to-be-closed variables from R[a] upwards";
}
