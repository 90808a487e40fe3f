//! Interior mutability, and the loans of a `RefCell`.

use super::Native;
use crate::vm::{Halt, Place, Root, Val, VmResult};
use std::cell::{Cell, RefCell};
use std::mem::take;
use std::rc::Rc;

/// How many shared loans are out, or -1 for an exclusive one.
type Ledger = Rc<Cell<isize>>;

struct Loan {
    ledger: Ledger,
    amount: isize,
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.ledger.set(self.ledger.get() - self.amount);
    }
}

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "new" => |_, _, args| Ok(Val::Cell(Rc::new(RefCell::new(take(&mut args[0]))))),
        "get" => |_, _, args| Ok(storage(&args[0])?.borrow().clone()),
        "place" => |_, _, args| {
            let root = Root::Cell(storage(&args[0])?.clone());
            Ok(Val::Place(Rc::new(Place { root, path: Vec::new(), window: None })))
        },
        "ledger" => |_, _, _| Ok(Val::Opaque(Rc::new(Ledger::default()))),
        "lend" => |_, _, args| {
            let (ledger, is_exclusive) = (args[0].as_opaque::<Ledger>()?.clone(), args[1].as_bool()?);
            if ledger.get() < 0 || (is_exclusive && ledger.get() > 0) {
                return Ok(Val::None);
            }
            let amount = if is_exclusive { -1 } else { 1 };
            ledger.set(ledger.get() + amount);
            Ok(Val::Opaque(Rc::new(Loan { ledger, amount })))
        },
        _ => return None,
    })
}

fn storage(value: &Val) -> VmResult<&Rc<RefCell<Val>>> {
    if let Val::Cell(storage) = value { Ok(storage) } else { Err(Halt::mismatch("a cell")) }
}
