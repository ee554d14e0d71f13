#include "host/frontend/circuit/drawing.hpp"

#include <fmt/ranges.h>

#include "host/frontend/circuit/json_file.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/numbers.hpp"

namespace hilt::circuit {
namespace {

using Value = JsonFile::Value;

constexpr std::int64_t most_gate_inputs = 1000;
constexpr std::int64_t longest_shift_register = 10'000;
constexpr std::int64_t latest_step = 1'000'000'000;

/// A number's or a boolean's spelling, or a string's content. People write numbers both ways.
std::string spelling(const Value& value) {
    if (value.is_structured()) return value.type_name();
    return std::string(trimmed(value.is_string() ? value.get<std::string>() : value.dump()));
}

std::optional<Number> whole_number(std::string_view text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    if (text.ends_with(".0")) text.remove_suffix(2);
    std::uint64_t size = 0;
    if (!read_number(text, size)) return std::nullopt;
    return negative ? -Number{size} : Number{size};
}

class Reader {
public:
    explicit Reader(const fs::path& path) : file_(path) {}

    Drawing read() {
        const Value& root = file_.root();
        const Value* format = JsonFile::find(root, "format");
        if (format == nullptr || spelling(*format) != "intrepyd-diagram") {
            throw error(format != nullptr ? *format : root, "this is not an intrepyd diagram",
                        R"(a diagram has "format": "intrepyd-diagram")");
        }
        if (const Value& version = need(root, "version"); whole_number(spelling(version)) != 3) {
            throw error(version,
                        fmt::format("the diagram has version {}, and hilt reads version 3", excerpt(spelling(version))),
                        "save it with an editor that writes version 3");
        }
        const Value& circuit = object(need(root, "circuit"));
        for (const Value& node : list(circuit, "nodes")) read_block(object(node));
        subject_.clear();
        if (drawing_.blocks.empty()) throw error(circuit, "the circuit has no blocks", R"(list them under "nodes")");
        for (const Value& edge : list(circuit, "edges")) {
            Wire wire{.from = id(need(object(edge), "from")),
                      .to = id(need(edge, "to")),
                      .port = text(need(edge, "port")),
                      .place = file_.place_of(edge)};
            if (const Value* port = JsonFile::find(edge, "fromPort")) wire.from_port = number(*port, 0, most_nets);
            drawing_.wires.push_back(std::move(wire));
        }
        if (const Value* testgen = JsonFile::find(root, "testgen")) read_testgen(object(*testgen));
        return std::move(drawing_);
    }

private:
    [[nodiscard]] Error error(const Value& at, const std::string& message, std::string hint) const {
        return input_error("bad-diagram"_name, file_.place_of(at),
                           subject_.empty() ? message : subject_ + ": " + message, std::move(hint));
    }

    [[nodiscard]] Error unexpected(const Value& value, std::string_view wanted) const {
        return error(value, fmt::format("expected {}, but found {}", wanted, excerpt(spelling(value))),
                     "correct the value");
    }

    [[nodiscard]] Error unknown(const Value& value, std::string_view what,
                                const std::vector<std::string>& known) const {
        return error(value, fmt::format("there is no {} {}", what, excerpt(text(value))),
                     did_you_mean(text(value), known, fmt::format("choose from {}", fmt::join(known, ", "))));
    }

    const Value& need(const Value& parent, const char* key) const {
        if (const Value* value = JsonFile::find(parent, key)) return *value;
        throw error(parent, fmt::format(R"("{}" is missing)", key), "add it");
    }

    [[nodiscard]] const Value& object(const Value& value) const {
        if (!value.is_object()) throw unexpected(value, "an object");
        return value;
    }

    const Value& list(const Value& parent, const char* key) const {
        const Value* value = JsonFile::find(parent, key);
        if (value != nullptr && !value->is_array()) throw unexpected(*value, "a list");
        return value != nullptr ? *value : empty_;
    }

    [[nodiscard]] std::string text(const Value& value) const {
        if (!value.is_string() || value.get_ref<const std::string&>().size() > longest_name) {
            throw unexpected(value, fmt::format("a string of at most {} bytes", longest_name));
        }
        return value.get<std::string>();
    }

