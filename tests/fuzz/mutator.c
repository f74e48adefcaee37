#include "mutator.h"

#include "base/hash.h"
#include "base/text.h"

/* A member or an item. `name` is the key of the nearest member that holds it. */
struct place {
    json_t *container, *value;
    const char *key, *name;
    size_t index;
};

struct draw {
    uint64_t *seed;
    const char *wanted_name; /* or NULL for any */
    uint64_t candidates;
    struct place chosen;
};

static uint64_t below(uint64_t *seed, uint64_t bound)
{
    *seed = hash_number(*seed, 1);
    return *seed % bound;
}

static void visit(struct draw *draw, json_t *container, const char *name)
{
    void *at = json_object_iter(container);
    for (size_t i = 0; at != NULL || i < json_array_size(container); i++) {
        struct place place = {container, json_array_get(container, i), NULL, name, i};
        if (at != NULL) {
            place.key = json_object_iter_key(at);
            place.value = json_object_iter_value(at);
            at = json_object_iter_next(container, at);
        }
        if ((draw->wanted_name == NULL || text_is(name, draw->wanted_name)) &&
            below(draw->seed, ++draw->candidates) == 0)
            draw->chosen = place;
        visit(draw, place.value, place.key != NULL ? place.key : name);
    }
}

/* Each that fits is as likely. The place has no container if there is none. */
static struct place pick(json_t *tree, const char *name, uint64_t *seed)
{
    struct draw draw = {seed, name};
    visit(&draw, tree, "");
    return draw.chosen;
}

static json_t *any_word(json_t *words, uint64_t *seed)
{
    return json_array_get(words, below(seed, json_array_size(words)));
}

static json_t *any_value(json_t *words, uint64_t *seed)
{
    static const char *const edges[] = {
        "null",  "true",  "false",      "0",      "1",           "2",
        "-1",    "65536", "2147483648", "1e99",   "0.5",         "\"\"",
        "\"*\"", "[]",    "[{}]",       "[null]", "\"\\u00e9\"", "9223372036854775807",
        "{}",
    };
    if (below(seed, 2) == 0)
        return json_copy(any_word(words, seed));
    return json_loads(edges[below(seed, COUNT(edges))], JSON_DECODE_ANY, NULL);
}

/* Both take over `value`. */
static void replace(const struct place *place, json_t *value)
{
    if (place->key != NULL)
        json_object_set_new(place->container, place->key, value);
    else
        json_array_set_new(place->container, place->index, value);
}

static void add_beside(const struct place *place, const char *key, json_t *value)
{
    if (place->key != NULL)
        json_object_set_new(place->container, key, value);
    else
        json_array_insert_new(place->container, place->index, value);
}

void graft_tree(json_t *tree, json_t *donor, uint64_t seed)
{
    struct place from = pick(donor, NULL, &seed);
    struct place to = pick(tree, below(&seed, 4) > 0 ? from.name : NULL, &seed);
    if (to.container == NULL)
        to = pick(tree, NULL, &seed);
    if (from.container == NULL || to.container == NULL)
        return;
    json_t *copy = json_deep_copy(from.value);
    char *key = xstrdup(from.key != NULL ? from.key : from.name);
    if (below(&seed, 4) == 0)
        replace(&to, copy);
    else
        add_beside(&to, key, copy);
    free(key);
}

void mutate_tree(json_t *tree, json_t *words, uint64_t seed)
{
    struct place place = pick(tree, NULL, &seed);
    if (place.container == NULL)
        return;
    const char *word = json_string_value(any_word(words, &seed));
    switch (below(&seed, 6)) {
    case 0:
        if (place.key != NULL)
            json_object_del(place.container, place.key);
        else
            json_array_remove(place.container, place.index);
        break;
    case 1:
        add_beside(&place, word, any_value(words, &seed));
        break;
    case 2:
        replace(&place, below(&seed, 2) == 0 ? json_pack("[O]", place.value)
                                             : json_pack("{sO}", word, place.value));
        break;
    case 3:
        graft_tree(tree, tree, seed);
        break;
    default:
        replace(&place, any_value(words, &seed));
    }
}
