#pragma once

// One bundle as the checker has read it, and the parts of the checker, in the order in which they run. Each part
// returns a line that says what it confirmed, or nothing if there was nothing to confirm.

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "host/check/checker/check.hpp"
#include "host/evidence/bundle/bundle.hpp"
#include "host/model/vectors/stored_test.hpp"

namespace hilt::check {

using Json = nlohmann::json;

/// A condition or a branch of the design, and its entry in the report.
struct Objective {
    PointId point = 0;
    std::optional<std::size_t> condition;
    bool outcome = true;  ///< Of a branch.
    Place place;
    std::string name;
    const Json* entry = nullptr;
};

/// A target, the failure of an assertion, or a class in a state, of which the report says that it happens or cannot.
struct Event {
    std::vector<Lit> lits;  ///< All true in one step.
    bool is_impossible = false;
    Place place;
    std::string name;
    const Json* entry = nullptr;
    std::vector<Lit> in_hardware;  ///< The same as `lits`, for a proof.
};

/// A row of evaluations.csv.
struct Evaluated {
    std::size_t test = 0;
    std::uint64_t step = 0;
    std::uint64_t ordinal = 0;
    Evaluation evaluation;
    bool can_pair = false;
    std::size_t line = 0;
    std::set<std::string> runs;  ///< In a merged bundle, those that measured it in a test that they finished.
};

/// What simulating a test again showed.
struct Replayed {
    std::uint64_t compared_bits = 0;  ///< With values that are not recorded ones.
    std::string mismatch;             ///< The first, if there is any.
};

struct Evidence {
    Outcome& outcome;
    fs::path shown;  ///< The folder, as messages name it.
    Bundle bundle;
    Json manifest;
    Json report;
    bool is_part = false;  ///< Of a merged bundle, whose own report has the statuses that count.
    std::vector<std::unique_ptr<Evidence>> runs;

    std::shared_ptr<const Design> design;
    std::map<std::string, PointId> points;  ///< By id.
    std::vector<Objective> objectives;
    std::vector<Event> events;
    std::vector<StoredTest> tests;
    bool has_origins = true;  ///< False for a bundle of the first release, whose vector file does not give them.
    std::map<std::string, std::size_t> test_numbers;
    std::vector<const Json*> test_entries;
    std::vector<Evaluated> evaluations;  ///< By test and step.
    std::vector<Replayed> replayed;      ///< By test.

    void reject(Place place, std::string message) const;
    /// Rejects something in the report that has no place in the source.
    void reject(std::string message) const;
    /// Rejects the report unless `object`, which is `what`, has each key of `values` with that value.
    void expect(const Json& object, const Json& values, const std::string& what) const;
    void not_checked(const std::string& what) const;

    /// The file with this role, as messages name it. Throws an input error if there is none.
    [[nodiscard]] fs::path file(std::string_view role) const;
    /// The report's value for a key that only some commands write, or null.
    [[nodiscard]] const Json& section(const char* key) const;
    /// Whether the report says that the test ran and did not fail.
    [[nodiscard]] bool earns(std::size_t test) const;
    /// The design with an input that selects a fault. It is loaded when first needed.
    const Design& with_faults();

    std::optional<Design> faulty;
};

/// Text as a report would hold it, with any bytes that are not UTF-8 replaced.
Json as_reported(const std::string& text);
/// A share as a report gives it: in percent, rounded down to a tenth, and null of nothing.
Json share(std::uint64_t part, std::uint64_t whole);
/// A file that this hilt cannot judge either way.
struct LaterFormat : Error {
    explicit LaterFormat(const Error& error) : Error(error) {}
};
/// Reads one of hilt's JSON files. Throws LaterFormat for a later version, and std::out_of_range for another format.
Json read_versioned(const fs::path& file, const char* format);

/// The report has exactly the design's decisions, conditions and branches, and their totals. Fills `objectives`.
std::string check_listing(Evidence& evidence);
/// Fills `events`.
void read_events(Evidence& evidence);
/// Fills `tests` and `evaluations`.
void read_tests(Evidence& evidence);
/// Makes a run of the first release, once it is confirmed, what a later merge takes it for: its rows get their
/// origins, and it passes nothing on a waveform's outputs.
void bring_up_to_date(Evidence& run);
/// Simulates the tests again. Each evaluation and each event that happens must happen where it is said to.
std::string replay(Evidence& evidence);
std::string check_verdicts(Evidence& evidence);
/// A merged report has every test and every failure of its runs.
std::string check_runs(Evidence& evidence);
std::string check_requirements(Evidence& evidence);
std::string check_coverage(Evidence& evidence);
std::string check_waivers(Evidence& evidence);
std::string check_proofs(Evidence& evidence);

}  // namespace hilt::check
