#include "apis/osb/settings.h"

#include "apis/osb/versions.h"
#include "base/text.h"

/* Leaves room for the rest of an operation's 10,000 characters. */
enum { MAX_PREFIX_LENGTH = 9900 };

static char *read_copy(const struct node *node, const char *absent, struct problem *problem)
{
    const char *text = read_text(node, problem);
    if (text == NULL)
        text = absent;
    return text != NULL ? xstrdup(text) : NULL;
}

static void read_credentials(struct osb_settings *settings, const struct node *node,
                             struct problem *problem)
{
    settings->authenticates = read_bool(node_get(node, "authenticate"), true, problem);
    settings->username = read_copy(node_get(node, "username"), "platform", problem);
    settings->password = read_copy(node_get(node, "password"), "raceway", problem);
    settings->token = read_copy(node_get(node, "token"), NULL, problem);
    if (strchr(settings->username, ':') != NULL)
        problem_at(problem, node_get(node, "username"),
                   "basic authentication allows no colon in a username");

    struct buffer basic = {0};
    char *pair = xasprintf("%s:%s", settings->username, settings->password);
    base64_encode(&basic, pair, strlen(pair));
    settings->basic = buffer_take(&basic);
    free(pair);
}

static int read_version(const struct node *node, int absent, struct problem *problem)
{
    const char *text = read_text(node, problem);
    int version = text != NULL ? osb_version_parse(text) : absent;
    if (version >= OSB_OLDEST && version <= OSB_NEWEST)
        return version;
    problem_at(problem, node, "%s must be from 2.%d to 2.%d, not \"%s\"", node->key, OSB_OLDEST,
               OSB_NEWEST, text);
    return absent;
}

static void read_versions(struct osb_settings *settings, const struct node *node,
                          struct problem *problem)
{
    settings->min_version = read_version(node_get(node, "min_version"), OSB_OLDEST, problem);
    settings->max_version = read_version(node_get(node, "max_version"), OSB_NEWEST, problem);
    if (settings->min_version > settings->max_version)
        problem_at(problem, node_get(node, "min_version"), "min_version is above max_version");
    settings->missing_version_status =
        read_word(node_get(node, "missing_version"), WORDS("412", "400"), 0, problem) ? 400 : 412;
}

static void read_operations(struct osb_settings *settings, const struct node *node,
                            struct problem *problem)
{
    const struct node *retry_after = node_get(node, "retry_after");
    const struct node *prefix = node_get(node, "operation_prefix");
    int64_t retry_after_ms = read_duration(retry_after, 0, problem);
    if (retry_after_ms % 1000 != 0)
        problem_at(problem, retry_after, "retry_after must be whole seconds, as in its header");
    settings->retry_after_seconds = retry_after_ms / 1000;
    settings->operation_prefix = read_copy(prefix, "", problem);
    if (strlen(settings->operation_prefix) > MAX_PREFIX_LENGTH)
        problem_at(problem, prefix, "operation_prefix is longer than %d bytes", MAX_PREFIX_LENGTH);

    settings->polls = read_integer(node_get(node, "polls"), 0, INT32_MAX, 1, problem);
    settings->finished_delete = read_word(node_get(node, "finished_delete"),
                                          WORDS("succeeded", "gone", "not-found"), 0, problem);
    settings->delete_aborts_create =
        read_word(node_get(node, "delete_during_create"), WORDS("refuse", "abort"), 0, problem);
    settings->instance_usable = read_bool(node_get(node, "instance_usable"), true, problem);
    settings->update_repeatable = read_bool(node_get(node, "update_repeatable"), true, problem);
}

void osb_settings_read(struct osb_settings *settings, const struct node *node,
                       struct problem *problem)
{
    read_keys(node,
              WORDS("catalog", "authenticate", "username", "password", "token", "min_version",
                    "max_version", "missing_version", "polls", "retry_after", "operation_prefix",
                    "finished_delete", "delete_during_create", "instance_usable",
                    "update_repeatable"),
              problem);
    read_credentials(settings, node, problem);
    read_versions(settings, node, problem);
    read_operations(settings, node, problem);
}

void osb_settings_free(struct osb_settings *settings)
{
    free(settings->username);
    free(settings->password);
    free(settings->basic);
    free(settings->token);
    free(settings->operation_prefix);
}
