//! Which variable each name means, and what functions capture.

use super::labels::{BlockLabels, FunctionLabels};
use super::{Name, Parser, cost};
use crate::syntax::ast::{
    ExprId, ExprKind, List, Literal, Tree, Variable, VariableId, VariableKind,
};
use crate::syntax::{
    Access, Environment, EnvironmentKind, Occurrence, Resolution, Result, Span, Symbol,
    SyntaxError, limit_message, register_limit_message,
};

const MAX_LOCALS: usize = 200;
const MAX_UPVALUES: usize = 255;

pub struct Scopes {
    /// The innermost variable in scope for each symbol.
    bindings: Vec<Option<VariableId>>,
    /// The variables in scope, outermost first, starting with the chunk's `_ENV`.
    pub active: Vec<VariableId>,
    pub function: FunctionScope,
    enclosing: Vec<FunctionScope>,
    pub block: BlockScope,
    /// The last name read as an expression, and its declaration.
    last_name: Option<(ExprId, Name, Option<VariableId>)>,
}

#[derive(Default)]
pub struct FunctionScope {
    pub first_line: u32,
    pub is_vararg: bool,
    pub upvalues: Vec<VariableId>,
    pub labels: FunctionLabels,
    pub loop_depth: u8,
    /// The locals that count against the limit: in 5.4 from their declaration, and in 5.5 from
    /// the start of their scope, unless they are constants.
    locals: usize,
}

#[derive(Clone, Copy, Default)]
pub struct BlockScope {
    /// How many variables were in scope before the block.
    pub outer_variables: usize,
    pub labels: BlockLabels,
    outer_locals: usize,
    undeclared: Undeclared,
}

/// What becomes of a name that no variable in scope has.
#[derive(Clone, Copy, Default)]
enum Undeclared {
    #[default]
    Free,
    /// Some global is declared by name, so all must be.
    Refused,
    CoveredBy(VariableId),
}

impl Variable {
    fn new(name: Name, kind: VariableKind) -> Self {
        Self {
            name: name.symbol,
            span: name.span,
            kind,
            read_only: false,
            captured: false,
            varies: false,
            whole_uses: 0,
            function_depth: 0,
            loop_depth: 0,
            shadows: None,
        }
    }

    fn is_global(&self) -> bool {
        matches!(self.kind, VariableKind::Global | VariableKind::AllGlobals)
    }

    fn declaration(&self) -> Option<Span> {
        (self.kind != VariableKind::ChunkEnvironment).then_some(self.span)
    }
}

impl Scopes {
    pub fn new(tree: &mut Tree) -> Self {
        let name = Name { symbol: Symbol::ENV, span: (0, 0) };
        let environment = tree.variables.add(Variable::new(name, VariableKind::ChunkEnvironment));
        Self {
            bindings: vec![Some(environment)],
            active: vec![environment],
            function: FunctionScope::default(),
            enclosing: Vec::new(),
            block: BlockScope::default(),
            last_name: None,
        }
    }

    /// 1 in the main function.
    fn depth(&self) -> u8 {
        self.enclosing.len() as u8
    }

    fn binding(&self, symbol: Symbol) -> Option<VariableId> {
        *self.bindings.get(symbol.index())?
    }

    pub fn enter_function(&mut self, first_line: u32) {
        let function = FunctionScope { first_line, ..FunctionScope::default() };
        self.enclosing.push(std::mem::replace(&mut self.function, function));
    }

    pub fn leave_function(&mut self) -> FunctionScope {
        std::mem::replace(&mut self.function, self.enclosing.pop().unwrap_or_default())
    }

    /// Returns the outer block, for `leave_block`.
    pub fn enter_block(&mut self) -> BlockScope {
        let block = BlockScope {
            outer_variables: self.active.len(),
            labels: self.function.labels.enter_block(),
            outer_locals: self.function.locals,
            undeclared: self.block.undeclared,
        };
        std::mem::replace(&mut self.block, block)
    }
}

