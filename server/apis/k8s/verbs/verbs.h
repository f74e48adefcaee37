/* The verbs, each written once for every kind. */
#pragma once

#include "apis/k8s/request.h"

/* Both may give NULL. */
const struct verb *verb_named(const char *name);
const struct verb *verb_for(const char *method, bool names_object);

/* Answers an authorized request for a resource. */
void verbs_handle(struct call *call);
