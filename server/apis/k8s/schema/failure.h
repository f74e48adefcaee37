/* The Status that ends a decoding. */
#pragma once

#include "apis/k8s/schema/schema.h"

/* Sets the decoding's failure unless it has one. `reason` may be NULL. Always returns NULL. */
json_t *decoding_fail(struct decoding *decoding, int code, const char *reason, const char *format,
                      ...) PRINTF_LIKE(4, 5);
