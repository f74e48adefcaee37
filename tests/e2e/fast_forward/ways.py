"""Every way to wait for some seconds on x86-64 Linux. Each returns what its calls reported."""

import ctypes
import errno
import os
import select
import signal
import socket
import struct
import subprocess
import threading
import time

libc = ctypes.CDLL(None, use_errno=True)
libc.syscall.restype = ctypes.c_long

WAYS = {}
# A process has one of these timers.
ONE_AT_A_TIME = {"setitimer"}
FOUND_BY_SIGWAIT = {signal.SIGALRM, signal.SIGRTMIN + 1}
SILENT_PIPE, _ = os.pipe()


def way(function):
    WAYS[function.__name__] = function
    return function


def call(number, *arguments):
    wide = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result = libc.syscall(number, *wide)
    return errno.errorcode[ctypes.get_errno()] if result == -1 else result


def memory(layout, *values):
    return ctypes.create_string_buffer(struct.pack(layout, *values))


def parts(seconds, per_second=10**9):
    return divmod(int(seconds * per_second) + 1, per_second)


def timespec(seconds, clock=None):
    return memory("qq", *parts(seconds + (0 if clock is None else time.clock_gettime(clock))))


def timer_setting(seconds, interval=0):
    return memory("qqqq", *(parts(interval) if interval else (0, 0)), *parts(seconds))


def milliseconds(seconds):
    return int(seconds * 1000) + 1


@way
def nanosleep(seconds):
    return call(35, timespec(seconds), 0)


@way
def clock_nanosleep(seconds):
    return call(230, time.CLOCK_REALTIME, 0, timespec(seconds), 0)


@way
def clock_nanosleep_until(seconds):
    return call(230, time.CLOCK_BOOTTIME, 1, timespec(seconds, time.CLOCK_BOOTTIME), 0)


@way
def futex(seconds):
    return call(202, memory("i", 0), 128, 0, timespec(seconds))


@way
def futex_until(seconds):
    return call(202, memory("i", 0), 137, 0, timespec(seconds, time.CLOCK_MONOTONIC), 0, -1)


@way
def futex_until_date(seconds):
    return call(202, memory("i", 0), 393, 0, timespec(seconds, time.CLOCK_REALTIME), 0, -1)


@way
def futex_waitv(seconds):
    word = memory("i", 0)
    waiter = memory("QQII", 0, ctypes.addressof(word), 130, 0)
    result = call(449, waiter, 1, 0, timespec(seconds, time.CLOCK_MONOTONIC), time.CLOCK_MONOTONIC)
    return futex(seconds) if result == "ENOSYS" else result


def poll_with(number, *rest):
    entry = memory("ihh", SILENT_PIPE, select.POLLIN, -1)
    return call(number, entry, 1, *rest), struct.unpack_from("ihh", entry)[2]


@way
def poll(seconds):
    return poll_with(7, milliseconds(seconds))


@way
def ppoll(seconds):
    left = timespec(seconds)
    return poll_with(271, left, 0, 8), struct.unpack_from("qq", left)


def select_with(number, left):
    readable = memory("128s", (1 << SILENT_PIPE).to_bytes(128, "little"))
    result = call(number, SILENT_PIPE + 1, readable, 0, 0, left, 0)
    return result, any(readable.raw), struct.unpack_from("qq", left)


@way
def plain_select(seconds):
    return select_with(23, memory("qq", *parts(seconds, 10**6)))


@way
def pselect(seconds):
    return select_with(270, timespec(seconds))


def epoll_with(number, timeout):
    with select.epoll() as epoll:
        epoll.register(SILENT_PIPE, select.EPOLLIN)
        return call(number, epoll.fileno(), memory("12x"), 1, timeout, 0, 8)


@way
def epoll_wait(seconds):
    return epoll_with(232, milliseconds(seconds))


@way
def epoll_pwait(seconds):
    return epoll_with(281, milliseconds(seconds))


@way
def epoll_pwait2(seconds):
    result = epoll_with(441, timespec(seconds))
    return epoll_pwait(seconds) if result == "ENOSYS" else result


@way
def sigtimedwait(seconds):
    return call(128, memory("Q", 1 << signal.SIGUSR2 - 1), 0, timespec(seconds), 8)


@way
def semtimedop(seconds):
    semaphore = call(64, 0, 1, 0o600)
    result = call(220, semaphore, memory("Hhh", 0, -1, 0), 1, timespec(seconds))
    call(66, semaphore, 0, 0)
    return result


@way
def socket_timeout(seconds):
    one, other = socket.socketpair()
    with one, other:
        timeout = struct.pack("qq", *parts(seconds, 10**6))
        one.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, timeout)
        return call(45, one.fileno(), memory("x"), 1, 0, 0, 0)


@way
def setitimer(seconds):
    signal.setitimer(signal.ITIMER_REAL, seconds + 1e-6)
    return signal.sigwait({signal.SIGALRM}), signal.getitimer(signal.ITIMER_REAL)


@way
def posix_timer(seconds):
    number, timer = signal.SIGRTMIN + 1, memory("i", 0)
    call(
        222, time.CLOCK_REALTIME, memory("qiii44x", 7, number, 4, threading.get_native_id()), timer
    )
    (timer,) = struct.unpack_from("i", timer)
    call(223, timer, 1, timer_setting(time.time() + seconds + 1e-6), 0)
    return signal.sigwaitinfo({number}).si_code, call(225, timer), call(226, timer)


@way
def timerfd(seconds):
    with open(call(283, time.CLOCK_MONOTONIC, os.O_CLOEXEC), "rb", 0) as timer:
        call(286, timer.fileno(), 0, timer_setting(seconds), 0)
        return struct.unpack("Q", timer.read(8))


@way
def timerfd_in_epoll(seconds):
    with open(call(283, time.CLOCK_MONOTONIC, os.O_NONBLOCK), "rb", 0) as timer:
        call(286, timer.fileno(), 1, timer_setting(time.monotonic() + seconds), 0)
        with select.epoll() as epoll:
            epoll.register(timer, select.EPOLLIN | select.EPOLLET)
            return epoll.poll()[0][1], struct.unpack("Q", timer.read(8)), timer.read(8)


@way
def event(seconds):
    return threading.Event().wait(seconds)


@way
def other_program(seconds):
    return subprocess.run(["sleep", f"{seconds:f}"]).returncode


signal.pthread_sigmask(signal.SIG_BLOCK, FOUND_BY_SIGWAIT)
