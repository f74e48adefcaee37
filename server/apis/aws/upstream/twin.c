#include "apis/aws/upstream/twin.h"

#include <ctype.h>

#include "apis/aws/upstream/members.h"

enum {
    MAX_WRITTEN = 32 << 20, /* past this, no name is known to be new */
    MAX_LOGGED_ANSWER = 1 << 20,
    CHANGED_CHARACTERS = 3,
    MAX_SHIFT = 5, /* one less than the smallest class of characters */
};

static bool was_written(const struct proxy *proxy, const char *text)
{
    return proxy->has_written_too_much ||
           memmem(buffer_text(&proxy->written), proxy->written.length, text, strlen(text)) != NULL;
}

/* The result is as valid a name or id as the original was. */
static char shift_character(char character, int shift)
{
    for (const char *range = "09afgzAFGZ"; *range != '\0'; range += 2)
        if (character >= range[0] && character <= range[1])
            return (char)(range[0] + (character - range[0] + shift) % (range[1] - range[0] + 1));
    return character;
}

/* For the caller to free; NULL if the name is too short, or all of its twins have been used. */
static char *make_twin(const struct proxy *proxy, const char *name)
{
    for (int shift = MAX_SHIFT; shift > 0; shift--) {
        char *twin = xstrdup(name);
        int changed = 0;
        for (size_t i = strlen(twin); i-- > 0 && changed < CHANGED_CHARACTERS;) {
            twin[i] = shift_character(name[i], shift);
            changed += twin[i] != name[i];
        }
        if (changed == CHANGED_CHARACTERS && !was_written(proxy, twin))
            return twin;
        free(twin);
    }
    return NULL;
}

static char *entry_name(const struct alias *alias)
{
    return xasprintf("%s %s", alias->collection->kind, alias->name);
}

void twin_register(const struct call *call, struct alias *alias)
{
    struct proxy *proxy = proxy_of(call);
    /* Services make things of this name by themselves, such as a key's policy. */
    bool may_be_implicit = strcasecmp(alias->text, "default") == 0;
    alias->is_new = call->may_lag && proxy_detail(call)->alone && !may_be_implicit &&
                    !was_written(proxy, alias->text);
    if (!alias->is_new)
        return;
    char *name = entry_name(alias);
    store_put(proxy->new_objects, name, json_integer((json_int_t)alias->born));
    free(name);
}

static void log_text(struct call *call, const struct member_text *text, UNUSED void *context)
{
    buffer_append(&proxy_of(call)->written, text->value, strlen(text->value) + 1);
}

void twin_log_write(struct call *call)
{
    struct proxy *proxy = proxy_of(call);
    const struct buffer *answer = &call->response.body;
    if (proxy->has_written_too_much)
        return;
    members_each(call, log_text, NULL);
    if (answer->length <= MAX_LOGGED_ANSWER)
        buffer_append(&proxy->written, buffer_text(answer), answer->length + 1);
    proxy->has_written_too_much = proxy->written.length > MAX_WRITTEN;
    if (proxy->has_written_too_much)
        buffer_free(&proxy->written);
}

/* An upstream is likely to accept a create or a delete that names what does not exist, and any
 * write that only quotes the name. */
static bool would_be_refused(const struct call *call, const struct member_text *text,
                             const struct alias *alias)
{
    const struct proxy_call *detail = proxy_detail(call);
    return text->form != MEMBER_PLAIN && !text_is(detail->request.action, alias->creator) &&
           (*detail->verb == '\0' || text_is(detail->verb, "Put"));
}

/* An answer that had a later object of that kind, but not this one, was never true. */
static bool names_later_sibling(const struct call *call, const struct alias *alias)
{
    for (size_t i = 0; i < call->object_count; i++) {
        const struct object *object = &call->objects[i];
        const struct record *record = store_get(object->collection, object->name);
        if (object->collection == alias->collection && record != NULL && record->born > alias->born)
            return true;
    }
    return false;
}

static void note_mention(struct call *call, const struct member_text *text, UNUSED void *context)
{
    struct proxy_call *detail = proxy_detail(call);
    const struct alias *alias = alias_find(call, text->stem, text->value);
    if (alias == NULL || !alias->is_new || !alias_is_current(alias) ||
        (call->effect == EFFECT_READ ? names_later_sibling(call, alias)
                                     : !would_be_refused(call, text, alias)))
        return;
    for (size_t i = 0; i < detail->mention_count; i++)
        if (detail->mentions[i] == alias)
            return;
    if (detail->mention_count < COUNT(detail->mentions))
        detail->mentions[detail->mention_count++] = alias;
}

void twin_find_mentions(struct call *call)
{
    if (proxy_of(call)->new_objects->stale_windows > 0)
        members_each(call, note_mention, NULL);
}

static bool continues_name(int character)
{
    return isalnum(character) || character == '-' || character == '_';
}

