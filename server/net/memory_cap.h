/* The cap on this process's memory, from `ulimit` or from a cgroup. */
#pragma once

#include <stddef.h>

/* Finds the lowest cap, and sets memory_gauge (base/alloc.h) if there is one. Returns the cap in
 * bytes, or SIZE_MAX. */
size_t memory_cap_watch(void);
