//! Labels, and which one each `goto` reaches.

use rustc_hash::FxHashMap;

use super::{Name, Parser};
use crate::syntax::ast::{Id, Label, StatementKind, VariableId};
use crate::syntax::lexer::Kind;
use crate::syntax::{Result, Span, Symbol, SyntaxError};

#[derive(Default)]
pub struct FunctionLabels {
    pub count: u32,
    names: FxHashMap<Symbol, LabelName>,
    /// The labels that can be reached from here, outermost first.
    visible: Vec<Symbol>,
    /// Every `goto` that was read before its label.
    forward: Vec<ForwardJump>,
}

#[derive(Default)]
struct LabelName {
    /// The visible label of this name, and its line.
    defined: Option<(Label, u32)>,
    /// The forward jumps that still wait for one, in order.
    waiting: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct BlockLabels {
    outer_labels: usize,
    outer_jumps: usize,
    /// The first jump into the scope of a variable. 5.5 reports it when the block ends.
    trespass: Option<(usize, VariableId)>,
}

struct ForwardJump {
    goto: Id<Option<Label>>,
    /// `None` for a `break` outside any loop, which 5.4 reports with the jumps that lead nowhere.
    name: Option<Symbol>,
    span: Span,
    line: u32,
    variables_before: usize,
}

impl FunctionLabels {
    pub fn enter_block(&self) -> BlockLabels {
        BlockLabels {
            outer_labels: self.visible.len(),
            outer_jumps: self.forward.len(),
            trespass: None,
        }
    }
}

impl Parser<'_> {
    pub(super) fn goto_statement(&mut self) -> Result<StatementKind> {
        let keyword_line = self.lexer.line;
        self.advance()?;
        let line = if self.is_55() { keyword_line } else { self.lexer.line };
        let name = self.name()?;
        let labels = &mut self.scopes.function.labels;
        let entry = labels.names.entry(name.symbol).or_default();
        if let Some((label, _)) = entry.defined {
            return Ok(StatementKind::Goto(self.tree.gotos.add(Some(label))));
        }
        entry.waiting.push(labels.forward.len());
        Ok(StatementKind::Goto(self.jump_forward(Some(name.symbol), line)))
    }

    pub(super) fn break_statement(&mut self) -> Result<StatementKind> {
        let (line, in_loop) = (self.lexer.line, self.scopes.function.loop_depth > 0);
        if !in_loop && self.is_55() {
            return Err(self.error("break outside loop"));
        }
        self.advance()?;
        if !in_loop {
            self.jump_forward(None, line);
        }
        Ok(StatementKind::Break)
    }

    fn jump_forward(&mut self, name: Option<Symbol>, line: u32) -> Id<Option<Label>> {
        let goto = self.tree.gotos.add(None);
        let variables_before = self.tree.variables.count();
        let jump = ForwardJump { goto, name, span: self.last_span, line, variables_before };
        self.scopes.function.labels.forward.push(jump);
        goto
    }

    /// Labels with only `;` between them mark the same place, so they are read as one.
    pub(super) fn label_statement(&mut self) -> Result<StatementKind> {
        let mut names = Vec::new();
        while self.at(Kind::DoubleColon) {
            let line = self.lexer.line;
            self.advance()?;
            names.push((self.name()?, line));
            self.expect(Kind::DoubleColon)?;
            while self.eat(Kind::Semicolon)? {}
        }
        // At the very end of a block, its variables are already out of scope.
        let ends_block = self.at_block_end() && !self.at(Kind::Until);
        let scopes = &mut self.scopes;
        let in_scope = if ends_block { scopes.block.outer_variables } else { scopes.active.len() };
        let number = scopes.function.labels.count;
        let label = Label { number, innermost: scopes.active[in_scope - 1] };
        scopes.function.labels.count += 1;
        for &(name, line) in names.iter().rev() {
            self.define_label(name, line, label, in_scope)?;
        }
        Ok(StatementKind::Label(label))
    }

    fn define_label(&mut self, name: Name, line: u32, label: Label, in_scope: usize) -> Result<()> {
        let (labels, block) = (&mut self.scopes.function.labels, &mut self.scopes.block.labels);
        let entry = labels.names.entry(name.symbol).or_default();
        if let Some((_, first)) = entry.defined.replace((label, line)) {
            return Err(self.name_error(
                "label '",
                name,
                &format!("' already defined on line {first}"),
            ));
        }
        labels.visible.push(name.symbol);
        let variables = &self.scopes.active[..in_scope];
        while let Some(index) = entry.waiting.pop_if(|index| *index >= block.outer_jumps) {
            let jump = &labels.forward[index];
            self.tree.gotos[jump.goto] = Some(label);
            let known = variables.partition_point(|id| id.index() < jump.variables_before);
            if let Some(&skipped) = variables.get(known)
                && block.trespass.is_none_or(|(first, _)| index < first)
            {
                block.trespass = Some((index, skipped));
            }
        }
        if self.is_55() { Ok(()) } else { self.check_trespass() }
    }

    fn check_trespass(&self) -> Result<()> {
        let Some((index, variable)) = self.scopes.block.labels.trespass else { return Ok(()) };
        let jump = &self.scopes.function.labels.forward[index];
        let message = format!(
            "<goto {}> at line {} jumps into the scope of {}'{}'",
            jump.name.map_or("", |name| self.text_of(name)),
            jump.line,
            if self.is_55() { "" } else { "local " },
            self.text_of(self.tree.variables[variable].name),
        );
        Err(self.semantic_error(&message, jump.span))
    }

    pub(super) fn drop_block_labels(&mut self) -> Result<()> {
        let labels = &mut self.scopes.function.labels;
        for name in labels.visible.drain(self.scopes.block.labels.outer_labels..) {
            labels.names.entry(name).or_default().defined = None;
        }
        self.check_trespass()
    }

    /// For the end of a function: the error for its first jump that found no label.
    pub(super) fn stray_jump(&self) -> Option<Box<SyntaxError>> {
        let jumps = &self.scopes.function.labels.forward;
        let jump = jumps.iter().find(|jump| self.tree.gotos[jump.goto].is_none())?;
        let problem = match jump.name {
            Some(name) => format!("no visible label '{}' for <goto>", self.text_of(name)),
            None => "break outside loop".into(),
        };
        Some(self.semantic_error(&format!("{problem} at line {}", jump.line), jump.span))
    }
}
