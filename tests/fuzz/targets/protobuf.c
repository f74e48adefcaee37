/* Protobuf to JSON. The input's first byte picks a kind. The rest is tried as a whole body, and as
 * the object inside a sound envelope. A field that no kind has must make no difference, and
 * what was read must come back the same when it is written and read again. */
#include "apis/k8s/protobuf/protobuf.h"

#include "apis/k8s/protobuf/wire.h"
#include "decoded.h"

#define UNKNOWN_FIELD "\xf8\x07\x01" /* number 127, the integer 1 */

static json_t *decode(struct decoding decoding, const struct buffer *body)
{
    json_t *object = schema_decode_body(&decoding, PROTOBUF_MEDIA_TYPE, body);
    require_decoded(&decoding, object);
    decoding_free(&decoding);
    return object;
}

static json_t *decode_wrapped(struct decoding kind, const struct buffer *object, const char *lead)
{
    struct buffer body = {0};
    size_t start = protobuf_open_body(&body, kind.api_version, kind.kind);
    buffer_add(&body, lead);
    buffer_append(&body, object->data, object->length);
    wire_close(&body, start);
    json_t *decoded = decode(kind, &body);
    buffer_free(&body);
    return decoded;
}

static void run(const struct buffer *input)
{
    if (input->length == 0)
        return;
    const struct k8s_typed_kind *typed =
        &typed_kinds[(unsigned char)input->data[0] % typed_kind_count];
    struct decoding kind = {typed->api_version, typed->kind};
    const struct buffer rest = {input->data + 1, input->length - 1};
    json_decref(decode(kind, &rest));
    json_t *object = decode_wrapped(kind, &rest, "");
    if (object == NULL)
        return;
    json_t *extended = decode_wrapped(kind, &rest, UNKNOWN_FIELD);
    REQUIRE_SAME(object, extended);
    struct buffer written = {0};
    protobuf_add_fields(&written, typed->type, object);
    json_t *again = decode_wrapped(kind, &written, "");
    REQUIRE_SAME(object, again);
    json_decref(again);
    buffer_free(&written);
    json_decref(extended);
    json_decref(object);
}

const struct target fuzz_protobuf = {"protobuf", run};
