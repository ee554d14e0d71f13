#include "host/check/checker/check.hpp"

#include <array>
#include <stdexcept>

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "host/check/checker/evidence.hpp"
#include "host/check/checker/gaps.hpp"
#include "host/evidence/bundle/earlier_proofs.hpp"
#include "host/frontend/load.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::check {
namespace {

std::string check_hashes(Evidence& evidence) {
    std::size_t count = 0;
    for (const BundledFile& file : evidence.bundle.files) {
        if (file.name.empty()) {
            evidence.not_checked(fmt::format("the original {} files, of which the bundle has only hashes", file.role));
            continue;
        }
        ++count;
        const fs::path path = evidence.shown / file.name;
        if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
            evidence.reject({path.string()}, "this file is missing");
        } else if (sha256_of_file(path) != file.sha256) {
            evidence.reject({path.string()}, "this file has changed: its SHA-256 is not the one in bundle.json");
        }
    }
    return counted(count, "file has its recorded hash", "files have their recorded hashes");
}

void list_limits(const Evidence& evidence) {
    const Json& report = evidence.report;
    if (report.at("oracle") != "recorded")
        evidence.not_checked("where the expected values came from: no model is run, and vectors.csv is taken as it is");
    if (!report.at("board").is_null())
        evidence.not_checked("that a board ran, or what it answered: its tests are simulated");
    if (!evidence.bundle.design.texts.empty())
        evidence.not_checked("that the emitted Verilog and its decisions are those of the circuit or automaton");
    constexpr std::array sections{
        std::pair("classes", "that the classes divide the inputs, and the sequences that vectors.csv leaves out"),
        std::pair("relations", "whether the relations hold"),
        std::pair("conformance", "that the tests are the specification's complete suite"),
        std::pair("mutation", "the mutation score, and the proofs that mutants are equivalent"),
        std::pair("neighborhood", "which inputs a test leaves free"),
        std::pair("vary_free", "that tests with refilled inputs gave the same results"),
        std::pair("influence", "what the tests used"),
        std::pair("measure", "that vectors.csv is what the waveform or testbench did, and how that ended"),
        std::pair("words", "the responses as words")};
    for (const auto& [key, what] : sections) {
        if (!evidence.section(key).is_null()) evidence.not_checked(what);
    }
}

class Checker {
public:
    explicit Checker(const std::function<void(std::string_view)>& progress) : progress_(progress) {}

    /// Returns null if the bundle is too damaged for all parts to run.
    std::unique_ptr<Evidence> examine(const fs::path& folder, bool is_part) {
        auto evidence = std::make_unique<Evidence>(Evidence{outcome, folder, read_bundle(folder)});
        evidence->is_part = is_part;
        const auto damaged = [&](const std::exception& error) {
            evidence->reject(fmt::format("this file is damaged: {}", error.what()));
        };
        try {
            if (run_parts(*evidence)) return evidence;
        } catch (const LaterFormat&) {
            throw;
        } catch (const Error& error) {
            if (error.status() != ExitStatus::bad_input) throw;
            outcome.problems.push_back(error.diagnostic());
            outcome.problems.back().hint.clear();
        } catch (const Json::exception& error) {
            damaged(error);
        } catch (const std::out_of_range& error) {
            damaged(error);
        }
        return nullptr;
    }

    Outcome outcome;

private:
    bool run_parts(Evidence& evidence) {
        const auto part = [&](const char* topic, const auto& check) {
            progress_(fmt::format("checking: {}{}", topic, evidence.is_part ? " of run " + evidence.bundle.run : ""));
            const std::size_t before = outcome.problems.size();
            std::string line = check(evidence);
            if (outcome.problems.size() != before) return false;
            if (!evidence.is_part && !line.empty()) outcome.confirmed.emplace_back(topic, std::move(line));
            return true;
        };
        if (!part("files", check_hashes)) return false;
        evidence.manifest = read_versioned(evidence.shown / manifest_name, "hilt-bundle");
        evidence.report = read_versioned(evidence.shown / "report.json", "hilt-report");
        list_limits(evidence);
        load_design(evidence);
        if (implies_promises(evidence.manifest, *evidence.design)) list_promises(evidence.report);
        part("design", check_listing);
        read_events(evidence);
        read_tests(evidence);
        if (!part("runs", [&](Evidence& whole) { return examine_runs(whole) ? check_runs(whole) : ""; })) return false;
        part("evaluations", replay);
        part("verdicts", check_verdicts);
        if (evidence.is_part) return true;
        part("gaps", check_gaps);
        part("coverage", check_coverage);
        part("requirements", check_requirements);
        part("waivers", check_waivers);
        part("proofs", check_proofs);
        outcome.verdict = evidence.report.at("summary").at("verdict");
        return true;
    }

    bool examine_runs(Evidence& whole) {
        if (whole.is_part && !whole.bundle.runs.empty()) throw std::out_of_range("a merged run has runs of its own");
        for (const std::string& name : whole.bundle.runs) {
            if (!whole.runs.emplace_back(examine(whole.shown / name, true))) return false;
            if (whole.has_origins) bring_up_to_date(*whole.runs.back());
        }
        return true;
    }

    /// Shards have the same sources and options, and so need only one netlist.
    void load_design(Evidence& evidence) {
        std::string key = evidence.manifest.at("design").dump() + evidence.bundle.design_hash;
        for (const BundledFile& file : evidence.bundle.files) {
            if (file.role == "source" || file.role == "emitted")
                key += Json::array({file.name, as_reported(file.given), file.sha256}).dump();
        }
        auto& [design, hash] = designs_[key];
        if (!design) {
            progress_("checking: design");
            design = std::make_shared<Design>(load_bundled_design(evidence.bundle));
            hash = design_hash(*design, evidence.bundle.design);
        }
        evidence.design = design;
        evidence.bundle.design.has_first_rules = design->has_first_rules;
        if (hash != evidence.bundle.design_hash) {
            evidence.reject({(evidence.shown / manifest_name).string()},
                            "the design hash is not that of the bundled sources and options");
        }
    }

    const std::function<void(std::string_view)>& progress_;
    std::map<std::string, std::pair<std::shared_ptr<const Design>, std::string>> designs_;
};

}  // namespace

Outcome check_bundle(const fs::path& folder, const std::function<void(std::string_view)>& progress) {
    Checker checker(progress);
    if (checker.examine(folder, false)) {
        checker.outcome.not_checked.emplace_back(
            "the wording of reasons and warnings, how near the tests come to unknowns, report.html, and the exports");
        checker.outcome.not_checked.emplace_back("who made the bundle, when, or with which tools: nothing is signed");
    } else {
        checker.outcome.not_checked = {"anything else, until these errors are put right"};
    }
    return std::move(checker.outcome);
}

}  // namespace hilt::check
