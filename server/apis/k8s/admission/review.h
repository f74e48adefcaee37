/* The AdmissionReview or ConversionReview that a webhook is sent, and the reading of its answer. */
#pragma once

#include "core/http.h"
#include "core/ids.h"

enum review_type {
    REVIEW_MUTATING,
    REVIEW_VALIDATING,
    REVIEW_CONVERSION,
};

struct review {
    enum review_type type;
    bool is_beta;    /* v1beta1, whose answers are checked less than those of v1 */
    json_t *request; /* the review's member of that name, with its uid; borrowed */
};

void review_write(const struct review *review, struct buffer *out);

/* Returns a new array of results, or NULL with the cause appended to `problem`.
 *
 * An admission has one result: "allowed", "warnings" (texts), "patch" (JSON Patch operations, if
 * any) and "status" (what the webhook said of a refusal, if anything). A conversion has one for
 * each object that was sent: "object", whose type and identity have been checked. */
json_t *review_read_answer(const struct review *review, const struct http_response *answer,
                           struct buffer *problem);
