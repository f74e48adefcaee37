#include "base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <ctype.h>
#include <pcre2.h>

#include "base/text.h"

enum {
    /* A search may take this many steps, and some more for each byte of the text. */
    BASE_STEPS = 2 * 1000 * 1000,
    STEPS_PER_BYTE = 32,
    MAX_HEAP_KIB = 64 << 10,
    MAX_GO_REPEAT = 1000,
    WORKSPACE_INTS = 4000,
};

struct regex {
    pcre2_code *code;
    pcre2_match_context *context;
};

struct meter {
    size_t steps, limit, position;
};

/* The length of the escape, or of the one byte, that `at` starts with. */
static size_t token_length(const char *at)
{
    if (at[0] != '\\' || at[1] == '\0')
        return 1;
    const char *end = NULL;
    if (at[1] == 'Q')
        return (end = strstr(at, "\\E")) != NULL ? (size_t)(end - at) + 2 : strlen(at);
    if (strchr("pPx", at[1]) != NULL && at[2] == '{')
        end = strchr(at, '}');
    return end != NULL ? (size_t)(end - at) + 1 : 2;
}

/* Go and ECMAScript read the dash in [\w-.] as itself, where PCRE2 wants it escaped. */
static char *escape_dashes(const char *pattern)
{
    struct buffer out = {0};
    for (const char *at = pattern; *at != '\0';) {
        size_t length = token_length(at);
        bool is_class = length > 1 && strchr("dDsSwWpP", at[1]) != NULL;
        buffer_append(&out, at, length);
        at += length;
        buffer_add(&out, is_class && *at == '-' ? "\\" : "");
    }
    return buffer_take(&out);
}

/* The length of the repetition that `at` starts with, or 0. Sets `*count` to its larger bound. */
static size_t repeat_length(const char *at, unsigned long *count)
{
    *count = 0;
    if (*at != '{' || !isdigit((unsigned char)at[1]))
        return strchr("*+?", *at) != NULL;
    char *end;
    *count = strtoul(at + 1, &end, 10);
    if (*end == ',' && isdigit((unsigned char)*++end))
        *count = strtoul(end, &end, 10);
    return *end == '}' ? (size_t)(end - at) + 1 : 0;
}

/* Why Go refuses what `at` starts with, or NULL. Sets `*length` to that of the construct. */
static const char *go_objection(const char *at, bool in_set, size_t *length)
{
    unsigned long count;
    *length = token_length(at);
    if (*at == '\\') {
        bool is_octal = at[1] == '0' || (isdigit((unsigned char)at[1]) && at[2] >= '0' &&
                                         at[2] <= '7' && at[1] <= '7');
        bool is_known = !isalnum((unsigned char)at[1]) || is_octal ||
                        strchr(in_set ? "afnrtvxdDsSwWpP" : "afnrtvxdDsSwWpPAbBzQ", at[1]) != NULL;
        return is_known ? NULL : "invalid escape sequence";
    }
    if (in_set)
        return NULL;
    if (text_after(at, "(?<=") != NULL || text_after(at, "(?<!") != NULL) {
        *length = strlen(at);
        return "invalid named capture";
    }
    if (text_after(at, "(?") != NULL) {
        *length = 2 + (at[2] != '\0');
        return strchr("imsU-:P<", at[2]) == NULL ? "invalid or unsupported Perl syntax" : NULL;
    }
    size_t repeat = repeat_length(at, &count);
    if (repeat == 0)
        return NULL;
    *length = repeat + (at[repeat] == '+');
    return count > MAX_GO_REPEAT ? "invalid repeat count"
           : at[repeat] == '+'   ? "invalid nested repetition operator"
                                 : NULL;
}

/* Looks for what PCRE2 has and Go lacks. */
static bool is_go_syntax(const char *pattern, struct buffer *error)
{
    const char *set = NULL; /* the first member of the set that is open */
    size_t length;
    for (const char *at = pattern; *at != '\0'; at += length) {
        const char *objection = go_objection(at, set != NULL, &length);
        if (objection != NULL) {
            buffer_printf(error, "error parsing regexp: %s: `%.*s`", objection, (int)length, at);
            return false;
        }
        if (set == NULL && *at == '[')
            set = at + 1 + (at[1] == '^');
        else if (set != NULL && *at == ']' && at > set && !(at[-1] == ':' && at[1] == ']'))
            set = NULL;
    }
    return true;
}

