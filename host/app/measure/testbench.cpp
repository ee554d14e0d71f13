#include "host/app/measure/testbench.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include <fmt/format.h>

#include "hil/core/parallel.hpp"
#include "hil/core/process.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::measure {
namespace {

using End = TestbenchRun::End;

/// A testbench that never ends would fill the disk with its waveform.
constexpr std::uintmax_t least_free_bytes = std::uintmax_t{256} << 20;
constexpr std::uintmax_t longest_tail = std::uintmax_t{1} << 20;
/// All ones show each bit that is a copy of an unknown one. The random fills are for those that are computed.
constexpr std::size_t further_fills = 7;

/// Empty if there is no such line.
std::string line_with(const fs::path& log, std::string_view text) {
    std::ifstream lines(log, std::ios::binary);
    for (std::string line; std::getline(lines, line);) {
        if (line.find(text) != std::string::npos) return printable(clipped(line, 300));
    }
    return "";
}

std::string tail_of(const fs::path& log) {
    std::ifstream file(log, std::ios::binary);
    if (!file) return "";
    const std::uintmax_t size = fs::file_size(log);
    std::string tail(std::min(size, longest_tail), '\0');
    file.seekg(static_cast<std::streamoff>(size - tail.size()));
    file.read(tail.data(), static_cast<std::streamsize>(tail.size()));
    return size == tail.size() ? tail : "..." + tail;
}

std::string ending_of(const ProcessResult& result) {
    return result.signal != 0 ? fmt::format("signal {} ended it", result.signal)
                              : fmt::format("its exit status was {}", result.exit_code);
}

/// Empty if it has not failed.
std::string failure_of(const ProcessResult& result, const fs::path& log) {
    // Verilator goes on with an empty memory, so the test would not be the one that was written.
    if (const std::string line = line_with(log, "$readmem file not found"); !line.empty())
        return line + "; paths start from the current folder";
    if (result.ok() || result.exit_code == out_of_events_status) return "";
    for (const char* severity : {"%Fatal", "%Error"}) {
        if (std::string line = line_with(log, severity); !line.empty()) return line;
    }
    return ending_of(result);
}

class Runner {
public:
    Runner(Command command, const SearchLimits& limits, fs::path folder)
        : command_(std::move(command)), limits_(limits), folder_(std::move(folder)) {}

    [[nodiscard]] TestbenchRun run_first() const {
        TestbenchRun run{.log = file_of(0, "log"), .reads = {file_of(0, "reads")}};
        write_file(run.log, "");
        const std::optional<ProcessResult> result = run_with(0, run.reason);
        run.log_tail = tail_of(run.log);
        if (!result) {
            run.end = End::stopped;
            return run;
        }
        run.reason = failure_of(*result, run.log);
        run.end = !run.reason.empty() ? End::failed : result->ok() ? End::finished : End::out_of_events;
        if (result->ok() || result->exit_code == out_of_events_status || result->exit_code == failed_status)
            run.waveform = file_of(0, "vcd");
        return run;
    }

    void run_fills(TestbenchRun& run, std::size_t jobs) const {
        std::vector<std::string> reasons(further_fills);
        std::atomic<bool> has_stopped = false;
        parallel_for(further_fills, jobs, [&](std::size_t i) {
            if (has_stopped) return;
            const std::optional<ProcessResult> result = run_with(i + 1, reasons[i]);
            if (result && !result->ok()) reasons[i] = ending_of(*result);
            if (!reasons[i].empty()) has_stopped = true;
        });
        for (std::size_t fill = 1; fill <= further_fills; ++fill) {
            run.fills.push_back(file_of(fill, "vcd"));
            run.reads.push_back(file_of(fill, "reads"));
            run.fill_logs.push_back(file_of(fill, "log"));
        }
        if (!has_stopped) return;
        run.end = End::stopped;
        run.reason = "with other values than 0 for x, " + std::ranges::max(reasons);
        run.waveform.clear();
    }

private:
    [[nodiscard]] fs::path file_of(std::size_t fill, const char* kind) const {
        return folder_ / fmt::format("{}.{}", fill, kind);
    }

    /// If hilt has to stop it, there is a `reason` and no result.
    std::optional<ProcessResult> run_with(std::size_t fill, std::string& reason) const {
        Command command = command_;
        command.arguments.insert(command.arguments.begin() + 1, {folder_.string(), std::to_string(fill)});
        const Deadline deadline(Deadline::Seconds(limits_.timeout), limits_.interrupt);
        for (Process process(command); reason.empty();) {
            if (std::optional<ProcessResult> result = process.wait(deadline.within(Deadline::Seconds(0.2))))
                return result;
            if (deadline.interrupted()) {
                reason = "it was interrupted";
            } else if (deadline.expired()) {
                reason = fmt::format("it had not ended after {} s; call $finish, or raise --timeout", limits_.timeout);
            } else if (fs::space(folder_).available < least_free_bytes) {
                reason = "its waveform and log have nearly filled the disk; call $finish, or set TMPDIR";
            }
        }
        return std::nullopt;
    }

    Command command_;
    const SearchLimits& limits_;
    fs::path folder_;
};

}  // namespace

TestbenchRun run_testbench(const Testbench& testbench, const Design& design, const SessionOptions& options,
                           const Options& given, const SearchLimits& limits, const fs::path& folder) {
    options.progress("building the testbench");
    const TestbenchProgram program = build_testbench(testbench, design, options.jobs);
    // Only the design need be recorded, but Verilator spells an index or an escape in its own way.
    const std::string& scope = testbench.bench.scope;
    const bool is_plain = std::ranges::all_of(
        scope, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '.'; });
    Command command{{program.path, is_plain ? scope : ""}, options.design.folder};
    for (const std::string& text : given.plusargs)
        command.arguments.push_back(text.starts_with('+') ? text : "+" + text);

    const Interruptible running(limits);
    options.progress("running the testbench");
    const Runner runner(std::move(command), limits, folder);
    TestbenchRun run = runner.run_first();
    run.dependence = program.dependence;
    if (program.has_fills && (run.end == End::finished || run.end == End::out_of_events))
        runner.run_fills(run, options.jobs);
    return run;
}

}  // namespace hilt::measure
