#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "host/frontend/automata/readers.hpp"
#include "host/frontend/automata/symbols.hpp"
#include "host/model/text/names.hpp"

namespace hilt::automata {
namespace {

class JflapReader {
public:
    JflapReader(const std::string& text, const std::string& file) : text_(text), draft_{file} {
        for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
            line_ends_.push_back(static_cast<std::ptrdiff_t>(at));
        }
    }

    Draft read(Labels labels) {
        pugi::xml_document document;
        const pugi::xml_parse_result result = document.load_buffer(
            text_.data(), text_.size(), pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8);
        if (!result) {
            throw input_error("bad-xml"_name, place(result.offset),
                              "this is not well-formed XML: " + lower_case(result.description()),
                              "save it again from JFLAP");
        }
        const pugi::xml_node structure = document.child("structure");
        draft_.kind = kind_of(structure.child("type"));
        // Before JFLAP 6 there was no <automaton>.
        const pugi::xml_node body = structure.child("automaton").empty() ? structure : structure.child("automaton");
        for (const pugi::xml_node state : body.children("state")) add_state(state);
        for (const pugi::xml_node transition : body.children("transition")) add_transition(transition, labels);
        return draft_;
    }

private:
    [[nodiscard]] Place place(std::ptrdiff_t offset) const {
        const std::size_t lines = std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin();
        return {draft_.file, lines + 1};
    }
    [[nodiscard]] Place place(pugi::xml_node node) const { return place(node.offset_debug()); }

    /// An element's text. A space is a symbol, but the lines that an editor indents it on are not.
    static std::string text_of(pugi::xml_node node) {
        const std::string_view text = node.text().get();
        return std::string(text.find('\n') == std::string_view::npos ? text : trimmed(text));
    }

    static std::optional<std::string> output_of(pugi::xml_node node) {
        if (node.empty()) return std::nullopt;
        return text_of(node).empty() ? "λ" : text_of(node);
    }

    [[nodiscard]] Automaton::Kind kind_of(pugi::xml_node node) const {
        const std::string type = lower_case(trimmed(node.text().get()));
        if (type == "fa") return Automaton::Kind::acceptor;
        if (type == "mealy") return Automaton::Kind::mealy;
        if (type == "moore") return Automaton::Kind::moore;
        const std::string what = type.empty()                 ? "no JFLAP <structure> with a <type>"
                                 : type == "pda"              ? "a pushdown automaton"
                                 : type.starts_with("turing") ? "a Turing machine"
                                 : type == "re"               ? "a regular expression"
                                                              : "a structure of the type " + excerpt(type);
        throw input_error("not-an-automaton"_name, place(node), "this file holds " + what,
                          "hilt reads finite automata and Mealy and Moore machines; in JFLAP, convert it to one");
    }

    void add_state(pugi::xml_node node) {
        const std::string id(trimmed(node.attribute("id").value()));
        if (id.empty() || !numbers_.try_emplace(id, draft_.states.size()).second) {
            throw input_error("bad-id"_name, place(node),
                              id.empty() ? "this state has no id" : "two states have the id " + excerpt(id),
                              "give each state an id of its own");
        }
        const std::string name = node.attribute("name").value();
        draft_.states.push_back(
            {name.empty() ? "q" + id : name, id, !node.child("initial").empty(), !node.child("final").empty(),
             draft_.kind == Automaton::Kind::moore ? output_of(node.child("output")) : std::nullopt});
        check_size(place(node), draft_.states.size(), 0, 0);
    }

    [[nodiscard]] std::size_t state_of(pugi::xml_node transition, const char* end) const {
        const std::string id(trimmed(transition.child(end).text().get()));
        if (const auto found = numbers_.find(id); found != numbers_.end()) return found->second;
        throw input_error("unknown-state"_name, place(transition),
                          fmt::format("this transition's <{}> is {}, the id of no state", end, excerpt(id)),
                          "a transition names states by their id, not by their name");
    }

    void add_transition(pugi::xml_node node, Labels labels) {
        const pugi::xml_node read = node.child("read");
        if (read.empty()) {
            throw input_error("bad-label"_name, place(node), "this transition has no <read>",
                              "write an empty move as <read/>");
        }
        const Draft::Move move{state_of(node, "from"),
                               {},
                               state_of(node, "to"),
                               draft_.kind == Automaton::Kind::mealy ? output_of(node.child("transout")) : std::nullopt,
                               place(read).line};
        const std::string label = text_of(read);
        const bool is_range =
            label.size() == 5 && label[0] == '[' && label[2] == '-' && label[4] == ']' && label[1] <= label[3];
        if (is_range && labels != Labels::name) {
            for (char32_t code = code_point(label.substr(1, 1)); code <= code_point(label.substr(3, 1)); ++code) {
                draft_.add_moves(move, character_for(code), Labels::name);
            }
            return;
        }
        if (labels == Labels::ask && characters_of(label).size() > 1) throw draft_.ambiguous(label, move.line);
        draft_.add_moves(move, label, labels == Labels::ask ? Labels::name : labels);
    }

    const std::string& text_;
    Draft draft_;
    std::vector<std::ptrdiff_t> line_ends_;
    std::map<std::string, std::size_t> numbers_;
};

}  // namespace

Draft read_jflap(const std::string& text, const std::string& file, const ReadOptions& options) {
    return JflapReader(text, file).read(options.labels);
}

}  // namespace hilt::automata
