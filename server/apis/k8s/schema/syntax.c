#include "apis/k8s/schema/syntax.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

#include "apis/k8s/schema/failure.h"
#include "apis/k8s/schema/go.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

enum { MAX_PATH_LENGTH = 1024 };

/* A second pass over text that Jansson has refused. It words the error as Go does, and finds the
 * paths of repeated keys and the integers that need more than 64 bits. */
struct scanner {
    const char *at, *end;
    struct buffer path;
    struct buffer widened; /* the text up to `copied`, with huge integers written as reals */
    const char *copied;
    json_t **remarks;
    struct buffer *error;
};

static bool refuse_depth(struct buffer *error)
{
    buffer_printf(error, "exceeded max depth of %d", VALUE_MAX_DEPTH);
    return false;
}

static bool unexpected(struct scanner *scan, const char *where)
{
    if (scan->at == scan->end) {
        buffer_add(scan->error, "unexpected end of JSON input");
        return false;
    }
    static const char escaped[] = "'\\\n\r\t", escapes[] = "'\\nrt";
    unsigned char found = *scan->at;
    const char *escape = found != '\0' ? strchr(escaped, found) : NULL;
    buffer_add(scan->error, "invalid character '");
    if (escape != NULL)
        buffer_printf(scan->error, "\\%c", escapes[escape - escaped]);
    else
        buffer_printf(scan->error, isprint(found) ? "%c" : "\\x%02x", found);
    buffer_printf(scan->error, "' %s", where);
    return false;
}

/* Passes over the next character if it is one of these. */
static bool take(struct scanner *scan, const char *characters)
{
    bool found = *scan->at != '\0' && strchr(characters, *scan->at) != NULL;
    scan->at += found;
    return found;
}

static bool take_all(struct scanner *scan, const char *characters)
{
    size_t count = strspn(scan->at, characters);
    scan->at += count;
    return count > 0;
}

static bool take_token(struct scanner *scan, const char *characters)
{
    take_all(scan, " \t\r\n");
    return take(scan, characters);
}

static bool scan_string(struct scanner *scan)
{
    while (!take(scan, "\"")) {
        if ((unsigned char)*scan->at < ' ')
            return unexpected(scan, "in string literal");
        if (*scan->at++ != '\\' || take(scan, "\"\\/bfnrt"))
            continue;
        if (!take(scan, "u"))
            return unexpected(scan, "in string escape code");
        for (int i = 0; i < 4; i++)
            if (!take(scan, "0123456789abcdefABCDEF"))
                return unexpected(scan, "in \\u hexadecimal character escape");
    }
    return true;
}

static void widen_if_huge(struct scanner *scan, const char *integer)
{
    errno = 0;
    if (strtoll(integer, NULL, 10) == 0 || errno != ERANGE ||
        take(&(struct scanner){scan->at}, ".eE"))
        return;
    buffer_append(&scan->widened, scan->copied, (size_t)(scan->at - scan->copied));
    buffer_add(&scan->widened, ".0");
    scan->copied = scan->at;
}

static bool scan_number(struct scanner *scan)
{
    static const char digits[] = "0123456789";
    const char *start = scan->at;
    bool negative = take(scan, "-");
    if (!take(scan, "0") && !take_all(scan, digits))
        return unexpected(scan, negative ? "in numeric literal" : "looking for beginning of value");
    widen_if_huge(scan, start);
    if (take(scan, ".") && !take_all(scan, digits))
        return unexpected(scan, "after decimal point in numeric literal");
    if (!take(scan, "eE"))
        return true;
    take(scan, "+-");
    return take_all(scan, digits) || unexpected(scan, "in exponent of numeric literal");
}

static bool scan_word(struct scanner *scan, const char *word)
{
    const char *wanted = word + 1;
    for (; *wanted != '\0' && *scan->at == *wanted; wanted++)
        scan->at++;
    if (*wanted == '\0')
        return true;
    char *where = xasprintf("in literal %s (expecting '%c')", word, *wanted);
    unexpected(scan, where);
    free(where);
    return false;
}

static bool scan_value(struct scanner *scan, int depth);

static bool scan_member(struct scanner *scan, json_t *seen, int depth)
{
    if (!take_token(scan, "\""))
        return unexpected(scan, "looking for beginning of object key string");
    const char *key = scan->at;
    if (!scan_string(scan))
        return false;
    size_t length = scan->at - 1 - key, outer = scan->path.length;
    buffer_add(&scan->path, outer > 0 ? "." : "");
    buffer_append(&scan->path, key, length);
    if (json_object_getn(seen, key, length) != NULL && scan->path.length <= MAX_PATH_LENGTH)
        remark_on_field(scan->remarks, "duplicate", scan->path.data);
    json_object_setn_new_nocheck(seen, key, length, json_true());
    bool sound =
        take_token(scan, ":") ? scan_value(scan, depth + 1) : unexpected(scan, "after object key");
    buffer_truncate(&scan->path, outer);
    return sound;
}

static bool scan_object(struct scanner *scan, int depth)
{
    json_t *seen = json_object();
    bool sound = scan_member(scan, seen, depth);
    while (sound && take_token(scan, ","))
        sound = scan_member(scan, seen, depth);
    json_decref(seen);
    return sound && (take_token(scan, "}") || unexpected(scan, "after object key:value pair"));
}

