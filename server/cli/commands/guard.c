#include "base/read.h"
#include "cli/run/safety.h"
#include "cli/supervisor/child.h"
#include "cli/terraform/shell_guard.h"

static bool enter(void *safety)
{
    return safety_enter(safety);
}

static int run_guarded(const struct options *options, struct allowed_hosts *hosts,
                       struct event_base *base, struct interrupts *interrupts)
{
    struct safety safety;
    const struct scratch_copy no_copy = {0};
    int status = EXIT_OWN_ERROR;
    if (safety_open(&safety, base, (int)options->port, hosts, &no_copy)) {
        const struct child_plan plan = {options->command, .prepare = enter, .context = &safety};
        status = child_run(&plan, base, interrupts).status;
        if (!safety_print(&safety, " to \"raceway serve\""))
            status = EXIT_OWN_ERROR;
    }
    safety_close(&safety);
    return status;
}

static int guard(const struct options *options)
{
    struct allowed_hosts hosts = {0};
    struct event_base *base = allocated(event_base_new());
    struct interrupts interrupts;
    interrupts_catch(&interrupts, base);
    int status = allowed_hosts_read(&hosts, options->allowed_hosts)
                     ? run_guarded(options, &hosts, base, &interrupts)
                     : EXIT_OWN_ERROR;
    interrupts_release(&interrupts);
    event_base_free(base);
    allowed_hosts_free(&hosts);
    interrupts_pass_on(&interrupts);
    return status;
}

const struct command guard_command = {
    .name = SHELL_GUARD_OPTION,
    .usage = "[OPTION...] -- COMMAND...",
    .summary = "Run COMMAND under the guard. The wrappers that \"raceway serve\" writes use this.",
    .options = WORDS("--port", "--allow-host"),
    .takes_command = true,
    .run = guard,
};
