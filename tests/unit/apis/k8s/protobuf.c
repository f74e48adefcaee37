#include "apis/k8s/protobuf/protobuf.h"

#include "apis/k8s/protobuf/wire.h"
#include "base/text.h"
#include "schema_support.h"

/* The first five are what kubectl 1.34 sent. */
static const struct sample {
    const char *api_version, *kind, *base64, *twin;
} samples[] = {
    {RBAC_V1, "Role",
     "azhzAAokChxyYmFjLmF1dGhvcml6YXRpb24uazhzLmlvL3YxEgRSb2xlEjAKFgoBchIAGgViYXNlMiIAKgAyADgA"
     "QgASFgoDZ2V0CgRsaXN0EgAaB3NlY3JldHMaACIA",
     "{metadata: {name: r, namespace: base2}, rules: [{verbs: [get, list], apiGroups: [''], "
     "resources: [secrets]}]}"},
    {RBAC_V1, "RoleBinding",
     "azhzAAorChxyYmFjLmF1dGhvcml6YXRpb24uazhzLmlvL3YxEgtSb2xlQmluZGluZxLpAgrqAQoBZRIAGgViYXNl"
     "MiIAKiRhMzA2Y2I5OS02ZWUxLTRiNWEtYjZiMS0xMGJlNmJhZDQxZDAyAzYyOTgAQggI9IDj2QYQAFoKCgF2EgVh"
     "bGljZYoBlQEKB2t1YmVjdGwSBlVwZGF0ZRoccmJhYy5hdXRob3JpemF0aW9uLms4cy5pby92MSIICPSA49kGEAAy"
     "CEZpZWxkc1YxOk4KTHsiZjptZXRhZGF0YSI6eyJmOmxhYmVscyI6eyIuIjp7fSwiZjp2Ijp7fX19LCJmOnJvbGVS"
     "ZWYiOnt9LCJmOnN1YmplY3RzIjp7fX1CABIqCgRVc2VyEhlyYmFjLmF1dGhvcml6YXRpb24uazhzLmlvGgVhbGlj"
     "ZSIAEigKBFVzZXISGXJiYWMuYXV0aG9yaXphdGlvbi5rOHMuaW8aA2JvYiIAGiQKGXJiYWMuYXV0aG9yaXphdGlv"
     "bi5rOHMuaW8SBFJvbGUaAXIaACIA",
     "{metadata: {name: e, namespace: base2, uid: a306cb99-6ee1-4b5a-b6b1-10be6bad41d0, "
     "resourceVersion: '629', creationTimestamp: '2027-01-02T09:16:36Z', labels: {v: alice}, "
     "managedFields: [{manager: kubectl, operation: Update, apiVersion: "
     "rbac.authorization.k8s.io/v1, time: '2027-01-02T09:16:36Z', fieldsType: FieldsV1, fieldsV1: "
     "{'f:metadata': {'f:labels': {.: {}, 'f:v': {}}}, 'f:roleRef': {}, 'f:subjects': {}}}]}, "
     "subjects: [{kind: User, apiGroup: rbac.authorization.k8s.io, name: alice}, {kind: User, "
     "apiGroup: rbac.authorization.k8s.io, name: bob}], roleRef: {apiGroup: "
     "rbac.authorization.k8s.io, kind: Role, name: r}}"},
    {RBAC_V1, "DeleteOptions",
     "azhzAAotChxyYmFjLmF1dGhvcml6YXRpb24uazhzLmlvL3YxEg1EZWxldGVPcHRpb25zEigSJgokYTMwNmNiOTkt"
     "NmVlMS00YjVhLWI2YjEtMTBiZTZiYWQ0MWQwGgAiAA==",
     "{preconditions: {uid: a306cb99-6ee1-4b5a-b6b1-10be6bad41d0}}"},
    {"v1", "Secret",
     "azhzAAoMCgJ2MRIGU2VjcmV0EiIKFgoBcxIAGgViYXNlMiIAKgAyADgAQgASBgoBYRIBYhoAGgAiAA==",
     "{metadata: {name: s, namespace: base2}, data: {a: Yg==}}"},
    {"authentication.k8s.io/v1", "TokenRequest",
     "azhzAAooChhhdXRoZW50aWNhdGlvbi5rOHMuaW8vdjESDFRva2VuUmVxdWVzdBIdChAKABIAGgAiACoAMgA4AEIA"
     "EgMg2AQaBAoAEgAaACIA",
     "{spec: {expirationSeconds: 600}}"},
    {"coordination.k8s.io/v1", "Lease",
     "azhzAAofChZjb29yZGluYXRpb24uazhzLmlvL3YxEgVMZWFzZRITEhEKACILCIDiz6oGEICU7zooAA==",
     "{spec: {holderIdentity: '', renewTime: '2023-11-14T22:13:20.123456Z', leaseTransitions: 0}}"},
    {"authorization.k8s.io/v1", "SubjectAccessReview",
     "azhzAAouChdhdXRob3JpemF0aW9uLms4cy5pby92MRITU3ViamVjdEFjY2Vzc1JldmlldxIPEg0qCwoBaxIGCgFh"
     "CgFi",
     "{spec: {extra: {k: [a, b]}}}"},
};

