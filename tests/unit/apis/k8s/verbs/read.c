#include "support/k8s.h"

static void write_at_random(struct harness *harness, uint64_t *seed)
{
    int name = (int)test_random(seed, 20), tier = (int)test_random(seed, 2);
    const char *object = test_text("{metadata: {name: m%d, labels: {tier: t%d}}}", name, tier);
    const char *lines[] = {"POST " K8S_MAPS, "POST " K8S_MAPS,
                           test_text("PUT " K8S_MAPS "/m%d", name),
                           test_text("DELETE " K8S_MAPS "/m%d", name)};
    uint64_t which = test_random(seed, COUNT(lines));
    k8s_send(harness, lines[which], which < 3 ? object : NULL);
}

TEST(pages_add_up_to_the_list_as_it_was_at_the_first)
{
    struct harness *harness = harness_start("");
    for (uint64_t round = 0, seed = 1; round < 60; round++) {
        const char *selector = round % 2 ? "labelSelector=tier=t0" : "", *token = "";
        int limit = 1 + (int)test_random(&seed, 4);
        json_t *whole = k8s_must(harness, test_text("GET " K8S_MAPS "?%s", selector), NULL);
        json_t *wanted = json_object_get(whole, "items"), *items = test_keep(json_array());
        test_context("round %d", (int)round);
        while (token != NULL) {
            json_t *page = k8s_must(
                harness,
                test_text("GET " K8S_MAPS "?%s&limit=%d&continue=%s", selector, limit, token),
                NULL);
            json_array_extend(items, json_object_get(page, "items"));
            CHECK(json_array_size(json_object_get(page, "items")) <= (size_t)limit);
            CHECK_INT(json_integer_value(value_at(page, "metadata.remainingItemCount")),
                      *selector != '\0' ? 0 : json_array_size(wanted) - json_array_size(items));
            token = value_text_at(page, "metadata.continue");
            write_at_random(harness, &seed);
        }
        CHECK(json_equal(items, wanted));
    }
}

TEST(a_forgotten_version_is_gone)
{
    struct harness *harness = harness_start("");
    k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
    k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: b}}");
    json_t *page = k8s_must(harness, "GET " K8S_MAPS "?limit=1", NULL);
    const char *version = value_text_at(page, "metadata.resourceVersion");
    const char *next =
        test_text("GET " K8S_MAPS "?continue=%s", value_text_at(page, "metadata.continue"));
    for (int i = 0; i < 1000; i++)
        k8s_must(harness, "PATCH " K8S_MAPS "/a", test_text("{data: {n: '%d'}}", i));
    K8S_STEPS(harness, {next, NULL, 200}, {"PATCH " K8S_MAPS "/a", "{data: null}", 200},
              {next, NULL, 410, "{reason: Expired}"},
              {test_text("GET " K8S_MAPS "?resourceVersion=%s&resourceVersionMatch=Exact", version),
               NULL, 410},
              {test_text("GET " K8S_MAPS "?resourceVersion=%s&watch=true", version), NULL, 200,
               test_text("{type: ERROR, object: {kind: Status, status: Failure, code: 410, reason: "
                         "Expired, message: 'too old resource version: %s (%d)'}}",
                         version, (int)k8s_revision(harness) - 999)},
              {"GET " K8S_MAPS "?resourceVersion=999999", NULL, 504},
              {"GET " K8S_MAPS "?continue=junk", NULL, 400});
}

static void apply_events(json_t *cache, const struct answer *watch)
{
    json_t *events = answer_lines(watch), *event;
    size_t index;
    json_array_foreach (events, index, event) {
        const char *name = value_text_at(event, "object.metadata.name"),
                   *type = value_text(event, "type");
        CHECK_INT(json_object_get(cache, name) == NULL, strcmp(type, "ADDED") == 0);
        if (strcmp(type, "DELETED") == 0)
            json_object_del(cache, name);
        else
            json_object_set(cache, name, value_at(event, "object.metadata"));
    }
}

