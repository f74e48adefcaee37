/* What the tests of the Kubernetes data formats share. Results are freed when the test ends. */
#pragma once

#include "apis/k8s/schema/schema.h"
#include "base/value.h"
#include "support/test.h"

#define RBAC_V1 "rbac.authorization.k8s.io/v1"

static inline void release_decoding(void *decoding)
{
    decoding_free(decoding);
    free(decoding);
}

static inline struct decoding *decoding_for(const char *api_version, const char *kind)
{
    struct decoding *decoding = NEW(struct decoding);
    *decoding = (struct decoding){api_version, kind};
    test_defer(release_decoding, decoding);
    return decoding;
}

static inline const char *failure_of(const struct decoding *decoding)
{
    return test_text("%lld %s", value_integer(decoding->failure, "code"),
                     value_text_or(decoding->failure, "message", ""));
}

/* Borrows the text. */
static inline struct buffer body_of(const char *text)
{
    return (struct buffer){(char *)text, strlen(text)};
}

static inline const char *text_of(const json_t *value)
{
    char *text = allocated(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY));
    test_defer(free, text);
    return text;
}

/* A new value of any type, with keys and strings that mean something to some decoder or patch. */
static inline json_t *random_value(uint64_t *seed, int depth)
{
    static const char *const words[] = {"metadata",
                                        "finalizers",
                                        "name",
                                        "secrets",
                                        "labels",
                                        "spec",
                                        "status",
                                        "conditions",
                                        "type",
                                        "managedFields",
                                        "$patch",
                                        "delete",
                                        "replace",
                                        "$retainKeys",
                                        "uid",
                                        "kind",
                                        "$setElementOrder/secrets",
                                        "$setElementOrder/finalizers",
                                        "ownerReferences",
                                        "",
                                        "$deleteFromPrimitiveList/finalizers",
                                        "creationTimestamp",
                                        "2020-01-02T03:04:05Z"};
    uint64_t choice = test_random(seed, depth > 0 ? 10 : 5);
    if (choice == 0)
        return json_null();
    if (choice == 1)
        return json_integer((json_int_t)test_random(seed, 3));
    if (choice < 5)
        return json_string(words[test_random(seed, COUNT(words))]);
    json_t *value = choice < 7 ? json_array() : json_object();
    for (uint64_t count = test_random(seed, 4); count > 0; count--) {
        json_t *member = random_value(seed, depth - 1);
        if (json_is_array(value))
            json_array_append_new(value, member);
        else
            json_object_set_new(value, words[test_random(seed, COUNT(words))], member);
    }
    return value;
}
