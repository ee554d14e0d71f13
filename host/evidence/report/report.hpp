#pragma once

// Every result of a run. report.json and the terminal summary are views of this.

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hil/core/interface.hpp"
#include "hil/core/target.hpp"
#include "hil/core/test.hpp"
#include "host/evidence/report/class_results.hpp"
#include "host/evidence/report/provenance.hpp"
#include "host/evidence/report/section.hpp"
#include "host/evidence/report/traceability.hpp"
#include "host/model/coverage/results.hpp"
#include "host/model/design/omissions.hpp"
#include "host/model/design/options.hpp"
#include "host/model/design/points.hpp"
#include "host/model/vectors/mismatch.hpp"

namespace hilt {

struct Boundary;
struct Design;

/// A test in which a check failed.
struct Failure {
    std::vector<Mismatch> mismatches;  ///< The earliest ones, in order. Never empty.
    std::uint64_t mismatch_count = 0;  ///< All of them, listed or not.
    /// A short test that fails on the same port as the first mismatch, with its expected values; and its waveform.
    /// Both are empty for a failure past the number that one run shrinks.
    std::optional<Test> shrunk;
    std::string waveform;
};

/// How a test fared, beside any mismatch.
struct TestResult {
    std::uint64_t checked_bits = 0;  ///< That an oracle compared.
    bool has_finished = true;
    bool is_generated = false;
    bool has_failed = false;  ///< By a mismatch or otherwise. It then earns no coverage.
    bool is_vouched = false;  ///< Its own testbench says that it passed.
    /// Those of its rows, and those that were given to it by name.
    std::set<std::string> requirements;
    std::uint64_t position = 0;     ///< In the whole suite, of which a shard has a part.
    std::vector<std::size_t> runs;  ///< In a merged report: indices into Report::runs.
};

/// Tests that are too long for memory. Report::tests then has only the first rows of each.
struct Spool {
    ScratchFolder folder;
    std::vector<std::uint64_t> steps;  ///< By test.
    std::string sha256;                ///< Of vectors().

    /// All of them, as a vector file.
    [[nodiscard]] fs::path vectors() const { return folder.path() / "vectors.csv"; }
};

enum class OracleKind : std::uint8_t {
    model,     ///< A C++ model, beside any expected values in the tests.
    vectors,   ///< The expected values in the user's file.
    recorded,  ///< Nothing judged the responses: the expected values are the design's own.
};

enum class Equivalence : std::uint8_t {
    proved,     ///< ABC proved that the instrumented copy equals the original.
    undecided,  ///< It did not finish, so the responses come from the original.
};

enum class SearchEnd : std::uint8_t {
    finished,     ///< Nothing was cut short, so the same seed gives the same suite.
    time_out,     ///< The time-out ended the search, or a part of it.
    interrupted,  ///< Ctrl-C did.
};

struct SearchSummary {
    std::uint64_t seed = 0;
    double timeout = 0;
    double seconds = 0;
    SearchEnd end = SearchEnd::finished;
};

/// What happened on a board.
struct BoardRun {
    std::string name;
    std::string serial;
    std::uint64_t image = 0;                  ///< The hash of design and harness that the board gave.
    std::string bitstream;                    ///< Its SHA-256.
    double frequency = 0;                     ///< Of the design's clock, in Hz.
    std::optional<double> highest_frequency;  ///< What timing analysis allows the design, if hilt built the image.
    std::uint32_t baud = 0;
    bool probes = false;  ///< Coverage was measured on the board. Otherwise it comes from simulation.
    bool programmed = false;
    std::size_t restarts = 0;
    std::uint64_t damaged_frames = 0;
    std::uint64_t resent_bytes = 0;
    std::vector<bool> unbroken;       ///< For each test that finished, which are the first ones: it ran in one burst.
    std::uint64_t compared_bits = 0;  ///< With the simulation.
    bool matches_simulation = true;
    std::optional<Diagnostic> failure;  ///< Why the other tests did not finish.
};

struct Assumed {
    std::string text;
    bool in_opening = true;
};

/// One of the runs that a merged report unites.
struct MergedRun {
    std::string id;
    std::string command;
    std::string measured_on;
    JsonValue entry;                ///< Its entry in report.json.
    std::vector<Attachment> files;  ///< What is needed to merge it again.
};

struct Report {
    std::string command;
    std::string run;  ///< Names this run: a hash of the design, the tests, the target and the results.
    Provenance provenance;
    Shard shard;
    std::string suite;  ///< A hash of all that the shards share out.
    std::vector<MergedRun> runs;
    TargetInfo target;
    std::optional<BoardRun> board;
    Criterion criterion = Criterion::masking;
    OracleKind oracle = OracleKind::recorded;
    std::string model_name = "the model";  ///< For the summary.

    Interface interface;
    std::vector<std::string> sources;     ///< The files that were read, includes too.
    std::vector<std::string> defines;     ///< As given.
    std::vector<std::string> parameters;  ///< As given.
    PowerUp power_up = PowerUp::zero;
    std::vector<std::string> registers_without_reset;  ///< No initial value, and the opening steps do not define them.
    Equivalence equivalence = Equivalence::undecided;
    std::optional<SearchSummary> search;  ///< Absent when the tests were given.
    std::vector<Assumed> assumptions;
    std::optional<ClassResults> classes;
    std::vector<Section> sections;
    std::vector<Attachment> attachments;

    std::vector<Point> points;
    std::vector<Skipped> skipped;
    Omissions omissions;
    std::shared_ptr<const Boundary> boundary;  ///< Null if each input and output is a plain port.
    std::shared_ptr<const Design> design;      ///< For what only the netlist can tell. It may be null.
    std::vector<Test> tests;                   ///< With their expected values, as vectors.csv holds them.
    std::vector<TestResult> results;           ///< By test.
    std::shared_ptr<const Spool> spool;
    /// What each test showed for the first time, in the order of tests and steps. Pairs are formed from these.
    std::vector<Measured> evaluations;
    Coverage coverage;
    std::string certificates;  ///< The text of proofs.json.
    /// What the requirements-based tests cover by themselves, and their trace. Both are absent without requirements.
    std::optional<Coverage> by_requirements;
    std::optional<Traceability> trace;
    std::string blocker;             ///< Why no closure meets `--fail-under`, as "1 waiver is stale". Empty if one can.
    std::uint64_t checked_bits = 0;  ///< Output bits that the oracle compared, over all steps. 0 if `recorded`.
    std::uint64_t uncompared_bits = 0;  ///< That the oracle expected, and the design left unknown.
    /// The output bits that an oracle compared in some step. It has no width if none was.
    Bits checked_outputs;
    std::set<std::string> cut_short;  ///< What time ended beside `search`, as "the search for proofs".
    /// It unites results that were waived before waivers had stamps, and keeps what they record.
    bool has_early_waivers = false;
    std::vector<Failure> failures;
    std::vector<Diagnostic> warnings;

    /// The kind of target that measured the coverage.
    [[nodiscard]] std::string measured_on() const { return board && !board->probes ? "verilator" : target.kind; }
    [[nodiscard]] std::uint64_t steps_of(std::size_t test) const {
        return spool ? spool->steps.at(test) : tests.at(test).steps();
    }
    [[nodiscard]] bool ended_early() const { return board && board->failure; }
};

}  // namespace hilt
