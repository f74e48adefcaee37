/* What a run amounts to, in terms that hold across runs:
 *
 *     "kinds"     how many objects of each exist at the end
 *     "born"      how many of each the client created, and "alive" how many of those are left
 *     "births"    the same, where one that is created anew counts again
 *     "creators"  by kind, an operation that created one
 *     "objects"   how many exist at the end, by symbol
 *     "fields"    by symbol, the field checksums of such an object without its bookkeeping
 *     "repeats"   by "OPERATION SYMBOL", the repeated writes that were accepted
 *     "needless"  the same for those whose first answer had arrived
 *     "unprovoked" and for those of them before which no fault had made a call fail since
 *     "orphans"   the symbols of what the client created, and was never told of
 *     "harm"      by id, what the APIs have found of its conduct */
#pragma once

#include "explore/symbols.h"

/* A new object. */
json_t *tally_of(json_t *run, const struct symbols *symbols);
