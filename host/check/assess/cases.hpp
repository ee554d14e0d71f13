#pragma once

// The known-answer cases, which are built into the program. cases/answers.toml explains their form.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/files.hpp"

namespace hilt::assess {

/// What one path into report.json must lead to.
struct Answer {
    std::vector<std::string> path;
    std::vector<std::string> values;  ///< Each as JSON.
};

struct Case {
    std::string name;
    std::string claim;
    std::string why;
    std::string instance;  ///< Empty for the whole report.
    std::vector<Answer> answers;
};

/// A copy of an earlier run's results in which an instance's first condition is falsely called covered.
struct Forgery {
    std::string from;
    std::string instance;
};

/// One command, and the cases that its results decide.
struct Run {
    std::string name;                  ///< Also the folder of its results.
    std::optional<Forgery> forgery;    ///< Made in that folder before the command starts.
    std::vector<std::string> command;  ///< The words after `hilt`.
    int exit_status = 0;
    std::vector<Case> cases;
};

/// The text of answers.toml.
std::string_view built_in_answers();

/// The runs of such a text, in order. Throws if it is malformed.
std::vector<Run> read_runs(std::string_view answers);

/// Writes the designs and vector files that the built-in runs name.
void write_designs(const fs::path& folder);

}  // namespace hilt::assess
