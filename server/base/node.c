#include "base/node.h"

#include <ctype.h>
#include <strings.h>
#include <yaml.h>

#include "base/map.h"
#include "base/text.h"
#include "base/value.h"

/* What aliases may add to a document, so that a few lines cannot unfold into gigabytes. */
enum { MAX_ALIASED_BYTES = 16 << 20 };

struct parser {
    yaml_parser_t yaml;
    yaml_event_t event;
    const char *text;
    size_t length;
    struct map anchors; /* to finished copies, owned */
    size_t aliased_bytes;
    struct problem *problem;
};

bool problem_at(struct problem *problem, const struct node *node, const char *format, ...)
{
    if (problem->message != NULL)
        return false;
    va_list arguments;
    va_start(arguments, format);
    problem->message = xvasprintf(format, arguments);
    va_end(arguments);
    problem->line = node != NULL ? node->line : 0;
    return false;
}

void node_free(struct node *node)
{
    if (node == NULL)
        return;
    for (struct node *child = node->first, *next; child != NULL; child = next) {
        next = child->next;
        node_free(child);
    }
    free(node->key);
    free(node->text);
    free(node);
}

static void free_anchor(void *node)
{
    node_free(node);
}

void node_append(struct node *parent, struct node *child)
{
    child->next = NULL;
    *(parent->last != NULL ? &parent->last->next : &parent->first) = child;
    parent->last = child;
}

static struct node *copy(struct parser *parser, const struct node *node, int depth)
{
    struct node *result = NEW(struct node);
    *result = (struct node){.type = node->type, .line = node->line, .plain = node->plain};
    result->key = node->key != NULL ? xstrdup(node->key) : NULL;
    result->text = node->text != NULL ? xstrdup(node->text) : NULL;
    parser->aliased_bytes += sizeof(*result) + (result->key != NULL ? strlen(result->key) : 0) +
                             (result->text != NULL ? strlen(result->text) : 0);
    if (parser->aliased_bytes > MAX_ALIASED_BYTES || depth > VALUE_MAX_DEPTH)
        problem_at(parser->problem, node, "aliases expand to more than %d MiB or %d levels",
                   MAX_ALIASED_BYTES >> 20, VALUE_MAX_DEPTH);
    for (const struct node *child = node->first; child && !parser->problem->message;
         child = child->next)
        node_append(result, copy(parser, child, depth + 1));
    return result;
}

static bool has_no_break_space(const struct parser *parser, int line)
{
    const char *space = memmem(parser->text, parser->length, NO_BREAK_SPACE, 2);
    int at_line = 1;
    for (const char *at = parser->text; space != NULL && at < space; at++)
        at_line += *at == '\n';
    return space != NULL && (at_line == line || at_line == line - 1);
}

/* libyaml names the rule of its grammar that was broken; this names the usual slip. */
static const char *syntax_hint(const struct parser *parser, int line)
{
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->error == YAML_SCANNER_ERROR && *yaml->buffer.pointer == '\t')
        return " (indent with spaces, not tabs)";
    if (has_no_break_space(parser, line))
        return " (replace the no-break space, U+00A0, on this line or the one before)";
    if (strstr(yaml->problem, "cannot start any token") != NULL)
        return *yaml->buffer.pointer == '`' ? " (remove Markdown's ``` lines, or quote the text)"
                                            : " (quote text that starts with a symbol)";
    if (text_is(yaml->context, "while scanning an alias"))
        return " (quote a pattern that starts with *)";
    if (text_is(yaml->context, "while scanning a simple key"))
        return " (a key ends in a colon and a space)";
    if (strstr(yaml->problem, "mapping values are not allowed") != NULL)
        return " (check the indentation, and quote text that holds \": \")";
    if (text_after(yaml->context, "while parsing a block") != NULL)
        return " (check the indentation)";
    return "";
}

static bool explain_syntax(const struct parser *parser)
{
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->error == YAML_READER_ERROR) {
        /* All before the bad byte has been decoded, whatever the encoding. */
        struct node place = {.line = (int)yaml->mark.line + 1};
        for (const yaml_char_t *at = yaml->buffer.pointer; at < yaml->buffer.last; at++)
            place.line += *at == '\n';
        return problem_at(parser->problem, &place, "%s; save the file as UTF-8", yaml->problem);
    }
    /* What was left unfinished is noticed only later. */
    bool unfinished = text_is(yaml->context, "while scanning a simple key") ||
                      text_is(yaml->problem, "found unexpected end of stream");
    struct node place = {.line =
                             (int)(unfinished ? yaml->context_mark : yaml->problem_mark).line + 1};
    return problem_at(parser->problem, &place, "bad YAML: %s%s%s%s", yaml->problem,
                      yaml->context != NULL ? " " : "", yaml->context != NULL ? yaml->context : "",
                      syntax_hint(parser, place.line));
}

