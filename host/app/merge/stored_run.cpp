#include "host/app/merge/stored_run.hpp"

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "host/app/merge/unknown_passes.hpp"
#include "host/evidence/bundle/evaluations.hpp"
#include "host/evidence/report/approach.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/model/vectors/value.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {
namespace {

Error damaged(const fs::path& file, std::string message) {
    return input_error("bad-results"_name, {fs::proximate(file).string()}, std::move(message),
                       "restore it, or repeat the run");
}

fs::path needed(const Bundle& bundle, std::string_view role) {
    if (const std::optional<fs::path> file = bundle.find(role)) return *file;
    throw damaged(bundle.folder / manifest_name, fmt::format("this lists no {}", role));
}

Finding finding_from(const Json& json) {
    Finding finding{.reason = json.at("reason"), .assumptions = json.value("assumptions", std::vector<std::string>())};
    // How near the tests come is worked out afresh, from those of all runs.
    if (json.contains("nearest")) {
        const std::string ending = std::string(before_approach) + json["nearest"].at("text").get<std::string>();
        if (finding.reason.ends_with(ending)) finding.reason.resize(finding.reason.size() - ending.size());
    }
    for (const ProofMethod method : {ProofMethod::combinational, ProofMethod::induction, ProofMethod::pdr}) {
        if (json.at("status") == "unreachable" && json.at("proof") == to_text(method)) finding.proof = method;
    }
    // No design has a premise with an empty name, so a proof that lists none at all is never taken on trust.
    if (finding.proof != ProofMethod::none) finding.premises = json.value("premises", std::vector<std::string>{""});
    if (json.contains("never_decides_when")) finding.never_decides_when = json["never_decides_when"].get<bool>();
    return finding;
}

Mismatch mismatch_from(const Json& json, const Interface& interface, const fs::path& file) {
    const auto port = std::ranges::find(interface.outputs, json.at("port").get<std::string>(), &Port::name);
    if (port == interface.outputs.end()) throw damaged(file, "a mismatch is of no output of the design");
    const auto value = [&](const char* key) {
        return vectors::parse_value(json.at(key).get<std::string>(), *port, {file.string()});
    };
    const Masked actual = value("actual");
    return {.test = json.at("test"),
            .step = json.at("step"),
            .port = port->name,
            .expected = value("expected"),
            .actual = actual.value,
            .source = json.at("source"),
            .rule = json.value("rule", ""),
            .unknown = actual.care.all() ? Bits() : ~actual.care,
            .cause = json.value("cause", ""),
            .cure = json.value("hint", "")};
}

Failure failure_from(const Json& json, const Bundle& bundle, const Interface& interface) {
    Failure failure{.mismatch_count = json.at("mismatches")};
    if (json.at("shrunk").is_null()) return failure;
    for (const BundledFile& file : bundle.files) {
        const fs::path path = bundle.folder / file.name;
        if (json["shrunk"].at("vectors") == file.name) failure.shrunk = read_vectors(path, interface).tests.front();
        if (json["shrunk"].at("waveform") == file.name) failure.waveform = read_file(path);
    }
    return failure;
}

/// The first release took a waveform's outputs for a judge. They are the design's own.
void withdraw_recorded_passes(Json& report) {
    if (report.at("command") != "measure" || report.at("oracle") != "vectors" ||
        report.at("summary").at("checked_bits") == 0)
        return;
    const auto withdraw = [](Json& entry) {
        entry["checked_bits"] = 0;
        if (entry.at("verdict") == "passed") entry["verdict"] = "unchecked";
    };
    report["oracle"] = "recorded";
    withdraw(report["summary"]);
    std::ranges::for_each(report.at("tests"), withdraw);
}

}  // namespace

void verify_hashes(const Bundle& bundle) {
    for (const BundledFile& file : bundle.files) {
        if (file.name.empty() || sha256_of_file(bundle.folder / file.name) == file.sha256) continue;
        throw damaged(bundle.folder / file.name, "this file has changed since hilt wrote it");
    }
}

StoredRun::StoredRun(Bundle stored) : bundle(std::move(stored)) {
    const fs::path file = bundle.folder / "report.json";
    report = Json::parse(read_text(file), nullptr, false);
    if (!report.is_object() || report.value("run", Json()) != bundle.run)
        throw damaged(file, "this is not the report of the run that bundle.json describes");
    withdraw_recorded_passes(report);
}

