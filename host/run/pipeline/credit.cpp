#include "host/run/pipeline/credit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/model/text/terminal.hpp"
#include "host/model/vectors/traces.hpp"

namespace hilt {

Credit::Credit(Pipeline& pipeline, Probes probes)
    : design_(pipeline.design()),
      predictor_(pipeline.predictor(true)),
      probes_(probes),
      new_(predictor_),
      opening_(design_.interface) {
    if (probes == Probes::netlist) new_.ignore(design_.table.predicate_point());
}

std::optional<Diagnostic> Credit::breaches() const {
    if (breaches_ == 0) return std::nullopt;
    Diagnostic warning = first_breach_;
    if (breaches_ > 1)
        warning.message += fmt::format(", and {} one", counted(breaches_ - 1, "more test breaks", "more tests break"));
    return warning;
}

const Prediction& Credit::without_inherited(const PlayedBlock& played) {
    const std::vector<std::uint64_t>& inherited = played.response().inherited_records;
    if (probes_ != Probes::device || inherited.empty()) return played.predicted;
    masked_ = played.predicted;
    for (std::size_t i = 0; i < inherited.size(); ++i) {
        masked_.records[i] &= ~inherited[i];
        masked_.unknown_records[i] |= inherited[i];
    }
    return masked_;
}

void Credit::begin_test(bool has_opening) {
    is_legal_ = has_opening || !design_.interface.has_stated_resets();
    opening_ = OpeningCount(design_.interface);
}

void Credit::take(const PlayedBlock& played) {
    const Block& block = played.block;
    const Prediction& predicted = without_inherited(played);
    const Played& target = probes_ == Probes::device ? played.response() : played.simulated;
    const std::uint64_t* const measured = probes_ == Probes::netlist ? predicted.records.data() : target.records.data();
    const std::size_t words = predictor_.layout().words;
    const std::size_t input_words = words_for(block.rows->input_width);
    const bool tells_steps = on_credited_step && !design_.netlist.predicates.empty();
    auto loose = target.loose.begin();
    for (std::size_t index = 0; index < block.pieces.size() && !new_.ignores_all(); ++index) {
        const Block::Piece& piece = block.pieces[index];
        if (piece.first_step == 0) begin_test(played.opening_steps[index] != 0);
        Moment moment{*block.rows, piece.test, piece.first_step};
        for (std::size_t at = piece.begin; at < std::min(piece.begin + piece.steps, target.steps);
             ++at, ++moment.step) {
            const bool is_in_doubt = played.is_in_doubt(at);
            // Some assumptions bind only from the end of the opening on.
            const bool is_first_bound = opening_.is_over() && moment.step == opening_.steps();
            if (probes_ != Probes::netlist && (credits_repeats || is_in_doubt || moment.step == 0 || is_first_bound))
                new_.forget();
            const auto first_loose = loose;
            while (loose != target.loose.end() && loose->step == at) ++loose;
            const StepRecords records{predicted.records.data() + (at * words),
                                      predicted.unknown_records.data() + (at * words),
                                      measured + (at * words),
                                      {first_loose, loose}};
            std::span<const PointId> points = new_.in(records);
            // The predicates come last, and decide whether the step earns anything.
            if (!points.empty() && points.back() == design_.table.predicate_point()) {
                take_point(points.back(), records, moment);
                points = points.first(points.size() - 1);
            }
            for (const PointId point : points) {
                take_point(point, records, moment);
                give(point, moment, played, at);
            }
            if (is_in_doubt) new_.forget();
            if (!opening_.is_over()) opening_.take(std::span(block.inputs).subspan(at * input_words, input_words));
            if (!tells_steps || !is_legal_ || at - piece.begin < played.opening_steps[index]) continue;
            on_credited_step(piece.test, moment.step, bits_at(block.inputs, block.rows->input_width, at),
                             predictor_.fields().back().read(records.ones, records.unknown).conditions);
        }
    }
}

void Credit::take_point(PointId point, const StepRecords& records, const Moment& moment) {
    readings_.clear();
    measured_.clear();
    for (const std::size_t index : new_.fields_of(point)) {
        const Predictor::Field& field = predictor_.fields()[index];
        const Reading& reading = readings_.emplace_back(field.read(records.ones, records.unknown));
        if (probes_ == Probes::netlist) {
            if (reading.enabled == true && reading.outcome)
                measured_.push_back({point, reading.conditions.value, *reading.outcome});
        } else if (const std::uint64_t value = field.fits_a_word() ? field.in(records.measured) : 0;
                   (value & 1U) != 0) {
            measured_.push_back({point, Bits(field.conditions, value >> 2U), (value & 2U) != 0});
        }
    }
    const auto point_of = [](const Played::Loose& loose) { return loose.evaluation.point; };
    for (const Played::Loose& loose : std::ranges::equal_range(records.loose, point, {}, point_of))
        measured_.push_back(loose.evaluation);
    normalise(measured_);
    if (point == design_.table.predicate_point()) {
        take_predicates(moment);
        return;
    }
    if (probes_ == Probes::netlist) std::erase_if(readings_, [](const Reading& reading) { return !reading.outcome; });
    check_point(design_.table.points[point], readings_, measured_, moment, known_);
}

void Credit::give(PointId point, const Moment& moment, const PlayedBlock& played, std::size_t at) const {
    for (std::uint32_t i = 0; is_legal_ && on_credit && i < measured_.size(); ++i) {
        const Known known = played.is_in_doubt(at) ? played.confirm(at, measured_[i], known_[i]) : known_[i];
        if (known == Known::nothing) continue;
        on_credit(point, {moment.test, moment.step, i, measured_[i].conditions, measured_[i].outcome},
                  known == Known::everything);
    }
}

void Credit::take_predicates(const Moment& moment) {
    const Masked& predicates = readings_.at(0).conditions;
    for (const Evaluation& evaluation : measured_) check_predicates(design_, predicates, evaluation.conditions, moment);
    for (const Assumption& assumption : design_.assumptions) {
        const bool binds = assumption.in_opening || opening_.is_over();
        if (!is_legal_ || !binds || predicates.value[assumption.predicate]) continue;
        is_legal_ = false;
        if (breaches_++ != 0) return;
        first_breach_ =
            warning_of("assumption-broken"_name, design_.predicates[assumption.predicate].place,
                       fmt::format("test '{}' {} the assumption `{}` in step {}", moment.rows.name(moment.test),
                                   predicates.care[assumption.predicate] ? "breaks" : "may break",
                                   design_.text_of(assumption), moment.step),
                       "a test earns no coverage from the step in which it breaks one; its outputs are still checked");
    }
}

}  // namespace hilt
