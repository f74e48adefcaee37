/* Hiding a new object. A call that names it is sent with a like name that does not exist, its twin,
 * and the twin is changed back in the answer. So the upstream gives its own "not found".
 *
 * That is what the upstream would have said before the write only if it had never heard the name.
 * So a name counts as new only if no earlier write or answer holds it, even as part of a word. */
#pragma once

#include "apis/aws/upstream/aliases.h"

/* For a create that has been accepted, before twin_log_write: makes the alias one that can be
 * hidden, if the write may have to lag and the alias is new. */
void twin_register(const struct call *call, struct alias *alias);

/* For every write that has been accepted. */
void twin_log_write(struct call *call);

/* Lists the new objects that the call names, and that a twin could hide from it. */
void twin_find_mentions(struct call *call);

/* Goes on to the next of those that a lag may hide, and fills the zeroed `request` with the twin's.
 * False if there is none left. No lag counts this. */
bool twin_next_request(struct call *call, struct http_request *request);

/* Asks the lag, which counts the call: is that object hidden from it? */
bool twin_is_due(struct call *call);

/* Puts the object's name back in the answer to the twin's request. */
void twin_restore(const struct call *call, struct http_response *response);
