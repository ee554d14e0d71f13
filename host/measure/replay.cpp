#include "host/measure/replay.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/oracle/judge.hpp"

namespace hilt::measure {

Replayer::Replayer(TestRun& run, Shadow& shadow, std::string requirement)
    : run_(run),
      interface_(run.design().interface),
      requirement_(std::move(requirement)),
      rig_(run.rig()),
      measuring_(dynamic_cast<Stepper&>(*rig_.measuring)),
      judged_(rig_.judged ? &dynamic_cast<Stepper&>(*rig_.judged) : nullptr),
      shadow_(shadow),
      keeper_(run.report(), run.model() != nullptr),
      meter_(run.design(), run.predictor(), run.report().tests, nullptr) {
    meter_.on_credit = [this](PointId point, const Sighting& sighting, bool known) { credit(point, sighting, known); };
    // An assertion is refuted, or a target reached, by the vectors that the report holds.
    meter_.on_credited_step = [&run](std::size_t test, std::uint64_t step, const Bits&, const Masked& predicates) {
        run.properties().measure(test, step, predicates);
    };
}

Replayed Replayer::replay(std::size_t test, const Recording& recording) {
    VcdReader reader(recording);
    test_ = test;
    opening_.clear();
    result_ = {reader.header()};
    const auto on_step = [&](const Sample& sample) {
        take(sample);
        return true;
    };
    // Up to the first race all readings agree, so a waveform without one is read only once.
    const auto on_race = [&](std::uint64_t time) {
        if (result_.reading.kind == Reading::Kind::no_race) {
            result_.reading = choose_reading(recording, interface_, shadow_);
            result_.race_time = time;
        }
        return result_.reading.early;
    };
    result_.irregularities = sample_steps(reader, interface_, shadow_, {on_step, on_race});
    result_.truncation = reader.truncation();
    return result_;
}

void Replayer::fill(std::size_t test) {
    keeper_.add(test, {interface_.with_reset(Bits(interface_.input_width()), true),
                       Masked::unchecked(interface_.output_width()), 1, requirement_});
}

void Replayer::finish() {
    keeper_.finish();
    if (const std::optional<Diagnostic> breach = meter_.breaches()) run_.report().warnings.push_back(*breach);
}

Bits Replayer::two_state(const Masked& inputs) const {
    if (inputs.care.all()) return inputs.value;
    return inputs.value | (interface_.with_reset(inputs.value, false) & ~inputs.care);
}

void Replayer::take(const Sample& sample) {
    if (sample.pulse) {
        const Bits inputs = two_state(*sample.pulse);
        const bool opens = result_.steps == 0 && interface_.with_reset(inputs, true) == inputs;
        if (opens || result_.steps > 0) {
            for (std::size_t left = opens ? interface_.opening_steps() - opening_.size() : 1; left > 0; --left) {
                place(inputs, nullptr);
                ++result_.added_steps;
            }
        }
    }
    const Masked& inputs = result_.reading.kind == Reading::Kind::new_values ? sample.after : sample.before;
    if (result_.steps >= interface_.opening_steps() && !inputs.care.all()) ++result_.unknown_steps;
    place(two_state(inputs), &sample);
}

void Replayer::place(const Bits& inputs, const Sample* sample) {
    if (result_.steps >= interface_.opening_steps()) {
        play(inputs, sample);
        return;
    }
    opening_.push_back(inputs);
    if (interface_.with_reset(inputs, true) != inputs) {
        result_.skipped_steps += opening_.size();
        opening_.clear();
    } else if (opening_.size() == interface_.opening_steps()) {
        for (const Bits& held : opening_) play(held, nullptr);
    }
}

void Replayer::play(const Bits& inputs, const Sample* sample) {
    const std::string& name = run_.report().tests[test_].name;
    const std::uint64_t step = result_.steps;
    const Masked predicted = run_.predictor().outputs(step, inputs);
    const Stepper::Result measured = measuring_.step(name, step, inputs);
    check_response(run_.design(), name, step, predicted,
                   judged_ != nullptr ? judged_->step(name, step, inputs).outputs : measured.outputs);
    Masked expected = sample != nullptr ? compare(*sample, predicted) : Masked::unchecked(interface_.output_width());
    // The meter looks for the whole opening in the test when it takes step 0.
    for (std::size_t i = 0; step == 0 && i < opening_.size(); ++i)
        keeper_.add(test_, {opening_[i], expected, 1, requirement_});
    if (step >= opening_.size()) keeper_.add(test_, {inputs, std::move(expected), 1, requirement_});
    is_recorded_ = sample != nullptr;
    meter_.take(test_, step, inputs, measured.evaluations);
    ++result_.steps;
}

Masked Replayer::compare(const Sample& sample, const Masked& predicted) {
    const Masked& recorded = sample.outputs;
    const Masked actual = shadow_.outputs(result_.reading.kind == Reading::Kind::new_values ? new_settled : old_inputs);
    const Bits compared = recorded.care & actual.care;
    const Bits wrong = (recorded.value ^ actual.value) & compared;
    note_unknown(sample.time, actual.care & ~recorded.care);
    Failure& failure = result_.failure;
    for (std::size_t i = 0; wrong.any() && i < interface_.outputs.size(); ++i) {
        const Port& port = interface_.outputs[i];
        if (!wrong.slice(port.offset, port.width).any()) continue;
        if (failure.mismatch_count++ == 0) result_.failure_time = sample.time;
        if (failure.mismatches.size() == listed_mismatches) continue;
        failure.mismatches.push_back({run_.report().tests[test_].name, result_.steps, port.name,
                                      Masked{recorded.value & compared, compared}.slice(port.offset, port.width),
                                      actual.value.slice(port.offset, port.width), "waveform"});
    }
    // Where the replay has parted from the waveform, the row must not expect what its inputs do not give.
    const Bits care = compared & predicted.care & ~(predicted.value ^ actual.value);
    result_.checked_bits += care.count();
    return {recorded.value & care, care};
}

void Replayer::note_unknown(std::uint64_t time, const Bits& outputs) {
    if (!outputs.any()) return;
    result_.unknown_bits += outputs.count();
    if (!result_.first_unknown.empty()) return;
    const auto is_among = [&](const Port& port) { return outputs.slice(port.offset, port.width).any(); };
    result_.first_unknown = fmt::format("'{}' at {}", std::ranges::find_if(interface_.outputs, is_among)->name,
                                        time_text(time, result_.header.timescale));
}

void Replayer::credit(PointId point, const Sighting& sighting, bool conditions_known) {
    if (!is_recorded_) return;
    const auto proof_in = [&](Lane clocked, Lane settled) {
        return shadow_.proves(point, sighting.conditions, sighting.outcome, clocked, settled);
    };
    Shadow::Proof proof = result_.reading.kind == Reading::Kind::new_values ? proof_in(new_inputs, new_inputs)
                                                                            : proof_in(old_inputs, old_inputs);
    if (result_.reading.kind == Reading::Kind::undecided) proof = std::min(proof, proof_in(new_inputs, new_settled));
    const bool is_whole = proof == Shadow::Proof::everything;
    if (proof == Shadow::Proof::nothing || (conditions_known && !is_whole)) ++result_.withheld;
    if (proof != Shadow::Proof::nothing) run_.ledger().add(point, sighting, conditions_known && is_whole);
}

}  // namespace hilt::measure
