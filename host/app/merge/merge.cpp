#include "host/app/merge/merge.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "host/app/merge/doubtful_proofs.hpp"
#include "host/app/merge/gaps.hpp"
#include "host/app/merge/sections.hpp"
#include "host/app/merge/suite.hpp"
#include "host/evidence/bundle/earlier_proofs.hpp"
#include "host/evidence/report/credit.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/generate/certificates/certify.hpp"

namespace hilt {
namespace {

void add_inputs(const Bundle& bundle, std::initializer_list<std::string_view> roles, Provenance& provenance) {
    for (const BundledFile& file : bundle.files) {
        if (file.name.empty() || std::ranges::find(roles, file.role) == roles.end()) continue;
        const fs::path path = bundle.folder / file.name;
        provenance.inputs.push_back({file.role, file.given, path, file.sha256, read_file(path)});
    }
}

std::vector<GivenClock> timed_clocks(const Bundle& bundle) {
    std::vector<GivenClock> clocks = bundle.design.clocks;
    std::erase_if(clocks, [](const GivenClock& clock) { return clock.period == 0; });
    std::ranges::sort(clocks, {}, &GivenClock::name);
    return clocks;
}

std::string difference(const Bundle& bundle, const Bundle& first) {
    for (const BundledFile& file : bundle.files) {
        const bool is_source = file.role == "source" || file.role == "emitted";
        if (is_source && std::ranges::find(first.files, file.sha256, &BundledFile::sha256) == first.files.end())
            return fmt::format("of other sources: its '{}' is not among those", file.given);
    }
    if (timed_clocks(bundle) != timed_clocks(first)) return "with other periods or phases of its clocks than those";
    if (bundle.design.black_boxes != first.design.black_boxes) return "with other black boxes than those";
    if (bundle.design.only != first.design.only || bundle.design.exclude != first.design.exclude)
        return "of other instances and files, by --only and --exclude, than those";
    return "of other sources, or of other parameters, defines, clocks, resets, assumptions or decisions, than those";
}

/// Each run once, in an order that does not depend on that of the folders.
std::vector<StoredRun> read_runs(std::span<const fs::path> folders, Report& report) {
    std::map<std::string, StoredRun> runs;
    std::optional<Bundle> first;
    for (const fs::path& folder : folders) {
        const Bundle bundle = read_bundle(folder);
        verify_hashes(bundle);
        add_inputs(bundle, {"requirements", "waivers"}, report.provenance);
        report.has_early_waivers = report.has_early_waivers || has_early_waivers(bundle);
        std::vector<Bundle> leaves;
        leaves.reserve(bundle.runs.size());
        for (const std::string& name : bundle.runs) leaves.push_back(read_bundle(bundle.folder / name));
        if (leaves.empty()) leaves.push_back(bundle);
        for (Bundle& leaf : leaves) {
            if (!first) first = leaf;
            if (leaf.design_hash != first->design_hash) {
                throw input_error(
                    "runs-differ"_name, {folder.string()},
                    fmt::format("this run is {} of '{}'", difference(leaf, *first), folders.front().string()),
                    "coverage belongs to one version of a design; repeat the runs on the same one");
            }
            StoredRun run(std::move(leaf));
            if (!runs.empty() && run.report.at("criterion") != runs.begin()->second.report.at("criterion")) {
                throw input_error("runs-differ"_name, {folder.string()},
                                  fmt::format("this run has another criterion than '{}'", folders.front().string()),
                                  "run its vectors.csv again with the same --criterion");
            }
            runs.try_emplace(run.bundle.run, run);
        }
    }
    std::vector<StoredRun> list;
    list.reserve(runs.size());
    for (auto& [id, run] : runs) list.push_back(std::move(run));
    std::ranges::stable_sort(list, {}, [](const StoredRun& run) { return std::pair(run.job(), run.shard().index); });
    return list;
}

/// A proof is best, and then the reason that the longest search gave.
void add_findings(Findings& all, const Findings& own, bool has_searched) {
    for (const auto& [objective, finding] : own) {
        if (finding.reason == only_failing_tests) continue;
        Finding& best = all.try_emplace(objective, finding).first->second;
        const bool is_better_reason =
            (has_searched && finding.reason != in_another_shard) || best.reason == in_another_shard;
        if (best.is_proof() ? finding.is_proof() && finding.premises.size() < best.premises.size()
                            : finding.is_proof() || is_better_reason)
            best = finding;
    }
}

void describe_design(Report& report, const Design& design, const StoredRun& run) {
    if (design_hash(design, run.bundle.design) != run.bundle.design_hash) {
        throw input_error("runs-differ"_name, {run.bundle.folder.string()},
                          "this run is not of the design that its sources and options now make",
                          "run its vectors.csv again, and merge those results");
    }
    report.provenance.design = run.bundle.design;
    report.provenance.design.has_first_rules = design.has_first_rules;
    report.provenance.design_hash = run.bundle.design_hash;
    add_inputs(run.bundle, {"source", "origin"}, report.provenance);
    for (const Criterion criterion : {Criterion::unique_cause, Criterion::observable}) {
        if (run.report.at("criterion") == to_text(criterion)) report.criterion = criterion;
    }
    report.interface = design.interface;
    report.sources = run.report.at("design").at("sources");
    report.defines = run.bundle.design.defines;
    report.parameters = run.bundle.design.parameters;
    report.power_up = design.power_up;
    report.registers_without_reset = design.registers_without_reset;
    for (const Assumption& assumption : design.assumptions)
        report.assumptions.push_back({design.text_of(assumption), assumption.in_opening});
    report.points = design.table.points;
    report.skipped = design.table.skipped;
    report.omissions = design.table.omissions;
    report.boundary = design.sources.boundary;
}

void describe_runs(Report& report, std::span<const StoredRun> runs) {
    std::string ids;
    report.equivalence = Equivalence::proved;
    report.target.kind = runs.front().report.at("target").at("kind");
    for (const StoredRun& run : runs) {
        report.runs.push_back(merged_run(run));
        ids += run.bundle.run;
        const Json& json = run.report;
        if (json.at("target").at("kind") != report.target.kind) report.target.kind = "several";
        report.target.is_virtual = report.target.is_virtual || json["target"].at("virtual") == true;
        if (json.at("design").at("equivalence") != "proved") report.equivalence = Equivalence::undecided;
        if (json.at("oracle") == "recorded") continue;
        const bool is_model = json["oracle"] == "model" && report.oracle != OracleKind::vectors;
        report.oracle = is_model ? OracleKind::model : OracleKind::vectors;
        report.checked_bits += json.at("summary").at("checked_bits").get<std::uint64_t>();
    }
    report.run = sha256(ids).substr(0, 16);
}

Report unite(std::span<const fs::path> folders) {
    Report report{.command = "merge"};
    std::vector<StoredRun> runs = read_runs(folders, report);
    // A run of classes has further predicates, which the proofs about its states need. Where only some runs name their
    // resets, the others' tests may earn coverage without them.
    const StoredRun& leading = *std::ranges::min_element(runs, {}, [](const StoredRun& run) {
        const DesignOptions& options = run.bundle.design;
        return std::tuple(run.report.at("classes").is_null(), options.resets_high.size() + options.resets_low.size(),
                          options.has_first_rules);
    });
    report.design = std::make_shared<const Design>(load_bundled_design(leading.bundle));
    const Design& design = *report.design;
    for (StoredRun& run : runs) {
        if (implies_promises(parse_json(read_text(run.bundle.folder / manifest_name)), design))
            list_promises(run.report);
    }
    describe_design(report, design, leading);
    describe_runs(report, runs);
    merge_tests(runs, design, report);
    merge_sections(runs, report);

    Findings findings;
    DoubtfulProofs doubtful(design);
    for (const StoredRun& run : runs) {
        const bool is_earlier = has_earlier_rules(parse_json(read_text(run.bundle.folder / manifest_name)));
        add_findings(findings, doubtful.without(run.findings(design), is_earlier), !run.report.at("search").is_null());
    }
    doubtful.prove_again(report, findings);
    doubtful.withdraw_others(report);
    blame_failures(report, findings);
    const Pairs pairs = count_passing(report);
    explain_the_rest(pairs.holes(), findings, "these tests miss it");
    report.coverage = pairs.conclude(findings);
    CertificateHints hints;
    for (const StoredRun& run : runs) {
        if (const std::optional<fs::path> file = run.bundle.find("proofs")) hints.stored.push_back(read_file(*file));
    }
    certify(design, report.provenance.design, report, Deadline(Deadline::Seconds(300)), std::move(hints));
    return report;
}

}  // namespace

Report merge_folders(std::span<const fs::path> folders) {
    const auto damaged = [](const std::exception& error) {
        return input_error("damaged"_name, {},
                           fmt::format("a report.json among these results is damaged: {}", error.what()),
                           "'hilt check' on each folder tells which");
    };
    try {
        return unite(folders);
    } catch (const Json::exception& error) {
        throw damaged(error);
    } catch (const std::out_of_range& error) {
        throw damaged(error);
    }
}

}  // namespace hilt
