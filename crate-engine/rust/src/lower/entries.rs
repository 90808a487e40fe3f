//! `map.entry(key).or_insert(0)` is one call, with no `Entry` in between. Most grouping is written so.

use super::assemble::Value;
use super::function::{Goal, Lowering};
use super::locations::{Location, Step};
use crate::problem::Checked;
use crate::tree::{ExprId, ExprKind};
use crate::types::{DefId, Head, Ty};

/// The field of a map that holds its table.
const TABLE: u32 = 0;

impl Lowering<'_> {
    /// `None` unless the call is such a pair.
    pub fn fused_entry(&mut self, callee: &Ty, args: &[ExprId], output: &Ty, goal: Goal) -> Checked<Option<Value>> {
        let Some((fused, inputs)) = self.fusion(callee, args) else { return Ok(None) };
        let mut values = self.values(&inputs)?;
        if !self.code.is_reachable() {
            return Ok(Some(Value::UNIT));
        }
        let map = Location::behind(self.code.in_register(values[0].clone()));
        values[0] = Value::Register(self.borrow(&map.then(Step::Field(TABLE))));
        self.call_function(fused, callee.args(), values, output, goal).map(Some)
    }

    /// The function that does both, and its inputs: the map, the key, and any default.
    fn fusion(&self, callee: &Ty, args: &[ExprId]) -> Option<(DefId, Vec<ExprId>)> {
        let (Head::FnItem(def), [entry, default @ ..]) = (callee.head(), args) else { return None };
        let def = self.items.def(def);
        let fused = self.items.defs.value_member(def.parent?, def.attribute("fused")?)?;
        let ExprKind::Call(maker, inputs) = &self.body[*entry].kind else { return None };
        let Head::FnItem(maker) = self.body[*maker].ty.head() else { return None };
        // The default is now worked out before the search, which may run the user's `cmp`. So it must have no effects.
        let is_plain = |&expr: &ExprId| {
            use ExprKind::{Closure, Float, Function, Int, Str};
            matches!(self.body[expr].kind, Int(_) | Float(_) | Str(_) | Function | Closure)
        };
        let fits = self.items.def(maker).has_attribute("makes_entry") && default.iter().all(is_plain);
        fits.then(|| (fused, [inputs, default].concat()))
    }
}
