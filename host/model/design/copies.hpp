#pragma once

// What the front end makes of the user's sources: two copies for the tools, and the table of what was probed.

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/interface.hpp"
#include "hil/core/probe_keys.hpp"
#include "host/model/design/omissions.hpp"
#include "host/model/design/options.hpp"
#include "host/model/design/points.hpp"

namespace hilt {

struct Boundary;

struct PrintedCopy {
    std::string text;
    std::vector<Place> lines;  ///< Where each line came from.
};

/// An input or output of the design: a port of the top module, a signal of one, or a port of a black box. An unpacked
/// array counts as one vector, with its lowest indices in the lowest bits.
struct TopPort {
    std::string name;
    Place place;
    bool is_input = true;
    bool is_signed = false;
    std::size_t width = 1;
    std::vector<std::string> elements;  ///< For an array: the subscripts of each element.
    bool ascends = false;               ///< Its bits are numbered as in `[0:7]`.
};

/// Where a fault can be put: a decision or an assignment, in one instance.
struct FaultSite {
    std::optional<std::uint64_t> key;  ///< What selects it. None if it takes no fault.
    /// For each condition of a decision that compares with `<`, `<=`, `>` or `>=`: its text with the other of the two.
    std::vector<std::string> shifted;
};

struct AssignmentSite {
    Place place;
    std::string instance;
    std::string text;
    std::optional<Branch> enclosing;
    FaultSite site;
};

/// The input that selects a fault holds, from bit 0: its kind, an index, the low bits of a key, and a pattern.
struct FaultLayout {
    static constexpr std::size_t kind_width = 3;
    std::size_t index_width = 1;
    std::size_t key_width = 1;
    std::size_t pattern_width = 1;

    [[nodiscard]] std::size_t width() const { return kind_width + index_width + key_width + pattern_width; }
};

/// What a copy with faults has beside its probes.
struct FaultTable {
    FaultLayout layout;
    std::vector<FaultSite> decisions;  ///< By point.
    std::vector<AssignmentSite> assignments;
    std::string package;  ///< The Verilog functions that its hooks call.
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

    std::shared_ptr<const Boundary> boundary;
    Omissions omissions;
    std::set<std::size_t> sizes_left_out;  ///< The conditions of each decision that has a probe but does not count.

    std::map<std::string, bool> first_values;  ///< See first_values_in().

    std::optional<FaultTable> faults;
    std::size_t predicate_count = 0;
    /// The predicates are reported as the conditions of one more point, which is not in the table.
    [[nodiscard]] PointId predicate_point() const { return static_cast<PointId>(points.size()); }
};

}  // namespace hilt
