#include "host/app/measure/replay.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/model/vectors/traces.hpp"

namespace hilt::measure {

Replayer::Replayer(TestRun& run, Shadow& shadow, std::string requirement)
    : run_(run),
      interface_(run.design().interface),
      requirement_(std::move(requirement)),
      rig_(run.rig()),
      measuring_(*rig_.measuring, interface_.output_width()),
      judged_(rig_.responder(), interface_.output_width()),
      shadow_(shadow),
      keeper_(run.report(), run.model() != nullptr),
      needs_reset_(interface_.has_stated_resets()),
      openings_(run.report().tests),
      meter_(run.design(), run.predictor(), openings_) {
    meter_.on_credit = [this](PointId point, const Sighting& sighting, bool known) { credit(point, sighting, known); };
    // An assertion is refuted, or a target reached, by the vectors that the report holds.
    meter_.on_credited_step = [&run](std::size_t test, std::uint64_t step, const Bits&, const Masked& predicates) {
        run.properties().measure(test, step, predicates);
    };
}

Replayed Replayer::replay(std::size_t test, const Recording& recording) {
    test_ = test;
    result_ = {};
    was_reset_ = interface_.resets.empty();
    std::optional<std::uint64_t> to_skip = find_opening(recording);
    if (!to_skip) return result_;
    follow(recording, [&](const Masked& inputs, const Sample* sample) {
        if (*to_skip > 0) {
            --*to_skip;
            return true;
        }
        bridge_gap();
        if (sample == nullptr) ++result_.added_steps;
        if (sample != nullptr && result_.steps >= interface_.opening_steps() && !inputs.care.all())
            ++result_.unknown_steps;
        play(inputs, sample);
        return true;
    });
    return result_;
}

void Replayer::fill(std::size_t test) {
    keeper_.add(test, row_for(Masked::exactly(interface_.with_reset(Bits(interface_.input_width()), true))));
}

void Replayer::finish() {
    keeper_.finish();
    if (const std::optional<Diagnostic> breach = meter_.breaches()) run_.report().warnings.push_back(*breach);
}

bool Replayer::holds_reset(const Masked& inputs) const {
    return std::ranges::all_of(interface_.resets, [&](const Reset& reset) {
        return inputs.care[reset.offset] && inputs.value[reset.offset] == reset.active_high;
    });
}

void Replayer::follow(const Recording& recording, const OnStep& on_step) {
    const std::uint64_t opening = interface_.opening_steps();
    std::uint64_t held = 0;
    bool can_open = true;
    const auto pass = [&](const Masked& inputs, const Sample* sample) {
        held = can_open && holds_reset(inputs) ? held + 1 : 0;
        can_open = can_open && held < opening && (needs_reset_ || held != 0);
        return on_step(inputs, sample);
    };
    const auto on_sample = [&](const Sample& sample) {
        gap_steps_ = std::max(gap_steps_, sample.gap_steps);
        const std::uint64_t added = !sample.pulse ? 0 : can_open && holds_reset(*sample.pulse) ? opening - held : 1;
        for (std::uint64_t i = 0; i < added; ++i) {
            if (!pass(*sample.pulse, nullptr)) return false;
        }
        return pass(result_.reading.kind == Reading::Kind::new_values ? sample.after : sample.before, &sample);
    };
    // Up to the first race all readings agree, so a waveform without one needs no choice.
    const auto on_race = [&](std::uint64_t time) {
        if (result_.reading.kind == Reading::Kind::no_race) {
            result_.reading = choose_reading(recording, interface_, shadow_);
            result_.race_time = time;
        }
        return result_.reading.early;
    };
    Instants instants(recording, interface_);
    gap_steps_ = 0;
    result_.header = instants.reader().header();
    result_.irregularities = sample_steps(instants, interface_, shadow_, {on_sample, on_race});
    result_.doubt = instants.doubt_of_verdict();
    result_.truncation = instants.reader().truncation();
}

/// Returns how many steps come before the test starts, unless it never does.
std::optional<std::uint64_t> Replayer::find_opening(const Recording& recording) {
    const std::uint64_t wanted = interface_.opening_steps();
    if (wanted == 0) return 0;
    std::vector<Row>& rows = openings_[test_].rows;
    std::uint64_t seen = 0;
    std::uint64_t recorded = 0;
    follow(recording, [&](const Masked& inputs, const Sample* sample) {
        ++seen;
        if (sample != nullptr) ++recorded;
        rows.push_back(row_for(needs_reset_ || gap_steps_ == 0 ? inputs : Masked::unchecked(interface_.input_width())));
        if (needs_reset_ && !holds_reset(inputs)) {
            rows.clear();
            result_.skipped_steps = recorded;
        }
        return rows.size() < wanted;
    });
    if (!needs_reset_ || rows.size() == wanted) return seen - rows.size();
    result_.skipped_steps = recorded;
    return std::nullopt;
}

/// Any inputs may have come while nothing was dumped, so the test has unknown ones there.
void Replayer::bridge_gap() {
    if (gap_steps_ == 0) return;
    const std::uint64_t before = result_.steps;
    const Bits none(interface_.input_width());
    const Bits asserted = interface_.with_reset(none, true);
    while (needs_reset_ && result_.steps < interface_.opening_steps())
        play({asserted, asserted ^ interface_.with_reset(none, false)}, nullptr);
    for (; gap_steps_ > 0; --gap_steps_) play(Masked::unchecked(none.width()), nullptr);
    result_.gap_steps += result_.steps - before;
}

Row Replayer::row_for(const Masked& inputs) const {
    return {.inputs = inputs.value,
            .expected = Masked::unchecked(interface_.output_width()),
            .requirement = requirement_,
            .origin = Origin::recorded,
            .unknown = inputs.care.all() ? Bits() : ~inputs.care};
}

void Replayer::play(const Masked& inputs, const Sample* sample) {
    const std::string& name = run_.report().tests[test_].name;
    const std::uint64_t step = result_.steps;
    Row row = row_for(inputs);
    const Masked predicted = run_.predictor().outputs(step, row.inputs, row.unknown);
    const Stepper::Result measured = measuring_.step(name, step, row.inputs);
    check_response(run_.design(), name, step, predicted,
                   rig_.judged ? judged_.step(name, step, row.inputs).outputs : measured.outputs);
    // Simulators differ in what a design gives until its first reset has had an edge.
    if (sample != nullptr && (step >= interface_.opening_steps() || !holds_reset(inputs)))
        row.expected = compare(*sample, predicted);
    was_reset_ = was_reset_ || holds_reset(inputs);
    is_recorded_ = sample != nullptr;
    meter_.take(test_, step, row.inputs, measured.evaluations, row.unknown);
    keeper_.add(test_, std::move(row));
    ++result_.steps;
}

Masked Replayer::compare(const Sample& sample, const Masked& predicted) {
    const Masked& recorded = sample.outputs;
    const Masked actual = shadow_.outputs(result_.reading.kind == Reading::Kind::new_values ? new_settled : old_inputs);
    const Bits compared = recorded.care & actual.care;
    const Bits wrong = (recorded.value ^ actual.value) & compared;
    note_unknown(sample.time, actual.care & ~recorded.care);
    if (was_reset_) result_.guessed_bits += (recorded.care & ~actual.care).count();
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
