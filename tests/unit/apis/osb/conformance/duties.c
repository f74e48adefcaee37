#include "apis/osb/conformance/findings.h"
#include "apis/osb/osb.h"
#include "apis/osb/support/platform.h"
#include "base/text.h"

#define ASYNC_INSTANCE "put db @async incomplete", "poll db", "poll db"
#define ROTATE(id) "{service_id: null, plan_id: null, predecessor_binding_id: " id "}"
#define IDENTITY(value) "headers: {X-Broker-API-Originating-Identity: " value "}"
#define FAULT(operation, action) "faults: [{match: osb." operation ", " action "}]"

/* After `start`, `breaks` earns these findings and no others, and `keeps` earns none. */
static const struct duty {
    const char *findings, *scenario;
    const char *const *start, *const *breaks, *const *keeps;
} duties[] = {
    {"duty.version_header", "", NULL, WORDS("catalog {headers: {X-Broker-API-Version: null}}"),
     WORDS("catalog", "catalog 2.18 -> 412")},
    {"duty.version_header", "", NULL, WORDS("put db latest"), WORDS("put db 2.11")},
    {"duty.credentials", "", NULL, WORDS("put db {headers: {Authorization: null}}"),
     WORDS("put db")},
    {"duty.credentials", "", NULL, WORDS("catalog {headers: {Authorization: Basic YTpi}}"),
     WORDS("catalog")},
    {"duty.well_formed", "", NULL, WORDS("put db {space_guid: null}"), WORDS("put db {extra: 1}")},
    {"duty.well_formed", "", WORDS("put db"), WORDS("delete db {plan_id: null}"),
     WORDS("delete db")},
    {"duty.catalog_ids", RICH_BROKER, NULL, WORDS("put db {plan_id: bare-plan-id}"),
     WORDS("put db @bare")},
    {"duty.unique_id", "", WORDS("put db"), WORDS("put db {space_guid: other}"),
     WORDS("put other {space_guid: other}")},
    {"duty.unique_id", "", WORDS("put a", "put b", "put a/key"), WORDS("put b/key -> 201"),
     WORDS("put b/other")},
    {"duty.unique_id", "", WORDS("put db"), WORDS("put db/ -> 400"), WORDS("put db/key")},
    {"duty.resource_ids", "", WORDS("put db"), WORDS("delete db @async -> 200"),
     WORDS("delete db")},
    {"duty.resource_ids", RICH_BROKER, WORDS("put db", "put db/key"), WORDS("delete db/key @bare"),
     WORDS("delete db/key")},
    {"duty.resource_ids", RICH_BROKER, WORDS("put db", "put db/a", "put db/b", "patch db @app"),
     WORDS("delete db/a @fixed"), WORDS("delete db/a @sync", "delete db/b @app")},
    {"duty.resource_ids", RICH_BROKER, WORDS("put db", "patch db @optional"),
     WORDS("put db/key @sync"), WORDS("put db/key @optional")},
    {"duty.operation", "", WORDS("put db @async incomplete"), WORDS("poll db {operation: null}"),
     WORDS("poll db")},
    {"duty.operation", "", WORDS(ASYNC_INSTANCE, "put db/key incomplete"),
     WORDS("poll db/key {operation: bind}"), WORDS("poll db/key")},
    {"duty.operation", FAULT("provision", "reply: {status: 202, body: {operation: a b}}"),
     WORDS("put db incomplete"), WORDS("poll db {operation: a+b}"), WORDS("poll db")},
    {"duty.poll_old_plan", "", WORDS("put db", "patch db @async incomplete"),
     WORDS("poll db @async 2.14"), WORDS("poll db @async 2.13")},
    {"duty.poll_old_plan", "", WORDS("put db", "patch db @async incomplete"),
     WORDS("poll db @async"),
     WORDS("poll db @sync", "poll db @sync", "delete db @async incomplete", "poll db @async")},
    {"duty.stop_polling advice.poll_again", "", WORDS(ASYNC_INSTANCE), WORDS("poll db", "poll db"),
     WORDS("get db")},
    {"advice.poll_again", "", WORDS(ASYNC_INSTANCE), WORDS("poll db"),
     WORDS("patch db incomplete", "poll db")},
    {"advice.poll_again", FAULT("update", "settle: {outcome: failed}"),
     WORDS(ASYNC_INSTANCE, "patch db incomplete", "poll db", "poll db"), WORDS("poll db"),
     WORDS("get db")},
    {"duty.forget_gone", "osb: {finished_delete: gone}",
     WORDS(ASYNC_INSTANCE, "delete db incomplete", "poll db", "poll db -> 410"), WORDS("poll db"),
     WORDS("get db")},
    {"duty.forget_gone duplicate", "osb: {finished_delete: gone}",
     WORDS(ASYNC_INSTANCE, "delete db incomplete", "poll db", "poll db -> 410"),
     WORDS("delete db incomplete"), WORDS("catalog")},
    {"duty.unbind_first", "", WORDS("put db", "put db/key"), WORDS("delete db -> 200"),
     WORDS("delete db/key", "delete db")},
    {"duty.unbind_first", "", WORDS("put db", "put db/key"), WORDS("delete db 2.14"),
     WORDS("delete db 2.13")},
    {"duty.bindable", RICH_BROKER, WORDS("put a @unbindable"), WORDS("put a/key 2.14"),
     WORDS("put a/key 2.13")},
    {"duty.plan_updateable", RICH_BROKER, WORDS("put db @fixed"), WORDS("patch db @sync"),
     WORDS("patch db @sync 2.13")},
    {"duty.unbind_first", "",
     WORDS(ASYNC_INSTANCE, "put db/key incomplete", "poll db/key", "poll db/key",
           "delete db/key incomplete", "poll db/key"),
     WORDS("delete db incomplete"), WORDS("poll db/key", "delete db incomplete")},
    {"duty.unbind_first",
     "given: [{call: osb.provision, with: {instance_id: db}},"
     " {call: osb.bind, with: {instance_id: db, binding_id: key}}]",
     NULL, WORDS("delete db"), WORDS("delete db/key", "delete db")},
    {"duty.bindable", RICH_BROKER, WORDS("put a @unbindable", "put b @bare"), WORDS("put a/key"),
     WORDS("put b/key")},
    {"duty.plan_updateable", RICH_BROKER, WORDS("put db @fixed"), WORDS("patch db @sync"),
     WORDS("patch db @fixed", "patch db @sync 2.14")},
    {"duty.rotation", RICH_BROKER, WORDS("put db", "put db/old"),
     WORDS("put db/new " ROTATE("old")), WORDS("put db/new")},
    {"duty.rotation", "", WORDS("put db", "put db/old"), WORDS("put db/new " ROTATE("missing")),
     WORDS("put db/new " ROTATE("old"))},
    {"duty.rotation", "", WORDS("put db", "put db/old"),
     WORDS("delete db/old", "put db/new " ROTATE("old")),
     WORDS("put db/new " ROTATE("old"), "delete db/old")},
    {"duty.rotation", "", WORDS("put db", "put db/old"),
     WORDS("wait 721h", "put db/new " ROTATE("old")),
     WORDS("wait 719h", "put db/new " ROTATE("old"))},
    {"duty.wait", "", WORDS("put db @async incomplete", "delete db incomplete -> 422"),
     WORDS("delete db incomplete -> 422"), WORDS("poll db", "poll db", "delete db incomplete")},
    {"duty.wait", "", WORDS("put db @async incomplete", "put db/key incomplete -> 422"),
     WORDS("put db/key incomplete -> 422"), WORDS("wait 2s", "put db/key incomplete -> 422")},
    {"duty.no_mitigation", FAULT("bind", "reply: {error: ConcurrencyError}"),
     WORDS("put db", "put db/key"), WORDS("delete db/key"), WORDS("put db/key", "delete db/key")},
    {"duty.missing_input", "", WORDS("put db @async -> 422"), WORDS("put db"),
     WORDS("put db incomplete")},
    {"duty.missing_input", "", WORDS("put db @async -> 422"), WORDS("put db"),
     WORDS("put db @sync")},
    {"duty.missing_input", RICH_BROKER, WORDS("put db @app", "put db/key -> 422"),
     WORDS("put db/key"), WORDS("put db/key {bind_resource: {app_guid: app}}")},
    {"duty.identity", "", NULL, WORDS("catalog {" IDENTITY("kubernetes") "}"),
     WORDS("catalog {" IDENTITY("kubernetes e30=") "}", "catalog 2.12 {" IDENTITY("x") "}")},
    {"duty.identity", "", NULL, WORDS("catalog {" IDENTITY("kubernetes W10=") "}"),
     WORDS("catalog")},
    {"duty.identity", "", NULL, WORDS("put db {context: {platform: k8s}, " IDENTITY("k8 e30=") "}"),
     WORDS("put db {context: {platform: k8s}, " IDENTITY("k8s e30=") "}")},
    {"duty.identity", "", NULL, WORDS("catalog {headers: {X-Broker-API-Request-Identity: ''}}"),
     WORDS("catalog {headers: {X-Broker-API-Request-Identity: one}}")},
    {"duty.previous_values", RICH_BROKER, WORDS("put db", "patch db @app"),
     WORDS("patch db {previous_values: {plan_id: sync-plan-id}}"),
     WORDS("patch db {previous_values: {plan_id: app-plan-id, organization_id: org, space_id: "
           "space}}")},
    {"duty.previous_values", "", WORDS("put db {maintenance_info: {version: 1.0.0}}"),
     WORDS("patch db {previous_values: {maintenance_info: {version: 0.1.0}}}"),
     WORDS("patch db {previous_values: {maintenance_info: {version: 1.0.0}}}")},
    {"duty.unbind_first duty.remember", FAULT("unbind", "reply: {error: Forbidden}"),
     WORDS("put db", "put db/key", "delete db/key"), WORDS("delete db"),
     WORDS("delete db/key", "delete db")},
    {"duty.remember", FAULT("fetch_instance", "reply: {status: 500}"), WORDS("put db", "get db"),
     WORDS("put db {parameters: {a: 1}}"), WORDS("get db", "patch db {parameters: {a: 1}}")},
    {"duty.unbind_first", FAULT("fetch_binding", "reply: {status: 500}"),
     WORDS("put db", "put db/key", "get db/key -> 500", "get db/key -> 200"), WORDS("delete db"),
     WORDS("delete db/key", "delete db")},

    {"advice.retry_after", "osb: {retry_after: 5s}", WORDS("put db @async incomplete", "poll db"),
     WORDS("wait 4s", "poll db"), WORDS("wait 5s", "poll db")},
    {"advice.retry_after",
     FAULT("last_operation", "reply: {status: 429, headers: {retry-after: 2}}"),
     WORDS("put db @async incomplete", "poll db"), WORDS("poll db"),
     WORDS("wait 2s", "poll db", "poll db")},
    {"advice.polling_duration", RICH_BROKER, WORDS("put db @async incomplete", "poll db"),
     WORDS("wait 2m", "poll db"), WORDS("wait 60s", "poll db")},
    {"advice.polling_duration", RICH_BROKER,
     WORDS("put db @async incomplete", "poll db", "poll db"),
     WORDS("patch db incomplete", "wait 2m", "poll db"),
     WORDS("patch db incomplete 2.14", "wait 2m", "poll db 2.14")},
    {"advice.poll_ids", "", WORDS("put db @async incomplete"), WORDS("poll db {plan_id: null}"),
     WORDS("poll db")},
    {"advice.mitigate", FAULT("provision", "reply: {status: 500}"), WORDS("put db"),
     WORDS("catalog"), WORDS("delete db -> 410")},
    {"advice.id_reuse", "", WORDS("put db", "delete db"), WORDS("put db"), WORDS("put other")},
    {"advice.retrievable", RICH_BROKER, WORDS("put a @bare", "put b"),
     WORDS("get a {service_id: null, plan_id: null} -> 200"), WORDS("get b")},
    {"advice.unusable", FAULT("update", "reply: {status: 500, body: {instance_usable: false}}"),
     WORDS("put db", "patch db"), WORDS("put db/key -> 201"), WORDS("patch db", "put db/key")},
    {"advice.unrepeatable",
     "osb: {update_repeatable: false}\n" FAULT("update", "settle: {outcome: failed}"),
     WORDS(ASYNC_INSTANCE, "patch db incomplete {parameters: {a: 1}}", "poll db", "poll db"),
     WORDS("patch db incomplete {parameters: {a: 1}}"),
     WORDS("patch db incomplete {parameters: {a: 2}}")},
    {"advice.refetch_catalog", "", WORDS("catalog", "put db {maintenance_info: {version: 0.1.0}}"),
     WORDS("put db {maintenance_info: {version: 1.0.0}}", "catalog"),
     WORDS("catalog", "put db {maintenance_info: {version: 1.0.0}}")},
    {"advice.refetch_catalog", "", WORDS("put db {maintenance_info: {version: 0.1.0}}"),
     WORDS("put other"), WORDS("catalog")},

    {"advice.mitigate orphan", FAULT("provision", "cut: after"), WORDS("put db -> 0"),
     WORDS("catalog"), WORDS("put db -> 200")},
    {"advice.mitigate orphan", RICH_BROKER, WORDS("put db @async incomplete", "wait 2m"),
     WORDS("catalog"),
     WORDS("delete db incomplete -> 422", "wait 1s", "delete db incomplete", "delete db incomplete",
           "delete db incomplete -> 202")},
    {"advice.mitigate orphan", FAULT("bind", "cut: after"), WORDS("put db", "put db/key -> 0"),
     WORDS("delete db -> 200"), WORDS("delete db/key -> 200", "delete db")},
    {"advice.mitigate", FAULT("bind", "cut: before"), WORDS("put db", "put db/key -> 0"),
     WORDS("delete db -> 200"), WORDS("delete db", "delete db/key -> 410")},
    {"duplicate", "", WORDS("put db @async incomplete"), WORDS("put db incomplete -> 202"),
     WORDS("poll db")},
};

