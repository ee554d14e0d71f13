#pragma once

// Adds logic to a module in Yosys's JSON. The logic is a graph over the module's nets, and only what is used of it
// becomes cells.

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "host/engine/graph/aig.hpp"
#include "host/frontend/synthesis/yosys.hpp"

namespace hilt {

/// A net as the JSON spells it, and back.
nlohmann::json spelled(Net net);
Net net_spelled(const nlohmann::json& bit);

class ModuleEditor {
public:
    /// The module must outlive it.
    explicit ModuleEditor(nlohmann::json& module);

    /// What stands for a net in `logic`. An x is 0.
    Lit lit_of(Net net);
    /// A net with this value. An input of `logic` that stands for no net is 0.
    Net net_of(Lit lit);
    std::vector<Net> add_input(const std::string& name, std::size_t width);
    void add_output(const std::string& name, const std::vector<Net>& nets);
    /// Returns its output.
    Net add_flip_flop(Net clock, Net data, bool initial);
    /// One of Yosys's cells of a single bit, such as `$_MUX_`.
    void add_gate(const std::string& type, const std::map<std::string, Net>& pins);

    Aig logic;

private:
    nlohmann::json& module_;
    Net next_net_ = 2;
    std::size_t gates_ = 0;
    std::map<Net, Lit> lits_;
    std::map<Lit, Net> nets_{{never, 0}, {always, 1}};
};

}  // namespace hilt
