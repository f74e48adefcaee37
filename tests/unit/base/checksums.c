#include "base/checksums.h"

#include "base/value.h"
#include "support/test.h"

static const struct {
    const char *one, *other;
    bool same;
} cases[] = {
    {"{tags: [{key: a}, {key: b}]}", "{tags: [{key: b}, {key: a}]}", true},
    {"{tags: [{key: a}, {key: b}]}", "{tags: [{key: a}]}", false},
    {"{tags: [a, a]}", "{tags: [a]}", false},
    {"{tags: [], note: null}", "{}", true},
    {"{port: 80}", "{port: 81}", false},
    {"{name: web-1}", "{name: web-2}", false},
    {"{arn: group/web/73e2d6bc24d8a067}", "{arn: group/web/0f41a9c2be775d30}", true},
    {"{arn: group/web/73e2d6bc24d8a067}", "{arn: group/www/73e2d6bc24d8a067}", false},
    {"{at: '2030-01-01T00:00:00Z'}", "{at: '2031-02-03T04:05:06Z'}", true},
    {"{at: '2030-01-01T00:00:00.4Z'}", "{at: '2030-01-01T00:00:00.25Z'}", true},
    {"{version: v20300101.1}", "{version: v20300101.2}", false},
    {"{at: 1893456000}", "{at: 1893456001}", true},
    {"{word: deadbeef-cafe}", "{word: deadbeef-face}", false},
};

TEST(checksums_tell_values_apart_but_for_order_ids_and_times)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("%s and %s", cases[i].one, cases[i].other);
        CHECK_INT(json_equal(test_keep(checksums_of(test_json(cases[i].one))),
                             test_keep(checksums_of(test_json(cases[i].other)))),
                  cases[i].same);
    }
}

/* Findings keep checksums, so these may never change. */
TEST(checksums_are_stable)
{
    CHECK_JSON(test_keep(checksums_of(test_json("{a: {b: [one, two]}, c: 3, d: true}"))),
               "{a.b: '11ad', c: 'a2d8', d: '7bb1'}");
}