static json_t *decode(struct decoding *decoding, const struct buffer *body)
{
    return test_keep(schema_decode_body(decoding, "application/vnd.kubernetes.protobuf", body));
}

TEST(a_body_gives_the_same_object_as_its_json_twin)
{
    for (const struct sample *sample = samples; sample < samples + COUNT(samples); sample++) {
        test_context("%s", sample->kind);
        struct decoding *decoding = decoding_for(sample->api_version, sample->kind);
        decoding->validation = FIELD_VALIDATION_STRICT;
        struct buffer body = {0};
        base64_decode(&body, sample->base64);
        json_t *object = decode(decoding, &body);
        json_t *twin = test_keep(schema_decode(decoding, test_json(sample->twin)));
        if (CHECK(object != NULL && twin != NULL))
            CHECK_TEXT(text_of(object), text_of(twin));
        buffer_free(&body);
    }
}

/* With `zero`, each field is set to its zero value. */
static json_t *filled(const struct k8s_type *type, bool zero, int depth)
{
    static const char *const scalars[][2] = {
        [TYPE_ANY] = {"{\"a\":[1]}", "{}"},
        [TYPE_TEXT] = {"\"t\"", "\"\""},
        [TYPE_BYTES] = {"\"AP8=\"", "\"\""},
        [TYPE_BOOL] = {"true", "false"},
        [TYPE_INT32] = {"-7", "0"},
        [TYPE_INT64] = {"8589934592", "0"},
        [TYPE_DOUBLE] = {"0.5", "0"},
        [TYPE_TIME] = {"\"2020-01-02T03:04:05Z\"", "null"},
        [TYPE_MICRO_TIME] = {"\"2020-01-02T03:04:05.000006Z\"", "null"},
        [TYPE_QUANTITY] = {"\"1024Mi\"", "0"},
        [TYPE_INT_OR_TEXT] = {"\"5%\"", "0"},
    };
    if (type->form < TYPE_STRUCT)
        return json_loads(scalars[type->form][zero], JSON_DECODE_ANY, NULL);
    if (type->form == TYPE_CHOICE)
        return filled(type->fields[zero].type, zero, depth);
    if (type->item != NULL)
        return type->form == TYPE_LIST ? json_pack("[o]", filled(type->item, zero, depth))
                                       : json_pack("{so}", "k", filled(type->item, zero, depth));
    CHECK(type->count <= TYPE_MAX_FIELDS);
    json_t *object = json_object();
    depth += text_is(type->go_name, "v1.JSONSchemaProps");
    for (const struct k8s_field *field = type->fields;
         depth <= 2 && field < type->fields + type->count; field++)
        if (field->number != 0 || type->embedded != NULL)
            json_object_set_new(object, field->name, filled(field->type, zero, depth));
    return object;
}

