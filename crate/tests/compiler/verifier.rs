//! Each case breaks one rule in a function that was sound.

use std::rc::Rc;

use lunette::bytecode::{CaptureSource, Instruction, OPEN, Opcode, Prototype, verify};

use crate::compiled;

fn first(prototype: &mut Prototype, opcode: Opcode) -> &mut Instruction {
    prototype.code.iter_mut().find(|instruction| instruction.opcode == opcode).unwrap()
}

#[track_caller]
fn check(source: &str, damage: impl FnOnce(&mut Prototype), complaint: &str) {
    let mut prototype = compiled(source);
    damage(&mut prototype);
    assert_eq!(verify(&prototype), Err(complaint));
}

#[test]
fn operands_are_in_range_and_of_the_right_kind() {
    let complaint = "operand out of range";
    check("local a = 1", |p| p.code[0].a = p.registers, complaint);
    check("local a = 1", |p| p.code[0].k = -1, complaint);
    check("local a = 1; a = a.x", |p| p.code[1].k = 0, complaint);
    check("local a = 'x'; a = a + 1", |p| p.code[1].k = 0, complaint);
    check("local a = 1.5; a = a == nil", |p| p.code[1].k = 0, complaint);
    check("f()", |p| p.code[0].b = 1, complaint);
    check("while a do end", |p| first(p, Opcode::JumpIfNot).target = 0, complaint);
    check("while a do end", |p| first(p, Opcode::Loop).target = 3, complaint);
}

#[test]
fn windows_fit_in_the_frame() {
    let complaint = "registers out of range";
    check("f()", |p| first(p, Opcode::Call).b = 1, complaint);
    check("f()", |p| first(p, Opcode::Call).c = 2, complaint);
    check("while a do end", |p| first(p, Opcode::Loop).a = 2, complaint);
    check("local a", |p| p.code[0].b = OPEN, complaint);
    check("for i = 1, 2 do end", |p| p.registers -= 1, complaint);
    check("for k in f do end", |p| p.registers -= 1, complaint);
}

#[test]
fn pairs_stay_together() {
    let complaint = "half of a pair";
    check("f(...)", |p| first(p, Opcode::Vararg).b = 1, complaint);
    check("f(...)", |p| first(p, Opcode::Call).b = 0, complaint);
    check("f(...)", |p| first(p, Opcode::Vararg).a = 0, complaint);
    check("return f()", |p| first(p, Opcode::Return).b = 0, complaint);
    check("for k in f do end", |p| first(p, Opcode::IterTest).a = 1, complaint);
    check("for k in f do end", |p| first(p, Opcode::Loop).target += 1, "jump into a pair");
    check("if a then return ... end", |p| p.code[1].target = 3, "jump into a pair");
}

#[test]
fn variables_are_closed_before_their_frame_ends() {
    let complaint = "variable left unclosed";
    let plain_return = |p: &mut Prototype| first(p, Opcode::ReturnClosing).opcode = Opcode::Return;
    check("local a <close> = f; return", plain_return, complaint);
    check("for k in f do return end", plain_return, complaint);
    check("do local a <close> = f end f(1)", |p| first(p, Opcode::Close).a = 1, complaint);
}

#[test]
fn tables_and_functions_are_sane() {
    check("f()", |p| p.code.truncate(2), "code runs off its end");
    check("f(...)", |p| p.is_vararg = false, "'...' outside a vararg function");
    check("f{1}", |p| p.templates[0].items = 1 << 30, "table template too large");
    check("f{1}", |p| first(p, Opcode::SetList).k = 1 << 30, "list starts out of range");
    check("f{x = 1}", |p| p.templates[0].names = vec![1, 1], "bad name in table template");
    check("local a", |p| p.locals[0].register = 9, "bad local");
    check("f()", |p| p.lines.push(1), "bad lines");
    let recapture = |p: &mut Prototype| {
        Rc::get_mut(&mut p.functions[0]).unwrap().captures[0].source = CaptureSource::Upvalue(1);
    };
    check("function f() f() end", recapture, "bad capture");
}
