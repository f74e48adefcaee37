#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/read.h"
#include "base/text.h"
#include "cli/explore/driver.h"
#include "cli/files.h"
#include "cli/scenario_source.h"
#include "explore/findings/summary.h"

enum { MAX_ACCEPT_SIZE = 1 << 20 };

/* A name or glob on each line, and comments after #. */
static bool read_accepted(const char *path, json_t *accepted)
{
    struct buffer text = {0};
    bool read = path == NULL || file_read(path, MAX_ACCEPT_SIZE, &text);
    if (!read)
        complain("cannot read %s: %s", path, strerror(errno));
    const char *line = buffer_text(&text), *unmarked = text_after(line, "\xef\xbb\xbf");
    for (line = unmarked ? unmarked : line; *(line += strspn(line, " \t\r\n")) != '\0';) {
        size_t length = strcspn(line, " \t\r\n#");
        if (length > 0)
            json_array_append_new(accepted, json_stringn_nocheck(line, length));
        line += length > 0 ? length : strcspn(line, "\n");
    }
    if (read && strlen(buffer_text(&text)) < text.length) {
        complain("%s is not UTF-8 text", path);
        read = false;
    }
    buffer_free(&text);
    return read;
}

static bool read_shard(const char *text, struct fault_filter *filter)
{
    if (text == NULL)
        return true;
    char *number = xstrndup(text, strcspn(text, "/"));
    const char *count = text_after(text + strlen(number), "/");
    bool valid = count != NULL && text_to_integer(number, &filter->shard) &&
                 text_to_integer(count, &filter->shards) && filter->shards > 0 &&
                 filter->shard >= 0 && filter->shard <= filter->shards;
    if (!valid)
        complain("--shard must be like 2/4, which is part 2 of 4, and not \"%s\"", text);
    free(number);
    return valid;
}

/* Each job gets its own. A server that the user runs can serve only one job. */
static bool read_upstreams(struct driver *driver)
{
    struct options *options = &driver->options;
    driver->upstreams = xcalloc((size_t)options->jobs, sizeof(struct upstreams));
    driver->exploration.baseline.symbols.apis = driver->upstreams->apis;
    for (int64_t job = 0; job < options->jobs; job++) {
        if (!upstreams_read(&driver->upstreams[job], options->upstreams))
            return false;
        for (size_t i = 0; i < driver->upstreams->count && options->jobs > 1; i++) {
            if (!driver->upstreams->all[i].upstream.is_own) {
                inform("making one run at a time, since all runs share the upstream's URL");
                options->jobs = 1;
            }
        }
    }
    return true;
}

/* Arguments may hold secrets, so the id is too short to give one away. */
static void identify_search(struct driver *driver)
{
    const struct options *options = &driver->options;
    uint64_t hash = hash_text(0, buffer_text(driver->exploration.base));
    for (char **word = options->command; *word != NULL; word++)
        hash = hash_text(hash, *word);
    hash = hash_text(hash, options->controller != NULL ? options->controller : "");
    hash = hash_number(hash, (uint64_t)options->overrides.seed);
    hash = hash_number(hash, exploration_upstream(&driver->exploration) != NULL);
    snprintf(driver->search_id, sizeof(driver->search_id), "%04x", (unsigned)(hash & 0xffff));
}

static bool resume(struct driver *driver)
{
    json_t *earlier = driver->folder.earlier;
    const char *id = value_text(earlier, "search"), *out = driver->folder.path;
    if (!driver->options.resume || earlier == NULL)
        return true;
    if (id != NULL && !text_is(id, driver->search_id))
        complain("%s holds a search with another command, scenario or seed; leave out --resume",
                 out);
    else if (id == NULL || !summary_restore(earlier, &driver->exploration))
        complain("%s/summary.json lacks what --resume needs, as that of release 0.2.0 does; leave "
                 "out --resume",
                 out);
    else
        return true;
    return false;
}

static int explore_into_folder(struct driver *driver)
{
    identify_search(driver);
    int status = output_folder_open(&driver->folder, driver->options.out) && resume(driver)
                     ? driver_run(driver)
                     : EXIT_OWN_ERROR;
    output_folder_close(&driver->folder);
    return status;
}

static int explore_into_temporary_folder(struct driver *driver)
{
    if (driver->options.resume)
        return complain("--resume needs --out, with the folder of the search to go on with");
    char *folder = folder_make_temporary();
    if (folder == NULL)
        return complain("cannot make a temporary folder: %s", strerror(errno));
    driver->options.out = folder;
    int status = explore_into_folder(driver);
    rmdir(folder); /* if there are no results in it */
    free(folder);
    return status;
}

static int explore(const struct options *options)
{
    struct buffer base = {0};
    struct driver driver = {
        .options = *options,
        .exploration = {&base, options->max_runs, options->timeout_ms, json_array(),

                        .queue.filter = {options->only, options->skip}},
    };
    driver.options.scenario = json_string_value(json_array_get(options->operands, 0));
    driver.options.jobs += options->jobs == 0;
    int status = EXIT_OWN_ERROR;
    if (read_upstreams(&driver) && read_shard(options->shard, &driver.exploration.queue.filter) &&
        read_accepted(options->accept, driver.exploration.accepted) &&
        scenario_source_read(driver.options.scenario, &base))
        status = options->out != NULL ? explore_into_folder(&driver)
                                      : explore_into_temporary_folder(&driver);
    exploration_free(&driver.exploration);
    for (int64_t job = 0; job < driver.options.jobs; job++)
        upstreams_close(&driver.upstreams[job]);
    free(driver.upstreams);
    json_decref(driver.exploration.accepted);
    buffer_free(&base);
    interrupts_pass_on(&driver.interrupts);
    return status;
}

const struct command explore_command = {
    .name = "explore",
    .usage = "[SCENARIO] [OPTION...] -- COMMAND...",
    .summary =
        "Find the faults that break COMMAND, group them by cause, and write a scenario for each.\n"
        "COMMAND runs many times, each time against a fresh server and in a scratch copy of this\n"
        "folder. It has to pass under SCENARIO, which holds in every run.\n\n"
        "Exits 0 if nothing new was found, and 1 for findings. Exits 125 for Raceway's own "
        "errors,\n"
        "if no fault could be judged, or if a run went wrong and the search did not find out why.",
    .options = WORDS("--out", "--jobs", "--only", "--skip", "--resume", "--max-runs", "--shard",
                     "--accept", "--keep-output", "--controller", "--real-time", "--timeout",
                     "--upstream", "--apply", "--exclude", "--allow-host", "--unguarded", "--seed"),
    .max_operands = 1,
    .takes_command = true,
    .run = explore,
};
