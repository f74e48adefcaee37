/* The names and ids by which requests refer to the objects that clients have created. */
#pragma once

#include "apis/aws/upstream/state.h"

/* It lives as long as its service. */
struct alias {
    struct alias *next; /* with the same key, for another noun */
    const char *text;   /* as it stands on the wire: the key, or its end */
    bool is_id;         /* the upstream made it up, so it cannot mean anything else */
    bool is_new;        /* no earlier write had it: see twin.h */

    char *noun, *creator; /* the action */
    struct collection *collection;
    char *name;
    uint64_t born; /* of the object's record */
};

/* Makes `key` refer to an object of the call's noun, which is in the store. */
struct alias *alias_add(const struct call *call, const char *key, const struct object *object);

/* What a value refers to, in a member with that stem; or NULL. It may be an ARN or a URL. */
const struct alias *alias_find(const struct call *call, const char *stem, const char *value);

/* False once the object has been deleted. */
bool alias_is_current(const struct alias *alias);

void aliases_free(struct proxy_service *service);

static inline bool alias_is_path(const char *value)
{
    return text_after(value, "arn:") || text_after(value, "http://") ||
           text_after(value, "https://");
}
