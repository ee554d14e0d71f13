#include "host/run/pipeline/new_evaluations.hpp"

#include <algorithm>
#include <bit>

#include "host/engine/graph/random.hpp"

namespace hilt {
namespace {

/// A field's bits in its first word.
std::uint64_t mask_of(const Predictor::Field& field) {
    return field.fits_a_word() ? ~std::uint64_t{0} >> (62 - field.conditions) << (field.offset % 64)
                               : ~std::uint64_t{0};
}

void sort_points(std::vector<PointId>& points) {
    std::ranges::sort(points);
    points.erase(std::ranges::unique(points).begin(), points.end());
}

}  // namespace

NewEvaluations::NewEvaluations(const Predictor& predictor)
    : predictor_(predictor),
      fields_of_(predictor.layout().offsets.size()),
      is_ignored_(fields_of_.size()),
      wanted_(predictor.layout().words),
      shared_enables_(wanted_.size()),
      shared_bits_(wanted_.size()),
      recent_words_(1000 + (16 * wanted_.size())),
      recent_fields_(4000 + (16 * predictor.fields().size())),
      recent_shared_(1000 + (4 * predictor.fields().size())),
      recent_steps_(100'000 / (10 + predictor.fields().size())) {
    const std::vector<Predictor::Field>& fields = predictor.fields();
    for (std::size_t i = 0; i < fields.size(); ++i) fields_of_[fields[i].point].push_back(i);
    for (const Predictor::Field& field : fields) {
        if (field.fits_a_word() && fields_of_[field.point].size() == 1) {
            wanted_[field.offset / 64] |= mask_of(field);
        } else {
            shared_enables_[field.offset / 64] |= std::uint64_t{1} << (field.offset % 64);
            for (std::size_t word = field.offset / 64; word < words_for(field.offset + field.conditions + 2); ++word)
                shared_bits_[word] |= mask_of(field);
            has_shared_ = true;
        }
    }
}

void NewEvaluations::ignore(PointId point) {
    if (is_ignored_[point]) return;
    is_ignored_[point] = true;
    ++ignored_;
    for (const std::size_t index : fields_of_[point]) {
        const Predictor::Field& field = predictor_.fields()[index];
        wanted_[field.offset / 64] &= ~mask_of(field);
        shared_enables_[field.offset / 64] &= ~mask_of(field);
    }
}

std::uint64_t NewEvaluations::hash_of(const std::vector<std::uint64_t>& words) {
    std::uint64_t hash = 0;
    for (const std::uint64_t word : words) hash = (std::rotl(hash, 23) ^ word) * 0x9e37'79b9'7f4a'7c15;
    return scrambled(hash);
}

void NewEvaluations::look_at_fields(const Seen& word) {
    const std::uint64_t enabled = (word.ones | word.unknown | word.measured) & predictor_.enable_bits()[word.place];
    for (std::uint64_t left = enabled; left != 0; left &= left - 1) {
        const auto shift = static_cast<std::size_t>(std::countr_zero(left));
        const std::size_t index = predictor_.field_at((word.place * 64) + shift);
        const Predictor::Field& field = predictor_.fields()[index];
        const auto own = [mask = mask_of(field), shift](std::uint64_t bits) { return (bits & mask) >> shift; };
        if (!recent_fields_.has_seen({own(word.ones), own(word.unknown), own(word.measured), index}, era_))
            found_.push_back(field.point);
    }
}

void NewEvaluations::sign_fields(PointId point, const StepRecords& step) {
    for (const std::size_t index : fields_of_[point]) {
        const Predictor::Field& field = predictor_.fields()[index];
        for (std::size_t word = field.offset / 64; word < words_for(field.offset + field.conditions + 2); ++word) {
            for (const std::uint64_t* record : {step.ones, step.unknown, step.measured})
                signature_.push_back(record[word] & mask_of(field));
        }
    }
}

bool NewEvaluations::has_seen_all_shared(const StepRecords& step) {
    signature_.clear();
    for (std::size_t word = 0; word < shared_bits_.size(); ++word) {
        if (shared_bits_[word] == 0) continue;
        for (const std::uint64_t* record : {step.ones, step.unknown, step.measured})
            signature_.push_back(record[word] & shared_bits_[word]);
    }
    for (const Played::Loose& loose : step.loose) {
        const auto& [point, conditions, outcome] = loose.evaluation;
        signature_.push_back((std::uint64_t{point} * 2) + (outcome ? 1 : 0));
        for (const std::uint64_t word : conditions.words()) signature_.push_back(word);
        if (fields_of_[point].size() == 1) sign_fields(point, step);
    }
    return recent_steps_.has_seen(signature_, era_);
}

void NewEvaluations::look_at_shared(const StepRecords& step) {
    if (has_seen_all_shared(step)) return;
    shared_.clear();
    for (std::size_t word = 0; word < shared_enables_.size(); ++word) {
        const std::uint64_t enabled =
            (step.ones[word] | step.unknown[word] | step.measured[word]) & shared_enables_[word];
        for (std::uint64_t left = enabled; left != 0; left &= left - 1) {
            const std::size_t offset = (word * 64) + static_cast<std::size_t>(std::countr_zero(left));
            shared_.push_back(predictor_.fields()[predictor_.field_at(offset)].point);
        }
    }
    for (const Played::Loose& loose : step.loose) shared_.push_back(loose.evaluation.point);
    sort_points(shared_);

    auto loose = step.loose.begin();
    for (const PointId point : shared_) {
        signature_.assign(1, point);
        sign_fields(point, step);
        for (; loose != step.loose.end() && loose->evaluation.point == point; ++loose) {
            signature_.push_back(loose->evaluation.outcome ? 1 : 0);
            std::ranges::copy(loose->evaluation.conditions.words(), std::back_inserter(signature_));
        }
        if (!is_ignored_[point] && !recent_shared_.has_seen(signature_, era_)) found_.push_back(point);
    }
}

void NewEvaluations::tidy() {
    sort_points(found_);
}

}  // namespace hilt
