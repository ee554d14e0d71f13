#pragma once

// What a front end found and probed in the user's sources. It knows no source language.

#include <optional>
#include <string>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/interface.hpp"
#include "hil/core/probe_keys.hpp"
#include "host/model/design/omissions.hpp"
#include "host/model/design/options.hpp"
#include "host/model/design/points.hpp"

namespace hilt {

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
};

struct DecisionTable {
    std::string top;
    Place top_place;
    std::vector<TopPort> ports;
    std::vector<Point> points;  ///< Sorted by place.
    ProbeKeys keys;
    std::vector<Skipped> skipped;
    std::vector<Diagnostic> warnings;
    std::vector<std::string> files;
    Omissions omissions;
    std::optional<FaultTable> faults;
    std::size_t predicate_count = 0;

    /// The predicates are reported as the conditions of one more point, which is not in the table.
    [[nodiscard]] PointId predicate_point() const { return static_cast<PointId>(points.size()); }
    /// The ports of one direction, packed in order, as Interface has them with those clocks.
    [[nodiscard]] std::vector<Port> packed(bool inputs, const std::vector<Clock>& clocks = {}) const;
};

}  // namespace hilt
