#include "core/world.h"

#include <assert.h>

#include "core/work.h"

void world_run(struct world *world)
{
    assert(!world->running);
    world->running = true;
    do
        store_publish(&world->store);
    while (clock_fire_next(&world->clock));
    world->running = false;
    assert(world->store.fresh == NULL && world->store.unpublished == NULL);
}

void world_fail(struct world *world, const char *format, ...)
{
    if (world->error != NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    world->error = xvasprintf(format, arguments);
    va_end(arguments);
}

void world_free(struct world *world)
{
    free(world->error);
    json_decref(world->notes);
    work_cancel_all(world);
    store_free(&world->store);
    json_decref(world->trust.bundles);
    clock_free(&world->clock);
}
