#include "apis/aws/upstream/words.h"

#include <ctype.h>

#include "base/read.h"
#include "base/text.h"

static const struct aws_verb verbs[] = {
    {"Get", EFFECT_READ},        {"Describe", EFFECT_READ},     {"List", EFFECT_READ},
    {"Head", EFFECT_READ},       {"Search", EFFECT_READ},       {"Query", EFFECT_READ},
    {"Scan", EFFECT_READ},       {"Lookup", EFFECT_READ},       {"Filter", EFFECT_READ},
    {"Select", EFFECT_READ},     {"Check", EFFECT_READ},        {"Validate", EFFECT_READ},
    {"Simulate", EFFECT_READ},   {"Estimate", EFFECT_READ},     {"Preview", EFFECT_READ},
    {"Download", EFFECT_READ},   {"Retrieve", EFFECT_READ},     {"Create", EFFECT_CREATE},
    {"Register", EFFECT_CREATE}, {"Allocate", EFFECT_CREATE},   {"Request", EFFECT_CREATE},
    {"Import", EFFECT_CREATE},   {"Run", EFFECT_CREATE},        {"Copy", EFFECT_CREATE},
    {"Delete", EFFECT_DELETE},   {"Deregister", EFFECT_DELETE}, {"Terminate", EFFECT_DELETE},
    {"Release", EFFECT_DELETE},  {"Put", EFFECT_UPDATE},        {"", EFFECT_UPDATE},
};

static bool ends_with(const char *text, size_t length, const char *suffix)
{
    size_t size = strlen(suffix);
    return length >= size && memcmp(text + length - size, suffix, size) == 0;
}

static void copy_singular(const char *text, size_t length, char out[MODEL_NAME_SIZE])
{
    size_t used = 0;
    for (size_t i = 0; i < length && used < MODEL_NAME_SIZE - 1; i++)
        if (isalnum((unsigned char)text[i]))
            out[used++] = (char)tolower((unsigned char)text[i]);
    if (ends_with(out, used, "ies"))
        out[(used -= 2) - 1] = 'y';
    else if (ends_with(out, used, "sses") || ends_with(out, used, "aliases"))
        used -= 2;
    else if (ends_with(out, used, "s") && !ends_with(out, used, "ss") &&
             !ends_with(out, used, "us") && !ends_with(out, used, "alias"))
        used--;
    out[used] = '\0';
}

static const char *after_word(const char *text)
{
    for (text += *text != '\0'; islower((unsigned char)*text);)
        text++;
    return text;
}

const struct aws_verb *words_split_action(const char *action, char noun[MODEL_NAME_SIZE])
{
    for (const char *const *word = WORDS("Admin", "Batch", "Transact"); *word != NULL; word++)
        if (text_after(action, *word) == after_word(action))
            action = after_word(action);
    const char *rest = after_word(action);
    copy_singular(rest, strlen(rest), noun);
    const struct aws_verb *verb = verbs;
    while (*verb->word != '\0' && text_after(action, verb->word) != rest)
        verb++;
    return verb;
}

enum member_form words_split_member(const char *member, char stem[MODEL_NAME_SIZE])
{
    static const struct {
        const char *suffix;
        enum member_form form;
    } endings[] = {
        {"name", MEMBER_NAME},       {"id", MEMBER_NAME},         {"arn", MEMBER_NAME},
        {"identifier", MEMBER_NAME}, {"nameprefix", MEMBER_NAME}, {"url", MEMBER_URL},
    };
    size_t length = strlen(member);
    if (ends_with(member, length, "List"))
        length -= strlen("List");
    else if (ends_with(member, length, "s"))
        length--;
    for (size_t i = 0; i < COUNT(endings); i++) {
        size_t size = strlen(endings[i].suffix), start = length - size;
        if (length >= size && strncasecmp(member + start, endings[i].suffix, size) == 0 &&
            (start == 0 || isupper((unsigned char)member[start]))) {
            copy_singular(member, start, stem);
            return endings[i].form;
        }
    }
    copy_singular(member, strlen(member), stem);
    return MEMBER_PLAIN;
}

void words_add_plural(struct buffer *out, const char *noun)
{
    size_t length = strlen(noun);
    bool changes_y = length > 1 && noun[length - 1] == 'y' && !strchr("aeiou", noun[length - 2]);
    buffer_append(out, noun, length - changes_y);
    buffer_add(out, changes_y ? "ies" : ends_with(noun, length, "s") ? "es" : "s");
}
