/* Keeps in the store what a real broker's answers say exists, in the form of resource.h. Rules and
 * expectations then know duplicates and leftovers as they do with the built-in broker. */
#pragma once

#include "apis/osb/proxy_state.h"

void osb_mirror_answer(struct call *call, const struct broker_exchange *exchange);

/* For a fetch or a poll: whether a lag hides the creation of its object. */
bool osb_mirror_hides(struct call *call);
