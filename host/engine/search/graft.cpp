#include "host/engine/search/graft.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "hil/core/parallel.hpp"

namespace hilt {
namespace {

/// A round of no more work than this gets a second chance.
constexpr std::uint64_t cheap_round = 20'000'000;

/// One round: each test is offered ends to move to, and the best moves that have no test in common are made.
class Grafter {
public:
    /// Up to `horizon` steps move. With none, only whole tests do, at any price.
    Grafter(WorkingSuite& suite, std::optional<std::uint64_t> horizon, Grafts which, Random& random)
        : suite_(suite), horizon_(horizon), which_(which), random_(random) {}

    /// The runners are kept from round to round. Returns whether anything moved.
    bool run(std::vector<TrialRunner>& runners) {
        for (std::size_t test = 0; test < suite_.tests().size(); ++test) {
            const WorkingSuite::Member& member = suite_.tests()[test];
            if (member.sequence.steps() == 0) continue;
            if (member.end && member.sequence.steps() < not_reached / 4) hosts_.push_back(test);
        }
        std::vector<Batch> batches = plan();
        while (runners.size() < batches.size())
            runners.emplace_back(suite_.settings(), std::vector(suite_.goals().begin(), suite_.goals().end()));
        parallel_for(batches.size(), suite_.settings().jobs, [&](std::size_t i) {
            const std::uint64_t before = runners[i].work();
            runners[i].limit(suite_.settings().deadline, 0, most_work_on_waits);
            batches[i].results = runners[i].play(batches[i].sets, TrialDetail::hits);
            batches[i].work = runners[i].work() - before;
        });
        std::vector<Move> moves;
        for (const Batch& batch : batches) {
            suite_.add_work(batch.work);
            collect(batch, moves);
        }
        return make(std::move(moves));
    }

private:
    /// A test whose end may move.
    struct Guest {
        std::size_t test = 0;
        std::uint64_t offset = 0;        ///< The steps before the tape, which stay in any case.
        Tape tape;                       ///< The others.
        std::vector<std::size_t> own;    ///< The goals that no other test reaches, the last first.
        std::vector<Lit> watched;        ///< Those of them that lie on the tape.
        std::vector<std::size_t> hosts;  ///< For each trial.
    };
    struct Batch {
        std::vector<const Guest*> guests;
        std::vector<TrialSet> sets;
        std::vector<TrialResult> results;
        std::uint64_t work = 0;
    };
    struct Move {
        const Guest* guest = nullptr;
        std::size_t host = 0;
        const Splice* inputs = nullptr;
        std::size_t goals = 0;  ///< How many of the guest's own it takes along,
        StepCount steps = 0;    ///< and in how many steps.
        std::int64_t gain = 0;
    };

    static constexpr std::size_t most_guests_in_a_pass = 32;
    static constexpr std::size_t most_passes = 4;
    static constexpr std::size_t trials_of_a_wait = 6;
    static constexpr std::uint64_t longest_part_of_a_wait = 1024;
    static constexpr std::uint64_t most_work_on_waits = 300'000'000;

    void add_guest(std::size_t test) {
        const WorkingSuite::Member& member = suite_.tests()[test];
        const std::uint64_t steps = member.sequence.steps();
        std::vector<std::size_t> own;
        for (std::size_t goal = 0; goal < member.hits.size(); ++goal) {
            if (member.hits[goal] != not_reached && suite_.reachers(goal) == 1) own.push_back(goal);
        }
        suite_.add_work(member.hits.size() + member.sequence.holds().size());
        std::ranges::stable_sort(own, std::greater{}, [&](std::size_t goal) { return member.hits[goal]; });
        const std::uint64_t offset = steps - std::min(steps, horizon_.value_or(steps));
        std::vector<Lit> watched;
        for (const std::size_t goal : own) {
            if (member.hits[goal] > offset) watched.push_back(suite_.goals()[goal]);
        }
        // A part of a wait would cost many steps in the lanes, and gain nothing.
        if (offset > 0 && steps - offset > longest_part_of_a_wait && Tape(member.sequence).waits()) return;
        if (watched.empty() || hosts_.empty() || hosts_ == std::vector{test}) return;
        guests_.push_back(
            {test, offset, Tape(member.sequence.slice(offset, steps)), std::move(own), std::move(watched)});
    }

