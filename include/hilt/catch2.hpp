#pragma once

// Matchers for Catch2 3. With this header, a failed assertion in a sketch also shows the choices that led to it.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <catch2/catch_message.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/catch_tostring.hpp>
#include <catch2/matchers/catch_matchers_templated.hpp>
#include <hilt/hilt.hpp>
#include <hilt/sketch.hpp>

namespace hilt::v1 {
namespace detail {

// A matcher's describe() is public, as Catch2's own are.
// NOLINTBEGIN(misc-override-with-different-visibility)

class VerdictMatcher : public Catch::Matchers::MatcherGenericBase {
public:
    explicit VerdictMatcher(std::optional<Model> model) : model_(std::move(model)) {}

    bool match(const Response& response) const { return match(std::span(&response, 1)); }
    bool match(std::span<const Response> responses) const {
        verdict_ = model_ ? judge(responses, *model_) : judge(responses);
        return verdict_->passed();
    }
    std::string describe() const override {
        return (model_ ? "matches the model" : "passes") + (verdict_ ? "\n" + verdict_->text() : "");
    }

private:
    std::optional<Model> model_;
    mutable std::optional<Verdict> verdict_;
};

class OutputMatcher : public Catch::Matchers::MatcherGenericBase {
public:
    OutputMatcher(std::optional<std::uint64_t> step, std::string port, Literal expected)
        : step_(step), port_(std::move(port)), expected_(std::move(expected)) {}

    bool match(const Response& response) const {
        actual_ = step_ ? response.at(*step_, port_) : response.last(port_);
        return *actual_ == expected_;
    }
    std::string describe() const override {
        return "has '" + port_ + "' = " + expected_.text() + " in " +
               (step_ ? "step " + std::to_string(*step_) : "its last step") +
               (actual_ ? "\nit is " + actual_->text() : "");
    }

private:
    std::optional<std::uint64_t> step_;
    std::string port_;
    Literal expected_;
    mutable std::optional<Value> actual_;
};

class CoverageMatcher : public Catch::Matchers::MatcherGenericBase {
public:
    CoverageMatcher(double percent, bool with_proofs) : percent_(percent), with_proofs_(with_proofs) {}

    [[nodiscard]] bool match(const Coverage& coverage) const {
        return (with_proofs_ ? coverage.closure_percent() : coverage.covered_percent()) >= percent_;
    }
    [[nodiscard]] std::string describe() const override {
        std::ostringstream text;
        text << "reaches " << percent_ << (with_proofs_ ? "% closure" : "% coverage");
        return text.str();
    }

private:
    double percent_;
    bool with_proofs_;
};

// NOLINTEND(misc-override-with-different-visibility)

inline std::shared_ptr<void> show_in_catch2(const std::string& choice) {
    return std::make_shared<Catch::ScopedMessage>(
        Catch::MessageBuilder("either", CATCH_INTERNAL_LINEINFO, Catch::ResultWas::Info) << choice);
}

inline const bool choices_are_shown = show_choices_with(show_in_catch2);

}  // namespace detail

/// Matches a response, or a vector of them, that judge() passes.
inline detail::VerdictMatcher passes() {
    return detail::VerdictMatcher(std::nullopt);
}

/// Matches a response, or a vector of them, that passes by this model alone.
inline detail::VerdictMatcher matches(Model model) {
    return detail::VerdictMatcher(std::move(model));
}

/// Matches a response with this output in its last step. It throws as Value's `==` does, so `!` cannot pass on an x.
inline detail::OutputMatcher has_output(std::string port, Literal value) {
    return {std::nullopt, std::move(port), std::move(value)};
}

/// The same for any step.
inline detail::OutputMatcher has_output(std::uint64_t step, std::string port, Literal value) {
    return {step, std::move(port), std::move(value)};
}

/// Matches a Coverage in which at least this share was measured.
inline detail::CoverageMatcher reaches_coverage(double percent) {
    return {percent, false};
}

/// Matches a Coverage in which at least this share was measured or proved unreachable, as `--fail-under` does.
inline detail::CoverageMatcher reaches_closure(double percent) {
    return {percent, true};
}

}  // namespace hilt::v1

/// A suite is shown by its size. The matcher names the tests that fail.
template <>
struct Catch::StringMaker<std::vector<hilt::v1::Response>> {
    static std::string convert(const std::vector<hilt::v1::Response>& responses) {
        return "a suite of " + std::to_string(responses.size()) + (responses.size() == 1 ? " test" : " tests");
    }
};
