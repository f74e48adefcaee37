/* The worst case of an expression, worked out as Kubernetes does before it accepts a rule. The
 * figures have to be the same, so this follows its habits: a size comes from the type at the end of
 * a path of selections, and a path that starts in mid-expression starts at `self` again. */
#include <assert.h>
#include <math.h>

#include "base/text.h"
#include "cel/cost.h"
#include "cel/tree.h"

#define UNKNOWN (-1.0)

struct estimate {
    double cost, size;
    bool has_path;
    const struct cel_type *place; /* where the path leads, or NULL if nowhere */
    bool has_entries;             /* for a container that the expression builds */
    double key_size, item_size;
};

struct estimated_local {
    const struct estimated_local *outer;
    struct estimate estimate;
};

struct estimator {
    const struct cel_type *self;
    const struct estimated_local *locals;
};

enum path_step { STEP_FIELD, STEP_ITEM, STEP_KEY };

static struct estimate estimate_node(struct estimator *estimator, const struct cel_node *node);

static double size_of(struct estimate estimate)
{
    return estimate.size >= 0 ? fmin(estimate.size, CEL_UNBOUNDED) : CEL_UNBOUNDED;
}

static double size_at(const struct cel_type *place)
{
    return place != NULL ? place->max_size : UNKNOWN;
}

/* An estimate of no cost for a part of `whole`. */
static struct estimate follow(const struct estimator *estimator, struct estimate whole,
                              enum path_step step, const char *field)
{
    const struct cel_type *place = whole.place;
    if (!whole.has_path)
        place = estimator->self;
    else if (place != NULL && step == STEP_FIELD)
        place = place->kind == CEL_OBJECT ? place->field(place, field) : NULL;
    else if (place != NULL)
        place = step == STEP_ITEM ? place->item : place->key;
    return (struct estimate){0, size_at(place), true, place};
}

static bool is_scalar(const struct cel_type *type)
{
    if (type->kind == CEL_OPTIONAL)
        return is_scalar(type->item);
    return (type->kind >= CEL_BOOL && type->kind <= CEL_DOUBLE) || type->kind == CEL_DURATION ||
           type->kind == CEL_TIMESTAMP;
}

static bool is_text(enum cel_kind kind)
{
    return kind == CEL_STRING || kind == CEL_BYTES;
}

static struct estimate estimate_variable(const struct estimator *estimator)
{
    return (struct estimate){1, size_at(estimator->self), true, estimator->self};
}

static struct estimate estimate_literal(const struct estimator *estimator,
                                        const struct cel_value *value)
{
    if (value->kind == CEL_TYPE)
        return estimate_variable(estimator);
    return (struct estimate){0, value->kind == CEL_STRING  ? (double)text_characters(value->text)
                                : value->kind == CEL_BYTES ? (double)value->size
                                                           : 1};
}

static struct estimate estimate_selection(struct estimator *estimator, const struct cel_node *node)
{
    struct estimate target = estimate_node(estimator, node->operands[0]);
    if (node->operation != OP_SELECT)
        return (struct estimate){target.cost + (node->operation != OP_HAS), UNKNOWN};
    enum cel_kind kind = node->operands[0]->type->kind;
    struct estimate field = follow(estimator, target, STEP_FIELD, node->value.text);
    field.cost = target.cost + (kind == CEL_MAP || kind == CEL_OBJECT);
    return field;
}

static void merge_entries(struct estimate *result, struct estimate first, struct estimate second)
{
    result->has_entries = first.has_entries && second.has_entries;
    result->key_size = fmax(first.key_size, second.key_size);
    result->item_size = fmax(first.item_size, second.item_size);
}