static bool scan_array(struct scanner *scan, int depth)
{
    size_t outer = scan->path.length, index = 0;
    do {
        buffer_printf(&scan->path, "[%zu]", index++);
        if (!scan_value(scan, depth + 1))
            return false;
        buffer_truncate(&scan->path, outer);
    } while (take_token(scan, ","));
    return take_token(scan, "]") || unexpected(scan, "after array element");
}

static bool scan_value(struct scanner *scan, int depth)
{
    if (depth > VALUE_MAX_DEPTH)
        return refuse_depth(scan->error);
    if (take_token(scan, "{"))
        return take_token(scan, "}") || scan_object(scan, depth);
    if (take(scan, "["))
        return take_token(scan, "]") || scan_array(scan, depth);
    if (take(scan, "\""))
        return scan_string(scan);
    if (take(scan, "t"))
        return scan_word(scan, "true");
    if (take(scan, "f"))
        return scan_word(scan, "false");
    return take(scan, "n") ? scan_word(scan, "null") : scan_number(scan);
}

/* Sets `*widened` to text that Jansson can read, if the text is sound. The caller frees it. */
static bool scan_text(const struct buffer *text, struct buffer *widened, json_t **remarks,
                      struct buffer *error)
{
    const char *start = buffer_text(text);
    struct scanner scan = {start, start + text->length, .copied = start, .remarks = remarks,
                           .error = error};
    bool sound = scan_value(&scan, 0);
    buffer_free(&scan.path);
    take_all(&scan, " \t\r\n");
    buffer_append(&scan.widened, scan.copied, (size_t)(scan.end - scan.copied));
    *widened = scan.widened;
    return sound && (scan.at == scan.end || unexpected(&scan, "after top-level value"));
}

json_t *syntax_parse_json(const struct buffer *text, json_t **remarks, struct buffer *error)
{
    const size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL;
    json_t *value =
        json_loadb(buffer_text(text), text->length, flags | JSON_REJECT_DUPLICATES, NULL);
    if (value != NULL && !value_is_too_deep(value))
        return value;
    json_decref(value);
    struct buffer widened;
    json_error_t cause;
    bool sound = scan_text(text, &widened, remarks, error);
    value = sound ? json_loadb(widened.data, widened.length, flags, &cause) : NULL;
    buffer_free(&widened);
    if (sound && value == NULL) {
        /* What follows "near" may be half a character. */
        const char *near = strstr(cause.text, " near ");
        buffer_append(error, cause.text,
                      near != NULL ? (size_t)(near - cause.text) : strlen(cause.text));
        buffer_printf(error, " at offset %d", cause.position);
    }
    return value;
}

/* YAML 1.1 has 0440, 0x10 and 1_000. NULL if the text is no number. */
static json_t *yaml_number(const char *text)
{
    if (text[strspn(text, "+-._0123456789abcdefABCDEFoOxX")] != '\0' ||
        strchr("+-.0123456789", *text) == NULL)
        return NULL;
    char *plain = xstrdup(text), *end = plain;
    for (; *text != '\0'; text++)
        if (*text != '_')
            *end++ = *text;
    *end = '\0';
    char *digits = plain + (*plain == '+' || *plain == '-'), *rest;
    int base = text_after(digits, "0b") != NULL ? 2 : text_after(digits, "0o") != NULL ? 8 : 0;
    if (base != 0)
        digits[1] = '0';
    errno = 0;
    json_int_t integer = strtoll(plain, &rest, base);
    json_t *number = rest == end && errno == 0 ? json_integer(integer) : NULL;
    if (number == NULL && strpbrk(plain, "xX") == NULL) {
        double real = strtod(plain, &rest);
        number = rest == end ? go_number(real) : NULL;
    }
    free(plain);
    return number;
}

/* A plain scalar has the type that YAML 1.1 gives it, as on the real server. */
static json_t *yaml_scalar(const struct node *node)
{
    const char *text = node->text;
    if (!node->plain)
        return json_string(text);
    if (text_is_among(text, WORDS("", "~", "null", "Null", "NULL")))
        return json_null();
    if (text_is_among(
            text, WORDS("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE")))
        return json_true();
    if (text_is_among(text, WORDS("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False",
                                  "FALSE")))
        return json_false();
    json_t *number = yaml_number(text);
    return number != NULL ? number : json_string(text);
}

json_t *syntax_from_yaml(const struct node *node)
{
    if (node->type == NODE_SCALAR)
        return yaml_scalar(node);
    json_t *value = node->type == NODE_MAPPING ? json_object() : json_array();
    NODE_EACH (child, node) {
        if (node->type == NODE_MAPPING)
            json_object_set_new(value, child->key, syntax_from_yaml(child));
        else
            json_array_append_new(value, syntax_from_yaml(child));
    }
    return value;
}

json_t *syntax_parse_yaml(const struct buffer *text, json_t **remarks, struct buffer *error)
{
    size_t before = error->length;
    json_t *value = *buffer_text(text) == '{' ? syntax_parse_json(text, remarks, error) : NULL;
    if (value != NULL)
        return value;
    buffer_truncate(error, before);
    struct problem problem = {0};
    struct node *root = node_parse(buffer_text(text), text->length, &problem);
    if (root == NULL)
        buffer_printf(error, "yaml: line %d: %s", problem.line, problem.message);
    value = root != NULL ? syntax_from_yaml(root) : NULL;
    node_free(root);
    free(problem.message);
    return value;
}

bool media_type_is(const char *header, const char *type)
{
    size_t length = strlen(type);
    return header != NULL && strncasecmp(header, type, length) == 0 &&
           strchr("; \t", header[length]) != NULL;
}
