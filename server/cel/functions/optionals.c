/* Values that may be absent. */
#include "cel/library.h"

#define FIRST_SECOND_OF_YEAR_1 (-62135596800)

static struct cel_value none(UNUSED const struct cel_call *call)
{
    return cel_empty(CEL_OPTIONAL);
}

static struct cel_value some(const struct cel_call *call)
{
    return cel_some(call->run, *call->arguments);
}

static bool is_zero(const struct cel_value *value)
{
    switch (value->kind) {
    case CEL_NULL:
        return true;
    case CEL_BOOL:
        return !value->boolean;
    case CEL_INT:
    case CEL_UINT:
    case CEL_DURATION:
        return value->integer == 0;
    case CEL_DOUBLE:
        return value->real == 0;
    case CEL_TIMESTAMP:
        return value->integer == FIRST_SECOND_OF_YEAR_1 && value->nanoseconds == 0;
    default:
        return value->kind != CEL_OPTIONAL && value->size == 0;
    }
}

static struct cel_value some_unless_zero(const struct cel_call *call)
{
    return is_zero(call->arguments) ? none(call) : some(call);
}

static struct cel_value has_value(const struct cel_call *call)
{
    return cel_bool(call->arguments->size > 0);
}

static struct cel_value value_of(const struct cel_call *call)
{
    return call->arguments->size > 0 ? *call->arguments->items
                                     : cel_error(call->run, "optional.none() dereference");
}

/* The variant says whether it is the last. */
static struct cel_value end_of_list(const struct cel_call *call)
{
    const struct cel_value *list = call->arguments;
    if (list->size == 0)
        return none(call);
    return cel_some(call->run, cel_item(call->run, list, call->variant ? list->size - 1 : 0));
}

static struct cel_value unwrap(const struct cel_call *call)
{
    struct cel_value values = cel_empty(CEL_LIST);
    for (struct cel_cursor at = {call->arguments}; cel_next(call->run, &at);) {
        if (at.value.kind != CEL_OPTIONAL)
            return cel_no_overload();
        if (at.value.size > 0)
            cel_push(call->run, &values, *at.value.items);
    }
    return values;
}

const struct cel_library cel_optionals = {(const struct cel_function[]){
    {"optional.none", "-> optional(A)", none},
    {"optional.of", "A -> optional(A)", some},
    {"optional.ofNonZeroValue", "A -> optional(A)", some_unless_zero},
    {"optional.unwrap", "list(optional(A)) -> list(A)", unwrap},
    {"unwrapOpt", ".list(optional(A)) -> list(A)", unwrap},
    {"hasValue", ".optional -> bool", has_value},
    {"value", ".optional(A) -> A", value_of},
    {"first", ".list(A) -> optional(A)", end_of_list, .variant = false},
    {"last", ".list(A) -> optional(A)", end_of_list, .variant = true},
    /* The evaluator does these two. The variant says whether the result is the bare value. */
    {"or", ".optional(A) optional(A) -> optional(A)", .variant = false},
    {"orValue", ".optional(A) A -> A", .variant = true},
    {0},
}};
