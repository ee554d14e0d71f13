#pragma once

// What parameters make of a design's hierarchy, as far as a waveform can show it.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "host/model/design/options.hpp"

namespace hilt::bench {

/// A member of a packed struct or union, or an element of a packed array that is more than a bit, at any depth.
struct Part {
    std::string suffix;  ///< As `.tag` or `[1].valid`.
    std::size_t offset = 0;
    std::size_t width = 1;
    bool ascends = false;  ///< As `[0:7]`.
};

/// Paths start below the top module, and have no escapes.
struct Shape {
    std::map<std::string, std::string> parameters;  ///< The binary digits of each.
    /// These paths leave out unnamed generate blocks, which each simulator numbers in its own way.
    std::set<std::string> present;
    std::set<std::string> absent;               ///< What the sources have only with other parameters.
    std::set<std::string> blocks;               ///< The generate blocks with a signal that any simulator would dump.
    std::set<std::string> arrays;               ///< Of generate blocks or instances.
    std::map<std::string, std::size_t> widths;  ///< The greatest of the vectors with each path.
    /// Of each port that has any, and of each element of one that is an unpacked array. Outer parts come first.
    std::map<std::string, std::vector<Part>> parts;
};

/// `ports` has the names of the design's, as in its table.
Shape shape_of(DesignOptions options, const std::set<std::string>& ports);

}  // namespace hilt::bench
