#pragma once

// What the front end makes of the user's sources: two copies for the tools, and the table of what was probed.

#include <string>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/interface.hpp"
#include "hil/core/probe_keys.hpp"
#include "host/design/options.hpp"
#include "host/design/points.hpp"

namespace hilt {

struct PrintedCopy {
    std::string text;
    std::vector<Place> lines;  ///< Where each line came from.
};

/// A port of the top module. An unpacked array counts as one vector, with its lowest indices in the lowest bits.
struct TopPort {
    std::string name;
    std::string code;  ///< The name as Verilog source.
    Place place;
    bool is_input = true;
    bool is_signed = false;
    std::size_t width = 1;
    std::string element_type;           ///< For an array: a type that matches its elements,
    std::string dimensions;             ///< its dimensions,
    std::vector<std::string> elements;  ///< and the subscripts of each element.
};

struct Copies {
    std::string top;
    std::string top_code;  ///< The module's name and parameter values, as an instantiation begins.
    Place top_place;
    std::vector<TopPort> ports;
    PrintedCopy plain;
    PrintedCopy instrumented;

    std::vector<Point> points;  ///< Sorted by place.
    ProbeKeys keys;
    std::vector<Skipped> skipped;
    std::vector<Diagnostic> warnings;
    std::vector<std::string> files;

    std::size_t predicate_count = 0;
    /// The predicates are reported as the conditions of one more point, which is not in the table.
    [[nodiscard]] PointId predicate_point() const { return static_cast<PointId>(points.size()); }
};

/// Runs slang on the sources. Throws an input error if they have one. Both copies hold the options' predicates, if
/// there are any; `rising` is then the active edge of the options' clock.
Copies make_copies(const DesignOptions& options, bool rising = true);

}  // namespace hilt
