// Whatever a description puts into a constraint file or a script is checked here to be a plain word.

#include "hil/bitstream/description.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include "hil/bitstream/link_kind.hpp"
#include "hil/bitstream/pll.hpp"
#include "hil/core/error.hpp"
#include "hil/core/files.hpp"

namespace hilt {
namespace {

using Words = std::vector<std::string_view>;

/// A key with the value that hints show for it.
struct Key {
    std::string_view name;
    std::string_view example;
};

Place place_of(const std::string& file, const toml::source_region& source) {
    return {file, source.begin.line, source.begin.column};
}

bool equal_but_for_case(std::string_view one, std::string_view other) {
    const auto lower = [](unsigned char c) { return std::tolower(c); };
    return std::ranges::equal(one, other, {}, lower, lower);
}

/// A pin's number may go without quotes.
std::optional<std::string> plain_word(const toml::node& node) {
    const auto number = node.value_exact<std::int64_t>();
    std::string value = number ? std::to_string(*number) : node.value_or(std::string());
    const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == ':'; };
    if (value.empty() || value[0] == '-' || !std::ranges::all_of(value, plain)) return std::nullopt;
    return value;
}

/// One table of the file, which may hold only the given keys.
class Section {
public:
    Section(const toml::table& table, std::string file, std::string title, std::vector<Key> keys)
        : table_(&table), file_(std::move(file)), title_(std::move(title)), keys_(std::move(keys)) {
        Words names;
        for (const Key& key : keys_) names.push_back(key.name);
        for (const auto& [key, node] : table) {
            if (std::ranges::find(names, key.str()) != names.end()) continue;
            throw input_error("unknown-key"_name, place_of(file_, key.source()),
                              fmt::format("{} has no key {:?}", title_, key.str()),
                              fmt::format("its keys are {}", fmt::join(names, ", ")));
        }
    }

    /// `whose` is for a section whose keys depend on the link.
    [[nodiscard]] Section section(std::string_view name, std::vector<Key> keys, std::string_view whose = {}) const {
        const std::string title = fmt::format("[{}]", name);
        if (const toml::table* table = (*table_)[name].as_table()) {
            return {*table, file_, title + std::string(whose), std::move(keys)};
        }
        throw input_error("missing-key"_name, place(name), fmt::format("the section {} is missing", title),
                          fmt::format("add a line {}, and below it {} = {}", title, keys[0].name, keys[0].example));
    }

    [[nodiscard]] bool has(std::string_view key) const { return table_->contains(key); }

    [[nodiscard]] Place place(std::string_view key) const {
        const toml::node* node = table_->get(key);
        return place_of(file_, node != nullptr ? node->source() : table_->source());
    }

    [[nodiscard]] std::string text(std::string_view key) const {
        const std::string value = node(key).value_or(std::string());
        if (value.empty() || std::ranges::any_of(value, [](unsigned char c) { return c < ' '; })) {
            throw wrong(key, "one line of text in quotes");
        }
        return value;
    }

    [[nodiscard]] std::string word(std::string_view key) const {
        if (const auto value = plain_word(node(key))) return *value;
        throw wrong(key, "one word of letters and digits");
    }

    /// Exactly `count` words, or any number for 0, each with its place.
    [[nodiscard]] std::vector<std::pair<std::string, Place>> words(std::string_view key, std::size_t count) const {
        const toml::array* array = node(key).as_array();
        if (array == nullptr || (count > 0 && array->size() != count))
            throw wrong(key, count > 0 ? fmt::format("a list of {} pins", count) : "a list of pins");
        std::vector<std::pair<std::string, Place>> values;
        for (const toml::node& item : *array) {
            const Place where = place_of(file_, item.source());
            const auto value = plain_word(item);
            if (!value) {
                throw input_error("bad-pins"_name, where,
                                  fmt::format("each pin of '{}' must be one word of letters and digits", key),
                                  "write it like " + example(key));
            }
            values.emplace_back(*value, where);
        }
        return values;
    }

    /// The value's place in `choices`, whatever its case.
    [[nodiscard]] std::size_t choice(std::string_view key, const Words& choices) const {
        const std::string value = node(key).value_or(std::string());
        for (std::size_t i = 0; i < choices.size(); ++i) {
            if (equal_but_for_case(value, choices[i])) return i;
        }
        throw wrong(key, fmt::format("one of {}", fmt::join(choices, ", ")));
    }

    template <typename T>
    [[nodiscard]] T number(std::string_view key, T least, T most) const {
        const auto value = node(key).is_number() ? node(key).value<T>() : std::nullopt;
        if (value && *value >= least && *value <= most) return *value;
        throw wrong(key, fmt::format("a {} from {} to {}", std::integral<T> ? "whole number" : "number", least, most));
    }

