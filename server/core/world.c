#include "core/world.h"

#include "core/work.h"

void world_run(struct world *world)
{
    do
        store_publish(&world->store);
    while (clock_fire_next(&world->clock));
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
    work_cancel_all(world);
    store_free(&world->store);
    json_decref(world->trust.bundles);
    clock_free(&world->clock);
}