Report StoredRun::read_tests(const Design& design, std::vector<StoredTest>& tests) const {
    const fs::path file = bundle.folder / "report.json";
    Report own;
    const Json& listed = report.at("tests");
    // The first release wrote no origins, so its report must tell.
    const ImpliedOrigins implied = [&oracle = report.at("oracle")](const std::string&) {
        return oracle == "vectors" ? Origin::person : oracle == "model" ? Origin::model : Origin::recorded;
    };
    StoredTests suite =
        listed.empty() ? StoredTests() : StoredTests::read(needed(bundle, "suite"), design.interface, implied);
    const bool skipped_unknown_outputs = !listed.empty() && !suite.has_origins;
    tests = std::move(suite.tests);
    if (tests.size() != listed.size()) throw damaged(file, "this does not list the tests of its vector file");
    for (const StoredTest& test : tests) own.tests.push_back(test.head(skipped_unknown_outputs ? test.row_count : 0));
    for (const Json& test : listed) {
        const std::size_t index = own.results.size();
        own.results.push_back({.checked_bits = test.at("checked_bits"),
                               .has_finished = test.at("verdict") != "not run",
                               .is_generated = test.at("generated"),
                               .has_failed = test.at("verdict") == "failed",
                               .is_vouched = test.at("verdict") == "passed" && test.at("checked_bits") == 0,
                               .requirements = tests[index].requirements,
                               .position = test.value("position", index)});
    }
    own.evaluations = read_evaluations(needed(bundle, "evaluations"), own.tests, design.table.points);

    std::map<std::string, std::vector<Mismatch>> mismatches;
    for (const Json& json : report.at("mismatches"))
        mismatches[json.at("test")].push_back(mismatch_from(json, design.interface, file));
    for (const Json& json : report.at("failures")) {
        Failure& failure = own.failures.emplace_back(failure_from(json, bundle, design.interface));
        failure.mismatches = mismatches[json.at("test")];
        if (failure.mismatches.empty()) throw damaged(file, "a failure has no mismatch");
        if (!json.at("neighborhood").is_null())
            failure.mismatches.front().inputs.json = json_text(json["neighborhood"]);
    }
    if (skipped_unknown_outputs) fail_unknown_passes(design, own);
    for (const Json& json : report.at("warnings")) {
        own.warnings.push_back(
            warning_of("stored-warning"_name, place_in(json), json.at("message"), json.at("hint"), json.at("detail")));
    }
    return own;
}

Findings StoredRun::findings(const Design& design) const {
    std::map<std::string, PointId> points;
    for (const Point& point : design.table.points) points.emplace(point.id, points.size());
    const auto point_of = [&](const Json& json) {
        const auto found = points.find(json.at("id"));
        if (found == points.end())
            throw damaged(bundle.folder / "report.json", "this has a decision that the design has not");
        return found->second;
    };
    Findings found;
    for (const Json& decision : report.at("decisions")) {
        for (std::uint32_t index = 0; index < decision.at("conditions").size(); ++index) {
            const Json& condition = decision["conditions"][index];
            if (condition.at("status") != "covered")
                found[Objective::of(ConditionId{point_of(decision), index})] = finding_from(condition);
        }
    }
    for (const Json& branch : report.at("branches")) {
        if (branch.at("status") != "covered")
            found[Objective::of(Branch{point_of(branch), branch.at("outcome")})] = finding_from(branch);
    }
    return found;
}

ClassResults StoredRun::classes(const std::map<std::string, std::size_t>& tests) const {
    const Json& json = report.at("classes");
    ClassResults results{.length = json.at("length"),
                         .strength = json.at("strength").is_null() ? 0 : json["strength"].get<std::size_t>(),
                         .planned = json.at("planned"),
                         .sequences = {json.at("sequences"), json.at("steps"), json.at("excluded")}};
    results.sequences.is_complete = results.sequences.run + results.sequences.excluded == results.planned;
    for (const Json& each : json.at("propositions")) {
        results.propositions.push_back(
            {each.at("name"), each.at("text"), each.at("refines").is_null() ? "" : each["refines"].get<std::string>()});
    }
    for (const Json& each : json.at("table"))
        results.classes.push_back({each.at("name"), each.at("truth"), each.at("members")});
    for (const Json& each : json.at("states")) {
        ClassResults::State& state = results.states.emplace_back(each.at("name"), each.at("text"));
        for (const Json& cell : each.at("classes")) {
            if (cell.at("status") == "covered") {
                state.cells.push_back({Status::covered, tests.at(cell.at("test")), cell.at("step")});
                continue;
            }
            state.cells.push_back({.status = cell["status"] == "unreachable" ? Status::unreachable : Status::unknown,
                                   .finding = finding_from(cell)});
        }
    }
    return results;
}

std::vector<Attachment> StoredRun::files() const {
    std::vector<Attachment> all;
    const auto add = [&](const std::string& name) { all.push_back({.stem = name, .original = bundle.folder / name}); };
    add(manifest_name);
    add("report.json");
    for (const BundledFile& file : bundle.files) {
        if (!file.name.empty()) add(file.name);
    }
    return all;
}

std::string StoredRun::job() const {
    const Json& part = report.at("shard");
    if (part.is_null()) return bundle.run;
    return fmt::format("{} {} {}", json_line(report.at("command")), json_line(part.at("count")),
                       json_line(part.at("suite")));
}

Shard StoredRun::shard() const {
    const Json& part = report.at("shard");
    return part.is_null() ? Shard() : Shard{part.at("index").get<std::size_t>() - 1, part.at("count")};
}

std::string StoredRun::measured_on() const {
    const Json& board = report.at("board");
    return !board.is_null() && board.at("coverage_from") != "board" ? "verilator"
                                                                    : report.at("target").at("kind").get<std::string>();
}

}  // namespace hilt
