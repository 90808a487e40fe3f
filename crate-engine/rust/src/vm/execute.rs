//! The loop that runs instructions.

use super::arithmetic::{self, Scalar};
use super::code::{Function, FunctionId, Instruction, Operand, Reg, Target};
use super::machine::{Frame, Machine};
use super::place::{self, Steps};
use super::{Fields, Halt, Val, VmResult};
use std::hint::black_box;
use std::mem::take;

/// The stack always reaches this far above a frame's base, so that no use of a register needs a bounds check.
pub(super) const REGISTERS: usize = 1 << Reg::BITS;
type Registers = [Val; REGISTERS];

impl<'a> Machine<'a> {
    /// Runs the innermost frame until it returns. On a halt the frames are left as they were, for the stack trace.
    pub(super) fn execute(&mut self) -> VmResult<Val> {
        // A browser optimizes a wasm function for its next call, and never for the one that is running. So the loop is
        // left at each checkpoint, and the pointer keeps it a function of its own.
        let resume = black_box(Self::resume as fn(&mut Self, usize) -> _);
        let floor = self.frames.len();
        loop {
            if let Some(value) = resume(self, floor)? {
                return Ok(value);
            }
        }
    }

    /// Runs until fewer than `floor` frames are left, or gives `None` at a checkpoint.
    fn resume(&mut self, floor: usize) -> VmResult<Option<Val>> {
        let &Frame { mut function, mut base, mut pc, .. } = self.frames.last().ok_or_else(broken)?;
        let mut code = &function.code[..];
        let mut registers = window(&mut self.stack, base)?;

        let halt = 'run: loop {
            macro_rules! attempt {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(halt) => break 'run halt,
                    }
                };
            }
            macro_rules! at {
                ($register:expr) => {
                    registers[usize::from($register)]
                };
            }
            macro_rules! set {
                ($register:expr, $value:expr) => {{
                    let value = $value;
                    at!($register).set(value)
                }};
            }
            macro_rules! set_integer {
                ($register:expr, $operator:expr, $ty:expr, $left:expr, $right:expr) => {{
                    let (left, right) = ($left, $right);
                    match arithmetic::narrow_bits($operator, $ty, left, right) {
                        Some(bits) => at!($register).set_narrow($ty, bits),
                        None => set!($register, attempt!(arithmetic::narrow($operator, $ty, left, right))),
                    }
                }};
            }
            macro_rules! fetch {
                ($operand:expr) => {
                    fetch(registers, function, $operand)
                };
            }
            macro_rules! look {
                ($operand:expr, |$value:ident| $work:expr) => {{
                    let $value = match $operand {
                        Operand::Copy(register) | Operand::Take(register) => &at!(register),
                        Operand::Constant(index) => &function.constants[usize::from(index)],
                    };
                    let result = attempt!($work);
                    if let Operand::Take(register) = $operand {
                        set!(register, Val::Unit);
                    }
                    result
                }};
            }
            // Work that needs more of the machine than this frame's registers.
            macro_rules! beyond {
                ($work:expr) => {{
                    let result = attempt!($work);
                    registers = attempt!(window(&mut self.stack, base));
                    result
                }};
            }
            macro_rules! through {
                ($register:expr, |$place:ident| $work:expr) => {{
                    let $place = &self.stack[base + usize::from($register)];
                    beyond!($work)
                }};
            }
            macro_rules! go_on_at {
                ($next:expr) => {
                    if self.fuel.is_due() {
                        self.suspend_at(pc);
                        attempt!(self.checkpoint());
                        self.suspend_at($next);
                        return Ok(None);
                    }
                    pc = $next;
                };
            }
            macro_rules! jump_if {
                ($condition:expr, $target:expr) => {
                    if $condition {
                        let Target { pc: next, fuel } = $target;
                        self.fuel.until_checkpoint -= i64::from(fuel);
                        go_on_at!(next as usize);
                    }
                };
            }
            macro_rules! call {
                ($to:expr, $id:expr, $args:expr) => {{
                    let id = $id;
                    let mut parameter = function.registers;
                    for &operand in &function.operands[$args.range()] {
                        set!(parameter, fetch!(operand));
                        parameter += 1;
                    }
                    self.suspend_at(pc);
                    let callee_base = base + usize::from(function.registers);
                    function = attempt!(self.enter(id, callee_base, $to));
                    (code, base, pc) = (&function.code, callee_base, 0);
                    registers = attempt!(window(&mut self.stack, base));
                }};
            }

            let Some(instruction) = code.get(pc) else { break broken() };
            pc += 1;
            match *instruction {
                Instruction::Move { to, value } => set!(to, fetch!(value)),
                Instruction::Release { register } => set!(register, Val::Unit),

                Instruction::Integer { operator, ty, to, left, right } => {
                    set_integer!(to, operator, ty, attempt!(at!(left).as_i64()), attempt!(at!(right).as_i64()));
                }
                Instruction::IntegerWith { operator, ty, to, left, right } => {
                    set_integer!(to, operator, ty, attempt!(at!(left).as_i64()), right);
                }
                Instruction::Arithmetic { operator, to, left, right } => {
                    set!(to, attempt!(arithmetic::self_typed(operator, &at!(left), &at!(right))));
                }
                Instruction::Cast { ty, to, value } => match (&at!(value), ty) {
                    (&Val::Int(bits), Scalar::Int(ty)) if ty.bits() <= 64 => at!(to).set_narrow(ty, bits),
                    (value, _) => set!(to, attempt!(arithmetic::cast(value, ty))),
                },
                Instruction::Compare { to, left, right } => {
                    set!(to, at!(left).compare(&at!(right)).map_or(Val::None, |order| Val::Int(order as i64 + 1)));
                }

                Instruction::Jump { target } => jump_if!(true, target),
                Instruction::Branch { when, left, right, target } => {
                    jump_if!(when.has(at!(left).compare(&at!(right))), target);
                }
                Instruction::BranchWith { when, left, right, target } => {
                    let order = match at!(left) {
                        Val::Int(left) => Some(left.cmp(&right.into())),
                        Val::U64(left) => Some(left.cmp(&(right as u64))),
                        ref other => other.compare(&Val::Int(right.into())),
                    };
                    jump_if!(when.has(order), target);
                }
                Instruction::BranchNone { is_none, value, target } => {
                    jump_if!(matches!(at!(value), Val::None) == is_none, target);
                }
                Instruction::BranchUnlessVariant { value, variant, target } => {
                    jump_if!(at!(value).variant() != variant, target);
                }
                Instruction::Step { counter, end, target } => {
                    let end = attempt!(at!(end).as_i64());
                    let next = match &mut at!(counter) {
                        Val::Int(counter) => {
                            *counter = counter.wrapping_add(1);
                            *counter
                        }
                        Val::U64(counter) => {
                            *counter = counter.wrapping_add(1);
                            *counter as i64
                        }
                        _ => break Halt::mismatch("a counter"),
                    };
                    jump_if!(next != end, target);
                }

                Instruction::Record { to, variant, fields } => {
                    set!(to, Val::Record(variant, gather(registers, function, &function.operands[fields.range()])));
                }
                Instruction::List { to, items } => {
                    set!(to, Val::list(function.operands[items.range()].iter().map(|&item| fetch!(item))));
                }
                Instruction::Variant { to, value } => set!(to, Val::Int(at!(value).variant().into())),
                Instruction::Field { to, record: Operand::Take(record), field } => {
                    let value = attempt!(take_field(&mut at!(record), field));
                    set!(record, Val::Unit);
                    set!(to, value);
                }
                Instruction::Field { to, record, field } => set!(to, look!(record, |it| field_of(it, field))),
                Instruction::TakeField { to, record, field } => set!(to, attempt!(take_field(&mut at!(record), field))),
                Instruction::SetField { record, field, value } => {
                    let value = fetch!(value);
                    attempt!(set_part(&mut at!(record), field as usize, value));
                }
                Instruction::Element { to, list, index } => {
                    let index = attempt!(at!(index).as_usize());
                    set!(to, look!(list, |it| element_of(it, index)));
                }
                Instruction::SetElement { list, index, value } => {
                    let (value, index) = (fetch!(value), attempt!(at!(index).as_usize()));
                    attempt!(set_element(&Val::Unit, &mut at!(list), index, value));
                }
                Instruction::Length { to, list } => {
                    set!(to, Val::usize(look!(list, |it| it.as_slice().map(<[Val]>::len))))
                }

                Instruction::Borrow { to, register } => {
                    set!(to, Val::Ref { slot: base as u32 + u32::from(register), steps: Steps::NONE });
                }
                Instruction::BorrowField { to, place, field } => set!(to, attempt!(place::project(&at!(place), field))),
                Instruction::BorrowElement { to, place, index } => {
                    let index = attempt!(at!(index).as_usize());
                    set!(to, through!(place, |place| borrow_element(&self.stack, place, index)));
                }
                Instruction::Load { to, place } => set!(to, through!(place, |place| place::load(&self.stack, place))),
                Instruction::LoadField { to, place, field } => {
                    set!(to, through!(place, |place| place::inspect(&self.stack, place, |it| field_of(it, field))));
                }
                Instruction::LoadElement { to, place, index } => {
                    let index = attempt!(at!(index).as_usize());
                    set!(to, through!(place, |place| load_element(&self.stack, place, index)));
                }
                Instruction::LoadLength { to, place } => {
                    set!(to, Val::usize(through!(place, |place| place::length(&self.stack, place))));
                }
                Instruction::Store { place, value } => {
                    let (place, value) = (at!(place).copy(), fetch!(value));
                    beyond!(place::store(&mut self.stack, &place, value));
                    place.discard();
                }
                Instruction::StoreField { place, field, value } => {
                    let (place, value) = (at!(place).copy(), fetch!(value));
                    beyond!(place::modify(&mut self.stack, &place, |it| set_part(it, field as usize, value)));
                    place.discard();
                }
                Instruction::StoreElement { place, index, value } => {
                    let (place, index, value) = (at!(place).copy(), attempt!(at!(index).as_usize()), fetch!(value));
                    beyond!(place::modify(&mut self.stack, &place, |list| set_element(&place, list, index, value)));
                    place.discard();
                }

                Instruction::Call { to, function: id, args } => call!(to, id, args),
                Instruction::CallPointer { to, pointer, args } => {
                    call!(to, FunctionId(attempt!(at!(pointer).as_i64()) as u32), args);
                }
                Instruction::Native { to, native, args } => {
                    let mut values = take(&mut self.native_args);
                    for &operand in &function.operands[args.range()] {
                        values.push(fetch!(operand));
                    }
                    let (native, instantiation) = &function.natives[native as usize];
                    self.suspend_at(pc);
                    let result = native(self, instantiation, &mut values);
                    while let Some(value) = values.pop() {
                        value.discard();
                    }
                    self.native_args = values;
                    set!(to, beyond!(result));
                }
                Instruction::Method { to, object, selector } => {
                    let variant = at!(object).variant();
                    set!(to, Val::Int(beyond!(self.method(variant, selector)).0.into()));
                }
                Instruction::Global { to, initializer, is_static } => {
                    self.suspend_at(pc);
                    set!(to, beyond!(self.global(initializer, is_static)));
                }
                Instruction::Return { value, released, fuel } => {
                    let value = fetch!(value);
                    for &register in &function.released[released.start as usize..][..released.count.into()] {
                        set!(register, Val::Unit);
                    }
                    self.fuel.until_checkpoint -= i64::from(fuel);
                    let Some(finished) = self.frames.pop() else { break broken() };
                    let Some(caller) = self.frames.last().filter(|_| self.frames.len() >= floor) else {
                        return Ok(Some(value));
                    };
                    let next = caller.pc;
                    (function, base, pc) = (caller.function, caller.base, next);
                    code = &function.code;
                    registers = attempt!(window(&mut self.stack, base));
                    set!(finished.result, value);
                    go_on_at!(next);
                }
            }
        };
        // A halt in a callback leaves deeper frames, which know their own places.
        if let Some(frame) = self.frames.iter_mut().rfind(|frame| frame.base == base) {
            frame.pc = pc;
        }
        Err(halt)
    }

    #[inline(always)]
    fn suspend_at(&mut self, pc: usize) {
        if let Some(frame) = self.frames.last_mut() {
            frame.pc = pc;
        }
    }
}

