/* Functions on strings, whose indexes count characters, and regular expressions. */
#include <ctype.h>
#include <inttypes.h>

#include "cel/library.h"

#define NOWHERE SIZE_MAX

static bool starts_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

size_t cel_characters(struct cel_run *run, const struct cel_value *string, size_t length)
{
    size_t count = 0;
    cel_spend(run, length / 8);
    for (size_t i = 0; i < length; i++)
        count += starts_character(string->text[i]);
    return count;
}

/* The end of the character at this offset, which is past the string's end if it starts there. */
static size_t next_character(const struct cel_value *string, size_t offset)
{
    do
        offset++;
    while (offset < string->size && !starts_character(string->text[offset]));
    return offset;
}

/* Where the character with this index starts, which may be the end; or NOWHERE. */
static size_t offset_of(struct cel_run *run, const struct cel_value *string, int64_t index)
{
    size_t offset = 0;
    for (; index > 0 && offset < string->size; index--)
        offset = next_character(string, offset);
    cel_spend(run, offset / 8);
    return index == 0 ? offset : NOWHERE;
}

static size_t find_from(const struct cel_value *string, const struct cel_value *part, size_t offset)
{
    const char *found =
        offset <= string->size
            ? memmem(string->text + offset, string->size - offset, part->text, part->size)
            : NULL;
    return found != NULL ? (size_t)(found - string->text) : NOWHERE;
}

static struct cel_value slice(struct cel_run *run, const struct cel_value *string, size_t start,
                              size_t end)
{
    return cel_text(run, CEL_STRING, string->text + start, end - start);
}

static struct cel_value out_of_range(struct cel_run *run, int64_t index)
{
    return cel_error(run, "index out of range: %" PRId64, index);
}

static struct cel_value contains(const struct cel_call *call)
{
    return cel_bool(find_from(&call->arguments[0], &call->arguments[1], 0) != NOWHERE);
}

/* The variant says whether it is the end. */
static struct cel_value has_affix(const struct cel_call *call)
{
    const struct cel_value *string = &call->arguments[0], *affix = &call->arguments[1];
    return cel_bool(affix->size <= string->size &&
                    memcmp(string->text + (call->variant ? string->size - affix->size : 0),
                           affix->text, affix->size) == 0);
}

static struct cel_value character_at(const struct cel_call *call)
{
    const struct cel_value *string = call->arguments;
    size_t start = offset_of(call->run, string, call->arguments[1].integer);
    if (start == NOWHERE)
        return out_of_range(call->run, call->arguments[1].integer);
    return slice(call->run, string, start,
                 start < string->size ? next_character(string, start) : start);
}

static size_t find_before(struct cel_run *run, const struct cel_value *string,
                          const struct cel_value *part, size_t offset)
{
    if (part->size > string->size)
        return NOWHERE;
    size_t last = string->size - part->size;
    for (size_t at = (offset < last ? offset : last) + 1;
         at-- > 0 && cel_spend(run, part->size / 16);)
        if (memcmp(string->text + at, part->text, part->size) == 0)
            return at;
    return NOWHERE;
}

/* The variant says whether it is the last. */
static struct cel_value index_of(const struct cel_call *call)
{
    const struct cel_value *string = &call->arguments[0], *part = &call->arguments[1];
    size_t offset = call->variant ? string->size : 0;
    if (call->count == 3) {
        int64_t index = call->arguments[2].integer;
        if (part->size == 0 || index < 0)
            return part->size == 0 ? cel_int(index) : out_of_range(call->run, index);
        if ((offset = offset_of(call->run, string, index)) >= string->size)
            return cel_int(-1);
    }
    size_t found = call->variant ? find_before(call->run, string, part, offset)
                                 : find_from(string, part, offset);
    return cel_int(found == NOWHERE ? -1 : (int64_t)cel_characters(call->run, string, found));
}

/* The variant says whether it is to upper case. */
static struct cel_value change_case(const struct cel_call *call)
{
    struct cel_value copy = slice(call->run, call->arguments, 0, call->arguments->size);
    for (char *at = (char *)copy.text; at < copy.text + copy.size; at++)
        *at = (char)(call->variant ? toupper : tolower)((unsigned char)*at);
    return copy;
}

