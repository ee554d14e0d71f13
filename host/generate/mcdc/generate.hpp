#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "hil/core/test.hpp"
#include "host/engine/search/search.hpp"
#include "host/model/design/design.hpp"
#include "host/model/design/objectives.hpp"

namespace hilt {

struct GeneratorOptions {
    Criterion criterion = Criterion::masking;
    SearchSettings search;
    std::function<void(std::string_view)> progress = [](std::string_view) {};
    std::optional<Objectives> aims;        ///< What to make a suite for, in order, if not for everything.
    std::function<void()> on_cut = [] {};  ///< explain_holes() calls it if time ended a part of its search.
    /// The inputs of earlier tests, as they were given. generate_mcdc() goes on from the states that they reach.
    std::span<const Sequence> leads;
};

struct Generated {
    std::vector<Test> tests;  ///< With nothing expected of the outputs.
    Findings findings;
    bool was_cut = false;  ///< By time, so the same seed may give another suite.
};

/// A small suite for every objective that the search can reach by its deadline, and proofs for the rest.
Generated generate_mcdc(const Design& design, const GeneratorOptions& options);

/// A finding for each of the holes that other tests left: a proof, or what is known without one.
Findings explain_holes(const Design& design, const Objectives& holes, const GeneratorOptions& options);

/// Seeded tests that open with reset and aim at nothing. Assumptions may cut one short.
std::vector<Test> random_tests(const Design& design, std::size_t count, std::uint64_t steps, std::uint64_t seed);

}  // namespace hilt