#[cold]
fn broken() -> Box<Halt> {
    Halt::mismatch("well-formed code")
}

#[inline(always)]
fn window(stack: &mut [Val], base: usize) -> VmResult<&mut Registers> {
    stack.get_mut(base..).and_then(<[Val]>::first_chunk_mut).ok_or_else(broken)
}

#[inline(always)]
fn fetch(registers: &mut Registers, function: &Function, operand: Operand) -> Val {
    match operand {
        Operand::Copy(register) => registers[usize::from(register)].copy(),
        Operand::Take(register) => take(&mut registers[usize::from(register)]),
        Operand::Constant(index) => function.constants[usize::from(index)].copy(),
    }
}

#[inline(never)]
fn gather(registers: &mut Registers, function: &Function, operands: &[Operand]) -> Fields {
    // Variants and pairs are most records, and so are made without a call for each field.
    match *operands {
        [only] => [fetch(registers, function, only)].into(),
        [first, second] => [fetch(registers, function, first), fetch(registers, function, second)].into(),
        _ => Fields::from_fn(operands.len(), |index| fetch(registers, function, operands[index])),
    }
}

#[inline(always)]
fn field_of(record: &Val, field: u32) -> VmResult<Val> {
    match record.fields().get(field as usize) {
        Some(value) => Ok(value.copy()),
        None => Err(no_field()),
    }
}

