#include "host/run/oracle/model_errors.hpp"

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstddef>
#include <cstring>
#include <iterator>
#include <optional>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "host/run/oracle/model.hpp"

namespace hilt {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::size_t compiler_lines = 30;
constexpr std::size_t printed_lines = 10;
constexpr std::size_t line_length = 500;

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        lines.push_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

std::string excerpt(Lines lines) {
    std::string text;
    for (const std::string_view line : lines) {
        text += fmt::format("  {}{}\n", line.substr(0, line_length), line.size() > line_length ? "..." : "");
    }
    return text;
}

/// Reads the `file:line:` or `file:line:column:` that a compiler's line starts with.
std::optional<Place> place_in(std::string_view line) {
    const char* const end = line.data() + line.size();
    for (std::size_t colon = line.find(':'); colon != std::string_view::npos; colon = line.find(':', colon + 1)) {
        Place place{.file = std::string(line.substr(0, colon))};
        const char* const rest = std::from_chars(line.data() + colon + 1, end, place.line).ptr;
        if (place.line == 0 || rest == end || *rest != ':') continue;
        std::from_chars(rest + 1, end, place.column);
        return place;
    }
    return std::nullopt;
}

/// The user's headers are found from the model's folder, so their names start as its own does.
bool is_users(const Place& place, const fs::path& model) {
    const fs::path file = place.file;
    std::error_code ignored;
    if (file.filename() == model_header_name || file.filename() == systemc_header_name) return false;
    if (!fs::exists(file, ignored)) return false;
    return file.is_absolute() == model.is_absolute() && place.file.starts_with(model.parent_path().string());
}

/// An error inside a template or macro of a library is placed where the user's code called for it: the compiler
/// names that before the error for a template, and after it for a macro.
Place blame(Lines lines, std::size_t error, const fs::path& model) {
    std::vector<std::string_view> order(lines.rend() - static_cast<std::ptrdiff_t>(error) - 1, lines.rend());
    std::erase_if(order, [&](std::string_view line) { return line != lines[error] && !contains(line, " required "); });
    std::ranges::copy(lines.subspan(error + 1), std::back_inserter(order));
    for (const std::string_view line : order) {
        if (const std::optional<Place> place = place_in(line); place && is_users(*place, model)) return *place;
    }
    return {.file = model.string()};
}

std::string moment(const std::string& test, const ModelFailure& failure) {
    switch (failure.phase) {
        case mailbox::Phase::starting:
            return fmt::format("while starting, before test '{}'", test);
        case mailbox::Phase::constructing:
            return fmt::format("in its constructor, before step 0 of test '{}'", test);
        case mailbox::Phase::stepping:
            return fmt::format("in test '{}', step {}", test, failure.step);
        default:
            return fmt::format("in its destructor, after test '{}'", test);
    }
}

std::string crash_hint(int signal) {
    switch (signal) {
        case SIGABRT:
            return "look for a failed assertion, or an index outside a container";
        case SIGFPE:
            return "look for a division by zero";
        case SIGKILL:
            return "the system may have run out of memory; look for state that grows without end";
        default:
            return "look for an index out of range, a null pointer or endless recursion";
    }
}

}  // namespace