    std::vector<Batch> plan() {
        std::vector<std::size_t> order(suite_.tests().size());
        std::iota(order.begin(), order.end(), 0);
        for (std::size_t i = 0; i < order.size() && guests_.size() < most_passes * most_guests_in_a_pass; ++i) {
            std::swap(order[i], order[i + random_.below(order.size() - i)]);
            add_guest(order[i]);
        }
        std::ranges::stable_sort(guests_, std::greater{},
                                 [](const Guest& guest) { return std::pair(guest.tape.waits(), guest.tape.steps()); });
        const std::size_t passes = guests_.size() > 2 * most_guests_in_a_pass ? most_passes : 2;
        const std::size_t together = std::max<std::size_t>((guests_.size() + passes - 1) / passes, 4);
        std::vector<Batch> batches;
        for (Guest& guest : guests_) {
            if (batches.empty() || batches.back().sets.back().waits || batches.back().sets.size() == together)
                batches.emplace_back();
            const std::uint64_t useful = horizon_ ? 2 * guest.tape.steps() * hosts_.size() : Wide::lanes;
            batches.back().guests.push_back(&guest);
            batches.back().sets.push_back(
                trials_of(guest, guest.tape.waits() ? trials_of_a_wait : std::min(useful, Wide::lanes / together)));
        }
        return batches;
    }

    TrialSet trials_of(Guest& guest, std::size_t count) {
        TrialSet set{.goals = guest.watched, .waits = guest.tape.waits()};
        while (set.trials.size() < count) {
            const std::size_t host = random_.pick(hosts_);
            if (host == guest.test) continue;
            const WorkingSuite::Member& member = suite_.tests()[host];
            Splice inputs;
            if (!horizon_ && !set.trials.empty()) inputs.push_back(way_back(guest, member.sequence.steps()));
            inputs.push_back({&guest.tape, horizon_ ? first_step(guest) : 0, guest.tape.steps()});
            set.trials.push_back({std::move(inputs), &*member.end});
            guest.hosts.push_back(host);
        }
        return set;
    }

    /// Mostly somewhere before one of its goals. A wait is of use only whole.
    std::uint64_t first_step(const Guest& guest) {
        const std::uint64_t step = random_.below(guest.tape.steps());
        if (guest.tape.waits() || random_.one_in(6)) return guest.tape.start(guest.tape.hold_at(step));
        if (random_.one_in(4)) return step;
        const std::size_t goal =
            guest.own[random_.one_in(2) ? guest.watched.size() - 1 : random_.any_scale(guest.watched.size()) - 1];
        const std::uint64_t hit = suite_.tests()[guest.test].hits[goal] - guest.offset;
        return hit - random_.any_scale(hit);
    }

