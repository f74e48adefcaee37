#include "base/node_write.h"

#include <ctype.h>
#include <yaml.h>

#include "base/read.h"
#include "base/text.h"

enum { LINE_WIDTH = 100 };

static struct node *from_json(const char *key, json_t *value)
{
    struct node *node = NEW(struct node);
    node->key = key != NULL ? xstrdup(key) : NULL;
    node->type = json_is_object(value)  ? NODE_MAPPING
                 : json_is_array(value) ? NODE_SEQUENCE
                                        : NODE_SCALAR;
    if (node->type == NODE_SCALAR) {
        node->plain = !json_is_string(value);
        node->text = node->plain ? allocated(json_dumps(value, JSON_ENCODE_ANY))
                                 : xstrdup(json_string_value(value));
    }
    size_t index;
    json_t *member;
    json_object_foreach (value, key, member)
        node_append(node, from_json(key, member));
    json_array_foreach (value, index, member)
        node_append(node, from_json(NULL, member));
    return node;
}

static void remove_member(struct node *mapping, const struct node *member)
{
    struct node *child = mapping->first;
    mapping->first = mapping->last = NULL;
    for (struct node *next; child != NULL; child = next) {
        next = child->next;
        if (child == member)
            node_free(child);
        else
            node_append(mapping, child);
    }
}

void node_merge(struct node *mapping, json_t *members)
{
    const char *key;
    json_t *value;
    json_object_foreach (members, key, value) {
        struct node *old = (struct node *)node_get(mapping, key);
        if (old != NULL && old->type == NODE_MAPPING && json_is_object(value)) {
            node_merge(old, value);
        } else if (old != NULL && old->type == NODE_SEQUENCE && json_is_array(value)) {
            for (size_t i = 0; i < json_array_size(value); i++)
                node_append(old, from_json(NULL, json_array_get(value, i)));
        } else {
            remove_member(mapping, old);
            if (!json_is_null(value))
                node_append(mapping, from_json(key, value));
        }
    }
}

/* By any version of YAML, since editors read these files too. */
static bool stays_text_unquoted(const char *text)
{
    char *lower = text_lower(text);
    bool is_word =
        text_is_among(lower, WORDS("true", "false", "null", "yes", "no", "on", "off", "y", "n"));
    free(lower);
    return isalpha((unsigned char)*text) && !is_word;
}

/* The emitter adds quotes of its own accord wherever the syntax needs them. */
static void emit_scalar(yaml_emitter_t *emitter, const char *text, bool plain)
{
    yaml_event_t event;
    text = plain && *text == '\0' ? "null" : text;
    plain |= stays_text_unquoted(text);
    if (yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)text, -1, plain, true,
                                     YAML_ANY_SCALAR_STYLE))
        yaml_emitter_emit(emitter, &event);
}

static bool fits_a_line(const struct node *node)
{
    NODE_EACH (child, node)
        if (child->type != NODE_SCALAR || strchr(child->text, ' ') != NULL)
            return false;
    return node->key != NULL;
}

/* With `only`, a mapping of that one member. */
static void emit(yaml_emitter_t *emitter, const struct node *node, const struct node *only)
{
    if (node->type == NODE_SCALAR) {
        emit_scalar(emitter, node->text, node->plain);
        return;
    }
    yaml_event_t event;
    bool mapping = node->type == NODE_MAPPING, flow = fits_a_line(node);
    if (mapping)
        yaml_mapping_start_event_initialize(
            &event, NULL, NULL, true, flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
    else
        yaml_sequence_start_event_initialize(
            &event, NULL, NULL, true, flow ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    yaml_emitter_emit(emitter, &event);
    for (const struct node *child = only ? only : node->first; child != NULL;
         child = only ? NULL : child->next) {
        if (mapping)
            emit_scalar(emitter, child->key, false);
        emit(emitter, child, NULL);
    }
    (mapping ? yaml_mapping_end_event_initialize : yaml_sequence_end_event_initialize)(&event);
    yaml_emitter_emit(emitter, &event);
}

static int take_output(void *out, unsigned char *data, size_t length)
{
    buffer_append(out, data, length);
    return true;
}

static void write_document(const struct node *node, const struct node *only, struct buffer *out)
{
    yaml_emitter_t emitter;
    yaml_event_t event;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, take_output, out);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, LINE_WIDTH);
    yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
    yaml_emitter_emit(&emitter, &event);
    yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true);
    yaml_emitter_emit(&emitter, &event);
    emit(&emitter, node, only);
    yaml_document_end_event_initialize(&event, true);
    yaml_emitter_emit(&emitter, &event);
    yaml_emitter_delete(&emitter);
}

void node_write(const struct node *node, struct buffer *out)
{
    write_document(node, NULL, out);
}

void node_write_member(const struct node *member, struct buffer *out)
{
    write_document(&(struct node){.type = NODE_MAPPING}, member, out);
}
