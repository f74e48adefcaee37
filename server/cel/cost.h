/* The price of a call. The same formulas serve for the sizes that values have, and for the largest
 * that they may have. */
#pragma once

#include "cel/library.h"

/* Sizes and costs are reals, so that they cannot overflow. */
#define CEL_UNBOUNDED 0x1p64

enum { CEL_LIST_COST = 10, CEL_MAP_COST = 30 };

struct cel_sizes {
    double of[CEL_MAX_ARGUMENTS]; /* 0 for an argument that is not there */
    double of_text_item;          /* if the first is a list of texts */
    double least_of_second;
};

double cel_call_cost(enum cel_cost cost, const struct cel_sizes *sizes);

/* The largest size of the result, or a negative number if that is not known. */
double cel_call_size(enum cel_cost cost, const struct cel_sizes *sizes);
