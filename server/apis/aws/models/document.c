#include "apis/aws/models/document.h"

#include <ctype.h>
#include <expat.h>

#include "apis/aws/models/cbor.h"
#include "base/text.h"
#include "base/value.h"
#include "core/http.h"

struct xml_reader {
    XML_Parser parser;
    json_t *open[VALUE_MAX_DEPTH / 2]; /* an element may take an array and an object */
    size_t depth;
    struct buffer text;
    json_t *root;
};

static void on_start(void *context, UNUSED const char *name, UNUSED const char **attributes)
{
    struct xml_reader *reader = context;
    if (reader->depth == COUNT(reader->open))
        XML_StopParser(reader->parser, XML_FALSE);
    else
        reader->open[reader->depth++] = json_object();
    buffer_truncate(&reader->text, 0);
}

static void on_text(void *context, const char *text, int length)
{
    buffer_append(&((struct xml_reader *)context)->text, text, (size_t)length);
}

static void add_child(json_t *parent, const char *name, json_t *child)
{
    json_t *earlier = json_object_get(parent, name);
    if (json_is_array(earlier))
        json_array_append_new(earlier, child);
    else
        json_object_set_new(parent, name, earlier ? json_pack("[Oo]", earlier, child) : child);
}

static void on_end(void *context, const char *name)
{
    struct xml_reader *reader = context;
    json_t *element = reader->open[--reader->depth];
    if (reader->depth == 0) {
        reader->root = element;
        return;
    }
    if (json_object_size(element) == 0) {
        json_decref(element);
        element = json_string(buffer_text(&reader->text));
    }
    add_child(reader->open[reader->depth - 1], name, element);
}

/* AWS sends none. A web page has one, and so has a document that expands without bound. */
static void on_doctype(void *context, UNUSED const char *name, UNUSED const char *system,
                       UNUSED const char *public, UNUSED int has_subset)
{
    XML_StopParser(((struct xml_reader *)context)->parser, XML_FALSE);
}

static json_t *read_xml(const char *text, size_t length)
{
    struct xml_reader reader = {allocated(XML_ParserCreate(NULL))};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    if (XML_Parse(reader.parser, text, (int)length, XML_TRUE) != XML_STATUS_OK) {
        json_decref(reader.root);
        reader.root = NULL;
    }
    while (reader.depth > 0)
        json_decref(reader.open[--reader.depth]);
    XML_ParserFree(reader.parser);
    buffer_free(&reader.text);
    return reader.root;
}

static json_t *read_json(const char *text, size_t length)
{
    json_t *object = json_loadb(text, length, 0, NULL);
    if (!value_is_too_deep(object))
        return object;
    json_decref(object);
    return NULL;
}

json_t *document_read(const struct buffer *body)
{
    const char *text = buffer_text(body);
    while (isspace((unsigned char)*text))
        text++;
    size_t length = body->length - (size_t)(text - buffer_text(body));
    if (length == 0 || length > HTTP_MAX_BODY)
        return NULL;
    if (*text == '<')
        return read_xml(text, length);
    return *text == '{' ? read_json(text, length) : cbor_read_map(text, length);
}

const char *document_find_text(json_t *document, const char *const *keys)
{
    const char *key, *found = NULL;
    for (const char *const *wanted = keys; found == NULL && *wanted != NULL; wanted++)
        found = value_text(document, *wanted);
    json_t *member;
    json_object_foreach (document, key, member)
        found = found != NULL ? found : document_find_text(member, keys);
    ITEM_EACH (item, document)
        found = found != NULL ? found : document_find_text(item, keys);
    return found;
}
