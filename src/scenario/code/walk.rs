//! Goes through the declarations and statements of some code. `expressions` has the other half.

use std::collections::HashMap;

use wgsl_parse::syntax::{
    AssignmentOperator as Assign, CaseSelector, CompoundStatement, Declaration, DeclarationKind, Expression,
    ExpressionNode, ForStatement, Function, GlobalDeclaration, GlobalDeclarationNode, Statement, StatementNode,
    TranslationUnit,
};

use super::{
    CodeFault, CodeKind, Effects, OperationCount, Proved, SEE_LIMIT, STEER_LIMIT, fault,
    loops::{self, Whole},
    shape::ValueShape,
};

/// The most functions, constants, structs and aliases.
const MOST_DECLARATIONS: usize = 128;
/// The most statements, expressions and calls within one another.
const MOST_DEPTH: usize = 96;
/// Compilers may write out each turn of a loop with up to this many.
const UNROLLED_TURNS: u64 = 32;
/// The operations of a function that the code is given. Most draw a random number.
const GIVEN_FUNCTION: u64 = 20;
/// Those of `slope`, which reads up to 27 cells.
const SLOPE: u64 = 300;
/// The given functions that change something. `see` runs for boids that prove to be no neighbours, so it can't.
const DEEDS: [&str; 4] = ["die", "breed", "deposit", "take"];

/// It may leave out the arguments that it has no use for.
const STEER: [&str; 3] = [
    "fn steer(me: Me) -> Vector",
    "fn steer(me: Me, sums: Sums) -> Vector",
    "fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector",
];

const LOOPS: &str =
    "a loop must be a `for` with a whole counter and constant bounds, such as `for (var i = 0; i < 8; i++)`";

/// What a name stands for. For a function, the shape is its result's.
#[derive(Clone, Default)]
pub(super) struct Meaning {
    pub shape: ValueShape,
    pub whole: Option<Whole>,
    /// Why the code may not change it, if WGSL itself would allow that.
    pub read_only: Option<&'static str>,
    /// Of a call.
    pub effects: Effects,
}

#[derive(Default)]
pub(super) struct Walker<'a> {
    /// Each with whether the code is given it, and doesn't declare it itself.
    pub globals: HashMap<String, (&'a GlobalDeclarationNode, bool)>,
    /// `None` while that declaration is being walked.
    known: HashMap<String, Option<Meaning>>,
    pub locals: Vec<(String, Meaning)>,
    /// Of the present function so far.
    pub effects: Effects,
    depth: usize,
}

/// Checks every declaration, and returns the effects of `see` and of the main function.
pub(super) fn entry_points(
    code: &TranslationUnit,
    given: &TranslationUnit,
    kind: CodeKind,
) -> Proved<(Option<Effects>, Effects)> {
    if !code.imports.is_empty() || !code.global_directives.is_empty() {
        return Err(CodeFault::of_whole("a rule has no `import`, `enable`, `requires` or `diagnostic`"));
    }
    let mut walker = Walker::default();
    walker.globals.extend(given.global_declarations.iter().filter_map(|item| Some((name_of(item)?, (item, true)))));
    for (count, item) in code.global_declarations.iter().enumerate() {
        let at = item.span().start;
        if count == MOST_DECLARATIONS {
            return fault(at, format!("a rule has at most {MOST_DECLARATIONS} functions, constants and types"));
        }
        let Some(name) = name_of(item) else { continue };
        let problem = match walker.globals.insert(name.clone(), (item, false)) {
            Some((_, true)) => "is given to every rule, so leave this out or choose another name",
            Some((_, false)) => "is declared twice",
            None => continue,
        };
        return fault(at, format!("`{name}` {problem}"));
    }
    let (see, (name, signatures)) = match kind {
        CodeKind::Rule => {
            (walker.entry_point("see", &["fn see(me: Me, other: Other) -> Sums"], SEE_LIMIT)?, ("steer", &STEER[..]))
        }
        CodeKind::Growth => (None, ("grow", &["fn grow(value: f32, position: Vector) -> f32"][..])),
    };
    if let Some(deed) = DEEDS.iter().find(|deed| see.as_ref().is_some_and(|see| see.calls(deed))) {
        return fault(walker.globals["see"].0.span().start, format!("`see` can't call `{deed}`, which is for `steer`"));
    }
    let main = walker.entry_point(name, signatures, STEER_LIMIT)?;
    for item in &code.global_declarations {
        match name_of(item) {
            Some(name) => walker.global(&name, item.span().start).map(drop)?,
            None => walker.declaration(item, false).map(drop)?,
        }
    }
    Ok((see, main.ok_or_else(|| CodeFault::of_whole(format!("there is no `{}`", signatures[0])))?))
}

