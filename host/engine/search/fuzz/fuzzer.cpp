#include "host/engine/search/fuzz/fuzzer.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <utility>

#include "host/engine/simulate/registers.hpp"

namespace hilt::fuzz {

namespace {

/// A climb takes some 400 units of work for each node before its first run. Short ones pass on their finds sooner.
std::uint64_t budget_of_climb(int effort, std::uint64_t nodes) {
    constexpr std::array<std::uint64_t, 4> for_node{1500, 6000, 12'000, 16'000};
    constexpr std::array<std::uint64_t, 4> least{3'000'000, 20'000'000, 80'000'000, 320'000'000};
    const std::size_t level = std::min(static_cast<std::size_t>(effort), least.size() - 1);
    return std::max(least.at(level), std::min(for_node.at(level) * nodes, (1000 * nodes) + 500'000'000));
}

void add_to(Tries& tries, const Tries& added) {
    tries = {tries.runs + added.runs, tries.solves + added.solves, added.missing, tries.is_checked || added.is_checked,
             tries.is_impossible || added.is_impossible};
}

}  // namespace

Survey Fuzzer::survey(const Round& round) {
    const Aig& aig = frontier_.aig();
    Word roots = frontier_.roots();
    roots.insert(roots.end(), shape_.rules.begin(), shape_.rules.end());
    const std::vector<bool> cone = aig.cone(roots);
    Survey survey{frontier_,
                  shape_,
                  census_,
                  history_,
                  frontier_.samples(),
                  frontier_.wanted(),
                  registers_of(aig, [&](Lit latch) { return cone[latch.node()]; }),
                  Bits(shape_.interface.input_width())};
    for (std::size_t i = 0; i < survey.is_read.width(); ++i) survey.is_read.set(i, cone[aig.inputs()[i].node()]);
    for (const GoalId id : frontier_.open_among(round.goals)) survey.aims.push_back(frontier_.goals()[id].goal.surely);
    std::ranges::sort(survey.goals);
    survey.goals.erase(std::ranges::unique(survey.goals).begin(), survey.goals.end());

    const std::vector<KeptState>& kept = frontier_.states();
    for (const KeptState& each : kept) survey.states.push_back(each.state);
    survey.states.insert(survey.states.end(), summits_.begin(), summits_.end());
    survey.climbs = climbs_ && kept.size() > 1 && !aig.latches().empty();
    survey.solves = solves_;
    survey.deadline = round.deadline;
    const auto nodes = static_cast<std::uint64_t>(std::ranges::count(cone, true));
    survey.budget =
        budget_of_climb(round.portion < 0.3 ? round.effort / 2 : round.effort, nodes) / (aig.latches().empty() ? 8 : 1);
    survey.deepest = std::clamp<std::uint64_t>(1'000'000'000 / (1 + nodes), 1U << 12U, 1U << 17U)
                     << std::clamp(round.effort - 2, 0, 4);
    if (!survey.climbs) return survey;

    for (std::size_t i = counted_states_; i < kept.size(); ++i) uncounted_.push_back(kept[i].state);
    if (census_.nodes() != aig.size() || counted_samples_ != frontier_.samples().size()) {
        census_ = {};
        uncounted_ = survey.states;
    }
    census_.add(aig, cone, std::exchange(uncounted_, {}));
    counted_states_ = kept.size();
    counted_samples_ = frontier_.samples().size();
    return survey;
}

void Fuzzer::keep_summits(std::span<const Climbed> climbs) {
    constexpr std::size_t most_summits = 3072;
    std::set<StateRef> known(summits_.begin(), summits_.end());
    std::set<StateRef> taken(frontier_.samples().begin(), frontier_.samples().end());
    for (const KeptState& kept : frontier_.states()) taken.insert(kept.state);
    for (const Climbed& climbed : climbs)
        summits_.insert(summits_.end(), climbed.summits.begin(), climbed.summits.end());
    std::vector<StateRef> latest;
    for (const StateRef& state : std::views::reverse(summits_)) {
        if (latest.size() == most_summits || !taken.insert(state).second) continue;
        latest.push_back(state);
        if (!known.contains(state)) uncounted_.push_back(state);
    }
    summits_.assign(latest.rbegin(), latest.rend());
}

void Fuzzer::run(const Round& round, std::span<const Lit> reserved) {
    const int effort = std::min(round.effort, 12);
    std::uint64_t spent = 0;
    // While turns find nothing, no climb waits for another's results, so there may be more of them.
    for (std::uint64_t idle = 0, count = 2; idle < (std::uint64_t{2} << (2 * effort)) && spent < round.share();) {
        if (round.has_ended() || frontier_.open_among(round.goals).empty()) return;
        const Survey known = survey(round);
        const std::uint64_t seed = random_.word();
        std::vector<Climbed> climbs(count);
        round.cores->for_each(climbs.size(), [&](std::size_t i) { climbs[i] = climb(known, seed + i); });

        std::vector<Find> finds;
        for (Climbed& climbed : climbs) {
            std::ranges::move(climbed.finds, std::back_inserter(finds));
            for (const auto& [name, added] : climbed.history) add_to(history_[name], added);
            spent += climbed.work;
        }
        const bool is_novel = std::ranges::count(finds, unset, &Find::lit) < std::ssize(finds);
        const bool has_reached = frontier_.take(std::move(finds)) != 0;
        keep_summits(climbs);
        frontier_.focus(reserved);
        idle = has_reached ? 0 : idle + (is_novel ? count / 2 : count);
        count = std::clamp<std::uint64_t>(is_novel ? 0 : idle / 8 * 2, 2, 64);
    }
}

}  // namespace hilt::fuzz
