/* Walks a checked tree. An error is a value, which &&, ||, all and exists may leave unused. */
#include <assert.h>
#include <ctype.h>
#include <math.h>

#include "base/read.h"
#include "base/text.h"
#include "cel/cost.h"
#include "cel/tree.h"

struct bound_local {
    const struct bound_local *outer;
    const struct cel_value *value;
};

struct evaluation {
    struct cel_run *run;
    json_t *const *variables;
    const struct bound_local *locals;
};

static struct cel_value evaluate(struct evaluation *at, const struct cel_node *node);

static struct cel_value over_limit(void)
{
    return CEL_VALUE(CEL_ERROR, text, "operation cancelled: actual cost limit exceeded");
}

static bool pay(struct cel_run *run, double cost)
{
    return cel_spend(run, (uint64_t)fmin(cost, UINT32_MAX) * CEL_TICKS_PER_COST);
}

/* A bool or an error. */
static struct cel_value evaluate_condition(struct evaluation *at, const struct cel_node *node)
{
    struct cel_value value = evaluate(at, node);
    return value.kind == CEL_BOOL || value.kind == CEL_ERROR ? value : cel_no_overload();
}

static struct cel_value evaluate_selection(struct evaluation *at, const struct cel_node *node)
{
    struct cel_value target = evaluate(at, node->operands[0]), field;
    bool is_optional = node->operation == OP_SELECT_OPTIONAL || target.kind == CEL_OPTIONAL;
    if (target.kind == CEL_OPTIONAL && target.size > 0)
        target = *target.items;
    if (target.kind == CEL_ERROR)
        return target;
    bool is_found = target.kind == CEL_MAP && cel_find(at->run, &target, &node->value, &field);
    if (node->operation == OP_HAS)
        return cel_bool(is_found);
    pay(at->run, 1);
    if (is_optional)
        return is_found ? cel_some(at->run, field) : cel_empty(CEL_OPTIONAL);
    return is_found ? field : cel_error(at->run, "no such key: %s", node->name);
}

static const struct cel_function *choose_function(const struct cel_node *node,
                                                  const struct cel_value *arguments)
{
    for (const struct cel_overload *overload = node->overloads;
         overload < node->overloads + node->overload_count; overload++) {
        size_t i = 0;
        while (i < node->count && overload->kinds[i] >> arguments[i].kind & 1 &&
               (overload->opaque[i] == NULL || overload->opaque[i] == arguments[i].type))
            i++;
        if (i == node->count)
            return overload->function;
    }
    return NULL;
}

/* Go's words for it depend on how each function is bound. */
static struct cel_value misfit_of(struct cel_run *run, const struct cel_node *call,
                                  const struct cel_value *arguments)
{
    if (!isalpha((unsigned char)*call->name) ||
        text_is_among(call->name,
                      WORDS("contains", "startsWith", "endsWith", "matches", "find", "findAll")))
        return cel_no_overload();
    if (text_is(call->name, "size"))
        return cel_error(run, "no such overload: size");
    struct buffer text = {0};
    buffer_printf(&text, "no such overload: %s(", call->name);
    for (size_t i = 0; i < call->count; i++)
        buffer_printf(&text, "%s%s", i > 0 ? ", " : "", cel_type_name(&arguments[i]));
    buffer_add(&text, ")");
    return cel_finish_text(run, CEL_ERROR, &text);
}

static double size_of(const struct cel_value *value)
{
    bool has_size = value->kind == CEL_STRING || value->kind == CEL_BYTES ||
                    value->kind == CEL_LIST || value->kind == CEL_MAP;
    return has_size ? (double)value->size : 1;
}

/* For a regular expression that was not known when the program was compiled. */
static struct cel_value call_with_new_pattern(const struct cel_function *function,
                                              struct cel_call *call)
{
    struct buffer error = {0};
    pay(call->run, (double)call->arguments[1].size / 4);
    call->pattern = regex_compile(call->arguments[1].text, REGEX_GO, &error);
    if (call->pattern == NULL)
        return cel_finish_text(call->run, CEL_ERROR, &error);
    struct cel_value result = function->call(call);
    regex_free(call->pattern);
    return result;
}

static bool is_constant_list(const struct cel_node *node)
{
    return node->operation == OP_LIST && node->value.kind == CEL_LIST;
}