    /// A few holds of random inputs, long enough for what the host began to run out.
    TapePiece way_back(const Guest& guest, std::uint64_t host_steps) {
        const std::uint64_t longest =
            2 * std::clamp<std::uint64_t>(guest.tape.steps(), std::min<std::uint64_t>(host_steps, 4096), 65'536);
        Sequence steps;
        for (std::size_t holds = 1 + random_.below(3); holds > 0; --holds) {
            std::vector<std::uint64_t> words(words_for(suite_.settings().width));
            std::ranges::generate(words, [&] { return random_.word(); });
            steps.append(Bits::from_words(suite_.settings().width, words),
                         random_.one_in(2) ? longest : random_.any_scale(longest));
        }
        return {&ways_back_.emplace_back(steps), 0, steps.steps()};
    }

    /// What it gains if the guest needs only `left` steps, and a host takes `moved`.
    [[nodiscard]] std::int64_t gain_of(const Guest& guest, std::uint64_t left, std::uint64_t moved) const {
        const std::uint64_t price_of_a_test = horizon_ ? 1 : not_reached;
        if (!horizon_ && left > 0) return 0;
        if (which_ == Grafts::worthwhile) moved += moved / 32;
        return static_cast<std::int64_t>(guest.offset + guest.tape.steps() + (left == 0 ? price_of_a_test : 0)) -
               static_cast<std::int64_t>(left + moved);
    }

    void collect(const Batch& batch, std::vector<Move>& moves) const {
        auto result = batch.results.begin();
        for (std::size_t i = 0; i < batch.guests.size(); ++i) {
            const Guest& guest = *batch.guests[i];
            const std::vector<StepCount>& hits = suite_.tests()[guest.test].hits;
            for (std::size_t trial = 0; trial < guest.hosts.size(); ++trial, ++result) {
                Move move{&guest, guest.hosts[trial], &batch.sets[i].trials[trial].inputs};
                Move best = move;
                while (move.goals < guest.watched.size() && result->hits[move.goals] != not_reached) {
                    move.steps = std::max(move.steps, result->hits[move.goals++]);
                    const StepCount left = move.goals < guest.own.size() ? hits[guest.own[move.goals]] : 0;
                    move.gain = gain_of(guest, left, move.steps);
                    if (move.gain > best.gain) best = move;
                }
                if (best.gain > 0) moves.push_back(best);
            }
        }
    }

    /// The steps that the guest needs after the move. An earlier move may have left it alone with further goals.
    [[nodiscard]] StepCount steps_left(const Move& move) const {
        std::vector<StepCount> hits = suite_.tests()[move.guest->test].hits;
        for (const std::size_t goal : std::span(move.guest->own).first(move.goals)) hits[goal] = not_reached;
        StepCount left = 0;
        for (std::size_t goal = 0; goal < hits.size(); ++goal) {
            if (hits[goal] != not_reached && suite_.reachers(goal) == 1) left = std::max(left, hits[goal]);
        }
        return left;
    }

    bool make(std::vector<Move> moves) {
        std::ranges::stable_sort(moves, std::greater{}, &Move::gain);
        std::vector<bool> is_used(suite_.tests().size());
        std::vector<WorkingSuite::Tail> tails;
        for (const Move& move : moves) {
            if (is_used[move.guest->test] || is_used[move.host]) continue;
            is_used[move.guest->test] = true;
            const StepCount left = steps_left(move);
            if (gain_of(*move.guest, left, move.steps) <= 0) continue;
            is_used[move.host] = true;
            const auto end = static_cast<StepCount>(suite_.tests()[move.host].sequence.steps() + move.steps);
            for (const std::size_t goal : std::span(move.guest->own).first(move.goals))
                suite_.note_hit(move.host, goal, end);
            suite_.truncate(move.guest->test, left);
            tails.push_back({move.host, written_out(*move.inputs, suite_.settings().width, move.steps)});
        }
        suite_.extend(tails);
        return !tails.empty();
    }

    WorkingSuite& suite_;
    std::optional<std::uint64_t> horizon_;
    Grafts which_;
    Random& random_;
    std::vector<std::size_t> hosts_;
    std::vector<Guest> guests_;
    std::deque<Tape> ways_back_;
};

}  // namespace

void graft(WorkingSuite& suite, Grafts which, std::uint64_t budget, Random& random) {
    if (suite.tests().size() < 2 || suite.settings().deadline.expired()) return;
    suite.find_ends();
    const std::uint64_t end = suite.work() + budget;
    std::vector<TrialRunner> runners;
    // Short ends are the cheapest to try.
    for (std::uint64_t horizon = 8, longest = horizon; horizon < 8 * longest; horizon *= 8) {
        if (3 * horizon > longest) horizon = std::max(horizon, longest);
        const std::uint64_t work_before = suite.work();
        for (int failures = 0; failures < 2 && suite.work() < end && !suite.settings().deadline.expired();) {
            const std::uint64_t size = suite.size();
            const std::uint64_t work = suite.work();
            Grafter(suite, horizon, which, random).run(runners);
            const auto gain = static_cast<double>(size - std::min(size, suite.size()));
            failures = repays(gain, size, 2 * (suite.work() - work)) ? 0 : failures + 1;
            if (failures > 0 && suite.work() - work > cheap_round) break;
        }
        if (suite.work() >= end || 4 * (suite.work() - work_before) > budget + (end - suite.work())) break;
        for (const WorkingSuite::Member& test : suite.tests()) longest = std::max(longest, test.sequence.steps());
    }
    suite.trim();
}

void chain(WorkingSuite& suite, std::uint64_t budget, Random& random) {
    const std::uint64_t end = suite.work() + budget;
    std::vector<TrialRunner> runners;
    for (int failures = 0; failures < 2 && suite.tests().size() > 1 && suite.work() < end;) {
        if (suite.settings().deadline.expired()) return;
        suite.find_ends();
        failures = Grafter(suite, std::nullopt, Grafts::any, random).run(runners) ? 0 : failures + 1;
        suite.trim();
    }
}

}  // namespace hilt
