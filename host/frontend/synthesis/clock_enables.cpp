#include "host/frontend/synthesis/clock_enables.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <set>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/engine/prove/sat.hpp"
#include "host/frontend/synthesis/clock.hpp"

namespace hilt {
namespace {

Word inputs_at(const Wiring& wiring, const std::vector<std::size_t>& offsets) {
    Word inputs;
    for (const std::size_t offset : offsets) inputs.push_back(wiring.inputs[offset]);
    return inputs;
}

/// Calls visit(bit, its place in its cell) for each bit of the cells that have this pin.
template <typename Visit>
void for_each_bit_with(const Wiring& wiring, const std::string& pin, Visit visit) {
    const Cell* cell = nullptr;
    std::size_t index = 0;
    for (const Storage& bit : wiring.storage) {
        index = std::exchange(cell, bit.cell) == bit.cell ? index + 1 : 0;
        if (!bit.in_memory && cell->pins.contains(pin)) visit(bit, index);
    }
}

bool can_hold(const Aig& aig, Lit lit) {
    return lit != never && Sat(aig, Deadline()).solve(lit, Sat::no_limit) != Answer::no;
}

std::string names_of_roots(const Clocking& clocking, ClockSet roots) {
    std::vector<std::string> names;
    for (; roots != 0; roots &= roots - 1) names.push_back(clocking.clocks()[std::countr_zero(roots)].name);
    return fmt::format("'{}'", fmt::join(names, "' and '"));
}

}  // namespace

ClockEnables::ClockEnables(const Synthesised& copy, const DecisionTable& table, const Clocking& clocking,
                           ModuleEditor& editor)
    : wiring_(copy.wiring),
      cells_(copy.cells),
      clocking_(clocking),
      editor_(editor),
      offsets_(clock_inputs(table, clocking.clocks())),
      places_(offsets_.size(), table.top_place),
      from_clocks_(wiring_.spread(inputs_at(wiring_, offsets_))),
      anywhere_(cut_at_storage(scratch_)) {
    for (std::size_t root = 0; root < offsets_.size(); ++root) {
        const Lit level = anywhere_(wiring_.inputs[offsets_[root]]);
        roots_.resize(scratch_.size());
        roots_[level.node()] = clock_bit(root);
    }
    find_latches();
    for (const Trigger& trigger : wiring_.triggers) add_edge(trigger);
    for (const Storage& bit : wiring_.storage) {
        if (latch_bits_.contains(bit.stored) && !latches_.contains(bit.cell)) latches_[bit.cell] = check_latch(bit);
    }
    find_forcings();
}

ClockEnables::Edge ClockEnables::edge_of(Net pin, bool rising) const {
    return pin <= 1 ? Edge() : edges_.at({pin, rising});
}

std::optional<std::size_t> ClockEnables::root_of(const Cell& latch) const {
    const auto found = latches_.find(&latch);
    return found == latches_.end() ? std::nullopt : std::optional(found->second);
}

Bits ClockEnables::quiet_inputs(Bits inputs) {
    Sat sat(scratch_, Deadline());
    std::set<Lit> loads;
    for (const Storage& bit : wiring_.storage) {
        if (bit.can_load() && !latch_bits_.contains(bit.stored)) sat.know(*loads.insert(anywhere_(bit.load)).first);
    }
    Word wishes;
    const auto wish = [&](Lit lit) {
        if (!sat.knows(lit)) return true;
        wishes.push_back(lit);
        const bool is_granted = sat.solve(wishes, Sat::no_limit) == Answer::yes;
        if (!is_granted) wishes.pop_back();
        return is_granted;
    };
    for (const Storage& bit : wiring_.storage) {
        if (!bit.in_memory && bit.load != always && !latch_bits_.contains(bit.stored))
            wish(anywhere_(bit.value).is(bit.initial.value_or(false)));
    }
    for (const Lit load : loads) wish(!load);
    for (std::size_t pin = 0, packed = 0; pin < wiring_.inputs.size() && packed < inputs.width(); ++pin) {
        if (std::ranges::count(offsets_, pin) != 0) continue;
        if (!wish(anywhere_(wiring_.inputs[pin]).is(inputs[packed]))) inputs.flip(packed);
        ++packed;
    }
    return inputs;
}

Word ClockEnables::after_edge(std::size_t root, Word signals) {
    Connector after = at_level(root, clocking_.clocks()[root].rising);
    for (Lit& signal : signals) signal = after(signal);
    return signals;
}

Connector ClockEnables::cut_at_storage(Aig& to) const {
    Connector connector(wiring_, to);
    for (const Storage& bit : wiring_.storage) {
        if (bit.can_load() && (bit.trigger || !from_clocks_[bit.load.node()]))
            connector.bind(bit.value, to.add_input());
    }
    return connector;
}

Connector ClockEnables::at_level(std::size_t root, bool level) {
    Connector connector = cut_at_storage(editor_.logic);
    connector.bind(wiring_.inputs[offsets_[root]], Lit::constant(level));
    for (const auto& [stored, output] : latch_bits_) connector.bind(stored, editor_.lit_of(output));
    return connector;
}

ClockSet ClockEnables::roots_behind(Lit signal) {
    const Lit connected = anywhere_(signal);
    for (auto i = static_cast<std::uint32_t>(roots_.size()); i < scratch_.size(); ++i) {
        const Aig::Node& node = scratch_.node(Lit::of(i));
        roots_.push_back(node.kind == Aig::Kind::gate ? roots_[node.left.node()] | roots_[node.right.node()] : 0);
    }
    return roots_[connected.node()];
}

bool ClockEnables::is_steady(std::size_t root, bool level, Lit signal) {
    const auto answer = [&] {
        Connector view = cut_at_storage(scratch_);
        view.bind(wiring_.inputs[offsets_[root]], Lit::constant(level));
        for (const auto& [stored, output] : latch_bits_) view.bind(stored, anywhere_(stored));
        return view(signal);
    };
    // All else is another input of the graph each time.
    const Lit first = answer();
    return !can_hold(scratch_, scratch_.differ(first, answer()));
}

std::optional<std::size_t> ClockEnables::root_that_moves(Lit signal) {
    for (ClockSet left = roots_behind(signal); left != 0; left &= left - 1) {
        const auto root = static_cast<std::size_t>(std::countr_zero(left));
        if (is_steady(root, false, signal) && is_steady(root, true, signal)) return root;
    }
    return std::nullopt;
}

void ClockEnables::find_latches() {
    for_each_bit_with(wiring_, "Q", [&](const Storage& bit, std::size_t index) {
        if (bit.trigger || !from_clocks_[bit.load.node()]) return;
        try {
            anywhere_(bit.value);
        } catch (const Error& error) {
            if (error.diagnostic().name.text != "logic-loop") throw;
            throw input_error("board-latch-loop"_name, wiring_.place(*bit.cell),
                              fmt::format("a board cannot time the loop of latches behind '{}'", bit.name),
                              "make each pair of latches on opposite levels one flip-flop");
        }
        if (roots_behind(bit.load) != 0) latch_bits_.emplace(bit.stored, bit.cell->pins.at("Q")[index]);
    });
}

std::size_t ClockEnables::check_latch(const Storage& bit) {
    const Lit open = bit.load;
    const std::optional<std::size_t> root = root_that_moves(open);
    // A pulse has no step between its edges, in which a flip-flop could take what the latch does.
    const Clock* pulsed = root && !clocking_.clocks()[*root].is_toggled ? &clocking_.clocks()[*root] : nullptr;
    if (root && (pulsed == nullptr || !can_hold(editor_.logic, !at_level(*root, !pulsed->rising)(open)))) return *root;
    throw input_error("board-gated-latch"_name, wiring_.place(*bit.cell),
                      fmt::format("a board cannot time the latch '{}', whose enable mixes {} with other signals",
                                  bit.name, names_of_roots(clocking_, roots_behind(open))),
                      "open it by a clock alone, or by one that has passed a latch-based gate; or make it a flip-flop");
}

void ClockEnables::find_forcings() {
    Connector nets(wiring_, editor_.logic);
    for (const Lit input : wiring_.aig().inputs()) nets.bind(input, editor_.lit_of(wiring_.net_of(input)));
    for_each_bit_with(wiring_, "AD", [&](const Storage& bit, std::size_t index) {
        const bool value = forced_value(bit, bit.cell->pins.at("AD")[index] == unknown_net);
        // A load of the bit's own value forces nothing.
        nets.bind(bit.stored, Lit::constant(!value));
        forcings_[bit.cell->pins.at("Q")[index]] = {editor_.logic.both(nets(bit.load), nets(bit.loaded).is(value)),
                                                    value};
    });
}

bool ClockEnables::forced_value(const Storage& bit, bool loads_x) {
    const Lit load = anywhere_(bit.load);
    if (load == never) return false;
    if (const ClockSet roots = roots_behind(bit.load) | roots_behind(bit.loaded); roots != 0) {
        throw input_error(
            "board-clocked-reset"_name, wiring_.place(*bit.cell),
            fmt::format("a board cannot time the asynchronous control of '{}', which reads the level of {}", bit.name,
                        names_of_roots(clocking_, roots)),
            "drive the control from an input or a flip-flop");
    }
    const Lit loaded = loads_x ? never : anywhere_(bit.loaded);
    if (loaded.is_constant()) return loaded == always;
    const auto can_become = [&](bool value) {
        return can_hold(scratch_, scratch_.all(Word{load, loaded.is(value), anywhere_(bit.stored).is(!value)}));
    };
    if (!can_become(true)) return false;
    if (!can_become(false)) return true;
    throw input_error(
        "board-asynchronous-load"_name, wiring_.place(*bit.cell),
        fmt::format("'{}' can be both set and cleared asynchronously, and a board's flip-flop can do only one of those",
                    bit.name),
        "leave one reset to a constant in the event list, and test the rest at the clock's edge");
}

void ClockEnables::add_edge(const Trigger& trigger) {
    if (trigger.clock.is_constant()) return;
    Edge& edge = edges_[{wiring_.net_of(trigger.clock), trigger.rising}];
    const Lit pin = trigger.pin();
    if (anywhere_(pin).is_constant() || wiring_.driver(trigger.clock) == unset) return;
    const std::optional<std::size_t> root = root_that_moves(pin);
    if (!root) throw unsafe_clock(trigger);
    const Lit low = at_level(*root, false)(pin);
    const Lit high = at_level(*root, true)(pin);
    Aig& logic = editor_.logic;
    const Clock& clock = clocking_.clocks()[*root];
    const Lit level = clock.is_toggled ? editor_.lit_of(cells_.inputs[offsets_[*root]]) : Lit::constant(!clock.rising);
    edge = {*root, logic.choose(level, logic.both(!high, low), logic.both(!low, high))};
    places_[*root] = wiring_.place(*trigger.cell);
}

Error ClockEnables::unsafe_clock(const Trigger& trigger) {
    const ClockSet roots = roots_behind(trigger.clock);
    const Place place = wiring_.place(*trigger.cell);
    const auto named = wiring_.describe(trigger.clock);
    const std::string start = fmt::format("a board cannot keep the hold times of the clock here{}",
                                          named ? ", '" + named->first + "'," : ",");
    if (roots == 0) {
        return input_error("board-divided-clock"_name, place, start + " which a register makes",
                           "clock this by the clock of that register, with an enable that is true in the cycles "
                           "where the edge would come");
    }
    if (!std::has_single_bit(roots)) {
        return input_error("board-multiplexed-clock"_name, place,
                           fmt::format("{} which logic makes of {}", start, names_of_roots(clocking_, roots)),
                           "tie the choice to a constant in a module around the design, or test the part behind the "
                           "multiplexer with --top");
    }
    return input_error("board-bare-gate"_name, place,
                       fmt::format("{} which is {} gated without a latch", start, names_of_roots(clocking_, roots)),
                       "use a clock enable, or latch the gate's enable while the clock is low: "
                       "'always_latch if (!clk) held = enable;' and then 'clk & held'");
}

}  // namespace hilt
