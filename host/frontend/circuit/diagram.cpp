#include "host/frontend/circuit/diagram.hpp"

#include <algorithm>
#include <list>

#include <fmt/format.h>

#include "host/frontend/circuit/emit.hpp"
#include "host/frontend/circuit/wiring.hpp"
#include "host/model/text/names.hpp"

namespace hilt::circuit {
namespace {

using Kind = Block::Kind;

/// "pump" for pump.intrepyd.json.
std::string circuit_name(const fs::path& path) {
    const fs::path stem = path.stem();
    return (lower_case(stem.extension().string()) == ".intrepyd" ? stem.stem() : stem).string();
}

class Assembler {
public:
    Assembler(std::string name, const Drawing& drawing)
        : drawing_(drawing), wiring_(wire_up(drawing)), builder_(std::move(name)) {}

    Loaded run(std::vector<Diagnostic>& warnings) {
        for (const BlockId id : wiring_.order) nets_[id] = make(id, wiring_.blocks.at(id));
        for (const auto& [id, outputs] : wiring_.outputs) {
            for (const BlockId output : outputs) nets_[id].push_back(nets_[output][0]);
        }
        for (Expansion& expansion : expansions_) expansion.close();
        Loaded loaded{.testgen = drawing_.testgen};
        for (const auto& [id, block] : wiring_.blocks) {
            const std::vector<NetId>& nets = nets_[id];
            if (block.kind == Kind::latch) builder_.set_next(nets[0], *input(id, "next"));
            if (block.kind == Kind::sink) builder_.sink(block.role, *input(id, "in"), block.origin);
            if (block.kind == Kind::input) loaded.inputs[id] = nets[0];
            if (block.is_shown && !nets.empty()) builder_.sink(Sink::Role::output, nets[0], block.origin);
            BlockNets& made = loaded.blocks[id] = {block.origin.title()};
            for (const NetId net : nets)
                made.outputs.push_back(builder_.is_undefined(net) ? std::nullopt : std::optional(net));
        }
        for (const WantedDecision& decision : drawing_.decisions) add_decision(decision, warnings);
        loaded.circuit = builder_.finish();
        for (const NetId net : drawing_.decisions.empty() ? builder_.loose_gates() : std::vector<NetId>())
            loaded.circuit.decisions.push_back({.net = net, .origin = loaded.circuit.nets[net].origin});
        return loaded;
    }

private:
    [[nodiscard]] std::optional<NetId> input(BlockId id, const std::string& port) const {
        const auto& inputs = wiring_.inputs.at(id);
        const auto found = inputs.find(port);
        if (found == inputs.end()) return std::nullopt;
        return nets_.at(found->second.block).at(found->second.output);
    }

    std::vector<NetId> make(BlockId id, const Block& block) {
        const Origin& origin = block.origin;
        switch (block.kind) {
            case Kind::input:
                return {builder_.input(*block.type, origin)};
            case Kind::constant:
                return {builder_.constant(block.type, block.value, origin)};
            case Kind::undefined:
                return {block.type ? builder_.input(*block.type, origin) : builder_.undefined(origin)};
            case Kind::latch:
                return {builder_.latch(*block.type, *input(id, "init"), origin)};
            case Kind::component: {
                const auto pins = [this, id](const std::string& port) { return input(id, port); };
                return expansions_
                    .emplace_back(builder_, origin, *block.type, static_cast<std::size_t>(block.value), pins)
                    .open(*block.component);
            }
            case Kind::gate: {
                std::vector<NetId> operands;
                operands.reserve(block.ports.size());
                for (const std::string& port : block.ports) operands.push_back(*input(id, port));
                return {block.op == Op::cast ? builder_.cast(*block.type, operands[0], origin)
                                             : builder_.gate(block.op, std::move(operands), origin)};
            }
            default:
                return {};
        }
    }

    void add_decision(const WantedDecision& wanted, std::vector<Diagnostic>& warnings) {
        const auto found = wiring_.blocks.find(wanted.block);
        if (found == wiring_.blocks.end()) {
            throw input_error("unknown-block"_name, wanted.place,
                              fmt::format("the decision is block {}, and there is none", wanted.block),
                              "give the id of a block with a boolean output");
        }
        const Block& block = found->second;
        if (block.kind == Kind::subsystem) {
            throw input_error("bad-decision"_name, wanted.place,
                              fmt::format("{}: a sub-system cannot be a decision", block.origin.label()),
                              "choose one of its output blocks");
        }
        const std::size_t output = block.kind == Kind::component ? block.component->primary : 0;
        Decision decision{.net = block.kind == Kind::sink ? *input(wanted.block, "in") : nets_[wanted.block][output],
                          .start = wanted.start,
                          .origin = block.origin};
        for (const BlockId stop : wanted.stops) {
            if (const auto nets = nets_.find(stop); nets != nets_.end()) {
                decision.stops.insert(decision.stops.end(), nets->second.begin(), nets->second.end());
            } else {
                warnings.push_back(
                    warning_of("unknown-block"_name, wanted.place,
                               fmt::format("{} stops at block {}, and there is none", block.origin.label(), stop),
                               "remove the stop"));
            }
        }
        builder_.decision(std::move(decision));
    }

    const Drawing& drawing_;
    Wiring wiring_;
    Builder builder_;
    std::map<BlockId, std::vector<NetId>> nets_;
    std::list<Expansion> expansions_;  ///< Their open latches refer to them.
};

}  // namespace

bool is_diagram_file(const fs::path& path) {
    return lower_case(path.extension().string()) == ".json";
}

Loaded load(const fs::path& path, std::span<const std::int64_t> decisions) {
    Drawing drawing = read_drawing(path);
    if (!decisions.empty()) drawing.decisions.clear();
    for (const BlockId block : decisions) {
        if (std::ranges::count(drawing.decisions, block, &WantedDecision::block) == 0)
            drawing.decisions.push_back({.block = block, .place = {path.string()}});
    }
    std::vector<Diagnostic> warnings;
    Loaded loaded = Assembler(circuit_name(path), drawing).run(warnings);
    loaded.emitted = emit(loaded.circuit);
    loaded.emitted.source = path;
    loaded.emitted.design.depth = loaded.testgen.depth;
    loaded.emitted.warnings.insert(loaded.emitted.warnings.begin(), warnings.begin(), warnings.end());
    return loaded;
}

void require_something_to_test(const Loaded& loaded, bool are_tests_generated) {
    const auto is_tested = [&](const Sink& sink) {
        return sink.role == Sink::Role::output ? !are_tests_generated : sink.role != Sink::Role::assumption;
    };
    if (!loaded.emitted.design.decisions->empty() || std::ranges::any_of(loaded.circuit.sinks, is_tested)) return;
    throw input_error("nothing-to-test"_name, {loaded.emitted.source.string()},
                      loaded.circuit.decisions.empty()
                          ? "this diagram has nothing to test: it names no decision, and no boolean gate drives an "
                            "output or a latch, or feeds nothing"
                          : "this diagram has nothing to test: only constants are behind its decisions",
                      "name a boolean block with --decision ID, or add an assertion or a target");
}

}  // namespace hilt::circuit
