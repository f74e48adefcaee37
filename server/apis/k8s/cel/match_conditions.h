/* The matchConditions of an admission webhook: an array of {name, expression}, or NULL. */
#pragma once

#include "base/buffer.h"

enum match_result {
    MATCH_YES,
    MATCH_NO,          /* one is false, whatever the others are */
    MATCH_ERROR,       /* one could not be evaluated, which is for failurePolicy to judge */
    MATCH_UNSUPPORTED, /* one needs something that Raceway lacks */
};

/* Adds a cause for each problem. `field` is the path of the array. */
void match_conditions_validate(json_t *conditions, const char *field, json_t *causes);

/* `request` is the AdmissionRequest, with its `object` and `oldObject`. For the last two results,
 * `reason` gets the real server's error, or what is lacking. */
enum match_result match_conditions_test(json_t *conditions, json_t *request, struct buffer *reason);