static bool advance(struct parser *parser)
{
    yaml_event_delete(&parser->event);
    if (parser->problem->message != NULL)
        return false;
    return yaml_parser_parse(&parser->yaml, &parser->event) || explain_syntax(parser);
}

static struct node *parse_value(struct parser *parser, int depth);

/* Adds the members of `source`, a mapping or a list of them, whose keys are not yet `taken`. */
static void merge(struct parser *parser, struct node *mapping, const struct node *source,
                  struct map *taken)
{
    if (source->type == NODE_SCALAR)
        problem_at(parser->problem, source, "<< needs a mapping to merge");
    NODE_EACH (child, source) {
        if (source->type == NODE_SEQUENCE) {
            merge(parser, mapping, child, taken);
        } else if (map_get(taken, child->key) == NULL) {
            map_slot(taken, child->key)->value = mapping;
            node_append(mapping, copy(parser, child, 0));
        }
    }
}

static void parse_members(struct parser *parser, struct node *mapping, int depth)
{
    struct map taken = {0};
    struct node *merged = NULL;
    while (advance(parser) && parser->event.type != YAML_MAPPING_END_EVENT) {
        struct node *key = parse_value(parser, depth + 1);
        if (key->type != NODE_SCALAR)
            problem_at(parser->problem, key, "a key must be text (quote text that holds { or [)");
        else if (map_get(&taken, key->text) != NULL)
            problem_at(parser->problem, key, "the key \"%s\" appears twice", key->text);
        if (key->type == NODE_SCALAR && advance(parser)) {
            map_slot(&taken, key->text)->value = mapping;
            struct node *value = parse_value(parser, depth + 1);
            value->line = key->line;
            value->key = xstrdup(key->text);
            if (merged == NULL && key->plain && text_is(key->text, "<<"))
                merged = value;
            else
                node_append(mapping, value);
        }
        node_free(key);
    }
    if (merged != NULL)
        merge(parser, mapping, merged, &taken);
    node_free(merged);
    map_clear(&taken, NULL);
}

static struct node *parse_alias(struct parser *parser, struct node *unresolved, int depth)
{
    const char *name = (const char *)parser->event.data.alias.anchor;
    const struct node *target = map_get(&parser->anchors, name);
    if (target == NULL) {
        problem_at(parser->problem, unresolved,
                   "*%s names no anchor (quote a pattern that starts with *)", name);
        return unresolved;
    }
    /* The anchor was fine where it stood, so what is wrong now is to be blamed on the alias. */
    struct node *result = copy(parser, target, depth);
    result->line = unresolved->line;
    if (parser->problem->message != NULL)
        parser->problem->line = result->line;
    node_free(unresolved);
    return result;
}

/* Builds the value that starts at the current event. After a problem the value is incomplete. */
static struct node *parse_value(struct parser *parser, int depth)
{
    const yaml_event_t *event = &parser->event;
    struct node *node = NEW(struct node);
    node->line = (int)event->start_mark.line + 1;
    node->type = event->type == YAML_MAPPING_START_EVENT ? NODE_MAPPING : NODE_SEQUENCE;
    if (event->type == YAML_ALIAS_EVENT)
        return parse_alias(parser, node, depth);
    if (depth > VALUE_MAX_DEPTH)
        problem_at(parser->problem, node, "nested more than %d levels deep", VALUE_MAX_DEPTH);

    /* Every event that can carry an anchor has it as its first field. */
    const char *anchor_name = (const char *)event->data.scalar.anchor;
    char *anchor = anchor_name != NULL ? xstrdup(anchor_name) : NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        node->type = NODE_SCALAR;
        node->text = xstrdup((const char *)event->data.scalar.value);
        node->plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                      !text_is((const char *)event->data.scalar.tag, YAML_STR_TAG);
        if (strlen(node->text) != event->data.scalar.length)
            problem_at(parser->problem, node, "text cannot hold a NUL character");
    } else if (node->type == NODE_MAPPING) {
        parse_members(parser, node, depth);
    } else {
        while (advance(parser) && event->type != YAML_SEQUENCE_END_EVENT)
            node_append(node, parse_value(parser, depth + 1));
    }
    if (anchor != NULL) {
        struct slot *slot = map_slot(&parser->anchors, anchor);
        node_free(slot->value);
        slot->value = copy(parser, node, 0);
        free(anchor);
    }
    return node;
}

