#include "explore/findings/symptom.h"

#include <ctype.h>

#include "base/read.h"
#include "base/terminal_codes.h"
#include "base/text.h"
#include "base/value.h"

enum {
    MAX_SYMPTOM_LENGTH = 400,
    LINES_WITHOUT_ERROR = 10,
};

/* "ValueError:" does, but the names "fail_open" and "target_failover" do not. */
static bool speaks_of_error(const char *line)
{
    for (const char *const *word = WORDS("error", "errors", "fail", "failed", "failure");
         *word != NULL; word++) {
        for (const char *at = line; (at = strcasestr(at, *word)) != NULL; at++) {
            char next = at[strlen(*word)];
            if (!isalnum((unsigned char)next) && next != '_' && (at == line || at[-1] != '_'))
                return true;
        }
    }
    return false;
}

/* Without the bars and boxes that are drawn before a message. A long one ends after a word. */
static char *plain_line(const char *start, size_t length)
{
    struct buffer line = {0};
    for (const char *at = start; at < start + length; at++)
        if (*at != '\r' && (line.length > 0 || isgraph((unsigned char)*at)))
            buffer_append(&line, isspace((unsigned char)*at) ? " " : at, 1);
    if (line.length > MAX_SYMPTOM_LENGTH) {
        const char *blank = memrchr(line.data, ' ', MAX_SYMPTOM_LENGTH + 1);
        buffer_truncate(&line, blank != NULL ? (size_t)(blank - line.data) : 0);
        buffer_add(&line, " ...");
    }
    return buffer_take(&line);
}

/* The line without the words that differ from run to run: paths, quotations and numbers. */
static char *pattern_of(const char *line)
{
    struct buffer pattern = {0};
    while (*(line += strspn(line, " ")) != '\0') {
        size_t length = strcspn(line, " ");
        if (strcspn(line, "0123456789/\"'") < length)
            buffer_add(&pattern, "*");
        else
            buffer_append(&pattern, line, length);
        buffer_add(&pattern, " ");
        line += length;
    }
    return buffer_take(&pattern);
}

/* A new object of the lines by their patterns, in order, with the first line of each pattern. */
static json_t *lines_of(const char *output)
{
    json_t *lines = json_object();
    char *stripped = terminal_codes_strip(output);
    const char *text = stripped;
    while (*(text += strspn(text, "\n")) != '\0') {
        size_t length = strcspn(text, "\n");
        /* A line that ends in a colon leaves the cause to the next. */
        if (text[length - 1] == ':' && text[length] == '\n')
            length += 1 + strcspn(text + length + 1, "\n");
        char *line = plain_line(text, length), *pattern = pattern_of(line);
        if (*pattern != '\0' && json_object_get(lines, pattern) == NULL)
            json_object_set_new_nocheck(lines, pattern, json_string_nocheck(line));
        free(pattern);
        free(line);
        text += length;
    }
    free(stripped);
    return lines;
}

char *symptom_find(const char *output, const char *clean_output)
{
    json_t *lines = lines_of(output), *usual = lines_of(clean_output), *line;
    const char *pattern, *found = "";
    json_object_foreach (lines, pattern, line) {
        if (json_object_get(usual, pattern) != NULL)
            continue;
        found = json_string_value(line);
        if (speaks_of_error(found))
            break;
    }
    char *symptom = xstrdup(found);
    json_decref(lines);
    json_decref(usual);
    return symptom;
}

char *symptom_whole_error(const char *output)
{
    char *stripped = terminal_codes_strip(output), *rest = stripped;
    json_t *lines = json_array();
    bool found = false;
    for (char *line; rest != NULL && *rest != '\0' && (line = strsep(&rest, "\n")) != NULL;) {
        if (!found && speaks_of_error(line)) {
            json_array_clear(lines);
            found = true;
        }
        if (!found && json_array_size(lines) == LINES_WITHOUT_ERROR)
            json_array_remove(lines, 0);
        for (char *at = line; (at = strpbrk(at, "\t\r")) != NULL;)
            *at = ' ';
        json_array_append_new(lines, value_from_bytes(line));
    }
    struct buffer error = {0};
    ITEM_EACH (line, lines)
        buffer_printf(&error, "%s\n", json_string_value(line));
    json_decref(lines);
    free(stripped);
    return buffer_take(&error);
}
