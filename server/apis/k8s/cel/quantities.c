/* quantity("500m") */
#include <math.h>
#include <stddef.h>

#include "apis/k8s/cel/libraries.h"
#include "apis/k8s/schema/quantity.h"

#define QUANTITY "kubernetes.Quantity"
#define BILLION 1e9L

static const struct cel_type quantity_type = {CEL_OPAQUE, QUANTITY};

/* A whole number of billionths, in two parts that have no padding to compare. */
struct amount {
    double high, low;
    bool is_integer;
};

static struct cel_value amount_new(struct cel_run *run, long double billionths, bool is_integer)
{
    double high = (double)billionths + 0.0; /* never -0 */
    struct amount amount = {high, isfinite(high) ? (double)(billionths - high) + 0.0 : 0,
                            is_integer && fabsl(billionths / BILLION) < 0x1p63L};
    struct cel_value value = cel_opaque(run, &quantity_type, &amount, sizeof(amount));
    value.size = offsetof(struct amount, is_integer);
    return value;
}

/* Takes an int too. */
static long double billionths_of(const struct cel_value *value)
{
    if (value->kind == CEL_INT)
        return value->integer * BILLION;
    const struct amount *amount = (const struct amount *)value->text;
    return (long double)amount->high + amount->low;
}

static bool is_integer(const struct cel_value *value)
{
    return value->kind == CEL_INT || ((const struct amount *)value->text)->is_integer;
}

/* For the real server it is the spelling that counts: 1k is an integer, and 1000m is none. */
static bool is_spelled_as_integer(const char *text)
{
    text += strspn(text, "+-0");
    size_t whole = strspn(text, "0123456789");
    const char *after_point = text + whole + (text[whole] == '.');
    size_t fraction = strspn(after_point, "0123456789");
    json_t *one = json_sprintf("1%s", after_point + fraction);
    long double unit = quantity_value(one);
    json_decref(one);
    if (strchr(text, 'i') != NULL)
        return fraction == 0 && (long double)whole + 0.3L * log2l(unit) < 14.5L;
    return whole + fraction <= 18 && unit >= powl(10, fraction);
}

static struct cel_value to_quantity(const struct cel_call *call)
{
    const char *text = call->arguments->text, *problem;
    /* A field may have spaces around its amount, but this may not. */
    json_t *given = json_string_nocheck(strchr(text, ' ') == NULL ? text : "");
    json_t *canonical = quantity_canonical(given, QUANTITY_NANO, &problem);
    struct cel_value value =
        canonical != NULL ? amount_new(call->run, roundl(quantity_value(canonical) * BILLION),
                                       is_spelled_as_integer(text))
                          : cel_error(call->run, "%s", problem);
    json_decref(canonical);
    json_decref(given);
    return parsed_as(call, value);
}

static int sign_of(long double number)
{
    return (number > 0) - (number < 0);
}

static struct cel_value sign(const struct cel_call *call)
{
    return cel_int(sign_of(billionths_of(call->arguments)));
}

static struct cel_value compare(const struct cel_call *call)
{
    return compared_as(
        call, sign_of(billionths_of(&call->arguments[0]) - billionths_of(&call->arguments[1])));
}

/* The variant is the sign of the second. */
static struct cel_value add(const struct cel_call *call)
{
    const struct cel_value *left = &call->arguments[0], *right = &call->arguments[1];
    return amount_new(call->run, billionths_of(left) + call->variant * billionths_of(right),
                      is_integer(left) && is_integer(right));
}

static struct cel_value has_integer(const struct cel_call *call)
{
    return cel_bool(is_integer(call->arguments));
}

static struct cel_value as_integer(const struct cel_call *call)
{
    return is_integer(call->arguments) ? cel_int(llroundl(billionths_of(call->arguments) / BILLION))
                                       : cel_error(call->run, "cannot convert value to integer");
}

static struct cel_value as_real(const struct cel_call *call)
{
    return cel_double((double)(billionths_of(call->arguments) / BILLION));
}

const struct cel_library kubernetes_quantities = {
    (const struct cel_function[]){
        {"quantity", "string -> " QUANTITY, to_quantity, CEL_COST_SCAN, false},
        {"isQuantity", "string -> bool", to_quantity, CEL_COST_SCAN, true},
        {"sign", QUANTITY " -> int", sign},
        ORDER_FUNCTIONS(QUANTITY, compare),
        {"add", "." QUANTITY " " QUANTITY " -> " QUANTITY, add, .variant = 1},
        {"add", "." QUANTITY " int -> " QUANTITY, add, .variant = 1},
        {"sub", "." QUANTITY " " QUANTITY " -> " QUANTITY, add, .variant = -1},
        {"sub", "." QUANTITY " int -> " QUANTITY, add, .variant = -1},
        {"isInteger", "." QUANTITY " -> bool", has_integer},
        {"asInteger", "." QUANTITY " -> int", as_integer},
        {"asApproximateFloat", "." QUANTITY " -> double", as_real},
        {0},
    },
    (const struct cel_type *const[]){&quantity_type, NULL},
};