/* An optional last argument that limits a count. A negative one is as good as none. */
static uint64_t limit_at(const struct cel_call *call, size_t position)
{
    return position < call->count ? call->arguments[position].natural : UINT64_MAX;
}

static struct cel_value replace(const struct cel_call *call)
{
    const struct cel_value *string = &call->arguments[0], *old = &call->arguments[1];
    struct buffer out = {0};
    size_t done = 0, found = find_from(string, old, 0);
    for (uint64_t left = limit_at(call, 3); left > 0 && found != NOWHERE; left--) {
        cel_append(call->run, &out, string->text + done, found - done);
        cel_append(call->run, &out, call->arguments[2].text, call->arguments[2].size);
        done = found + old->size;
        found = find_from(string, old, old->size > 0 ? done : next_character(string, done));
    }
    cel_append(call->run, &out, string->text + done, string->size - done);
    return cel_finish_text(call->run, CEL_STRING, &out);
}

static struct cel_value split(const struct cel_call *call)
{
    const struct cel_value *string = &call->arguments[0], *separator = &call->arguments[1];
    struct cel_value parts = cel_empty(CEL_LIST);
    uint64_t left = string->size + separator->size > 0 ? limit_at(call, 2) : 0;
    for (size_t start = 0; left-- > 0 && !cel_is_exhausted(call->run);) {
        size_t end = separator->size > 0 ? find_from(string, separator, start)
                                         : next_character(string, start);
        bool is_last = left == 0 || end >= string->size;
        cel_push(call->run, &parts, slice(call->run, string, start, is_last ? string->size : end));
        if (is_last)
            break;
        start = end + separator->size;
    }
    return parts;
}

static struct cel_value substring(const struct cel_call *call)
{
    const struct cel_value *string = call->arguments;
    int64_t first = call->arguments[1].integer, last = call->arguments[call->count - 1].integer;
    if (first > last)
        return cel_error(call->run, "invalid substring range. start: %" PRId64 ", end: %" PRId64,
                         first, last);
    size_t start = offset_of(call->run, string, first);
    size_t end = call->count == 3 ? offset_of(call->run, string, last) : string->size;
    if (start == NOWHERE || end == NOWHERE)
        return out_of_range(call->run, start == NOWHERE ? first : last);
    return slice(call->run, string, start, end);
}

static bool is_space(const char *character, size_t length)
{
    static const char spaces[] =
        " \t\n\v\f\r\xc2\x85\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005"
        "\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000";
    return memmem(spaces, sizeof(spaces) - 1, character, length) != NULL;
}

static struct cel_value trim(const struct cel_call *call)
{
    const struct cel_value *string = call->arguments;
    size_t start = NOWHERE, end = 0;
    for (size_t at = 0, next; at < string->size; at = next) {
        next = next_character(string, at);
        if (is_space(string->text + at, next - at))
            continue;
        start = start == NOWHERE ? at : start;
        end = next;
    }
    return slice(call->run, string, start == NOWHERE ? 0 : start, end);
}

static struct cel_value join(const struct cel_call *call)
{
    struct buffer out = {0};
    for (struct cel_cursor at = {call->arguments}; cel_next(call->run, &at);) {
        if (at.value.kind != CEL_STRING) {
            buffer_free(&out);
            return cel_no_overload();
        }
        if (at.count > 1 && call->count > 1)
            cel_append(call->run, &out, call->arguments[1].text, call->arguments[1].size);
        cel_append(call->run, &out, at.value.text, at.value.size);
    }
    return cel_finish_text(call->run, CEL_STRING, &out);
}

void cel_add_quoted(struct buffer *out, const char *text, size_t length)
{
    static const char special[] = "\"\\\a\b\f\n\r\t\v", escapes[] = "\"\\abfnrtv";
    buffer_add(out, "\"");
    for (const char *at = text; at < text + length; at++) {
        const char *found = memchr(special, *at, sizeof(special) - 1);
        buffer_add(out, found != NULL ? "\\" : "");
        buffer_append(out, found != NULL ? &escapes[found - special] : at, 1);
    }
    buffer_add(out, "\"");
}

