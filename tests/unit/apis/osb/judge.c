/* Orders of events that no stand-in broker gives for sure. */
#include "base/text.h"
#include "support/upstream.h"

#define INSTANCE "/v2/service_instances/db"
#define IDS "service_id=s&plan_id=p"
#define BODY(plan)                                                                                 \
    "{\"service_id\": \"s\", \"plan_id\": \"" plan "\", \"organization_guid\": \"o\", "            \
    "\"space_guid\": \"g\"}"
#define PUT(plan) "PUT", INSTANCE, BODY(plan)
#define PATCH "PATCH", INSTANCE, BODY("p")
#define DELETE "DELETE", INSTANCE "?" IDS, NULL
#define POLL(operation) "GET", INSTANCE "/last_operation?operation=" operation, NULL
#define ACCEPTED(operation) 202, "{\"operation\": \"" operation "\"}"
#define STATE(state) 200, "{\"state\": \"" state "\"}"

/* With no method, it only answers the oldest request; with no status, it only sends. */
struct broker_event {
    const char *method, *target, *body;
    int status;
    const char *answer;
};

static const struct {
    const char *name, *finding;
    size_t leftovers;
    struct broker_event events[8];
} stories[] = {
    {"an overlapping create is told that the first is in progress",
     NULL,
     1,
     {{PUT("p")}, {PUT("p"), 201, "{}"}, {.status = ACCEPTED("1")}}},
    {"the same 202 after the end",
     "osb.broker.repeat_finished",
     1,
     {{PUT("p"), 201, "{}"}, {PUT("p"), ACCEPTED("1")}}},
    {"an update is refused after the same one has ended",
     NULL,
     1,
     {{PUT("p"), 201, "{}"},
      {PATCH, ACCEPTED("1")},
      {PATCH, 422, "{}"},
      {POLL("1"), STATE("succeeded")}}},
    {"the same while it runs",
     "osb.broker.busy",
     1,
     {{PUT("p"), 201, "{}"},
      {PATCH, ACCEPTED("1")},
      {PATCH, 422, "{}"},
      {POLL("1"), STATE("in progress")}}},
    {"a conflict with an instance that is being deleted",
     NULL,
     1,
     {{PUT("p"), 201, "{}"},
      {DELETE, ACCEPTED("1")},
      {PUT("q"), 409, "{}"},
      {POLL("1"), STATE("in progress")},
      {POLL("1"), STATE("succeeded")},
      {PUT("q"), 201, "{}"}}},
    {"the end of a creation is not that of its delete",
     NULL,
     1,
     {{PUT("p"), ACCEPTED("1")}, {DELETE, ACCEPTED("2")}, {POLL("1"), STATE("succeeded")}}},
    {"the end of the delete",
     NULL,
     0,
     {{PUT("p"), ACCEPTED("1")}, {DELETE, ACCEPTED("2")}, {POLL("2"), STATE("succeeded")}}},
};

TEST(a_broker_is_blamed_only_for_what_is_wrong_in_every_order)
{
    for (size_t i = 0; i < COUNT(stories); i++) {
        test_context("%s", stories[i].name);
        struct played_upstream *played = played_start("", "osb=http://127.0.0.1:5000");
        for (const struct broker_event *event = stories[i].events; event->method || event->status;
             event++) {
            if (event->method != NULL)
                harness_send(played->harness, event->method, event->target,
                             WORDS("X-Broker-API-Version: 2.14"), event->body);
            if (event->status != 0)
                played_answer(played, event->status, event->answer);
        }
        json_t *verdict = harness_verdict(played->harness);
        const char *first =
            value_text(json_array_get(json_object_get(verdict, "findings"), 0), "id");
        CHECK_TEXT(text_after(first, "osb.broker.") != NULL ? first : NULL, stories[i].finding);
        CHECK_INT(json_array_size(json_object_get(verdict, "leftovers")), stories[i].leftovers);
    }
}
