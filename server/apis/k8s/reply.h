/* Successful answers, in the form that the client accepts. */
#pragma once

#include "apis/k8s/request.h"

/* Answers with any JSON value, which is borrowed. Warnings added so far are kept. */
void reply_value(struct call *call, int status, const json_t *value);

/* Adds a Warning header. */
void reply_warn(struct call *call, const char *text);
