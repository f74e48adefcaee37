/* The Common Expression Language on JSON values, as Kubernetes uses it: an expression is parsed,
 * checked against its variables' types, and evaluated under a limit on its cost. Costs are in the
 * units of Go's implementation, and errors are in its words. */
#pragma once

#include "cel/value.h"

struct cel_variable {
    const char *name;
    const struct cel_type *type; /* NULL for one that exists elsewhere but is not supported here */
};

/* The variables end in a zeroed row, and the libraries in NULL. The standard functions, and those
 * for strings, lists, sets and optionals, are always there. */
struct cel_environment {
    const struct cel_variable *variables;
    const struct cel_library *const *libraries;
};

#define CEL_ERROR_MARK "ERROR: <input>:"

/* For cel_program_free; the variables' types must outlive it. NULL for an expression that is not
 * valid, with the reasons added to `error`. Each starts with CEL_ERROR_MARK and its place, except
 * for a bad constant, such as int('a'), which Go finds only as it instantiates the program. */
struct cel_program *cel_compile(const struct cel_environment *environment, const char *source,
                                struct buffer *error);

/* Accepts NULL. */
void cel_program_free(struct cel_program *program);

bool cel_returns(const struct cel_program *program, enum cel_kind kind);

/* Whether the expression names the variable with this index. */
bool cel_uses(const struct cel_program *program, size_t variable);

/* The most that an evaluation can cost, given the largest sizes in `self`, its variables' type. */
double cel_estimate(const struct cel_program *program, const struct cel_type *self);

/* `variables` has a value, or NULL, for each of the environment's. The result lives as long as the
 * run, the program and those values. */
struct cel_value cel_evaluate(struct cel_run *run, const struct cel_program *program,
                              json_t *const *variables);
