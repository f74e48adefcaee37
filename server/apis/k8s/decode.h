/* From an HTTP request to a Kubernetes call. */
#pragma once

#include "core/call.h"

/* The API's decode. */
void request_decode(struct call *call);
