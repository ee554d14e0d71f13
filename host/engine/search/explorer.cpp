#include "host/engine/search/explorer.hpp"

#include <algorithm>
#include <utility>

namespace hilt {
namespace {

/// In nodes. A smaller graph is searched sooner than it is sketched.
constexpr std::ptrdiff_t smallest_sketched = 12'000;

Deadline for_leads(const Deadline& deadline) {
    return deadline.within(deadline.remaining() / 8);
}

}  // namespace

Explorer::Explorer(Frontier& frontier, const InputShape& shape, const SearchSettings& settings,
                   const std::vector<Lit>& reserved, std::span<const Sequence> leads)
    : frontier_(frontier),
      shape_(shape),
      reserved_(reserved),
      unsampled_(settings.goes_deep ? leads : leads.first(0)),
      random_(settings.seed),
      fuzzer_(frontier, shape, random_, settings.goes_deep, !settings.only_simulates) {
    const Aig& aig = frontier.aig();
    if (!settings.goes_deep || aig.latches().empty() || settings.deadline.expired()) return;
    if (std::ranges::count(aig.cone(frontier.wanted()), true) < smallest_sketched) return;
    frontier.focus(reserved);
    Sketch& sketch = sketch_.emplace(frontier, shape, settings.deadline.within(settings.deadline.remaining() / 4));
    of_sketch_.emplace(sketch.frontier(), sketch.shape(), random_, true, !settings.only_simulates);
    sketch.catch_up(settings.deadline);
    sketch.frontier().follow(leads, {}, for_leads(settings.deadline));
    sketch.frontier().sample(leads, for_leads(settings.deadline));
    sketch.confirm();
}

void Explorer::apply(const Round& round, const Technique& technique) {
    if (round.has_ended()) return;
    Round real = round;
    real.goals = frontier_.open_among(round.goals);
    if (sketch_ && !real.goals.empty()) {
        Round sketched = real;
        const auto t0 = std::chrono::steady_clock::now();
        Frontier& own = sketch_->frontier();
        sketch_->catch_up(round.deadline);
        std::erase_if(real.goals, [&](GoalId id) { return own.goals()[id].status != GoalStatus::dropped; });
        real.portion =
            std::max(static_cast<double>(real.goals.size()) / static_cast<double>(sketched.goals.size()), 0.125);
        own.focus({});
        if (!own.open_among(sketched.goals).empty()) technique({own, sketch_->shape(), {}, *of_sketch_}, sketched);
        const auto t1 = std::chrono::steady_clock::now();
        frontier_.focus(reserved_);
        sketch_->confirm();
        if (getenv("TRACE"))
            printf(" technique %zu -> %zu real %zu in %.1f + %.1f\n", sketched.goals.size(),
                   frontier_.open_among(sketched.goals).size(), real.goals.size(), Deadline::Seconds(t1 - t0).count(),
                   Deadline::Seconds(std::chrono::steady_clock::now() - t1).count());
        real.goals = frontier_.open_among(real.goals);
    }
    if (real.goals.empty() || round.has_ended()) return;
    frontier_.focus(reserved_);
    frontier_.sample(std::exchange(unsampled_, {}), for_leads(round.deadline));
    technique({frontier_, shape_, reserved_, fuzzer_}, real);
}

void Explorer::fuzz(const Round& round) {
    apply(round, [](const Ground& ground, const Round& own) { ground.fuzzer.run(own, ground.reserved); });
}

void Explorer::wait(const Round& round) {
    apply(round,
          [&](const Ground& ground, const Round& own) { wait_in_states(ground.frontier, own, ground.shape, random_); });
}

void Explorer::solve(const Round& round) {
    apply(round, [](const Ground& ground, const Round& own) { solve_from_states(ground.frontier, own); });
}

}  // namespace hilt
