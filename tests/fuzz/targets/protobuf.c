/* Protobuf to JSON. The input's first byte picks a kind. The rest is tried as a whole body, and as
 * the object inside a sound envelope. A field that no kind has must make no difference. */
#include "apis/k8s/protobuf/protobuf.h"

#include "decoded.h"

#define UNKNOWN_FIELD "\xf8\x07\x01" /* number 127, the integer 1 */

static const struct decoding kinds[] = {
    {"rbac.authorization.k8s.io/v1", "Role"},
    {"rbac.authorization.k8s.io/v1", "ClusterRole"},
    {"rbac.authorization.k8s.io/v1", "RoleBinding"},
    {"v1", "Namespace"},
    {"v1", "ServiceAccount"},
    {"v1", "Secret"},
    {"v1", "ConfigMap"},
    {"v1", "Event"},
    {"v1", "DeleteOptions"},
    {"v1", "Pod"},
    {"coordination.k8s.io/v1", "Lease"},
    {"authorization.k8s.io/v1", "SubjectAccessReview"},
    {"authorization.k8s.io/v1", "SelfSubjectAccessReview"},
    {"authorization.k8s.io/v1", "SelfSubjectRulesReview"},
    {"authentication.k8s.io/v1", "SelfSubjectReview"},
    {"authentication.k8s.io/v1", "TokenReview"},
    {"authentication.k8s.io/v1", "TokenRequest"},
};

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
    buffer_append(&body, "k8s\0\x12", 5);
    size_t length = strlen(lead) + object->length;
    for (; length >= 0x80; length >>= 7)
        buffer_append(&body, &(unsigned char){length | 0x80}, 1);
    buffer_append(&body, &(unsigned char){length}, 1);
    buffer_add(&body, lead);
    buffer_append(&body, object->data, object->length);
    json_t *decoded = decode(kind, &body);
    buffer_free(&body);
    return decoded;
}

static void run(const struct buffer *input)
{
    if (input->length == 0)
        return;
    struct decoding kind = kinds[(unsigned char)input->data[0] % COUNT(kinds)];
    const struct buffer rest = {input->data + 1, input->length - 1};
    json_decref(decode(kind, &rest));
    json_t *object = decode_wrapped(kind, &rest, "");
    if (object == NULL)
        return;
    json_t *extended = decode_wrapped(kind, &rest, UNKNOWN_FIELD);
    REQUIRE_SAME(object, extended);
    json_decref(extended);
    json_decref(object);
}

const struct target fuzz_protobuf = {"protobuf", run};
