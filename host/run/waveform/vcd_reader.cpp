#include "host/run/waveform/vcd_reader.hpp"

#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "host/model/text/terminal.hpp"

namespace hilt::measure {
namespace {

/// With those of VHDL, which a mixed simulation may write.
bool is_digit(char letter) {
    return letter == '0' || letter == '1' || std::string_view("xzXZuUwWlLhH-").find(letter) != std::string_view::npos;
}

}  // namespace

VcdReader::VcdReader(const Recording& recording)
    : tokens_(recording.file, recording.name, recording.on_progress), header_(read_header(tokens_, recording.sought)) {
    for (const Destination& destination : header_.destinations) by_code_.emplace(destination.code, &destination);
    const std::vector<Signal>& signals = recording.sought.signals;
    instant_.values = Masked::unchecked(signals.empty() ? 0 : signals.back().offset + signals.back().width);
}

Error VcdReader::malformed(std::string_view word, std::string_view what) const {
    return input_error(tokens_.place(), fmt::format("'{}' {}", printable(clipped(word, 40)), what),
                       "the file is damaged; write it again");
}

void VcdReader::assign(std::string_view code, std::string_view digits) {
    const auto [first, last] = by_code_.equal_range(code);
    for (auto found = first; found != last; ++found) {
        const Destination& to = *found->second;
        if (digits.empty() || digits.size() > to.width)
            throw malformed(digits, fmt::format("is no value for {}", counted(to.width, "bit")));
        const char filler = digits.front() == '1' ? '0' : digits.front();
        for (std::size_t i = 0; i < to.width; ++i) {
            const char digit = i < digits.size() ? digits[digits.size() - 1 - i] : filler;
            if (!is_digit(digit)) throw malformed(digits, "is not binary");
            instant_.values.value.set(to.offset + i, digit == '1');
            instant_.values.care.set(to.offset + i, digit == '0' || digit == '1');
        }
    }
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
    if (!std::exchange(has_values_, true) && time_ > 0) has_gap_ = true;
    if (is_digit(word.front()) && word.size() > 1) {
        assign(word.substr(1), word.substr(0, 1));
        return true;
    }
    const bool is_vector = word.front() == 'b' || word.front() == 'B';
    if (!is_vector && std::string_view("rRsS").find(word.front()) == std::string_view::npos)
        throw malformed(word, "is not a change of value");
    digits_ = word.substr(1);
    const std::string_view code = tokens_.next();
    if (is_vector && !code.empty()) assign(code, digits_);
    return !code.empty();
}

const Instant* VcdReader::next() {
    for (std::string_view word = tokens_.next(); !word.empty(); word = tokens_.next()) {
        if (word.front() != '#') {
            if (!(word.front() == '$' ? read_command(word) : read_change(word))) truncation_ = tokens_.place();
            continue;
        }
        std::uint64_t time = 0;
        const auto [end, problem] = std::from_chars(word.data() + 1, word.data() + word.size(), time);
        if (problem != std::errc() || end != word.data() + word.size()) throw malformed(word, "is not a time");
        if (time < time_) throw malformed(word, "is earlier than the time before it");
        in_block_ = false;
        instant_.time = std::exchange(time_, time);
        if (time == instant_.time || !has_values_ || is_off_) continue;
        instant_.until = time;
        instant_.after_gap = std::exchange(has_gap_, false);
        return &instant_;
    }
    if (tokens_.is_cut() || in_block_) truncation_ = tokens_.place();
    return nullptr;
}

}  // namespace hilt::measure