static struct cel_value evaluate_call(struct evaluation *at, const struct cel_node *node)
{
    struct cel_value arguments[CEL_MAX_ARGUMENTS] = {0};
    struct cel_sizes sizes = {0};
    for (size_t i = 0; i < node->count; i++) {
        arguments[i] = evaluate(at, node->operands[i]);
        if (arguments[i].kind == CEL_ERROR)
            return arguments[i];
        sizes.of[i] = size_of(&arguments[i]);
    }
    const struct cel_function *function = choose_function(node, arguments);
    if (function == NULL)
        return misfit_of(at->run, node, arguments);
    /* Go looks a constant list up as a set, for free. */
    bool is_free = function->cost == CEL_COST_MEMBER && is_constant_list(node->operands[1]);
    if (!is_free && !pay(at->run, cel_call_cost(function->cost, &sizes)))
        return over_limit();
    struct cel_call call = {at->run,           arguments,  node->count,
                            function->variant, node->type, node->pattern};
    if (function->cost == CEL_COST_REGEX && call.pattern == NULL)
        return call_with_new_pattern(function, &call);
    return function->call(&call);
}

static struct cel_value evaluate_or_else(struct evaluation *at, const struct cel_node *node)
{
    struct cel_value first = evaluate(at, node->operands[0]);
    if (first.kind != CEL_OPTIONAL)
        return first.kind == CEL_ERROR ? first : cel_no_overload();
    if (first.size == 0)
        return evaluate(at, node->operands[1]);
    return node->overloads->function->variant ? *first.items : first;
}

/* Adds an operand to the result of && or ||. True if that is decided now. */
static bool combine(struct cel_value *result, struct cel_value operand, bool decisive)
{
    bool decides = operand.kind == CEL_BOOL && operand.boolean == decisive;
    if (decides || result->kind != CEL_ERROR)
        *result = operand;
    return decides;
}

static struct cel_value evaluate_chain(struct evaluation *at, const struct cel_node *node)
{
    bool decisive = node->operation == OP_OR;
    struct cel_value result = cel_bool(!decisive);
    for (size_t i = 0; i < node->count; i++)
        if (combine(&result, evaluate_condition(at, node->operands[i]), decisive))
            break;
    return result;
}

static struct cel_value evaluate_container(struct evaluation *at, const struct cel_node *node)
{
    bool is_map = node->operation == OP_MAP;
    struct cel_value container = cel_empty(is_map ? CEL_MAP : CEL_LIST), key = {0};
    for (size_t i = 0; i < node->count; i++) {
        struct cel_value element = evaluate(at, node->operands[i]);
        if (element.kind == CEL_ERROR)
            return element;
        if (node->operands[i]->is_optional) {
            if (element.kind != CEL_OPTIONAL)
                return cel_no_overload();
            if (element.size == 0)
                continue;
            element = *element.items;
        }
        if (!is_map)
            cel_push(at->run, &container, element);
        else if (i % 2 == 0)
            key = element;
        else
            cel_put(at->run, &container, key, element);
    }
    return container;
}

/* Adds the entries of `more` to the map, or makes the map an error. */
static void merge_entries(struct cel_run *run, struct cel_value *map, struct cel_value more)
{
    struct cel_value earlier;
    if (more.kind != CEL_MAP)
        *map = cel_no_overload();
    for (struct cel_cursor at = {&more}; map->kind == CEL_MAP && cel_next(run, &at);) {
        if (!cel_find(run, map, &at.key, &earlier)) {
            cel_put(run, map, at.key, at.value);
            continue;
        }
        struct cel_value key = cel_to_string(run, &at.key);
        *map = cel_error(run, "insert failed: key %s already exists", key.text);
    }
}

/* Adds one item's outcome to a macro's result. True if that is decided now. */
static bool accumulate(struct evaluation *at, const struct cel_node *node, struct cel_value *result,
                       const struct cel_value *first)
{
    const struct cel_node *body = node->operands[node->count - 1];
    struct cel_value value =
        node->macro <= MACRO_FILTER ? evaluate_condition(at, body) : evaluate(at, body);
    if (node->macro == MACRO_ALL || node->macro == MACRO_EXISTS)
        return combine(result, value, node->macro == MACRO_EXISTS);
    if (value.kind == CEL_ERROR || node->macro == MACRO_OPTIONAL_FLAT)
        *result = value;
    else if (node->macro == MACRO_OPTIONAL)
        *result = cel_some(at->run, value);
    else if (node->macro == MACRO_EXISTS_ONE)
        result->integer += value.boolean;
    else if (node->macro == MACRO_MAP)
        cel_put(at->run, result, *first, value);
    else if (node->macro == MACRO_MAP_ENTRIES)
        merge_entries(at->run, result, value);
    else if (node->macro == MACRO_LIST || value.boolean)
        cel_push(at->run, result, node->macro == MACRO_LIST ? value : *first);
    return result->kind == CEL_ERROR;
}

