#include "apis/osb/support/platform.h"

#define PROVISIONED_ASYNC                                                                          \
    "put db @async incomplete -> 202", "poll db -> 200 {state: in progress}",                      \
        "poll db -> 200 {state: succeeded}"

static const struct story provisions[] = {
    {"a synchronous provision", "",
     WORDS("get db -> 404 {error: NotFound}",
           ("put db {parameters: {size: 1}} -> 201 {operation: null, metadata: {labels: {plan: "
            "sync}}}"),
           ("get db -> 200 {service_id: demo-service-id, plan_id: sync-plan-id, parameters: {size: "
            "1}, maintenance_info: {version: 1.0.0}}"),
           "get db {service_id: null, plan_id: null} -> 200", "poll db -> 200 {state: succeeded}")},
    {"a synchronous plan ignores the flag", "", WORDS("put db incomplete -> 201")},
    {"an asynchronous provision", "",
     WORDS(("put db @async -> 422 {error: AsyncRequired, description: This service plan requires "
            "client support for asynchronous service operations.}"),
           "poll db -> 404", "put db @async incomplete -> 202", "get db -> 404",
           "poll db -> 200 {state: in progress}", "get db -> 200",
           "poll db -> 200 {state: succeeded}", "poll db -> 200 {state: succeeded}")},
    {"an optional plan follows the flag", RICH_BROKER,
     WORDS("put one @optional -> 201", "put two @optional incomplete -> 202")},
    {"required fields", "",
     WORDS(("put db {service_id: null} -> 400 {error: BadRequest, description: 'Invalid request: "
            "service_id is required.'}"),
           "put db {plan_id: null} -> 400", "put db {organization_guid: null} -> 400",
           "put db {space_guid: ''} -> 400", "put db {plan_id: 7} -> 400",
           "put db {parameters: []} -> 400", "put db {context: text} -> 400",
           "put db {maintenance_info: {description: d}} -> 400", "get db -> 404",
           "put db {vendor_field: [1]} -> 201")},
    {"ids come from the catalog", RICH_BROKER,
     WORDS("put db {service_id: demo} -> 400", "put db {plan_id: sync} -> 400",
           ("put db {plan_id: bare-plan-id} -> 400 {description: 'Invalid request: plan_id names a "
            "plan of another service.'}"))},
    {"maintenance info", "",
     WORDS("put db {maintenance_info: {version: 0.9.0}} -> 422 {error: MaintenanceInfoConflict}",
           "put db {maintenance_info: {version: 1.0.0}} -> 201",
           "put other {maintenance_info: {}} -> 201")},
    {"a plan without maintenance info", RICH_BROKER,
     WORDS("put db {maintenance_info: {version: 1.0.0}} -> 422 {error: MaintenanceInfoConflict}",
           "put db -> 201", "get db -> 200 {maintenance_info: null}")},
    {"a failed provision stays until it is deleted, and may be tried again",
     "faults: [{match: osb.provision, times: 2, settle: {outcome: failed, message: No room.}}]",
     WORDS("put db @async incomplete -> 202", "poll db",
           "poll db -> 200 {state: failed, description: No room., instance_usable: null}",
           "get db -> 404", "patch db incomplete -> 422 {error: UnprocessableEntity}",
           "put db/key incomplete -> 422 {error: UnprocessableEntity}",
           "put db incomplete {parameters: {size: 2}} -> 409", "put db incomplete -> 202",
           "poll db", "poll db -> 200 {state: failed}", "delete db incomplete -> 202")},
};

TEST(provisioning)
{
    play_stories(provisions, COUNT(provisions));
}

