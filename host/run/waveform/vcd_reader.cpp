#include "host/run/waveform/vcd_reader.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "host/model/text/numbers.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::measure {
namespace {

constexpr unsigned unknown_digit = 2;
constexpr unsigned no_digit = 4;

/// 0, 1 or one of the above. It knows the digits of VHDL, whose weak levels are levels all the same.
unsigned digit_of(char letter) {
    static constexpr auto table = [] {
        std::array<std::uint8_t, 256> digits{};
        digits.fill(no_digit);
        const auto give = [&](std::string_view letters, std::uint8_t digit) {
            for (const char each : letters) digits[static_cast<unsigned char>(each)] = digit;
        };
        give("0lL", 0);
        give("1hH", 1);
        give("xzXZuUwW-", unknown_digit);
        return digits;
    }();
    return table[static_cast<unsigned char>(letter)];
}

}  // namespace

Masked slice_of(std::span<const Ternary> words, std::size_t offset, std::size_t width) {
    Masked all = Masked::unchecked(words_for((offset % 64) + width) * 64);
    for (std::size_t at = 0; at < all.value.width(); at += 64) {
        all.value.assign(at, Bits(64, words[(offset + at) / 64].ones));
        all.care.assign(at, Bits(64, ~words[(offset + at) / 64].unknown));
    }
    return all.slice(offset % 64, width);
}

VcdReader::VcdReader(const Recording& recording)
    : tokens_(recording.file, recording.name, recording.on_progress),
      header_(read_header(tokens_, recording.sought)),
      buckets_(std::bit_ceil(16 * (header_.destinations.size() + 8))) {
    for (const Destination& destination : header_.destinations) bucket_of(destination.code).push_back(destination);
    instant_.values.resize(recording.sought.words);
    for (const Signal& signal : recording.sought.signals) {
        instant_.values.resize(std::max(instant_.values.size(), words_for(signal.offset + signal.width)));
        assign({"", signal.offset, signal.width}, "x");
    }
}

Error VcdReader::malformed(std::string_view word, std::string_view what) const {
    return input_error("damaged-waveform"_name, tokens_.place(),
                       fmt::format("'{}' {}", printable(clipped(word, 40)), what),
                       "the file is damaged; write it again");
}

std::vector<Destination>& VcdReader::bucket_of(std::string_view code) {
    std::size_t hash = 0;
    for (const char letter : code) hash = (hash * 97) + static_cast<unsigned char>(letter);
    return buckets_[hash & (buckets_.size() - 1)];
}

void VcdReader::assign(const Destination& to, std::string_view digits) {
    if (digits.empty() || digits.size() > to.width)
        throw malformed(digits, fmt::format("is no value for {}", counted(to.width, "bit")));
    const std::uint64_t filler = digit_of(digits.front()) == unknown_digit ? ~std::uint64_t{0} : 0;
    unsigned kinds = 0;
    std::string_view left = digits;
    for (std::size_t at = to.offset, end = at + to.width; at < end;) {
        const std::size_t width = std::min(64 - (at % 64), end - at);
        const std::size_t first = left.size() - std::min(width, left.size());
        Ternary part{0, filler};
        for (const char letter : left.substr(first)) {
            const unsigned digit = digit_of(letter);
            part = {(part.ones * 2) + (digit & 1U), (part.unknown * 2) + (digit / unknown_digit)};
            kinds |= digit;
        }
        const std::uint64_t mask = ~std::uint64_t{0} >> (64 - width) << (at % 64);
        Ternary& word = instant_.values[at / 64];
        word = {(word.ones & ~mask) | (part.ones << (at % 64)),
                (word.unknown & ~mask) | ((part.unknown << (at % 64)) & mask)};
        left = left.substr(0, first);
        at += width;
    }
    if (kinds >= no_digit) throw malformed(digits, "is not binary");
}

Time VcdReader::time_in(std::string_view word) const {
    constexpr std::size_t places = 9;
    Time time;
    if (read_number(word.substr(1), time.whole)) return time;
    const std::size_t point = std::min(word.find('.'), word.size());
    std::string fraction(word.substr(std::min(point + 1, word.size())));
    const bool has_digits = !fraction.empty() && fraction.find_first_not_of("0123456789") == std::string::npos;
    fraction.resize(places, '0');
    if (!has_digits || !read_number(word.substr(1, point - 1), time.whole) || !read_number(fraction, time.billionths))
        throw malformed(word, "is not a time");
    return time;
}

bool VcdReader::read_command(std::string_view word) {
    if (word == "$dumpoff") is_off_ = has_gap_ = true;
    if (word == "$dumpon") is_off_ = false;
    in_block_ = word != "$end";
    if (!in_block_ || word.starts_with("$dump")) return true;
    while (!word.empty() && word != "$end") word = tokens_.next();
    in_block_ = false;
    return !word.empty();
}

bool VcdReader::read_change(std::string_view word) {
    if (!std::exchange(has_values_, true) && time_ != Time()) has_gap_ = true;
    has_changes_ = true;
    std::string_view digits = word.substr(0, 1);
    std::string_view code = word.substr(1);
    if (digit_of(word.front()) == no_digit || code.empty()) {
        const bool is_vector = word.front() == 'b' || word.front() == 'B';
        const bool is_bit = digit_of(word.front()) != no_digit;
        if (!is_vector && !is_bit && std::string_view("rRsS").find(word.front()) == std::string_view::npos)
            throw malformed(word, "is not a change of value");
        // PyMTL writes a number as Python does.
        if (!is_bit) digits = code.substr(code.starts_with("0b") ? 2 : 0);
        code = tokens_.next(&digits);
        if (!(is_vector || is_bit) || code.empty()) return !code.empty();
    }
    for (const Destination& to : bucket_of(code)) {
        // Codes are too short for a call of memcmp to pay.
        if (std::ranges::equal(to.code, code, std::equal_to{})) assign(to, digits);
    }
    return true;
}

const Instant* VcdReader::next() {
    for (std::string_view word = tokens_.next(); !word.empty(); word = tokens_.next()) {
        if (word.front() != '#') {
            if (!(word.front() == '$' ? read_command(word) : read_change(word))) truncation_ = tokens_.place();
            continue;
        }
        const Time time = time_in(word);
        if (time < time_) throw malformed(word, "is earlier than the time before it");
        in_block_ = false;
        instant_.time = std::exchange(time_, time);
        if (time == instant_.time) continue;
        has_changes_ = false;
        if (!has_values_ || is_off_) continue;
        instant_.until = time;
        instant_.after_gap = std::exchange(has_gap_, false);
        return &instant_;
    }
    if (tokens_.is_cut() || in_block_) truncation_ = tokens_.place();
    if (!std::exchange(has_changes_, false) || truncation_ || is_off_) return nullptr;
    instant_.time = time_;
    instant_.until = {std::max(time_.whole, time_.whole + 1)};
    instant_.after_gap = has_gap_;
    instant_.is_last = true;
    return &instant_;
}

}  // namespace hilt::measure
