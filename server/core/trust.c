#include "core/trust.h"

#include <strings.h>

#include "base/read.h"
#include "base/value.h"
#include "core/world.h"

enum {
    MAX_BUNDLES = 32,
    MAX_BUNDLE_NAME_LENGTH = 63,
};

static const char *const issuer_names[] = {"first", "second", "third", NULL};
static const char *const leaf_names[] = {
    "valid", "expired", "not-yet-valid", "wrong-name", "unknown-issuer", "self-signed", NULL};
static const char *const intermediate_names[] = {"none", "valid", "expired", NULL};
/* In the order of their bits. */
static const char *const root_names[] = {
    "first", "second", "third", "first-expired", "second-expired", "third-expired", NULL};

static unsigned roots_in(json_t *bundles, const char *name)
{
    return (unsigned)value_integer(bundles, name);
}

static unsigned read_root(const struct node *node, struct problem *problem)
{
    int bit = read_word(node, root_names, -1, problem);
    if (bit < 0)
        problem_at(problem, node, "a bundle needs a root or a list of them; [] is an empty one");
    return bit < 0 ? 0 : 1U << bit;
}

static unsigned read_roots(const struct node *node, struct problem *problem)
{
    if (node->type != NODE_SEQUENCE)
        return read_root(node, problem);
    unsigned roots = 0;
    NODE_EACH (item, node)
        roots |= read_root(item, problem);
    return roots;
}

/* The name becomes a file's, so it can hold neither a slash nor a dot. */
static bool is_bundle_name(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_");
    return length > 0 && length <= MAX_BUNDLE_NAME_LENGTH && name[length] == '\0';
}

static void declare_bundles(struct trust *trust, const struct node *bundles,
                            struct problem *problem)
{
    NODE_EACH (bundle, bundles != NULL && bundles->type == NODE_MAPPING ? bundles : NULL) {
        if (!is_bundle_name(bundle->key))
            problem_at(problem, bundle,
                       "a bundle's name is up to %d lower-case letters, digits, - and _",
                       MAX_BUNDLE_NAME_LENGTH);
        else if (problem->message == NULL)
            json_object_set_new(trust->bundles, bundle->key, json_integer(0));
        if (json_object_size(trust->bundles) > MAX_BUNDLES + 1)
            problem_at(problem, bundle, "more than %d bundles", MAX_BUNDLES);
    }
}

const char *trust_find_bundle(const struct trust *trust, const char *name, const struct node *node,
                              struct problem *problem)
{
    json_t *known = json_array(), *roots;
    const char *declared, *found = NULL;
    json_object_foreach (trust->bundles, declared, roots) {
        if (strcasecmp(declared, name) == 0)
            found = declared;
        json_array_append_new(known, json_string(declared));
    }
    if (found == NULL)
        problem_unknown(problem, node, "bundle", name, known);
    json_decref(known);
    return found;
}

static json_t *read_bundles(const struct node *node, const struct trust *trust,
                            struct problem *problem)
{
    json_t *bundles = json_object();
    if (!node_is_null(node) && node->type != NODE_MAPPING)
        problem_at(problem, node, "bundles must map names to roots, as in {ca: [first, second]}");
    NODE_EACH (bundle, node) {
        const char *name = problem->message == NULL
                               ? trust_find_bundle(trust, bundle->key, bundle, problem)
                               : NULL;
        if (name != NULL)
            json_object_set_new(bundles, name, json_integer(read_roots(bundle, problem)));
    }
    return bundles;
}

static void read_change(struct trust_change *change, const struct node *node,
                        const struct trust *trust, struct problem *problem)
{
    change->issuer = read_word(node_get(node, "issuer"), issuer_names, -1, problem);
    change->leaf = read_word(node_get(node, "leaf"), leaf_names, -1, problem);
    change->intermediate =
        read_word(node_get(node, "intermediate"), intermediate_names, -1, problem);
    change->bundles = read_bundles(node_get(node, "bundles"), trust, problem);
    change->drops_connections =
        read_word(node_get(node, "connections"), WORDS("keep", "drop"), 0, problem);
}

