/* A small service catalog controller. It provisions ServiceInstances, and neither updates nor
 * deletes them. */
#pragma once

#include "pass.h"

/* A pass over an instance that the broker has not accepted yet, as far as the cache knows. */
typedef void provision_fn(struct pass *pass);

/* Runs until every instance is ready or has failed, prints the Events, and returns the program's
 * exit status. */
int controller_run(provision_fn *provision);
