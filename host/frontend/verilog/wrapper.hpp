#pragma once

#include <memory>
#include <set>
#include <string>

#include "host/frontend/verilog/rewrite/first_values.hpp"
#include "host/model/design/sources.hpp"

namespace hilt {

/// The printed design, after a prelude that defines what its probes call, and inside a wrapper.
struct VerilogCopy final : Copy {
    [[nodiscard]] SourceSet for_synthesis(const DecisionTable& table) const override;
    [[nodiscard]] SourceSet for_simulation(const DecisionTable& table, const Clocking& clocking) const override;
    [[nodiscard]] bool implies_first_values() const override { return first_values.of_registers; }
    [[nodiscard]] std::optional<bool> has_written_first_value(const std::string& name) const override;

    Variant variant = Variant::plain;
    SourceFile printed;
    std::string top_code;  ///< The module's name and parameter values, as an instantiation begins.
    std::shared_ptr<const Boundary> boundary;
    FirstValues first_values;
    std::set<std::size_t> probe_words;  ///< The sizes of its probes, whether or not they count.
    std::string fault_package;          ///< The functions that its hooks for faults call.
};

}  // namespace hilt
