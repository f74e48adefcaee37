#include "apis/osb/support/platform.h"

#include "base/text.h"

#define FAILING_UPDATE "faults: [{match: osb.update, settle: {outcome: failed}}]"
#define SCHEMA_CATALOG                                                                             \
    "osb: {catalog: [{id: s, name: s, description: d, bindable: true, plans: [{id: p, name: p, "   \
    "description: d, schemas: {service_instance: {}}, plan_updateable: true, bindable: false, "    \
    "maximum_polling_duration: 5}]}]}"

/* The last line is sent once in the version before `since`, and once in `since`. */
static const struct change {
    int since;
    const char *scenario;
    const char *const *lines;
    const char *fields, *before, *after;
} changes[] = {
    {11, SCHEMA_CATALOG, WORDS("catalog"), "", "412",
     "200 {services: [{plans: [{bindable: false}]}]}"},
    {11, "", WORDS("put db @async incomplete"), "", "412", "202"},
    {11, "", WORDS("put db", "put db"), "", "412", "200"},

    {12, "", WORDS("put db", "put db"), "{context: {platform: p}}", "200", "409 {}"},
    {12, "", WORDS("put db", "patch db"), "{context: 1}", "200", "400"},
    {12, "", WORDS("put db @async incomplete", "put db incomplete"), "", "202", "202"},

    {13, SCHEMA_CATALOG, WORDS("catalog"), "", "200 {services: [{plans: [{schemas: null}]}]}",
     "200 {services: [{plans: [{schemas: {}}]}]}"},
    {13, "", WORDS("put db", "put db/key", "put db/key"), "{context: {platform: p}}", "200", "409"},
    {13, "osb: {token: t}", WORDS("catalog"), "{headers: {Authorization: Bearer t}}", "401", "200"},

    {14, "", WORDS("put db", "get db"), "", "412", "200"},
    {14, "", WORDS("put db", "put db/key", "get db/key"), "", "412", "200"},
    {14, "", WORDS("put db", "put db/key", "poll db/key"), "", "412", "200"},
    {14, "", WORDS("put db @async incomplete", "poll db", "put db/key incomplete"), "", "201",
     "202"},
    {14, "", WORDS("catalog"), "", "200 {services: [{bindings_retrievable: null}]}",
     "200 {services: [{instances_retrievable: true, bindings_retrievable: true}]}"},
    {14, "", WORDS("put db", "put db"), "{space_guid: other}", "409 {}", "409 {error: Conflict}"},
    {14, "", WORDS("delete db"), "", "410 {}", "410 {error: Gone}"},
    {14, "", WORDS("put db @async incomplete", "delete db incomplete"), "", "422",
     "422 {error: ConcurrencyError}"},

    {15, SCHEMA_CATALOG, WORDS("catalog"), "",
     "200 {services: [{plans: [{plan_updateable: null, maximum_polling_duration: null}]}]}",
     "200 {services: [{plans: [{plan_updateable: true, maximum_polling_duration: 5}]}]}"},
    {15, "", WORDS("catalog"), "",
     "200 {services: [{allow_context_updates: null, plans: [{maintenance_info: null}, {}]}]}",
     "200 {services: [{allow_context_updates: true, plans: [{maintenance_info: {}}, {}]}]}"},
    {15, "", WORDS("put db"), "{maintenance_info: {version: 0.1.0}}", "201", "422"},
    {15, "", WORDS("put db", "get db"), "", "200 {maintenance_info: null}",
     "200 {maintenance_info: {version: 1.0.0}}"},
    {15, "", WORDS("put db", "put db/key"), "", "201 {endpoints: null}", "201 {endpoints: [{}]}"},

    {16, FAILING_UPDATE, WORDS("put db", "patch db @async incomplete", "poll db", "poll db"), "",
     "200 {state: failed, instance_usable: null, update_repeatable: null}",
     "200 {state: failed, instance_usable: true, update_repeatable: true}"},
    {16, RICH_BROKER, WORDS("put db @fixed", "patch db @sync"), "", "422 {update_repeatable: null}",
     "422 {update_repeatable: false}"},
    {16, "", WORDS("poll db"), "", "410", "404"},
    {16, "", WORDS("put db"), "", "201 {metadata: null}", "201 {metadata: {labels: {plan: sync}}}"},
    {16, "clock: manual", WORDS("put db", "put db/key"), "", "201 {metadata: null}",
     "201 {metadata: {expires_at: '2030-01-31T00:00:00.0Z'}}"},

    {17, "", WORDS("put db", "put db/old", "put db/new"),
     "{service_id: null, plan_id: null, predecessor_binding_id: old}", "400", "201"},
    {17, "", WORDS("catalog"), "", "200 {services: [{plans: [{binding_rotatable: null}, {}]}]}",
     "200 {services: [{plans: [{binding_rotatable: true}, {}]}]}"},
    {17, "clock: manual", WORDS("put db", "put db/key"), "", "201 {metadata: {renew_before: null}}",
     "201 {metadata: {renew_before: '2030-01-25T00:00:00.0Z'}}"},
    {17, "", WORDS("put db", "get db"), "", "200 {metadata: {attributes: null}}",
     "200 {metadata: {attributes: {}}}"},
};

