#pragma once

// Looks through a simulation's log, a line at a time.

#include <memory>
#include <optional>

#include "host/run/testbench/options.hpp"

namespace hilt::measure {

struct LogLine {
    std::uint64_t number = 0;
    std::string text;  ///< Its start, fit to print.
};

/// The first lines of each kind.
struct LogFindings {
    std::optional<LogLine> pass;
    std::optional<LogLine> failure;
    std::optional<LogLine> simulator_error;  ///< What a simulator prints for `$error`, `$fatal` or an assertion.
    std::vector<LogLine> suspects;           ///< They look like errors or failures.
};

/// Logs up to this size are read whole, in any encoding, and are kept in the bundle.
inline constexpr std::uintmax_t largest_kept_log = std::uintmax_t{8} << 20;

class LogScanner {
public:
    /// Throws an input error if a pattern is no regular expression, or if the one for a pass would match an empty line.
    explicit LogScanner(const Options& given);

    /// Errors call the file `name`.
    [[nodiscard]] LogFindings scan(const fs::path& file, const std::string& name) const;

private:
    struct Patterns;
    std::shared_ptr<const Patterns> patterns_;
};

}  // namespace hilt::measure
