// `hilt mutate`.

#include <map>

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "host/app/jobs/fault_jobs.hpp"
#include "host/app/jobs/test_run.hpp"
#include "host/evidence/report/gaps.hpp"
#include "host/evidence/report/json_text.hpp"
#include "host/evidence/report/section_totals.hpp"
#include "host/evidence/report/totals.hpp"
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

Json mutant_json(const Mutant& mutant, const Report& report, bool kill) {
    const Point& point = report.points[mutant.point];
    Json json{{"decision", point.id},         {"file", point.place.file},   {"line", point.place.line},
              {"column", point.place.column}, {"instance", point.instance}, {"change", mutant.change},
              {"from", point.text},           {"to", mutant.text}};
    if (mutant.fate == Fate::killed) {
        json.update({{"status", "killed"}, {"test", report.tests[mutant.test].name}, {"step", mutant.effect.step}});
    } else if (mutant.fate == Fate::equivalent) {
        json.update({{"status", "equivalent"},
                     {"proof", to_text(mutant.finding.proof)},
                     {"assumptions", mutant.finding.assumptions},
                     {"premises", mutant.finding.premises}});
    } else {
        json.update({{"status", "survived"}, {"killable", mutant.killer ? Json(true) : Json()}});
        if (kill && mutant.killer) json["killer"] = mutant.killer->name;
    }
    return json;
}

Section mutation_section(const std::vector<Mutant>& mutants, const Report& report, bool kill) {
    Section section{"mutation"};
    std::map<Fate, std::size_t> counts;
    std::size_t killable = 0;
    Json list = Json::array();
    for (const Mutant& mutant : mutants) {
        list.push_back(mutant_json(mutant, report, kill));
        killable += mutant.killer ? 1 : 0;
        if (++counts[mutant.fate] > listed_survivors || mutant.fate != Fate::survived) continue;
        const Point& point = report.points[mutant.point];
        section.lines.push_back(fmt::format("{}: survived: {}  ->  {}{}{}", to_text(point.place),
                                            clipped(point.text, 80), clipped(mutant.text, 80),
                                            point.instance == report.interface.top ? "" : "  in " + point.instance,
                                            !mutant.killer ? "  (it may be equivalent)"
                                            : kill         ? fmt::format("  (test {} kills it)", mutant.killer->name)
                                                           : ""));
    }
    const std::size_t survived = counts[Fate::survived];
    if (survived > listed_survivors)
        section.lines.push_back(
            fmt::format("... and {} in report.json", counted(survived - listed_survivors, "more survivor")));
    Json json{{"mutants", std::move(list)}};
    total_mutants(json, section);
    section.json = json_text(json);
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
