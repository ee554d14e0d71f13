#include "host/generate/reach/causes.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hilt {
namespace {

constexpr std::size_t most_named_registers = 3;

/// The nearest registers behind the literals that start unknown, and stay so through the opening.
std::vector<std::string> undefined_behind(const Design& design, Word lits) {
    const Netlist& hardware = design.hardware;
    std::vector<std::string> names;
    std::vector<bool> is_seen(hardware.aig.size());
    while (!lits.empty() && names.empty() && design.power_up == PowerUp::unknown &&
           !design.registers_without_reset.empty()) {
        const std::vector<bool> read = hardware.aig.cone(std::exchange(lits, {}), Aig::Reach::one_step);
        for (std::size_t i = 0; i < hardware.registers.size(); ++i) {
            const Aig::Latch& latch = hardware.aig.latches()[i];
            const std::string& name = hardware.registers[i].name;
            if (!read[latch.value.node()] || is_seen[latch.value.node()]) continue;
            is_seen[latch.value.node()] = true;
            lits.push_back(latch.next);
            if (std::ranges::binary_search(design.registers_without_reset, name) &&
                std::ranges::count(names, name) == 0)
                names.push_back(name);
        }
    }
    return names;
}

void blame_power_up(const Design& design, const Unmet& hole) {
    std::vector<std::string> names = undefined_behind(design, hole.lits);
    if (names.empty()) return;
    const bool is_one = names.size() == 1;
    const char* more = names.size() > most_named_registers ? " and others" : "";
    names.resize(std::min(names.size(), most_named_registers));
    hole.finding->reason += fmt::format("; '{}'{} {} unknown at power-up: reset {}, or state power-up = \"zero\"",
                                        fmt::join(names, "', '"), more, is_one ? "is" : "are", is_one ? "it" : "them");
}

std::string ask_for_resets(const Design& design) {
    std::vector<std::string> flags;
    flags.reserve(design.interface.resets.size());
    for (const Reset& reset : design.interface.resets)
        flags.push_back(fmt::format("--reset{} {}", reset.active_high ? "" : "-low", reset.name));
    return fmt::format("it needs a start without the inferred reset; if the hardware always starts with it, say {}",
                       fmt::join(flags, " "));
}

/// Sorts holes by what keeps them open.
class Causes {
public:
    Causes(const Design& design, std::span<const Unmet> unmet, const Retry& retry, const SearchSettings& settings)
        : design_(design),
          unmet_(unmet),
          retry_(retry),
          settings_(settings),
          deadline_(settings.deadline),
          all_(all_premises(design)) {}

    void find(const SearchWithRests& with_rests) const {
        Holes holes;
        for (std::size_t i = 0; i < unmet_.size(); ++i) {
            if (unmet_[i].is_possible && !unmet_[i].finding->is_proof()) holes.push_back(i);
        }
        // Where no words are wanted, only a test is worth any effort.
        const bool may_rest = design_.interface.has_plain_clock() && !design_.interface.rests().empty();
        if (!may_rest) std::erase_if(holes, [&](std::size_t i) { return !unmet_[i].wants_cause; });
        if (all_ != granted_premises(design_)) blame(take_proved({all_}, holes), ask_for_resets(design_));
        if (may_rest) {
            holes = try_rests(std::move(holes), with_rests);
        } else {
            blame_steps(holes);
        }
        // This takes no search, so even a run that is out of time gets a second for it.
        const Deadline last(std::max(deadline_.remaining(), Deadline::Seconds(1)));
        for (const std::size_t i : holes) {
            if (unmet_[i].is_possible && unmet_[i].wants_cause && !last.expired()) blame_power_up(design_, unmet_[i]);
        }
    }

private:
    using Holes = std::vector<std::size_t>;

    /// Takes out those that are impossible under the restriction, and returns them.
    Holes take_proved(const Restriction& restriction, Holes& holes) const {
        Holes proved;
        if (holes.empty() || deadline_.expired()) return proved;
        const std::vector<Retried> again = retry_({restriction, briefly(settings_), {}, false}, holes);
        for (std::size_t n = 0; const std::size_t i : std::exchange(holes, {}))
            (again[n++].finding.is_proof() ? proved : holes).push_back(i);
        return proved;
    }

    void blame(const Holes& holes, const std::string& reason) const {
        for (const std::size_t i : holes) {
            if (unmet_[i].wants_cause) unmet_[i].finding->reason = reason;
        }
    }

    /// Takes out those that no generated test can reach, whatever its unknown bits are.
    void blame_steps(Holes& holes) const {
        const bool is_plain = design_.interface.has_plain_clock();
        if (is_plain && !design_.hardware.has_timing()) return;
        blame(take_proved({all_, true}, holes),
              is_plain ? "it needs something that a generated test cannot give, such as a glitch, or a step with no "
                         "tick in the opening"
                       : "it needs something that a generated test cannot give, such as a glitch, or clocks that start "
                         "at another level or in another order");
    }

    /// Returns those that are still open. The ones that surely need a step with no tick get a whole search.
    [[nodiscard]] Holes try_rests(Holes holes, const SearchWithRests& with_rests) const {
        Holes needing = take_proved({all_, true, true}, holes);
        blame_steps(needing);
        blame(needing, "it needs a step with no tick, and no such test was found");
        for (std::size_t i = 0; i < unmet_.size() && design_.hardware.needs_rests; ++i) {
            if (!unmet_[i].is_possible && !unmet_[i].finding->is_proof()) holes.push_back(i);
        }
        std::ranges::sort(holes);
        const auto search = [&](const Holes& which, int most_effort) {
            if (which.empty() || deadline_.expired()) return which;
            return with_rests(which, most_effort, deadline_.within(deadline_.remaining() / 2));
        };
        needing = search(needing, std::numeric_limits<int>::max());
        holes = search(holes, 0);
        holes.insert(holes.end(), needing.begin(), needing.end());
        return holes;
    }

    const Design& design_;
    std::span<const Unmet> unmet_;
    const Retry& retry_;
    const SearchSettings& settings_;
    const Deadline& deadline_;
    Premises all_;
};

}  // namespace

void find_causes(const Design& design, std::span<const Unmet> unmet, const Retry& retry,
                 const SearchWithRests& with_rests, const SearchSettings& settings) {
    Causes(design, unmet, retry, settings).find(with_rests);
}

}  // namespace hilt
