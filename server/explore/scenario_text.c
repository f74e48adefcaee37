#include "explore/scenario_text.h"

#include <ctype.h>

#include "base/node_write.h"
#include "base/read.h"
#include "base/text.h"

static const struct {
    const char *key, *comment;
} comments[] = {
    {"faults", "The rules are optional, because a fixed client may no longer make their calls."},
    {"expect", "What a correct client does. These fail the run even if the command exits 0."},
};

/* Beyond ASCII, YAML has more characters that end a line. */
static void write_comment(struct buffer *out, const char *text)
{
    while (*text != '\0') {
        buffer_add(out, *text != '\n' ? "# " : "#");
        for (; *text != '\0' && *text != '\n'; text++)
            buffer_append(out, isprint((unsigned char)*text) ? text : "?", 1);
        buffer_add(out, "\n");
        text += *text == '\n';
    }
}

static json_t *named_rule(const struct fault *fault, json_t *taken)
{
    const char *wanted = value_text(fault->rule, "name");
    json_t *name = json_string(wanted), *rule = json_copy(fault->rule);
    for (int number = 2; json_object_get(taken, json_string_value(name)) != NULL; number++) {
        json_decref(name);
        name = json_sprintf("%s-%d", wanted, number);
    }
    json_object_set(taken, json_string_value(name), name);
    json_object_set_new(rule, "name", name);
    json_object_set_new(rule, "optional", json_true());
    return rule;
}

static json_t *rules_of(const struct scenario_text *parts, json_t *rule_names)
{
    json_t *rules = json_array(), *taken = json_object();
    ITEM_EACH (own, parts->clean->rules)
        json_object_set(taken, value_text(own, "name"), own);
    for (size_t i = 0; i < parts->count; i++) {
        const struct fault *fault = parts->faults[i];
        if (fault->parent != NULL)
            json_array_append_new(rules, named_rule(fault->parent, taken));
        json_t *rule = named_rule(fault, taken);
        if (rule_names != NULL)
            json_array_append(rule_names, json_object_get(rule, "name"));
        json_array_append_new(rules, rule);
    }
    json_decref(taken);
    return rules;
}

static json_t *additions_of(const struct scenario_text *parts, json_t *rule_names)
{
    json_t *seed = parts->clean->seed != 0 ? json_integer(parts->clean->seed) : json_null();
    json_t *additions = json_pack("{sn sn so}", "description", "bug", "seed", seed);
    json_object_update(additions, parts->clean->settings);
    json_object_set_new(additions, "faults", rules_of(parts, rule_names));
    json_t *expectations = json_array();
    if (parts->damage != NULL)
        LIST_EACH (struct damage, damage, parts->damage)
            json_array_append(expectations, damage->expectation);
    if (json_array_size(expectations) > 0)
        json_object_set(additions, "expect", expectations);
    json_decref(expectations);
    return additions;
}

char *scenario_text_write(const struct scenario_text *parts, json_t *rule_names)
{
    struct problem problem = {0};
    struct node *root =
        allocated(node_parse(buffer_text(parts->base), parts->base->length, &problem));
    json_t *additions = additions_of(parts, rule_names);
    node_merge(root, additions);
    json_decref(additions);

    struct buffer text = {0};
    if (parts->preface != NULL)
        write_comment(&text, parts->preface);
    if (parts->count == 1)
        node_write_member(&(struct node){.key = "description", .text = parts->faults[0]->sentence},
                          &text);
    NODE_EACH (member, root) {
        buffer_add(&text, "\n");
        for (size_t i = 0; i < COUNT(comments); i++)
            if (member == node_get(root, comments[i].key))
                write_comment(&text, comments[i].comment);
        node_write_member(member, &text);
    }
    node_free(root);
    return buffer_take(&text);
}
