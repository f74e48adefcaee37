/* Arithmetic, comparison, membership, indexing and size. Those of times are in times.c. */
#include "cel/library.h"

#define NUMBER "A=int|uint|double"
#define INTEGER "A=int|uint"
#define TEXT "A=string|bytes"

/* Bits of the orders that a comparison accepts. */
enum { BELOW = 1, SAME = 2, ABOVE = 4 };

static struct cel_value on_ints(struct cel_run *run, char symbol, int64_t left, int64_t right)
{
    int64_t result = 0;
    bool overflows = left == INT64_MIN && right == -1;
    if (symbol == '+')
        overflows = __builtin_add_overflow(left, right, &result);
    else if (symbol == '-')
        overflows = __builtin_sub_overflow(left, right, &result);
    else if (symbol == '*')
        overflows = __builtin_mul_overflow(left, right, &result);
    else if (!overflows)
        result = symbol == '/' ? left / right : left % right;
    return overflows ? cel_error(run, "integer overflow") : cel_int(result);
}

static struct cel_value on_uints(struct cel_run *run, char symbol, uint64_t left, uint64_t right)
{
    uint64_t result = 0;
    bool overflows = false;
    if (symbol == '+')
        overflows = __builtin_add_overflow(left, right, &result);
    else if (symbol == '-')
        overflows = __builtin_sub_overflow(left, right, &result);
    else if (symbol == '*')
        overflows = __builtin_mul_overflow(left, right, &result);
    else
        result = symbol == '/' ? left / right : left % right;
    return overflows ? cel_error(run, "unsigned integer overflow") : cel_uint(result);
}

struct cel_value cel_calculate(struct cel_run *run, char symbol, const struct cel_value *left,
                               const struct cel_value *right)
{
    if (left->kind != right->kind)
        return cel_no_overload();
    if (left->kind == CEL_DOUBLE)
        return cel_double(symbol == '+'   ? left->real + right->real
                          : symbol == '-' ? left->real - right->real
                          : symbol == '*' ? left->real * right->real
                                          : left->real / right->real);
    if ((symbol == '/' || symbol == '%') && right->natural == 0)
        return cel_error(run, symbol == '/' ? "division by zero" : "modulus by zero");
    if (left->kind == CEL_UINT)
        return on_uints(run, symbol, left->natural, right->natural);
    struct cel_value result = on_ints(run, symbol, left->integer, right->integer);
    result.kind = result.kind == CEL_INT ? left->kind : result.kind;
    return result;
}

static struct cel_value calculate(const struct cel_call *call)
{
    return cel_calculate(call->run, (char)call->variant, &call->arguments[0], &call->arguments[1]);
}

static struct cel_value negate(const struct cel_call *call)
{
    const struct cel_value *value = call->arguments;
    if (value->kind == CEL_BOOL)
        return cel_bool(!value->boolean);
    return value->kind == CEL_DOUBLE ? cel_double(-value->real)
                                     : on_ints(call->run, '-', 0, value->integer);
}

static struct cel_value concatenate(const struct cel_call *call)
{
    const struct cel_value *left = &call->arguments[0], *right = &call->arguments[1];
    if (left->kind != right->kind)
        return cel_no_overload();
    struct buffer both = {0};
    buffer_append(&both, left->text, left->size);
    buffer_append(&both, right->text, right->size);
    return cel_finish_text(call->run, left->kind, &both);
}

static bool has_same_identity(struct cel_run *run, json_t *keys, const struct cel_value *item,
                              const struct cel_value *other)
{
    if (keys == NULL || item->json == NULL || other->json == NULL)
        return cel_equal(run, item, other);
    cel_spend(run, CEL_TICKS_PER_COST / 10);
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const char *key = json_string_value(json_array_get(keys, i));
        if (!json_equal(json_object_get(item->json, key), json_object_get(other->json, key)))
            return false;
    }
    return true;
}

/* In a set or a list with keys, an item takes the place of one with the same identity. */
static struct cel_value append_lists(const struct cel_call *call)
{
    struct cel_run *run = call->run;
    const struct cel_type *type =
        call->arguments->type ? call->arguments->type : &cel_types[CEL_LIST];
    struct cel_value both = {CEL_LIST, type};
    for (struct cel_cursor at = {&call->arguments[0]}; cel_next(run, &at);)
        cel_push(run, &both, at.value);
    for (struct cel_cursor at = {&call->arguments[1]}; cel_next(run, &at);) {
        size_t place = type->is_unordered ? 0 : both.size;
        while (place < both.size &&
               !has_same_identity(run, type->item_keys, &both.items[place], &at.value))
            place++;
        if (place < both.size)
            both.items[place] = at.value;
        else
            cel_push(run, &both, at.value);
    }
    return both;
}

