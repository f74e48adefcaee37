#include "explore/symptom.h"

#include <ctype.h>

#include "base/text.h"
#include "base/value.h"

enum { MAX_SYMPTOM_LENGTH = 300 };

#define BLANKS " \t\r"

/* Without colours, and without the bars and boxes that are drawn before a message. */
static char *plain_line(const char *start, size_t length)
{
    struct buffer line = {0};
    for (const char *at = start; at < start + length; at++) {
        if (at[0] == '\x1b' && at[1] == '[')
            at += 2 + strspn(at + 2, "0123456789;?");
        else if (*at != '\r' && (line.length > 0 || isgraph((unsigned char)*at)))
            buffer_append(&line, isspace((unsigned char)*at) ? " " : at, 1);
    }
    buffer_truncate(&line, text_length_within(buffer_text(&line), MAX_SYMPTOM_LENGTH));
    return buffer_take(&line);
}

/* As "NetworkPolicy" does that of "k8s.networkpolicies.get". */
static bool names_resource(const char *word, size_t length, const char *operation)
{
    const char *resource = strchr(operation, '.');
    return resource != NULL && strchr(resource + 1, '.') != NULL && length > 2 &&
           strncasecmp(resource + 1, word, length - 1) == 0;
}

char *symptom_blur(const char *line, const char *operation)
{
    struct buffer blurred = {0};
    while (*(line += strspn(line, BLANKS)) != '\0') {
        size_t length = strcspn(line, BLANKS);
        if (strcspn(line, "0123456789/\"'") < length || names_resource(line, length, operation))
            buffer_add(&blurred, "*");
        else
            buffer_append(&blurred, line, length);
        buffer_add(&blurred, " ");
        line += length;
    }
    return buffer_take(&blurred);
}

/* A new object of the lines by their blurred forms, in order, the first of each form. */
static json_t *lines_of(const char *text)
{
    json_t *lines = json_object();
    while (*(text += strspn(text, "\n")) != '\0') {
        size_t length = strcspn(text, "\n");
        /* A line that ends in a colon leaves the cause to the next. */
        if (text[length - 1] == ':' && text[length] == '\n')
            length += 1 + strcspn(text + length + 1, "\n");
        char *line = plain_line(text, length), *form = symptom_blur(line, "");
        if (*form != '\0' && json_object_get(lines, form) == NULL)
            json_object_set_new_nocheck(lines, form, json_string_nocheck(line));
        free(form);
        free(line);
        text += length;
    }
    return lines;
}

char *symptom_find(const char *output, const char *clean_output)
{
    json_t *lines = lines_of(output), *usual = lines_of(clean_output), *line;
    const char *form, *found = "";
    json_object_foreach (lines, form, line) {
        if (json_object_get(usual, form) != NULL)
            continue;
        found = json_string_value(line);
        if (strcasestr(found, "error") != NULL || strcasestr(found, "fail") != NULL)
            break;
    }
    char *symptom = xstrdup(found);
    json_decref(lines);
    json_decref(usual);
    return symptom;
}
