#include "apis/k8s/schema/times.h"
#include "schema_support.h"

static json_t *decode(struct decoding *decoding, const char *text)
{
    struct buffer body = body_of(text);
    return test_keep(schema_decode_body(decoding, *text == '#' ? "application/yaml" : NULL, &body));
}

TEST(objects_come_out_as_the_real_server_prints_them)
{
    static const struct {
        const char *api_version, *kind, *given, *printed;
    } rows[] = {
        {RBAC_V1, "Role", "{}", "\"metadata\":{},\"rules\":null}"},
        {RBAC_V1, "Role", "#\nrules: [{}, {resources: [a], verbs: [null]}]",
         "\"metadata\":{},\"rules\":[{\"verbs\":null},{\"verbs\":[\"\"],\"resources\":[\"a\"]}]}"},
        {RBAC_V1, "RoleBinding", "#\nsubjects: []",
         "\"metadata\":{},\"roleRef\":{\"apiGroup\":\"\",\"kind\":\"\",\"name\":\"\"}}"},
        {"v1", "Secret", "#\n{type: t, data: {k: \"YQ\\n==\"}, immutable: false}",
         "\"metadata\":{},\"immutable\":false,\"data\":{\"k\":\"YQ==\"},\"type\":\"t\"}"},
        {"v1", "ConfigMap", "{\"data\":{\"k\":\"\\u0000\"},\"metadata\":{\"labels\":{}}}",
         "\"metadata\":{},\"data\":{\"k\":\"\\u0000\"}}"},
        {"v1", "Namespace", "#\nmetadata: {deletionTimestamp: 2020-03-01T00:30:00.5+01:00}",
         "\"metadata\":{\"deletionTimestamp\":\"2020-02-29T23:30:00Z\"},\"spec\":{},\"status\":{}"
         "}"},
        {"apps/v1", "Deployment", "#\n{spec: {any: null}, metadata: {name: '', other: 1}}",
         "\"metadata\":{},\"spec\":{\"selector\":null,\"template\":{\"metadata\":{},\"spec\":{"
         "\"containers\":null}},\"strategy\":{}},\"status\":{}}"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i].given);
        json_t *object = decode(decoding_for(rows[i].api_version, rows[i].kind), rows[i].given);
        if (CHECK(object != NULL))
            CHECK_TEXT(text_of(object),
                       test_text("{\"kind\":\"%s\",\"apiVersion\":\"%s\",%s", rows[i].kind,
                                 rows[i].api_version, rows[i].printed));
    }
}

