/* A platform that is driven by lines of text, so that tests can be tables:
 *
 *     put db @async incomplete {parameters: {size: 1}} -> 202 {operation: x}
 *
 * The verb is catalog, put, patch, delete, get or poll, and the name is INSTANCE or
 * INSTANCE/BINDING as it goes in the path. Then come any of a version such as 2.14, `@NAME` for the
 * plan "NAME-plan-id", and `incomplete` for accepts_incomplete. The mapping changes the fields that
 * a correct platform would send, or with `headers` its headers; null leaves one out. After the
 * arrow come the status (0 for none yet, or a lost answer) and what the body must fit.
 *
 * An instance's plan is that of its last put, and a poll carries the last `operation` received.
 * The other lines are "wait DURATION", "signal NAME", and "leave" to give up on the last call. */
#pragma once

#include "support/harness.h"

/* Settings with a plan for each kind of behaviour. More of them may follow, indented. */
#define RICH_BROKER                                                                                \
    "osb:\n"                                                                                       \
    "  catalog:\n"                                                                                 \
    "  - {id: demo-service-id, name: demo, description: d, bindable: true,\n"                      \
    "     plan_updateable: true, instances_retrievable: true, bindings_retrievable: true,\n"       \
    "     plans: [\n"                                                                              \
    "     {id: sync-plan-id, name: sync, description: d},\n"                                       \
    "     {id: async-plan-id, name: async, description: d, maximum_polling_duration: 60,\n"        \
    "      raceway: {mode: async}},\n"                                                             \
    "     {id: optional-plan-id, name: optional, description: d, raceway: {mode: optional}},\n"    \
    "     {id: fixed-plan-id, name: fixed, description: d, plan_updateable: false},\n"             \
    "     {id: unbindable-plan-id, name: unbindable, description: d, bindable: false},\n"          \
    "     {id: app-plan-id, name: app, description: d, raceway: {requires_app: true}}]}\n"         \
    "  - {id: bare-service-id, name: bare, description: d, bindable: false,\n"                     \
    "     requires: [syslog_drain, route_forwarding, volume_mount], plans: [\n"                    \
    "     {id: bare-plan-id, name: bare, description: d, bindable: true}]}\n"

#define GOOD_LOGIN "Authorization: Basic cGxhdGZvcm06cmFjZXdheQ=="

struct platform {
    struct harness *harness;
    json_t *plans, *operations; /* by name */
    struct answer *last;
};

struct story {
    const char *title, *scenario;
    const char *const *lines;
};

/* Freed when the test ends. */
struct platform *platform_on(struct harness *harness);

/* Returns the answer, or NULL for a line that is no request. */
struct answer *platform_do(struct platform *platform, const char *line);

/* `lines` may be NULL. */
void platform_do_all(struct platform *platform, const char *const *lines);

struct platform *platform_play(const char *scenario, const char *const *lines);
void play_stories(const struct story *stories, size_t count);

/* The ids of the findings so far, without "osb." and with spaces between. */
const char *finding_ids(struct harness *harness);
