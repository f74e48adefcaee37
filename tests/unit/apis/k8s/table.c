#include "apis/k8s/table/table.h"

#include "apis/k8s/table/cells.h"
#include "apis/k8s/table/json_path.h"
#include "core/clock.h"
#include "schema_support.h"

#define AS(name) "application/json;as=" name ";v=v1;g=meta.k8s.io"

static json_t *table_of(struct presentation presentation, json_t *object)
{
    presentation_negotiate(&presentation, AS("Table"), false);
    presentation.now_ms = CLOCK_MANUAL_START_MS + 90000;
    json_object_set(object, "metadata",
                    test_json("{name: n, creationTimestamp: 2030-01-01T00:00:00Z}"));
    return test_keep(present_object(&presentation, object));
}

static json_t *cells_of(json_t *table)
{
    return json_object_get(json_array_get(json_object_get(table, "rows"), 0), "cells");
}

static const struct {
    const char *api_version, *kind, *object, *cells;
} rows[] = {
    {"v1", "Unheard", "{}", "[n, 90s]"},
    {RBAC_V1, "RoleBinding",
     "{roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: a}, {kind: User, name: b}, "
     "{kind: ServiceAccount, name: s, namespace: x}]}",
     "[n, Role/r, 90s, 'a, b', '', x/s]"},
    {"v1", "Event",
     "{involvedObject: {kind: Pod, name: p}, eventTime: 2030-01-01T00:00:00.000000Z, series: "
     "{count: 4, lastObservedTime: 2030-01-01T00:01:00.000000Z}, reportingComponent: c}",
     "[30s, '', '', pod/p, '', c, '', 90s, 4, n]"},
    {"v1", "Pod",
     "{spec: {containers: [{}, {}]}, status: {phase: Running, containerStatuses: [{ready: true, "
     "restartCount: 2}]}}",
     "[n, 1/2, Running, '2', 90s, <none>, <none>, <none>, <none>]"},
    {"v1", "Service",
     "{spec: {type: LoadBalancer, clusterIP: 10.0.0.1, ports: [{port: 80, nodePort: 30000}]}}",
     "[n, LoadBalancer, 10.0.0.1, <pending>, '80:30000/TCP', 90s, <none>]"},
    {"v1", "PersistentVolumeClaim",
     "{status: {phase: Bound, capacity: {storage: 1Gi}, accessModes: [ReadWriteMany, "
     "ReadWriteOnce]}}",
     "[n, Bound, '', 1Gi, 'RWO,RWX', '', <unset>, 90s, <unset>]"},
    {"apps/v1", "Deployment",
     "{spec: {replicas: 2, selector: {matchLabels: {b: c}, matchExpressions: [{key: a, operator: "
     "DoesNotExist}]}, template: {spec: {containers: [{name: c, image: i}]}}}, status: "
     "{readyReplicas: 1}}",
     "[n, 1/2, 0, 0, 90s, c, i, '!a,b=c']"},
    {"batch/v1", "Job",
     "{status: {succeeded: 1, startTime: 2030-01-01T00:00:00Z, completionTime: "
     "2030-01-01T00:00:05Z, conditions: [{type: Complete, status: 'True'}]}}",
     "[n, Complete, 1/1, 5s, 90s, '', '', <none>]"},
    {"networking.k8s.io/v1", "Ingress", "{status: {loadBalancer: {ingress: [{hostname: h}]}}}",
     "[n, <none>, '*', h, '80', 90s]"},
};

TEST(each_kind_has_its_cells)
{
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i].kind);
        struct presentation presentation = {.api_version = rows[i].api_version,
                                            .kind = rows[i].kind};
        CHECK_JSON(cells_of(table_of(presentation, test_json(rows[i].object))), rows[i].cells);
    }
}

TEST(an_object_of_any_shape_fills_every_column)
{
    for (uint64_t round = 0; round < 500; round++) {
        uint64_t seed = round;
        size_t i = round % COUNT(rows);
        json_t *object = test_json(rows[i].object), *value;
        const char *key;
        json_t *part = json_object_get(object, round % 2 ? "spec" : "status");
        json_object_foreach (part, key, value)
            json_object_set_new(part, key, random_value(&seed, 3));
        json_t *table = table_of(
            (struct presentation){.api_version = rows[i].api_version, .kind = rows[i].kind},
            object);
        CHECK_INT(json_array_size(cells_of(table)),
                  json_array_size(value_at(table, "columnDefinitions")));
    }
}

TEST(printer_columns_show_only_values_of_their_type)
{
    struct presentation presentation = {
        .custom = true,
        .printer_columns = test_json(
            "[{type: integer, jsonPath: .a}, {type: boolean, jsonPath: .a}, {type: string, "
            "jsonPath: .b}, {type: date, jsonPath: .metadata.creationTimestamp}]"),
    };
    CHECK_JSON(cells_of(table_of(presentation, test_json("{a: 2.5, b: [x]}"))),
               "[n, 2, null, '[\"x\"]', 90s]");
}

TEST(json_paths_find_the_first_match)
{
    static const char *const paths[][2] = {
        {".a[1].v", "2"},
        {".a[-1].v", "2"},
        {".a[*].w", "3"},
        {".a[?(@.t==\"y\")].v", "2"},
        {".a[?(@.t != 'x')].v", "2"},
        {".a[?(@.w)].v", "2"},
        {".b\\.c", "4"},
        {"['b.c']", "4"},
        {".a[2]"},
        {".a[-9223372036854775808]"},
        {".a["},
        {".a[?(@.t=="},
        {"a"},
        {".."},
    };
    json_t *value = test_json("{a: [{t: x, v: 1}, {t: y, v: 2, w: 3}], b.c: 4}");
    for (size_t i = 0; i < COUNT(paths); i++) {
        test_context("%s", paths[i][0]);
        json_t *found = json_path_first(value, paths[i][0]);
        if (paths[i][1] != NULL)
            CHECK_JSON(found, paths[i][1]);
        else
            CHECK(found == NULL);
    }
}

TEST(durations_get_rougher_as_they_grow)
{
    static const struct {
        int64_t seconds;
        const char *text;
    } spans[] = {{-2, "<invalid>"}, {-1, "0s"},      {119, "119s"},     {120, "2m"},
                 {599, "9m59s"},    {10799, "179m"}, {10860, "3h1m"},   {172799, "47h"},
                 {176400, "2d1h"},  {691200, "8d"},  {63158400, "2y1d"}};
    for (size_t i = 0; i < COUNT(spans); i++) {
        struct buffer text = {0};
        add_duration(&text, spans[i].seconds);
        CHECK_TEXT(text.data, spans[i].text);
        buffer_free(&text);
    }
}

TEST(the_best_offer_that_json_can_meet_is_taken)
{
    static const struct {
        const char *accept;
        int form;
    } offers[] = {
        {NULL, PRESENT_OBJECT},
        {"application/vnd.kubernetes.protobuf, */*", PRESENT_OBJECT},
        {AS("Table") ",application/json", PRESENT_TABLE},
        {AS("Table") ";q=0.5," AS("PartialObjectMetadata"), PRESENT_METADATA},
        {AS("Other") "," AS("PartialObjectMetadataList"), PRESENT_METADATA_LIST},
        {"text/html,,;", -1},
    };
    for (size_t i = 0; i < COUNT(offers); i++) {
        test_context("row %zu", i);
        struct presentation presentation = {0};
        bool met = presentation_negotiate(&presentation, offers[i].accept, true);
        CHECK_INT(met ? (int)presentation.form : -1, offers[i].form);
    }
}
