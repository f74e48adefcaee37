/* cert: switch the served chain, rewrite trust bundles, and keep or drop open connections. */
#include "base/read.h"
#include "base/value.h"
#include "faults/pipeline.h"

struct cert_settings {
    enum stage stage;
    struct trust_change change;
};

static void read_cert(struct rule *rule, const struct node *node, struct rule_reader *reader)
{
    struct cert_settings *settings = rule->settings;
    read_keys(node, WORDS("at", TRUST_CHANGE_KEYS), reader->problem);
    settings->stage = read_stage(node_get(node, "at"), reader->problem);
    trust_change_read(&settings->change, node, &reader->services->world->trust, reader->problem);
}

static void release_cert(void *settings)
{
    trust_change_free(&((struct cert_settings *)settings)->change);
}

static void change_certificates(struct match *match)
{
    const struct cert_settings *settings = match->rule->settings;
    struct pipeline *pipeline = match->pipeline;
    if (pipeline->stage != settings->stage)
        return;
    if (!trust_change_apply(&settings->change, pipeline->call.world)) {
        match_cancel(match, "matched, but a bundle could not be written");
        return;
    }
    match_fire(match, pipeline);
    json_t *action = fault_record_action(match), *roots;
    json_object_update_new(action, chain_describe(pipeline->call.world->trust.chain));
    const char *name;
    json_object_foreach (settings->change.bundles, name, roots)
        json_array_append_new(value_ensure(action, "bundles", json_array), json_string(name));
    if (settings->change.drops_connections)
        fault_record_note(match, "connections", "drop");
}

const struct action cert_action = {
    .name = "cert",
    .settings_size = sizeof(struct cert_settings),
    .read = read_cert,
    .release = release_cert,
    .before = change_certificates,
    .after = change_certificates,
};
