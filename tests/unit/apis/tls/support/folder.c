#include "apis/tls/support/folder.h"

static struct folder *folder_of(struct custodian *custodian)
{
    return CONTAINER(custodian, struct folder, custodian);
}

static const char *print_roots(struct custodian *custodian, unsigned roots)
{
    return authority_print_roots(folder_of(custodian)->authority, roots);
}

void folder_append(struct folder *folder, const char *name, unsigned roots)
{
    json_object_set_new(folder->files, name,
                        json_pack("s+", value_text_or(folder->files, name, ""),
                                  authority_print_roots(folder->authority, roots)));
}

static bool write_bundle(struct custodian *custodian, const char *name, unsigned roots)
{
    struct folder *folder = folder_of(custodian);
    if (folder->read_only)
        return false;
    folder->writes++;
    json_object_del(folder->files, name);
    folder_append(folder, name, roots);
    return true;
}

static char *verify(struct custodian *custodian, struct chain chain, const char *host,
                    const char *name)
{
    struct folder *folder = folder_of(custodian);
    struct buffer text = {0};
    buffer_add(&text, value_text(folder->files, name));
    char *failure = authority_verify(folder->authority, chain, host, &text);
    buffer_free(&text);
    return failure;
}

static void drop_connections(struct custodian *custodian)
{
    folder_of(custodian)->drops++;
}

static void free_folder(void *value)
{
    struct folder *folder = value;
    authority_free(folder->authority);
    json_decref(folder->files);
    free(folder);
}

struct folder *folder_start(const char *scenario)
{
    struct folder *folder = NEW(struct folder);
    *folder = (struct folder){{print_roots, write_bundle, verify, drop_connections},
                              authority_new(),
                              .files = json_object()};
    test_defer(free_folder, folder);
    folder->bench = bench_start(scenario);
    struct simulator *simulator = &folder->bench->simulator;
    simulator->setup.endpoint.custodian = &folder->custodian;
    bench_send(folder->bench, "POST", "/_raceway/reset", NULL, NULL);
    const char *name;
    json_t *roots;
    json_object_foreach (simulator->engine->scenario.world.trust.bundles, name, roots)
        folder_append(folder, name, (unsigned)json_integer_value(roots));
    return folder;
}
