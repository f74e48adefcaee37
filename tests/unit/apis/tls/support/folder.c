#include "apis/tls/support/folder.h"

static struct folder *folder_of(struct tls_io *tls_io)
{
    return CONTAINER(tls_io, struct folder, tls_io);
}

static const char *print_roots(struct tls_io *tls_io, unsigned roots)
{
    return authority_print_roots(folder_of(tls_io)->authority, roots);
}

void folder_append(struct folder *folder, const char *name, unsigned roots)
{
    json_object_set_new(folder->files, name,
                        json_pack("s+", value_text_or(folder->files, name, ""),
                                  authority_print_roots(folder->authority, roots)));
}

static bool write_bundle(struct tls_io *tls_io, const char *name, unsigned roots)
{
    struct folder *folder = folder_of(tls_io);
    if (folder->read_only)
        return false;
    folder->writes++;
    json_object_del(folder->files, name);
    folder_append(folder, name, roots);
    return true;
}

static char *verify(struct tls_io *tls_io, struct chain chain, const char *host, const char *name)
{
    struct folder *folder = folder_of(tls_io);
    struct buffer text = {0};
    buffer_add(&text, value_text(folder->files, name));
    char *failure = authority_verify(folder->authority, chain, host, &text);
    buffer_free(&text);
    return failure;
}

static void drop_connections(struct tls_io *tls_io)
{
    folder_of(tls_io)->drops++;
}

static void renew(struct tls_io *tls_io)
{
    authority_renew(folder_of(tls_io)->authority);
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
    *folder = (struct folder){{print_roots, write_bundle, verify, drop_connections, renew},
                              authority_new(),
                              .files = json_object()};
    test_defer(free_folder, folder);
    folder->harness = harness_start(scenario);
    struct simulator *simulator = &folder->harness->simulator;
    simulator->setup.endpoint.tls_io = &folder->tls_io;
    harness_send(folder->harness, "POST", "/_raceway/reset", NULL, NULL);
    const char *name;
    json_t *roots;
    json_object_foreach (simulator->engine->scenario.world.trust.bundles, name, roots)
        folder_append(folder, name, (unsigned)json_integer_value(roots));
    return folder;
}
