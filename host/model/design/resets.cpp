#include "host/model/design/resets.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <compare>
#include <functional>
#include <map>
#include <optional>
#include <regex>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/design/reset_effect.hpp"

namespace hilt {
namespace {

bool is_named_like_reset(std::string name) {
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    static const std::regex look_alikes("first|burst|worst|[a-z]rst(art|op|at|ep|ore|rb|ro|all)|(^|_)preset(_|$)");
    name = std::regex_replace(name, look_alikes, "_");
    return name.find("rst") != std::string::npos || name.find("reset") != std::string::npos;
}

/// In `i_Rst_L`, `sysReset`, `aresetn` and `nrst2` one does.
bool has_reset_word(const std::string& name) {
    static const std::regex words("[A-Z]+(?![a-z])[nb]?|[A-Z]?[a-z]+");
    static const std::regex reset("(n|a|an|na|s|h|i|sys|por|hw|async|sync)?(rst|reset)(n|b|l|ni|nb|in|i|x)?|presetn",
                                  std::regex::icase);
    static const std::regex plain_words("[A-Za-z]+");
    return std::ranges::any_of(std::array{&words, &plain_words}, [&](const std::regex* split) {
        return std::any_of(std::sregex_iterator(name.begin(), name.end(), *split), std::sregex_iterator(),
                           [](const std::smatch& word) { return std::regex_match(word.str(), reset); });
    });
}

/// Drops each of the resets that `may_go` and that defines nothing which the others do not, the weakest first.
std::vector<Reset> without_needless(const ResetEffects& effects, std::vector<Reset> resets, std::size_t steps,
                                    const std::function<bool(const Reset&)>& may_go) {
    std::multimap<std::size_t, std::string, std::greater<>> by_weakness;
    for (const Reset& reset : resets) {
        if (may_go(reset))
            by_weakness.emplace(effects.undefined_after(std::span(&reset, 1), steps).count(), reset.name);
    }
    for (const auto& entry : by_weakness) {
        std::vector<Reset> others = resets;
        std::erase_if(others, [&](const Reset& other) { return other.name == entry.second; });
        if (effects.undefined_after(others, steps) == effects.undefined_after(resets, steps)) resets = others;
    }
    return resets;
}

Error unclear_reset(const Port& port, const Place& top) {
    return input_error("unclear-reset"_name, top,
                       fmt::format("'{}' looks like a reset, but which level is active is not clear", port.name),
                       fmt::format("say --reset {0}, --reset-low {0} or --no-reset", port.name));
}

std::vector<Reset> infer_resets(ResetEffects& effects, const std::vector<Port>& inputs, const Place& top) {
    const bool any_asynchronous = std::ranges::any_of(
        effects.netlist().registers, [](const Register& bit) { return !bit.asynchronous_reset.is_constant(); });
    std::vector<ResetEffect> candidates;
    const Port* unclear = nullptr;
    for (const Port& port : inputs) {
        const bool named = is_named_like_reset(port.name);
        if (port.width != 1 || (!named && !any_asynchronous)) continue;
        const ResetEffect low = effects.of(port, false);
        const ResetEffect high = effects.of(port, true);
        const auto strength = [&](const ResetEffect& effect) {
            return std::pair(effect.reset.asynchronous,
                             named && !effect.reset.asynchronous ? effect.forced.count() : 0);
        };
        std::strong_ordering order = strength(low) <=> strength(high);
        // Either level forces the first register of a synchroniser.
        if (std::is_eq(order) && named && !high.reset.asynchronous && high.forced.any())
            order = effects.defined_in_time(low.reset) <=> effects.defined_in_time(high.reset);
        if (std::is_neq(order)) {
            candidates.push_back(std::is_gt(order) ? low : high);
        } else if (high.reset.asynchronous) {
            throw unclear_reset(port, top);
        } else if (named && high.forced.any() && unclear == nullptr) {
            unclear = &port;
        }
    }
    // Beside a clear reset, it is data that a register samples, as a request to halt on reset is.
    if (unclear != nullptr && candidates.empty()) throw unclear_reset(*unclear, top);
    std::vector<Reset> resets;
    for (const ResetEffect& candidate : candidates) {
        const auto does_more = [&](const ResetEffect& other) {
            return other.forced != candidate.forced && !(candidate.forced & ~other.forced).any();
        };
        if (candidate.reset.asynchronous || std::ranges::none_of(candidates, does_more))
            resets.push_back(candidate.reset);
    }
    return resets;
}

std::vector<Reset> choose_resets(ResetEffects& effects, const std::vector<Port>& inputs, const DesignOptions& options,
                                 const Place& top) {
    std::vector<Reset> resets;
    for (const bool level : {true, false}) {
        for (const std::string& name : level ? options.resets_high : options.resets_low) {
            const auto port = std::ranges::find(inputs, name, &Port::name);
            if (port == inputs.end() || port->width != 1) {
                std::vector<std::string> names;
                for (const Port& input : inputs) {
                    if (input.width == 1) names.push_back(input.name);
                }
                throw input_error("bad-reset"_name, top,
                                  fmt::format("'{}' cannot be a reset: it is not a one-bit input", name),
                                  fmt::format("choose from: {}", fmt::join(names, ", ")));
            }
            if (std::ranges::find(resets, name, &Reset::name) != resets.end()) {
                throw input_error("duplicate"_name, top, fmt::format("'{}' is named as a reset twice", name),
                                  "give it one level");
            }
            resets.emplace_back(effects.of(*port, level).reset).is_stated = true;
        }
    }
    if (!resets.empty() || options.no_reset) return resets;
    resets = infer_resets(effects, inputs, top);
    if (options.has_first_rules) return resets;
    // An asynchronous set or clear is an input like any other, unless it is the only way out of unknown bits.
    const auto has_other_name = [](const Reset& reset) { return !is_named_like_reset(reset.name); };
    if (effects.netlist().first_step == never) std::erase_if(resets, has_other_name);
    return without_needless(effects, resets, effects.opening_steps(resets, options.reset_steps), has_other_name);
}

}  // namespace

void find_resets(Interface& interface, const Netlist& netlist, const std::vector<Port>& inputs,
                 const DesignOptions& options, const Place& top) {
    ResetEffects effects(netlist, interface);
    interface.resets = choose_resets(effects, inputs, options, top);
    interface.reset_steps = effects.opening_steps(interface.resets, options.reset_steps);
}

std::vector<bool> granted_resets(const Netlist& netlist, const Interface& interface) {
    std::vector<Reset> granted = interface.resets;
    std::erase_if(granted, [](const Reset& reset) { return !reset.is_stated && !has_reset_word(reset.name); });
    granted = without_needless({netlist, interface}, granted, interface.reset_steps, std::not_fn(&Reset::is_stated));
    std::vector<bool> flags;
    flags.reserve(interface.resets.size());
    for (const Reset& reset : interface.resets)
        flags.push_back(std::ranges::count(granted, reset.name, &Reset::name) != 0);
    return flags;
}

void mark_defining_resets(Netlist& hardware, const Netlist& steps, const Interface& interface,
                          const std::vector<bool>& usable) {
    std::vector<std::size_t> held;
    for (std::size_t i = 0; i < std::min<std::size_t>(usable.size(), 64); ++i) {
        if (usable[i]) held.push_back(i);
    }
    const auto undefined_without = [&](std::optional<std::size_t> spared) {
        std::vector<Reset> resets;
        for (const std::size_t i : held) {
            if (i != spared) resets.push_back(interface.resets[i]);
        }
        return ResetEffects(steps, interface).undefined_after(resets, interface.opening_steps());
    };
    const Bits never_defined = undefined_without(std::nullopt);
    std::vector<Bits> needs;
    needs.reserve(held.size());
    for (const std::size_t i : held) needs.push_back(undefined_without(i));
    for (std::size_t bit = 0; bit < hardware.registers.size(); ++bit) {
        const Lit value = hardware.registers[bit].power_up;
        if (value == never || never_defined[bit]) continue;
        std::uint64_t needed = 0;
        std::uint64_t all = 0;
        for (std::size_t n = 0; n < held.size(); ++n) {
            all |= std::uint64_t{1} << held[n];
            if (needs[n][bit]) needed |= std::uint64_t{1} << held[n];
        }
        hardware.free_inputs[hardware.aig.node(value).index - hardware.input_width].defined_by =
            needed != 0 ? needed : all;
    }
}

std::vector<std::string> registers_without_reset(const Netlist& netlist, const Interface& interface) {
    const Bits undefined =
        ResetEffects(netlist, interface).undefined_after(interface.resets, interface.opening_steps());
    std::set<std::string> names;
    for (std::size_t i = 0; i < undefined.width(); ++i) {
        if (undefined[i]) names.insert(netlist.registers[i].name);
    }
    return {names.begin(), names.end()};
}

}  // namespace hilt
