// Every member is the one nearest to some wish, settled bit by bit. That makes it a function of the class alone, and
// not of what the solver happened to find.

#include "host/generate/classes/members.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "host/engine/graph/random.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/generate/classes/assignment.hpp"
#include "host/model/design/test_graph.hpp"
#include "host/model/text/names.hpp"

namespace hilt {
namespace {

constexpr int most_intervals = 4;

Word operator+(Word first, const Word& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Zeros would hide a lost write. The wish is the same for all classes, so that one reads what another wrote.
Bits ordinary_wish(const Interface& interface) {
    Bits wish(interface.input_width());
    Random random(0);
    for (const Port& port : interface.inputs) {
        for (std::size_t i = 0; port.width > 1 && i < port.width; ++i) wish.set(port.offset + i, random.one_in(2));
    }
    return interface.with_reset(wish, false);
}

/// The registers that the assumptions read, as a quiet opening leaves them.
Word first_state(const Design& design) {
    Word rules;
    for (const Assumption& assumption : design.assumptions)
        rules.push_back(design.netlist.predicates[assumption.predicate]);
    if (rules.empty()) return {};
    Simulator simulator(design.netlist.aig, rules);
    const Sequence opening = TestGraph(design, {}).quiet_start(0);
    for (const Sequence::Hold& hold : opening.holds()) {
        simulator.set_inputs(0, design.interface.with_reset(hold.inputs, true));
        for (std::uint64_t step = 0; step < hold.steps; ++step) {
            simulator.evaluate();
            simulator.advance();
        }
    }
    Word lits;
    for (const Aig::Latch& latch : design.netlist.aig.latches()) {
        if (simulator.simulates(latch.value)) lits.push_back(latch.value.is(simulator.in_lane(0, latch.value)));
    }
    return lits;
}

class Chooser {
public:
    Chooser(const InputSpace& space, const Deadline& deadline)
        : interface_(space.design().interface), aig_(space.design().netlist.aig), sat_(aig_, deadline) {
        allowed_ = space.allowed();
        for (std::size_t i = 0; i < interface_.input_width(); ++i) sat_.know(aig_.inputs()[i]);
    }

    [[nodiscard]] const Word& allowed() const { return allowed_; }

    bool is_possible(const Word& lits) {
        const Answer answer = sat_.solve(lits, Sat::no_limit);
        if (answer != Answer::unknown) return answer == Answer::yes;
        throw tool_error("timed-out"_name, "the search ended before every class had its members",
                         "give a longer --timeout");
    }

    [[nodiscard]] Word literals(const Masked& vector) const {
        Word lits;
        for (std::size_t i = 0; i < vector.care.width(); ++i) {
            if (vector.care[i]) lits.push_back(aig_.inputs()[i].is(vector.value[i]));
        }
        return lits;
    }

    /// The vector within `lits`, which must have one, that follows `wish` in as early bits of `order` as it can.
    Bits nearest(Word lits, Bits wish, const std::vector<std::size_t>& order) {
        for (auto next = order.begin(); next != order.end();) {
            Word wishes;
            for (auto bit = next; bit != order.end(); ++bit) wishes.push_back(aig_.inputs()[*bit].is(wish[*bit]));
            if (is_possible(lits + wishes)) break;
            // The wishes up to the last one that the solver blames cannot all be met. Find the first that cannot.
            std::size_t failing = wishes.size();
            do {
                while (!sat_.needed(wishes[--failing])) {
                }
                wishes.resize(failing);
            } while (!is_possible(lits + wishes));
            next += static_cast<std::ptrdiff_t>(failing);
            wish.flip(*next);
            lits = lits + wishes + Word{aig_.inputs()[*next].is(wish[*next])};
            ++next;
        }
        return wish;
    }

    /// Where the class begins and ends along one port, with the others as in `around`.
    std::vector<Bits> boundaries(const Word& of_class, const Bits& around, const Port& port) {
        Masked others{around, Bits::ones(around.width())};
        others.care.assign(port.offset, Bits(port.width));
        const Word fixed = literals(others);
        const Lit inside = aig_.all(of_class);
        std::vector<Bits> found;
        Lit beyond = always;
        for (int interval = 0; interval < most_intervals; ++interval) {
            const auto first = extreme(fixed + Word{inside, beyond}, around, port, false);
            if (!first) return found;
            found.push_back(*first);
            const auto gap = extreme(fixed + Word{!inside, above(port, *first)}, around, port, false);
            if (!gap) break;
            beyond = above(port, *gap);
            found.push_back(extreme(fixed + Word{inside, !beyond}, around, port, true).value());
        }
        found.push_back(extreme(fixed + Word{inside}, around, port, true).value());
        return found;
    }

private:
    Lit above(const Port& port, const Bits& vector) {
        Word value;
        Word bound;
        for (std::size_t i = port.offset; i < port.offset + port.width; ++i) {
            value.push_back(aig_.inputs()[i]);
            bound.push_back(Lit::constant(vector[i]));
        }
        return less(aig_, bound, value, port.is_signed);
    }

    std::optional<Bits> extreme(const Word& lits, Bits around, const Port& port, bool highest) {
        if (!is_possible(lits)) return std::nullopt;
        std::vector<std::size_t> order(port.width);
        std::iota(order.rbegin(), order.rend(), port.offset);
        around.assign(port.offset, highest ? Bits::ones(port.width) : Bits(port.width));
        if (port.is_signed) around.flip(order.front());
        return nearest(lits, around, order);
    }

    const Interface& interface_;
    Aig aig_;
    Sat sat_;
    Word allowed_;
};

/// One of the user's representatives.
struct Preference {
    const Assignment* assignment = nullptr;
    Masked vector;
    bool taken = false;
};

/// A whole vector goes before the values of single ports, so that it stands for its class whatever else is listed.
std::vector<Preference> read_preferences(const ClassOptions& options, const Interface& interface) {
    std::vector<Preference> preferences;
    preferences.reserve(options.representatives.size());
    for (const Assignment& given : options.representatives)
        preferences.push_back({&given, read_inputs(given, interface)});
    std::ranges::stable_sort(preferences, std::greater{}, [&](const Preference& preference) {
        return std::ranges::count_if(interface.inputs, [&](const Port& port) {
            return preference.vector.care.slice(port.offset, port.width).any();
        });
    });
    return preferences;
}

}  // namespace

std::vector<InputClass> choose_members(const InputSpace& space, const std::vector<Truth>& classes,
                                       const ClassOptions& options, std::uint64_t seed, const Deadline& deadline,
                                       std::vector<Diagnostic>& warnings) {
    const Interface& interface = space.design().interface;
    std::vector<Preference> preferences = read_preferences(options, interface);
    const Bits ordinary = ordinary_wish(interface);
    std::vector<std::size_t> order;
    for (const Port& port : interface.inputs) {
        for (std::size_t i = port.width; i-- > 0;) order.push_back(port.offset + i);
    }
    const Word after_reset = first_state(space.design());
    Chooser chooser(space, deadline);
    Random random(seed);
    std::vector<InputClass> chosen;
    for (const Truth& truth : classes) {
        const Word of_class = chooser.allowed() + space.literals(truth);
        Word preferred = of_class;
        for (Preference& preference : preferences) {
            Word more = preferred + chooser.literals(preference.vector);
            if (!chooser.is_possible(more)) continue;
            preferred = std::move(more);
            preference.taken = true;
        }
        if (!after_reset.empty() && chooser.is_possible(preferred + after_reset)) preferred = preferred + after_reset;
        const Bits representative = chooser.nearest(preferred, ordinary, order);
        std::vector<Bits>& members = chosen.emplace_back(truth, std::vector{representative}).members;
        const auto add = [&](const Bits& member) {
            if (std::ranges::find(members, member) == members.end()) members.push_back(member);
        };
        for (const Port& port : interface.inputs) {
            if (options.boundaries) std::ranges::for_each(chooser.boundaries(of_class, representative, port), add);
        }
        for (std::size_t i = 0; i < options.random_members; ++i) {
            Bits wish(ordinary.width());
            std::vector<std::size_t> shuffled = order;
            for (std::size_t bit = 0; bit < order.size(); ++bit) {
                wish.set(bit, random.one_in(2));
                std::swap(shuffled[bit], shuffled[random.below(bit + 1)]);
            }
            add(chooser.nearest(of_class, wish, shuffled));
        }
    }
    for (const Preference& preference : preferences) {
        if (preference.taken) continue;
        warnings.push_back(
            warning_of("unused-representative"_name, preference.assignment->place,
                       fmt::format("no class has {} as its representative", excerpt(preference.assignment->text)),
                       "another representative stands for its class, or a reset or an assumption excludes it"));
    }
    return chosen;
}

}  // namespace hilt