static struct cel_value quote(const struct cel_call *call)
{
    struct buffer out = {0};
    cel_add_quoted(&out, call->arguments->text, call->arguments->size);
    return cel_finish_text(call->run, CEL_STRING, &out);
}

/* A bool, or an error if Raceway's engine, which backtracks, gives up where Go's would not. */
static struct cel_value search_from(const struct cel_call *call, struct regex_search *search,
                                    size_t from)
{
    *search = (struct regex_search){call->arguments->text, call->arguments->size, from};
    enum regex_result result = regex_search(call->pattern, search);
    cel_spend(call->run, search->steps);
    if (result == REGEX_TOO_COSTLY)
        return cel_unsupported(call->run, "a regular expression that backtracks this much");
    return cel_bool(result == REGEX_MATCH);
}

static struct cel_value matches(const struct cel_call *call)
{
    return search_from(call, &(struct regex_search){0}, 0);
}

static struct cel_value find(const struct cel_call *call)
{
    struct regex_search search;
    struct cel_value found = search_from(call, &search, 0);
    return found.kind == CEL_ERROR ? found
                                   : slice(call->run, call->arguments, search.start, search.end);
}

static struct cel_value find_all(const struct cel_call *call)
{
    const struct cel_value *string = call->arguments;
    struct cel_value all = cel_empty(CEL_LIST);
    size_t from = 0, last_end = NOWHERE;
    while (all.size < limit_at(call, 2) && from <= string->size && !cel_is_exhausted(call->run)) {
        struct regex_search search;
        struct cel_value found = search_from(call, &search, from);
        if (found.kind == CEL_ERROR || !found.boolean)
            return found.kind == CEL_ERROR ? found : all;
        /* An empty match right after another does not count. */
        if (search.end != last_end)
            cel_push(call->run, &all, slice(call->run, string, search.start, search.end));
        last_end = search.end;
        from = search.end > search.start ? search.end : next_character(string, search.end);
    }
    return all;
}

const struct cel_library cel_strings = {(const struct cel_function[]){
    {"contains", ".string string -> bool", contains, CEL_COST_SEARCH},
    {"startsWith", ".string string -> bool", has_affix, CEL_COST_AFFIX, false},
    {"endsWith", ".string string -> bool", has_affix, CEL_COST_AFFIX, true},
    {"charAt", ".string int -> string", character_at},
    {"indexOf", ".string string -> int", index_of, CEL_COST_SCAN, false},
    {"indexOf", ".string string int -> int", index_of, CEL_COST_SCAN, false},
    {"lastIndexOf", ".string string -> int", index_of, CEL_COST_SCAN, true},
    {"lastIndexOf", ".string string int -> int", index_of, CEL_COST_SCAN, true},
    {"lowerAscii", ".string -> string", change_case, CEL_COST_REWRITE, false},
    {"upperAscii", ".string -> string", change_case, CEL_COST_REWRITE, true},
    {"replace", ".string string string -> string", replace, CEL_COST_REPLACE},
    {"replace", ".string string string int -> string", replace, CEL_COST_REPLACE},
    {"split", ".string string -> list(string)", split, CEL_COST_SPLIT},
    {"split", ".string string int -> list(string)", split, CEL_COST_SPLIT},
    {"substring", ".string int -> string", substring, CEL_COST_REWRITE},
    {"substring", ".string int int -> string", substring, CEL_COST_REWRITE},
    {"trim", ".string -> string", trim, CEL_COST_REWRITE},
    {"join", ".list(string) -> string", join, CEL_COST_JOIN},
    {"join", ".list(string) string -> string", join, CEL_COST_JOIN},
    {"strings.quote", "string -> string", quote, CEL_COST_QUOTE},
    {"matches", "string string -> bool", matches, CEL_COST_REGEX},
    {"matches", ".string string -> bool", matches, CEL_COST_REGEX},
    {"find", ".string string -> string", find, CEL_COST_REGEX},
    {"findAll", ".string string -> list(string)", find_all, CEL_COST_REGEX},
    {"findAll", ".string string int -> list(string)", find_all, CEL_COST_REGEX},
    {0},
}};