    /// False if the key is left out.
    [[nodiscard]] bool flag(std::string_view key) const {
        if (!has(key)) return false;
        if (const auto value = node(key).value_exact<bool>()) return *value;
        throw wrong(key, "true or false");
    }

    [[nodiscard]] std::vector<std::string> list(std::string_view key) const {
        const toml::array* array = node(key).as_array();
        if (array == nullptr || !array->is_homogeneous<std::string>()) throw wrong(key, "a list of strings");
        std::vector<std::string> values;
        for (const toml::node& item : *array) values.push_back(item.value_or(std::string()));
        return values;
    }

private:
    [[nodiscard]] std::string example(std::string_view key) const {
        return fmt::format("{} = {}", key, std::ranges::find(keys_, key, &Key::name)->example);
    }

    [[nodiscard]] const toml::node& node(std::string_view key) const {
        if (const toml::node* found = table_->get(key)) return *found;
        throw input_error("missing-key"_name, place(key), fmt::format("{} lacks the key '{}'", title_, key),
                          "add a line like " + example(key));
    }

    [[nodiscard]] Error wrong(std::string_view key, std::string_view wanted) const {
        return input_error("bad-value"_name, place(key), fmt::format("'{}' must be {}", key, wanted),
                           "write it like " + example(key));
    }

