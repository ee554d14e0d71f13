#include "sim/virtual_board/foreground.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"

namespace hilt::emulator {
namespace {

constexpr std::array relayed{SIGINT, SIGQUIT, SIGTERM, SIGHUP, abandon_signal};

// A signal handler can reach nothing but globals.
std::atomic<pid_t> foreground_child = 0;

void pass_on(int number, siginfo_t* info, void* /*context*/) {
    // The terminal sends its keys' signals to the whole group, so the child has those already.
    const bool from_keyboard = info->si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
    const int saved = errno;
    const pid_t child = foreground_child;
    if (child > 0 && !from_keyboard) kill(child, number == abandon_signal ? SIGKILL : number);
    errno = saved;
}

class SignalRelay {
public:
    explicit SignalRelay(pid_t child) {
        foreground_child = child;
        struct sigaction action{};
        action.sa_sigaction = pass_on;
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        for (std::size_t i = 0; i < relayed.size(); ++i) sigaction(relayed[i], &action, &before_[i]);
    }
    SignalRelay(const SignalRelay&) = delete;
    SignalRelay& operator=(const SignalRelay&) = delete;
    ~SignalRelay() {
        foreground_child = 0;
        for (std::size_t i = 0; i < relayed.size(); ++i) sigaction(relayed[i], &before_[i], nullptr);
    }

private:
    std::array<struct sigaction, relayed.size()> before_{};
};

std::vector<pid_t> own_children() {
    std::vector<pid_t> children;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc", ignored)) {
        std::string line;
        if (!std::getline(std::ifstream(entry.path() / "stat"), line)) continue;
        // The line reads "PID (NAME) STATE PARENT", and the name may hold anything.
        pid_t id = 0;
        char state = 0;
        pid_t parent = 0;
        std::istringstream(line) >> id;
        std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent;
        if (id > 0 && parent == getpid()) children.push_back(id);
    }
    return children;
}

}  // namespace

Ending run_in_foreground(std::vector<std::string> arguments, int orphan_signal, const Variables& variables) {
    std::vector<std::string> environment = environment_with(variables);
    const std::vector<char*> argv = pointers_to(arguments);
    const std::vector<char*> envp = pointers_to(environment);
    const auto cannot_start = [&](int cause) {
        return input_error("cannot-start"_name, {},
                           fmt::format("cannot start '{}': {}", argv[0], std::generic_category().message(cause)),
                           "after --, name a program on PATH or give its path");
    };

    std::array<int, 2> failure{};
    if (pipe2(failure.data(), O_CLOEXEC) != 0) throw cannot_start(errno);
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, orphan_signal);
        if (getppid() != parent) _exit(127);
        // GLib's sockets have us ignore it, which the child would inherit.
        std::signal(SIGPIPE, SIG_DFL);
        execvpe(argv[0], argv.data(), envp.data());
        const int cause = errno;
        _exit(write(failure[1], &cause, sizeof cause) > 0 ? 127 : 126);
    }
    int cause = errno;
    const SignalRelay relay(child);
    close(failure[1]);
    const bool failed = child < 0 || TEMP_FAILURE_RETRY(read(failure[0], &cause, sizeof cause)) > 0;
    close(failure[0]);
    int status = 0;
    if (child > 0) TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (failed) throw cannot_start(cause);
    if (!WIFSIGNALED(status)) return {.status = WEXITSTATUS(status)};
    const int number = WTERMSIG(status);
    return {.status = 128 + number, .crash_signal = std::ranges::count(relayed, number) > 0 ? 0 : number};
}

Descendants::Descendants() {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

// Each generation becomes ours when the one before it dies. A child's id stays its own until we collect it.
Descendants::~Descendants() {
    for (bool killed = true; killed;) {
        killed = false;
        for (const pid_t child : own_children()) {
            if (kill(child, SIGKILL) == 0 && TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0)) == child) killed = true;
        }
    }
}

}  // namespace hilt::emulator
