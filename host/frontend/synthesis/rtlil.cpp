#include "host/frontend/synthesis/rtlil.hpp"

#include <algorithm>
#include <charconv>
#include <istream>
#include <iterator>
#include <ostream>
#include <ranges>

#include <fmt/format.h>

namespace hilt::rtlil {
namespace {

/// The digits that it begins with.
std::size_t number_in(std::string_view text) {
    std::int64_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return static_cast<std::size_t>(value);
}

/// A decimal number of 32 bits, or a width and digits. One x stands for all bits.
Signal constant_in(std::string_view word) {
    Signal bits;
    const std::size_t number = number_in(word);
    const std::size_t quote = word.find('\'');
    if (quote == std::string_view::npos) {
        for (std::size_t i = 0; i < 32; ++i) bits.push_back(constant(((number >> i) & 1U) != 0 ? '1' : '0'));
        return bits;
    }
    for (const char digit : std::views::reverse(word.substr(quote + 1))) {
        if (digit != 's') bits.push_back(constant(digit));
    }
    bits.resize(number, constant('x'));
    return bits;
}

}  // namespace

Signal bits_of(std::uint32_t wire, std::size_t low, std::size_t end) {
    Signal bits;
    for (std::size_t i = low; i < end; ++i) bits.push_back({wire, static_cast<std::uint32_t>(i)});
    return bits;
}

std::string_view take_word(std::string_view& line) {
    const std::string_view word = line.substr(0, line.find(' '));
    line.remove_prefix(std::min(line.find_first_not_of(' ', word.size()), line.size()));
    return word;
}

bool read_line(std::istream& from, std::string& line) {
    if (!std::getline(from, line)) return false;
    line.erase(0, line.find_first_not_of(' '));
    return true;
}

std::vector<std::string> read_body(std::istream& from) {
    std::vector<std::string> lines;
    std::string line;
    for (std::size_t depth = 1; depth != 0 && read_line(from, line); lines.push_back(line)) {
        if (line.starts_with("switch ")) ++depth;
        if (line == "end") --depth;
    }
    return lines;
}

void Module::note_wire(std::string_view line) {
    Wire wire{.width = 1};
    while (!line.empty()) {
        wire.name = take_word(line);
        if (wire.name == "width") wire.width = number_in(line);
    }
    numbers_[wire.name] = static_cast<std::uint32_t>(wires_.size());
    wires_.push_back(std::move(wire));
}

Signal Module::take_signal(std::string_view& line) const {
    const std::string_view word = take_word(line);
    if (word == "{") {
        Signal reversed;
        while (!line.empty() && !line.starts_with('}'))
            std::ranges::reverse_copy(take_signal(line), std::back_inserter(reversed));
        take_word(line);
        return {reversed.rbegin(), reversed.rend()};
    }
    if (!word.starts_with('\\') && !word.starts_with('$')) return constant_in(word);
    const std::uint32_t wire = numbers_.at(std::string(word));
    if (!line.starts_with('[')) return bits_of(wire, 0, wires_[wire].width);
    const std::string_view range = take_word(line);
    return bits_of(wire, number_in(range.substr(range.find_last_of("[:") + 1)), number_in(range.substr(1)) + 1);
}

std::string Module::text(const Signal& signal) const {
    std::string chunks = "{";
    for (std::size_t end = signal.size(), low = end; end != 0; end = low) {
        const Bit top = signal[--low];
        if (top.wire == 0) {
            std::string digits(1, static_cast<char>(top.index));
            while (low != 0 && signal[low - 1].wire == 0) digits += static_cast<char>(signal[--low].index);
            chunks += fmt::format(" {}'{}", digits.size(), digits);
        } else {
            while (low != 0 && signal[low].follows(signal[low - 1])) --low;
            chunks += fmt::format(" {} [{}:{}]", wires_[top.wire].name, top.index, signal[low].index);
        }
    }
    return chunks + " }";
}

std::string Module::operand(char pin, const Signal& signal) const {
    return fmt::format("parameter \\{0}_SIGNED 0\nparameter \\{0}_WIDTH {1}\nconnect \\{0} {2}\n", pin, signal.size(),
                       text(signal));
}

Signal Module::add_wire(std::string_view prefix, std::size_t width) {
    const auto number = static_cast<std::uint32_t>(wires_.size());
    to_ << fmt::format("wire width {} {}\n", width,
                       wires_.emplace_back(Wire{fmt::format("{}{}", prefix, number), width}).name);
    return bits_of(number, 0, width);
}

Signal Module::add_cell(std::string_view type, std::size_t width, const std::string& lines) {
    Signal output = add_wire("$hilt$", width);
    to_ << fmt::format("{1}\ncell {2} {0}_cell\n{3}connect \\Y {0}\nend\n", wires_.back().name, source_, type, lines);
    return output;
}

Bit Module::equal(const Signal& left, const Signal& right) {
    if (left.empty()) return constant('1');
    if (right == Signal{constant('1')}) return left.front();
    if (left == Signal{constant('1')}) return right.front();
    return add_cell("$eq", 1, operand('A', left) + operand('B', right) + "parameter \\Y_WIDTH 1\n").front();
}

Bit Module::matches(const Signal& signal, const std::vector<Signal>& labels) {
    Signal each;
    for (const Signal& label : labels) {
        Signal left;
        Signal right;
        for (std::size_t i = 0; i < label.size(); ++i) {
            if (label[i] == constant('-')) continue;
            left.push_back(signal.at(i));
            right.push_back(label[i]);
        }
        each.push_back(equal(left, right));
    }
    return any(each);
}

Bit Module::any(const Signal& bits) {
    if (bits.size() == 1) return bits.front();
    return add_cell("$reduce_or", 1, operand('A', bits) + "parameter \\Y_WIDTH 1\n").front();
}

Signal Module::choose(const Signal& select, const Signal& if_true, const Signal& if_false) {
    if (select == Signal{constant('1')} || if_true == if_false) return if_true;
    if (if_true == Signal{constant('1')} && if_false == Signal{constant('0')}) return select;
    return add_cell("$mux", if_true.size(),
                    fmt::format("parameter \\WIDTH {}\nconnect \\A {}\nconnect \\B {}\nconnect \\S {}\n",
                                if_true.size(), text(if_false), text(if_true), text(select)));
}

void Module::connect(const Signal& target, const Signal& value) {
    to_ << fmt::format("connect {} {}\n", text(target), text(value));
}

}  // namespace hilt::rtlil
