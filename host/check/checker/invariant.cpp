// docs/reference/certificates.md has the format, and the two questions that prove an invariant.

#include "host/check/checker/invariant.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

namespace hilt::check {
namespace {

constexpr std::size_t greatest_depth = 64;

/// The inputs that a test leaves unknown, in order.
std::vector<Lit> unknown_bits(const Netlist& hardware) {
    std::vector<Lit> bits;
    for (std::size_t i = 0; i < hardware.free_inputs.size(); ++i) {
        const auto [kind, of, defined_by] = hardware.free_inputs[i];
        if (kind == FreeInput::Kind::unknown || (kind == FreeInput::Kind::power_up && !of))
            bits.push_back(hardware.aig.inputs()[hardware.input_width + i]);
    }
    return bits;
}

}  // namespace

Premises premises_of(const Json& entry, const Design& design) {
    if (entry.contains("premises")) return entry["premises"];
    return implied_premises(design, entry.value("assumptions", std::vector<std::string>()));
}

Invariant::Invariant(const Json& entry, const Design& design)
    : design_(design), premises_(premises_of(entry, design)), depth_(entry.at("depth")) {
    if (depth_ == 0 || depth_ > greatest_depth) throw std::out_of_range("its depth is out of range");
    const Netlist& netlist = design.hardware;
    std::map<std::pair<std::string, Json>, std::vector<Lit>> words;
    for (std::size_t i = 0; i < netlist.registers.size(); ++i)
        words[{"register", as_reported(netlist.registers[i].name)}].push_back(netlist.aig.latches()[i].value);
    for (const Port& port : design.interface.inputs) {
        for (std::size_t bit = 0; bit < port.width; ++bit)
            words[{"input", as_reported(port.name)}].push_back(netlist.aig.inputs()[port.offset + bit]);
    }
    const std::span free = std::span(netlist.aig.inputs()).subspan(netlist.input_width);
    const std::vector<Lit> unknowns = unknown_bits(netlist);
    const std::vector<std::size_t> rests = design.interface.rests();
    for (const Json& signal : entry.at("signals")) {
        const auto number = [&](const char* key, std::size_t limit) {
            const std::size_t value = signal.at(key);
            if (value >= limit) throw std::out_of_range("the design has no signal " + signal.dump());
            return value;
        };
        if (signal.contains("after")) {
            signals_.push_back({always, number("after", design.interface.opening_steps() + 1)});
        } else if (signal.contains("rest")) {
            signals_.push_back({netlist.aig.inputs()[rests[number("rest", rests.size())]]});
        } else if (signal.contains("undefined")) {
            const std::vector<Lit>& word = words[{"register", signal["undefined"]}];
            signals_.push_back({.lit = word[number("bit", word.size())], .is_undefined = true});
        } else if (signal.contains("free")) {
            signals_.push_back({free[number("free", free.size())]});
        } else if (signal.contains("unknown")) {
            signals_.push_back({unknowns[number("unknown", unknowns.size())]});
        } else {
            const char* kind = signal.contains("input") ? "input" : "register";
            const std::vector<Lit>& word = words[{kind, signal.at(kind)}];
            signals_.push_back({word[number("bit", word.size())]});
        }
    }
    const auto operands = [&](const Json& list) {
        const auto limit = static_cast<std::int64_t>(signals_.size() + gates_.size());
        for (const Json& number : list) {
            if (!number.is_number_integer() || number == 0 || number > limit || number < -limit)
                throw std::out_of_range(fmt::format("{} is no signal and no earlier gate", number.dump()));
        }
        return list.get<std::vector<int>>();
    };
    for (const Json& gate : entry.at("gates")) {
        const std::vector<int> two = operands(gate);
        if (two.size() != 2) throw std::out_of_range("a gate has not two operands");
        gates_.push_back({two[0], two[1]});
    }
    for (const Json& clause : entry.at("clauses")) clauses_.push_back(operands(clause));
}

Terms Invariant::clauses_at(Path& path, std::size_t step) const {
    Terms values;
    const auto value = [&](int number) {
        return is(values[static_cast<std::size_t>(std::abs(number)) - 1], number > 0);
    };
    for (const auto [lit, after, is_undefined] : signals_) {
        if (is_undefined) {
            values.push_back(path.is_undefined(step, design_.hardware.aig.node(lit).index));
        } else {
            values.push_back(after != 0 ? path.after(step, after) : path.at(step, lit));
        }
    }
    for (const auto [left, right] : gates_) values.push_back(path.formula().both(value(left), value(right)));
    Terms clauses;
    for (const std::vector<int>& clause : clauses_) {
        Term& any = clauses.emplace_back(no);
        for (const int number : clause) any = path.formula().either(any, value(number));
    }
    return clauses;
}

void Invariant::assume(Path& path, std::size_t step) const {
    for (const Term clause : clauses_at(path, step)) path.formula().require(clause);
}

std::string Invariant::flaw(const std::function<Term(Path&, std::size_t step)>& rule) const {
    for (const Path::Start start : {Path::Start::power_up, Path::Start::any_state}) {
        const bool is_base = start == Path::Start::power_up;
        Formula formula;
        Path path(formula, design_, premises_, start);
        for (std::size_t step = 0; step < depth_ + (is_base ? 0 : 1); ++step) {
            formula.require(path.is_legal(step));
            if (rule) formula.require(rule(path, step));
            const Terms clauses = clauses_at(path, step);
            for (std::size_t i = 0; i < clauses.size(); ++i) {
                if ((is_base || step == depth_) && formula.is_possible(-clauses[i])) {
                    return is_base ? fmt::format("clause {} can be false in step {} of a test", i + 1, step)
                                   : fmt::format("clause {} is not inductive", i + 1);
                }
                formula.require(clauses[i]);
            }
        }
    }
    return "";
}

}  // namespace hilt::check
