#include "host/run/testbench/log_scan.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

// Unlike std::regex, this keeps its state on the heap, and throws where a match would take too long.
#include <boost/regex.hpp>
#include <fmt/format.h>

#include "hil/core/encoding.hpp"
#include "hil/core/error.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::measure {
namespace {

constexpr std::size_t listed_suspects = 5;

std::optional<boost::regex> compile_pattern(const std::string& pattern, const char* option) {
    if (pattern.empty()) return std::nullopt;
    try {
        return boost::regex(pattern);
    } catch (const boost::regex_error& error) {
        throw input_error(
            "bad-regex"_name, {}, printable(fmt::format("--{} is no regular expression: {}", option, error.what())),
            "write it as for Perl or Python, with a backslash before a bracket, * or + that is plain text");
    }
}

std::unique_ptr<std::istream> open_log(const fs::path& file) {
    std::error_code ignored;
    if (const std::uintmax_t size = fs::file_size(file, ignored); !ignored && size > largest_kept_log)
        return std::make_unique<std::ifstream>(file, std::ios::binary);
    // A simulator prints zero bytes for a string that is shorter than its variable.
    const std::string bytes = read_file(file);
    return std::make_unique<std::istringstream>(as_text(bytes).value_or(bytes));
}

}  // namespace

struct LogScanner::Patterns {
    std::optional<boost::regex> pass;
    std::optional<boost::regex> fail;
    boost::regex suspect{R"((?<![a-z])(err(or)?s?(?![a-z])|fail|fatal|mismatch|wrong|time ?out))", boost::regex::icase};
    /// Quickly rules out most lines, for `suspect` and `simulator_error`.
    boost::regex hint{R"(err|fa[it]|mismatch|wrong|time ?out|\*[EF],)", boost::regex::icase};
    /// As Icarus, Verilator, Questa, GHDL, Vivado, VCS, Xcelium, Riviera and UVM print them. Most can follow the text
    /// of a `$write`. UVM's summary has a count after the severity.
    boost::regex simulator_error{
        R"((ERROR|FATAL): [^:]{1,4096}(:[\\/][^:]{1,4096})?:\d+: |%(Error|Fatal)(-\w+)?: |\*\* (Error|Fatal)\b)"
        R"(|:\((assertion|report) (error|failure)\):|(?<![A-Za-z] )(?<![A-Za-z_])(Error|Fatal|Failure): (?!\s*0\s*$))"
        R"(|(Error|Fatal): "[^"]{1,4096}", \d+|Error-\[|\*[EF],[A-Z]{4}|ASSERT: Error)"
        R"(|[UO]VM_(ERROR|FATAL)(\s*:\s*0*[1-9]|\s+(\S{1,4096}\(\d+\)\s+)?@))"};
    boost::regex colour{R"(\x1b\[[0-9;]*[A-Za-z])"};
    /// What a simulator says of itself, which may name files or quote the command line.
    boost::regex chatter{
        R"(^(VCD|FST|LXT2?) (info|warning): |^(WARNING|INFO): \S+:\d+: \$|^\S+:\d+: \$(finish|stop) called at )"
        R"(|^- (\S*:\d+: Verilog \$|Verilator: |S i m u l a t i o n )|^# (vsim|vlog|vcom|do|Loading|Compiling|-- Compiling) )"
        R"(|^(# )?\*\* Note: \$(finish|stop)|^\$finish called |^(Command|Parsing design file|Loading snapshot)[: ])"};
};

LogScanner::LogScanner(const Options& given)
    : patterns_(std::make_shared<Patterns>(compile_pattern(given.pass_pattern, "pass-pattern"),
                                           compile_pattern(given.fail_pattern, "fail-pattern"))) {
    if (patterns_->pass && boost::regex_search(std::string(), *patterns_->pass)) {
        throw input_error("empty-match"_name, {}, "--pass-pattern matches even an empty line",
                          "give the words that the testbench prints only when it has passed");
    }
}

LogFindings LogScanner::scan(const fs::path& file, const std::string& name) const {
    LogFindings found;
    const std::unique_ptr<std::istream> lines = open_log(file);
    std::uint64_t number = 1;
    for (std::string line; std::getline(*lines, line); ++number) {
        if (line.ends_with('\r')) line.pop_back();
        if (line.find('\x1b') != std::string::npos) line = boost::regex_replace(line, patterns_->colour, "");
        const auto shown = [&] { return LogLine{number, printable(clipped(line, 200))}; };
        try {
            if (!found.pass && patterns_->pass && boost::regex_search(line, *patterns_->pass) &&
                !boost::regex_search(line, patterns_->chatter))
                found.pass = shown();
            if (!found.failure && patterns_->fail && boost::regex_search(line, *patterns_->fail))
                found.failure = shown();
        } catch (const std::runtime_error&) {
            throw input_error("slow-pattern"_name, {name, number}, "a pattern takes too long on this line",
                              "write it without a repeat inside a repeat, and without a leading .*");
        }
        if (!boost::regex_search(line, patterns_->hint)) continue;
        if (found.suspects.size() < listed_suspects && boost::regex_search(line, patterns_->suspect))
            found.suspects.push_back(shown());
        if (!found.simulator_error && boost::regex_search(line, patterns_->simulator_error))
            found.simulator_error = shown();
    }
    if (!lines->eof())
        throw input_error("unreadable-file"_name, {name}, "cannot read this log to its end", "check its permissions");
    return found;
}

}  // namespace hilt::measure