static void explain(struct buffer *error, int code, const char *pattern, enum regex_syntax syntax)
{
    char own[128];
    pcre2_get_error_message(code, (PCRE2_UCHAR *)own, sizeof(own));
    if (syntax != REGEX_GO)
        buffer_add(error, own);
    else if (code == PCRE2_ERROR_MISSING_SQUARE_BRACKET)
        buffer_printf(error, "error parsing regexp: missing closing ]: `%s`",
                      strrchr(pattern, '['));
    else
        buffer_printf(error, "error parsing regexp: %s: `%s`",
                      code == PCRE2_ERROR_MISSING_CLOSING_PARENTHESIS     ? "missing closing )"
                      : code == PCRE2_ERROR_UNMATCHED_CLOSING_PARENTHESIS ? "unexpected )"
                                                                          : own,
                      pattern);
}

static pcre2_code *compile(const char *pattern, enum regex_syntax syntax, struct buffer *error)
{
    if (syntax == REGEX_GO && !is_go_syntax(pattern, error))
        return NULL;
    uint32_t options = PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_BACKSLASH_C |
                       PCRE2_AUTO_CALLOUT | (syntax == REGEX_GO ? PCRE2_DUPNAMES : PCRE2_ALT_BSUX);
    char *escaped = escape_dashes(pattern);
    int problem;
    size_t offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)escaped, PCRE2_ZERO_TERMINATED, options, &problem, &offset, NULL);
    free(escaped);
    if (code == NULL)
        explain(error, problem, pattern, syntax);
    return code;
}

struct regex *regex_compile(const char *pattern, enum regex_syntax syntax, struct buffer *error)
{
    struct buffer unwanted = {0};
    pcre2_code *code = compile(pattern, syntax, error != NULL ? error : &unwanted);
    buffer_free(&unwanted);
    if (code == NULL)
        return NULL;
    struct regex *regex = NEW(struct regex);
    *regex = (struct regex){code, allocated(pcre2_match_context_create(NULL))};
    pcre2_set_heap_limit(regex->context, MAX_HEAP_KIB);
    return regex;
}

void regex_free(struct regex *regex)
{
    if (regex == NULL)
        return;
    pcre2_code_free(regex->code);
    pcre2_match_context_free(regex->context);
    free(regex);
}

/* PCRE2's own limit starts anew at each position, and does not count the bytes that a repeat runs
 * over, so it lets a search be quadratic. */
static int count_step(pcre2_callout_block *block, void *context)
{
    struct meter *meter = context;
    size_t position = block->current_position;
    meter->steps += 1 + (position > meter->position ? (position - meter->position) / 8 : 0);
    meter->position = position;
    return meter->steps > meter->limit ? PCRE2_ERROR_MATCHLIMIT : 0;
}

/* Tries all ways at once, as Go does, so nested repeats are no trouble. If several matches start
 * at the same place, it cannot tell which one backtracking prefers, and gives up too. */
static int search_without_backtracking(struct regex *regex, const struct regex_search *search,
                                       pcre2_match_data *match)
{
    int workspace[WORKSPACE_INTS];
    int found =
        pcre2_dfa_match(regex->code, (PCRE2_SPTR)search->text, search->length, search->from,
                        PCRE2_NO_UTF_CHECK, match, regex->context, workspace, WORKSPACE_INTS);
    return found == 1 || found == PCRE2_ERROR_NOMATCH ? found : PCRE2_ERROR_MATCHLIMIT;
}

enum regex_result regex_search(struct regex *regex, struct regex_search *search)
{
    struct meter meter = {0, BASE_STEPS + STEPS_PER_BYTE * search->length, search->from};
    pcre2_match_data *match = allocated(pcre2_match_data_create(1, NULL));
    pcre2_set_callout(regex->context, count_step, &meter);
    int outcome = pcre2_match(regex->code, (PCRE2_SPTR)search->text, search->length, search->from,
                              search->from > 0 ? PCRE2_NO_UTF_CHECK : 0, match, regex->context);
    if (outcome == PCRE2_ERROR_MATCHLIMIT) {
        meter.limit *= 2;
        outcome = search_without_backtracking(regex, search, match);
    }
    if (outcome >= 0) {
        search->start = pcre2_get_ovector_pointer(match)[0];
        search->end = pcre2_get_ovector_pointer(match)[1];
    }
    search->steps += meter.steps;
    pcre2_match_data_free(match);
    if (outcome == PCRE2_ERROR_MATCHLIMIT || outcome == PCRE2_ERROR_HEAPLIMIT ||
        outcome == PCRE2_ERROR_DEPTHLIMIT || outcome == PCRE2_ERROR_NOMEMORY)
        return REGEX_TOO_COSTLY;
    return outcome >= 0 ? REGEX_MATCH : REGEX_NO_MATCH;
}

bool regex_matches_fixed(struct regex **cache, const char *pattern, const char *text)
{
    if (*cache == NULL)
        *cache = allocated(regex_compile(pattern, REGEX_GO, NULL));
    return regex_search(*cache, &(struct regex_search){text, strlen(text)}) == REGEX_MATCH;
}
