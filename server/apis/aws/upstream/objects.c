#include "apis/aws/upstream/objects.h"

#include "apis/aws/models/document.h"
#include "apis/aws/upstream/aliases.h"
#include "apis/aws/upstream/members.h"
#include "apis/aws/upstream/twin.h"

enum {
    MAX_OBJECTS = 20,
    MAX_NAME_LENGTH = 1024,
    MIN_ID_LENGTH = 8, /* anything shorter, such as "v2", may well stand for something else */
};

/* How surely a member names what the call is about. */
enum rank {
    RANK_NOUN,      /* RoleName in GetRole */
    RANK_NOUN_END,  /* GroupName in CreateSecurityGroup, or Name in any call */
    RANK_RELATED,   /* RoleName in AttachRolePolicy, or an object that a client created */
    RANK_ANY_NAME,  /* TableName in PutItem, for a table from elsewhere */
    RANK_REFERENCE, /* an id among filters */
    RANK_NONE,
};

struct aws_subject {
    enum rank rank;
    struct collection *collection;
    char *name;
    size_t start;
};

struct subjects {
    struct aws_subject all[MAX_OBJECTS];
    size_t count;
};

static struct collection *collection_of(const struct call *call, const char *noun)
{
    const struct proxy_call *detail = proxy_detail(call);
    struct buffer kind = {0};
    buffer_add(&kind, detail->request.service);
    buffer_add(&kind, ".");
    words_add_plural(&kind, *noun != '\0' ? noun : "resource");
    buffer_add(&kind, KIND_SCOPE_MARK);
    buffer_add(&kind, detail->service->region);
    struct collection *collection = store_collection(&call->world->store, kind.data);
    buffer_free(&kind);
    return collection;
}

static char *last_segment(const char *path)
{
    size_t end = strcspn(path, "?"), start = end;
    while (start > 0 && strchr(":/", path[start - 1]) == NULL)
        start--;
    return xstrndup(path + start, end - start);
}

/* Journals are published, so a value becomes a name only if its member says that it is one. A URL
 * may hold a secret, unless it is the object's own. */
static enum rank rank_of(const struct member_text *text, const char *noun, bool is_known)
{
    if (text->is_nested)
        return is_known ? RANK_REFERENCE : RANK_NONE;
    if ((text->form == MEMBER_PLAIN || text_ends_with(text->stem, "attribute")) && !is_known)
        return RANK_NONE;
    if (text_ends_with(noun, text->stem))
        return text_is(noun, text->stem) ? RANK_NOUN : RANK_NOUN_END;
    if (is_known || text->is_in_path)
        return RANK_RELATED;
    if (text->form == MEMBER_URL)
        return RANK_NONE;
    return strstr(noun, text->stem) || text_is(text->stem, "resource") ? RANK_RELATED
                                                                       : RANK_ANY_NAME;
}

static void consider(struct call *call, const struct member_text *text, void *context)
{
    struct subjects *subjects = context;
    const char *noun = proxy_detail(call)->noun;
    const struct alias *alias = alias_find(call, text->stem, text->value);
    enum rank rank = rank_of(text, noun, alias != NULL);
    if (rank == RANK_NONE || subjects->count == MAX_OBJECTS ||
        strlen(text->value) > MAX_NAME_LENGTH)
        return;
    bool is_own = rank <= RANK_NOUN_END;
    if (call->effect == EFFECT_CREATE && is_own && alias != NULL && !text_is(alias->noun, noun)) {
        /* It has the name of something else. But an id can only be that of a parent. */
        rank = alias->is_id ? RANK_RELATED : rank;
        alias = alias->is_id ? alias : NULL;
    }
    struct aws_subject subject = {rank};
    subject.collection =
        alias ? alias->collection : collection_of(call, is_own ? noun : text->stem);
    subject.name = alias                        ? xstrdup(alias->name)
                   : alias_is_path(text->value) ? last_segment(text->value)
                                                : xstrdup(text->value);
    subject.start = text_is(subject.name, text->value) ? text->start : 0;
    size_t at = subjects->count++;
    for (; at > 0 && subjects->all[at - 1].rank > rank; at--)
        subjects->all[at] = subjects->all[at - 1];
    subjects->all[at] = subject;
}

static void concern_numbered(struct call *call)
{
    struct proxy_call *detail = proxy_detail(call);
    struct collection *collection = collection_of(call, detail->noun);
    /* A client may have given another object such a name. */
    for (size_t count = call->object_count; call->object_count == count;) {
        detail->number = value_count(detail->service->last_numbers, detail->noun, 1);
        char *name = xasprintf("%s-%lld", detail->noun, (long long)detail->number);
        if (store_get(collection, name) == NULL)
            call_concerns(call, collection, name);
        free(name);
    }
}

static void choose_objects(struct call *call, const struct subjects *subjects)
{
    struct proxy_call *detail = proxy_detail(call);
    const struct aws_subject *first = subjects->all;
    enum rank best = subjects->count > 0 ? first->rank : RANK_NONE;
    detail->names_own_object =
        best <= RANK_NOUN_END && first->collection == collection_of(call, detail->noun);
    if (text_is(detail->verb, "Put") && detail->names_own_object &&
        store_get(first->collection, first->name) == NULL)
        call->effect = EFFECT_CREATE;

    if (call->effect == EFFECT_CREATE && detail->names_own_object) {
        detail->given_name = xstrdup(first->name);
        detail->given_name_start = first->start;
    } else if (call->effect == EFFECT_CREATE && best > RANK_RELATED) {
        concern_numbered(call);
    }
    for (const struct aws_subject *each = first; each < first + subjects->count; each++)
        if (each->rank <= RANK_RELATED || call->object_count == 0 ||
            (each->rank == RANK_REFERENCE && call->effect == EFFECT_READ))
            call_concerns(call, each->collection, each->name);
    if (call->object_count == 0)
        call_concerns(call, collection_of(call, detail->noun), "");
}

