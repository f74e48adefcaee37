#include "base/map.h"
#include "support/test.h"

enum { KEYS = 500 };

TEST(a_map_agrees_with_an_array)
{
    struct map map = {0};
    const char *keys[KEYS];
    bool present[KEYS] = {0};
    for (int i = 0; i < KEYS; i++)
        keys[i] = test_text("%03d", i);
    uint64_t random = 1;
    for (int step = 0; step < 10000; step++) {
        uint64_t i = test_random(&random, KEYS);
        present[i] = test_random(&random, 2);
        if (present[i])
            map_slot(&map, keys[i])->value = &present[i];
        else
            map_remove(&map, keys[i]);

        i = test_random(&random, KEYS);
        CHECK(map_get(&map, keys[i]) == (present[i] ? &present[i] : NULL));
        const struct slot *found = map_seek(&map, keys[i]);
        while (i < KEYS && !present[i])
            i++;
        CHECK_TEXT(found != NULL ? found->key : NULL, i < KEYS ? keys[i] : NULL);
    }
    map_clear(&map, NULL);
}
