/* The system calls that the guard watches: the seccomp filter that reports them, and the reading of
 * their arguments from the calling process. */
#pragma once

#include <linux/seccomp.h>
#include <sys/types.h>

#include "base/buffer.h"
#include "cli/supervisor/guard/address.h"
#include "cli/supervisor/guard/file_change.h"

/* An option of prctl that no kernel has. It is how a guard finds one around it; see nesting.h. */
enum { PRCTL_JOIN_GUARD = 0x52414345 };

/* Appends the filter as BPF. With `watching` false, it allows everything. False if the kernel is
 * too old, or does not allow seccomp. */
bool syscalls_make_filter(bool watching, struct buffer *filter);

/* Loads it into this process. Returns the descriptor that notifications come from if `listening`,
 * and else 0; or -1 with errno set. */
int syscalls_load_filter(const struct buffer *filter, bool listening);

enum attempt_kind {
    ATTEMPT_HARMLESS,
    ATTEMPT_UNREADABLE, /* the kernel does not let this process look into that one */
    ATTEMPT_FOREIGN,    /* any call of a program for another processor, such as a 32-bit one */
    ATTEMPT_CONNECT,
    ATTEMPT_LISTEN,
    ATTEMPT_CONNECT_UNIX,
    ATTEMPT_BIND_UNIX,
    ATTEMPT_CHANGE,
};

struct attempt {
    enum attempt_kind kind;
    struct tcp_address address; /* to connect to */
    char *socket_path;          /* of a Unix socket; absolute */
    ino_t socket;               /* to listen on */
    struct file_change change;
};

/* Free the attempt afterwards. */
void syscalls_read_attempt(const struct seccomp_notif *notification, struct attempt *attempt);
void attempt_free(struct attempt *attempt);

bool syscalls_is_join(const struct seccomp_notif *notification);
