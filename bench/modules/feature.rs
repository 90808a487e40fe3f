// One feature of a game. A module of any size is made of copies, with a number in the place of each `NN`.

#[derive(spacetimedb::SpacetimeType, Clone, Copy, Debug, PartialEq)]
pub enum GradeNN {
    Common,
    Rare,
    Fabled,
}

#[spacetimedb::table(accessor = itemNN, public)]
#[derive(Clone, Debug)]
pub struct ItemNN {
    #[primary_key]
    #[auto_inc]
    id: u64,
    #[index(btree)]
    shelf: u32,
    grade: GradeNN,
    name: String,
    price: u32,
}

#[derive(spacetimedb::SpacetimeType)]
pub struct ShelfNN {
    shelf: u32,
    count: u32,
    worth: u64,
}

impl GradeNN {
    fn parse(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "common" => Ok(Self::Common),
            "rare" => Ok(Self::Rare),
            "fabled" => Ok(Self::Fabled),
            other => Err(format!("no grade is called {other:?}")),
        }
    }

    fn markup(self) -> u64 {
        match self {
            Self::Common => 1,
            Self::Rare => 4,
            Self::Fabled => 20,
        }
    }
}

fn worthNN(item: &ItemNN) -> u64 {
    let fee = 0;
    u64::from(item.price) * item.grade.markup() + fee
}

#[spacetimedb::reducer]
pub fn stockNN(ctx: &ReducerContext, grade: String, count: u32) -> Result<(), String> {
    let grade = GradeNN::parse(&grade)?;
    for number in 0..count {
        let name = format!("{grade:?} item {number}");
        ctx.db.itemNN().insert(ItemNN { id: 0, shelf: number % 50, grade, name, price: 5 + number % 97 });
    }
    Ok(())
}

#[spacetimedb::reducer]
pub fn repriceNN(ctx: &ReducerContext, id: u64, percent: u32) -> Result<(), String> {
    let Some(item) = ctx.db.itemNN().id().find(id) else {
        return Err(format!("item {id} is not in stock"));
    };
    let price = item.price.checked_mul(percent).ok_or("the price is too high")? / 100;
    log::info!("{} now costs {price}", item.name);
    ctx.db.itemNN().id().update(ItemNN { price, ..item });
    Ok(())
}

#[spacetimedb::reducer]
pub fn clear_shelfNN(ctx: &ReducerContext, shelf: u32, keep: u32) {
    let mut items: Vec<ItemNN> = ctx.db.itemNN().shelf().filter(shelf).collect();
    items.sort_by_key(|item| std::cmp::Reverse(worthNN(item)));
    for item in items.iter().skip(keep as usize).filter(|item| item.grade != GradeNN::Fabled) {
        ctx.db.itemNN().id().delete(item.id);
    }
}

#[spacetimedb::view(accessor = shelvesNN, public)]
fn shelvesNN(ctx: &AnonymousViewContext) -> Vec<ShelfNN> {
    let mut shelves: Vec<ShelfNN> = Vec::new();
    for item in ctx.db.itemNN().shelf().filter(0u32..) {
        match shelves.last_mut() {
            Some(last) if last.shelf == item.shelf => {
                last.count += 1;
                last.worth += worthNN(&item);
            }
            _ => shelves.push(ShelfNN { shelf: item.shelf, count: 1, worth: worthNN(&item) }),
        }
    }
    shelves.retain(|shelf| shelf.count > 0);
    shelves.sort_by(|a, b| b.worth.cmp(&a.worth).then(a.shelf.cmp(&b.shelf)));
    shelves
}

