#pragma once

#include <set>
#include <string>

#include "host/model/design/copies.hpp"

namespace hilt {

/// Whether all of the text fits the pattern, in which `*` stands for any characters and `?` for one.
bool matches_glob(std::string_view pattern, std::string_view text);

/// Whether the pattern matches the path or that of a scope around it, with or without the top module's name.
bool names_instance(std::string_view pattern, std::string_view instance, const std::string& top);

/// Moves what `only` and `exclude` leave out from the tables of `copies` to its omissions. The logic itself stays, and
/// its probes stand for nothing. Throws an input error for a pattern that matches no file and none of the `instances`.
void select_points(const DesignOptions& options, const std::set<std::string>& instances, Copies& copies);

}  // namespace hilt
