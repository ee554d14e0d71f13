#include "hil/board/board_target.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "hil/board/block_player.hpp"

namespace hilt {
namespace {

std::vector<Evaluation> evaluations_in(const Bits& response, std::size_t offset, const ProbeLayout& probes) {
    const auto value = [&](std::uint32_t signal) {
        return signal < ProbeWires::first_bit ? signal == ProbeWires::always_true
                                              : response[offset + signal - ProbeWires::first_bit];
    };
    std::vector<Evaluation> evaluations;
    for (const ProbeWires& probe : probes) {
        if (!value(probe.enable)) continue;
        Bits conditions(probe.conditions.size());
        for (std::size_t i = 0; i < conditions.width(); ++i) conditions.set(i, value(probe.conditions[i]));
        evaluations.push_back({probe.point, std::move(conditions), value(probe.outcome)});
    }
    normalise(evaluations);
    return evaluations;
}

}  // namespace

BoardTarget::BoardTarget(BoardSetup setup, std::optional<ProbeLayout> probes, NeedsPowerUp needs_power_up)
    : connection_(std::move(setup)),
      probes_(std::move(probes)),
      needs_power_up_(std::move(needs_power_up)),
      at_power_up_(connection_.opened_fresh()) {}

TargetInfo BoardTarget::info() const {
    return {.kind = "board", .is_virtual = connection_.setup().device.is_virtual, .can_measure = probes_.has_value()};
}

std::size_t BoardTarget::restarts_for(std::span<const Test> tests) const {
    const std::span<const Test> at_risk = at_power_up_ && !tests.empty() ? tests.subspan(1) : tests;
    return static_cast<std::size_t>(std::ranges::count_if(at_risk, needs_power_up_));
}

void BoardTarget::run(std::span<const Test> tests, const Observer& observer) {
    if (observer.on_step && !probes_) throw std::logic_error("this target has no probes");
    unbroken_.clear();
    for (auto first = tests.begin(); first != tests.end();) {
        if (!at_power_up_ && needs_power_up_(*first)) {
            connection_.restart();
            ++restarts_;
        }
        at_power_up_ = false;
        const auto end = std::find_if(first + 1, tests.end(), needs_power_up_);
        stream_tests({first, end}, static_cast<std::size_t>(first - tests.begin()), observer);
        first = end;
    }
}

void BoardTarget::stream_tests(std::span<const Test> tests, std::size_t first, const Observer& observer) {
    const ImagePlan& plan = connection_.setup().plan;
    play_tests(connection_.stream(), tests, plan.output_width + plan.probe_width,
               [&](std::size_t index, Trace response, bool unbroken) {
                   unbroken_.push_back(unbroken);
                   deliver(first + index, std::move(response), observer);
               });
}

void BoardTarget::deliver(std::size_t test, Trace response, const Observer& observer) const {
    if (probes_) {
        const std::size_t width = connection_.setup().plan.output_width;
        Trace outputs(width);
        for (std::uint64_t step = 0; step < response.steps(); ++step) {
            const Bits all = response.at(step);
            outputs.push_back(all.slice(0, width));
            if (observer.on_step) observer.on_step(test, step, evaluations_in(all, width, *probes_));
        }
        response = std::move(outputs);
    }
    if (observer.on_response) observer.on_response(test, std::move(response));
}

}  // namespace hilt
