#include "apis/aws/upstream/aliases.h"

/* No ARN is longer. */
enum { MAX_VALUE_LENGTH = 2048 };

struct alias *alias_add(const struct call *call, const char *key, const struct object *object)
{
    const struct proxy_call *detail = proxy_detail(call);
    struct slot *slot = map_slot(&detail->service->aliases, key);
    struct alias *alias = slot->value;
    while (alias != NULL && alias->collection != object->collection)
        alias = alias->next;
    if (alias == NULL) {
        alias = NEW(struct alias);
        *alias = (struct alias){slot->value, .noun = xstrdup(detail->noun),
                                .collection = object->collection};
        slot->value = alias;
    }
    free(alias->name);
    free(alias->creator);
    alias->text = slot->key;
    alias->is_id = alias->is_new = false;
    alias->name = xstrdup(object->name);
    alias->creator = xstrdup(detail->request.action);
    alias->born = store_get(object->collection, object->name)->born;
    return alias;
}

/* A role and a profile may share a name, so the member or else the operation tells which is meant.
 */
static bool fits_member(const struct alias *alias, const char *stem, const char *noun)
{
    if (*stem == '\0')
        return strstr(noun, alias->noun) != NULL;
    return text_is(stem, "resource") || text_ends_with(alias->noun, stem);
}

static const char *next_ending(const char *at)
{
    return strchr(":/", *at) != NULL ? at + 1 : strpbrk(at, ":/");
}

const struct alias *alias_find(const struct call *call, const char *stem, const char *value)
{
    const struct proxy_call *detail = proxy_detail(call);
    /* What AWS itself owns, such as a managed policy, may share its name with a client's object. */
    if (detail->service->aliases.count == 0 || strlen(value) > MAX_VALUE_LENGTH ||
        strstr(value, "::aws:") != NULL)
        return NULL;
    for (const char *at = value; at != NULL && *at != '\0'; at = next_ending(at))
        for (const struct alias *alias = map_get(&detail->service->aliases, at); alias != NULL;
             alias = alias->next)
            if (alias->is_id ||
                ((at == value || alias_is_path(value)) && fits_member(alias, stem, detail->noun)))
                return alias;
    return NULL;
}

bool alias_is_current(const struct alias *alias)
{
    const struct record *record = store_get(alias->collection, alias->name);
    return record != NULL && record->born == alias->born;
}

static void free_chain(void *first)
{
    for (struct alias *alias = first, *next; alias != NULL; alias = next) {
        next = alias->next;
        free(alias->noun);
        free(alias->creator);
        free(alias->name);
        free(alias);
    }
}

void aliases_free(struct proxy_service *service)
{
    map_clear(&service->aliases, free_chain);
}