static bool stands_alone(const char *start, const char *at, size_t length)
{
    bool follows_escape = at - start >= 3 && at[-3] == '%';
    bool joins_left = at > start && !follows_escape && continues_name((unsigned char)at[-1]) &&
                      continues_name((unsigned char)*at);
    return !joins_left && !(continues_name((unsigned char)at[length]) &&
                            continues_name((unsigned char)at[length - 1]));
}

static void swap_spelling(char *text, size_t length, const char *from, const char *to)
{
    size_t size = strlen(from);
    for (char *at = text; (at = memmem(at, length - (size_t)(at - text), from, size)) != NULL; at++)
        if (stands_alone(text, at, size))
            memcpy(at, to, size);
}

/* In a URL, slashes may be escaped or not. */
static char *url_spelling(const char *name, bool keeps_slashes)
{
    struct buffer spelling = {0};
    for (; *name != '\0'; name++)
        if (*name == '/' && keeps_slashes)
            buffer_add(&spelling, "/");
        else
            url_encode(&spelling, (char[]){*name, '\0'});
    return buffer_take(&spelling);
}

/* A name and its twin have the same length, so this works in place. A NUL follows `text`. */
static void swap_name(char *text, size_t length, const char *from, const char *to)
{
    if (length == 0)
        return;
    swap_spelling(text, length, from, to);
    for (int keeps_slashes = 0; keeps_slashes <= 1; keeps_slashes++) {
        char *url_from = url_spelling(from, keeps_slashes),
             *url_to = url_spelling(to, keeps_slashes);
        swap_spelling(text, length, url_from, url_to);
        free(url_from);
        free(url_to);
    }
}

static void build_request(const struct call *call, const char *name, struct http_request *request)
{
    const struct proxy_call *detail = proxy_detail(call);
    http_copy_request(request, &call->request);
    size_t query_start = *request->query ? (size_t)(request->query - request->path) : 0;
    swap_name(request->path, strlen(request->path), name, detail->twin);
    swap_name(request->path + query_start, strlen(request->query), name, detail->twin);
    if (detail->request.body_is_params)
        swap_name(request->body.data, request->body.length, name, detail->twin);
    const char *host = http_header(request, "Host");
    if (detail->request.protocol == PROTOCOL_S3 && host != NULL)
        swap_name(request->headers.data + (host - request->headers.data), strlen(host), name,
                  detail->twin);
}

/* The name may also be a word of the protocol, as that of a bucket called "policy" is. */
static bool means_the_same(const struct call *call, const struct http_request *request)
{
    const struct aws_request *original = &proxy_detail(call)->request;
    struct scope scope;
    struct aws_request twin;
    scope_read(request, &scope);
    aws_request_identify(&twin, request, &scope);
    bool same =
        text_is(twin.action, original->action) && !json_equal(twin.params, original->params);
    const char *key;
    json_t *member;
    json_object_foreach (original->params, key, member)
        same &= json_object_get(twin.params, key) != NULL;
    aws_request_free(&twin);
    return same;
}

/* A write that is about another object only refers to this one. */
static struct view view_of(struct call *call, const struct alias *alias)
{
    bool is_subject = call->objects[0].collection == alias->collection &&
                      text_is(call->objects[0].name, alias->name);
    return call->effect == EFFECT_READ || is_subject ? call->view
                                                     : call_view_as(call, OBSERVER_REFERENCES);
}

static const struct alias *current_mention(const struct proxy_call *detail)
{
    return detail->mentions[detail->next_mention - 1];
}

bool twin_is_due(struct call *call)
{
    const struct alias *alias = current_mention(proxy_detail(call));
    struct view view = view_of(call, alias);
    char *name = entry_name(alias);
    bool hidden = view_get(&view, proxy_of(call)->new_objects, name) == NULL;
    free(name);
    return hidden;
}

bool twin_next_request(struct call *call, struct http_request *request)
{
    struct proxy_call *detail = proxy_detail(call);
    while (detail->next_mention < detail->mention_count) {
        const struct alias *alias = detail->mentions[detail->next_mention++];
        free(detail->twin);
        detail->twin = make_twin(proxy_of(call), alias->text);
        if (detail->twin == NULL)
            continue;
        build_request(call, alias->text, request);
        if (means_the_same(call, request)) {
            detail->had_twin = true;
            struct view view = view_of(call, alias);
            char *name = entry_name(alias);
            bool may_be_hidden = view_may_be_stale(&view, proxy_of(call)->new_objects, name);
            free(name);
            if (may_be_hidden)
                return true;
            /* So that `explore` learns who could have been misled. */
            twin_is_due(call);
        }
        http_request_free(request);
        *request = (struct http_request){0};
    }
    return false;
}

void twin_restore(const struct call *call, struct http_response *response)
{
    const struct proxy_call *detail = proxy_detail(call);
    const char *name = current_mention(detail)->text;
    swap_name(response->body.data, response->body.length, detail->twin, name);
    swap_name(response->headers.data, response->headers.length, detail->twin, name);
    /* DynamoDB's checksum of the body, which its SDKs verify if it is there. */
    http_remove_header(response, "x-amz-crc32");
}
