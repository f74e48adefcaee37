#include "cli/scratch/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/text.h"
#include "cli/files.h"

enum {
    FIRST_PROGRESS_SECONDS = 2,
    PROGRESS_SECONDS = 5,
};

/* Each entry has a stamp, which is 0 until it has been made. The stamps are kept in the copy's lock
 * file, for whichever process comes next. */
struct restorer {
    const struct scratch_plan *plan;
    const char *root;
    struct buffer path; /* in the copy, of the entry at hand */
    uint64_t *stamps;
    struct interrupts *interrupts;
    time_t last_turn, next_progress;
};

static const char *place_of(struct restorer *restorer, const struct slot *slot)
{
    buffer_truncate(&restorer->path, 0);
    buffer_add(&restorer->path, restorer->root);
    buffer_add(&restorer->path, slot->key);
    return restorer->path.data;
}

/* Any change moves the change time. That clock is coarse, but a write also moves the modification
 * time away from the original's, which every copy is given. */
static uint64_t stamp_of(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return 1;
    const int64_t facts[] = {(int64_t)status.st_ino, status.st_mode,         status.st_size,
                             status.st_mtim.tv_sec,  status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec};
    return hash_bytes(0, facts, sizeof(facts));
}

/* An original that has gone, or that the command could not read either, is left out. */
static bool copy_file(const char *original, const char *path, mode_t mode)
{
    int from = open(original, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (from < 0)
        return errno == ENOENT || errno == EACCES;
    int to = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & 0777);
    ssize_t sent = to < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(to, from, NULL, 1 << 30);
    int error = errno;
    if (to >= 0)
        close(to);
    close(from);
    errno = error;
    return sent == 0;
}

static void remove_additions(const struct restorer *restorer, const char *path)
{
    DIR *folder = opendir(path);
    if (folder == NULL)
        return;
    const char *slash = text_ends_with(path, "/") ? "" : "/";
    for (const struct dirent *item; (item = readdir(folder)) != NULL;) {
        char *child = xasprintf("%s%s%s", path, slash, item->d_name);
        if (!text_is(item->d_name, ".") && !text_is(item->d_name, "..") &&
            map_get(&restorer->plan->entries, child + strlen(restorer->root)) == NULL)
            folder_remove(child);
        free(child);
    }
    closedir(folder);
}

static bool make_entry(const struct restorer *restorer, const struct slot *slot, const char *path)
{
    const struct scratch_entry *entry = slot->value;
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode) && S_ISDIR(entry->mode)) {
        chmod(path, 0755);
        remove_additions(restorer, path);
        return true;
    }
    if (exists)
        folder_remove(path);
    if (S_ISDIR(entry->mode))
        return mkdir(path, 0755) == 0;
    return S_ISLNK(entry->mode) ? symlink(entry->target, path) == 0
                                : copy_file(slot->key, path, entry->mode);
}

/* Build tools go by the modification time too. */
static uint64_t seal(const struct scratch_entry *entry, const char *path)
{
    utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, entry->modified},
              AT_SYMLINK_NOFOLLOW);
    return stamp_of(path);
}

/* False once a signal has come. */
static bool keep_going(struct restorer *restorer, size_t done)
{
    time_t now = time(NULL);
    if (now == restorer->last_turn)
        return true;
    restorer->last_turn = now;
    if (now >= restorer->next_progress) {
        inform("making the scratch copy: %zu of %zu files; --exclude leaves files out", done,
               restorer->plan->entries.count);
        restorer->next_progress = now + PROGRESS_SECONDS;
    }
    event_base_loop(event_get_base(restorer->interrupts->events[0]), EVLOOP_NONBLOCK);
    return restorer->interrupts->received == 0;
}

/* A folder is put right before what it holds, so that no link of the last run's is followed. It is
 * sealed afterwards, since filling it changes its times. */
static bool restore(struct restorer *restorer)
{
    const struct slot *first = restorer->plan->entries.heads[0], *slot = first;
    for (size_t i = 0; slot != NULL; slot = slot->next[0], i++) {
        const struct scratch_entry *entry = slot->value;
        const char *path = place_of(restorer, slot);
        if (!keep_going(restorer, i))
            return false;
        if (restorer->stamps[i] != 0 && restorer->stamps[i] == stamp_of(path))
            continue;
        if (!make_entry(restorer, slot, path)) {
            complain("cannot make a scratch copy of %s: %s", slot->key, strerror(errno));
            return false;
        }
        restorer->stamps[i] = S_ISDIR(entry->mode) ? 0 : seal(entry, path);
    }
    slot = first;
    for (size_t i = 0; slot != NULL; slot = slot->next[0], i++) {
        const struct scratch_entry *entry = slot->value;
        if (S_ISDIR(entry->mode) && restorer->stamps[i] != stamp_of(place_of(restorer, slot)))
            restorer->stamps[i] = seal(entry, restorer->path.data);
    }
    return true;
}

/* Takes the first copy that no other process has. */
static bool lock_copy(const struct scratch *scratch, struct scratch_copy *copy)
{
    for (int number = 1;; number++) {
        char *path = xasprintf("%s/%d.lock", scratch->top, number);
        int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        free(path);
        if (lock < 0)
            return false;
        if (flock(lock, LOCK_EX | LOCK_NB) == 0) {
            copy->plan = &scratch->plan;
            copy->lock = lock;
            copy->root = xasprintf("%s/%d", scratch->top, number);
            copy->folder = xasprintf("%s%s", copy->root, scratch->plan.origin);
            return true;
        }
        int error = errno;
        close(lock);
        errno = error;
        if (error != EWOULDBLOCK)
            return false;
    }
}

bool scratch_borrow(const struct scratch *scratch, struct scratch_copy *copy,
                    struct interrupts *interrupts)
{
    size_t size = scratch->plan.entries.count * sizeof(uint64_t);
    uint64_t *stamps = MAP_FAILED;
    *copy = (struct scratch_copy){0};
    if (lock_copy(scratch, copy) && (errno = posix_fallocate(copy->lock, 0, (off_t)size)) == 0)
        stamps = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, copy->lock, 0);
    if (stamps == MAP_FAILED) {
        complain("cannot make a scratch copy in %s: %s", scratch->top, strerror(errno));
        return false;
    }
    struct restorer restorer = {&scratch->plan, copy->root, .stamps = stamps,
                                .interrupts = interrupts, .last_turn = time(NULL)};
    restorer.next_progress = restorer.last_turn + FIRST_PROGRESS_SECONDS;
    bool restored = restore(&restorer);
    buffer_free(&restorer.path);
    munmap(stamps, size);
    return restored;
}

void scratch_give_back(struct scratch_copy *copy)
{
    if (copy->root != NULL)
        close(copy->lock);
    free(copy->root);
    free(copy->folder);
}

bool scratch_open(struct scratch *scratch, const struct options *options)
{
    *scratch = (struct scratch){0};
    if (!scratch_plan_make(&scratch->plan, options))
        return false;
    scratch->top = folder_make_temporary();
    if (scratch->top == NULL)
        complain("cannot make a scratch folder: %s", strerror(errno));
    return scratch->top != NULL;
}

void scratch_close(struct scratch *scratch)
{
    if (scratch->top != NULL)
        folder_remove(scratch->top);
    free(scratch->top);
    scratch_plan_free(&scratch->plan);
}