static json_t *metadata_by_name(json_t *list)
{
    json_t *cache = test_keep(json_object()), *item;
    size_t index;
    json_array_foreach (json_object_get(list, "items"), index, item)
        json_object_set(cache, value_text_at(item, "metadata.name"),
                        json_object_get(item, "metadata"));
    return cache;
}

TEST(an_informer_ends_up_right_however_its_list_and_watch_lag)
{
    int stale_lists = 0;
    for (uint64_t round = 1, seed = 1; round <= 20; round++) {
        test_context("round %d", (int)round);
        struct harness *harness =
            harness_start(test_text("{seed: %d, faults: [{match: 'k8s.*', effect: write, times: "
                                    "always, probability: 0.2, lag: {for: 1s}}]}",
                                    (int)round));
        const char *list = "GET " K8S_MAPS "?labelSelector=tier=t0";
        for (int i = 0; i < 30; i++)
            write_at_random(harness, &seed);
        json_t *first = k8s_must(harness, test_text("%s&resourceVersion=0", list), NULL);
        json_t *cache = metadata_by_name(first), *unlisted = test_keep(json_object());
        stale_lists += !json_equal(cache, metadata_by_name(k8s_must(harness, list, NULL)));
        struct answer *watch = k8s_send(harness,
                                        test_text("%s&watch=true&resourceVersion=%s", list,
                                                  value_text_at(first, "metadata.resourceVersion")),
                                        NULL);
        struct answer *watch_alone = k8s_send(harness, test_text("%s&watch=true", list), NULL);
        for (int i = 0; i < 30; i++)
            write_at_random(harness, &seed);
        harness_wait(harness, 1000);
        apply_events(cache, watch);
        apply_events(unlisted, watch_alone);
        CHECK(json_equal(cache, metadata_by_name(k8s_must(harness, list, NULL))));
        CHECK(json_equal(cache, unlisted));
        harness_stop(harness);
    }
    CHECK(stale_lists > 5);
}

TEST(a_list_that_is_made_to_lag_lets_a_watch_catch_up)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.configmaps.create, object: '*/a', lag: "
                      "{from: k8s.configmaps.list, calls: 1}}]");
    k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
    k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: b}}");
    json_t *list = k8s_must(harness, "GET " K8S_MAPS, NULL);
    CHECK_TEXT(k8s_names(list), "");
    const char *line = test_text("GET " K8S_MAPS "?watch=true&resourceVersion=%s",
                                 value_text_at(list, "metadata.resourceVersion"));
    CHECK_TEXT(k8s_events(k8s_send(harness, line, NULL)), "ADDED a, ADDED b");
}

TEST(a_lagged_list_holds_no_object_newer_than_its_version)
{
    static const int later_writes[] = {3, 1100};
    for (size_t i = 0; i < COUNT(later_writes); i++) {
        struct harness *harness =
            harness_start("faults: [{match: k8s.configmaps.create, object: '*/b', lag: "
                          "{from: k8s.configmaps.list, for: 1h}}]");
        k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
        k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: b}}");
        for (int write = 0; write < later_writes[i]; write++)
            k8s_must(harness, "PATCH " K8S_MAPS "/a", test_text("{data: {n: '%d'}}", write));
        for (const char *const *query = WORDS("", "?limit=1", "?resourceVersion=0"); *query;
             query++) {
            test_context("%d writes, %s", later_writes[i], *query);
            json_t *list = k8s_must(harness, test_text("GET " K8S_MAPS "%s", *query), NULL);
            CHECK_TEXT(
                value_text_at(json_array_get(value_member(list, "items"), 0), "metadata.name"),
                "a");
            ITEM_EACH (item, value_member(list, "items"))
                CHECK(strtol(value_text_at(item, "metadata.resourceVersion"), NULL, 10) <=
                      strtol(value_text_at(list, "metadata.resourceVersion"), NULL, 10));
        }
    }
}
