#include "host/generate/reach/properties.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/generate/reach/reach.hpp"
#include "host/model/design/disagreement.hpp"
#include "host/model/design/test_graph.hpp"

namespace hilt {

Properties::Properties(const Design& design) : design_(design) {
    for (std::size_t i = 0; i < design.predicates.size(); ++i) {
        const Predicate::Role role = design.predicates[i].role;
        if (role == Predicate::Role::assertion || role == Predicate::Role::target)
            entries_.push_back({i, role == Predicate::Role::target});
    }
}

std::vector<Test> Properties::search(const SearchSettings& settings) {
    std::vector<Word> aims;
    aims.reserve(entries_.size());
    for (const Entry& entry : entries_)
        aims.push_back({design_.hardware.predicates[entry.predicate].is(entry.is_target)});
    const std::vector<Reached> results = reach(design_, aims, "", settings);
    const TestGraph graph(design_, {});
    std::vector<Test> tests;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        entries_[i].finding = results[i].finding;
        entries_[i].has_test = results[i].way.has_value();
        if (results[i].way)
            tests.push_back(
                graph.to_test(fmt::format("{}{}", entries_[i].is_target ? "target" : "assertion", i), *results[i].way));
    }
    return tests;
}

void Properties::measure(std::size_t test, std::uint64_t step, const Masked& predicates) {
    for (Entry& entry : entries_) {
        if (!predicates.care[entry.predicate] || predicates.value[entry.predicate] != entry.is_target) continue;
        if (entry.finding.proof != ProofMethod::none)
            throw disagreement(design_.predicates[entry.predicate].place,
                               "the target measured what was proved impossible");
        if (!entry.seen || step < entry.seen->second) entry.seen = {test, step};
        if (!entry.is_target) entry.refuting_tests.insert(test);
    }
}

bool Properties::is_refuted_by(std::size_t test) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) { return entry.refuting_tests.contains(test); });
}

Certificates Properties::certificates() const {
    Certificates all;
    for (const Entry& entry : entries_) add_certificate(all, entry.finding.certificate);
    return all;
}

Section Properties::section(const std::vector<Test>& tests, bool tests_fail) const {
    using enum PropertyResult::Status;
    PropertyResults results;
    for (const Entry& entry : entries_) {
        const Predicate& predicate = design_.predicates[entry.predicate];
        if (entry.has_test && !entry.seen)
            throw disagreement(predicate.place, "the target did not measure what a test was generated for");
        PropertyResult result{predicate.name, entry.is_target, unknown, predicate.place};
        if (entry.seen) {
            result.status = entry.is_target ? reached : refuted;
            result.seen = {tests.at(entry.seen->first).name, entry.seen->second};
        } else if (entry.finding.is_proof()) {
            result.status = entry.is_target ? unreachable : proved;
            result.proof = {to_text(entry.finding.proof), entry.finding.assumptions, entry.finding.premises};
        } else {
            result.reason = entry.finding.reason;
        }
        for (const std::size_t test : entry.refuting_tests) {
            if (tests_fail) result.failed_tests.push_back(tests.at(test).name);
        }
        results.push_back(std::move(result));
    }
    Section section{"properties", std::move(results)};
    add_totals(section);
    return section;
}

}  // namespace hilt
