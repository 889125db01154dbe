//! Numbers in s-expressions, as PDDL writes them: `(>= (gold Ada) 3)`.

use super::{position, show::list};
use crate::{
    Bound, Fact, Literal, NumberId, Problem, Quantity, Status, Value, World,
    sexp::{self, Sexp},
};

impl World {
    /// Reads what a game sets: `(at Ada mill)`, `(not (open gate))` or `(= (gold Ada) 3)`.
    pub fn parse_status(&self, text: &str) -> Result<Status, Problem> {
        let status = sexp::parse("", text).and_then(|written| match self.comparison(&written)? {
            Some(("=", quantity, value)) => Ok(Status::Number(quantity, value)),
            _ => match self.read_literal(&written)? {
                it if self.bound(it.atom.predicate, true).is_none() => Ok(Status::Fact(it)),
                _ => Err(written.problem("a number is set with `=`")),
            },
        });
        status
            .map_err(|it| Problem { message: format!("in `{text}`: {}", it.message), origin: None })
    }

    /// A status as [`Self::parse_status`] reads it.
    pub fn show_status(&self, status: &Status) -> String {
        match status {
            Status::Fact(literal) => self.show_part(literal),
            Status::Number(quantity, value) => {
                format!("(= {} {value})", self.show_quantity(quantity))
            }
        }
    }

    /// A status as a world's script might put it: `gold(Ada) = 3`, `at(Ada) = the mill`, `open(the gate)`.
    pub fn display_status(&self, status: &Status) -> String {
        let call = |name: &str, args: &[crate::ThingId]| match args {
            [] => name.to_owned(),
            args => format!(
                "{name}({})",
                Vec::from_iter(args.iter().map(|&it| &*self[it].name)).join(", ")
            ),
        };
        let Literal { atom: Fact { predicate, args }, positive } = match status {
            Status::Number(Quantity { number, args }, value) => {
                return format!("{} = {value}", call(&self[*number].name, args));
            }
            Status::Fact(literal) => literal,
        };
        let name = &self[*predicate].name;
        match (self[*predicate].one, positive) {
            (Some(one), true) => {
                let mut owners = args.clone();
                let value = owners.remove(one);
                format!("{} = {}", call(name, &owners), self[value].name)
            }
            (_, true) => call(name, args),
            (_, false) => format!("no({})", call(name, args)),
        }
    }

    /// A literal as a comparison, if it is part of a number.
    pub(super) fn show_bound(&self, fact: &Fact, positive: bool) -> Option<String> {
        let (number, bound) = self.bound(fact.predicate, positive)?;
        let quantity = self.show_quantity(&Quantity { number, args: fact.args.clone() });
        Some(match bound {
            Bound::AtLeast(least) => format!("(>= {quantity} {least})"),
            Bound::AtMost(most) => format!("(<= {quantity} {most})"),
        })
    }

    fn show_quantity(&self, Quantity { number, args }: &Quantity) -> String {
        list(&self[*number].name, args.iter().map(|&arg| self.show_thing(arg)))
    }

    /// The literals that must all hold for a comparison to, if this is one.
    pub(super) fn read_bounds(
        &self,
        written: &Sexp,
    ) -> Result<Option<Vec<Literal<Fact>>>, Problem> {
        let Some((sign, quantity, value)) = self.comparison(written)? else { return Ok(None) };
        let bounds = match sign {
            ">=" => vec![Bound::AtLeast(value)],
            ">" => vec![Bound::AtLeast(value + 1)],
            "<=" => vec![Bound::AtMost(value)],
            "<" => vec![Bound::AtMost(value - 1)],
            _ => vec![Bound::AtLeast(value), Bound::AtMost(value)],
        };
        let literals = Vec::from_iter(bounds.iter().flat_map(|&it| self.bounded(&quantity, it)));
        if literals.is_empty() {
            let range = self.show_range(quantity.number);
            return Err(written.problem(format!("{range}, so this is always true or never")));
        }
        Ok(Some(literals))
    }

    /// The parts of `(SIGN (NUMBER ARG...) VALUE)`, if this begins with a sign.
    fn comparison<'s>(
        &self,
        written: &'s Sexp,
    ) -> Result<Option<(&'s str, Quantity, i32)>, Problem> {
        let (sign, args) = written.call("a fact")?;
        let is_number = |name: &str| position("", name, self.numbers.iter().map(|it| &*it.name));
        let usage =
            |name: &str| written.problem(format!("compare a number as in `(>= ({name} ...) 3)`"));
        if is_number(sign).is_ok() {
            return Err(usage(sign));
        }
        if ![">=", ">", "<=", "<", "="].contains(&sign) {
            return Ok(None);
        }
        let [quantity, value] = args else { return Err(usage("NAME")) };
        let (name, args) = quantity.call("a number with its arguments")?;
        let args = Vec::from_iter(args.iter().map(Sexp::argument));
        let names = self.numbers.iter().map(|it| it.name.as_str());
        let quantity = position("number", name, names).map(NumberId).and_then(|number| {
            let values = self.arguments(name, &self[number].params, &args)?;
            Ok(Quantity { number, args: values.iter().filter_map(Value::thing).collect() })
        });
        let quantity = quantity.map_err(|message| written.problem(message))?;
        let (number, word) = (&self[quantity.number], value.word("a whole number")?);
        match word.parse().ok().filter(|it| (number.min..=number.max).contains(it)) {
            Some(value) => Ok(Some((sign, quantity, value))),
            None => Err(written
                .problem(format!("{}, and cannot be {word}", self.show_range(quantity.number)))),
        }
    }

    /// `` `gold` runs from 0 to 5 ``
    pub fn show_range(&self, number: NumberId) -> String {
        let number = &self[number];
        format!("`{}` runs from {} to {}", number.name, number.min, number.max)
    }
}
