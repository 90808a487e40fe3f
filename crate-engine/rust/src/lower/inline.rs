//! A call of a thin wrapper becomes what is inside it. `ctx.db.player().insert(row)` has two, and is made for each row.

use super::assemble::Value;
use super::function::{Goal, Lowering};
use crate::types::Ty;
use crate::vm::code::{FunctionId, Instruction, Operand};

impl Lowering<'_> {
    /// `None` unless the function only gives a constant, or only hands its parameters and constants to a native.
    pub fn inlined(&mut self, id: FunctionId, args: &[Value], output: &Ty, goal: Goal) -> Option<Value> {
        let callee = self.linker.ahead_of_time(id)?;
        if let Some(constant) = callee.literal() {
            return Some(Value::Constant(constant.clone()));
        }
        let mut code = callee.code.iter().filter(|instruction| !matches!(instruction, Instruction::Release { .. }));
        let (&Instruction::Native { to, native, args: operands }, &Instruction::Return { value, .. }) =
            (code.next()?, code.next()?)
        else {
            return None;
        };
        [Operand::Copy(to), Operand::Take(to)].contains(&value).then_some(())?;
        // A value that is moved in cannot be handed on twice.
        let mut unused = Vec::from_iter(args.iter().map(Some));
        let inputs = callee.operands[operands.range()].iter().map(|&operand| match operand {
            Operand::Copy(register) | Operand::Take(register) => unused.get_mut(usize::from(register))?.take().cloned(),
            Operand::Constant(index) => Some(Value::Constant(callee.constants[usize::from(index)].clone())),
        });
        let (inputs, (native, instantiation)) =
            (inputs.collect::<Option<_>>()?, callee.natives[native as usize].clone());
        let to = self.destination(goal, output);
        Some(self.code.native(to, native, instantiation, inputs))
    }
}
