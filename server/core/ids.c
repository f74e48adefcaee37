#include "core/ids.h"

#include "base/hash.h"

uint64_t id_of(const struct world *world, const struct collection *collection, const char *name)
{
    return hash_number(hash_text(hash_text(world->seed, collection->kind), name),
                       store_generation(collection, name));
}

/* Copies `pattern` with a hex digit in place of each x. */
static char *fill(const char *pattern, uint64_t id, char *out)
{
    uint64_t bits = id;
    size_t digits = 0, i = 0;
    for (; pattern[i] != '\0'; i++) {
        out[i] = pattern[i];
        if (pattern[i] != 'x')
            continue;
        out[i] = "0123456789abcdef"[bits >> 60];
        bits = ++digits % 16 == 0 ? hash_number(id, digits) : bits << 4;
    }
    out[i] = '\0';
    return out;
}

char *id_hex(uint64_t id, char out[ID_HEX_SIZE])
{
    return fill("xxxxxxxxxxxxxxxx", id, out);
}

char *id_uuid(uint64_t id, char out[ID_UUID_SIZE])
{
    return fill("xxxxxxxx-xxxx-4xxx" ID_UUID_MARK "xxxxxxxxx", id, out);
}
