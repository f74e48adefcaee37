/* What holds for any attempt to make a Kubernetes object, from a body or by a patch. */
#pragma once

#include "apis/k8s/schema/schema.h"
#include "base/value.h"
#include "fuzz.h"

/* There is a whole Status or else an object, and that survives a trip through a JSON client. */
static inline void require_decoded(const struct decoding *decoding, json_t *object)
{
    REQUIRE((object == NULL) != (decoding->failure == NULL));
    if (object == NULL) {
        REQUIRE(value_integer(decoding->failure, "code") >= 400);
        REQUIRE(value_text(decoding->failure, "message") != NULL);
        return;
    }
    REQUIRE(!value_is_too_deep(object));
    struct decoding next = {decoding->api_version, decoding->kind, decoding->custom};
    struct buffer text = {0};
    buffer_add_json(&text, object);
    json_t *again = schema_decode_body(&next, "application/json", &text);
    REQUIRE_SAME(next.failure, NULL);
    json_decref(again);
    buffer_free(&text);
    decoding_free(&next);
}
