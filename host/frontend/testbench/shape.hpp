#pragma once

// What parameters make of a design's hierarchy, as far as a waveform can show it.

#include <map>
#include <set>
#include <string>

#include "host/model/design/options.hpp"

namespace hilt::bench {

/// Paths start below the top module, and have no escapes.
struct Shape {
    std::map<std::string, std::string> parameters;  ///< The binary digits of each.
    /// These paths leave out unnamed generate blocks, which each simulator numbers in its own way.
    std::set<std::string> present;
    std::set<std::string> absent;               ///< What the sources have only with other parameters.
    std::set<std::string> blocks;               ///< The generate blocks with a signal that any simulator would dump.
    std::set<std::string> arrays;               ///< Of generate blocks or instances.
    std::map<std::string, std::size_t> widths;  ///< The greatest of the vectors with each path.
};

Shape shape_of(DesignOptions options);

}  // namespace hilt::bench
