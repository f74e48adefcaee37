/* The steps that take an instance to Ready, in order. After one that returns false, the pass ends.
 */
#pragma once

#include "pass.h"

/* Looks up the class and plan, and writes their names to the instance. */
bool step_resolve_references(struct pass *pass);

/* Writes nothing unless it fails. */
bool step_read_parameters(struct pass *pass);

/* Writes that a provision is about to be sent. */
bool step_record_start(struct pass *pass);

/* Sends the provision, and writes what the broker said. */
void step_call_broker(struct pass *pass);

/* Asks how an accepted provision is going, and writes the outcome if it has ended. */
void step_poll_broker(struct pass *pass);
