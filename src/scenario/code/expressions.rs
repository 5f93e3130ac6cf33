//! Goes through expressions and types. Each returns its shape, and adds its cost to the present function's.

use std::rc::Rc;

use wgsl_parse::syntax::{BinaryOperator, Expression, ExpressionNode, FunctionCall, TypeExpression, UnaryOperator};

use super::{
    CodeFault, Proved,
    builtins::{FUNCTIONS, LONG_FUNCTIONS, SMALL_TYPES, is_among, is_matrix},
    fault, loops,
    shape::{MOST_PARTS, ValueShape},
    walk::Walker,
};
use crate::scenario::{schema::nearest_word, suggestion};

/// The operations of one of WGSL's own functions.
const BUILTIN_FUNCTION: u64 = 4;
/// What a long function or a division counts as when it is written out. Of whole numbers, a division takes lavapipe as
/// long to compile as a sine does.
const WRITTEN_LONG: u64 = 20;

impl ValueShape {
    pub(super) fn within_limit(self, at: usize) -> Proved<Self> {
        if self.parts() > MOST_PARTS {
            return fault(at, format!("an array or a struct holds at most {MOST_PARTS} numbers or vectors"));
        }
        Ok(self)
    }
}

impl Walker<'_> {
    /// An expression whose whole value is used.
    pub fn value(&mut self, expression: &ExpressionNode) -> Proved<ValueShape> {
        let shape = self.expression(expression)?;
        self.spend(shape.bulk());
        Ok(shape)
    }

    /// An expression that is assigned to, or whose address is taken.
    pub fn changed(&mut self, place: &ExpressionNode) -> Proved<ValueShape> {
        let shape = self.expression(place)?;
        let mut root = place;
        loop {
            root = match root.node() {
                Expression::Parenthesized(inner) => &inner.expression,
                Expression::Indexing(indexing) => &indexing.base,
                Expression::Unary(unary) => &unary.operand,
                Expression::NamedComponent(member) => {
                    if matches!(self.shape_alone(&member.base)?, ValueShape::Struct(name, _) if *name == *"Attributes")
                    {
                        self.effects.assigned_attributes.insert(member.component.to_string());
                    }
                    &member.base
                }
                Expression::TypeOrIdentifier(name) => {
                    let (name, at) = (name.ident.to_string(), root.span().start);
                    let reason = self.meaning(&name, at)?.and_then(|meaning| meaning.read_only);
                    return reason
                        .map_or(Ok(shape), |reason| fault(at, format!("`{name}` {reason}, and can't be changed")));
                }
                _ => return Ok(shape),
            };
        }
    }

    /// The shape of a name, or of what it points to. That is all that `changed` needs, and walks nothing twice.
    fn shape_alone(&mut self, expression: &ExpressionNode) -> Proved<ValueShape> {
        match expression.node() {
            Expression::Parenthesized(inner) => self.shape_alone(&inner.expression),
            Expression::Unary(unary) => self.shape_alone(&unary.operand),
            Expression::TypeOrIdentifier(name) => self.shape_of(name, expression.span().start),
            _ => Ok(ValueShape::Small),
        }
    }

    fn expression(&mut self, expression: &ExpressionNode) -> Proved<ValueShape> {
        let at = expression.span().start;
        self.deeper(at, |walker| match expression.node() {
            Expression::Literal(_) => Ok(ValueShape::Small),
            Expression::Parenthesized(inner) => walker.expression(&inner.expression),
            Expression::TypeOrIdentifier(name) => walker.shape_of(name, at),
            Expression::FunctionCall(call) => walker.call(call, at),
            Expression::NamedComponent(member) => {
                let base = walker.expression(&member.base)?;
                walker.member(&base, &member.component.to_string(), expression.span().end - 1)
            }
            Expression::Indexing(indexing) => {
                let base = walker.expression(&indexing.base)?;
                walker.expression(&indexing.index)?;
                let is_constant = loops::evaluate(&indexing.index, &|name| walker.lookup(name)).is_some();
                // Without memory to index, a compiler tests for each item in turn.
                walker.effects.cost.written += if is_constant { 0 } else { base.bulk() };
                walker.spend(1);
                Ok(base.item())
            }
            Expression::Unary(unary) if unary.operator == UnaryOperator::AddressOf => walker.changed(&unary.operand),
            Expression::Unary(unary) => {
                walker.spend((unary.operator != UnaryOperator::Indirection).into());
                walker.expression(&unary.operand)
            }
            Expression::Binary(binary) => {
                let (left, right) = (walker.expression(&binary.left)?, walker.expression(&binary.right)?);
                walker.spend(left.parts() * right.parts());
                walker
                    .write_long_if(matches!(binary.operator, BinaryOperator::Division | BinaryOperator::Remainder), 1);
                Ok(if left.parts() > right.parts() { left } else { right })
            }
        })
    }

    /// `spent` has been counted for it already.
    pub fn write_long_if(&mut self, is_long: bool, spent: u64) {
        self.effects.cost.written += if is_long { WRITTEN_LONG - spent } else { 0 };
    }

    fn member(&mut self, base: &ValueShape, name: &str, at: usize) -> Proved<ValueShape> {
        let ValueShape::Struct(structure, members) = base else { return Ok(ValueShape::Small) };
        if let Some((_, shape)) = members.iter().find(|(own, _)| own == name) {
            self.effects.members.insert((structure.to_string(), name.to_owned()));
            return Ok(shape.clone());
        }
        // A struct with nothing in it has one such member, since WGSL needs one.
        let known: Vec<_> = members.iter().map(|(own, _)| own.as_str()).filter(|own| !own.starts_with('_')).collect();
        let hint = if known.is_empty() { "the scenario declares none".to_owned() } else { suggestion(name, known) };
        let structure = if **structure == *"_World" { "world" } else { structure };
        fault(at, format!("`{structure}` has no `{name:.64}`; {hint}"))
    }

    pub fn call(&mut self, call: &FunctionCall, at: usize) -> Proved<ValueShape> {
        let name = call.ty.ident.to_string();
        let arguments = call.arguments.iter().map(|argument| self.value(argument)).collect::<Proved<Vec<_>>>()?;
        let largest = arguments.iter().max_by_key(|shape| shape.parts()).cloned().unwrap_or_default();
        if let Some(meaning) = self.meaning(&name, at)? {
            self.effects.cost.written += 1 + meaning.effects.cost.written;
            self.effects.cost.run += 1 + meaning.effects.cost.run;
            self.effects.members.extend(meaning.effects.members);
            self.effects.assigned_attributes.extend(meaning.effects.assigned_attributes);
            self.effects.calls.extend(meaning.effects.calls);
            if self.is_given(&name) {
                let field = call.arguments.first().and_then(|argument| self.field_named_by(argument));
                self.effects.calls.insert((name, field));
            }
        } else if is_among(&name, FUNCTIONS) {
            self.spend(BUILTIN_FUNCTION * largest.parts().pow(2));
            self.write_long_if(is_among(&name, LONG_FUNCTIONS), BUILTIN_FUNCTION);
            return self.template(&call.ty).map(|_| largest);
        } else if name == "array" && call.ty.template_args.is_none() {
            return ValueShape::Array(arguments.len() as u64, Rc::new(largest)).within_limit(at);
        }
        self.shape_of(&call.ty, at)
    }

    /// The NAME of `fields.NAME`.
    fn field_named_by(&self, expression: &ExpressionNode) -> Option<String> {
        let Expression::NamedComponent(member) = expression.node() else { return None };
        let is_of_fields =
            matches!(member.base.node(), Expression::TypeOrIdentifier(base) if *base.ident.name() == "fields");
        (is_of_fields && self.is_given("fields")).then(|| member.component.to_string())
    }

    /// Of a type, or of anything else that has a name.
    pub fn shape_of(&mut self, ty: &TypeExpression, at: usize) -> Proved<ValueShape> {
        let (name, arguments) = (ty.ident.to_string(), self.template(ty)?);
        if let Some(meaning) = self.meaning(&name, at)? {
            return Ok(meaning.shape);
        }
        match (name.as_str(), &arguments[..]) {
            ("ptr", [_, pointee, ..]) => Ok(pointee.clone()),
            ("array", [item, ..]) => {
                let length = ty.template_args.iter().flatten().nth(1).map(|length| &length.expression);
                match length.and_then(|length| loops::evaluate(length, &|name| self.lookup(name))) {
                    Some(length) if length.value > 0 => {
                        ValueShape::Array(length.value as u64, Rc::new(item.clone())).within_limit(at)
                    }
                    _ => fault(at, "an array needs a constant length, as in `array<f32, 8>`"),
                }
            }
            ("function", []) => Ok(ValueShape::Small),
            _ if is_among(&name, SMALL_TYPES) => Ok(ValueShape::Small),
            _ if is_matrix(&name) => Ok(ValueShape::Matrix),
            _ => Err(self.unknown(&name, at)),
        }
    }

    fn template(&mut self, ty: &TypeExpression) -> Proved<Vec<ValueShape>> {
        ty.template_args.iter().flatten().map(|argument| self.expression(&argument.expression)).collect()
    }

    fn unknown(&self, name: &str, at: usize) -> CodeFault {
        let declared = self.globals.keys().chain(self.locals.iter().map(|(own, _)| own)).map(String::as_str);
        let mut known: Vec<_> = declared.chain(FUNCTIONS.split(' ')).chain(SMALL_TYPES.split(' ')).collect();
        known.sort_unstable();
        let hint = match name {
            "sums" => "; `steer` has it as a second argument, `sums: Sums`".into(),
            "next" => "; `steer` has it as a third argument, `next: ptr<function, Attributes>`".into(),
            _ => nearest_word(name, &known).map_or(String::new(), |nearest| format!("; did you mean `{nearest}`?")),
        };
        CodeFault { offset: Some(at), problem: format!("unknown name `{name:.64}`{hint}") }
    }
}