static struct cel_sizes sizes_of(const struct estimator *estimator, const struct cel_node *call,
                                 const struct estimate *arguments)
{
    struct cel_sizes sizes = {0};
    for (size_t i = 0; i < call->count; i++)
        sizes.of[i] = size_of(arguments[i]);
    /* An address or a network that has been parsed is not read again. */
    if (call->is_method && call->count == 2 && call->operands[1]->type->kind == CEL_OPAQUE)
        sizes.of[1] = 0;
    const struct cel_type *first = call->count > 0 ? call->operands[0]->type : NULL;
    if (first != NULL && first->kind == CEL_LIST && is_text(first->item->kind))
        sizes.of_text_item = arguments[0].has_path
                                 ? size_of(follow(estimator, arguments[0], STEP_ITEM, NULL))
                                 : CEL_UNBOUNDED;
    if (call->count > 1 && call->operands[1]->operation == OP_LITERAL)
        sizes.least_of_second = sizes.of[1];
    return sizes;
}

static struct estimate estimate_call(struct estimator *estimator, const struct cel_node *call)
{
    struct estimate arguments[CEL_MAX_ARGUMENTS] = {0}, result = {0, UNKNOWN};
    double own = 0, of_arguments = 0;
    for (size_t i = 0; i < call->count; i++) {
        arguments[i] = estimate_node(estimator, call->operands[i]);
        of_arguments += arguments[i].cost;
    }
    struct cel_sizes sizes = sizes_of(estimator, call, arguments);
    for (size_t i = 0; i < call->overload_count; i++) {
        enum cel_cost cost = call->overloads[i].function->cost;
        /* Of a value that may be a list or a text, Kubernetes expects the text. */
        if (cost == CEL_COST_ITEMS && call->operands[0]->type->kind != CEL_LIST)
            cost = CEL_COST_SCAN;
        /* It has no formula for matches(text, pattern). */
        if (cost == CEL_COST_REGEX && !call->is_method)
            cost = CEL_COST_ONE;
        own = fmax(own, cel_call_cost(cost, &sizes));
        result.size = fmax(result.size, cel_call_size(cost, &sizes));
    }
    if (text_is(call->name, "_[_]") && call->operands[0]->type->kind != CEL_OPTIONAL) {
        result = follow(estimator, arguments[0], STEP_ITEM, NULL);
        result.size = arguments[0].has_entries ? arguments[0].item_size : result.size;
    } else if (text_is(call->name, "dyn")) {
        result = arguments[0];
        result.has_path = false;
    } else if (text_is(call->name, "_+_")) {
        merge_entries(&result, arguments[0], arguments[1]);
    } else if (text_is(call->name, "split") && call->count == 3 &&
               call->operands[2]->operation == OP_LITERAL) {
        result.size = (double)call->operands[2]->value.natural;
    } else if (text_is(call->name, "_==_") && call->operands[0]->type->kind == CEL_OPAQUE) {
        own = 1;
    }
    result.cost = of_arguments + own;
    return result;
}

static struct estimate estimate_choice(struct estimator *estimator, const struct cel_node *node)
{
    struct estimate yes = estimate_node(estimator, node->operands[1]);
    struct estimate no = estimate_node(estimator, node->operands[2]);
    struct estimate result = {estimate_node(estimator, node->operands[0]).cost +
                                  fmax(yes.cost, no.cost),
                              fmax(size_of(yes), size_of(no))};
    merge_entries(&result, yes, no);
    return result;
}

static struct estimate estimate_container(struct estimator *estimator, const struct cel_node *node)
{
    bool is_map = node->operation == OP_MAP;
    struct estimate result = {is_map ? CEL_MAP_COST : CEL_LIST_COST,
                              (double)node->count / (is_map ? 2 : 1), .has_entries = true,
                              .key_size = !is_map};
    for (size_t i = 0; i < node->count; i++) {
        struct estimate element = estimate_node(estimator, node->operands[i]);
        double *size = is_map && i % 2 == 0 ? &result.key_size : &result.item_size;
        *size = fmax(*size, size_of(element));
        result.cost += element.cost;
    }
    return result;
}

static struct estimated_local local_for(const struct estimator *estimator, struct estimate range,
                                        enum path_step step)
{
    struct estimate local = follow(estimator, range, step, NULL);
    if (local.size < 0 && range.has_entries)
        local.size = step == STEP_KEY ? range.key_size : range.item_size;
    return (struct estimated_local){estimator->locals, local};
}