static struct cel_value evaluate_macro(struct evaluation *at, const struct cel_node *node)
{
    /* The result for an empty range, and the cost of an item beyond that of its memory. */
    static const struct {
        struct cel_value start;
        double cost;
    } macros[] = {
        [MACRO_ALL] = {{CEL_BOOL, .boolean = true}, 3},
        [MACRO_EXISTS] = {{CEL_BOOL}, 4},
        [MACRO_EXISTS_ONE] = {{CEL_INT}, 0},
        [MACRO_FILTER] = {{CEL_LIST}, 0},
        [MACRO_LIST] = {{CEL_LIST}, 11},
        [MACRO_MAP] = {{CEL_MAP}, 1},
        [MACRO_MAP_ENTRIES] = {{CEL_MAP}, 1},
        [MACRO_OPTIONAL] = {{CEL_OPTIONAL}, 1},
        [MACRO_OPTIONAL_FLAT] = {{CEL_OPTIONAL}, 1},
    };
    struct cel_value range = evaluate(at, node->operands[0]), result = macros[node->macro].start;
    if (result.kind == CEL_OPTIONAL ? range.kind != CEL_OPTIONAL
                                    : range.kind != CEL_LIST && range.kind != CEL_MAP)
        return range.kind == CEL_ERROR ? range : cel_no_overload();
    bool has_two = node->locals[1] != NULL;
    struct cel_cursor item = {&range};
    struct bound_local first = {at->locals,
                                has_two || range.kind == CEL_MAP ? &item.key : &item.value};
    struct bound_local second = {&first, &item.value};
    at->locals = has_two ? &second : &first;
    while (cel_next(at->run, &item)) {
        struct cel_value is_kept =
            node->count == 3 ? evaluate_condition(at, node->operands[1]) : cel_bool(true);
        if (is_kept.kind == CEL_ERROR) {
            result = is_kept;
            break;
        }
        pay(at->run, is_kept.boolean ? macros[node->macro].cost : 0);
        if (is_kept.boolean && accumulate(at, node, &result, first.value))
            break;
    }
    at->locals = first.outer;
    return node->macro == MACRO_EXISTS_ONE && result.kind == CEL_INT ? cel_bool(result.integer == 1)
                                                                     : result;
}

static struct cel_value evaluate(struct evaluation *at, const struct cel_node *node)
{
    const struct bound_local *local = at->locals;
    bool is_name = node->operation == OP_VARIABLE || node->operation == OP_LOCAL;
    if (!cel_spend(at->run, is_name ? CEL_TICKS_PER_COST : 2))
        return over_limit();
    switch (node->operation) {
    case OP_LITERAL:
        return node->value;
    case OP_VARIABLE:
        return cel_from_json(at->run, at->variables[node->index], node->type);
    case OP_LOCAL:
        for (size_t i = 0; local != NULL && i < node->index; i++)
            local = local->outer;
        assert(local != NULL);
        return *local->value;
    case OP_SELECT:
    case OP_SELECT_OPTIONAL:
    case OP_HAS:
        return evaluate_selection(at, node);
    case OP_CALL:
        return evaluate_call(at, node);
    case OP_OR_ELSE:
        return evaluate_or_else(at, node);
    case OP_AND:
    case OP_OR:
        return evaluate_chain(at, node);
    case OP_CHOICE: {
        struct cel_value test = evaluate_condition(at, node->operands[0]);
        return test.kind == CEL_ERROR ? test : evaluate(at, node->operands[test.boolean ? 1 : 2]);
    }
    case OP_LIST:
    case OP_MAP:
        return is_constant_list(node) ? node->value : evaluate_container(at, node);
    case OP_MACRO:
        return evaluate_macro(at, node);
    default:
        return cel_unsupported(at->run, node->name);
    }
}

struct cel_value cel_evaluate(struct cel_run *run, const struct cel_program *program,
                              json_t *const *variables)
{
    struct cel_value value = evaluate(&(struct evaluation){run, variables}, program->root);
    return cel_is_exhausted(run) ? over_limit() : value;
}
