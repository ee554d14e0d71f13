#include "host/app/jobs/conform.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include <fmt/format.h>

#include "host/app/jobs/test_run.hpp"
#include "host/evidence/bundle/inputs.hpp"
#include "host/frontend/automata/algorithms.hpp"
#include "host/frontend/automata/words.hpp"
#include "host/generate/conform/mapping.hpp"
#include "host/generate/conform/wp.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/traces.hpp"

namespace hilt::conform {
namespace {

using automata::Automaton;

/// The specification as a minimal Mealy or Moore machine, with just the outputs that it gives.
Automaton machine_of(const automata::Loaded& loaded) {
    Automaton machine = loaded.table ? expanded(*loaded.table) : loaded.automaton;
    if (machine.kind == Automaton::Kind::acceptor) {
        machine = minimised(completed(determinised(machine)));
        machine.kind = Automaton::Kind::moore;
        machine.outputs = {"reject", "accept"};
        for (Automaton::State& state : machine.states) state.output = state.is_final ? 1 : 0;
        return machine;
    }
    return minimised(machine);
}

/// The failure that takes the fewest symbols to show.
void describe_failure(Section& section, const Report& report, const Automaton& machine, const Suite& suite,
                      const Mapping& mapping) {
    const Mismatch* first = nullptr;
    for (const Failure& failure : report.failures) {
        const auto own = std::ranges::find(failure.mismatches, "vectors", &Mismatch::source);
        if (own != failure.mismatches.end() && (first == nullptr || own->step < first->step)) first = &*own;
    }
    if (first == nullptr) return;
    const auto test = std::ranges::find(report.tests, first->test, &Test::name);
    automata::Word word =
        suite.words.at(report.results.at(static_cast<std::size_t>(test - report.tests.begin())).position);
    word.resize(mapping.symbols_before(first->step));
    const std::string text = automata::word_text(machine.alphabet, word);
    const std::string& expected = machine.outputs.at(outputs_for(machine, word).back().value());
    std::get<Conformance>(section.data).counterexample = {text, expected, first->test, first->step};
    section.lines.push_back(fmt::format("the shortest word that shows a fault: {}", text));
    section.lines.push_back(fmt::format("  the specification then gives {}, but '{}' is {} (test {}, step {})",
                                        expected, first->port, to_text(first->seen()), first->test, first->step));
}

/// The words try one way in which the clocks can tick. With a plain clock that is what a specification means.
std::string_view ticking_assumed(const Interface& interface) {
    if (interface.has_plain_clock()) return "";
    return interface.clocks.size() == 1 ? ", while inputs change once a cycle"
                                        : ", while its clocks tick together and inputs change once a cycle";
}

}  // namespace

Report run_conformance(SessionOptions options, const Job& job, const SearchLimits& limits) {
    // The specification is the oracle. An automaton as the design would bring its own.
    if (options.emitted) options.emitted->interpreter = nullptr;
    const Automaton machine = machine_of(job.specification);
    TestRun run(options, "conform");
    Report& report = run.report();
    if (const fs::path& file = job.specification.emitted.source; !file.empty()) {
        report.sources.push_back(file.string());
        keep_input(report.provenance, "specification", file);
    }
    const bool is_automaton = job.design != nullptr && !job.design->table;
    Mapping mapping(machine, run.design(),
                    {job.options, job.classes, is_automaton ? &job.design->automaton : nullptr, limits.seed,
                     Deadline(Deadline::Seconds(limits.timeout))},
                    report.warnings);
    const Suite suite = wp_suite(machine, job.options.extra_states, [&](std::size_t left, std::size_t right) {
        return mapping.are_distinct(left, right);
    });
    std::vector<Test> tests;
    for (const automata::Word& word : suite.words) {
        if (Test test = mapping.test_for(word, fmt::format("w{}", tests.size())); test.steps() != 0)
            tests.push_back(with_origin(std::move(test), Origin::model));
    }
    if (tests.empty())
        throw input_error("no-moves"_name, {job.specification.emitted.source.string()},
                          "the specification has no move from its initial state", "add one");
    const std::size_t word_count = tests.size();
    const bool judges = std::ranges::any_of(tests, [](const Test& test) {
        return std::ranges::any_of(test.rows, [](const Row& row) { return row.expected.care.any(); });
    });
    run.prepare();
    run.run(run.share(std::move(tests)));

    const bool is_complete = judges && suite.is_complete && mapping.is_exact();
    const std::size_t bound = machine.states.size() + job.options.extra_states;
    Section section{"conformance", Conformance{"Wp", machine.states.size(), machine.alphabet.size(),
                                               job.options.extra_states, word_count, is_complete}};
    describe_failure(section, report, machine, suite, mapping);
    section.notes.push_back(
        {"conformance",
         fmt::format("{} by the Wp method, for {} and {}", counted(word_count, "word"),
                     counted(machine.states.size(), "state"), counted(machine.alphabet.size(), "symbol"))});
    if (!judges) {
        section.caveat = "the specification expects nothing of any output port";
    } else if (is_complete && !report.ended_early()) {
        section.caveat = fmt::format("{}the design conforms if it has at most {}{}",
                                     options.shard.count > 1 ? "once every shard has passed, " : "",
                                     counted(bound, "state"), ticking_assumed(report.interface));
    } else if (!is_complete) {
        section.caveat = "the specification leaves moves or outputs open, so a fault may remain";
    }
    report.sections.push_back(std::move(section));
    return run.conclude_briefly(limits.timeout);
}

}  // namespace hilt::conform