Error model_compile_error(const fs::path& file, const ProcessResult& compiler) {
    const std::vector<std::string_view> lines = lines_of(compiler.output);
    Diagnostic diagnostic{.place = {file.string()},
                          .message = "the model does not compile",
                          .hint = "correct the model; it is compiled as one C++20 file",
                          .detail = excerpt(Lines(lines).first(std::min(lines.size(), compiler_lines))),
                          .name = "bad-model"_name};
    constexpr std::string_view marker = " error: ";
    const auto error = std::ranges::find_if(
        lines, [&](std::string_view line) { return contains(line, marker) && place_in(line).has_value(); });
    if (compiler.expired) {
        diagnostic.message += ": the compiler did not finish";
    } else if (error != lines.end()) {
        diagnostic.place = blame(lines, static_cast<std::size_t>(error - lines.begin()), file);
        diagnostic.message += fmt::format(": {}", error->substr(error->find(marker) + marker.size(), line_length));
        if (contains(*error, "hilt::ClockStep")) {
            diagnostic.hint = "ask a clock for its .rises, .falls, .ticks or .level";
        } else if (contains(*error, "hilt::ClockedInputs") || contains(*error, "hilt::Outputs")) {
            diagnostic.hint = "read inputs as in.NAME and assign outputs as out.NAME";
        } else if (contains(*error, "hilt::Inputs")) {
            diagnostic.hint =
                "read inputs as in.NAME and assign outputs as out.NAME; the clock is not an input, but "
                "hilt::ClockedInputs has it";
        } else if (contains(*error, "systemc: No such file") || contains(*error, "systemc.h: No such file")) {
            diagnostic.hint = "install SystemC, which is the package libsystemc-dev on Debian";
        }
    } else if (contains(compiler.output, "undefined reference to `hilt::detail::run_model")) {
        diagnostic.message += ": it does not name its class";
        diagnostic.hint =
            "end the file with 'HILT_MODEL(YourClass);', 'HILT_RULES(...);' or 'HILT_SYSTEMC_MODEL(YourModule);'";
        diagnostic.detail.clear();
    } else if (contains(compiler.output, "multiple definition of `main'")) {
        diagnostic.message += ": it has a main function";
        diagnostic.hint = "remove it, since hilt supplies its own";
        diagnostic.detail.clear();
    } else if (contains(compiler.output, "undefined reference")) {
        diagnostic.hint = "a model is one translation unit, so #include the source files that it needs";
    }
    return {ExitStatus::tool_failed, std::move(diagnostic)};
}

Error model_run_error(const fs::path& file, const std::string& test, const ModelFailure& failure,
                      Deadline::Seconds timeout) {
    Diagnostic diagnostic{.place = {file.string()}};
    const std::string when = moment(test, failure);
    switch (failure.kind) {
        case ModelFailure::Kind::threw:
            diagnostic.name = "model-threw"_name;
            diagnostic.message = fmt::format("the model threw an exception {}: {}", when, failure.exception);
            diagnostic.hint = "a model gets any inputs; leave the outputs unassigned where they are not specified";
            break;
        case ModelFailure::Kind::unfit:
            diagnostic.name = "model-unfit"_name;
            diagnostic.message = "the model does not fit the design: " + failure.exception;
            diagnostic.hint = "make each sc_in and sc_out a public member with the name of one of the design's ports";
            break;
        case ModelFailure::Kind::even:
            diagnostic.name = "model-even-bit"_name;
            diagnostic.message =
                fmt::format("{}, the model gave the one-bit output {}, which is true but has the low bit 0", when,
                            failure.exception);
            diagnostic.hint = "write '(value) != 0' for its truth, or '(value) & 1' for its low bit";
            break;
        case ModelFailure::Kind::crashed: {
            diagnostic.name = "model-crashed"_name;
            const char* const name = sigdescr_np(failure.code);
            diagnostic.message = fmt::format("the model crashed {}: {} (signal {})", when,
                                             name == nullptr ? "Unknown signal" : name, failure.code);
            diagnostic.hint = crash_hint(failure.code);
            break;
        }
        case ModelFailure::Kind::exited:
            diagnostic.name = "model-exited"_name;
            diagnostic.message = fmt::format("the model exited with status {} {}", failure.code, when);
            diagnostic.hint = "return from step() instead of calling exit()";
            break;
        case ModelFailure::Kind::hung:
            diagnostic.name = "model-hung"_name;
            diagnostic.message = fmt::format("the model hung {}: no progress for {:g} s", when, timeout.count());
            diagnostic.hint = "look for a loop that never ends; step() must return once for each step";
            break;
    }
    if (const std::vector<std::string_view> lines = lines_of(failure.output); !lines.empty()) {
        diagnostic.detail =
            "the model last printed:\n" + excerpt(Lines(lines).last(std::min(lines.size(), printed_lines)));
    }
    return {ExitStatus::tool_failed, std::move(diagnostic)};
}

}  // namespace hilt