TEST(a_bad_body_is_refused_with_its_cause)
{
    static const char *const rows[][2] = {
        {"", "unexpected end of JSON input (<empty>)"},
        {"{\"a\":[1 2]}", "invalid character '2' after array element"},
        {"{\"a\":\"\xff\"}", "unable to decode byte 0xff"},
        {"{\"a\":1e999}", "real number overflow"},
        {"{\"a\\u0000\":1}", "NUL byte in object key"},
        {"[]", "cannot unmarshal array into Go value"},
        {"#\na: [", "yaml: line "},
        {"#\nkind: Role", "no kind \"Role\" is registered for version \"v1\""},
        {"#\nkind: ConfigMap", "converting (v1.ConfigMap) to (core.Secret)"},
        {"#\ndata: {k: abc}", "illegal base64 data at input byte 0"},
        {"#\ndata: {k: YWJj=}", "illegal base64 data at input byte 4"},
        {"#\nmetadata: {ownerReferences: [{uid: 1}]}",
         "number into Go struct field OwnerReference.metadata.ownerReferences.uid of type "
         "types.UID"},
        {"#\nmetadata: {creationTimestamp: 2021-02-29T00:00:00Z}", "day out of range"},
        {"{\"metadata\":{\"name\":\"a\\u0000b\"}}", ".metadata.name: must not hold a NUL"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("row %zu", i);
        struct decoding *decoding = decoding_for("v1", "Secret");
        CHECK(decode(decoding, rows[i][0]) == NULL);
        CHECK_INT(value_integer(decoding->failure, "code"), 400);
        CHECK_CONTAINS(failure_of(decoding), rows[i][1]);
    }
}

TEST(deep_nesting_is_refused)
{
    for (size_t depth = 200; depth < 1000000; depth *= 50) {
        char *text = xcalloc(2 * depth + 1, 1);
        memset(text, '[', depth);
        memset(text + depth, ']', depth);
        struct decoding *decoding = decoding_for("apps/v1", "Deployment");
        CHECK(decode(decoding, test_text("{\"spec\":%s}", text)) == NULL);
        CHECK_CONTAINS(failure_of(decoding), "exceeded max depth");
        free(text);
    }
}

TEST(field_validation_decides_what_comes_of_unknown_and_repeated_fields)
{
    const char *text = "{\"rules\":[{\"verb\":1}],\"metadata\":{\"name\":\"a\",\"name\":\"b\"}}";
    struct decoding *decoding = decoding_for(RBAC_V1, "Role");
    CHECK_FITS(decode(decoding, text), "{metadata: {name: b}, rules: [{verb: null}]}");
    CHECK_JSON(decoding->warnings,
               "['duplicate field \"metadata.name\"', 'unknown field \"rules[0].verb\"']");

    decoding_free(decoding);
    decoding->validation = FIELD_VALIDATION_IGNORE;
    CHECK(decode(decoding, text) != NULL && decoding->warnings == NULL);

    decoding->validation = FIELD_VALIDATION_STRICT;
    CHECK(decode(decoding, text) == NULL);
    CHECK_CONTAINS(failure_of(decoding),
                   "strict decoding error: duplicate field \"metadata.name\", "
                   "unknown field \"rules[0].verb\"");
}

TEST(the_result_shares_what_fits_but_never_its_metadata)
{
    struct decoding *decoding = decoding_for(RBAC_V1, "Role");
    json_t *given = test_json("{metadata: {name: a, labels: {a: b}}, rules: [{verbs: [get]}]}");
    json_t *object = test_keep(schema_decode(decoding, given));
    CHECK(value_at(object, "rules") == value_at(given, "rules"));
    CHECK(value_at(object, "metadata.labels") == value_at(given, "metadata.labels"));
    CHECK(value_at(object, "metadata") != value_at(given, "metadata"));
}

TEST(any_value_is_refused_or_decodes_to_one_that_decodes_to_itself)
{
    static const char *const kinds[] = {"Namespace", "ServiceAccount", "Pod"};
    size_t accepted = 0;
    for (uint64_t round = 0; round < 3000; round++) {
        test_context("seed %llu", (unsigned long long)round);
        uint64_t seed = round;
        json_t *given = test_keep(random_value(&seed, 4));
        const char *before = text_of(given);
        struct decoding *decoding = decoding_for("v1", kinds[round % COUNT(kinds)]);
        json_t *object = test_keep(schema_decode(decoding, given));
        CHECK((object == NULL) == (decoding->failure != NULL));
        CHECK_TEXT(text_of(given), before);
        decoding->validation = FIELD_VALIDATION_STRICT;
        if (object != NULL)
            CHECK(json_equal(test_keep(schema_decode(decoding, object)), object));
        accepted += object != NULL;
    }
    CHECK(accepted > 500);
}

TEST(a_printed_time_reads_back)
{
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        bool micro = round % 2;
        struct instant written = {(int64_t)test_random(&seed, 300000000000) - 60000000000,
                                  micro ? (int)test_random(&seed, 1000000) : 0},
                       read = {0};
        const char *text = json_string_value(test_keep(instant_to_json(written, micro)));
        test_context("%s", text);
        CHECK(instant_parse(text, micro, &read, NULL));
        CHECK(read.seconds == written.seconds && read.micros == written.micros);
    }
}
