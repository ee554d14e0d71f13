// New files reach the disk before they replace old ones. The order is read from the system calls themselves.

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <set>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "host/evidence/bundle/replacement.hpp"
#include "tests/support/workspace.hpp"
#include "tests/survival/victim.hpp"

namespace hilt::testing {
namespace {

/// Runs `work` in a process that is stopped before each fsync, for `on_sync` to see the path and the folders.
void watch_syncs(const std::function<void()>& work, const std::function<void(const fs::path&)>& on_sync) {
    const pid_t child = start_victim([&] {
        if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) throw std::runtime_error("no ptrace");
        std::raise(SIGSTOP);
        work();
    });
    int status = 0;
    for (pid_t thread = 0; (thread = waitpid(-1, &status, __WALL)) > 0 && (thread != child || WIFSTOPPED(status));) {
        ptrace(PTRACE_SETOPTIONS, thread, nullptr, PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE);
        __ptrace_syscall_info call{};
        ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof call, &call);
        if (call.op == PTRACE_SYSCALL_INFO_ENTRY && call.entry.nr == SYS_fsync)
            on_sync(fs::read_symlink(fmt::format("/proc/{}/fd/{}", child, call.entry.args[0])));
        ptrace(PTRACE_SYSCALL, thread, nullptr, nullptr);
    }
    REQUIRE(status == 0);
}

/// The exit status of `work`, in a process whose every fsync fails with `cause`.
int status_with_failing_sync(unsigned cause, const std::function<void()>& work) {
    return exit_code_of(start_victim([&] {
        std::array<sock_filter, 4> rules{{{BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
                                          {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, SYS_fsync},
                                          {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | cause},
                                          {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW}}};
        const sock_fprog filter{rules.size(), rules.data()};
        if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
            throw std::runtime_error("no seccomp");
        work();
    }));
}

void replace_both(const fs::path& folder, const std::string& text) {
    const std::vector<std::string> names{"failures/one.csv", "report.json"};
    const Replacement replacement(folder);
    for (const std::string& name : names) write_file(replacement.stage() / name, text);
    replacement.commit(names);
}

TEST_CASE("results are on the disk before their journal, and the journal before any replaces an old file") {
    const Workspace work;
    const fs::path folder = fs::canonical(work.path());
    replace_both(folder, "old");
    using Names = std::set<fs::path>;
    Names staging;
    Names journalled;
    Names replaced;
    const auto record = [&](const fs::path& path) {
        const bool is_old = work.read("failures/one.csv") == "old";
        const bool has_journal = fs::exists(folder / ".hilt-stage/journal");
        CHECK((is_old || (has_journal && work.read("report.json") == "new")));
        (!has_journal ? staging : is_old ? journalled : replaced).insert(path.lexically_relative(folder));
    };
    watch_syncs([&] { replace_both(folder, "new"); }, record);
    CHECK(staging == Names{".", ".hilt-stage", ".hilt-stage/draft", ".hilt-stage/files", ".hilt-stage/files/failures",
                           ".hilt-stage/files/failures/one.csv", ".hilt-stage/files/report.json"});
    CHECK(journalled == Names{".hilt-stage"});
    CHECK(replaced == Names{".", "failures"});
}

TEST_CASE("a single file is on the disk before it replaces another, and a new one waits for nothing") {
    const Workspace work;
    std::vector<std::string> seen;
    const auto record = [&](const fs::path& path) {
        seen.push_back((fs::is_directory(path) ? "folder" : read_file(path)) + " beside " + work.read("top.v"));
    };
    watch_syncs([&] { work.write("top.v", "old"); }, record);
    watch_syncs([&] { work.write("top.v", "new"); }, record);
    CHECK(seen == std::vector<std::string>{"new beside old", "folder beside new"});
}

TEST_CASE("what the disk did not take replaces nothing, and a file system that cannot sync still works") {
    const Workspace work;
    replace_both(work.path(), "old");
    const auto results = [&] { replace_both(work.path(), "new"); };
    const auto single = [&] { work.write("report.json", "single"); };
    CHECK(status_with_failing_sync(EIO, results) == 3);
    CHECK(status_with_failing_sync(EIO, single) == 3);
    finish_replacement(work.path());
    CHECK(work.read("report.json") + work.read("failures/one.csv") == "oldold");
    CHECK(std::ranges::distance(fs::directory_iterator(work.path())) == 2);

    CHECK(status_with_failing_sync(EINVAL, results) == 0);
    CHECK(status_with_failing_sync(EINVAL, single) == 0);
    CHECK(work.read("report.json") + work.read("failures/one.csv") == "singlenew");
}

}  // namespace
}  // namespace hilt::testing
