//! Counts the turns of a `for` loop, by running its header.
//!
//! Only whole numbers within an i32 are evaluated, and none that is unsigned may go below 0. So nothing wraps or
//! rounds, and a GPU comes to the same count.

use wgsl_parse::syntax::{
    AssignmentOperator as Assign, BinaryOperator as Binary, Expression, LiteralExpression as Literal, Statement,
    TypeExpression, UnaryOperator as Unary,
};

/// A whole number that is known before the code runs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Whole {
    pub value: i64,
    is_unsigned: bool,
}

/// What the code has declared under a name, if anything, and its value if that is known.
pub(super) type Lookup<'a> = &'a dyn Fn(&str) -> Option<Option<Whole>>;

impl Whole {
    fn new(value: i64, is_unsigned: bool) -> Option<Self> {
        (i32::try_from(value).is_ok() && !(is_unsigned && value < 0)).then_some(Self { value, is_unsigned })
    }

    /// As a declaration or a conversion of this type makes it.
    pub fn as_type(self, ty: &TypeExpression, lookup: Lookup<'_>) -> Option<Self> {
        let name = ty.ident.to_string();
        (["i32", "u32"].contains(&name.as_str()) && lookup(&name).is_none())
            .then(|| Self::new(self.value, name == "u32"))?
    }

    fn apply(self, operator: Binary, other: Self) -> Option<Self> {
        let (left, right) = (self.value, other.value);
        let bits = (0..32).contains(&right).then_some(right);
        let value = match operator {
            Binary::Addition => left + right,
            Binary::Subtraction => left - right,
            Binary::Multiplication => left * right,
            Binary::Division => left.checked_div(right)?,
            Binary::Remainder => left.checked_rem(right)?,
            Binary::ShiftLeft => return Self::new(left << bits?, self.is_unsigned),
            Binary::ShiftRight => return Self::new(left >> bits?, self.is_unsigned),
            _ => return None,
        };
        Self::new(value, self.is_unsigned || other.is_unsigned)
    }
}

pub(super) fn evaluate(expression: &Expression, lookup: Lookup<'_>) -> Option<Whole> {
    match expression {
        Expression::Literal(Literal::AbstractInt(value)) => Whole::new(*value, false),
        Expression::Literal(Literal::I32(value)) => Whole::new((*value).into(), false),
        Expression::Literal(Literal::U32(value)) => Whole::new((*value).into(), true),
        Expression::Parenthesized(inner) => evaluate(&inner.expression, lookup),
        Expression::TypeOrIdentifier(name) => lookup(&name.ident.name())?,
        Expression::Unary(unary) if unary.operator == Unary::Negation => {
            evaluate(&unary.operand, lookup).and_then(|operand| Whole::new(-operand.value, operand.is_unsigned))
        }
        Expression::Binary(binary) => {
            evaluate(&binary.left, lookup)?.apply(binary.operator, evaluate(&binary.right, lookup)?)
        }
        Expression::FunctionCall(call) if call.arguments.len() == 1 => {
            evaluate(&call.arguments[0], lookup)?.as_type(&call.ty, lookup)
        }
        _ => None,
    }
}

/// Whether a condition is sure to be false.
fn fails(condition: &Expression, lookup: Lookup<'_>) -> bool {
    let binary = match condition {
        Expression::Parenthesized(inner) => return fails(&inner.expression, lookup),
        Expression::Binary(binary) => binary,
        _ => return false,
    };
    if binary.operator == Binary::ShortCircuitAnd {
        return fails(&binary.left, lookup) || fails(&binary.right, lookup);
    }
    evaluate(&binary.left, lookup).zip(evaluate(&binary.right, lookup)).is_some_and(|(left, right)| {
        match binary.operator {
            Binary::LessThan => left.value >= right.value,
            Binary::LessThanEqual => left.value > right.value,
            Binary::GreaterThan => left.value <= right.value,
            Binary::GreaterThanEqual => left.value < right.value,
            Binary::Inequality => left.value == right.value,
            _ => false,
        }
    })
}

/// The counter after `update`, which must assign to it.
fn updated(update: &Statement, counter: &str, before: Whole, lookup: Lookup<'_>) -> Option<Whole> {
    let one = Whole::new(1, false)?;
    let (place, after) = match update {
        Statement::Increment(update) => (&update.expression, before.apply(Binary::Addition, one)?),
        Statement::Decrement(update) => (&update.expression, before.apply(Binary::Subtraction, one)?),
        Statement::Assignment(update) => {
            let operand = evaluate(&update.rhs, lookup)?;
            let after = match update.operator {
                Assign::Equal => Whole::new(operand.value, before.is_unsigned),
                Assign::PlusEqual => before.apply(Binary::Addition, operand),
                Assign::MinusEqual => before.apply(Binary::Subtraction, operand),
                Assign::TimesEqual => before.apply(Binary::Multiplication, operand),
                Assign::DivisionEqual => before.apply(Binary::Division, operand),
                Assign::ShiftLeftAssign => before.apply(Binary::ShiftLeft, operand),
                Assign::ShiftRightAssign => before.apply(Binary::ShiftRight, operand),
                _ => None,
            };
            (&update.lhs, after?)
        }
        _ => return None,
    };
    matches!(place.node(), Expression::TypeOrIdentifier(name) if *name.ident.name() == counter).then_some(after)
}

/// The turns of a loop whose `counter` starts at `first`, or `None` unless it is sure to end within `most`.
pub(super) fn turns(
    (counter, first): (&str, Whole),
    condition: &Expression,
    update: &Statement,
    most: u64,
    lookup: Lookup<'_>,
) -> Option<u64> {
    let mut value = first;
    for turn in 0..=most {
        let with_counter = move |name: &str| if name == counter { Some(Some(value)) } else { lookup(name) };
        if fails(condition, &with_counter) {
            return Some(turn);
        }
        value = updated(update, counter, value, &with_counter)?;
    }
    None
}
