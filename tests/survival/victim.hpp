#pragma once

// Work that is done in a process of its own, so that it can be killed or starved.

#include <csignal>
#include <cstddef>
#include <functional>
#include <stdexcept>

#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hil/core/error.hpp"

namespace hilt::testing {

/// Starts `work`. The process exits with the status of the Error that it throws, if it does.
inline pid_t start_victim(const std::function<void()>& work) {
    const pid_t child = fork();
    if (child != 0) return child;
    try {
        work();
    } catch (const Error& error) {
        _exit(static_cast<int>(error.status()));
    } catch (...) {
        _exit(99);
    }
    _exit(0);
}

inline int exit_code_of(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/// Kills `work` as it enters its system call number `call`. Returns false if it ended before that.
inline bool kill_at_call(std::size_t call, const std::function<void()>& work) {
    const pid_t child = start_victim([&] {
        if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) throw std::runtime_error("no ptrace");
        std::raise(SIGSTOP);
        work();
    });
    int status = 0;
    // It stops on entering a call and on leaving it.
    for (std::size_t stops = 0; waitpid(child, &status, 0) == child && WIFSTOPPED(status); ++stops) {
        if (stops > 2 * call) {
            kill(child, SIGKILL);
        } else {
            ptrace(PTRACE_SYSCALL, child, nullptr, nullptr);
        }
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) != 0) throw std::runtime_error("the traced work failed");
    return WIFSIGNALED(status);
}

/// From now on a write past `bytes` fails in this process and its children, much as on a full disk.
inline void limit_files_to(std::size_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_FSIZE, &limit);
}

}  // namespace hilt::testing