static struct estimate estimate_macro(struct estimator *estimator, const struct cel_node *node)
{
    /* What Go's expansion of each macro spends once, and on each item. */
    static const struct {
        double once, each;
    } overheads[] = {
        [MACRO_ALL] = {1, 3},          [MACRO_EXISTS] = {1, 4},    [MACRO_EXISTS_ONE] = {2, 2},
        [MACRO_FILTER] = {11, 13},     [MACRO_LIST] = {11, 12},    [MACRO_MAP] = {31, 3},
        [MACRO_MAP_ENTRIES] = {31, 2}, [MACRO_OPTIONAL] = {13, 0}, [MACRO_OPTIONAL_FLAT] = {12, 0},
    };
    struct estimate range = estimate_node(estimator, node->operands[0]), body = {0};
    const struct estimated_local *outer = estimator->locals;
    bool has_two = node->locals[1] != NULL, is_optional = node->macro >= MACRO_OPTIONAL;
    bool is_list = node->operands[0]->type->kind == CEL_LIST;
    struct estimated_local first =
        local_for(estimator, range, is_list && !has_two ? STEP_ITEM : STEP_KEY);
    if (is_optional)
        first.estimate = (struct estimate){0, UNKNOWN};
    estimator->locals = &first;
    struct estimated_local second = local_for(estimator, range, STEP_ITEM);
    estimator->locals = has_two ? &second : &first;
    double each = overheads[node->macro].each, once = overheads[node->macro].once + range.cost;
    for (size_t i = 1; i < node->count; i++) {
        body = estimate_node(estimator, node->operands[i]);
        each += body.cost;
    }
    estimator->locals = outer;
    if (is_optional)
        return (struct estimate){once + range.cost + each, UNKNOWN};
    struct estimate result = {once + size_of(range) * each,
                              node->macro >= MACRO_FILTER ? size_of(range) : 1, .key_size = 1};
    result.has_entries = node->macro == MACRO_FILTER || node->macro == MACRO_LIST;
    result.item_size = size_of(node->macro == MACRO_FILTER ? first.estimate : body);
    return result;
}

static struct estimate estimate_operation(struct estimator *estimator, const struct cel_node *node)
{
    struct estimate result = {0, UNKNOWN};
    const struct estimated_local *local = estimator->locals;
    switch (node->operation) {
    case OP_LITERAL:
        return estimate_literal(estimator, &node->value);
    case OP_VARIABLE:
        return estimate_variable(estimator);
    case OP_LOCAL:
        for (size_t i = 0; local != NULL && i < node->index; i++)
            local = local->outer;
        assert(local != NULL);
        result = local->estimate;
        result.cost = 1;
        return result;
    case OP_SELECT:
    case OP_SELECT_OPTIONAL:
    case OP_HAS:
        return estimate_selection(estimator, node);
    case OP_CALL:
    case OP_OR_ELSE:
        return estimate_call(estimator, node);
    case OP_AND:
    case OP_OR:
        for (size_t i = 0; i < node->count; i++)
            result.cost += estimate_node(estimator, node->operands[i]).cost;
        return result;
    case OP_CHOICE:
        return estimate_choice(estimator, node);
    case OP_LIST:
    case OP_MAP:
        return estimate_container(estimator, node);
    case OP_MACRO:
        return estimate_macro(estimator, node);
    default:
        return (struct estimate){1, 1};
    }
}

static struct estimate estimate_node(struct estimator *estimator, const struct cel_node *node)
{
    struct estimate estimate = estimate_operation(estimator, node);
    if (estimate.size < 0 && is_scalar(node->type))
        estimate.size = 1;
    estimate.cost = fmin(estimate.cost, CEL_UNBOUNDED);
    return estimate;
}

double cel_estimate(const struct cel_program *program, const struct cel_type *self)
{
    return estimate_node(&(struct estimator){self}, program->root).cost;
}
