#include "apis/aws/support/client.h"

#include "apis/aws/aws.h"
#include "apis/aws/ec2/entity.h"
#include "base/text.h"

static struct aws *state_of(struct harness *harness)
{
    const struct service *service = harness->simulator.engine->scenario.services.all;
    while (service->api != &aws_api)
        service++;
    return service->state;
}

struct answer *elb_send(struct harness *harness, const char *action, const char *with)
{
    const char *operation = strchr(action, '.') != NULL ? action : test_text("elbv2.%s", action);
    struct http_request request = {0};
    char *message = aws_api.compose(state_of(harness), operation, test_json(with), NULL, &request);
    check_that(HERE, message == NULL, "%s cannot be composed: %s", action, message ? message : "");
    free(message);
    return harness_submit(harness, &request);
}

static json_t *read_text_node(const char **at)
{
    static const char *const entities[][2] = {
        {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&#13;", "\r"}};
    struct buffer text = {0};
    while (**at != '<' && **at != '\0') {
        size_t i = 0;
        while (i < COUNT(entities) && text_after(*at, entities[i][0]) == NULL)
            i++;
        CHECK(i < COUNT(entities) || **at != '&');
        buffer_append(&text, i < COUNT(entities) ? entities[i][1] : *at, 1);
        *at += i < COUNT(entities) ? strlen(entities[i][0]) : 1;
    }
    json_t *value = json_loads(buffer_text(&text), JSON_DECODE_ANY, NULL);
    if (!json_is_integer(value) && !json_is_boolean(value)) {
        json_decref(value);
        value = json_string(buffer_text(&text));
    }
    buffer_free(&text);
    return value;
}

static json_t *read_content(const char **at)
{
    if (**at != '<' || (*at)[1] == '/')
        return read_text_node(at);
    bool list = text_after(*at, "<member>") != NULL || text_after(*at, "<entry>") != NULL ||
                text_after(*at, "<item>") != NULL;
    json_t *content = list ? json_array() : json_object();
    while (**at == '<' && (*at)[1] != '/') {
        char *name = xstrndup(*at + 1, strcspn(*at + 1, " >"));
        *at += strcspn(*at, ">") + 1;
        json_t *value = read_content(at);
        const char *rest = text_after(text_after(text_after(*at, "</"), name), ">");
        CHECK(rest != NULL);
        *at = rest != NULL ? rest : "";
        CHECK((list ? json_array_append_new(content, value)
                    : json_object_set_new(content, name, value)) == 0);
        free(name);
    }
    return content;
}

json_t *aws_result(const struct answer *answer)
{
    const char *at = answer_text(answer);
    json_t *document = test_keep(read_content(&at));
    json_t *response = json_object_iter_value(json_object_iter(document));
    if (json_object_del(response, "requestId") == 0)
        return response;
    json_t *result = value_at(response, "Errors.Error");
    if (result == NULL)
        result = json_object_iter_value(json_object_iter(response));
    return json_is_string(result) ? test_keep(json_object()) : result;
}

json_t *elb_ask(struct harness *harness, const char *action, const char *with)
{
    return aws_result(elb_send(harness, action, with));
}

const char *elb_arn(json_t *result)
{
    json_t *first = json_array_get(json_object_iter_value(json_object_iter(result)), 0);
    const char *arn = json_string_value(json_object_iter_value(json_object_iter(first)));
    return CHECK(text_after(arn, "arn:") != NULL) ? arn : "";
}

static void shorten_ids(const struct aws_region *region, json_t *value)
{
    const char *key, *resource = text_after(json_string_value(value), ARN_START);
    size_t index;
    json_t *member;
    json_object_foreach (value, key, member)
        shorten_ids(region, member);
    json_array_foreach (value, index, member)
        shorten_ids(region, member);
    if (resource != NULL) {
        size_t ids = 1 + (text_after(resource, "listener") != NULL) +
                     (text_after(resource, "listener-rule") != NULL);
        json_string_setn(value, resource, strlen(resource) - ids * strlen("/0123456789abcdef"));
    } else if (json_is_string(value)) {
        json_string_set(value, ec2_id_name(region, json_string_value(value)));
    }
}

void elb_check(struct harness *harness, struct step step)
{
    test_context("%s %s", step.action, step.with);
    const struct store *store = &harness->simulator.engine->scenario.world.store;
    uint64_t revision = store->revision;
    struct answer *answer = elb_send(harness, step.action, step.with);
    json_t *result = aws_result(answer);
    if (*step.wanted == '{') {
        shorten_ids(state_of(harness)->home, result);
        check_that(HERE, answer->status == 200, "%s", answer_text(answer));
        CHECK_FITS(result, step.wanted);
        return;
    }
    size_t length = strcspn(step.wanted, ":");
    CHECK_INT(answer->status / 100, 4);
    CHECK_TEXT(value_text(result, "Code"), test_text("%.*s", (int)length, step.wanted));
    CHECK_CONTAINS(value_text(result, "Message"), step.wanted + length + strlen(": "));
    CHECK_INT(store->revision, revision);
}

void elb_check_all(struct harness *harness, const struct step *steps, size_t count)
{
    for (size_t i = 0; i < count; i++)
        elb_check(harness, steps[i]);
}
