/* Finding the functions that a call may mean, by their signatures. */
#pragma once

#include "cel/tree.h"

bool cel_has_function(const struct cel_environment *environment, const char *name);

/* The built-in type or the library's that has this name, or NULL. */
const struct cel_type *cel_type_named(const struct cel_environment *environment, const char *name,
                                      size_t length);

/* Sets the overloads of a call whose operands have types. Returns the result's type, or NULL if no
 * function fits. */
const struct cel_type *cel_resolve(const struct cel_environment *environment, struct cel_pool *pool,
                                   struct cel_node *call);
