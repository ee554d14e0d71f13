#include "hil/core/process.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <string_view>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hil/core/disk.hpp"
#include "hil/core/error.hpp"

namespace hilt {
namespace {

/// A program that prints without end must not take hilt's memory with it.
off_t output_limit() {
    // `ulimit -f` applies to a file in memory too.
    rlimit files{};
    getrlimit(RLIMIT_FSIZE, &files);
    return static_cast<off_t>(std::min(files.rlim_cur, rlim_t{64} << 20U));
}

/// Has the kernel kill the calling process's group when either end of a pipe closes. Only hilt keeps the ends, so that
/// happens when hilt ends, even by SIGKILL. The signal for a parent's death would miss a compiler's own children.
void tie_group_to(const std::array<int, 2>& lifeline) {
    for (const int end : lifeline) {
        syscall(SYS_fcntl, end, F_SETOWN, -getpid());
        syscall(SYS_fcntl, end, F_SETSIG, SIGKILL);
        syscall(SYS_fcntl, end, F_SETFL, O_ASYNC);
    }
}

Error start_error(const Command& command, int cause) {
    return tool_error(
        "cannot-start"_name,
        fmt::format("cannot start '{}': {}", command.arguments.front(), std::generic_category().message(cause)),
        "run 'hilt doctor' to see which tools are missing");
}

}  // namespace

std::vector<std::string> environment_with(const Variables& variables) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const auto replaces = [&](const auto& pair) { return std::string_view(*entry).starts_with(pair.first + "="); };
        if (std::ranges::none_of(variables, replaces)) entries.emplace_back(*entry);
    }
    for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1, nullptr);
    std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

// Output goes to a file in memory, not to a pipe, so the child never blocks on a parent that is busy elsewhere.
Process::Process(const Command& command) : output_(memfd_create("output", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
    std::vector<std::string> arguments = command.arguments;
    std::vector<std::string> environment = environment_with(command.environment);
    const std::vector<char*> argv = pointers_to(arguments);
    const std::vector<char*> envp = pointers_to(environment);

    std::array<int, 2> failure{};
    if (output_ < 0 || ftruncate(output_, output_limit()) != 0 || fcntl(output_, F_ADD_SEALS, F_SEAL_GROW) != 0 ||
        pipe2(lifeline_.data(), O_CLOEXEC) != 0 || pipe2(failure.data(), O_CLOEXEC) != 0) {
        const int cause = errno;
        close_descriptors();
        throw start_error(command, cause);
    }
    const pid_t parent = getpid();
    id_ = fork();
    if (id_ == 0) {
        // A preloaded library, such as umockdev's, wraps the calls on files in locks. Another thread may have held one
        // at the fork, and nothing would ever release it here. So these go straight to the kernel.
        setpgid(0, 0);
        tie_group_to(lifeline_);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent) _exit(127);
        syscall(SYS_dup3, syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO, 0);
        syscall(SYS_dup3, output_, STDOUT_FILENO, 0);
        syscall(SYS_dup3, output_, STDERR_FILENO, 0);
        for (const int descriptor : command.inherited) syscall(SYS_fcntl, descriptor, F_SETFD, 0);
        if (command.folder.empty() || syscall(SYS_chdir, command.folder.c_str()) == 0)
            execvpe(argv[0], argv.data(), envp.data());
        const int cause = errno;
        _exit(syscall(SYS_write, failure[1], &cause, sizeof cause) > 0 ? 127 : 126);
    }
    int cause = errno;
    close(failure[1]);
    const bool failed = id_ < 0 || TEMP_FAILURE_RETRY(read(failure[0], &cause, sizeof cause)) > 0;
    close(failure[0]);
    if (failed) {
        if (id_ > 0) reap();
        close_descriptors();
        throw start_error(command, cause);
    }
}

Process::~Process() {
    if (!result_) reap();
    close_descriptors();
}

void Process::close_descriptors() {
    for (int* descriptor : {&output_, &lifeline_.front(), &lifeline_.back()}) close(std::exchange(*descriptor, -1));
}

std::optional<ProcessResult> Process::wait(const Deadline& deadline) {
    auto pause = std::chrono::microseconds(100);
    while (!result_) {
        siginfo_t info{};
        if (waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0) {
            return reap();
        }
        if (deadline.expired()) break;
        std::this_thread::sleep_for(pause);
        pause = std::min(pause * 2, std::chrono::microseconds(4000));
    }
    return result_;
}

std::string Process::output() const {
    std::string text(static_cast<std::size_t>(std::max<off_t>(lseek(output_, 0, SEEK_CUR), 0)), '\0');
    text.resize(static_cast<std::size_t>(std::max<ssize_t>(pread(output_, text.data(), text.size(), 0), 0)));
    return text;
}

ProcessResult Process::stop() {
    return result_ ? *result_ : reap();
}

// The leader is not yet collected here, so its id still names this group and no other.
ProcessResult Process::reap() {
    kill(-id_, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));

    ProcessResult result;
    if (WIFEXITED(status)) result.exit_code = WEXITSTATUS(status);
    if (WIFSIGNALED(status)) result.signal = WTERMSIG(status);
    result.output = output();
    result_ = result;
    return result;
}

ProcessResult run_process(const Command& command, const Deadline& deadline) {
    Process process(command);
    if (auto result = process.wait(deadline)) {
        if (command.hides_full_disk) require_room(command.folder);
        return *result;
    }
    ProcessResult result = process.stop();
    result.expired = !result.ok();
    return result;
}

}  // namespace hilt
