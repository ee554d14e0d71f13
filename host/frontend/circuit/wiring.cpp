#include "host/frontend/circuit/wiring.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/text/names.hpp"

namespace hilt::circuit {
namespace {

using Kind = Block::Kind;

constexpr std::size_t deepest_nesting = 32;

Error block_error(const Place& place, const Block& block, std::string_view message, std::string hint) {
    return input_error("bad-wiring"_name, place, fmt::format("{}: {}", block.origin.label(), message), std::move(hint));
}

Error unwired(const Block& block, const std::string& port) {
    return block_error(block.origin.place, block, fmt::format("its input {} is not wired", excerpt(port)),
                       "wire it, or delete the block");
}

std::string full_name(const Drawing& drawing, const Block& block) {
    std::string name = block.origin.name;
    const Block* inner = &block;
    for (std::size_t depth = 1; inner->parent; ++depth) {
        const auto outer = drawing.blocks.find(*inner->parent);
        if (outer == drawing.blocks.end() || outer->second.kind != Kind::subsystem) {
            throw block_error(inner->origin.place, *inner,
                              fmt::format("its parent {} is no sub-system", *inner->parent), "give the id of one");
        }
        inner = &outer->second;
        if (inner == &block) throw block_error(block.origin.place, block, "it is inside itself", "correct its parent");
        if (depth > deepest_nesting) {
            throw block_error(block.origin.place, block,
                              fmt::format("it is inside more than {} sub-systems", deepest_nesting),
                              "nest them less deeply, and not in a circle");
        }
        if (name.empty()) continue;
        name = fmt::format(
            "{}.{}", inner->origin.name.empty() ? fmt::format("subsystem_{}", outer->first) : inner->origin.name, name);
    }
    if (name.size() > longest_name) {
        throw block_error(block.origin.place, block,
                          fmt::format("with those of its sub-systems, its name has more than {} bytes", longest_name),
                          "shorten the names");
    }
    return name;
}

/// The input blocks of each sub-system, by name.
using Pins = std::map<BlockId, std::map<std::string, BlockId>>;

Pins open_subsystems(const Drawing& drawing, Wiring& wiring) {
    Pins pins;
    for (auto& [id, block] : wiring.blocks) {
        const std::string own = block.origin.name;
        block.origin.name = full_name(drawing, drawing.blocks.at(id));
        const bool is_output = block.kind == Kind::sink && block.role == Sink::Role::output;
        if (!block.parent || (block.kind != Kind::input && !is_output)) continue;
        Block& outer = wiring.blocks.at(*block.parent);
        if (is_output) {
            wiring.outputs[*block.parent].push_back(id);
        } else if (pins[*block.parent].try_emplace(own, id).second) {
            outer.ports.push_back(own);
        } else {
            throw block_error(block.origin.place, outer, fmt::format("it has two inputs named {}", excerpt(own)),
                              "rename one");
        }
        block.kind = Kind::gate;
        block.ports = {"in"};
        block.is_shown = false;
    }
    return pins;
}

Source source_of(const Wire& wire, Wiring& wiring) {
    const Block& block = wiring.blocks.at(wire.from);
    const std::size_t count = block.kind == Kind::subsystem   ? wiring.outputs[wire.from].size()
                              : block.kind == Kind::component ? block.component->outputs.size()
                              : block.kind == Kind::sink      ? 0
                                                              : 1;
    const std::size_t output = wire.from_port.value_or(block.kind == Kind::component ? block.component->primary : 0);
    if (output >= count) {
        throw block_error(
            wire.place, block, fmt::format("it has no output {}", output),
            count == 0 ? "start the wire at another block" : fmt::format(R"("fromPort" goes from 0 to {})", count - 1));
    }
    return block.kind == Kind::subsystem ? Source{wiring.outputs[wire.from][output]} : Source{wire.from, output};
}

void connect(const Wire& wire, Pins& pins, Wiring& wiring) {
    if (!wiring.blocks.contains(wire.to)) {
        throw input_error("unknown-block"_name, wire.place,
                          fmt::format("the wire ends at block {}, and there is none", wire.to), "delete the wire");
    }
    const Block& block = wiring.blocks.at(wire.to);
    if (!wiring.blocks.contains(wire.from)) {
        throw block_error(
            wire.place, block,
            fmt::format("its input {} comes from block {}, and there is none", excerpt(wire.port), wire.from),
            "wire it again");
    }
    const bool enters = block.kind == Kind::subsystem;
    if (enters ? !pins[wire.to].contains(wire.port) : std::ranges::find(block.ports, wire.port) == block.ports.end()) {
        throw block_error(
            wire.place, block, fmt::format("it has no input {}", excerpt(wire.port)),
            block.ports.empty() ? "it has none" : fmt::format("its inputs are {}", fmt::join(block.ports, ", ")));
    }
    auto& inputs = wiring.inputs[enters ? pins[wire.to][wire.port] : wire.to];
    if (!inputs.try_emplace(enters ? "in" : wire.port, source_of(wire, wiring)).second) {
        throw block_error(wire.place, block, fmt::format("its input {} has two wires", excerpt(wire.port)),
                          "delete one");
    }
}

void require_wires(const Pins& pins, Wiring& wiring) {
    for (const auto& [outer, inputs] : pins) {
        for (const auto& [name, id] : inputs) {
            if (wiring.inputs[id].empty()) throw unwired(wiring.blocks.at(outer), name);
        }
    }
    for (const auto& [id, block] : wiring.blocks) {
        if (block.kind == Kind::subsystem) continue;
        const auto& wired = wiring.inputs[id];
        for (const std::string& port : block.ports) {
            const bool is_optional =
                block.kind == Kind::component && std::ranges::count(block.component->optional_pins, port) != 0;
            if (!is_optional && !wired.contains(port)) throw unwired(block, port);
        }
    }
}

/// How many of a block's ports, which are its first ones, it follows within a step.
std::size_t direct_ports(const Block& block) {
    if (block.kind == Kind::component) return block.component->direct_pins.size();
    return block.kind == Kind::latch ? 1 : block.ports.size();
}

struct Visit {
    BlockId block = 0;
    std::size_t ports_done = 0;
};

Error cycle_error(const Wiring& wiring, const std::vector<Visit>& path, BlockId again) {
    constexpr std::size_t listed = 8;
    std::vector<std::string> labels;
    for (auto visit = path.rbegin(); visit->block != again; ++visit)
        labels.push_back(wiring.blocks.at(visit->block).origin.label());
    if (labels.size() > listed) {
        labels[listed - 1] = fmt::format("{} more", labels.size() - listed + 1);
        labels.resize(listed);
    }
    const Block& block = wiring.blocks.at(again);
    return block_error(block.origin.place, block,
                       fmt::format("it is in a cycle without a latch{}{}", labels.empty() ? "" : ", through ",
                                   fmt::join(labels, ", ")),
                       "pass the cycle through the 'next' input of a latch");
}

std::vector<BlockId> order_of(const Wiring& wiring) {
    std::vector<BlockId> order;
    std::map<BlockId, bool> is_done;
    for (const auto& [id, block] : wiring.blocks) {
        if (block.kind == Kind::input) order.push_back(id);
        if (block.kind == Kind::input || block.kind == Kind::subsystem) is_done[id] = true;
    }
    for (const auto& entry : wiring.blocks) {
        if (!is_done.try_emplace(entry.first, false).second) continue;
        for (std::vector<Visit> path{{entry.first}}; !path.empty();) {
            Visit& visit = path.back();
            const Block& block = wiring.blocks.at(visit.block);
            if (visit.ports_done == direct_ports(block)) {
                is_done[visit.block] = true;
                order.push_back(visit.block);
                path.pop_back();
                continue;
            }
            const auto& inputs = wiring.inputs.at(visit.block);
            const auto input = inputs.find(block.ports[visit.ports_done++]);
            if (input == inputs.end()) continue;
            const auto [source, is_new] = is_done.try_emplace(input->second.block, false);
            if (is_new) {
                path.push_back({source->first});
            } else if (!source->second) {
                throw cycle_error(wiring, path, source->first);
            }
        }
    }
    return order;
}

}  // namespace

Wiring wire_up(const Drawing& drawing) {
    Wiring wiring{.blocks = drawing.blocks};
    Pins pins = open_subsystems(drawing, wiring);
    for (const Wire& wire : drawing.wires) connect(wire, pins, wiring);
    require_wires(pins, wiring);
    wiring.order = order_of(wiring);
    return wiring;
}

}  // namespace hilt::circuit