    [[nodiscard]] std::int64_t number(const Value& value, std::int64_t least, std::int64_t most) const {
        const std::optional<Number> n = whole_number(spelling(value));
        if (!n || *n < least || *n > most)
            throw unexpected(value, fmt::format("a whole number from {} to {}", least, most));
        return static_cast<std::int64_t>(*n);
    }

    [[nodiscard]] BlockId id(const Value& value) const {
        const std::optional<Number> n = whole_number(spelling(value));
        if (!n || *n != static_cast<BlockId>(*n)) throw unexpected(value, "a block's id, which is a whole number");
        return static_cast<BlockId>(*n);
    }

    [[nodiscard]] Type type(const Value& value, const std::string& name) const {
        if (const std::optional<Type> known = type_named(name)) return *known;
        if (name == "real" || name == "int" || name.starts_with("float")) {
            throw error(value, fmt::format("the type {} has no Verilog form", excerpt(name)),
                        name == "int" ? "only constants may be unbounded: choose a width, as in int32"
                                      : "scale its values to an integer type, such as int32");
        }
        throw error(value, fmt::format("there is no type {}", excerpt(name)),
                    "choose from bool, int8 to int64 and uint8 to uint64");
    }

    Type type_under(const Value& parent, const char* key, Type otherwise) const {
        const Value* value = JsonFile::find(parent, key);
        return value != nullptr ? type(*value, text(*value)) : otherwise;
    }

    void read_constant(const Value& node, Block& block) const {
        const Value* op = JsonFile::find(node, "op");
        const Value& value = op != nullptr && (*op == "true" || *op == "false") ? *op : need(node, "value");
        const std::string written = lower_case(spelling(value));
        block.kind = Block::Kind::constant;
        if (written == "true" || written == "false") {
            block.type = boolean;
            block.value = written == "true" ? 1 : 0;
            return;
        }
        if (const Value* name = JsonFile::find(node, "type"); name != nullptr && *name != "int")
            block.type = type(*name, text(*name));
        if (written == "?") {
            block.kind = Block::Kind::undefined;
            block.origin.kind = "undefined";
            return;
        }
        const std::optional<Number> n = whole_number(written);
        if (!n) throw unexpected(value, "true, false, ? or a whole number of at most 64 bits");
        block.value = *n;
    }

    void read_gate(const Value& node, Block& block) const {
        constexpr std::string_view cast_prefix = "cast_to_";
        const Value& value = need(node, "op");
        const std::string name = text(value);
        std::vector<std::string> known;
        for (auto code = static_cast<int>(Op::negation); code < static_cast<int>(Op::cast); ++code) {
            known.emplace_back(to_text(static_cast<Op>(code)));
            if (known.back() == name) block.op = static_cast<Op>(code);
        }
        if (name.starts_with(cast_prefix)) {
            block.op = Op::cast;
            block.type = type(value, name.substr(cast_prefix.size()));
        }
        known.emplace_back("cast_to_TYPE");
        if (block.op == Op::wire) throw unknown(value, "operator", known);
        const Op op = block.op;
        std::size_t count = op == Op::negation || op == Op::minus || op == Op::cast ? 1 : 2;
        const bool chains = (op >= Op::conjunction && op <= Op::exclusion) || op == Op::add || op == Op::mul;
        if (const Value* inputs = JsonFile::find(node, "inputs"); chains && inputs != nullptr) {
            count = static_cast<std::size_t>(number(*inputs, 2, most_gate_inputs));
        }
        block.kind = Block::Kind::gate;
        block.origin.kind = name;
        block.ports = ports_of(op, count);
    }

    void read_component(const Value& node, Block& block) const {
        const Value& symbol = need(node, "symbol");
        std::vector<std::string> known;
        for (const Component& component : components()) {
            known.push_back(component.symbol);
            if (component.symbol == text(symbol)) block.component = &component;
        }
        if (block.component == nullptr) throw unknown(symbol, "library block", known);
        const Component& component = *block.component;
        const Value* given = JsonFile::find(node, "params");
        const Value& params = given != nullptr ? object(*given) : empty_;
        const Value* length = JsonFile::find(params, "length");
        block.kind = Block::Kind::component;
        block.origin.kind = component.symbol;
        block.type = type_under(params, component.type_key.c_str(), component.default_type);
        block.value = length != nullptr ? number(*length, 1, longest_shift_register) : 3;
        block.ports = component.direct_pins;
        block.ports.insert(block.ports.end(), component.stored_pins.begin(), component.stored_pins.end());
    }

