#pragma once

// Signals and cells in Yosys's text format, as Yosys itself writes it. Its JSON cannot hold a process.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace hilt::rtlil {

struct Bit {
    std::uint32_t wire = 0;   ///< 0 for a constant.
    std::uint32_t index = 0;  ///< Or the constant's character.

    [[nodiscard]] bool follows(Bit other) const { return wire != 0 && wire == other.wire && index == other.index + 1; }
    friend std::strong_ordering operator<=>(Bit, Bit) = default;
};
/// Least significant bit first.
using Signal = std::vector<Bit>;

/// One of 0, 1, x, z, and - for a bit that a label leaves out.
constexpr Bit constant(char digit) {
    return {0, static_cast<std::uint32_t>(digit)};
}
/// Those from `low` up to, and without, `end`.
Signal bits_of(std::uint32_t wire, std::size_t low, std::size_t end);
/// Removes the first word from a line, with the spaces after it.
std::string_view take_word(std::string_view& line);
/// Without its indentation. False at the end of the file.
bool read_line(std::istream& from, std::string& line);
/// The lines of a cell or a process after its first, with its `end`.
std::vector<std::string> read_body(std::istream& from);

/// The wires of a module that is being copied, and cells to add to it.
class Module {
public:
    explicit Module(std::ostream& to) : to_(to) {}

    /// Takes the line that declares it.
    void note_wire(std::string_view line);
    /// Removes a signal from the start of a line.
    Signal take_signal(std::string_view& line) const;
    /// The reverse.
    [[nodiscard]] std::string text(const Signal& signal) const;
    /// Its name is the prefix and a number.
    Signal add_wire(std::string_view prefix, std::size_t width);

    /// The attribute that gives the next cells their place.
    void set_source(std::string_view line) { source_ = line; }
    Bit equal(const Signal& left, const Signal& right);
    /// Whether the signal matches one of the labels of a `case`.
    Bit matches(const Signal& signal, const std::vector<Signal>& labels);
    Bit any(const Signal& bits);
    Signal choose(const Signal& select, const Signal& if_true, const Signal& if_false);
    void connect(const Signal& target, const Signal& value);

private:
    struct Wire {
        std::string name;
        std::size_t width = 0;
    };

    /// Returns its output. `lines` has its parameters and inputs.
    Signal add_cell(std::string_view type, std::size_t width, const std::string& lines);
    [[nodiscard]] std::string operand(char pin, const Signal& signal) const;

    std::ostream& to_;
    std::vector<Wire> wires_ = std::vector<Wire>(1);
    std::unordered_map<std::string, std::uint32_t> numbers_;
    std::string source_;
};

}  // namespace hilt::rtlil