pub(super) fn name_of(item: &GlobalDeclaration) -> Option<String> {
    match item {
        GlobalDeclaration::Declaration(declaration) => Some(declaration.ident.to_string()),
        GlobalDeclaration::TypeAlias(alias) => Some(alias.ident.to_string()),
        GlobalDeclaration::Struct(structure) => Some(structure.ident.to_string()),
        GlobalDeclaration::Function(function) => Some(function.ident.to_string()),
        GlobalDeclaration::Void | GlobalDeclaration::ConstAssert(_) => None,
    }
}

impl OperationCount {
    fn check(self, limit: Self, what: &str, at: usize) -> Proved<()> {
        let Self { written, run } = self;
        if run > limit.run {
            return fault(at, format!("{what} may run {run} operations or more, and the limit is {}", limit.run));
        }
        if written > limit.written {
            let how = format!("with its calls, and loops of up to {UNROLLED_TURNS} turns, written out");
            let problem = format!("{how}, {what} has {written} operations or more, and the limit is {}", limit.written);
            return fault(at, problem);
        }
        Ok(())
    }
}

impl Walker<'_> {
    /// `None` if the code has no function of that name.
    fn entry_point(&mut self, name: &str, signatures: &[&str], limit: OperationCount) -> Proved<Option<Effects>> {
        let Some(&(item, _)) = self.globals.get(name) else { return Ok(None) };
        // `vec2f` and `vec2<f32>` are one type, and `Vector` is that or its like in 3D.
        let spelling = |text: String| text.replace("<f32>", "f").replace(' ', "");
        let types_of = |function: &Function| -> Vec<String> {
            let types = function.parameters.iter().map(|parameter| &parameter.ty).chain(&function.return_type);
            let spelled = types.map(|ty| match self.globals.get(&ty.to_string()).map(|(item, _)| item.node()) {
                Some(GlobalDeclaration::TypeAlias(alias)) => alias.ty.to_string(),
                _ => ty.to_string(),
            });
            spelled.map(spelling).collect()
        };
        let fitting = |signature: &&str| match (item.node(), format!("{signature} {{}}").parse()) {
            (GlobalDeclaration::Function(own), Ok(GlobalDeclaration::Function(wanted))) => {
                (types_of(own) == types_of(&wanted)).then_some(own.parameters.len())
            }
            _ => None,
        };
        let Some(arguments) = signatures.iter().find_map(fitting) else {
            return fault(item.span().start, format!("expected `{}`", signatures.join("` or `")));
        };
        let effects = Effects { arguments, ..self.global(name, item.span().start)?.unwrap_or_default().effects };
        effects.cost.check(limit, &format!("`{name}`"), item.span().start)?;
        Ok(Some(effects))
    }

    /// `at` is where the name is used.
    pub fn meaning(&mut self, name: &str, at: usize) -> Proved<Option<Meaning>> {
        match self.locals.iter().rfind(|(own, _)| own == name) {
            Some((_, meaning)) => Ok(Some(meaning.clone())),
            None => self.global(name, at),
        }
    }

    fn global(&mut self, name: &str, at: usize) -> Proved<Option<Meaning>> {
        let Some(&(item, is_given)) = self.globals.get(name) else { return Ok(None) };
        match self.known.get(name) {
            Some(None) => return fault(at, format!("`{name}` depends on itself, and WGSL has no recursion")),
            Some(known) => return Ok(known.clone()),
            None => drop(self.known.insert(name.to_owned(), None)),
        }
        let outer = (std::mem::take(&mut self.locals), std::mem::take(&mut self.effects));
        let meaning = self.deeper(at, |walker| walker.declaration(item, is_given));
        (self.locals, self.effects) = outer;
        // The offsets of what is given are not in the code.
        let meaning =
            meaning.map_err(|fault| CodeFault { offset: if is_given { Some(at) } else { fault.offset }, ..fault })?;
        self.known.insert(name.to_owned(), Some(meaning.clone()));
        Ok(Some(meaning))
    }

    /// Whether this name here means what the code is given.
    pub fn is_given(&self, name: &str) -> bool {
        self.locals.iter().all(|(own, _)| own != name) && self.globals.get(name).is_some_and(|&(_, is_given)| is_given)
    }

    /// As [`loops::Lookup`]. Every name that it is asked for has been walked.
    pub fn lookup(&self, name: &str) -> Option<Option<Whole>> {
        let local = self.locals.iter().rfind(|(own, _)| own == name).map(|(_, meaning)| meaning.whole);
        local.or_else(|| self.globals.contains_key(name).then(|| self.known.get(name)?.as_ref()?.whole))
    }

    pub fn deeper<T>(&mut self, at: usize, walk: impl FnOnce(&mut Self) -> Proved<T>) -> Proved<T> {
        if self.depth == MOST_DEPTH {
            return fault(at, format!("this is nested more than {MOST_DEPTH} deep; split it with `let`"));
        }
        self.depth += 1;
        let outcome = walk(self);
        self.depth -= 1;
        outcome
    }

    pub fn spend(&mut self, operations: u64) {
        self.effects.cost.written += operations;
        self.effects.cost.run += operations;
    }

    fn declaration(&mut self, item: &GlobalDeclarationNode, is_given: bool) -> Proved<Meaning> {
        let at = item.span().start;
        let shape = match item.node() {
            GlobalDeclaration::Declaration(variable) if is_given => {
                return Ok(Meaning { read_only: Some("is the scenario's"), ..self.variable(variable, at)? });
            }
            GlobalDeclaration::Declaration(constant) if constant.kind == DeclarationKind::Const => {
                return self.variable(constant, at);
            }
            GlobalDeclaration::Declaration(other) => {
                let problem = "must be a `const` or be inside a function; attributes are what lasts from step to step";
                return fault(at, format!("`{}` {problem}", other.ident));
            }
            GlobalDeclaration::Function(function) => return self.function(function, is_given, at),
            GlobalDeclaration::TypeAlias(alias) => self.shape_of(&alias.ty, at)?,
            GlobalDeclaration::Struct(structure) => {
                let mut members = Vec::new();
                for member in &structure.members {
                    members.push((member.ident.to_string(), self.shape_of(&member.ty, at)?));
                }
                ValueShape::Struct(structure.ident.to_string().into(), members.into()).within_limit(at)?
            }
            GlobalDeclaration::ConstAssert(assertion) => self.value(&assertion.expression)?,
            GlobalDeclaration::Void => ValueShape::Small,
        };
        Ok(Meaning { shape, ..Meaning::default() })
    }

    fn function(&mut self, function: &Function, is_given: bool, at: usize) -> Proved<Meaning> {
        let shape = function.return_type.as_ref().map_or(Ok(ValueShape::Small), |ty| self.shape_of(ty, at))?;
        if is_given {
            self.spend(if *function.ident.name() == "slope" { SLOPE } else { GIVEN_FUNCTION });
        } else {
            let parameters = function.parameters.iter().map(|parameter| {
                let shape = self.shape_of(&parameter.ty, at)?;
                Ok((parameter.ident.to_string(), Meaning { shape, ..Meaning::default() }))
            });
            self.locals = parameters.collect::<Proved<_>>()?;
            self.block(&function.body)?;
        }
        Ok(Meaning { shape, effects: self.effects.clone(), ..Meaning::default() })
    }

    /// Its `whole` is the value that it starts with.
    fn variable(&mut self, variable: &Declaration, at: usize) -> Proved<Meaning> {
        let first = variable.initializer.as_ref().map(|value| self.value(value)).transpose()?;
        let shape = variable.ty.as_ref().map(|ty| self.shape_of(ty, at)).transpose()?.or(first).unwrap_or_default();
        self.spend(shape.bulk());
        self.effects.cost.check(STEER_LIMIT, "this", at)?;
        let lookup = |name: &str| self.lookup(name);
        let whole = variable.initializer.as_ref().and_then(|value| loops::evaluate(value, &lookup));
        let whole = whole.and_then(|whole| variable.ty.as_ref().map_or(Some(whole), |ty| whole.as_type(ty, &lookup)));
        Ok(Meaning { shape, whole, ..Meaning::default() })
    }

    fn block(&mut self, block: &CompoundStatement) -> Proved<()> {
        let outer = self.locals.len();
        for statement in &block.statements {
            self.deeper(statement.span().start, |walker| walker.statement(statement))?;
            self.effects.cost.check(STEER_LIMIT, "up to here, the function", statement.span().start)?;
        }
        self.locals.truncate(outer);
        Ok(())
    }

    fn statement(&mut self, statement: &StatementNode) -> Proved<()> {
        let at = statement.span().start;
        self.spend(1);
        match statement.node() {
            Statement::Void | Statement::Break(_) | Statement::Continue(_) => Ok(()),
            Statement::Compound(block) => self.block(block),
            Statement::Assignment(assignment) => {
                let is_phony =
                    matches!(assignment.lhs.node(), Expression::TypeOrIdentifier(name) if *name.ident.name() == "_");
                self.value(&assignment.rhs)?;
                self.write_long_if(matches!(assignment.operator, Assign::DivisionEqual | Assign::ModuloEqual), 1);
                if is_phony { Ok(()) } else { self.changed(&assignment.lhs).map(drop) }
            }
            Statement::Increment(change) => self.changed(&change.expression).map(drop),
            Statement::Decrement(change) => self.changed(&change.expression).map(drop),
            Statement::If(choice) => {
                let later = choice.else_if_clauses.iter().map(|clause| (&clause.expression, &clause.body));
                let clauses: Vec<_> =
                    [(&choice.if_clause.expression, &choice.if_clause.body)].into_iter().chain(later).collect();
                self.clauses(&clauses)?;
                choice.else_clause.as_ref().map_or(Ok(()), |clause| self.block(&clause.body))
            }
            Statement::Switch(switch) => {
                self.value(&switch.expression)?;
                for clause in &switch.clauses {
                    for selector in &clause.case_selectors {
                        self.spend(1);
                        if let CaseSelector::Expression(value) = selector {
                            self.value(value)?;
                        }
                    }
                    self.block(&clause.body)?;
                }
                Ok(())
            }
            Statement::For(repeat) => self.counted_loop(repeat, at),
            Statement::Loop(_) | Statement::While(_) => fault(at, LOOPS),
            Statement::Discard(_) => fault(at, "`discard` is for pixels"),
            Statement::Return(result) => result.expression.iter().try_for_each(|value| self.value(value).map(drop)),
            Statement::FunctionCall(call) => self.call(&call.call, at).map(drop),
            Statement::ConstAssert(assertion) => self.value(&assertion.expression).map(drop),
            Statement::Declaration(variable) => {
                let meaning = self.variable(variable, at)?;
                let whole =
                    meaning.whole.filter(|_| matches!(variable.kind, DeclarationKind::Const | DeclarationKind::Let));
                self.locals.push((variable.ident.to_string(), Meaning { whole, ..meaning }));
                Ok(())
            }
        }
    }

    /// Compilers nest each `else if` in the one before.
    fn clauses(&mut self, clauses: &[(&ExpressionNode, &CompoundStatement)]) -> Proved<()> {
        let Some(((condition, body), rest)) = clauses.split_first() else { return Ok(()) };
        self.value(condition)?;
        self.block(body)?;
        self.deeper(condition.span().start, |walker| walker.clauses(rest))
    }

    fn counted_loop(&mut self, repeat: &ForStatement, at: usize) -> Proved<()> {
        let (Some(Statement::Declaration(counter)), Some(condition), Some(update)) =
            (repeat.initializer.as_deref(), &repeat.condition, &repeat.update)
        else {
            return fault(at, LOOPS);
        };
        let (name, Some(first)) = (counter.ident.to_string(), self.variable(counter, at)?.whole) else {
            return fault(at, LOOPS);
        };
        let before = std::mem::take(&mut self.effects.cost);

        self.locals.push((name.clone(), Meaning::default()));
        self.value(condition)?;
        self.statement(update)?;
        self.locals.pop();
        self.locals.push((name.clone(), Meaning { read_only: Some("counts a loop"), ..Meaning::default() }));
        self.block(&repeat.body)?;
        self.locals.pop();

        let turn = self.effects.cost;
        let most = STEER_LIMIT.run / turn.run;
        let Some(turns) = loops::turns((&name, first), condition, update, most, &|name| self.lookup(name)) else {
            return fault(at, format!("{LOOPS}, and this one must end within {most} turns"));
        };
        let copies = if turns <= UNROLLED_TURNS { turns.max(1) } else { 1 };
        self.effects.cost = OperationCount {
            written: before.written + copies * turn.written,
            run: before.run + turns.max(1) * turn.run,
        };
        Ok(())
    }
}