static struct cel_value equals(const struct cel_call *call)
{
    return cel_bool(cel_equal(call->run, &call->arguments[0], &call->arguments[1]) ==
                    call->variant);
}

static struct cel_value compare(const struct cel_call *call)
{
    struct cel_value order = cel_compare(call->run, &call->arguments[0], &call->arguments[1]);
    return order.kind == CEL_ERROR ? order : cel_bool(call->variant >> (order.integer + 1) & 1);
}

static struct cel_value is_in(const struct cel_call *call)
{
    const struct cel_value *item = &call->arguments[0], *container = &call->arguments[1];
    return cel_bool(container->kind == CEL_LIST
                        ? cel_contains(call->run, container, item)
                        : cel_find(call->run, container, item, &(struct cel_value){0}));
}

static struct cel_value look_up(const struct cel_call *call)
{
    const struct cel_value *container = &call->arguments[0], *key = &call->arguments[1];
    bool is_optional = call->variant || container->kind == CEL_OPTIONAL, is_found;
    if (container->kind == CEL_OPTIONAL && container->size == 0)
        return *container;
    container = container->kind == CEL_OPTIONAL ? container->items : container;
    struct cel_value found;
    if (container->kind == CEL_MAP)
        is_found = cel_find(call->run, container, key, &found);
    else if (container->kind != CEL_LIST || key->kind != CEL_INT)
        return cel_no_overload();
    else if ((is_found = key->natural < container->size))
        found = cel_item(call->run, container, key->natural);
    if (is_optional)
        return is_found ? cel_some(call->run, found) : cel_empty(CEL_OPTIONAL);
    if (is_found)
        return found;
    return cel_error(call->run, "%s: %s",
                     container->kind == CEL_MAP ? "no such key" : "index out of bounds",
                     cel_to_string(call->run, key).text);
}

static struct cel_value measure(const struct cel_call *call)
{
    const struct cel_value *value = call->arguments;
    return cel_int((int64_t)(value->kind == CEL_STRING
                                 ? cel_characters(call->run, value, value->size)
                                 : value->size));
}

#define COMPARISON(name, orders)                                                                   \
    {name, "int|uint|double int|uint|double -> bool", compare, CEL_COST_ONE, orders},              \
        {name, "A=bool|duration|timestamp A=bool|duration|timestamp -> bool", compare,             \
         CEL_COST_ONE, orders},                                                                    \
    {                                                                                              \
        name, TEXT " " TEXT " -> bool", compare, CEL_COST_SHORTER, orders                          \
    }

const struct cel_library cel_operators = {(const struct cel_function[]){
    {"_==_", "A A -> bool", equals, CEL_COST_SHORTER, true},
    {"_!=_", "A A -> bool", equals, CEL_COST_SHORTER, false},
    COMPARISON("_<_", BELOW),
    COMPARISON("_<=_", BELOW | SAME),
    COMPARISON("_>_", ABOVE),
    COMPARISON("_>=_", ABOVE | SAME),
    {"_+_", NUMBER " " NUMBER " -> A", calculate, .variant = '+'},
    {"_+_", "duration duration -> duration", calculate, .variant = '+'},
    {"_+_", TEXT " " TEXT " -> A", concatenate, CEL_COST_CONCAT},
    {"_+_", "list(A) list(A) -> list(A)", append_lists, CEL_COST_APPEND},
    {"_-_", NUMBER " " NUMBER " -> A", calculate, .variant = '-'},
    {"_-_", "duration duration -> duration", calculate, .variant = '-'},
    {"_*_", NUMBER " " NUMBER " -> A", calculate, .variant = '*'},
    {"_/_", NUMBER " " NUMBER " -> A", calculate, .variant = '/'},
    {"_%_", INTEGER " " INTEGER " -> A", calculate, .variant = '%'},
    {"-_", "A=int|double -> A", negate},
    {"!_", "bool -> bool", negate},
    {"@in", "A list(A) -> bool", is_in, CEL_COST_MEMBER},
    {"@in", "A map(A,B) -> bool", is_in},
    {"_[_]", "list(A) int -> A", look_up},
    {"_[_]", "map(A,B) A -> B", look_up},
    {"_[_]", "optional(list(A)) int -> optional(A)", look_up},
    {"_[_]", "optional(map(A,B)) A -> optional(B)", look_up},
    {"_[?_]", "list(A) int -> optional(A)", look_up, .variant = true},
    {"_[?_]", "map(A,B) A -> optional(B)", look_up, .variant = true},
    {"_[?_]", "optional(list(A)) int -> optional(A)", look_up},
    {"_[?_]", "optional(map(A,B)) A -> optional(B)", look_up},
    {"size", "string|bytes|list|map -> int", measure},
    {"size", ".string|bytes|list|map -> int", measure},
    {0},
}};
