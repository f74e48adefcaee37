/* Holding a custom resource to the schema of its version: when it is decoded, checked, stored and
 * read. */
#pragma once

#include "apis/k8s/cluster.h"

/* Prunes `object`, a deep copy of `decoded`, and fills in its defaults. A failure goes to the
 * request's decoding. */
void custom_decode(struct call *call, json_t *decoded, json_t *object);

/* The kind's hooks. */
void custom_prepare(const struct write *write);
void custom_validate(const struct write *write, json_t *causes);