/* An operation that is built in keeps its effect, so that a scenario means the same either way. */
static enum effect effect_of(const struct proxy_call *detail, const struct aws_verb *verb)
{
    if (verb->effect == EFFECT_READ)
        return EFFECT_READ;
    const struct aws_operation *built_in = proxy_built_in(detail);
    if (built_in != NULL)
        return built_in->effect;
    return text_is(detail->noun, "tag") ? EFFECT_UPDATE : verb->effect;
}

void objects_decode(struct call *call)
{
    struct proxy_call *detail = proxy_detail(call);
    const struct aws_verb *verb = words_split_action(detail->request.action, detail->noun);
    detail->verb = verb->word;
    call->effect = effect_of(detail, verb);
    struct subjects subjects;
    subjects.count = 0;
    members_each(call, consider, &subjects);
    choose_objects(call, &subjects);
    while (subjects.count > 0)
        free(subjects.all[--subjects.count].name);
}

/* Adds the ids that an answer gives for an object of this noun. A bare Id counts only where the
 * noun is the subject: CreateHostedZone also answers with the Id of a change. */
static void find_ids(json_t *value, const char *noun, bool is_about_noun, json_t *ids)
{
    ITEM_EACH (item, value)
        find_ids(item, noun, is_about_noun, ids);
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        char stem[MODEL_NAME_SIZE];
        bool is_name = words_split_member(key, stem) != MEMBER_PLAIN;
        bool is_list = text_is(stem, "member") || text_is(stem, "item");
        if (!json_is_string(member))
            find_ids(member, noun, is_list ? is_about_noun : strstr(stem, noun) != NULL, ids);
        else if (is_name && is_about_noun && text_ends_with(noun, stem))
            json_array_append(ids, member);
    }
}

/* Such as the allocationId that AllocateAddress gives. */
static void find_any_id(json_t *answer, json_t *ids)
{
    const char *key;
    json_t *member;
    json_object_foreach (answer, key, member)
        if (json_is_string(member) && text_ends_with(key, "Id") &&
            strcasecmp(key, "requestId") != 0 && json_array_size(ids) == 0)
            json_array_append(ids, member);
}

/* A new array of what the upstream has made up to name the new object. */
static json_t *new_ids(const struct call *call)
{
    const struct proxy_call *detail = proxy_detail(call);
    json_t *answer = document_read(&call->response.body), *found = json_array();
    json_t *ids = json_array();
    find_ids(answer, detail->noun, true, found);
    if (detail->given_name == NULL)
        find_any_id(answer, found);
    struct buffer sent = {0};
    buffer_add_json(&sent, detail->request.params);
    ITEM_EACH (path, found) {
        char *id = last_segment(json_string_value(path));
        if (strlen(id) >= MIN_ID_LENGTH && strstr(buffer_text(&sent), id) == NULL &&
            map_get(&detail->service->aliases, id) == NULL && !value_has_text(ids, id) &&
            json_array_size(ids) < MAX_OBJECTS)
            json_array_append_new(ids, json_string(id));
        free(id);
    }
    buffer_free(&sent);
    json_decref(found);
    json_decref(answer);
    return ids;
}

static void store_existence(const struct object *object)
{
    store_put(object->collection, object->name, json_object());
}

static void commit_create(struct call *call)
{
    struct proxy_call *detail = proxy_detail(call);
    json_t *ids = new_ids(call);
    size_t index = 0;
    if (detail->given_name == NULL && detail->number == 0 && json_array_size(ids) > 0) {
        index = call->object_count;
        concern_numbered(call);
        store_existence(&call->objects[index]);
    }
    const struct object *object = &call->objects[index];
    detail->number = 0;
    if (detail->given_name != NULL) {
        struct alias *alias = alias_add(call, detail->given_name, object);
        alias->text += detail->given_name_start;
        twin_register(call, alias);
    }
    ITEM_EACH (id, ids) {
        struct alias *alias = alias_add(call, json_string_value(id), object);
        alias->is_id = true;
        twin_register(call, alias);
    }
    json_decref(ids);
}

void objects_commit(struct call *call)
{
    const struct object *first = &call->objects[0];
    if (call->effect == EFFECT_DELETE && proxy_detail(call)->names_own_object) {
        for (size_t i = 0; i < call->object_count; i++)
            if (call->objects[i].collection == first->collection)
                store_delete(first->collection, call->objects[i].name);
        return;
    }
    store_existence(first);
    if (call->effect == EFFECT_CREATE)
        commit_create(call);
}

void objects_release(struct call *call)
{
    const struct proxy_call *detail = proxy_detail(call);
    if (detail->number != 0 &&
        detail->number == value_integer(detail->service->last_numbers, detail->noun))
        value_count(detail->service->last_numbers, detail->noun, -1);
    free(detail->given_name);
}
