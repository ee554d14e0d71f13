#include "host/engine/search/fuzz/fuzzer.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ranges>
#include <set>
#include <utility>

#include "host/engine/simulate/registers.hpp"

namespace hilt::fuzz {

Survey Fuzzer::survey(const Round& round) {
    const Aig& aig = frontier_.aig();
    Word roots = frontier_.roots();
    roots.insert(roots.end(), shape_.rules.begin(), shape_.rules.end());
    const std::vector<bool> cone = aig.cone(roots);
    Survey survey{frontier_,
                  shape_,
                  census_,
                  tries_,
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
    survey.solves = solves_ && round.effort > 0;
    survey.deadline = round.deadline;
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
        const auto t0 = std::chrono::steady_clock::now();
        Survey known = survey(round);
        known.steps = frontier_.aig().latches().empty() ? 32 : effort == 0 ? 1024 : effort == 1 ? 4096 : 16'384;
        known.least_work = effort == 0 ? 0 : std::uint64_t{5'000'000} << std::min(2 * effort, 6);
        const std::uint64_t seed = random_.word();
        std::vector<Climbed> climbs(count);
        const auto t1 = std::chrono::steady_clock::now();
        round.cores->for_each(climbs.size(), [&](std::size_t i) { climbs[i] = climb(known, seed + i); });
        const auto t2 = std::chrono::steady_clock::now();

        std::vector<Find> finds;
        std::uint64_t w = spent;
        for (Climbed& climbed : climbs) {
            std::ranges::move(climbed.finds, std::back_inserter(finds));
            for (const auto& [name, tries] : climbed.tries) {
                tries_[name].runs += tries.runs;
                tries_[name].solves += tries.solves;
            }
            spent += climbed.work;
        }
        const bool is_novel = !finds.empty();
        const std::size_t nf = finds.size();
        const bool has_reached = frontier_.take(std::move(finds)) != 0;
        keep_summits(climbs);
        frontier_.focus(reserved);
        idle = has_reached ? 0 : idle + (is_novel ? count / 2 : count);
        count = std::clamp<std::uint64_t>(is_novel ? 0 : idle / 8 * 2, 2, 64);
        if (getenv("TRACE")) {
            const auto s = [](auto d) { return Deadline::Seconds(d).count(); };
            printf("  turn e%d open %zu finds %zu states %zu summits %zu work %.2f time %.2f serial %.3f left %.1f\n",
                   effort, frontier_.open_goals().size(), nf, frontier_.states().size(), summits_.size(),
                   (spent - w) / 1e9, s(t2 - t1), s(t1 - t0) + s(std::chrono::steady_clock::now() - t2),
                   round.deadline.remaining().count());
        }
    }
}

}  // namespace hilt::fuzz