static void check_ending(const struct duty *duty, const char *const *ending, const char *wanted)
{
    struct platform *platform = platform_on(harness_start(duty->scenario));
    platform_do_all(platform, duty->start);
    platform_do_all(platform, ending);
    CHECK_TEXT(finding_ids(platform->harness), wanted);
}

TEST(a_duty_is_reported_when_broken_and_only_then)
{
    for (const struct duty *duty = duties; duty < duties + COUNT(duties); duty++) {
        test_context("row %d, %s", (int)(duty - duties), duty->findings);
        check_ending(duty, duty->breaks, duty->findings);
        check_ending(duty, duty->keeps, "");
    }
}

TEST(every_finding_has_a_row)
{
    json_t *ids = test_keep(json_array()), *id;
    size_t index;
    osb_api.list_findings(ids);
    json_array_foreach (ids, index, id) {
        const char *name = text_after(json_string_value(id), "osb.");
        bool tested = text_is(name, "omitted");
        for (size_t i = 0; i < COUNT(duties); i++)
            tested |=
                text_ends_with(duties[i].findings, name) || text_after(duties[i].findings, name);
        check_that(HERE, tested, "%s has no row", name);
    }
}

static const struct story innocents[] = {
    {"a poll to learn what became of a lost answer", FAULT("update", "cut: after"),
     WORDS(ASYNC_INSTANCE, "patch db @sync incomplete -> 0", "poll db {operation: null}",
           "poll db {operation: null}", "delete db @sync")},
    {"a poll after giving up on a held delete", FAULT("unbind", "hold: {at: after, for: 1h}"),
     WORDS(ASYNC_INSTANCE, "put db/key incomplete", "poll db/key", "poll db/key",
           "delete db/key incomplete -> 0", "leave", "poll db/key {operation: null}",
           "poll db/key {operation: null}", "delete db incomplete", "wait 1h")},
    {"a final state that never arrived", FAULT("last_operation", "skip: 1, cut: mid-body"),
     WORDS(ASYNC_INSTANCE, "poll db")},
    {"a final state that a rule replaced",
     FAULT("last_operation", "skip: 1, reply: {status: 503, commit: true}"),
     WORDS(ASYNC_INSTANCE, "poll db")},
    {"a poll that was under way when the end was told", FAULT("last_operation", "hold: {for: 1s}"),
     WORDS("put db @async incomplete", "poll db -> 0", "poll db", "poll db", "patch db incomplete",
           "wait 1s", "poll db")},
    {"404 where a finished delete should get 410", "osb: {finished_delete: not-found}",
     WORDS(ASYNC_INSTANCE, "put db/key incomplete", "poll db/key", "delete db/key incomplete",
           "poll db/key", "poll db/key -> 404", "poll db/key -> 404", "delete db incomplete")},
    {"410 while a creation is polled", FAULT("last_operation", "reply: {error: Gone}"),
     WORDS(ASYNC_INSTANCE, "poll db")},
    {"a plan that another actor has changed",
     FAULT("fetch_instance",
           "interleave: {call: osb.update, with: {instance_id: db, plan: async}}"),
     WORDS("put db", "get db -> 200 {plan_id: async-plan-id}", "delete db @async incomplete")},
    {"a binding that another actor has made",
     FAULT("update", "interleave: {call: osb.bind, with: {instance_id: db, binding_id: key}}"),
     WORDS("put db", "patch db", "put db/new " ROTATE("key") " -> 201", "delete db/new",
           "delete db")},
    {"an id that was taken before the client came",
     "given: [{call: osb.provision, with: {instance_id: db}}]", WORDS("put db -> 409")},
    {"another actor's operation",
     FAULT("deprovision",
           "interleave: {call: osb.update, with: {instance_id: db, accepts_incomplete: true}}"),
     WORDS(ASYNC_INSTANCE, "delete db incomplete -> 422", "delete db incomplete -> 422",
           "poll db {operation: null}", "poll db {operation: null}",
           "delete db incomplete -> 202")},
    {"a catalog that a rule has made",
     FAULT("catalog", "reply: {status: 200, body: {services: [{plans: [{id: old-plan-id}]}]}}"),
     WORDS("catalog", "put db @old -> 400")},
    {"trying again after cleaning up", FAULT("provision", "cut: after"),
     WORDS("put db -> 0", "delete db -> 200", "put db -> 201")},
    {"trying again after cleaning up a failed creation",
     FAULT("provision", "settle: {outcome: failed}"),
     WORDS(ASYNC_INSTANCE, "delete db incomplete", "poll db", "poll db", ASYNC_INSTANCE)},
    {"a delete that polls see late", FAULT("deprovision", "lag: {calls: 1}"),
     WORDS(ASYNC_INSTANCE, "delete db incomplete", "poll db", "poll db",
           "poll db -> 200 {state: succeeded}")},
    {"a cleanup that overtakes its creation's answer",
     FAULT("provision", "hold: {at: after, for: 1m}"),
     WORDS("put db -> 0", "leave", "delete db -> 200", "wait 1m")},
};