    const toml::table* table_;
    std::string file_;
    std::string title_;
    std::vector<Key> keys_;
};

Fpga read_fpga(const Section& root) {
    const Section section = root.section(
        "fpga", {{"family", R"("ice40")"}, {"device", R"("up5k")"}, {"package", R"("sg48")"}, {"block_rams", "30"}});
    Fpga fpga;
    fpga.family = static_cast<Family>(section.choice("family", {"ice40", "ecp5", "xilinx7"}));
    const Words ice40{"lp1k", "lp4k", "lp8k", "hx1k", "hx4k", "hx8k", "up3k", "up5k", "u1k", "u2k", "u4k"};
    fpga.device = fpga.family == Family::ice40 ? ice40[section.choice("device", ice40)] : section.word("device");
    fpga.package = section.word("package");
    fpga.block_rams = section.number<std::size_t>("block_rams", 4, 4096);
    return fpga;
}

void read_clock(const Section& root, Board& board) {
    const Section section = root.section("clock", {{"oscillator_mhz", "12"}, {"link_mhz", "48"}});
    board.clock_hz = section.number("oscillator_mhz", 10.0, 400.0) * 1e6;
    board.link_hz = section.number("link_mhz", 16.0, 275.0) * 1e6;
    if (find_pll_settings(board.fpga.family, board.clock_hz, board.link_hz)) return;
    std::vector<double> near;
    for (int quarters = 64; quarters <= 1100; ++quarters) {
        if (find_pll_settings(board.fpga.family, board.clock_hz, quarters * 0.25e6)) near.push_back(quarters * 0.25);
    }
    std::ranges::sort(near, {}, [&](double mhz) { return std::abs(mhz * 1e6 - board.link_hz); });
    near.resize(std::min<std::size_t>(near.size(), 3));
    throw input_error(
        "bad-frequency"_name, section.place("link_mhz"),
        fmt::format("the PLL cannot make {:g} MHz from {:g} MHz", board.link_hz / 1e6, board.clock_hz / 1e6),
        near.empty() ? "choose a whole multiple of oscillator_mhz"
                     : fmt::format("it can make {:g} MHz", fmt::join(near, " or ")));
}

std::string with_link(LinkKind kind) {
    return kind == LinkKind::uart ? "" : fmt::format(R"( with link = "{}")", to_text(kind));
}

/// One key of [pins], which is the port KEY_SUFFIX of the top level.
struct Signal {
    Key key;
    std::string_view suffix;
    std::size_t width = 1;
};

std::vector<Signal> signals_of(LinkKind kind) {
    const Signal clock{{"clock", R"("J3")"}, "i"};
    const Signal data{{"data", R"(["H7", "J7", "J9", "K10", "L10", "K9", "L8", "K7"])"}, "io", 8};
    const auto in = [](std::string_view name) { return Signal{{name, R"("B10")"}, "i"}; };
    const auto out = [](std::string_view name) { return Signal{{name, R"("B12")"}, "o"}; };
    if (kind == LinkKind::uart) return {clock, in("rx"), out("tx")};
    if (kind == LinkKind::ft245) {
        return {clock, in("clkout"), data, in("rxf"), in("txe"), out("oe"), out("rd"), out("wr"), out("siwu")};
    }
    const Signal address{{"fifoadr", R"(["K3", "L2"])"}, "o", 2};
    return {clock,       data,        address,     in("flaga"), in("flagc"),
            in("flagd"), out("sloe"), out("slrd"), out("slwr"), out("pktend")};
}

/// A key of [pins] that lists pins to be kept in one state.
struct HeldPins {
    Key key;
    std::vector<std::string> Pins::* pins;
};

constexpr std::array<HeldPins, 3> held_pins{{{{"low", R"(["C7", "C8"])"}, &Pins::low},
                                             {{"high", R"(["L2"])"}, &Pins::high},
                                             {{"floating", R"(["A6"])"}, &Pins::floating}}};

Pins read_pins(const Section& root, LinkKind kind) {
    const std::vector<Signal> signals = signals_of(kind);
    std::vector<Key> keys;
    keys.reserve(signals.size() + 1);
    for (const Signal& signal : signals) keys.push_back(signal.key);
    // The FX2's clock also runs the bus, so the PLL cannot have its pad.
    if (kind != LinkKind::fx2) keys.push_back({"clock_is_pll_pad", "true"});
    for (const HeldPins& held : held_pins) keys.push_back(held.key);
    const Section section = root.section("pins", keys, with_link(kind));

    std::map<std::string, std::string> ports;
    std::map<std::string, std::string_view> users;
    const auto use = [&](const std::string& pin, const Place& place, std::string_view key) {
        const auto [user, is_new] = users.emplace(pin, key);
        if (is_new) return;
        throw input_error("pin-used-twice"_name, place, fmt::format("pin {} is used twice", pin),
                          fmt::format("it is in '{}' already; give each signal a pin of its own", user->second));
    };
    for (const auto& [key, suffix, width] : signals) {
        const auto listed = width > 1 ? section.words(key.name, width)
                                      : std::vector{std::pair(section.word(key.name), section.place(key.name))};
        for (std::size_t bit = 0; bit < width; ++bit) {
            const auto& [pin, place] = listed[bit];
            use(pin, place, key.name);
            ports[fmt::format("{}_{}{}", key.name, suffix, width > 1 ? fmt::format("[{}]", bit) : "")] = pin;
        }
    }
    const auto take = [&](const std::string& port) { return ports.contains(port) ? ports.extract(port).mapped() : ""; };
    Pins pins{take("clock_i"), take("rx_i"), take("tx_o"), section.flag("clock_is_pll_pad"), std::move(ports)};
    for (const HeldPins& held : held_pins) {
        if (!section.has(held.key.name)) continue;
        for (const auto& [pin, place] : section.words(held.key.name, 0)) {
            use(pin, place, held.key.name);
            (pins.*held.pins).push_back(pin);
        }
    }
    return pins;
}

/// The link decides which keys the sections have, so it is read before them.
LinkKind read_link_kind(const toml::table& table, const std::string& file) {
    const toml::node* link = table["usb"]["link"].node();
    if (link == nullptr) return LinkKind::uart;
    for (const LinkKind kind : link_kinds) {
        if (equal_but_for_case(link->value_or(std::string()), to_text(kind))) return kind;
    }
    throw input_error("bad-value"_name, place_of(file, link->source()), "'link' must be one of uart, ft245, fx2",
                      R"(write it like link = "ft245")");
}

/// Whether the FPGA and its clock can serve a FIFO's bus.
void check_fifo(const toml::table& table, const std::string& file, const Board& board) {
    if (board.is_ice40() && board.fpga.device.starts_with('u')) {
        throw input_error("unfit-link"_name, place_of(file, table["fpga"]["device"].node()->source()),
                          fmt::format("an iCE40 {} is too slow for an {} link: its pins may change 10 ns after the "
                                      "clock, which misses the setup time of the strobes",
                                      board.fpga.device, to_text(board.usb.kind)),
                          R"(use an HX or LP device, or link = "uart")");
    }
    if (board.usb.kind != LinkKind::fx2) return;
    if (!board.is_ice40()) {
        throw input_error("unfit-link"_name, place_of(file, table["fpga"]["family"].node()->source()),
                          "an fx2 link needs an iCE40, which is all that hilt's FX2 firmware can configure",
                          R"(use link = "ft245" or link = "uart" with this FPGA)");
    }
    if (board.clock_hz != bus_hz(LinkKind::fx2)) {
        throw input_error("unfit-link"_name, place_of(file, table["clock"]["oscillator_mhz"].node()->source()),
                          "the clock of an fx2 link is the FX2's IFCLK, which runs at 48 MHz",
                          "write oscillator_mhz = 48, and give IFCLK's pin as the clock in [pins]");
    }
}

UsbLink read_usb(const Section& root, LinkKind kind, double link_hz) {
    std::vector<Key> keys{{"vendor", "0x0403"}, {"product", "0x6010"}, {"link", R"("uart")"}};
    // Only channel A of an FT2232H can be a synchronous FIFO.
    if (kind == LinkKind::uart) keys.insert(keys.end(), {{"channel", R"("B")"}, {"baud", "12_000_000"}});
    // An FX2 takes its strings from whichever firmware it runs.
    if (kind != LinkKind::fx2) keys.push_back({"names", R"(["iCEBreaker*"])"});
    const Section section = root.section("usb", keys, with_link(kind));
    UsbLink usb{.vendor = section.number<std::uint16_t>("vendor", 1, 0xffff),
                .product = section.number<std::uint16_t>("product", 1, 0xffff),
                .kind = kind};
    if (section.has("names")) usb.names = section.list("names");
    if (kind != LinkKind::uart) return usb;
    usb.channel = static_cast<int>(section.choice("channel", {"A", "B"}));
    usb.baud = section.number<std::uint32_t>("baud", 9600, 12'000'000);
    // The FTDI chip's own divider needs the rest of what a UART tolerates.
    constexpr double tolerance = 0.01;
    const double clocks = link_hz / usb.baud;
    if (std::round(clocks) < 4 || std::abs(std::round(clocks) / clocks - 1) > tolerance) {
        throw input_error(
            "bad-baud-rate"_name, section.place("baud"),
            fmt::format("a bit at {} baud lasts {:.2f} clocks of {:g} MHz", usb.baud, clocks, link_hz / 1e6),
            "change baud or link_mhz to make that a whole number, within 1%, and at least 4");
    }
    return usb;
}

void read_loader(const Section& root, Board& board) {
    if (board.usb.kind == LinkKind::fx2) {
        board.programs_sram = true;
        if (!root.has("loader")) return;
        throw input_error("unfit-link"_name, root.place("loader"), R"(a board with link = "fx2" has no [loader])",
                          "remove the section: hilt's own firmware configures the FPGA");
    }
    const Section section = root.section(
        "loader", {{"memory", R"("flash")"}, {"arguments", R"(["--board", "ice40_generic"])"}, {"separate", "true"}});
    board.programs_sram = section.choice("memory", {"flash", "sram"}) == 1;
    board.loader_arguments = section.list("arguments");
    board.loader_is_separate = section.flag("separate");
}

bool is_wired_alike(const Board& one, const Board& other) {
    const auto wiring = [](const Board& board) {
        return std::tie(board.usb.vendor, board.usb.product, board.fpga.family, board.pins.clock, board.pins.rx,
                        board.pins.tx, board.pins.fifo);
    };
    return wiring(one) == wiring(other) && equal_but_for_case(one.fpga.package, other.fpga.package);
}

/// A file that describes a known board's hardware gets what keeps that safe, unless it has its own word on it.
void inherit_safeguards(const toml::table& table, const Board& known, Board& board) {
    if (board.usb.names.empty()) board.usb.names = known.usb.names;
    if (std::ranges::any_of(held_pins, [&](const HeldPins& held) { return !!table["pins"][held.key.name]; })) return;
    for (const HeldPins& held : held_pins) board.pins.*held.pins = known.pins.*held.pins;
}

toml::table parse_toml(const std::string& text, const std::string& file) {
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw input_error("bad-toml"_name, place_of(file, error.source()), std::string(error.description()),
                          R"(a board's file is TOML: write each key once, as package = "sg48", with straight quotes )"
                          "and plain spaces");
    }
}

}  // namespace

Board parse_board(const std::string& text, const std::string& file, std::span<const Board> known) {
    const toml::table table = parse_toml(text, file);
    const Section root(table, file, "a board's file",
                       {{"title", R"("My board")"}, {"fpga"}, {"clock"}, {"pins"}, {"usb"}, {"loader"}});
    Board board{.name = fs::path(file).stem().string(), .title = root.text("title"), .fpga = read_fpga(root)};
    read_clock(root, board);
    board.usb = read_usb(root, read_link_kind(table, file), board.link_hz);
    if (board.usb.kind != LinkKind::uart) check_fifo(table, file, board);
    board.pins = read_pins(root, board.usb.kind);
    read_loader(root, board);
    for (const Board& other : known) {
        if (is_wired_alike(board, other)) inherit_safeguards(table, other, board);
    }
    return board;
}

}  // namespace hilt
