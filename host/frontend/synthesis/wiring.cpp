#include "host/frontend/synthesis/wiring.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "host/frontend/synthesis/controls.hpp"
#include "host/frontend/synthesis/deviations.hpp"
#include "host/model/design/boundary.hpp"

namespace hilt {
namespace {

constexpr std::string_view instance_prefix = "dut.";

/// A probe shows its instance's part of the key, and then the rest.
void join_key(Aig& graph, Word& arguments) {
    for (std::size_t i = 0; i < 64; ++i) arguments.at(64 + i) = graph.differ(arguments[i], arguments.at(64 + i));
    arguments.erase(arguments.begin(), arguments.begin() + 64);
}

}  // namespace

std::string users_name(std::string name) {
    for (const std::string_view prefix : {std::string_view("$driver$"), instance_prefix, outer_prefix}) {
        if (name.starts_with(prefix)) name.erase(0, prefix.size());
    }
    return name;
}

Wiring::Wiring(const Cells& cells, const SourceSet& sources, bool has_first_rules)
    : sources_(sources), has_first_rules_(has_first_rules) {
    for (const Wire& wire : cells.wires) {
        if (wire.name.starts_with(deviation_prefix)) deviations_.insert(wire.nets.begin(), wire.nets.end());
        for (std::size_t i = 0; i < wire.nets.size(); ++i) {
            const char initial = i < wire.initial.size() ? wire.initial[wire.initial.size() - 1 - i] : 'x';
            if (initial == '0' || initial == '1') initial_[wire.nets[i]] = initial == '1';
            if (wire.name.starts_with(instance_prefix) || wire.name.starts_with(outer_prefix))
                names_.try_emplace(wire.nets[i], &wire);
        }
    }
    inputs = builder_.unknown(cells.inputs.size());
    drive(cells.inputs, inputs, "");
    outputs = builder_.nets(cells.outputs);
    Multiplexers multiplexers(cells, builder_);
    for (const Cell& cell : cells.cells) add(cell, multiplexers);
    for (std::size_t i = 0; i < storage.size(); ++i) {
        // A control that always stands leaves nothing stored.
        if (storage[i].load != always) bits_.emplace(storage[i].value.node(), i);
    }
    find_controls(builder_.aig, *this);
    index_readers();
}

Lit Wiring::driver(Lit stand_in) const {
    const auto found = drivers_.find(net_of(stand_in));
    return found == drivers_.end() ? unset : found->second;
}

std::optional<std::pair<std::string, Place>> Wiring::describe(Lit stand_in) const {
    if (aig().node(stand_in).kind != Aig::Kind::input) return std::nullopt;
    const auto found = names_.find(net_of(stand_in));
    if (found == names_.end()) return std::nullopt;
    // Yosys gives few wires a place, but most cells.
    const auto driven = driver_sources_.find(found->first);
    const std::string& source = driven != driver_sources_.end() ? *driven->second : found->second->source;
    return std::pair(users_name(found->second->name), sources_.trace(source));
}

Place Wiring::place(const Cell& cell) const {
    // Yosys gives a latch no place, but the multiplexer before its data has one.
    const auto driven =
        cell.type == "$dlatch" ? driver_sources_.find(cell.pins.at("D").front()) : driver_sources_.end();
    return sources_.trace(driven != driver_sources_.end() ? *driven->second : cell.source);
}

void Wiring::drive(std::span<const Net> nets, const Word& values, const std::string& source) {
    for (std::size_t i = 0; i < nets.size(); ++i) {
        if (!source.empty()) driver_sources_[nets[i]] = &source;
        if (nets[i] > 1 && drivers_.emplace(nets[i], values[i]).second) continue;
        const auto named = nets[i] > 1 ? describe(builder_.net(nets[i])) : std::nullopt;
        throw input_error("several-drivers"_name, named ? named->second : sources_.trace(source),
                          named ? fmt::format("'{}', or a signal tied to it, has more than one driver", named->first)
                                : "a signal here has more than one driver",
                          "drive it from one assignment or block; use a multiplexer in place of a tri-state bus");
    }
}

void Wiring::add(const Cell& cell, Multiplexers& multiplexers) {
    constexpr std::array<std::string_view, 5> registers{"$dff", "$dffe", "$aldff", "$aldffe", "$dlatch"};
    if (const std::optional<Word> result = build_operator(builder_, cell)) {
        drive(cell.pins.at("Y"), *result, cell.source);
        note_constants(cell);
    } else if (std::ranges::find(registers, cell.type) != registers.end()) {
        add_register(cell, multiplexers);
    } else if (cell.type == "$mem_v2") {
        add_memory(cell);
    } else if (cell.type == "$print" && cell.pins.at("TRG").size() <= 1) {
        Print& print = prints.emplace_back();
        const std::vector<Net>& clock = cell.pins.at("TRG");
        if (!clock.empty()) print.trigger = add_trigger(cell, clock.front(), cell.flag("TRG_POLARITY"));
        print.enable = builder_.net(cell.pins.at("EN").front());
        print.arguments = builder_.nets(cell.pins.at("ARGS"));
        if (!has_first_rules_) join_key(builder_.aig, print.arguments);
    } else if (cell.type != "$scopeinfo") {
        throw input_error("unknown-cell"_name, place(cell), fmt::format("hilt has no model of '{}'", cell.type),
                          "give it synthesisable source in place of a black box or a primitive");
    }
}

void Wiring::note_constants(const Cell& cell) {
    constexpr std::array<std::string_view, 7> comparisons{"$eq", "$ne", "$eqx", "$lt", "$le", "$gt", "$ge"};
    if (std::ranges::find(comparisons, cell.type) == comparisons.end()) return;
    for (const char* pin : {"A", "B"}) {
        const std::vector<Net>& nets = cell.pins.at(pin);
        if (nets.size() < 2 || !std::ranges::all_of(nets, [](Net net) { return net == 0 || net == 1; })) continue;
        Bits value(nets.size());
        for (std::size_t i = 0; i < nets.size(); ++i) value.set(i, nets[i] == 1);
        constants.insert(value);
    }
}

std::size_t Wiring::add_trigger(const Cell& cell, Net clock, bool rising) {
    const Lit lit = builder_.net(clock);
    const auto same = [&](const Trigger& trigger) { return trigger.clock == lit && trigger.rising == rising; };
    auto found = std::ranges::find_if(triggers, same);
    if (found == triggers.end()) found = triggers.insert(found, {lit, rising, &cell});
    // A probe's cell points into hilt's own text.
    if (found->cell->type == "$print") found->cell = &cell;
    return static_cast<std::size_t>(found - triggers.begin());
}

Lit Wiring::control(const Cell& cell, const std::string& pin, Lit absent) {
    const auto found = cell.pins.find(pin);
    return found == cell.pins.end() ? absent : builder_.net(found->second.front()).is(cell.flag(pin + "_POLARITY"));
}

void Wiring::add_register(const Cell& cell, Multiplexers& multiplexers) {
    Aig& graph = builder_.aig;
    const std::vector<Net>& outputs_of_cell = cell.pins.at("Q");
    const Word data = builder_.nets(cell.pins.at("D"));
    Word values;
    for (std::size_t i = 0; i < data.size(); ++i) {
        Storage bit{.name = users_name(cell.name), .stored = builder_.unknown(1).front(), .cell = &cell};
        if (const auto found = initial_.find(outputs_of_cell[i]); found != initial_.end()) bit.initial = found->second;
        if (cell.type == "$dlatch") {
            if (const auto named = describe(builder_.net(outputs_of_cell[i]))) bit.name = named->first;
            bit.load = control(cell, "EN", always);
            bit.loaded = data[i];
            const Lit while_open = multiplexers.replaced(cell.pins.at("D")[i], unknown_net, unset);
            bit.controls = {{bit.load, while_open == unset ? bit.loaded : while_open}};
        } else {
            bit.trigger = add_trigger(cell, cell.pins.at("CLK").front(), cell.flag("CLK_POLARITY"));
            bit.load = control(cell, "ALOAD", never);
            // A control that leaves a register alone comes as a load of its own value.
            if (cell.pins.contains("AD"))
                bit.loaded = multiplexers.replaced(cell.pins.at("AD")[i], outputs_of_cell[i], bit.stored);
        }
        bit.value = graph.choose(bit.load, bit.loaded, bit.stored);
        if (bit.trigger)
            bit.clocked =
                graph.choose(bit.load, bit.loaded, graph.choose(control(cell, "EN", always), data[i], bit.stored));
        values.push_back(bit.value);
        storage.push_back(std::move(bit));
    }
    drive(outputs_of_cell, values, cell.source);
}

}  // namespace hilt
