//! A `format!` of nothing but integers and strings is one native, with no `Arguments` and no `Formatter`.

use super::assemble::Value;
use super::function::{Goal, Lowering};
use crate::items::Lang;
use crate::problem::Checked;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Head, Ty};

impl Lowering<'_> {
    /// `None` unless the call is such a `format!`.
    pub fn plain_format(&mut self, callee: ExprId, args: &[ExprId], output: &Ty, goal: Goal) -> Checked<Option<Value>> {
        let Some((inputs, types)) = self.plain_inputs(callee, args) else { return Ok(None) };
        let inputs = self.values(&inputs)?;
        self.call_native("fmt::plain", &types, inputs, output, goal).map(Some)
    }

    /// The text before, the options and the value of each placeholder, and then the text after. Also the values' types.
    fn plain_inputs(&self, callee: ExprId, args: &[ExprId]) -> Option<(Vec<ExprId>, Vec<Ty>)> {
        let &[arguments] = args else { return None };
        self.has_role(callee, "format").then_some(())?;
        let &[mut parts, after] = self.inputs_of(arguments, "arguments")? else { return None };
        while let ExprKind::Coerce(_, inner) | ExprKind::Borrow { place: inner, .. } | ExprKind::Deref(inner) =
            self.body[parts].kind
        {
            parts = inner;
        }
        let ExprKind::Array(parts) = &self.body[parts].kind else { return None };
        let (mut inputs, mut types) = (Vec::new(), Vec::new());
        for &part in parts {
            let &[before, spec, value] = self.inputs_of(part, "display")? else { return None };
            let ty = self.linker.represented(&self.ty(value).ok()?).clone();
            let is_plain =
                matches!(ty.head(), Head::Int(_) | Head::Str) || self.items.lang.args_of(&ty, Lang::String).is_some();
            is_plain.then_some(())?;
            inputs.extend([before, spec, value]);
            types.push(ty);
        }
        inputs.push(after);
        Some((inputs, types))
    }

    fn inputs_of(&self, call: ExprId, role: &str) -> Option<&[ExprId]> {
        let ExprKind::Call(callee, inputs) = &self.body[call].kind else { return None };
        self.has_role(*callee, role).then_some(inputs)
    }

    fn has_role(&self, callee: ExprId, role: &str) -> bool {
        let Head::FnItem(def) = self.body[callee].ty.head() else { return false };
        self.items.def(def).attribute("formatting").is_some_and(|it| &**it == role)
    }
}
