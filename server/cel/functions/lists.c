/* Functions on lists, and on lists taken as sets. */
#include "cel/library.h"

#define ORDERED "A=bool|int|uint|double|string|bytes|duration|timestamp"

static struct cel_value is_sorted(const struct cel_call *call)
{
    struct cel_value previous = {0};
    for (struct cel_cursor at = {call->arguments}; cel_next(call->run, &at); previous = at.value) {
        struct cel_value order =
            at.count > 1 ? cel_compare(call->run, &previous, &at.value) : cel_int(0);
        if (order.kind == CEL_ERROR || order.integer > 0)
            return order.kind == CEL_ERROR ? order : cel_bool(false);
    }
    return cel_bool(true);
}

static struct cel_value sum(const struct cel_call *call)
{
    struct cel_value total = cel_empty(cel_type_is_loose(call->type) ? CEL_INT : call->type->kind);
    for (struct cel_cursor at = {call->arguments};
         total.kind != CEL_ERROR && cel_next(call->run, &at);) {
        enum cel_kind kind = at.value.kind;
        if (kind != CEL_INT && kind != CEL_UINT && kind != CEL_DOUBLE && kind != CEL_DURATION)
            return cel_no_overload();
        total = at.count == 1 ? at.value : cel_calculate(call->run, '+', &total, &at.value);
    }
    return total;
}

/* The variant is 1 for the largest and -1 for the smallest. */
static struct cel_value extreme(const struct cel_call *call)
{
    if (call->arguments->size == 0)
        return cel_error(call->run, "%s called on empty list", call->variant > 0 ? "max" : "min");
    struct cel_value best = cel_item(call->run, call->arguments, 0);
    for (struct cel_cursor at = {call->arguments}; cel_next(call->run, &at);) {
        struct cel_value order = cel_compare(call->run, &at.value, &best);
        if (order.kind == CEL_ERROR)
            return order;
        best = order.integer == call->variant ? at.value : best;
    }
    return best;
}

/* The variant says whether it is the last. */
static struct cel_value index_of(const struct cel_call *call)
{
    struct cel_value found = cel_int(-1);
    for (struct cel_cursor at = {call->arguments};
         (call->variant || found.integer < 0) && cel_next(call->run, &at);)
        if (cel_equal(call->run, &at.value, &call->arguments[1]))
            found = at.key;
    return found;
}

/* Whether an item of `items` is in the list, for `wanted`, or else missing from it. */
static bool has_any(struct cel_run *run, const struct cel_value *list,
                    const struct cel_value *items, bool wanted)
{
    for (struct cel_cursor at = {items}; cel_next(run, &at);)
        if (cel_contains(run, list, &at.value) == wanted)
            return true;
    return false;
}

/* The variant says whether each has to contain the other. */
static struct cel_value contains_all(const struct cel_call *call)
{
    const struct cel_value *first = &call->arguments[0], *second = &call->arguments[1];
    return cel_bool(!has_any(call->run, first, second, false) &&
                    !(call->variant && has_any(call->run, second, first, false)));
}

static struct cel_value intersects(const struct cel_call *call)
{
    return cel_bool(has_any(call->run, &call->arguments[0], &call->arguments[1], true));
}

const struct cel_library cel_lists = {(const struct cel_function[]){
    {"isSorted", ".list(" ORDERED ") -> bool", is_sorted, CEL_COST_ITEMS},
    {"sum", ".list(A=int|uint|double|duration) -> A", sum, CEL_COST_ITEMS},
    {"max", ".list(" ORDERED ") -> A", extreme, CEL_COST_ITEMS, 1},
    {"min", ".list(" ORDERED ") -> A", extreme, CEL_COST_ITEMS, -1},
    {"indexOf", ".list(A) A -> int", index_of, CEL_COST_ITEMS, false},
    {"lastIndexOf", ".list(A) A -> int", index_of, CEL_COST_ITEMS, true},
    {"sets.contains", "list(A) list(A) -> bool", contains_all, CEL_COST_PAIRS, false},
    {"sets.equivalent", "list(A) list(A) -> bool", contains_all, CEL_COST_PAIRS_TWICE, true},
    {"sets.intersects", "list(A) list(A) -> bool", intersects, CEL_COST_PAIRS},
    {0},
}};