impl Parser<'_> {
    pub(super) fn leave_block(&mut self, outer: BlockScope) -> Result<()> {
        self.drop_block_labels()?;
        let scopes = &mut self.scopes;
        for id in scopes.active.drain(scopes.block.outer_variables..).rev() {
            let variable = &self.tree.variables[id];
            scopes.bindings[variable.name.index()] = variable.shadows;
        }
        scopes.function.locals = scopes.block.outer_locals;
        scopes.block = outer;
        Ok(())
    }

    /// Makes a variable that is not in scope until it is activated.
    pub(super) fn declare(&mut self, name: Name, kind: VariableKind) -> Result<VariableId> {
        if !self.is_55() {
            self.count_local()?;
        }
        let variable =
            Variable { function_depth: self.scopes.depth(), ..Variable::new(name, kind) };
        let id = self.tree.variables.add(variable);
        if self.occurrences.is_some() && self.is_spelled(name) {
            self.record(name.span, Access::Declare, Some(id));
        }
        Ok(id)
    }

    fn is_spelled(&self, name: Name) -> bool {
        let text = self.lexer.text(name.span);
        text != b"*" && text == &**self.lexer.symbols.bytes(name.symbol)
    }

    pub(super) fn activate(&mut self, variables: List<Variable>) -> Result<()> {
        variables.ids().try_for_each(|id| self.activate_one(id))
    }

    pub(super) fn activate_one(&mut self, id: VariableId) -> Result<()> {
        let is_55 = self.is_55();
        let (scopes, variable) = (&mut self.scopes, &mut self.tree.variables[id]);
        let slot = variable.name.index();
        if slot >= scopes.bindings.len() {
            scopes.bindings.resize(slot + 1, None);
        }
        variable.shadows = scopes.bindings[slot].replace(id);
        variable.loop_depth = scopes.function.loop_depth;
        scopes.active.push(id);
        match (variable.kind, &mut scopes.block.undeclared) {
            (VariableKind::AllGlobals, undeclared) => *undeclared = Undeclared::CoveredBy(id),
            (VariableKind::Global, undeclared @ Undeclared::Free) => {
                *undeclared = Undeclared::Refused;
            }
            (VariableKind::Global | VariableKind::Constant(_), _) => {}
            _ if is_55 => self.count_local()?,
            _ => {}
        }
        Ok(())
    }

    fn count_local(&mut self) -> Result<()> {
        self.scopes.function.locals += 1;
        if self.scopes.function.locals > MAX_LOCALS {
            let line = self.scopes.function.first_line;
            return Err(self.error(&limit_message("local variables", MAX_LOCALS, line)));
        }
        Ok(())
    }

    /// A very long `local` statement runs out of registers before its locals are counted.
    pub(super) fn check_room_for(&self, locals: usize) -> Result<()> {
        let function = &self.scopes.function;
        if self.is_55() && function.locals + locals > u8::MAX.into() {
            return Err(self.error(&register_limit_message(self.version, function.first_line)));
        }
        Ok(())
    }

    /// The expression that a name stands for here.
    pub(super) fn resolve(&mut self, name: Name) -> Result<ExprId> {
        let declaration = match (self.scopes.binding(name.symbol), self.scopes.block.undeclared) {
            (Some(id), _) | (None, Undeclared::CoveredBy(id)) => Some(id),
            (None, Undeclared::Free) => None,
            (None, Undeclared::Refused) => {
                return Err(self.name_error("variable '", name, "' not declared"));
            }
        };
        let expression = match declaration {
            Some(id) if !self.tree.variables[id].is_global() => self.reference(id, name.span)?,
            _ => self.global(name)?,
        };
        self.scopes.last_name = Some((expression, name, declaration));
        if self.occurrences.is_some() {
            self.record(name.span, Access::Read, declaration);
        }
        Ok(expression)
    }

    /// `_ENV.name`
    pub(super) fn global(&mut self, name: Name) -> Result<ExprId> {
        let Some(environment) = self.environment() else {
            return Err(self.name_error("_ENV is global when accessing variable '", name, "'"));
        };
        let table = self.reference(environment, name.span)?;
        let key = self.node(ExprKind::Literal(Literal::String(name.symbol)), name.span);
        Ok(self.node(ExprKind::Index(table, key), name.span))
    }

    fn environment(&self) -> Option<VariableId> {
        self.scopes.binding(Symbol::ENV).filter(|&id| !self.tree.variables[id].is_global())
    }

    fn reference(&mut self, id: VariableId, span: Span) -> Result<ExprId> {
        let variable = &mut self.tree.variables[id];
        variable.whole_uses += 1;
        let kind = match variable.kind {
            VariableKind::Constant(literal) => ExprKind::Literal(literal),
            _ if variable.function_depth == self.scopes.depth() => ExprKind::Local(id),
            _ => ExprKind::Upvalue(self.capture(id, self.scopes.depth())?, id),
        };
        Ok(self.node(kind, span))
    }

    /// The index of a variable among the upvalues of the function at `depth`. Every function
    /// between there and the declaration captures it too.
    pub(super) fn capture(&mut self, id: VariableId, depth: u8) -> Result<u8> {
        if let Some(index) = self.function_at(depth).upvalues.iter().position(|&u| u == id) {
            return Ok(index as u8);
        }
        self.spend(cost::CAPTURE)?;
        self.tree.variables[id].captured = true;
        if self.tree.variables[id].function_depth < depth - 1 {
            self.capture(id, depth - 1)?;
        }
        let function = self.function_at(depth);
        let (index, line) = (function.upvalues.len(), function.first_line);
        function.upvalues.push(id);
        if index == MAX_UPVALUES {
            return Err(self.error(&limit_message("upvalues", MAX_UPVALUES, line)));
        }
        Ok(index as u8)
    }

    fn function_at(&mut self, depth: u8) -> &mut FunctionScope {
        self.scopes.enclosing.get_mut(usize::from(depth)).unwrap_or(&mut self.scopes.function)
    }

    /// The local that `table` is, if indexing it would not count as using it whole.
    pub(super) fn indexed_local(&mut self, table: ExprId) -> Option<&mut Variable> {
        let table = &self.tree.expressions[table];
        match table.kind {
            ExprKind::Local(id) if !table.parenthesized => Some(&mut self.tree.variables[id]),
            _ => None,
        }
    }

    /// Checks that the expression just read can be assigned, and notes that it is.
    pub(super) fn assign_to(&mut self, target: ExprId) -> Result<()> {
        let expression = self.tree.expressions[target];
        match (self.scopes.last_name, expression.kind) {
            _ if expression.parenthesized => Err(self.error("syntax error")),
            (Some((last, name, declaration)), _) if last == target => {
                self.amend_occurrence(|occurrence| occurrence.access = Access::Write);
                declaration.map_or(Ok(()), |id| self.assign_to_variable(id, name))
            }
            (_, ExprKind::Index(table, _)) => {
                if let Some(variable) = self.indexed_local(table) {
                    variable.whole_uses += 1;
                }
                Ok(())
            }
            _ => Err(self.error("syntax error")),
        }
    }

    fn assign_to_variable(&mut self, id: VariableId, name: Name) -> Result<()> {
        let variable = &mut self.tree.variables[id];
        if variable.read_only {
            return Err(self.name_error("attempt to assign to const variable '", name, "'"));
        }
        variable.varies |= variable.function_depth != self.scopes.depth()
            || variable.loop_depth != self.scopes.function.loop_depth;
        Ok(())
    }

    #[cold]
    pub(super) fn name_error(&self, before: &str, name: Name, after: &str) -> Box<SyntaxError> {
        self.semantic_error(&[before, self.text_of(name.symbol), after].concat(), name.span)
    }

    fn amend_occurrence(&mut self, amend: impl FnOnce(&mut Occurrence)) {
        self.occurrences.as_mut().and_then(|all| all.last_mut()).map(amend);
    }

    pub(super) fn make_constant(&mut self, id: VariableId, value: Literal) {
        let variable = &mut self.tree.variables[id];
        variable.kind = VariableKind::Constant(value);
        let mut recorded = self.occurrences.iter_mut().flatten().rev();
        if let Some(occurrence) = recorded.find(|occurrence| occurrence.span == variable.span) {
            occurrence.resolution = Resolution::Constant;
        }
    }

    #[cold]
    fn record(&mut self, span: Span, access: Access, declaration: Option<VariableId>) {
        let is_upvalue = |variable: &Variable| variable.function_depth != self.scopes.depth();
        let variable = declaration.map(|id| &self.tree.variables[id]);
        let resolution = match variable {
            None => Resolution::Free,
            Some(variable) if variable.is_global() => Resolution::Global,
            Some(Variable { kind: VariableKind::Constant(_), .. }) => Resolution::Constant,
            Some(variable) if is_upvalue(variable) => Resolution::Upvalue,
            Some(_) => Resolution::Local,
        };
        let is_global = matches!(resolution, Resolution::Free | Resolution::Global);
        let environment = self.environment().filter(|_| is_global).map(|id| {
            let variable = &self.tree.variables[id];
            let kind = match variable.kind {
                VariableKind::ChunkEnvironment => EnvironmentKind::Chunk,
                VariableKind::Parameter | VariableKind::VarargTable => EnvironmentKind::Parameter,
                _ => EnvironmentKind::Local,
            };
            Environment {
                kind,
                declaration: variable.declaration(),
                is_upvalue: is_upvalue(variable),
            }
        });
        let declaration = variable.and_then(Variable::declaration);
        if let Some(occurrences) = &mut self.occurrences {
            occurrences.push(Occurrence { span, access, resolution, declaration, environment });
        }
    }
}
