#pragma once

// The results of the checks that hilt reads back, to merge shards or to certify and withdraw proofs. They name tests
// and decisions as report.json does.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hil/core/error.hpp"

namespace hilt {

/// A part of report.json to which hilt gives no meaning once it is made. json_text.hpp converts it.
struct JsonValue {
    struct Held;
    std::shared_ptr<const Held> held;  ///< None for null.
};

/// A step of a test.
struct TestStep {
    std::string test;
    std::uint64_t step = 0;
};

struct ListedProof {
    std::string method;
    std::vector<std::string> assumptions;
    std::optional<std::vector<std::string>> premises;  ///< The first reports have none.
};

struct MutantResult {
    enum class Fate : std::uint8_t { survived, killed, equivalent };

    std::string decision;
    Place place;
    std::string instance;
    std::string change;
    std::string from;
    std::string to;
    Fate fate = Fate::survived;
    std::optional<TestStep> killed_at;
    std::optional<ListedProof> proof;
    bool is_killable = false;  ///< It survived, and the search found a test for it,
    std::string killer;        ///< which has this name if it was written.
};

struct Mutation {
    std::vector<MutantResult> mutants;

    [[nodiscard]] std::uint64_t count(MutantResult::Fate fate) const;
    /// The percentage killed of those that are not equivalent.
    [[nodiscard]] std::optional<double> score() const;
};

/// An assertion or a target.
struct PropertyResult {
    enum class Status : std::uint8_t { unknown, proved, refuted, unreachable, reached };

    std::string name;
    bool is_target = false;
    Status status = Status::unknown;
    Place place;
    std::optional<TestStep> seen;
    std::optional<ListedProof> proof;
    std::string reason;  ///< If it has neither.
    std::vector<std::string> failed_tests;

    [[nodiscard]] const char* kind() const { return is_target ? "target" : "assertion"; }
};

/// The word in report.json and in the summary.
std::string to_text(PropertyResult::Status status);

struct RelationResult {
    enum class Status : std::uint8_t { incomplete, held, violated, vacuous };

    std::string name;
    std::string file;
    std::size_t line = 0;
    Status status = Status::incomplete;
    std::uint64_t checked = 0;
    std::uint64_t violations = 0;
    std::uint64_t identical = 0;
    std::uint64_t excluded = 0;
    bool timed_out = false;
    JsonValue shrunk;
};

/// Of `--vary-free`.
struct Refills {
    struct Difference {
        std::string test;
        std::uint64_t step = 0;
        std::string port;
        std::string expected;
        std::string actual;
    };

    std::uint64_t times = 0;
    std::uint64_t seed = 0;
    std::uint64_t free = 0;
    std::uint64_t refills = 0;
    std::uint64_t compared_bits = 0;
    std::uint64_t differed = 0;
    std::vector<Difference> differences;  ///< Of the first refills that differed.
};

struct Conformance {
    struct Counterexample {
        std::string word;
        std::string expected;
        std::string test;
        std::uint64_t step = 0;
    };

    std::string method;
    std::size_t states = 0;
    std::size_t symbols = 0;
    std::size_t extra_states = 0;
    std::size_t words = 0;
    bool complete = false;
    std::optional<Counterexample> counterexample;
};

}  // namespace hilt
