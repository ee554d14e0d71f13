#include "host/frontend/synthesis/module_editor.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace hilt {

nlohmann::json spelled(Net net) {
    return net > 1 ? nlohmann::json(net) : nlohmann::json(net == 1 ? "1" : "0");
}

Net net_spelled(const nlohmann::json& bit) {
    if (bit.is_number()) return bit.get<Net>();
    return bit == "0" || bit == "1" ? static_cast<Net>(bit == "1") : unknown_net;
}

ModuleEditor::ModuleEditor(nlohmann::json& module) : module_(module) {
    for (const nlohmann::json& wire : module.at("netnames")) {
        for (const nlohmann::json& bit : wire.at("bits")) next_net_ = std::max(next_net_, net_spelled(bit) + 1);
    }
}

Lit ModuleEditor::lit_of(Net net) {
    if (net <= 1) return Lit::constant(net == 1);
    const auto [entry, is_new] = lits_.try_emplace(net);
    if (is_new) nets_.emplace(entry->second = logic.add_input(), net);
    return entry->second;
}

Net ModuleEditor::net_of(Lit lit) {
    if (const auto found = nets_.find(lit); found != nets_.end()) return found->second;
    const Aig::Node node = logic.node(lit);
    if (!lit.negated() && node.kind != Aig::Kind::gate) return 0;
    const Net net = nets_[lit] = next_net_++;
    if (lit.negated()) {
        add_gate("$_NOT_", {{"A", net_of(!lit)}, {"Y", net}});
    } else {
        add_gate("$_AND_", {{"A", net_of(node.left)}, {"B", net_of(node.right)}, {"Y", net}});
    }
    return net;
}

std::vector<Net> ModuleEditor::add_input(const std::string& name, std::size_t width) {
    std::vector<Net> nets(width);
    for (Net& net : nets) net = next_net_++;
    module_["ports"][name] = {{"direction", "input"}, {"bits", nets}};
    return nets;
}

void ModuleEditor::add_output(const std::string& name, const std::vector<Net>& nets) {
    nlohmann::json& port = module_["ports"][name] = {{"direction", "output"}};
    for (const Net net : nets) port["bits"].push_back(spelled(net));
}

Net ModuleEditor::add_flip_flop(Net clock, Net data, bool initial) {
    const Net net = next_net_++;
    nlohmann::json& wire = module_["netnames"][fmt::format("hilt__held{}", net)];
    wire["bits"].push_back(net);
    wire["attributes"]["init"] = initial ? "1" : "0";
    add_gate("$_DFF_P_", {{"C", clock}, {"D", data}, {"Q", net}});
    return net;
}

void ModuleEditor::add_gate(const std::string& type, const std::map<std::string, Net>& pins) {
    nlohmann::json& cell = module_["cells"][fmt::format("$hilt${}", gates_++)];
    cell["type"] = type;
    for (const auto& [pin, net] : pins) cell["connections"][pin].push_back(spelled(net));
}

}  // namespace hilt
