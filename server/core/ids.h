/* Ids derive from the seed, kind, name and generation, never from a shared counter, so the order
 * in which a client creates things cannot change them. */
#pragma once

#include "core/world.h"

/* Every UUID made here holds this, which tells Raceway's objects from real ones. */
#define ID_UUID_MARK "-8ace-3a7"

enum {
    ID_HEX_SIZE = 17,
    ID_UUID_SIZE = 37,
};

/* The id of the object that has, or is about to get, this name. Derive more with hash_text. */
uint64_t id_of(const struct world *world, const struct collection *collection, const char *name);

/* Both fill `out` and return it. */
char *id_hex(uint64_t id, char out[ID_HEX_SIZE]);
char *id_uuid(uint64_t id, char out[ID_UUID_SIZE]);
