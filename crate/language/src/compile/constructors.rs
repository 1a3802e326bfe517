//! Table constructors.

use super::Generator;
use super::expressions::{Key, Value};
use crate::bytecode::{OPEN, Opcode, TableTemplate};
use crate::syntax::Result;
use crate::syntax::ast::{ExprId, Field, List};

/// The most positional items that wait in registers to be stored at once.
const MAX_BATCH: u8 = 50;

impl Generator<'_> {
    /// Builds the table in a new temporary.
    pub(super) fn constructor(
        &mut self,
        id: ExprId,
        fields: List<Field>,
        end_line: u32,
    ) -> Result<u8> {
        let (fields, open_item) = match &self.tree.fields[fields] {
            [rest @ .., Field { key: None, value, .. }] if self.expr(*value).is_multiple() => {
                (rest, Some(*value))
            }
            all => (all, None),
        };
        let template = self.template(fields);
        let table = self.reserve(1)?;
        self.emit_k(Opcode::NewTable, table, 0, 0, template);

        // Nested constructors take ever smaller batches, so that they leave each other room.
        let batch = match u8::MAX - self.free {
            room @ 160.. => MAX_BATCH.min(room / 5),
            80.. => 10,
            _ => 1,
        };
        let span = self.expr(id).span;
        let (mut stored, mut waiting) = (0, 0);
        for field in fields {
            if waiting == batch {
                self.span = span;
                self.emit_k(Opcode::SetList, table, waiting, 0, stored);
                (stored, waiting, self.free) = (stored + i32::from(waiting), 0, table + 1);
            }
            match field.key {
                Some(key) => {
                    self.keyed_field(Value { source: id, register: Some(table) }, key, field)?
                }
                None => {
                    self.push(field.value)?;
                    waiting += 1;
                }
            }
        }
        if let Some(item) = open_item {
            self.spread(item, OPEN)?;
            waiting = OPEN;
        }
        if waiting > 0 {
            self.locate(end_line, span);
            self.emit_k(Opcode::SetList, table, waiting, 0, stored);
        }
        self.locate(end_line, span);
        Ok(table)
    }

    fn keyed_field(&mut self, table: Value, key: ExprId, field: &Field) -> Result<()> {
        let free = self.free;
        let (key_value, value) = (self.value(key)?, self.value(field.value)?);
        self.locate(field.line, (self.expr(key).span.0, self.expr(field.value).span.1));
        self.set(table, key_value, value)?;
        self.free = free;
        Ok(())
    }

    fn template(&mut self, fields: &[Field]) -> i32 {
        let index = self.prototype.templates.len() as u32;
        let mut template = TableTemplate::default();
        for field in fields {
            match field.key.map(|key| self.key(key)) {
                None => template.items += 1,
                Some(Key::Name(name)) => {
                    let slot = self.string_slot(name);
                    if slot.template.replace(index) != Some(index) {
                        template.names.push(slot.index as u32);
                    }
                }
                Some(_) => template.other_keys += 1,
            }
        }
        self.prototype.templates.push(template);
        index as i32
    }
}
