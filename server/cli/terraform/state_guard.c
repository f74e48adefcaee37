#include "cli/terraform/state_guard.h"

#include <sys/stat.h>

#include "base/alloc.h"
#include "cli/files.h"
#include "cli/terraform/tfstate.h"

void state_guard_open(struct state_guard *guard, const char *scratch_root)
{
    *guard =
        (struct state_guard){scratch_root, .written = json_object(), .lineages = json_object()};
    /* The clock that files are stamped by. */
    clock_gettime(CLOCK_REALTIME_COARSE, &guard->start);
}

static bool is_in_scratch(const struct state_guard *guard, const char *path)
{
    return guard->scratch_root != NULL && folder_contains(guard->scratch_root, path);
}

/* Its entry in `written`, unless an older file has come to the path, as by renaming a folder. */
static json_t *history_of(const struct state_guard *guard, const char *path)
{
    struct stat status;
    json_t *entry = json_object_get(guard->written, path);
    if (!json_is_boolean(entry) || stat(path, &status) != 0)
        return NULL;
    const struct timespec *changed = &status.st_ctim, *start = &guard->start;
    bool is_new = changed->tv_sec != start->tv_sec ? changed->tv_sec > start->tv_sec
                                                   : changed->tv_nsec >= start->tv_nsec;
    return is_new ? entry : NULL;
}

static bool was_edited(const struct state_guard *guard, const char *path)
{
    json_t *history = history_of(guard, path);
    return json_is_true(history);
}

static void learn_lineage(struct state_guard *guard, const char *path)
{
    struct tfstate state;
    if (!was_edited(guard, path) || !tfstate_read(path, &state))
        return;
    if (state.lineage != NULL)
        json_object_set_new_nocheck(guard->lineages, state.lineage, json_true());
    tfstate_free(&state);
}

static void learn_lineages(struct state_guard *guard)
{
    const char *path;
    json_t *entry;
    json_object_foreach (guard->written, path, entry)
        if (json_is_true(entry))
            learn_lineage(guard, path);
}

static bool has_own_lineage(const struct state_guard *guard, const struct tfstate *state)
{
    return state->lineage != NULL && json_object_get(guard->lineages, state->lineage) != NULL;
}

static char *explain(const struct state_guard *guard, const char *path, const char *resource)
{
    const char *advice = "use \"raceway run --scratch\" to work in a copy without that state";
    if (is_in_scratch(guard, path)) {
        advice = "pass --exclude to keep that file out of the scratch copy";
        path += strlen(guard->scratch_root);
    } else if (guard->scratch_root != NULL) {
        advice = "the scratch copy does not keep that file out of reach, so use a relative path";
    }
    return xasprintf("refused a change to the Terraform state in %s, because it holds %s, which "
                     "may be real; %s (--unguarded allows the change)",
                     path, resource, advice);
}

static char *check_file(struct state_guard *guard, const char *path, bool edits)
{
    bool is_copy = history_of(guard, path) != NULL || is_in_scratch(guard, path);
    if (was_edited(guard, path)) {
        if (!edits)
            learn_lineage(guard, path);
        return NULL;
    }
    struct tfstate state;
    if ((is_copy && !edits) || !tfstate_read(path, &state))
        return NULL;
    bool real = state.foreign != NULL && !tfstate_has_receipt(path);
    if (real && is_copy) {
        learn_lineages(guard);
        real = !has_own_lineage(guard, &state);
    }
    char *refusal = real ? explain(guard, path, state.foreign) : NULL;
    tfstate_free(&state);
    return refusal;
}

char *state_guard_check(struct state_guard *guard, const struct file_change *change)
{
    char *refusal = check_file(guard, change->path, change->kind == FILE_EDIT);
    if (refusal == NULL && change->source != NULL)
        refusal = check_file(guard, change->source, false);
    if (refusal != NULL)
        return refusal;
    bool written =
        change->kind == FILE_EDIT || change->kind == FILE_WRITE || change->source != NULL;
    if (change->source != NULL)
        json_object_set_new_nocheck(guard->written, change->source, json_null());
    json_object_set_new_nocheck(guard->written, change->path,
                                written ? json_boolean(change->kind == FILE_EDIT) : json_null());
    return NULL;
}

void state_guard_write_receipts(struct state_guard *guard)
{
    learn_lineages(guard);
    if (json_object_size(guard->lineages) == 0)
        return;
    const char *path;
    json_t *entry;
    json_object_foreach (guard->written, path, entry) {
        struct tfstate state;
        if (is_in_scratch(guard, path))
            continue;
        if (!tfstate_read(path, &state) || state.foreign == NULL)
            tfstate_remove_receipt(path);
        else if (history_of(guard, path) != NULL && has_own_lineage(guard, &state))
            tfstate_write_receipt(path);
        tfstate_free(&state);
    }
}

void state_guard_close(struct state_guard *guard)
{
    json_decref(guard->written);
    json_decref(guard->lineages);
}
