#pragma once

// One copy of the design holds every fault, and a further input selects one or none. Each decision is exclusive-ored
// with a function that works its tree out twice, as written and with the fault. The user's operands and their widths
// stay as they are, so with no fault selected the copy can be proved equal to the design.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "host/frontend/verilog/probes/probes.hpp"

namespace hilt {

/// The fault input as a module sees it. A subroutine gets it as an argument.
inline constexpr const char* fault_in_module = "hilt__top.hilt_fault";

class FaultHooks {
public:
    /// The decisions with the keys `faultless` get no hook.
    explicit FaultHooks(const std::vector<std::uint64_t>& faultless = {})
        : faultless_(faultless.begin(), faultless.end()) {}

    /// Whether the decision at a node must go without a hook.
    bool spares(const syntax::SyntaxNode& node, const Probes::Key& key);
    /// Whether a decision within the node has gone without, so that its value must not be inverted either.
    [[nodiscard]] bool has_spared(const syntax::SyntaxNode& node) const;
    /// An expression that is true when the selected fault changes the decision's outcome. `conditions` and `ties` are
    /// one bit of Verilog for each condition: its truth, and whether the operands of its comparison are equal.
    std::string flip(const Context& context, const Probes::Key& key, const Tree& tree,
                     const std::vector<std::string>& conditions, const std::vector<std::string>& ties,
                     std::vector<std::string> shifted);
    /// An expression that is true when the assignment is selected. With no `key`, the assignment is only listed.
    std::string inversion(const Context& context, const std::optional<Probes::Key>& key, AssignmentSite site);
    /// Instances share their text, so only the first to come with a piece of code may put it at a node.
    bool is_new(const syntax::SyntaxNode& node, const std::string& code) { return placed_.emplace(&node, code).second; }

    /// Gives the table its faults, and the edits their package. `renumbered` has each point's final id.
    void finish(DecisionTable& table, const std::vector<PointId>& renumbered, Edits& edits) const;

private:
    std::set<std::uint64_t> faultless_;
    std::set<const syntax::SyntaxNode*> spared_;  ///< With all the nodes around them.
    std::map<std::string, std::pair<std::size_t, Tree>> shapes_;
    std::map<std::uint64_t, std::vector<std::string>> hooked_;  ///< By key: as FaultSite::shifted.
    std::vector<AssignmentSite> assignments_;
    std::set<std::pair<const syntax::SyntaxNode*, std::string>> placed_;
};

}  // namespace hilt
