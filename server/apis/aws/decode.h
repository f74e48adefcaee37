/* From a request to a call. */
#pragma once

#include "core/call.h"

void aws_decode(struct call *call);
