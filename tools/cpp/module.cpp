// One module in two versions. The second, which is built with -DSECOND, gains a column.

#include "spacetimedb.h"

using namespace SpacetimeDB;

struct Item {
    uint32_t id;
    std::string name;
    uint32_t price;
#ifdef SECOND
    uint32_t stock = 0;
#endif
};
#ifdef SECOND
SPACETIMEDB_STRUCT(Item, id, name, price, stock)
#else
SPACETIMEDB_STRUCT(Item, id, name, price)
#endif
SPACETIMEDB_TABLE(Item, item, Public)
FIELD_PrimaryKeyAutoInc(item, id)
FIELD_Index(item, price)
#ifdef SECOND
FIELD_Default(item, stock, uint32_t(5))
#endif

SPACETIMEDB_REDUCER(add, ReducerContext ctx, std::string name, uint32_t price) {
    if (name.empty()) return Err("an item needs a name");
    LOG_INFO("added " + std::to_string(ctx.db[item].insert(Item{0, name, price}).id));
    return Ok();
}

SPACETIMEDB_REDUCER(give_up, ReducerContext ctx) {
    ctx.db[item].insert(Item{0, "lost", 1});
    LOG_PANIC("giving up");
    return Ok();
}

SPACETIMEDB_VIEW(std::vector<Item>, bargains, Public, AnonymousViewContext ctx) {
    std::vector<Item> found;
    for (const auto& cheap : ctx.db[item_price].filter(uint32_t(1))) found.push_back(cheap);
    return found;
}
