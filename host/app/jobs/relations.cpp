#include "host/app/jobs/relations.hpp"

#include <set>

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "host/app/jobs/test_run.hpp"
#include "host/evidence/bundle/inputs.hpp"
#include "host/evidence/report/gaps.hpp"
#include "host/frontend/automata/algorithms.hpp"
#include "host/frontend/automata/emit.hpp"
#include "host/frontend/automata/load.hpp"
#include "host/generate/reach/legal_rows.hpp"
#include "host/generate/relations/findings.hpp"
#include "host/generate/relations/plan.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::relations {
namespace {

using automata::Automaton;

/// A complete DFA. Features may name states, so a file's own states are kept if they can be.
Automaton acceptor_of(const automata::Loaded& loaded) {
    const bool keeps_states = !loaded.emitted.source.empty() && is_deterministic(loaded.as_read);
    return completed(determinised(keeps_states ? loaded.as_read : loaded.automaton));
}

SessionOptions with_finals_input(SessionOptions options, const Automaton& acceptor, const automata::Loaded& loaded) {
    Emitted emitted = emit(acceptor, {.final_states_as_input = true});
    emitted.source = loaded.emitted.source;
    emitted.warnings = loaded.emitted.warnings;
    emitted.notes = {"a complete DFA of " + counted(acceptor.states.size(), "state") +
                     ", with its final states as an input"};
    options.design.texts = emitted.design.texts;
    options.design.top = emitted.design.top;
    options.emitted = std::move(emitted);
    return options;
}

/// The output bits on which a relation's verdict rests. An automaton's all make up its one response.
Bits outputs_judged_by(const Relation& relation, const Interface& interface, bool has_words) {
    std::set<std::string> names;
    for (const Property* property : judged_by(relation).named) names.insert(property->name);
    Bits judged(interface.output_width());
    for (const Port& port : interface.outputs) {
        if (has_words || names.contains(port.name)) judged.assign(port.offset, Bits::ones(port.width));
    }
    return judged;
}

}  // namespace

Report run_relations(const SessionOptions& options, const Options& wanted, const automata::Loaded* automaton,
                     const SearchLimits& limits) {
    const std::string text = read_text(wanted.file);
    Program program = read_program(text, wanted.file.string());
    // A KISS2 table has bit vectors in place of symbols, so its relations are over its ports.
    const bool has_words = automaton != nullptr && !automaton->table;
    const bool is_acceptor = has_words && automaton->automaton.kind == Automaton::Kind::acceptor;
    const Automaton machine = is_acceptor ? acceptor_of(*automaton) : has_words ? automaton->automaton : Automaton();
    const SessionOptions session = is_acceptor ? with_finals_input(options, machine, *automaton) : options;

    TestRun run(session, "relations");
    const auto subject = has_words ? automaton_subject(run.design().interface, machine) : port_subject(run.design());
    check_program(program, subject->metamodel());
    program.relations = options.shard.of(std::move(program.relations));
    if (options.shard.count > 1)
        run.report().suite = sha256(fmt::format("{} {} {}", wanted.cases, limits.seed, text)).substr(0, 16);
    keep_input(run.report().provenance, "relations", wanted.file);
    run.prepare();

    LegalRows legality(run.design());
    Runner runner(*subject, {[&](std::span<const Test> tests) { return legality.legal_rows(tests); },
                             [&](std::span<const Test> tests) { return run.respond(tests); }});
    const TrialSettings settings{wanted.cases, limits.seed,
                                 [&] { return Deadline(Deadline::Seconds(limits.timeout), limits.interrupt); }};
    std::vector<Outcome> outcomes;
    for (const Relation& relation : program.relations) {
        options.progress("checking the relations: " + relation.name);
        outcomes.push_back(try_relation(relation, *subject, runner, settings));
        if (outcomes.back().was_cut) run.report().cut_short.insert(cuts::relations);
        if (outcomes.back().checked != 0)
            add_checked_outputs(run.report(), outputs_judged_by(relation, run.design().interface, has_words));
    }

    std::vector<Test> tests = tests_to_keep(outcomes, *subject);
    if (tests.empty() && options.shard.count == 1) tests = random_tests(run.design(), 1, 1, limits.seed);
    run.run(tests);
    // The cases that show a violation come first.
    std::size_t violating = 0;
    for (const Outcome& outcome : outcomes) violating += outcome.shrunk ? outcome.relation->runs.size() : 0;
    for (std::size_t i = 0; i < violating; ++i) run.report().results.at(i).has_failed = true;
    run.report().sections.push_back(relations_section(outcomes, *subject, runner, run.report().ended_early()));
    return run.conclude_briefly(limits.timeout);
}

}  // namespace hilt::relations
