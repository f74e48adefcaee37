#include "base/read.h"

#include <inttypes.h>
#include <strings.h>

#include "base/text.h"
#include "base/value.h"

/* Up to this many valid names are spelt out in a message. */
enum { MAX_LISTED = 40 };

static const char *name_of(const struct node *node)
{
    return node->key != NULL ? node->key : "this";
}

/* Points out what looks right in a message, but is not. */
static const char *look_alike_in(const char *text)
{
    if (strstr(text, NO_BREAK_SPACE) != NULL)
        return " (with a no-break space, U+00A0)";
    return text_after(text, "“") || text_after(text, "‘") ? " (with curly quotes)" : "";
}

static int index_of(const char *word, const char *const *words)
{
    for (int i = 0; words[i] != NULL; i++)
        if (strcasecmp(word, words[i]) == 0)
            return i;
    return -1;
}

bool problem_unknown(struct problem *problem, const struct node *node, const char *what,
                     const char *name, json_t *known)
{
    if (json_array_size(known) == 0)
        return problem_at(problem, node, "unknown %s \"%s\"; none is valid here", what, name);
    struct buffer help = {0};
    const char *suggestion = text_suggest(name, known);
    if (suggestion != NULL)
        buffer_printf(&help, "; did you mean \"%s\"?", suggestion);
    size_t count = json_array_size(known);
    bool lists = count <= MAX_LISTED && (count > 1 || suggestion == NULL);
    for (size_t i = 0; lists && i < count; i++)
        buffer_printf(&help, "%s%s%s", i == 0 ? " (valid: " : ", ",
                      json_string_value(json_array_get(known, i)), i + 1 == count ? ")" : "");
    problem_at(problem, node, "unknown %s \"%s\"%s%s", what, name, look_alike_in(name),
               buffer_text(&help));
    buffer_free(&help);
    return false;
}

static bool unknown_word(struct problem *problem, const struct node *node, const char *what,
                         const char *word, const char *const *words)
{
    json_t *known = value_from_texts(words);
    problem_unknown(problem, node, what, word, known);
    json_decref(known);
    return false;
}

const struct node *node_get(const struct node *mapping, const char *key)
{
    NODE_EACH (member, mapping)
        if (member->key != NULL && strcasecmp(member->key, key) == 0)
            return member;
    return NULL;
}

bool read_keys(const struct node *node, const char *const *keys, struct problem *problem)
{
    if (node_is_null(node))
        return true;
    if (node->type != NODE_MAPPING)
        return problem_at(problem, node, "%s must be a mapping of keys to values", name_of(node));
    NODE_EACH (member, node) {
        if (index_of(member->key, keys) < 0)
            return unknown_word(problem, member, "key", member->key, keys);
        if (node_get(node, member->key) != member)
            return problem_at(problem, member, "the key \"%s\" appears twice", member->key);
    }
    return true;
}

const struct node *read_list(const struct node *node, struct problem *problem)
{
    if (node_is_null(node))
        return NULL;
    if (node->type == NODE_SEQUENCE)
        return node;
    problem_at(problem, node, "%s must be a list: start each item with \"- \"", name_of(node));
    return NULL;
}

const struct node *read_required(const struct node *mapping, const char *key,
                                 struct problem *problem)
{
    const struct node *member = node_get(mapping, key);
    if (!node_is_null(member))
        return member;
    problem_at(problem, member != NULL ? member : mapping, "%s is missing", key);
    return NULL;
}

const char *read_text(const struct node *node, struct problem *problem)
{
    if (node_is_null(node))
        return NULL;
    if (node->type != NODE_SCALAR)
        problem_at(problem, node, "%s must be a single value", name_of(node));
    return node->text;
}

json_t *read_texts(const struct node *node, struct problem *problem)
{
    if (node_is_null(node))
        return NULL;
    json_t *texts = json_array();
    if (node->type == NODE_SCALAR)
        json_array_append_new(texts, json_string(node->text));
    NODE_EACH (item, node) {
        if (node->type == NODE_MAPPING || item->type != NODE_SCALAR)
            problem_at(problem, item, "%s must be text or a list of texts", name_of(node));
        else
            json_array_append_new(texts, json_string(item->text));
    }
    return texts;
}

bool read_bool(const struct node *node, bool absent, struct problem *problem)
{
    const char *text = read_text(node, problem);
    if (text == NULL)
        return absent;
    int index = index_of(text, WORDS("false", "true", "no", "yes", "off", "on"));
    if (index >= 0)
        return index % 2 == 1;
    problem_at(problem, node, "%s must be true or false, not \"%s\"%s", name_of(node), text,
               look_alike_in(text));
    return absent;
}

int64_t read_integer(const struct node *node, int64_t min, int64_t max, int64_t absent,
                     struct problem *problem)
{
    const char *text = read_text(node, problem);
    int64_t number;
    if (text == NULL)
        return absent;
    if (text_to_integer(text, &number) && number >= min && number <= max)
        return number;
    problem_at(problem, node,
               "%s must be a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"%s",
               name_of(node), min, max, text, look_alike_in(text));
    return absent;
}

int64_t read_duration(const struct node *node, int64_t absent, struct problem *problem)
{
    const char *text = read_text(node, problem);
    int64_t milliseconds = absent;
    if (text != NULL && !text_to_duration(text, &milliseconds))
        problem_at(problem, node,
                   "%s must be a duration with a unit, such as 500ms, 2s or 1m30s, not \"%s\"%s",
                   name_of(node), text, look_alike_in(text));
    return milliseconds;
}

int read_word(const struct node *node, const char *const *words, int absent,
              struct problem *problem)
{
    const char *text = read_text(node, problem);
    if (text == NULL)
        return absent;
    int index = index_of(text, words);
    if (index >= 0)
        return index;
    unknown_word(problem, node, "value", text, words);
    return absent;
}