/* `ending` follows the last line's version. */
static struct answer *play_in(int version, const char *scenario, const char *const *lines,
                              const char *ending)
{
    struct platform *platform = platform_on(harness_start(scenario));
    for (; lines[1] != NULL; lines++)
        platform_do(platform, *lines);
    return platform_do(platform, test_text("%s 2.%d %s", *lines, version, ending));
}

TEST(each_version_adds_its_own)
{
    for (const struct change *row = changes; row < changes + COUNT(changes); row++) {
        test_context("row %d", (int)(row - changes));
        play_in(row->since - 1, row->scenario, row->lines,
                test_text("%s -> %s", row->fields, row->before));
        play_in(row->since, row->scenario, row->lines,
                test_text("%s -> %s", row->fields, row->after));
    }
}

TEST(each_version_adds_its_headers)
{
    const struct {
        int since;
        const char *header;
        const char *const *lines;
    } rows[] = {
        {15, "Retry-After", WORDS("put db @async incomplete", "poll db")},
        {15, "X-Broker-API-Request-Identity", WORDS("catalog")},
        {15, "X-Broker-API-Request-Identity", WORDS("delete db")},
        {16, "ETag", WORDS("catalog")},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i].header);
        for (int version = 11; version <= 17; version++) {
            struct answer *answer = play_in(version, "", rows[i].lines,
                                            "{headers: {X-Broker-API-Request-Identity: id}}");
            CHECK_INT(answer_header(answer, rows[i].header) != NULL, version >= rows[i].since);
        }
    }
}

TEST(a_context_alone_is_taken_from_2_15)
{
    for (int version = 14; version <= 15; version++)
        platform_play("", WORDS("put db", test_text("patch db 2.%d {context: {name: n}}", version),
                                version == 15 ? "put db {context: {name: n}} -> 200"
                                              : "put db {context: {name: n}} -> 409"));
}

TEST(a_fetch_is_not_remembered_across_versions)
{
    platform_play("", WORDS("put db", "get db -> 200 {metadata: {}}",
                            "get db 2.14 -> 200 {metadata: null}", "get db -> 200 {metadata: {}}"));
}

static const struct story headers[] = {
    {"unsupported versions", "",
     WORDS("catalog 2.10 -> 412 {description: This broker supports versions 2.11 to 2.17.}",
           "catalog 2.18 -> 412", "catalog 3.14 -> 412", "catalog 2 -> 412",
           "catalog 2.14.0 -> 412", "catalog 2.99999999999999999999 -> 412",
           "catalog {headers: {X-Broker-API-Version: null}} -> 412")},
    {"400 for no version", "osb: {missing_version: 400}",
     WORDS("catalog {headers: {X-Broker-API-Version: null}} -> 400", "catalog 2.10 -> 412")},
    {"a narrower range", "osb: {min_version: 2.13, max_version: 2.14}",
     WORDS("catalog 2.12 -> 412", "catalog 2.13 -> 200", "catalog 2.14 -> 200",
           "catalog 2.15 -> 412")},
};

TEST(the_version_header)
{
    play_stories(headers, COUNT(headers));
}
