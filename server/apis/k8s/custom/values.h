/* Checking a value against a CRD's schema, in the real server's words. Each adds to `causes`, with
 * paths that start at `place`. */
#pragma once

#include "apis/k8s/custom/report.h"
#include "apis/k8s/custom/schema.h"

/* The keywords of JSON Schema. What has not changed from `old`, which may be NULL, is spared. */
void custom_check_keywords(json_t *causes, const struct json_place *place,
                           const struct jsonschema *schema, json_t *value, json_t *old);

/* The type and the metadata of each embedded resource below the value. */
void custom_check_resources(json_t *causes, const struct json_place *place,
                            const struct jsonschema *schema, json_t *value);

/* Repeats in sets, and in lists with keys. */
void custom_check_lists(json_t *causes, const struct json_place *place,
                        const struct jsonschema *schema, json_t *value);
