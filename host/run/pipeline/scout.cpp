#include "host/run/pipeline/scout.hpp"

#include <algorithm>
#include <bit>

namespace hilt {
namespace {

constexpr std::size_t most_counted = 4096;
constexpr unsigned recent_bits = 10;

}  // namespace

Scout::Scout(const Design& design, Criterion criterion, const Forecaster& forecaster)
    : design_(design),
      forecaster_(forecaster),
      counter_(design.table.points, criterion),
      counted_(design.table.points.size()),
      recent_(forecaster.layout().words << recent_bits) {
    choose_wanted();
}

void Scout::choose_wanted() {
    wanted_.assign(forecaster_.layout().words, 0);
    wide_.clear();
    for (std::size_t index = 0; index < design_.netlist.probes.size(); ++index) {
        const Forecaster::Field& field = forecaster_.fields()[index];
        if (counter_.is_complete(field.point)) continue;
        if (field.fits_a_word()) {
            wanted_[field.offset / 64] |= ~std::uint64_t{0} >> (62 - field.conditions) << (field.offset % 64);
        } else {
            wide_.push_back(index);
        }
    }
}

std::vector<Measured> Scout::look(const Block& block, std::span<const std::uint64_t> numbers) {
    std::vector<Measured> found;
    if (wide_.empty() && std::ranges::all_of(wanted_, std::logical_not{})) return found;
    for (const Block::Piece& piece : block.pieces) {
        for (std::size_t i = 0; i < piece.steps; ++i) {
            const std::uint64_t step = piece.first_step + i;
            const std::size_t at = piece.begin + i;
            for (const std::size_t field : wide_) look_at(field, at, {numbers[piece.test], step}, found);
            for (std::size_t index = 0; index < wanted_.size(); ++index) {
                const Word word{forecaster_.record(at)[index] & wanted_[index],
                                forecaster_.unknown_record(at)[index] & wanted_[index]};
                const std::uint64_t hash = (word.ones + (word.unknown * 3)) * 0x9e37'79b9'7f4a'7c15;
                Word& recent = recent_[(index << recent_bits) + (hash >> (64 - recent_bits))];
                if (recent.ones == word.ones && recent.unknown == word.unknown) continue;
                recent = word;
                for (std::uint64_t left = word.ones & forecaster_.enable_bits()[index]; left != 0; left &= left - 1) {
                    const std::size_t offset = (index * 64) + static_cast<std::size_t>(std::countr_zero(left));
                    look_at(forecaster_.field_at(offset), at, {numbers[piece.test], step}, found);
                }
            }
        }
    }
    if (!found.empty()) choose_wanted();
    return found;
}

void Scout::look_at(std::size_t field, std::size_t at, Sighting sighting, std::vector<Measured>& found) {
    const PointId point = forecaster_.fields()[field].point;
    if (counter_.is_complete(point)) return;
    const Reading reading = forecaster_.read(field, at);
    if (reading.enabled != true || !reading.outcome) return;
    const bool is_known = reading.conditions.care.all();
    sighting.outcome = *reading.outcome;
    sighting.conditions = is_known ? reading.conditions.value : Bits(reading.conditions.value.width());
    std::set<Bits>& counted = counted_[point];
    if (counted.size() == most_counted) counted.clear();
    if (is_known && !counted.insert(sighting.conditions).second) return;
    counter_.add(point, sighting, is_known);
    found.push_back({point, std::move(sighting), is_known});
}

}  // namespace hilt
