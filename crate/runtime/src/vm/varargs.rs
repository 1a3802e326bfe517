//! `...`, by itself and under a name.

use super::{Error, Result, Vm, adjust};
use crate::bytecode::OPEN;
use crate::heap::{Allocated, Table, Value};
use crate::number::Number;

/// So many cost no fuel.
const FEW: usize = 8;

impl Vm {
    /// Fills the running instruction's window with `count` values, or as many as it wants.
    #[inline]
    fn spread(&mut self, count: usize, value_at: impl Fn(&Self, usize) -> Value) -> Result<()> {
        let op = self.running_op();
        let wanted = if op.b == OPEN.into() { count } else { op.b.into() };
        self.cursor.top = self.frame().base.wrapping_byte_add(op.a.into());
        self.reserve(wanted).map_err(super::Error::with_retry)?;
        for index in 0..wanted {
            self.push_unchecked(if index < count { value_at(self, index) } else { Value::NIL });
        }
        self.heap.fuel.spend(wanted / 4);
        Ok(())
    }

    /// Says whether there was room for a few, which is all that the usual `...` needs.
    #[inline(never)]
    #[allow(unsafe_code)]
    pub(super) fn spread_few_varargs(&mut self, target: *mut Value, wanted: u8) -> bool {
        let varargs = self.frame().varargs();
        let count = if wanted == OPEN { varargs.len() } else { wanted.into() };
        let fits = count <= FEW && target.wrapping_add(count) <= self.cursor.stack_end;
        if fits {
            // SAFETY: the registers lie above the varargs.
            unsafe { adjust(varargs.as_ptr(), varargs.len(), target, count) };
            self.cursor.top = target.wrapping_add(count);
        }
        fits
    }

    #[inline(never)]
    pub(super) fn spread_varargs(&mut self) -> Result<()> {
        let count = self.frame().varargs().len();
        // The stack may move before the values are read.
        let first = self.thread.index_of(self.frame().base) - 1 - count;
        self.spread(count, |vm, index| vm.thread.value_at(vm.thread.slot(first + index)))
    }

    #[inline(never)]
    pub(super) fn spread_vararg_table(&mut self, table: Value) -> Result<()> {
        let no_count = || Error::runtime("vararg table has no proper 'n'");
        let table = table.as_table().ok_or_else(no_count)?;
        let count = self
            .field(table, "n")?
            .as_integer()
            .filter(|count| (0..=i64::from(i32::MAX / 2)).contains(count));
        self.spread(count.ok_or_else(no_count)? as usize, |_, index| {
            table.get_integer(index as i64 + 1)
        })
    }

    /// What `table.pack` makes.
    pub fn pack(&mut self, values: &[Value]) -> Allocated<Table> {
        let table = self.heap.list(values)?;
        self.set_field(table, "n", values.len())?;
        Ok(table)
    }

    /// `table.pack(...)[key]`
    #[inline(never)]
    pub fn index_varargs(varargs: &[Value], key: Value) -> Value {
        if key.as_string().is_some_and(|name| name.bytes() == b"n") {
            return varargs.len().into();
        }
        let index =
            key.as_number().and_then(Number::to_integer).and_then(|it| usize::try_from(it).ok());
        index.and_then(|index| varargs.get(index.wrapping_sub(1))).copied().into()
    }
}
