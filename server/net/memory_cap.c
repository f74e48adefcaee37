#include "net/memory_cap.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdint.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "base/text.h"

enum {
    PROBE_PIECE = 1 << 20,
    MAX_RLIMIT_RESERVE = 1 << 30,
    /* The command may share the cgroup, and must be free to use nearly all of it. */
    MAX_CGROUP_RESERVE = 32 << 20,
    FILE_SIZE = 8 << 10,
};

/* The two versions of cgroups. `unreclaimable` are the lines of memory.stat that count. */
static const struct cgroup_version {
    const char *line, *root, *limit, *unreclaimable[3];
} versions[] = {
    {":memory:",
     "/sys/fs/cgroup/memory",
     "memory.limit_in_bytes",
     {"\ntotal_rss ", "\ntotal_shmem "}},
    {"\n0::", "/sys/fs/cgroup", "memory.max", {"\nanon ", "\nshmem ", "\nslab_unreclaimable "}},
};

/* A process has one memory, so this is its own and no server's. */
static struct {
    size_t rlimit_reserve; /* what must stay free for work that is under way; 0 without a cap */
    size_t cgroup_limit, cgroup_reserve;
    const struct cgroup_version *version;
    char *cgroup;      /* the folder with the lowest limit, or NULL */
    size_t known_free; /* beyond the reserves */
} cap;

/* With a line feed before it, so that every line has one. Empty if there is no such file. */
static const char *read_small_file(const char *folder, const char *name, char text[FILE_SIZE])
{
    char *path = xasprintf("%s/%s", folder, name);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    ssize_t length = descriptor >= 0 ? read(descriptor, text + 1, FILE_SIZE - 2) : 0;
    if (descriptor >= 0)
        close(descriptor);
    text[0] = '\n';
    text[1 + MAX(length, 0)] = '\0';
    return text;
}

/* A container sees its own cgroup as the root, under whatever name, so the walk goes up to that. */
static void find_lowest_limit(const struct cgroup_version *version, const char *path)
{
    char text[FILE_SIZE];
    char *folder = xasprintf("%s%.*s", version->root, (int)strcspn(path, "\n"), path);
    for (; strlen(folder) >= strlen(version->root); *strrchr(folder, '/') = '\0') {
        size_t limit = strtoull(read_small_file(folder, version->limit, text), NULL, 10);
        if (limit > 0 && limit < cap.cgroup_limit) {
            free(cap.cgroup);
            cap.cgroup = xstrdup(folder);
            cap.cgroup_limit = limit;
            cap.version = version;
        }
    }
    free(folder);
}

static void find_cgroup(void)
{
    char text[FILE_SIZE];
    struct sysinfo system;
    sysinfo(&system);
    cap.cgroup_limit = system.totalram * system.mem_unit;
    read_small_file("/proc/self", "cgroup", text);
    for (size_t i = 0; i < COUNT(versions); i++) {
        const char *line = strstr(text, versions[i].line);
        if (line != NULL)
            find_lowest_limit(&versions[i], line + strlen(versions[i].line));
    }
}

static bool cgroup_has_room(size_t size)
{
    char text[FILE_SIZE];
    read_small_file(cap.cgroup, "memory.stat", text);
    for (size_t i = 0; i < COUNT(cap.version->unreclaimable); i++) {
        const char *key = cap.version->unreclaimable[i],
                   *line = key != NULL ? strstr(text, key) : NULL;
        size += line != NULL ? strtoull(line + strlen(key), NULL, 10) : 0;
    }
    return size <= cap.cgroup_limit;
}

/* Only the allocator knows what it has free, so this asks for the memory and gives it back. In
 * pieces, since that is how it will be used. */
static bool can_allocate(size_t size)
{
    void **last = NULL, **piece = NULL;
    for (size_t taken = 0; taken < size && (piece = malloc(PROBE_PIECE)) != NULL;
         taken += PROBE_PIECE) {
        *piece = last;
        last = piece;
    }
    bool enough = piece != NULL;
    for (; last != NULL; last = piece) {
        piece = *last;
        free(last);
    }
    return enough;
}

static bool is_free(size_t size)
{
    if (cap.rlimit_reserve > 0 && !can_allocate(cap.rlimit_reserve + size))
        return false;
    /* What has been freed counts for a cgroup until the allocator hands it back. */
    return cap.cgroup == NULL || cgroup_has_room(cap.cgroup_reserve + size) ||
           (malloc_trim(0) != 0 && cgroup_has_room(cap.cgroup_reserve + size));
}

static bool has_room(size_t size)
{
    /* In proportion, so that looking costs each request the same under any cap. */
    size_t ahead = (cap.cgroup != NULL ? cap.cgroup_reserve : cap.rlimit_reserve) / 8;
    if (size <= cap.known_free) {
        cap.known_free -= size;
        return true;
    }
    bool enough = is_free(size + ahead);
    cap.known_free = enough ? ahead : 0;
    return enough;
}

size_t memory_cap_watch(void)
{
    struct rlimit address_space, data;
    getrlimit(RLIMIT_AS, &address_space);
    getrlimit(RLIMIT_DATA, &data);
    size_t lowest = MIN(address_space.rlim_cur, data.rlim_cur);
    cap.rlimit_reserve = lowest != RLIM_INFINITY ? MIN(lowest / 4, MAX_RLIMIT_RESERVE) : 0;
    if (cap.cgroup_limit == 0)
        find_cgroup();
    if (cap.cgroup != NULL) {
        cap.cgroup_reserve = MIN(cap.cgroup_limit / 4, MAX_CGROUP_RESERVE);
        lowest = MIN(lowest, cap.cgroup_limit);
    }
    cap.known_free = 0;
    memory_gauge = lowest != SIZE_MAX ? has_room : NULL;
    return lowest;
}
