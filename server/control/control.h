/* The control API. Faults never apply to it; it reads no file and runs no command. */
#pragma once

#include "control/simulator.h"

#define CONTROL_ROOT "/_raceway"
#define CONTROL_PREFIX CONTROL_ROOT "/"

/* Answers at once, into an empty response. */
void control_handle(struct simulator *simulator, const struct http_request *request,
                    struct http_response *response);