TEST(every_field_of_every_kind_survives_a_round_trip)
{
    for (size_t i = 0; i < 2 * typed_kind_count; i++) {
        const struct k8s_typed_kind *kind = &typed_kinds[i / 2];
        test_context("%s %s, zero: %zu", kind->api_version, kind->kind, i % 2);
        struct decoding *decoding = decoding_for(kind->api_version, kind->kind);
        json_t *object =
            test_keep(schema_decode(decoding, test_keep(filled(kind->type, i % 2, 0))));
        struct buffer body = {0};
        size_t start = protobuf_open_body(&body, kind->api_version, kind->kind);
        protobuf_add_fields(&body, kind->type, object);
        wire_close(&body, start);
        json_t *read = decode(decoding, &body);
        if (CHECK(object != NULL && read != NULL))
            CHECK_TEXT(text_of(read), text_of(object));
        buffer_free(&body);
    }
}

TEST(too_many_parts_are_refused)
{
    struct buffer body = {0};
    size_t start = protobuf_open_body(&body, "v1", "ServiceAccount");
    for (int i = 0; i < SCHEMA_MAX_STRUCTS; i++)
        wire_add_text(&body, 2, "");
    wire_close(&body, start);
    struct decoding *decoding = decoding_for("v1", "ServiceAccount");
    CHECK(decode(decoding, &body) == NULL);
    CHECK_CONTAINS(failure_of(decoding), "more than 100000 parts");
    buffer_free(&body);
}

TEST(text_is_neither_cut_at_a_nul_nor_taken_if_it_is_not_utf8)
{
    char bytes[] = "k8s\0\x12\x07\x0a\x05\x0a\x03"
                   "a\0b";
    struct decoding *decoding = decoding_for("v1", "Secret");
    CHECK(decode(decoding, &(struct buffer){bytes, sizeof bytes - 1}) == NULL);
    CHECK_CONTAINS(failure_of(decoding), ".metadata.name: must not hold a NUL");

    decoding_free(decoding);
    bytes[sizeof bytes - 3] = '\xff';
    CHECK(decode(decoding, &(struct buffer){bytes, sizeof bytes - 1}) == NULL);
    CHECK_CONTAINS(failure_of(decoding), "invalid UTF-8");
}

TEST(a_message_that_is_repeated_is_merged)
{
    enum { REPEATS = 1 << 12 };
    struct buffer body = {0};
    buffer_append(&body, "k8s\0\x12\x80\x80\x01", 8);
    for (int i = 0; i < REPEATS; i++)
        buffer_append(&body, "\x0a\x02\x72\x00", 4); /* metadata with one finalizer */
    struct decoding *decoding = decoding_for("v1", "Secret");
    CHECK_INT(json_array_size(value_at(decode(decoding, &body), "metadata.finalizers")), REPEATS);
    buffer_free(&body);
}

TEST(a_damaged_body_is_refused_or_gives_a_sound_object)
{
    size_t accepted = 0, refused = 0;
    for (uint64_t round = 0; round < 7000; round++) {
        test_context("seed %llu", (unsigned long long)round);
        const struct sample *sample = &samples[round % COUNT(samples)];
        uint64_t seed = round;
        struct buffer body = {0};
        base64_decode(&body, sample->base64);
        for (uint64_t changes = 1 + test_random(&seed, 2); changes > 0; changes--)
            body.data[test_random(&seed, body.length)] =
                (char)test_random(&seed, round % 2 ? 256 : 32);
        if (round % 5 == 0)
            buffer_truncate(&body, test_random(&seed, body.length));
        struct decoding *decoding = decoding_for(sample->api_version, sample->kind);
        json_t *object = decode(decoding, &body);
        if (object != NULL)
            CHECK(json_equal(test_keep(schema_decode(decoding, object)), object));
        accepted += object != NULL;
        refused += decoding->failure != NULL;
        buffer_free(&body);
    }
    CHECK(accepted > 100);
    CHECK_INT(accepted + refused, 7000);
}
