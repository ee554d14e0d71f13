#include "host/generate/conform/mapping.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/frontend/automata/algorithms.hpp"
#include "host/generate/classes/assignment.hpp"
#include "host/generate/classes/members.hpp"
#include "host/generate/classes/partition.hpp"
#include "host/model/text/names.hpp"

namespace hilt::conform {
namespace {

using automata::Automaton;

/// The values that are given for each name. A name may hold colons, and values never do.
std::vector<std::optional<Assignment>> by_name(const std::vector<Assignment>& entries,
                                               const std::vector<std::string>& names, std::string_view what) {
    std::vector<std::optional<Assignment>> values(names.size());
    for (const Assignment& entry : entries) {
        const std::size_t colon = entry.text.rfind(':');
        if (colon == std::string::npos)
            throw input_error("syntax"_name, entry.place, fmt::format("{} is not NAME: VALUES", excerpt(entry.text)),
                              "for example, 'go: start=1, mode=2'");
        const std::string_view name = trimmed(std::string_view(entry.text).substr(0, colon));
        const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
        if (index == names.size()) {
            throw input_error("unknown-symbol"_name, entry.place,
                              fmt::format("the specification has no {} {}", what, excerpt(name)),
                              did_you_mean(name, names, fmt::format("it has: {}", fmt::join(names, ", "))));
        }
        if (values[index])
            throw input_error("duplicate"_name, entry.place, fmt::format("{} is mapped twice", excerpt(name)),
                              "leave out one of them");
        values[index] = {std::string(trimmed(std::string_view(entry.text).substr(colon + 1))), entry.place};
    }
    return values;
}

/// What a name means by itself: a string of bits for all the ports, the first port leftmost, or a number for the only
/// one.
std::optional<std::string> plain_values(const std::string& name, const std::vector<Port>& ports) {
    std::size_t width = 0;
    for (const Port& port : ports) width += port.width;
    if (name.size() == width && name.find_first_not_of("01-") == std::string::npos) {
        std::string digits = name;
        std::ranges::replace(digits, '-', 'x');
        std::string values;
        for (const Port& port : ports) {
            values += fmt::format("{}=0b{},", port.name, digits.substr(0, port.width));
            digits.erase(0, port.width);
        }
        return values;
    }
    const bool is_number = !name.empty() && name.find_first_not_of("0123456789") == std::string::npos;
    const bool may_be_bits = name.size() > 1 && name.find_first_not_of("01") == std::string::npos;
    if (ports.size() == 1 && is_number && !may_be_bits) return fmt::format("{}={}", ports.front().name, name);
    return std::nullopt;
}

std::optional<std::size_t> index_of(const std::vector<std::string>& names, const std::string& name) {
    const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    return index < names.size() ? std::optional(index) : std::nullopt;
}

Error unmapped(std::string_view key, const std::string& name, const std::vector<Port>& ports) {
    return input_error("unmapped"_name, {},
                       fmt::format("nothing says what {} {} is on the design's ports", key, excerpt(name)),
                       fmt::format(R"(in hilt.toml, add it to the list {} = ["{}: {}=VALUE"])", key, name,
                                   ports.empty() ? "PORT" : ports.front().name));
}

Bits over(const Bits& base, const Masked& given) {
    return (given.value & given.care) | (base & ~given.care);
}

/// Under a ratio, no number of steps gives a symbol to the machine just once whichever clock it has.
void require_common_cycle(const Interface& interface) {
    const auto related = std::ranges::find_if(interface.clocks, [](const Clock& clock) { return clock.period != 0; });
    if (related == interface.clocks.end() || interface.has_plain_clock()) return;
    throw input_error("conform-ratio"_name, {},
                      fmt::format("a symbol lasts for one cycle of every clock, but '{}' has a period", related->name),
                      "name the clocks without periods, or make the machine's own module the top");
}

}  // namespace

Mapping::Mapping(const Automaton& machine, const Design& design, const Given& given, std::vector<Diagnostic>& warnings)
    : machine_(machine),
      design_(design),
      cycle_(design.interface),
      delay_(given.options.delay),
      idle_(design.interface.with_reset(Bits(design.interface.input_width()), false)),
      random_(given.seed) {
    require_common_cycle(design.interface);
    if (given.options.idle) idle_ = over(idle_, read_inputs(*given.options.idle, design.interface));
    map_symbols(given, warnings);
    map_responses(given);
}

void Mapping::map_symbols(const Given& given, std::vector<Diagnostic>& warnings) {
    const Interface& interface = design_.interface;
    std::vector<Port> ports = interface.inputs;
    std::erase_if(ports,
                  [&](const Port& port) { return std::ranges::count(interface.resets, port.name, &Reset::name) != 0; });
    std::vector<InputClass> classes;
    std::map<Bits, std::size_t> owners;
    const auto entries = by_name(given.options.symbols, machine_.alphabet, "symbol");
    for (std::size_t symbol = 0; symbol < entries.size(); ++symbol) {
        const std::string& name = machine_.alphabet[symbol];
        std::optional<Assignment> entry = entries[symbol];
        if (!entry && given.of_design != nullptr) {
            if (const auto code = index_of(given.of_design->alphabet, name))
                entry = {fmt::format("valid=1, symbol={}", *code)};
        } else if (const auto values = plain_values(name, ports); !entry && values) {
            entry = {*values};
        }
        if (!entry) throw unmapped("symbol", name, ports);
        if (entry->text.starts_with("class ")) {
            if (classes.empty()) {
                const InputSpace space(design_);
                classes = choose_members(space, enumerate_classes(space, given.deadline), given.classes, given.seed,
                                         given.deadline, warnings);
            }
            const std::string_view wanted = trimmed(std::string_view(entry->text).substr(5));
            std::size_t index = 0;
            while (index < classes.size() && wanted != classes[index].truth && wanted != class_name(index)) ++index;
            if (index == classes.size()) {
                throw input_error("unknown-class"_name, entry->place,
                                  fmt::format("there is no class {}", excerpt(wanted)),
                                  fmt::format("give a name or the truth values from 'hilt classes', such as {}",
                                              classes.front().truth));
            }
            members_.push_back(classes[index].members);
        } else {
            members_.push_back({over(idle_, read_inputs(*entry, interface))});
        }
        if (const auto [owner, is_new] = owners.emplace(members_.back().front(), symbol); !is_new) {
            throw input_error("same-mapping"_name, entry->place,
                              fmt::format("the symbols {} and {} have the same values",
                                          excerpt(machine_.alphabet[owner->second]), excerpt(name)),
                              "give each its own");
        }
    }
}

void Mapping::map_responses(const Given& given) {
    const std::vector<Port>& ports = design_.interface.outputs;
    const auto entries = by_name(given.options.responses, machine_.outputs, "output");
    const bool is_verdict = machine_.outputs == std::vector<std::string>{"reject", "accept"};
    for (std::size_t output = 0; output < entries.size(); ++output) {
        const std::string& name = machine_.outputs[output];
        std::optional<Assignment> entry = entries[output];
        if (!entry && given.of_design != nullptr && given.of_design->kind != Automaton::Kind::acceptor) {
            if (const auto code = index_of(given.of_design->outputs, name)) entry = {fmt::format("out={}", *code)};
        } else if (const auto values = plain_values(is_verdict ? std::to_string(output) : name, ports);
                   !entry && values) {
            entry = {*values};
        }
        if (!entry) throw unmapped("response", name, ports);
        responses_.push_back(read_assignment(*entry, ports, "output"));
        for (std::size_t other = 0; other < output; ++other) {
            if (are_distinct(other, output)) continue;
            is_exact_ = false;
            if (!entries[other] && !entries[output]) continue;
            throw input_error("same-mapping"_name, entries[output].value_or(entries[other].value_or(*entry)).place,
                              fmt::format("no port tells the responses {} and {} apart",
                                          excerpt(machine_.outputs[other]), excerpt(name)),
                              "give both a value for some port, and make the values differ");
        }
    }
}

bool Mapping::are_distinct(std::size_t left, std::size_t right) const {
    const Masked& first = responses_[left];
    const Masked& second = responses_[right];
    return ((first.value ^ second.value) & first.care & second.care).any();
}

Test Mapping::test_for(const automata::Word& word, std::string name) {
    const Interface& interface = design_.interface;
    const Masked nothing = Masked::unchecked(interface.output_width());
    const std::vector<std::optional<std::size_t>> outputs = automata::outputs_for(machine_, word);
    Test test{std::move(name)};
    if (interface.opening_steps() != 0)
        test.append({interface.with_reset(idle_, true), nothing, interface.opening_steps()});
    for (std::size_t step = 0; step < outputs.size() + delay_; ++step) {
        const bool is_due = step >= delay_ && outputs[step - delay_].has_value();
        const Bits& inputs = step < word.size() ? random_.pick(members_[word[step]]) : idle_;
        test.append({inputs, is_due ? responses_[*outputs[step - delay_]] : nothing});
        if (cycle_.steps() == 2) test.append({cycle_.second(inputs), nothing});
    }
    return test;
}

std::size_t Mapping::symbols_before(std::uint64_t step) const {
    const std::uint64_t cycle = (step - design_.interface.opening_steps()) / cycle_.steps();
    return cycle - delay_ + (machine_.kind == Automaton::Kind::mealy ? 1 : 0);
}

}  // namespace hilt::conform
