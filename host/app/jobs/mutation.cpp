// `hilt mutate`.

#include <map>

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "host/app/jobs/fault_jobs.hpp"
#include "host/app/jobs/test_run.hpp"
#include "host/evidence/report/gaps.hpp"
#include "host/generate/faults/mutants.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {
namespace {

using Fate = Mutant::Fate;

constexpr std::size_t listed_survivors = 25;

/// Has Verilator repeat each kill, and returns the killers of the survivors.
std::vector<Test> confirm(const std::vector<Mutant>& mutants, FaultyDesign& faulty, const std::vector<Test>& tests,
                          std::size_t jobs) {
    std::map<std::string, Test> killers;
    std::map<const Test*, std::vector<std::pair<Injection, Effect>>> claims;
    for (const Mutant& mutant : mutants) {
        if (mutant.fate == Fate::killed)
            claims[&tests[mutant.test]].emplace_back(Injection{mutant.fault}, mutant.effect);
        if (mutant.killer)
            claims[&killers.emplace(mutant.killer->name, *mutant.killer).first->second].emplace_back(
                Injection{mutant.fault}, mutant.effect);
    }
    for (const auto& [test, of_test] : claims) faulty.confirm(*test, of_test, jobs);
    std::vector<Test> list;
    list.reserve(killers.size());
    for (const auto& entry : killers) list.push_back(entry.second);
    return list;
}

MutantResult result_of(const Mutant& mutant, const Report& report, bool kill) {
    const Point& point = report.points[mutant.point];
    MutantResult result{point.id, point.place, point.instance, mutant.change, point.text, mutant.text, mutant.fate};
    if (mutant.fate == Fate::killed) result.killed_at = {report.tests[mutant.test].name, mutant.effect.step};
    if (mutant.fate == Fate::equivalent)
        result.proof = {to_text(mutant.finding.proof), mutant.finding.assumptions, mutant.finding.premises};
    result.is_killable = mutant.killer.has_value();
    if (kill && mutant.killer) result.killer = mutant.killer->name;
    return result;
}

Section mutation_section(const std::vector<Mutant>& mutants, const Report& report, bool kill) {
    Section section{"mutation"};
    auto& mutation = section.data.emplace<Mutation>();
    std::size_t killable = 0;
    for (const Mutant& mutant : mutants) {
        const MutantResult& result = mutation.mutants.emplace_back(result_of(mutant, report, kill));
        killable += result.is_killable ? 1 : 0;
        if (result.fate != Fate::survived || section.lines.size() == listed_survivors) continue;
        section.lines.push_back(fmt::format("{}: survived: {}  ->  {}{}{}", to_text(result.place),
                                            clipped(result.from, 80), clipped(result.to, 80),
                                            result.instance == report.interface.top ? "" : "  in " + result.instance,
                                            !result.is_killable ? "  (it may be equivalent)"
                                            : kill              ? fmt::format("  (test {} kills it)", result.killer)
                                                                : ""));
    }
    const std::size_t survived = mutation.count(Fate::survived);
    if (survived > listed_survivors)
        section.lines.push_back(
            fmt::format("... and {} in report.json", counted(survived - listed_survivors, "more survivor")));
    add_totals(section);
    if (killable != 0 && !kill)
        section.notes.push_back({"", fmt::format("--kill writes tests for {} of the survivors", killable)});
    return section;
}

}  // namespace

Report run_mutation(const SessionOptions& options, const fs::path& vectors, bool kill, const SearchLimits& limits) {
    TestRun run(options, "mutate");
    Report& report = run.report();
    std::vector<Test> given = vectors.empty() ? std::vector<Test>() : run.read_tests(vectors);
    run.prepare();
    FaultyDesign& faulty = run.faulty();
    std::optional<Findings> findings;
    if (vectors.empty()) {
        Generated generated = run.generate(run.generator_options(limits));
        given = std::move(generated.tests);
        findings = std::move(generated.findings);
    }
    run.run(given);
    // Scores add up only if they are of the same tests and checks.
    if (options.shard.count > 1) report.suite = sha256(write_vectors(report.tests, report.interface)).substr(0, 16);

    options.progress("scoring the mutants");
    std::vector<Mutant> mutants = options.shard.of(list_mutants(faulty));
    FaultSimulator simulator(faulty);
    score(mutants, simulator, report.tests);
    const bool is_whole = hunt_survivors(mutants, faulty, simulator, report.tests, run.generator_options(limits));
    const std::vector<Test> killers = confirm(mutants, faulty, report.tests, options.jobs);
    Section& section = report.sections.emplace_back(mutation_section(mutants, report, kill));
    if (!is_whole) {
        section.notes.push_back({"", "the time-out ended the search for killers and proofs", true});
        report.cut_short.insert(cuts::mutants);
    }
    if (kill && !killers.empty())
        report.attachments.push_back({"kill", ".csv", write_vectors(run.with_checks(killers), report.interface)});
    return findings ? run.conclude(*findings) : run.conclude_briefly(limits.timeout);
}

}  // namespace hilt