    void read_block(const Value& node) {
        static const std::map<std::string, Sink::Role> roles{{"output", Sink::Role::output},
                                                             {"assertion", Sink::Role::assertion},
                                                             {"target", Sink::Role::target},
                                                             {"assumption", Sink::Role::assumption}};
        subject_.clear();
        Block block{.origin = {.kind = "block", .place = file_.place_of(node), .block = id(need(node, "id"))}};
        if (const Value* name = JsonFile::find(node, "name")) block.origin.name = text(*name);
        subject_ = block.origin.label();
        if (drawing_.blocks.size() >= most_nets) {
            throw error(node, fmt::format("the diagram has more than {} blocks", most_nets),
                        "test its parts one at a time");
        }
        if (const Value* parent = JsonFile::find(node, "parent")) block.parent = id(*parent);
        const Value* shown = JsonFile::find(node, "output");
        block.is_shown = shown != nullptr && spelling(*shown) == "true";

        const std::string kind = block.origin.kind = text(need(node, "kind"));
        if (kind == "input") {
            // A sub-system's input has the type of what is wired to it.
            if (!block.parent) block.type = type_under(node, "type", boolean);
        } else if (kind == "latch") {
            block.kind = Block::Kind::latch;
            block.type = type_under(node, "type", boolean);
            block.ports = {"init", "next"};
        } else if (kind == "const") {
            read_constant(node, block);
        } else if (kind == "gate") {
            read_gate(node, block);
        } else if (kind == "component") {
            read_component(node, block);
        } else if (kind == "subsystem") {
            block.kind = Block::Kind::subsystem;
        } else if (roles.contains(kind)) {
            block.kind = Block::Kind::sink;
            block.role = roles.at(kind);
            block.ports = {"in"};
        } else {
            throw unknown(need(node, "kind"), "kind of block",
                          {"input", "const", "gate", "latch", "output", "subsystem", "component", "assertion", "target",
                           "assumption"});
        }
        const auto [first, is_new] = drawing_.blocks.try_emplace(*block.origin.block, block);
        if (is_new) return;
        throw error(node,
                    fmt::format("its id {} is also that of {}, on line {}", first->first, first->second.origin.label(),
                                first->second.origin.place.line),
                    "give each block an id of its own");
    }

    void read_testgen(const Value& section) {
        Testgen& testgen = drawing_.testgen;
        if (const Value* depth = JsonFile::find(section, "depth")) testgen.depth = number(*depth, 0, latest_step);
        if (const Value* timeout = JsonFile::find(section, "timeout")) {
            double seconds = 0;
            const bool is_usable = read_number(spelling(*timeout), seconds) && seconds > 0 && seconds <= 1e9;
            if (!is_usable) throw unexpected(*timeout, "a number of seconds above 0");
            testgen.timeout = seconds;
        }
        for (const Value& entry : list(section, "decisions")) {
            WantedDecision decision{.block = id(entry.is_object() ? need(entry, "block") : entry),
                                    .place = file_.place_of(entry)};
            for (const Value& stop : list(entry, "stops")) decision.stops.push_back(id(stop));
            if (const Value* start = JsonFile::find(entry, "start"))
                decision.start = static_cast<std::uint64_t>(number(*start, 0, latest_step));
            if (testgen.depth && decision.start > *testgen.depth) {
                throw error(entry,
                            fmt::format("the decision of block {} starts at step {}, but tests end at step {}",
                                        decision.block, decision.start, *testgen.depth),
                            R"(raise "depth")");
            }
            drawing_.decisions.push_back(std::move(decision));
        }
    }

    JsonFile file_;
    Value empty_ = Value::array();
    std::string subject_;  ///< The block that is being read.
    Drawing drawing_;
};

}  // namespace

Drawing read_drawing(const fs::path& path) {
    return Reader(path).read();
}

}  // namespace hilt::circuit
