#include "host/engine/search/suite.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

#include "hil/core/parallel.hpp"

namespace hilt {

WorkingSuite::WorkingSuite(const PlaySettings& settings, std::span<const Lit> goals)
    : settings_(settings), goals_(goals), reachers_(goals.size()), runner_(settings, {goals.begin(), goals.end()}) {}

std::uint64_t WorkingSuite::size() const {
    std::uint64_t size = tests_.size();
    for (const Member& test : tests_) size += test.sequence.steps();
    return size;
}

void WorkingSuite::add(Sequence sequence, std::vector<StepCount> hits) {
    for (std::size_t goal = 0; goal < hits.size(); ++goal) {
        if (hits[goal] > sequence.steps()) hits[goal] = not_reached;
        if (hits[goal] != not_reached) ++reachers_[goal];
    }
    tests_.push_back({std::move(sequence), std::move(hits)});
}

void WorkingSuite::take_tests(WorkingSuite&& other) {
    tests_ = std::move(other.tests_);
    reachers_ = std::move(other.reachers_);
}

std::size_t WorkingSuite::begin_test() {
    tests_.push_back({{}, std::vector<StepCount>(goals_.size(), not_reached), initial_state(*settings_.aig)});
    return tests_.size() - 1;
}

void WorkingSuite::extend(std::span<const Tail> tails) {
    std::deque<Tape> tapes;
    std::vector<TrialRun> trials;
    for (const auto& [test, steps] : tails)
        trials.push_back({{{&tapes.emplace_back(steps), 0, steps.steps()}}, &tests_[test].end.value()});
    std::vector<TrialResult> results = play(trials);
    for (std::size_t i = 0; i < tails.size(); ++i) {
        Member& test = tests_[tails[i].test];
        take(tails[i].test, std::move(results[i]), test.sequence.steps());
        test.sequence.append(tails[i].steps);
        test.final_for.clear();
    }
}

void WorkingSuite::note_hit(std::size_t test, std::size_t goal, StepCount steps) {
    StepCount& hit = tests_[test].hits[goal];
    if (hit == not_reached) ++reachers_[goal];
    hit = std::min(hit, steps);
}

void WorkingSuite::take(std::size_t test, TrialResult result, std::uint64_t offset) {
    for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
        if (result.hits[goal] != not_reached) note_hit(test, goal, static_cast<StepCount>(offset + result.hits[goal]));
    }
    tests_[test].end = std::move(result.end);
}

void WorkingSuite::truncate(std::size_t test, std::uint64_t steps) {
    Member& member = tests_[test];
    if (steps == member.sequence.steps()) return;
    member.sequence = member.sequence.slice(0, steps);
    member.end.reset();
    for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
        if (member.hits[goal] == not_reached || member.hits[goal] <= steps) continue;
        member.hits[goal] = not_reached;
        --reachers_[goal];
    }
}

void WorkingSuite::trim() {
    std::ranges::stable_sort(tests_, std::greater{}, [](const Member& test) { return test.sequence.steps(); });
    for (std::size_t test = 0; test < tests_.size(); ++test) {
        StepCount needed = 0;
        for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
            const StepCount hit = tests_[test].hits[goal];
            if (hit != not_reached && reachers_[goal] == 1) needed = std::max(needed, hit);
        }
        truncate(test, needed);
    }
    work_ += tests_.size() * goals_.size();
    std::erase_if(tests_, [](const Member& test) { return test.sequence.steps() == 0; });
}

void WorkingSuite::find_ends() {
    std::vector<std::size_t> unknown;
    for (std::size_t test = 0; test < tests_.size(); ++test) {
        if (!tests_[test].end) unknown.push_back(test);
    }
    replay(unknown);
}

void WorkingSuite::replay(std::span<const std::size_t> tests) {
    if (settings_.deadline.expired()) return;
    std::deque<Tape> tapes;
    std::vector<TrialRun> trials;
    for (const std::size_t test : tests) {
        const Tape& tape = tapes.emplace_back(tests_[test].sequence);
        trials.push_back({{{&tape, 0, tape.steps()}}});
    }
    std::vector<TrialResult> results = play(trials);
    for (std::size_t i = 0; i < tests.size(); ++i) take(tests[i], std::move(results[i]), 0);
}

void WorkingSuite::edit(std::span<const std::size_t> order, bool cuts,
                        const std::function<void(std::span<TestDraft>)>& change) {
    std::vector<bool> is_given(goals_.size());
    std::vector<TestDraft> drafts;
    std::vector<std::size_t> drafted;
    for (const std::size_t test : order) {
        const Member& member = tests_[test];
        TestDraft draft;
        StepCount needed = 0;
        for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
            if (member.hits[goal] == not_reached || is_given[goal]) continue;
            is_given[goal] = true;
            draft.goals.push_back(goals_[goal]);
            needed = std::max(needed, member.hits[goal]);
        }
        const bool is_final = !member.final_for.empty() && std::ranges::includes(draft.goals, member.final_for);
        if (draft.goals.empty() || (cuts && is_final)) continue;
        draft.sequence = member.sequence.slice(0, needed);
        drafts.push_back(std::move(draft));
        drafted.push_back(test);
    }
    change(drafts);

    std::vector<std::size_t> changed;
    for (std::size_t i = 0; i < drafts.size(); ++i) {
        Member& member = tests_[drafted[i]];
        member.final_for = cuts && drafts[i].is_final ? drafts[i].goals : std::vector<Lit>();
        if (Tape(member.sequence).begins_with(Tape(drafts[i].sequence))) continue;
        truncate(drafted[i], 0);
        member.sequence = std::move(drafts[i].sequence);
        for (const Lit goal : drafts[i].goals) {
            note_hit(drafted[i], static_cast<std::size_t>(std::ranges::lower_bound(goals_, goal) - goals_.begin()),
                     static_cast<StepCount>(member.sequence.steps()));
        }
        changed.push_back(drafted[i]);
    }
    replay(changed);
    trim();
}

std::vector<TrialResult> WorkingSuite::play(std::span<const TrialRun> trials, std::uint64_t grace) {
    const auto tape_of = [&](std::size_t trial) -> const Tape& { return *trials[trial].inputs.front().tape; };
    std::vector<std::size_t> order(trials.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{},
                             [&](std::size_t i) { return std::pair(tape_of(i).waits(), tape_of(i).steps()); });
    std::vector<TrialSet> batches;
    std::vector<std::size_t> firsts;
    for (std::size_t i = 0; i < order.size(); ++i) {
        if (batches.empty() || batches.back().waits || batches.back().trials.size() == Wide::lanes) {
            batches.push_back({.goals = goals_, .waits = tape_of(order[i]).waits()});
            firsts.push_back(i);
        }
        batches.back().trials.push_back(trials[order[i]]);
    }

    std::vector<TrialResult> results(trials.size());
    std::vector<std::uint64_t> work(batches.size());
    parallel_for(batches.size(), settings_.jobs, [&](std::size_t batch) {
        std::optional<TrialRunner> own;
        TrialRunner& runner = batch == 0 ? runner_ : own.emplace(settings_, std::vector(goals_.begin(), goals_.end()));
        const std::uint64_t before = runner.work();
        runner.limit(settings_.deadline, grace / batches.size());
        std::size_t next = firsts[batch];
        for (TrialResult& result : runner.play(std::span(&batches[batch], 1), TrialDetail::end))
            results[order[next++]] = std::move(result);
        work[batch] = runner.work() - before;
    });
    work_ = std::accumulate(work.begin(), work.end(), work_);
    return results;
}

}  // namespace hilt
