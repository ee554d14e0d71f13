#include "host/generate/neighborhood/vary.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/engine/graph/random.hpp"
#include "host/evidence/report/json_text.hpp"
#include "host/evidence/report/section_totals.hpp"
#include "host/generate/neighborhood/analysis.hpp"
#include "host/generate/neighborhood/question.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/traces.hpp"

namespace hilt::neighborhood {
namespace {

constexpr std::uint64_t batch_steps = 200'000;
constexpr std::size_t listed_differences = 5;

struct Tally {
    std::uint64_t free_bits = 0;
    std::uint64_t refills = 0;
    std::uint64_t compared_bits = 0;
    std::uint64_t differed = 0;
    std::vector<Mismatch> first;  ///< Of the first refills that differed.
};

/// The first steps of the pattern, with noise in the free bits. Nothing if that left them all as they were.
std::optional<Test> refill(const Pattern& pattern, std::uint64_t steps, std::size_t output_width, Random& random) {
    Test test;
    bool varied = false;
    std::vector<std::uint64_t> noise(words_for(pattern.inputs.care.width()));
    for (std::uint64_t step = 0; step < steps; ++step) {
        for (std::uint64_t& word : noise) word = random.word();
        const Masked inputs = pattern.inputs.at(step);
        const Bits flips = Bits::from_words(inputs.care.width(), noise) & ~inputs.care;
        varied = varied || flips.any();
        test.append({inputs.value ^ flips, Masked::unchecked(output_width)});
    }
    return varied ? std::optional(std::move(test)) : std::nullopt;
}

/// The design's checked outputs after the opening, up to the last of them. Later steps could vary to no purpose.
MaskedTrace checked_outputs(const Analysis& analysis, const Test& test, const Interface& interface, Trace& checked) {
    const MaskedTrace outputs = analysis.outputs(test);
    checked = asked_bits({}, test, outputs.care, interface);
    std::uint64_t end = 0;
    for (std::uint64_t step = 0; step < checked.steps(); ++step) {
        if (step < interface.opening_steps()) checked.set(step, Bits(checked.width()));
        if (checked.at(step).any()) end = step + 1;
    }
    MaskedTrace expected{Trace(checked.width()), Trace(checked.width())};
    for (std::uint64_t step = 0; step < end; ++step) {
        expected.value.push_back(outputs.value.at(step) & checked.at(step));
        expected.care.push_back(checked.at(step));
    }
    return expected;
}

Section section_of(const Tally& tally, std::size_t times, std::uint64_t seed) {
    Section section{"vary_free"};
    Json differences = Json::array();
    for (const Mismatch& mismatch : tally.first) {
        section.lines.push_back("free bits mattered: " + to_text(mismatch));
        differences.push_back({{"test", mismatch.test},
                               {"step", mismatch.step},
                               {"port", mismatch.port},
                               {"expected", to_text(mismatch.expected)},
                               {"actual", to_text(mismatch.actual)}});
    }
    const Json json{{"times", times},
                    {"seed", seed},
                    {"free", tally.free_bits},
                    {"refills", tally.refills},
                    {"compared_bits", tally.compared_bits},
                    {"differed", tally.differed},
                    {"differences", std::move(differences)}};
    total_refills(json, section);
    section.json = json_text(json);
    return section;
}

}  // namespace

Section vary_free(const Design& design, std::span<const Test> tests, std::size_t times, std::uint64_t seed,
                  const Deadline& deadline, const Respond& respond) {
    const Interface& interface = design.interface;
    const Analysis analysis(design, Analysis::Assumptions::kept);
    Tally tally;
    for (const Test& test : tests) {
        Random random(seed);  // Anew, so that a test has the same refills in a shard as in a single run.
        Trace checked;
        const MaskedTrace expected = checked_outputs(analysis, test, interface, checked);
        const std::uint64_t steps = expected.care.steps();
        const Pattern pattern = analysis.pattern(test, checked, share_of_work(test, tests), deadline);
        for (std::uint64_t step = 0; step < steps; ++step) tally.free_bits += (~pattern.inputs.care.at(step)).count();

        for (std::size_t made = 0; made < times;) {
            std::vector<Test> batch;
            for (; made < times && batch.size() * steps < batch_steps; ++made) {
                std::optional<Test> refilled = refill(pattern, steps, interface.output_width(), random);
                if (!refilled) continue;
                refilled->name = fmt::format("{}.free{}", test.name, made);
                batch.push_back(std::move(*refilled));
            }
            if (batch.empty()) continue;
            const std::vector<MaskedTrace> responses = respond(batch);
            for (std::size_t i = 0; i < responses.size(); ++i) {
                const Verdict verdict = judge(batch[i], interface, expected, responses[i].value, "as in " + test.name);
                ++tally.refills;
                tally.compared_bits += verdict.checked_bits;
                if (verdict.mismatch_count != 0 && ++tally.differed <= listed_differences)
                    tally.first.push_back(verdict.mismatches.front());
            }
            if (responses.size() < batch.size()) return section_of(tally, times, seed);
        }
    }
    return section_of(tally, times, seed);
}

}  // namespace hilt::neighborhood
