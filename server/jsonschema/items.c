#include "jsonschema/items.h"

#include "base/hash.h"
#include "base/value.h"

static uint64_t identity_of(json_t *keys, json_t *item)
{
    uint64_t hash = keys == NULL ? hash_json(0, item) : 0;
    ITEM_EACH (key, keys)
        hash = hash_json(hash_number(hash, key_index), value_member(item, json_string_value(key)));
    return hash;
}

json_t *items_add(json_t *index, json_t *keys, json_t *item)
{
    uint64_t identity = identity_of(keys, item);
    json_t *earlier = json_object_getn(index, (const char *)&identity, sizeof(identity));
    if (earlier == NULL)
        json_object_setn_nocheck(index, (const char *)&identity, sizeof(identity), item);
    return earlier;
}

json_t *items_index(json_t *list, json_t *keys)
{
    if (keys == NULL || json_array_size(list) == 0)
        return NULL;
    json_t *index = json_object();
    ITEM_EACH (item, list)
        items_add(index, keys, item);
    return index;
}

json_t *items_find(json_t *index, json_t *keys, json_t *item)
{
    if (index == NULL)
        return NULL;
    uint64_t identity = identity_of(keys, item);
    return json_object_getn(index, (const char *)&identity, sizeof(identity));
}