#[inline(always)]
fn element_of(list: &Val, index: usize) -> VmResult<Val> {
    let items = list.as_slice()?;
    match items.get(index) {
        Some(item) => Ok(item.copy()),
        None => Err(place::out_of_bounds(items.len(), index)),
    }
}

#[inline(always)]
fn take_field(record: &mut Val, field: u32) -> VmResult<Val> {
    if let Val::Record(_, fields) = record
        && let Some(fields) = fields.unshared()
    {
        return fields.get_mut(field as usize).map(take).ok_or_else(no_field);
    }
    field_of(record, field)
}

#[cold]
fn no_field() -> Box<Halt> {
    Halt::mismatch("a field")
}

#[inline(always)]
fn set_part(whole: &mut Val, part: usize, value: Val) -> VmResult<()> {
    whole.part_mut(part).ok_or_else(no_field)?.set(value);
    Ok(())
}

#[inline]
fn set_element(place: &Val, list: &mut Val, index: usize, value: Val) -> VmResult<()> {
    let position = place::position(place, list.as_slice()?.len(), index)?;
    set_part(list, position, value)
}

#[inline]
fn load_element(stack: &[Val], place: &Val, index: usize) -> VmResult<Val> {
    place::inspect(stack, place, |list| {
        let items = list.as_slice()?;
        items.get(place::position(place, items.len(), index)?).map(Val::copy).ok_or_else(place::lost)
    })
}

fn borrow_element(stack: &[Val], place: &Val, index: usize) -> VmResult<Val> {
    let len = place::length(stack, place)?;
    if index < len { place::project(place, index as u32) } else { Err(place::out_of_bounds(len, index)) }
}