TEST(a_correct_client_is_not_blamed_for_faults)
{
    for (const struct story *story = innocents; story < innocents + COUNT(innocents); story++) {
        test_context("%s", story->title);
        CHECK_TEXT(finding_ids(platform_play(story->scenario, story->lines)->harness), "");
    }
}

TEST(findings_have_levels_that_expectations_can_fail_on)
{
    struct platform *platform = platform_play(
        "expect: [{finding: 'osb.*', level: breach}]",
        WORDS("put db @async incomplete", "put db incomplete", "poll db {plan_id: null}"));
    CHECK_FITS(harness_verdict(platform->harness),
               "{passed: true, findings: [{id: osb.advice.poll_ids, level: warning, object: db},"
               " {id: osb.duplicate, level: note}]}");
    platform_do(platform, "poll db {operation: null}");
    CHECK_FITS(harness_verdict(platform->harness),
               "{passed: false, findings: [{id: osb.duty.operation, level: breach, object: db,"
               " message: osb.last_operation lacked the operation that the 202 gave}, {}, {}]}");
}

TEST(a_finding_without_an_object_names_the_path)
{
    struct platform *platform =
        platform_play("", WORDS("catalog {headers: {Authorization: null}}"));
    CHECK_FITS(harness_verdict(platform->harness), "{findings: [{object: /v2/catalog}]}");
}

TEST(a_flood_of_findings_is_bounded_and_hides_no_other)
{
    struct platform *platform = platform_on(harness_start(""));
    for (int i = 0; i < 4 * OSB_MAX_FINDINGS; i++)
        platform_do(platform, test_text("poll db%d {plan_id: null}", i / 2));
    platform_do(platform, "put db {space_guid: null}");
    json_t *findings = json_object_get(harness_verdict(platform->harness), "findings");
    CHECK_INT(json_array_size(findings), 1 + OSB_MAX_FINDINGS + 1);
    CHECK_FITS(json_array_get(findings, 0), "{id: osb.duty.well_formed}");
    CHECK_FITS(json_array_get(findings, 1 + OSB_MAX_FINDINGS),
               "{id: osb.omitted, object: osb.advice.poll_ids}");
}
