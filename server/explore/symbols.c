#include "explore/symbols.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/text.h"

#define SEPARATORS " -_./:@"

enum {
    /* So many digits in a row are a time, even if two quick runs have shared it. */
    TIME_DIGITS = 10,
    /* Each costs a pass over all names. Those of a kind that are beyond them share "*". */
    MAX_PATTERNS_OF_A_KIND = 30,
};

static bool holds_time(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (strspn(text + i, "0123456789") >= TIME_DIGITS)
            return true;
    return false;
}

static void add_escaped(struct buffer *glob, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        buffer_add(glob, strchr("*?[\\", text[i]) != NULL ? "\\" : "");
        buffer_append(glob, text + i, 1);
    }
}

/* Writes what two names have in common word by word, and returns how much that is: 0 if they are
 * not built alike. */
static size_t write_common(struct buffer *glob, const char *name, const char *other)
{
    for (size_t common = 1;; name++, other++, common++) {
        size_t length = strcspn(name, SEPARATORS), other_length = strcspn(other, SEPARATORS);
        if (length == other_length && memcmp(name, other, length) == 0 &&
            !holds_time(name, length)) {
            add_escaped(glob, name, length);
            common += length;
        } else {
            buffer_add(glob, "*");
        }
        name += length;
        other += other_length;
        if (*name != *other || *name == '\0')
            return *name == *other ? common : 0;
        buffer_append(glob, name, 1);
    }
}

static json_t *any_of_kind(const char *key)
{
    return json_sprintf("%.*s*", (int)(key_name(key) - key), key);
}

static json_t *pattern_among(const char *key, json_t *others)
{
    json_t *best = any_of_kind(key), *unused;
    size_t most = 0, kind_size = (size_t)(key_name(key) - key);
    const char *other;
    json_object_foreach (others, other, unused) {
        struct buffer glob = {0};
        buffer_append(&glob, key, kind_size);
        size_t common = strncmp(key, other, kind_size) == 0
                            ? write_common(&glob, key_name(key), key_name(other))
                            : 0;
        if (common > most)
            json_string_set(best, glob.data);
        most = common > most ? common : most;
        buffer_free(&glob);
    }
    return best;
}

static json_t *keys_used(const struct evidence *run)
{
    json_t *keys = json_object();
    json_object_update(keys, run->state);
    CALL_EACH (call, run) {
        json_object_update(keys, call->changes);
        ITEM_EACH (key, call->objects)
            json_object_set_new(keys, json_string_value(key), json_true());
    }
    return keys;
}

/* Takes the names that every run has used out of `used`. */
static void learn_fixed_names(struct symbols *symbols, json_t *used)
{
    const char *key;
    json_t *unused;
    void *next;
    json_object_foreach_safe (json_array_get(used, 0), next, key, unused) {
        bool fixed = !holds_time(key, strlen(key));
        ITEM_EACH (keys, used)
            fixed &= json_object_get(keys, key) != NULL;
        if (!fixed)
            continue;
        struct buffer glob = {0};
        add_escaped(&glob, key, strlen(key));
        json_object_set_new(symbols->known, key, json_string(glob.data));
        buffer_free(&glob);
        for (size_t i = json_array_size(used); i-- > 0;)
            json_object_del(json_array_get(used, i), key);
    }
}

/* The most exact one that fits, or NULL. */
static json_t *find_pattern(const struct symbols *symbols, const char *key)
{
    json_t *best = NULL;
    ITEM_EACH (pattern, symbols->patterns)
        if (json_string_length(pattern) > json_string_length(best) &&
            fnmatch(json_string_value(pattern), key, 0) == 0)
            best = pattern;
    return best;
}

void symbols_learn(struct symbols *symbols, struct evidence *const *runs, size_t count)
{
    symbols_free(symbols);
    *symbols = (struct symbols){symbols->apis, json_object(), json_array()};
    json_t *used = json_array(), *unused;
    for (size_t i = 0; i < count; i++)
        json_array_append_new(used, keys_used(runs[i]));
    learn_fixed_names(symbols, used);
    json_t *counts = json_object(), *last = json_array_get(used, json_array_size(used) - 1);
    const char *key;
    json_object_foreach (json_array_get(used, 0), key, unused)
        if (find_pattern(symbols, key) == NULL &&
            key_count_kind(counts, key) <= MAX_PATTERNS_OF_A_KIND)
            json_array_append_new(symbols->patterns, pattern_among(key, last));
    json_decref(counts);
    json_decref(used);
}

const char *symbols_of(const struct symbols *symbols, const char *key)
{
    if (json_object_get(symbols->known, key) == NULL) {
        json_t *pattern = find_pattern(symbols, key);
        json_object_set_new(symbols->known, key, pattern ? json_incref(pattern) : any_of_kind(key));
    }
    return value_text(symbols->known, key);
}

bool symbol_is_made_up(const char *symbol)
{
    while (*(symbol += strcspn(symbol, "*\\")) == '\\')
        symbol += 2;
    return *symbol == '*';
}

void symbol_add_name(struct buffer *out, const char *symbol)
{
    for (const char *at = key_name(symbol); *at != '\0'; at++) {
        at += *at == '\\';
        buffer_append(out, at, 1);
    }
}

char *symbol_sentence(const struct symbols *symbols, const char *symbol, const char *rest)
{
    bool named = strchr(symbol, ' ') != NULL && !text_is(key_name(symbol), "*");
    json_t *kind = key_kind(symbol);
    struct buffer text = {0};
    buffer_add(&text, named ? "" : "some ");
    if (!traits_add_noun(symbols->apis, json_string_value(kind), &text))
        buffer_add(&text, json_string_value(kind));
    text.data[0] = (char)toupper((unsigned char)text.data[0]);
    if (named) {
        buffer_add(&text, " ");
        symbol_add_name(&text, symbol);
    }
    buffer_printf(&text, " %s", rest);
    json_decref(kind);
    return buffer_take(&text);
}

json_t *symbol_as_object(const char *symbol)
{
    /* Outside a list, this word has a meaning of its own. */
    return json_pack(strcasecmp(key_name(symbol), "same") == 0 ? "[s]" : "s", key_name(symbol));
}

void symbols_free(struct symbols *symbols)
{
    json_decref(symbols->known);
    json_decref(symbols->patterns);
    *symbols = (struct symbols){symbols->apis};
}
