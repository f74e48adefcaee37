#include "explore/scenario_text.h"

#include <ctype.h>

#include "base/node_write.h"
#include "base/read.h"
#include "base/text.h"
#include "explore/evidence.h"

static const struct {
    const char *key, *comment;
} comments[] = {
    {"faults", "A rule is optional so that a fix may also be to leave its call out."},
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
    json_t *name = json_string(fault->name);
    for (int number = 2; json_object_get(taken, json_string_value(name)) != NULL; number++) {
        json_decref(name);
        name = json_sprintf("%s-%d", fault->name, number);
    }
    json_object_set(taken, json_string_value(name), name);
    json_t *rule = json_pack("{so ss}", "name", name, "description", fault->text);
    json_object_update(rule, fault->rule);
    json_object_set_new(rule, "optional", json_true());
    return rule;
}

static json_t *rules_of(const struct scenario_text *script, json_t *rule_names)
{
    json_t *rules = json_array(), *taken = json_object();
    ITEM_EACH (own, value_at(script->clean, "verdict.faults"))
        json_object_set(taken, value_text(own, "name"), own);
    for (size_t i = 0; i < script->count; i++) {
        const struct fault *fault = script->faults[i];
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

static json_t *additions_of(const struct scenario_text *script, json_t *rule_names)
{
    json_t *seed = value_at(script->clean, "verdict.seed"), *expectations = json_array();
    json_t *additions = json_pack("{sn sn sO}", "description", "bug", "seed",
                                  json_integer_value(seed) != 0 ? seed : json_null());
    json_object_update(additions, json_object_get(script->clean, "settings"));
    json_object_set_new(additions, "faults", rules_of(script, rule_names));
    ITEM_EACH (harm, script->damage) {
        json_t *expectation = json_object_get(harm, "expect");
        if (expectation != NULL)
            json_array_append(expectations, expectation);
    }
    if (json_array_size(expectations) > 0)
        json_object_set(additions, "expect", expectations);
    json_decref(expectations);
    return additions;
}

char *scenario_text_write(const struct scenario_text *script, json_t *rule_names)
{
    struct problem problem = {0};
    struct node *root =
        allocated(node_parse(buffer_text(script->base), script->base->length, &problem));
    json_t *additions = additions_of(script, rule_names);
    node_merge(root, additions);
    json_decref(additions);

    struct buffer text = {0};
    if (script->preface != NULL)
        write_comment(&text, script->preface);
    if (script->count == 1) {
        char *sentence = fault_sentence(script->faults[0]);
        node_write_member(&(struct node){.key = "description", .text = sentence}, &text);
        free(sentence);
    }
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
