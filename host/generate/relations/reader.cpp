// The blocks of an mrDSL file.

#include <algorithm>

#include <fmt/format.h>

#include "host/generate/relations/parser.hpp"

namespace hilt::relations {
namespace {

constexpr std::size_t most_entries = 4096;
constexpr const char* feature_form = "write a feature as NAME : TYPE, or as context CLASS def: NAME: TYPE = OCL";
constexpr const char* relation_form = "write a relation as NAME = [ PRECONDITION implies EXPECTATION ]";

class Reader {
public:
    Reader(std::string_view text, const std::string& file) : tokens_(text, file) {}

    Program read() && {
        while (tokens_.peek().kind != Token::Kind::end) {
            if (tokens_.at("Features") || tokens_.at("Features", 1) ||
                (tokens_.at_name(1) && tokens_.at("Features", 2))) {
                features();
            } else if (tokens_.accept("metamodel")) {
                metamodel();
            } else if (tokens_.accept("models")) {
                path();
            } else if (tokens_.accept("Processor")) {
                block([&] { feature(); });
            } else if (tokens_.accept("MetamorphicRelations")) {
                block([&] { relation(); });
            } else {
                throw tokens_.unexpected("a block",
                                         "a file has 'input Features', 'output Features' and "
                                         "'MetamorphicRelations', each with its content in braces");
            }
        }
        if (program_.relations.empty()) {
            throw input_error("no-relations"_name, tokens_.peek().place, "the file has no relation",
                              "add MetamorphicRelations { NAME = [ PRECONDITION implies EXPECTATION ] }");
        }
        return std::move(program_);
    }

private:
    template <typename Entry>
    void block(const Entry& entry) {
        const std::size_t line = tokens_.peek().place.line;
        tokens_.expect("{", "a block's content goes in braces");
        while (!tokens_.accept("}")) {
            if (tokens_.peek().kind == Token::Kind::end || tokens_.at("MetamorphicRelations") ||
                tokens_.at("Features", 1))
                throw tokens_.unexpected("'}'", fmt::format("close the block that starts on line {}", line));
            if (!tokens_.accept(";") && !tokens_.accept(",")) entry();
            if (program_.features.size() + program_.relations.size() > most_entries) {
                throw input_error("too-many"_name, tokens_.peek().place,
                                  fmt::format("the file has more than {} features and relations", most_entries),
                                  "split it into several");
            }
        }
    }

    // The design is the model, so the files that a header names are not opened.
    void path() {
        if (tokens_.peek().kind != Token::Kind::string) throw tokens_.unexpected("a path", "put it in double quotes");
        tokens_.take();
    }

    void metamodel() {
        if (tokens_.at_name()) tokens_.take();
        path();
        for (bool more = tokens_.accept("with"); more; more = tokens_.accept(","))
            program_.declared.push_back(parse_name(tokens_, "a variable", "list them as: with m1, m2").name);
    }

    void features() {
        std::string metamodel;
        std::optional<bool> is_output;
        while (!tokens_.accept("Features")) {
            if (tokens_.at("Features", 1) && (tokens_.at("input") || tokens_.at("output"))) {
                is_output = tokens_.take().text == "output";
            } else if (metamodel.empty() && tokens_.at_name()) {
                metamodel = tokens_.take().text;
            } else {
                throw tokens_.unexpected("'input' or 'output'", "start the block as: NAME input Features {");
            }
        }
        block([&] {
            Feature read = feature();
            read.metamodel = metamodel;
            read.is_output = is_output;
            for (const Feature& other : program_.features) {
                if (other.name.name != read.name.name) continue;
                throw input_error("duplicate"_name, read.name.place,
                                  fmt::format("there are two features named '{}'", read.name.name),
                                  fmt::format("rename this one, or the one on line {}", other.name.place.line));
            }
            program_.features.push_back(std::move(read));
        });
    }

    Feature feature() {
        Feature read;
        if (!tokens_.at(":", 1) && tokens_.accept("context")) {
            read.context = parse_name(tokens_, "a class", feature_form);
            tokens_.expect("def", feature_form);
            tokens_.expect(":", feature_form);
        }
        read.name = parse_name(tokens_, "a feature's name", feature_form);
        tokens_.expect(":", feature_form);
        read.type = parse_name(tokens_, "a type", feature_form);
        if (tokens_.at(":=")) {
            throw input_error("unsupported"_name, tokens_.peek().place,
                              "hilt cannot run a feature that is defined in Java", "define it in OCL, after '='");
        }
        if (tokens_.accept("=")) read.definition = parse_expression(tokens_);
        return read;
    }

    void relation() {
        Relation read{fmt::format("#{}", program_.relations.size() + 1), tokens_.peek().place};
        if (tokens_.at_name()) {
            read.name = tokens_.take().text;
            tokens_.expect("=", relation_form);
        }
        const auto other = std::ranges::find(program_.relations, read.name, &Relation::name);
        if (other != program_.relations.end()) {
            throw input_error("duplicate"_name, read.place,
                              fmt::format("there are two relations named '{}'", read.name),
                              fmt::format("rename this one, or the one on line {}", other->place.line));
        }
        tokens_.expect("[", relation_form);
        Expression whole = parse_expression(tokens_);
        tokens_.expect("]", relation_form);
        if (whole.op != Op::implication) {
            throw input_error("no-implies"_name, read.place,
                              fmt::format("the relation '{}' has no 'implies' between two sides", read.name),
                              relation_form);
        }
        read.precondition = std::move(whole.operands[0]);
        read.expectation = std::move(whole.operands[1]);
        program_.relations.push_back(std::move(read));
    }

    Tokens tokens_;
    Program program_;
};

}  // namespace

Program read_program(std::string_view text, const std::string& file) {
    return Reader(text, file).read();
}

}  // namespace hilt::relations
