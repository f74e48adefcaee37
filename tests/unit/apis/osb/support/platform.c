#include "apis/osb/support/platform.h"

#include "base/text.h"

struct order {
    const char *verb, *instance, *binding, *name, *version, *plan;
    bool incomplete;
    json_t *fields;
};

struct platform *platform_on(struct harness *harness)
{
    struct platform *platform = NEW(struct platform);
    test_defer(free, platform);
    *platform = (struct platform){harness, test_keep(json_object()), test_keep(json_object())};
    return platform;
}

static struct order read_order(const char *text)
{
    const char *mapping = text + strcspn(text, "{");
    struct order order = {.version = "2.17", .name = ""};
    order.fields = test_json(*mapping != '\0' ? mapping : "{}");
    for (int index = 0; text < mapping; index++) {
        size_t length = strcspn(text, " ");
        const char *word = test_text("%.*s", (int)length, text);
        text += length + strspn(text + length, " ");
        if (index == 0)
            order.verb = word;
        else if (index == 1 && !text_is(order.verb, "catalog"))
            order.name = word;
        else if (*word == '@')
            order.plan = word + 1;
        else if (text_is(word, "incomplete"))
            order.incomplete = true;
        else
            order.version = word;
    }
    const char *slash = strchr(order.name, '/');
    order.instance = test_text("%.*s", (int)strcspn(order.name, "/"), order.name);
    order.binding = slash != NULL ? slash + 1 : NULL;
    return order;
}

/* Returns `base` with the members of `changes`, less those that are null. */
static json_t *overlay(json_t *base, json_t *changes)
{
    const char *key;
    json_t *value;
    json_object_foreach (changes, key, value) {
        if (json_is_null(value))
            json_object_del(base, key);
        else
            json_object_set(base, key, value);
    }
    return test_keep(base);
}

static json_t *fields_for(struct platform *platform, const struct order *order)
{
    if (text_is(order->verb, "catalog"))
        return NULL;
    bool provisions = text_is(order->verb, "put") && order->binding == NULL;
    const char *plan =
        order->plan ? order->plan : value_text_or(platform->plans, order->instance, "sync");
    json_t *fields = json_pack("{ss ss}", "service_id",
                               text_is(plan, "bare") ? "bare-service-id" : "demo-service-id",
                               "plan_id", test_text("%s-plan-id", plan));
    if (provisions) {
        json_object_set_new(platform->plans, order->instance, json_string(plan));
        json_object_update(fields, test_json("{organization_guid: org, space_guid: space}"));
    }
    if (text_is(order->verb, "patch") && order->plan == NULL)
        json_object_del(fields, "plan_id");
    if (text_is(order->verb, "poll"))
        json_object_set(fields, "operation", json_object_get(platform->operations, order->name));
    overlay(fields, order->fields);
    json_object_del(fields, "headers");
    return fields;
}

static struct answer *send_order(struct platform *platform, const struct order *order)
{
    static const char *const verbs[] = {"put", "patch", "delete"};
    static const char *const methods[] = {"PUT", "PATCH", "DELETE", "GET"};
    size_t verb = 0;
    while (verb < COUNT(verbs) && !text_is(verbs[verb], order->verb))
        verb++;
    struct http_request request = {.method = methods[verb]};
    struct buffer target = {0};
    buffer_printf(&target, "/v2/%s%s%s%s%s?%s",
                  text_is(order->verb, "catalog") ? "catalog" : "service_instances/",
                  order->instance, order->binding ? "/service_bindings/" : "",
                  order->binding ? order->binding : "",
                  text_is(order->verb, "poll") ? "/last_operation" : "",
                  order->incomplete ? "accepts_incomplete=true" : "");
    json_t *fields = fields_for(platform, order), *value;
    const char *key;
    if (verb < 2)
        buffer_add_json(&request.body, fields);
    json_object_foreach (verb < 2 ? NULL : fields, key, value) {
        buffer_printf(&target, "&%s=", key);
        url_encode(&target, json_string_value(value));
    }
    http_set_target(&request, buffer_text(&target));
    buffer_free(&target);

    json_t *headers = overlay(json_pack("{ss ss}", "X-Broker-API-Version", order->version,
                                        "Authorization", strchr(GOOD_LOGIN, ' ') + 1),
                              json_object_get(order->fields, "headers"));
    json_object_foreach (headers, key, value)
        http_add_request_header(&request, key, json_string_value(value));
    return harness_submit(platform->harness, &request);
}

static bool do_aside(struct platform *platform, const char *line)
{
    int64_t milliseconds;
    if (text_after(line, "wait ") && CHECK(text_to_duration(line + strlen("wait "), &milliseconds)))
        harness_wait(platform->harness, milliseconds);
    else if (text_after(line, "signal "))
        harness_send(platform->harness, "POST",
                     test_text("/_raceway/signals/%s", line + strlen("signal ")), NULL, NULL);
    else if (text_is(line, "leave"))
        harness_leave(platform->harness, platform->last);
    else
        return false;
    return true;
}

struct answer *platform_do(struct platform *platform, const char *line)
{
    if (do_aside(platform, line))
        return NULL;
    const char *arrow = strstr(line, " -> ");
    struct order order = read_order(arrow ? test_text("%.*s", (int)(arrow - line), line) : line);
    struct answer *answer = platform->last = send_order(platform, &order);
    if (answer->status == 202 && answer->delivery == DELIVER_WHOLE)
        json_object_set(platform->operations, order.name,
                        json_object_get(answer_json(answer), "operation"));
    if (arrow == NULL)
        return answer;
    char *body;
    long status = strtol(arrow + strlen(" -> "), &body, 10);
    check_that(HERE, answer->status == status, "%s: got %d %s", line, answer->status,
               answer_text(answer));
    if (*body != '\0')
        check_json(HERE, line, answer_json(answer), body, text_is(body, " {}"));
    return answer;
}

void platform_do_all(struct platform *platform, const char *const *lines)
{
    for (; lines != NULL && *lines != NULL; lines++)
        platform_do(platform, *lines);
}

struct platform *platform_play(const char *scenario, const char *const *lines)
{
    struct platform *platform = platform_on(harness_start(scenario));
    platform_do_all(platform, lines);
    return platform;
}

void play_stories(const struct story *stories, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        test_context("%s", stories[i].title);
        platform_play(stories[i].scenario, stories[i].lines);
    }
}

const char *finding_ids(struct harness *harness)
{
    const char *ids = "";
    json_t *findings = json_object_get(harness_verdict(harness), "findings"), *finding;
    size_t index;
    json_array_foreach (findings, index, finding)
        ids = test_text("%s%s%s", ids, index > 0 ? " " : "",
                        text_after(value_text(finding, "id"), "osb."));
    return ids;
}
