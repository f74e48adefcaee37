/* Which objects a forwarded call is about, and what it does to them. The store keeps only that they
 * exist, which is enough to tell a duplicate. Their state is the upstream's. */
#pragma once

#include "apis/aws/upstream/state.h"

/* Sets the call's effect and objects. */
void objects_decode(struct call *call);

/* The upstream has accepted the write, and `call` has its answer. */
void objects_commit(struct call *call);

/* A create that made nothing leaves its number to the retry. */
void objects_release(struct call *call);
