#pragma once

#include <optional>
#include <set>
#include <string>

#include "host/model/design/decision_table.hpp"

namespace hilt {

/// Whether all of the text fits the pattern, in which `*` stands for any characters and `?` for one.
bool matches_glob(std::string_view pattern, std::string_view text);

/// Whether the pattern matches the path or that of a scope around it, with or without the top module's name.
bool names_instance(std::string_view pattern, std::string_view instance, const std::string& top);

/// Which statement of the user's starts a register at 0, if any: 0 if they all do, and else the number of a pattern.
std::optional<std::size_t> zero_statement(const DesignOptions& options, const std::string& top,
                                          const std::string& name);

/// Moves what `only` and `exclude` leave out, and all in the `libraries`, from the table to its omissions. The logic
/// itself stays, and its probes stand for nothing. Throws an input error for a pattern that matches no file and none of
/// the `instances`.
void select_points(const DesignOptions& options, const std::set<std::string>& instances, DecisionTable& table,
                   const std::set<std::string>& libraries = {});

}  // namespace hilt
