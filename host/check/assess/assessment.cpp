#include "host/check/assess/assessment.hpp"

#include <exception>
#include <sstream>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/process.hpp"
#include "host/check/assess/cases.hpp"
#include "host/check/assess/reports.hpp"

namespace hilt::assess {
namespace {

using Lines = std::vector<std::string>;

/// Runs the command and keeps what it printed. Returns nothing if it ended as it should, else how it did.
Lines perform(const fs::path& program, const Run& run, const fs::path& folder) {
    if (run.forgery) {
        try {
            fs::copy(folder / run.forgery->from, folder / run.name, fs::copy_options::recursive);
            forge_status(folder / run.name / "report.json", run.forgery->instance);
        } catch (const std::exception& error) {
            return {fmt::format("the results of '{}' could not be forged: {}", run.forgery->from, error.what())};
        }
    }
    Command command{.arguments = run.command, .folder = folder};
    command.arguments.insert(command.arguments.begin(), program.string());
    const ProcessResult result = run_process(command);
    const std::string typed = fmt::format("hilt {}", fmt::join(run.command, " "));
    write_file(folder / (run.name + ".log"), fmt::format("$ {}\n{}", typed, result.output));
    if (result.exit_code == run.exit_status) return {};

    Lines lines{fmt::format("'{}' should exit with status {}, but ended with {} {}", typed, run.exit_status,
                            result.signal != 0 ? "signal" : "status",
                            result.signal != 0 ? result.signal : result.exit_code)};
    std::istringstream output(result.output);
    for (std::string line; std::getline(output, line);) {
        if (line.find("error: ") != std::string::npos) lines.push_back(line);
    }
    return lines;
}

}  // namespace

ExitStatus run_assessment(const fs::path& program, std::string_view answers, const fs::path& folder,
                          const std::function<void(const std::string&)>& show) {
    write_designs(folder);
    write_file(folder / "answers.toml", answers);
    std::size_t total = 0;
    std::size_t failed = 0;
    for (const Run& run : read_runs(answers)) {
        const Lines of_run = perform(program, run, folder);
        for (const Case& known : run.cases) {
            const Lines wrong = of_run.empty() ? differences(known, folder / run.name / "report.json") : of_run;
            show(fmt::format("{:<8}{:<24}{}", wrong.empty() ? "ok" : "FAILED", known.name, known.claim));
            ++total;
            if (wrong.empty()) continue;
            ++failed;
            for (const std::string& line : wrong) show(fmt::format("{:<10}{}", "", line));
            show(fmt::format("{:<10}why: {}", "", known.why));
        }
    }
    show("");
    show(fmt::format("{}: {} of {} cases gave the known answer", failed == 0 ? "PASSED" : "FAILED", total - failed,
                     total));
    return failed == 0 ? ExitStatus::passed : ExitStatus::check_failed;
}

}  // namespace hilt::assess
