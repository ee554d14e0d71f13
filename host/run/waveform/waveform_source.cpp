#include "host/run/waveform/waveform_source.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

namespace hilt::measure {

WaveformSource::WaveformSource(const InstantLogic& logic, std::span<Waveform> waveforms, std::string requirement,
                               std::size_t jobs)
    : logic_(logic),
      interface_(logic.interface),
      waveforms_(waveforms),
      requirement_(std::move(requirement)),
      simulators_{{logic, false}, {logic, true}, jobs} {}

bool WaveformSource::next(Rows& rows, std::size_t most_rows) {
    constexpr std::size_t most_words = std::size_t{1} << 20;
    if (test_ == waveforms_.size()) return false;
    if (most_instants_ == 0) most_instants_ = std::min(most_rows, (most_words / logic_.sought.words) + 1);
    Waveform& waveform = waveforms_[test_];
    Replayed& replayed = waveform.replayed;
    std::unique_lock lock(mutex_);
    if (spare_.empty()) spare_.emplace_back();
    shown_.splice(shown_.end(), spare_, spare_.begin());
    Shown& shown = shown_.back();
    lock.unlock();
    Stretch& stretch = shown.stretch;
    stretch.steps.clear();
    stretch.skipped = shown.simulated.stride = shown.other.stride = 0;
    for (stretch.is_last = waveform.recording.file.empty();
         !stretch.is_last && stretch.skipped == stretch.steps.size();) {
        read(shown);
        replayed.skipped_steps += static_cast<std::uint64_t>(std::ranges::count(
            std::span(stretch.steps).first(stretch.skipped), Stretch::Kind::recorded, &Stretch::Step::kind));
    }
    rows.begin_part(test_, waveform.test, replayed.steps);
    rows.label_from(0, Origin::recorded, requirement_);
    add_rows(stretch, rows);
    if (stretch.is_last) {
        ++test_;
        sampler_.reset();
    }
    return true;
}

// Nothing is simulated here while the waveform is like a test, since the pipeline's netlist then gives the same. When
// that ends, or the stretches turn out to need other options, it reads the file again up to this one.
void WaveformSource::read(Shown& shown) {
    using enum InputsAtEdges::Kind;
    const Recording& recording = waveforms_[test_].recording;
    Replayed& replayed = waveforms_[test_].replayed;
    InputsAtEdges& edges = replayed.inputs_at_edges;
    const OrderInference infer{recording, logic_, simulators_, most_instants_};
    const bool is_first = !sampler_;
    const auto restart = [&] {
        sampler_.emplace(recording, logic_,
                         Sampler::Options{edges.order, most_instants_, edges.kind == new_values, tracks_state_});
    };
    if (is_first) {
        simulates_ = tracks_state_ = has_chosen_ = false;
        edges.order.early = logic_.inputs;
        restart();
        replayed.header = sampler_->instants().reader().header();
    }
    const auto simulate = [&] {
        (edges.kind == new_values ? simulators_.with_new : simulators_.with_old).run(shown.stretch, shown.simulated);
        if (edges.kind == undecided) simulators_.with_new.run(shown.stretch, shown.other);
    };
    sampler_->next(shown.stretch);
    if (is_first && sampler_->found().first_edges != 0) {
        edges.order.first_edge = infer.first_edge();
        restart();
        sampler_->next(shown.stretch);
    }
    const Irregularities found = sampler_->found();
    // Up to the first race all readings agree, so a waveform without one needs no choice.
    const bool chooses = found.race && !std::exchange(has_chosen_, true);
    if (chooses) edges = infer.inputs_at_edges(edges.order.first_edge);
    const bool is_like_a_test =
        found.is_like_a_test && (edges.kind == no_race || edges.kind == old_values) && edges.order.late == 0;
    if (!is_like_a_test && (!std::exchange(simulates_, true) || chooses || found.lacks_gap_steps)) {
        tracks_state_ = tracks_state_ || found.lacks_gap_steps;
        restart();
        const std::uint64_t number = shown.stretch.number;
        for (sampler_->next(shown.stretch); shown.stretch.number < number; sampler_->next(shown.stretch)) simulate();
    }
    if (simulates_) simulate();
    replayed.irregularities = sampler_->found();
    replayed.doubt = sampler_->instants().doubt_of_verdict();
    replayed.truncation = sampler_->instants().reader().truncation();
}

void WaveformSource::add_rows(Stretch& stretch, Rows& rows) const {
    Replayed& replayed = waveforms_[test_].replayed;
    const std::size_t words = words_for(rows.input_width);
    for (std::size_t i = stretch.skipped; i < stretch.steps.size(); ++i, ++replayed.steps) {
        const Stretch::Step& step = stretch.steps[i];
        std::uint64_t unknown = 0;
        for (const Ternary word : std::span(stretch.values).subspan(i * logic_.sought.words, words)) {
            rows.inputs.push_back(word.ones);
            unknown |= rows.unknown.emplace_back(word.unknown);
        }
        if (step.kind == Stretch::Kind::gap) ++replayed.gap_steps;
        if (step.kind == Stretch::Kind::added || step.kind == Stretch::Kind::between) ++replayed.added_steps;
        if (unknown != 0 && step.has_happened() && !step.is_in_opening && replayed.steps >= interface_.opening_steps())
            ++replayed.unknown_steps;
    }
    if (std::ranges::all_of(rows.unknown, std::logical_not{})) rows.unknown.clear();
    rows.parts.back().count = rows.count = stretch.steps.size() - stretch.skipped;
    rows.parts.back().ends_test = stretch.is_last;
    if (replayed.steps != 0) return;
    rows.add({interface_.with_reset(Bits(rows.input_width), true), Masked::unchecked(rows.output_width), 1,
              requirement_, Origin::recorded});
    stretch.steps.push_back({Stretch::Kind::added});
    stretch.values.resize(stretch.steps.size() * logic_.sought.words);
}

void WaveformSource::review(PlayedBlock& played) {
    const Block::Piece& piece = played.block.pieces.front();
    std::unique_lock lock(mutex_);
    if (piece.first_row == 0 && std::exchange(has_reviewed_, true)) spare_.splice(spare_.end(), shown_, shown_.begin());
    const Shown& shown = shown_.front();
    lock.unlock();

    played.block.expected.assign(piece.steps * played.output_words(), 0);
    played.block.care = played.block.expected;
    played.has_compared_recorded = true;
    played.in_doubt.resize(piece.steps);
    const std::size_t first = shown.stretch.skipped + piece.first_row;
    for (std::size_t at = 0; at < piece.steps; ++at) {
        const Stretch::Step& step = shown.stretch.steps[first + at];
        const std::span values = std::span(shown.stretch.values).subspan((first + at) * logic_.sought.words);
        // Simulators differ in what a design gives until its first reset has had an edge.
        if (step.kind == Stretch::Kind::recorded && !step.is_in_opening)
            compare_outputs(values.subspan(logic_.input_words), shown.simulated, step, at, played);
        played.in_doubt[at] = !step.has_happened() || step.in_pulse != 0 ||
                              (shown.simulated.stride != 0 && parts_from(shown, step, at, played));
    }
    Replayed& replayed = waveforms_[piece.test].replayed;
    if (!waveforms_[piece.test].asks_model) played.modelled = {};
    played.confirm = [this, &shown, first, &replayed](std::size_t at, const Evaluation& evaluation, Known known) {
        const Stretch::Step& step = shown.stretch.steps[first + at];
        if (!step.has_happened() || known == Known::nothing) return Known::nothing;
        if ((step.in_pulse & logic_.gated_by[evaluation.point]) != 0) return Known::nothing;
        const auto& [stretch, own, other] = shown;
        if (own.stride == 0) return known;
        Known seen = shown_of(evaluation, own, own.at_edge(step), true);
        if (other.stride != 0) {
            seen = std::min(seen, std::max(shown_of(evaluation, other, other.at_edge(step), true),
                                           shown_of(evaluation, other, other.before_edge(step), false)));
        }
        if (seen < known) ++replayed.withheld;
        return std::min(seen, known);
    };
}

void WaveformSource::compare_outputs(std::span<const Ternary> recorded, const Simulated& simulated,
                                     const Stretch::Step& step, std::size_t at, PlayedBlock& played) const {
    const Block::Piece& piece = played.block.pieces.front();
    Waveform& waveform = waveforms_[piece.test];
    Replayed& replayed = waveform.replayed;
    const std::size_t words = played.output_words();
    const Prediction& truth = simulated.stride == 0 ? played.predicted : simulated.prediction;
    const std::size_t first = simulated.stride == 0 ? at * words : simulated.before_edge(step) * logic_.output_words();
    bool differs = false;
    for (std::size_t word = 0, i = at * words; word < words; ++word, ++i) {
        const Ternary actual{truth.outputs[first + word], truth.unknown_outputs[first + word]};
        const std::uint64_t compared = logic_.outputs.words()[word] & ~recorded[word].unknown & ~actual.unknown;
        // Where the replay has parted from the waveform, the row must not expect what its inputs do not give.
        played.block.care[i] =
            compared & ~actual.changes({played.predicted.outputs[i], played.predicted.unknown_outputs[i]});
        played.block.expected[i] = recorded[word].ones & played.block.care[i];
        if (recorded[word] == actual) continue;
        differs = differs || ((recorded[word].ones ^ actual.ones) & compared) != 0;
        if (step.is_after_reset)
            replayed.guessed_bits +=
                static_cast<std::uint64_t>(std::popcount(actual.unknown & ~recorded[word].unknown));
        const std::uint64_t lost = recorded[word].unknown & ~actual.unknown;
        if (lost != 0 && replayed.unknown_bits == 0) {
            const std::size_t bit = (word * 64) + static_cast<std::size_t>(std::countr_zero(lost));
            const Port& port = *std::prev(std::ranges::upper_bound(interface_.outputs, bit, {}, &Port::offset));
            replayed.first_unknown =
                fmt::format("'{}' at {}", port.name, time_text(step.time, replayed.header.timescale));
        }
        replayed.unknown_bits += static_cast<std::uint64_t>(std::popcount(lost));
    }
    if (!differs) return;
    if (replayed.outputs.mismatch_count == 0) replayed.failure_time = step.time;
    const std::size_t width = interface_.output_width();
    const auto bits = [&](const std::vector<std::uint64_t>& column) {
        return Bits::from_words(width, std::span(column).subspan(first));
    };
    const Masked expected = slice_of(recorded, 0, width);
    const Bits care = expected.care & ~bits(truth.unknown_outputs);
    replayed.outputs.compare({.test = waveform.test, .step = piece.first_step + at, .source = "waveform"}, interface_,
                             {expected.value & care, care}, bits(truth.outputs), Bits(width));
}

bool WaveformSource::parts_from(const Shown& shown, const Stretch::Step& step, std::size_t at,
                                const PlayedBlock& played) const {
    const std::size_t words = played.predicted.records.size() / played.block.steps;
    const auto differs = [&](const Prediction& own, std::size_t index) {
        std::uint64_t bits = 0;
        for (std::size_t i = index * words, j = at * words; j < (at + 1) * words; ++i, ++j)
            bits |= (own.records[i] ^ played.predicted.records[j]) |
                    (own.unknown_records[i] ^ played.predicted.unknown_records[j]);
        return bits != 0;
    };
    const auto& [stretch, own, other] = shown;
    return !logic_.has_same_probes || differs(own.prediction, own.at_edge(step)) ||
           (other.stride != 0 && differs(other.prediction, other.at_edge(step)));
}

Known WaveformSource::shown_of(const Evaluation& evaluation, const Simulated& simulated, std::size_t step,
                               bool has_edge) const {
    Known most = Known::nothing;
    for (const std::size_t probe : logic_.probes_of[evaluation.point]) {
        if (!has_edge && logic_.netlist.probes[probe].is_clocked) continue;
        const Reading reading = simulated.read(probe, step);
        if (reading.enabled == true && reading.outcome == evaluation.outcome &&
            reading.conditions.matches(evaluation.conditions))
            most = std::max(most, reading.conditions.care.all() ? Known::everything : Known::outcome);
    }
    return most;
}

}  // namespace hilt::measure
