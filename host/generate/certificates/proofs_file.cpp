#include "host/generate/certificates/proofs_file.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/evidence/report/json_text.hpp"

namespace hilt::certificates {
namespace {

using Signal = Certificate::Signal;

struct SignalName {
    std::string kind;
    std::string word;  ///< Of a register or an input.
    std::size_t number = 0;

    [[nodiscard]] bool has_word() const { return kind == "register" || kind == "undefined" || kind == "input"; }
    friend std::strong_ordering operator<=>(const SignalName&, const SignalName&) = default;
};

/// Calls `take` with each signal and its name. The first name of a signal is the one to write.
void name_signals(const Design& design, const std::function<void(const Signal&, const SignalName&)>& take) {
    using enum Signal::Kind;
    const Netlist& hardware = design.hardware;
    const Word& inputs = hardware.aig.inputs();
    std::map<std::string, std::size_t> bits;
    for (std::size_t i = 0; i < hardware.registers.size(); ++i) {
        const std::string& word = hardware.registers[i].name;
        const std::size_t bit = bits[word]++;
        take({leaf, hardware.aig.latches()[i].value}, {"register", word, bit});
        take({undefined, hardware.aig.latches()[i].value}, {"undefined", word, bit});
    }
    for (std::size_t rounds = 1; rounds <= design.interface.opening_steps(); ++rounds)
        take({after, never, rounds}, {"after", "", rounds});
    for (const Port& port : design.interface.inputs) {
        for (std::size_t bit = 0; bit < port.width; ++bit)
            take({leaf, inputs[port.offset + bit]}, {"input", port.name, bit});
    }
    for (std::size_t i = 0; const std::size_t rest : design.interface.rests())
        take({leaf, inputs[rest]}, {"rest", "", i++});
    for (std::size_t i = 0, unknowns = 0; i < hardware.free_inputs.size(); ++i) {
        const auto [kind, of, defined_by] = hardware.free_inputs[i];
        take({leaf, inputs[hardware.input_width + i]}, {"free", "", i});
        if (kind == FreeInput::Kind::unknown || (kind == FreeInput::Kind::power_up && !of))
            take({leaf, inputs[hardware.input_width + i]}, {"unknown", "", unknowns++});
    }
}

Json logic_json(const Design& design, const Certificate& certificate) {
    const std::set<Signal> used(certificate.signals.begin(), certificate.signals.end());
    std::map<Signal, SignalName> names;
    name_signals(design, [&](const Signal& signal, const SignalName& name) {
        if (used.contains(signal)) names.emplace(signal, name);
    });
    Word roots;
    for (const Clause& clause : certificate.clauses) roots.insert(roots.end(), clause.begin(), clause.end());
    const std::vector<bool> needed = certificate.logic.cone(roots);
    std::vector<int> numbers(needed.size());
    const auto number = [&](Lit lit) { return lit.negated() ? -numbers[lit.node()] : numbers[lit.node()]; };
    Json json{{"signals", Json::array()}, {"gates", Json::array()}, {"clauses", Json::array()}};
    int last = 0;
    for (std::uint32_t i = 1; i < needed.size(); ++i) {
        if (!needed[i]) continue;
        numbers[i] = ++last;
        const Aig::Node& node = certificate.logic.node(Lit::of(i));
        if (node.kind == Aig::Kind::gate) {
            json["gates"].push_back({number(node.left), number(node.right)});
            continue;
        }
        const SignalName& name = names.at(certificate.signals.at(node.index));
        json["signals"].push_back(name.has_word() ? Json{{name.kind, name.word}, {"bit", name.number}}
                                                  : Json{{name.kind, name.number}});
    }
    for (const Clause& clause : certificate.clauses) {
        std::vector<int> row(clause.size());
        std::ranges::transform(clause, row.begin(), number);
        json["clauses"].push_back(row);
    }
    return json;
}

SignalName name_in(const Json& signal) {
    for (const char* kind : {"register", "undefined", "input", "rest", "free", "unknown", "after"}) {
        if (!signal.contains(kind)) continue;
        if (SignalName{kind}.has_word()) return {kind, signal[kind], signal.at("bit")};
        return {kind, "", signal[kind]};
    }
    return {};
}

/// Throws a JSON exception or std::out_of_range unless the entry is about these signals.
Certificate certificate_in(const Json& entry, const std::map<SignalName, Signal>& signals) {
    Certificate certificate;
    Word lits;
    const auto lit_of = [&](const Json& json) {
        const std::int64_t number = json.get<int>();
        return lits.at(static_cast<std::size_t>(std::abs(number) - 1)).is(number > 0);
    };
    for (const Json& signal : entry.at("signals")) {
        certificate.signals.push_back(signals.at(name_in(signal)));
        lits.push_back(certificate.logic.add_input());
    }
    for (const Json& gate : entry.at("gates"))
        lits.push_back(certificate.logic.both(lit_of(gate.at(0)), lit_of(gate.at(1))));
    for (const Json& numbers : entry.at("clauses")) {
        Clause& clause = certificate.clauses.emplace_back();
        for (const Json& number : numbers) clause.push_back(lit_of(number));
    }
    return certificate;
}

}  // namespace

std::string entry_of(const Design& design, const Certificate& certificate, const Flip* flip) {
    Json json = Json::object();
    if (flip != nullptr) {
        json["flip"] = {{"decision", flip->decision},
                        {"condition", flip->half.condition.index},
                        {"value", flip->half.value},
                        {"outcome", flip->half.outcome},
                        {"registers", flip->registers}};
    }
    Finding listed;
    list_premises(listed, design, certificate.premises);
    json["assumptions"] = listed.assumptions;
    json["premises"] = certificate.premises;
    json["depth"] = certificate.depth;
    json.update(logic_json(design, certificate));
    return json_line(json);
}

std::string proofs_file(std::span<const std::string> entries) {
    return fmt::format(R"({{"format":"hilt-proofs","version":1,"invariants":[{}{}]}}{})", entries.empty() ? "" : "\n",
                       fmt::join(entries, ",\n"), '\n');
}

void read_hints(std::string_view text, const Design& design, Certificates& hints) {
    Json entries;
    try {
        entries = parse_json(text).at("invariants");
    } catch (const Json::exception&) {
        return;
    }
    if (entries.empty()) return;
    std::map<SignalName, Signal> signals;
    name_signals(design, [&](const Signal& signal, const SignalName& name) { signals.emplace(name, signal); });
    for (const Json& entry : entries) {
        if (entry.contains("flip")) continue;
        try {
            hints.push_back(std::make_shared<const Certificate>(certificate_in(entry, signals)));
        } catch (const Json::exception&) {
            continue;
        } catch (const std::out_of_range&) {
            continue;
        }
    }
}

}  // namespace hilt::certificates