static const struct story updates[] = {
    {"what is absent stays", "",
     WORDS("put db {parameters: {size: 1, zone: a}} -> 201", "patch db -> 200",
           "get db -> 200 {plan_id: sync-plan-id, parameters: {size: 1, zone: a}}",
           "patch db {parameters: {size: 2}} -> 200 {operation: null}",
           "get db -> 200 {parameters: {size: 2, zone: a}}")},
    {"a plan change is as slow as the slower plan", "",
     WORDS("put db -> 201", "patch db @async -> 422 {error: AsyncRequired}",
           "patch db @async incomplete -> 202",
           ("get db -> 422 {error: ConcurrencyError, description: The Service Broker does not "
            "support concurrent requests that mutate the same resource.}"),
           "poll db -> 200 {state: in progress}", "get db -> 200 {plan_id: async-plan-id}",
           "patch db @sync -> 422 {error: AsyncRequired}")},
    {"bad updates", RICH_BROKER,
     WORDS("patch db -> 404", "put db -> 201", "patch db {service_id: null} -> 400",
           "patch db {service_id: bare-service-id} -> 400", "patch db @missing -> 400",
           "patch db {previous_values: 3} -> 400",
           "patch db {previous_values: {plan_id: 3}} -> 400",
           "patch db {previous_values: {plan_id: ''}} -> 200")},
    {"an unsupported change", RICH_BROKER,
     WORDS("put db @fixed -> 201",
           "patch db @sync -> 422 {instance_usable: true, update_repeatable: false}",
           "patch db @fixed {parameters: {size: 2}} -> 200")},
    {"an upgrade",
     "given: [{call: osb.provision, with: {instance_id: db, maintenance_info: {version: 0.9.0}}}]",
     WORDS("patch db {parameters: {size: 2}} -> 200",
           "get db -> 200 {maintenance_info: {version: 0.9.0}}",
           "patch db {maintenance_info: {version: 2.0.0}} -> 422 {error: MaintenanceInfoConflict}",
           "patch db {maintenance_info: {version: 1.0.0}} -> 200",
           "get db -> 200 {maintenance_info: {version: 1.0.0}}")},
    {"a failed update changes nothing",
     "osb: {update_repeatable: false}\nfaults: [{match: osb.update, settle: {outcome: failed}}]",
     WORDS("put db {parameters: {size: 1}} -> 201",
           "patch db @async incomplete {parameters: {size: 2}} -> 202", "poll db",
           "poll db -> 200 {state: failed, instance_usable: true, update_repeatable: false}",
           "get db -> 200 {plan_id: sync-plan-id, parameters: {size: 1}}")},
};

TEST(updating)
{
    play_stories(updates, COUNT(updates));
}

static const struct story deprovisions[] = {
    {"synchronously", "",
     WORDS("delete db -> 410 {error: Gone}", "put db -> 201", "delete db {plan_id: null} -> 400",
           "delete db {service_id: ''} -> 400", "delete db -> 200 {}", "get db -> 404")},
    {"asynchronously", "",
     WORDS(PROVISIONED_ASYNC, "delete db -> 422 {error: AsyncRequired}",
           "delete db incomplete -> 202", "get db -> 200", "poll db -> 200 {state: in progress}",
           "poll db -> 200 {state: succeeded}", "get db -> 404")},
    {"a finished delete as 410", "osb: {finished_delete: gone}",
     WORDS(PROVISIONED_ASYNC, "delete db incomplete -> 202", "poll db -> 200", "poll db -> 410",
           "poll other -> 404")},
    {"a failed delete",
     "osb: {instance_usable: false}\nfaults: [{match: osb.deprovision, settle: {outcome: failed}}]",
     WORDS(PROVISIONED_ASYNC, "delete db incomplete -> 202", "poll db",
           "poll db -> 200 {state: failed, instance_usable: false, update_repeatable: null}",
           "get db -> 200", "delete db incomplete -> 202")},
    {"bindings go with their instance, and no others do", "",
     WORDS("put db -> 201", "put db/key -> 201", "put db%2Fkey -> 201", "put db%2Fkey/b -> 201",
           "delete db -> 200", "get db/key -> 404", "get db%2Fkey/b -> 200")},
};

TEST(deprovisioning)
{
    play_stories(deprovisions, COUNT(deprovisions));
}

TEST(the_first_answer_has_the_dashboard)
{
    struct platform *platform = platform_play("", WORDS("put db @async incomplete -> 202"));
    const char *url = value_text(answer_json(platform->last), "dashboard_url");
    CHECK_CONTAINS(url, "https://");
    platform_do(platform, "poll db");
    CHECK_TEXT(value_text(answer_json(platform_do(platform, "get db")), "dashboard_url"), url);
}
