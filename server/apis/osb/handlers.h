/* A handler gets a request that is authenticated and well formed. */
#pragma once

#include "core/call.h"

/* osb.c */
void osb_serve_catalog(struct call *call);

/* instances.c */
void osb_provision(struct call *call);
void osb_update(struct call *call);
void osb_fetch_instance(struct call *call);

/* bindings.c */
void osb_bind(struct call *call);
void osb_fetch_binding(struct call *call);

/* operation.c: the same for an instance and a binding. */
void osb_delete(struct call *call);
void osb_poll(struct call *call);
