#include "host/measure/testbench.hpp"

#include <utility>

#include <fmt/format.h>

#include "hil/core/process.hpp"
#include "host/evidence/terminal.hpp"
#include "host/measure/testbench_build.hpp"

namespace hilt::measure {
namespace {

using End = TestbenchRun::End;

/// A testbench that never ends would fill the disk with its waveform.
constexpr std::uintmax_t least_free_bytes = std::uintmax_t{256} << 20;

/// Empty if there is no such line.
std::string line_with(const std::string& output, std::string_view text) {
    const std::size_t found = output.find(text);
    if (found == std::string::npos) return "";
    const std::size_t start = output.rfind('\n', found) + 1;
    return printable(clipped(output.substr(start, output.find('\n', found) - start), 300));
}

/// Empty if it has not failed.
std::string failure_of(const ProcessResult& result) {
    // Verilator goes on with an empty memory, so the test would not be the one that was written.
    if (const std::string line = line_with(result.output, "$readmem file not found"); !line.empty())
        return line + "; paths start from the current folder";
    if (result.ok() || result.exit_code == out_of_events_status) return "";
    for (const char* severity : {"%Fatal", "%Error"}) {
        if (std::string line = line_with(result.output, severity); !line.empty()) return line;
    }
    return result.signal != 0 ? fmt::format("signal {} ended it", result.signal)
                              : fmt::format("its exit status was {}", result.exit_code);
}

TestbenchRun outcome_of(ProcessResult result) {
    std::string reason = failure_of(result);
    const End end = !reason.empty() ? End::failed : result.ok() ? End::finished : End::out_of_events;
    const bool has_waveform =
        result.ok() || result.exit_code == out_of_events_status || result.exit_code == failed_status;
    return {end, std::move(reason), std::move(result.output), has_waveform};
}

}  // namespace

TestbenchRun run_testbench(TestRun& run, const SessionOptions& options, const Options& given,
                           const SearchLimits& limits, const fs::path& waveform) {
    options.progress("building the testbench");
    Command command{{build_testbench(run, options, given), fs::absolute(waveform)}, options.design.folder};
    for (const std::string& text : given.plusargs)
        command.arguments.push_back(text.starts_with('+') ? text : "+" + text);

    options.progress("running the testbench");
    const Deadline deadline(Deadline::Seconds(limits.timeout), limits.interrupt);
    Process process(command);
    for (;;) {
        if (std::optional<ProcessResult> result = process.wait(deadline.within(Deadline::Seconds(0.2))))
            return outcome_of(std::move(*result));
        std::string reason;
        if (deadline.interrupted()) {
            reason = "it was interrupted";
        } else if (deadline.expired()) {
            reason = fmt::format("it had not ended after {} s; call $finish, or raise --timeout", limits.timeout);
        } else if (fs::space(waveform.parent_path()).available < least_free_bytes) {
            reason = "its waveform has nearly filled the disk; call $finish, or set TMPDIR";
        }
        if (!reason.empty()) return {End::stopped, reason, process.stop().output};
    }
}

}  // namespace hilt::measure
