#include "apis/k8s/rbac/rules.h"

#include "support/test.h"

TEST(rules_for_resources)
{
    static const struct {
        const char *resources, *names, *resource, *subresource, *name;
        bool allowed;
    } rows[] = {
        {"pods", "", "pods", "", "a", true},         {"pods", "", "pods", "log", "a", false},
        {"pod", "", "pods", "", "a", false},         {"pods/log", "", "pods", "log", "a", true},
        {"pods/log", "", "pods", "", "a", false},    {"pods/logs", "", "pods", "log", "a", false},
        {"'pods/*'", "", "pods", "log", "a", false}, {"'*'", "", "pods", "log", "a", true},
        {"'*/log'", "", "pods", "log", "a", true},   {"'*/log'", "", "log", "", "a", false},
        {"pods", "a, b", "pods", "", "b", true},     {"pods", "a", "pods", "", "", false},
        {"pods", "'*'", "pods", "", "a", false},     {"pods", "''", "pods", "", "", true},
        {"pods", "''", "pods", "", NULL, false},     {"pods", "", "pods", "", NULL, true},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("row %zu", i);
        json_t *rules = test_json(
            test_text("[{verbs: [get], apiGroups: [''], resources: [%s], resourceNames: [%s]}]",
                      rows[i].resources, rows[i].names));
        struct access access = {.verb = "get",
                                .group = "",
                                .resource = rows[i].resource,
                                .subresource = rows[i].subresource,
                                .name = rows[i].name};
        CHECK_INT(rules_allow(rules, &access), rows[i].allowed);
        access.group = "apps";
        CHECK(!rules_allow(rules, &access));
    }
}

TEST(rules_for_paths)
{
    static const struct {
        const char *pattern, *path;
        bool allowed;
    } rows[] = {
        {"/a", "/a", true},     {"/a", "/a/", false},     {"/a/*", "/a/b/c", true},
        {"/a/*", "/a", false},  {"/a*", "/ab", true},     {"/*/b", "/a/b", false},
        {"/a/**", "/a/", true}, {"*", "/anything", true}, {"", "/", false},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s on %s", rows[i].pattern, rows[i].path);
        json_t *rules =
            test_json(test_text("[{verbs: [get], nonResourceURLs: ['%s']}]", rows[i].pattern));
        CHECK_INT(rules_allow(rules, &(struct access){.verb = "get", .path = rows[i].path}),
                  rows[i].allowed);
        CHECK(!rules_allow(rules, &(struct access){.verb = "post", .path = rows[i].path}));
    }
}