static bool names_chain(const struct trust_change *change)
{
    return change->issuer >= 0 || change->leaf >= 0 || change->intermediate >= 0;
}

void trust_change_read(struct trust_change *change, const struct node *node,
                       const struct trust *trust, struct problem *problem)
{
    read_change(change, node, trust, problem);
    if (!names_chain(change) && json_object_size(change->bundles) == 0 &&
        !change->drops_connections)
        problem_at(problem, node,
                   "cert needs an issuer, a leaf, an intermediate, bundles or connections: drop");
}

void trust_change_free(struct trust_change *change)
{
    json_decref(change->bundles);
}

/* Returns a new object of the bundles whose files are to be written. */
static json_t *update_trust(const struct trust_change *change, struct world *world)
{
    struct trust *trust = &world->trust;
    json_t *rewritten = json_copy(change->bundles);
    if (change->leaf >= 0)
        trust->chain.leaf = (enum leaf)change->leaf;
    if (change->intermediate >= 0)
        trust->chain.intermediate = (enum intermediate)change->intermediate;
    if (change->issuer >= 0) {
        trust->chain.issuer = (enum issuer)change->issuer;
        unsigned root = ROOT_CURRENT(change->issuer);
        if (json_object_get(rewritten, TRUST_MAIN_BUNDLE) == NULL &&
            (roots_in(trust->bundles, TRUST_MAIN_BUNDLE) & root) == 0)
            json_object_set_new(rewritten, TRUST_MAIN_BUNDLE, json_integer(root));
    }
    json_object_update(trust->bundles, rewritten);
    struct tls_io *tls_io = world->endpoint.tls_io;
    if (tls_io != NULL)
        world->endpoint.ca_pem =
            tls_io->print_roots(tls_io, roots_in(trust->bundles, TRUST_MAIN_BUNDLE));
    return rewritten;
}

void trust_start(struct world *world, const struct node *settings, struct problem *problem)
{
    struct trust *trust = &world->trust;
    struct trust_change change;
    read_keys(settings, WORDS(TRUST_KEYS), problem);
    trust->bundles = json_pack("{si}", TRUST_MAIN_BUNDLE, ROOT_CURRENT(ISSUER_FIRST));
    declare_bundles(trust, node_get(settings, "bundles"), problem);
    read_change(&change, settings, trust, problem);
    json_decref(update_trust(&change, world));
    trust_change_free(&change);
}

bool trust_change_apply(const struct trust_change *change, struct world *world)
{
    struct tls_io *tls_io = world->endpoint.tls_io;
    json_t *rewritten = update_trust(change, world), *roots;
    const char *name;
    bool written = true;
    json_object_foreach (rewritten, name, roots)
        if (tls_io != NULL)
            written &= tls_io->write_bundle(tls_io, name, roots_in(rewritten, name));
    if (tls_io != NULL && names_chain(change))
        tls_io->renew(tls_io);
    if (tls_io != NULL && change->drops_connections)
        tls_io->drop_connections(tls_io);
    json_decref(rewritten);
    return written;
}

char *trust_verify(const struct world *world, const char *host, const char *bundle)
{
    struct tls_io *tls_io = world->endpoint.tls_io;
    if (tls_io == NULL)
        return xstrdup("there are no bundle files");
    return tls_io->verify(tls_io, world->trust.chain, host, bundle);
}

json_t *chain_describe(struct chain chain)
{
    return json_pack("{ss ss ss}", "issuer", issuer_names[chain.issuer], "leaf",
                     leaf_names[chain.leaf], "intermediate",
                     intermediate_names[chain.intermediate]);
}

json_t *trust_describe(const struct trust *trust)
{
    json_t *description = chain_describe(trust->chain), *roots;
    json_t *bundles = value_ensure(description, "bundles", json_object);
    const char *name;
    json_object_foreach (trust->bundles, name, roots) {
        json_t *names = value_ensure(bundles, name, json_array);
        for (int bit = 0; root_names[bit] != NULL; bit++)
            if (roots_in(trust->bundles, name) & 1U << bit)
                json_array_append_new(names, json_string(root_names[bit]));
    }
    return description;
}
