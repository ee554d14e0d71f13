#include "host/generate/relations/runner.hpp"

namespace hilt::relations {

void Runner::run(const std::set<Stimulus>& stimuli) {
    if (has_stopped_) return;
    std::vector<const Stimulus*> fresh;
    std::vector<Test> tests;
    for (const Stimulus& stimulus : stimuli) {
        if (!responses_.try_emplace(stimulus).second) continue;
        fresh.push_back(&stimulus);
        tests.push_back(subject_.test_of(stimulus));
    }
    const std::vector<std::size_t> rows = bench_.legal_rows(tests);
    std::vector<Test> legal;
    for (std::size_t i = 0; i < tests.size(); ++i) {
        if (rows[i] != tests[i].rows.size()) continue;
        fresh[legal.size()] = fresh[i];
        tests[i].name = "case" + std::to_string(tests_run_ + legal.size());
        legal.push_back(std::move(tests[i]));
    }
    if (legal.empty()) return;
    const std::vector<MaskedTrace> outputs = bench_.respond(legal);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        responses_[*fresh[i]] = subject_.response_of(*fresh[i], outputs[i]);
        steps_run_ += legal[i].steps();
    }
    tests_run_ += outputs.size();
    has_stopped_ = outputs.size() < legal.size();
}

Value Runner::response_to(const Stimulus& stimulus) const {
    const auto found = responses_.find(stimulus);
    return found == responses_.end() ? Value() : found->second;
}

}  // namespace hilt::relations
