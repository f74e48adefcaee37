/* The CEL functions that Kubernetes adds, with types of their own. */
#pragma once

#include "cel/library.h"

extern const struct cel_library kubernetes_addresses, kubernetes_formats, kubernetes_quantities,
    kubernetes_urls, kubernetes_versions;

/* All of them, and then NULL. */
extern const struct cel_library *const kubernetes_libraries[];

/* The rows for a type with an order. `compare` gives its result to compared_as. */
#define ORDER_FUNCTIONS(type, compare)                                                             \
    {"compareTo", "." type " " type " -> int", compare, .variant = 0},                             \
        {"isLessThan", "." type " " type " -> bool", compare, .variant = -1},                      \
    {                                                                                              \
        "isGreaterThan", "." type " " type " -> bool", compare, .variant = 1                       \
    }

/* Only the sign of `order` counts. */
struct cel_value compared_as(const struct cel_call *call, int order);

/* The text in Go's quotes, for an error. It lives as long as the run. */
const char *quoted(struct cel_run *run, const char *text);

/* For a function such as url, or for its twin isURL, whose variant is true. */
struct cel_value parsed_as(const struct cel_call *call, struct cel_value parsed);
