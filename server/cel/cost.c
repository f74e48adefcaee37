#include "cel/cost.h"

#include <math.h>

static double scan(double size)
{
    return ceil(size * 0.1);
}

double cel_call_cost(enum cel_cost cost, const struct cel_sizes *sizes)
{
    double first = sizes->of[0], second = sizes->of[1];
    switch (cost) {
    case CEL_COST_SCAN:
    case CEL_COST_REWRITE:
    case CEL_COST_ENCODE:
    case CEL_COST_QUOTE:
        return scan(first);
    case CEL_COST_SCAN_TWICE:
    case CEL_COST_SPLIT:
    case CEL_COST_REPLACE:
        return scan(2 * first);
    case CEL_COST_AFFIX:
        return scan(second);
    case CEL_COST_SHORTER:
        return scan(fmin(first, second));
    case CEL_COST_CONCAT:
    case CEL_COST_JOIN:
        return scan(cel_call_size(cost, sizes));
    case CEL_COST_SEARCH:
        return scan(first) * scan(second);
    case CEL_COST_REGEX:
        return scan(first + 1) * ceil(second / 4);
    case CEL_COST_MEMBER:
        return second;
    case CEL_COST_ITEMS:
        return first * (1 + scan(sizes->of_text_item));
    case CEL_COST_PAIRS:
        return 1 + first * second;
    case CEL_COST_PAIRS_TWICE:
        return 1 + 2 * first * second;
    case CEL_COST_ADDRESS:
        return 4 + scan(second);
    case CEL_COST_NETWORK:
        return 7 + scan(second);
    case CEL_COST_VALIDATE:
        return 32 * scan(second);
    default:
        return 1;
    }
}

static double size_after_replacing(const struct cel_sizes *sizes)
{
    double text = sizes->of[0], old = sizes->least_of_second, new = sizes->of[2];
    if (old == 0)
        return (text + 1) * new + text;
    return new <= old ? text : ceil(text / old) * new;
}

double cel_call_size(enum cel_cost cost, const struct cel_sizes *sizes)
{
    double first = sizes->of[0], second = sizes->of[1];
    switch (cost) {
    case CEL_COST_REWRITE:
    case CEL_COST_SPLIT:
    case CEL_COST_REGEX:
        return first;
    case CEL_COST_ENCODE:
        return 4 * first;
    case CEL_COST_QUOTE:
        return 2 * first + 2;
    case CEL_COST_REPLACE:
        return size_after_replacing(sizes);
    case CEL_COST_CONCAT:
    case CEL_COST_APPEND:
        return first + second;
    case CEL_COST_JOIN:
        return first * sizes->of_text_item + second * fmax(first - 1, 0);
    default:
        return -1;
    }
}
