#include <algorithm>
#include <ostream>

#include <fmt/format.h>
#include <hilt/v1/relations.hpp>

#include "hil/core/opening.hpp"
#include "host/app/library/forgery.hpp"
#include "host/app/library/target_state.hpp"
#include "host/generate/reach/legal_rows.hpp"
#include "host/generate/relations/sample.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/traces.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt::v1 {
namespace {

using relations::Sample;

constexpr std::size_t shrink_batch = 64;
constexpr std::size_t most_shrink_batches = 1000;

Sample inputs_of(const hilt::Test& test) {
    Sample rows;
    for (const Row& row : test.rows) rows.insert(rows.end(), row.repeat, row.inputs);
    return rows;
}

Sample inputs_of(const Response& response) {
    return inputs_of(Access::state(response).spelled.test);
}

hilt::Test test_with(const Sample& rows, std::string name, const Interface& interface, std::uint64_t repeat = 1) {
    hilt::Test test{std::move(name)};
    for (const Bits& inputs : rows) test.rows.push_back({inputs, Masked::unchecked(interface.output_width()), repeat});
    return test;
}

relations::Cost cost(const Violation& violation) {
    return relations::cost_of(std::vector{inputs_of(violation.source), inputs_of(violation.follow_up)});
}

class Checker {
public:
    Checker(const Target& target, const Relation& relation)
        : target_(target),
          relation_(relation),
          design_(Access::state(target).design),
          interface_(interface_of(design_)) {
        const hilt::Design& design = Access::state(design_).design;
        if (!design.assumptions.empty()) legality_.emplace(design);
    }

    /// With no shrinking. The verdict has the smallest violation among these.
    RelationVerdict verdict_on(std::vector<Test> sources, bool forgives) {
        const auto attempt = [&](const auto& work) {
            try {
                work();
            } catch (const std::exception&) {
                if (!forgives) throw;
            }
        };
        std::erase_if(sources, [&](const Test& test) { return !is_legal(test); });
        std::vector<Response> followed;
        std::vector<Test> follow_ups;
        for (const Response& source : run(sources)) {
            attempt([&] {
                const std::optional<Test> follow_up = relation_.follow_up(source);
                if (!follow_up || !is_legal(*follow_up)) return;
                followed.push_back(source);
                follow_ups.push_back(*follow_up);
            });
        }
        const std::vector<Response> responses = run(follow_ups);
        RelationVerdict verdict{relation_.name, responses.size()};
        std::vector<Violation> cases;
        for (std::size_t i = 0; i < responses.size(); ++i) {
            if (inputs_of(followed[i]) == inputs_of(responses[i])) {
                ++verdict.identical;
            } else {
                cases.push_back({followed[i], responses[i]});
            }
            attempt([&] {
                if (relation_.holds(followed[i], responses[i])) return;
                ++verdict.violations;
                const Violation violation{followed[i], responses[i]};
                if (!verdict.shrunk || cost(violation) < cost(*verdict.shrunk)) verdict.shrunk = violation;
            });
        }
        if (!forgives && verdict.passed()) verdict.is_tautology = !can_be_violated(relation_, cases);
        return verdict;
    }

    void shrink(Violation& violation) {
        std::vector<Test> sources = simpler(violation.source.test());
        for (std::size_t batches = 0; !sources.empty() && batches < most_shrink_batches; ++batches) {
            const auto end = sources.begin() + static_cast<std::ptrdiff_t>(std::min(shrink_batch, sources.size()));
            const std::optional<Violation> found = verdict_on({sources.begin(), end}, true).shrunk;
            sources.erase(sources.begin(), end);
            if (!found || cost(*found) >= cost(violation)) continue;
            violation = *found;
            sources = simpler(violation.source.test());
        }
    }

private:
    [[nodiscard]] std::vector<Response> run(const std::vector<Test>& tests) const {
        return tests.empty() ? std::vector<Response>() : target_.run(tests);
    }

    bool is_legal(const Test& test) {
        const Spelled spelled = spelled_for(design_, test);
        if (!legality_) return true;
        const hilt::Test steps = test_with(inputs_of(spelled.test), "", interface_);
        return legality_->legal_rows(std::span(&steps, 1)).front() == steps.rows.size();
    }

    /// They keep the test's opening, at least one step after it, and whole cycles if it has only those.
    [[nodiscard]] std::vector<Test> simpler(const Test& test) const {
        const hilt::Test steps = spelled_for(design_, test).test;
        const std::optional<hilt::Test> cycles = in_cycles(steps, interface_);
        const std::uint64_t stride = cycles ? 2 : 1;
        const Sample rows = inputs_of(cycles ? *cycles : steps);
        const auto body =
            rows.begin() + static_cast<std::ptrdiff_t>((opening_length(steps, interface_) + stride - 1) / stride);
        const std::vector<hilt::Port> fields = relations::data_inputs(interface_);
        std::vector<hilt::Port> with_rests = fields;
        for (const std::size_t rest : interface_.rests()) with_rests.push_back({.offset = rest});
        Sample opening(rows.begin(), body);
        std::vector<Test> tests;
        const auto add = [&](Sample first, const Sample& rest) {
            first.insert(first.end(), rest.begin(), rest.end());
            if (!rest.empty()) tests.push_back(public_test(design_, test_with(first, test.name(), interface_, stride)));
        };
        for (const Sample& rest : relations::simpler({body, rows.end()}, with_rests, true)) add(opening, rest);
        for (const Sample& first : relations::simpler(opening, fields, false)) add(first, {body, rows.end()});
        return tests;
    }

    const Target& target_;
    const Relation& relation_;
    const Design& design_;
    const Interface& interface_;
    std::optional<LegalRows> legality_;
};

}  // namespace

RelationVerdict check(const Target& target, const Relation& relation, const std::vector<Test>& sources) {
    if (!relation.follow_up || !relation.holds)
        throw misuse(fmt::format("the relation '{}' lacks a function", relation.name), "set both follow_up and holds");
    Checker checker(target, relation);
    RelationVerdict verdict = checker.verdict_on(sources, false);
    if (verdict.shrunk) checker.shrink(*verdict.shrunk);
    return verdict;
}

std::string RelationVerdict::text() const {
    if (passed()) return fmt::format("relation '{}' held in {}\n", name, counted(checked, "case"));
    if (is_tautology) return fmt::format("relation '{}' is vacuous: no other outputs would have violated it\n", name);
    if (!shrunk) {
        return fmt::format("relation '{}' is vacuous: {}\n", name,
                           checked == 0 ? "no source had a follow-up" : "every follow-up equals its source");
    }
    std::vector<hilt::Test> tests;
    for (const Response* response : {&shrunk->source, &shrunk->follow_up}) {
        tests.push_back(with_expected(Access::state(*response).spelled.test, Access::state(*response).outputs));
        tests.back() = with_origin(std::move(tests.back()), Origin::recorded);
        tests.back().name = tests.size() == 1 ? "source" : "follow-up";
    }
    return fmt::format(
        "relation '{}' was violated in {} of {}; the smallest case found, with its outputs:\n{}", name, violations,
        counted(checked, "case"),
        hilt::write_vectors(tests, interface_of(Access::state(Access::state(shrunk->source).target).design)));
}

std::ostream& operator<<(std::ostream& stream, const RelationVerdict& verdict) {
    return stream << verdict.text();
}

}  // namespace hilt::v1