static unsigned long hex_at(const char *digits)
{
    return strtoul((char[]){digits[0], digits[1], digits[2], digits[3], '\0'}, NULL, 16);
}

/* The one piece of JSON that libyaml refuses is a character escaped as two surrogates. In a JSON
 * document, this respells each pair as YAML's single escape, on the same line. */
static void join_surrogates(const char *text, size_t length, struct buffer *out)
{
    bool has_escapes = memmem(text, length, "\\u", 2) != NULL;
    json_t *document = has_escapes ? json_loadb(text, length, 0, NULL) : NULL;
    for (size_t i = 0; document != NULL && i < length; i++) {
        unsigned long high = text[i] == '\\' && text[i + 1] == 'u' ? hex_at(text + i + 2) : 0;
        if (high >= 0xd800 && high < 0xdc00) {
            unsigned long low = hex_at(text + i + 8);
            buffer_printf(out, "\\U%08lx", 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00));
            i += strlen("\\ud800\\udc00") - 1;
        } else {
            buffer_append(out, text + i, text[i] == '\\' ? 2 : 1);
            i += text[i] == '\\';
        }
    }
    json_decref(document);
}

static struct node *parse_stream(const char *text, size_t length, struct problem *problem)
{
    struct parser parser = {.text = text, .length = length, .problem = problem};
    yaml_parser_initialize(&parser.yaml);
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, length);
    struct node *root = NEW(struct node);
    *root = (struct node){.type = NODE_SEQUENCE, .line = 1};
    while (advance(&parser) && parser.event.type != YAML_STREAM_END_EVENT) {
        if (parser.event.type != YAML_DOCUMENT_START_EVENT || !advance(&parser))
            continue;
        struct node *document = parse_value(&parser, 0);
        if (node_is_null(document))
            node_free(document);
        else
            node_append(root, document);
    }
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    map_clear(&parser.anchors, free_anchor);
    if (problem->message == NULL)
        return root;
    node_free(root);
    return NULL;
}

struct node *node_parse_all(const char *text, size_t length, struct problem *problem)
{
    struct buffer joined = {0};
    join_surrogates(text, length, &joined);
    struct node *root = joined.length > 0 ? parse_stream(joined.data, joined.length, problem)
                                          : parse_stream(text, length, problem);
    buffer_free(&joined);
    return root;
}

struct node *node_parse(const char *text, size_t length, struct problem *problem)
{
    struct node *all = node_parse_all(text, length, problem);
    if (all == NULL)
        return NULL;
    struct node *only = all->first;
    if (only == NULL) {
        *all = (struct node){.type = NODE_SCALAR, .line = 1, .text = xstrdup(""), .plain = true};
        return all;
    }
    if (only->next == NULL) {
        free(all);
        return only;
    }
    problem_at(problem, only->next, "a second YAML document starts here; only one is read");
    node_free(all);
    return NULL;
}

bool node_is_null(const struct node *node)
{
    if (node == NULL)
        return true;
    const char *text = node->plain ? node->text : NULL;
    return text != NULL && (*text == '\0' || text_is(text, "~") || strcasecmp(text, "null") == 0);
}

static json_t *scalar_to_json(const struct node *node)
{
    const char *text = node->text;
    if (node_is_null(node))
        return json_null();
    if (node->plain && (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0))
        return json_boolean(tolower((unsigned char)*text) == 't');
    /* JSON's grammar for numbers leaves 007 and 1.2.3 as the text that they were meant to be. */
    json_t *number = node->plain && (*text == '-' || isdigit((unsigned char)*text))
                         ? json_loads(text, JSON_DECODE_ANY, NULL)
                         : NULL;
    return number != NULL ? number : json_string(text);
}

json_t *node_to_json(const struct node *node)
{
    if (node == NULL)
        return NULL;
    if (node->type == NODE_SCALAR)
        return scalar_to_json(node);
    json_t *value = node->type == NODE_MAPPING ? json_object() : json_array();
    NODE_EACH (child, node) {
        if (node->type == NODE_MAPPING)
            json_object_set_new(value, child->key, node_to_json(child));
        else
            json_array_append_new(value, node_to_json(child));
    }
    return value;
}
