#include "hil/board/board_target.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace hilt {
namespace {

/// How far the encoder runs ahead of the link.
constexpr std::size_t most_queued = std::size_t{64} << 10U;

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
    Stream& stream = connection_.stream();
    std::size_t sent = 0;
    Bytes received;
    std::size_t used = 0;
    for (std::size_t index = 0; index < tests.size(); ++index) {
        ResponseDecoder decoder(tests[index], plan.output_width + plan.probe_width);
        while (true) {
            used += decoder.feed(std::span(received).subspan(used));
            if (decoder.done()) break;
            while (sent < tests.size() && stream.backlog() < most_queued) {
                Bytes encoded;
                encode_test(tests[sent++], encoded);
                stream.write(encoded);
            }
            received.erase(received.begin(), received.begin() + static_cast<std::ptrdiff_t>(std::exchange(used, 0)));
            stream.read(received);
        }
        unbroken_.push_back(decoder.unbroken());
        deliver(first + index, decoder.take(), observer);
    }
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
