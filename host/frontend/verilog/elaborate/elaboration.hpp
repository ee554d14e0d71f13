#pragma once

// The user's sources, parsed and elaborated by slang. Only the files of this folder that work on slang's trees
// include this.

#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include <slang/ast/Compilation.h>
#include <slang/numeric/ConstantValue.h>
#include <slang/syntax/SyntaxTree.h>
#include <slang/text/SourceManager.h>

#include "hil/core/error.hpp"
#include "host/model/design/options.hpp"

namespace hilt {

namespace ast = slang::ast;
namespace syntax = slang::syntax;

/// What only a simulator can run, and all that depends on it.
struct DebugCode {
    std::set<const syntax::SyntaxNode*> nodes;
    std::set<slang::SourceLocation> signals;  ///< Where each that it writes is declared.
};

class Elaboration {
public:
    /// Throws an input error if the sources have one, or if the top module is not clear.
    explicit Elaboration(const DesignOptions& options);
    /// The sources of `hardware` as a simulator reads them: without `SYNTHESIS`, and with what `translate_off` hides.
    /// They are only parsed, as far as that goes, so there are members() with their places and texts, and no more.
    Elaboration(const DesignOptions& options, const Elaboration& hardware);

    [[nodiscard]] const ast::InstanceSymbol& top() const { return *top_; }
    [[nodiscard]] const slang::SourceManager& sources() const { return *sources_; }
    /// The instances that the top module's interface ports are connected to, each array from left to right.
    [[nodiscard]] const std::vector<const ast::InstanceSymbol*>& interfaces() const { return interfaces_; }
    /// The modules that were emptied or made up, and whether each had a source.
    [[nodiscard]] const std::map<std::string, bool, std::less<>>& black_boxes() const { return black_boxes_; }
    [[nodiscard]] const DebugCode& debug_code() const { return debug_code_; }
    /// Whether the node is, or is in, debug code.
    [[nodiscard]] bool is_debug(const syntax::SyntaxNode& node) const;
    /// All that the files declare.
    [[nodiscard]] std::vector<const syntax::SyntaxNode*> members() const;
    /// What the files declare, in order, without the modules that the top one has no use for.
    [[nodiscard]] const std::vector<const syntax::SyntaxNode*>& declarations() const { return declarations_; }
    /// As in DesignOptions.
    [[nodiscard]] const fs::path& folder() const { return folder_; }
    /// Every file that was read, includes too.
    [[nodiscard]] std::vector<std::string> files() const;
    /// Those that only -v brought in, with their includes.
    [[nodiscard]] std::set<std::string> library_files() const;
    /// As in DesignOptions.
    [[nodiscard]] bool has_first_rules() const { return has_first_rules_; }

    /// Where the user wrote it. For text that comes out of a macro's body, that is where the macro is used.
    [[nodiscard]] Place place(slang::SourceLocation location) const;
    [[nodiscard]] Place place(const syntax::SyntaxNode& node) const { return place(node.getFirstToken().location()); }
    /// The whole line at place().
    [[nodiscard]] std::string line_at(slang::SourceLocation location) const;
    /// As written, on one line and without comments. A macro keeps its name if all of its text is inside `node`.
    [[nodiscard]] std::string text(const syntax::SyntaxNode& node) const;
    /// An input error that shows the source line.
    [[nodiscard]] Error error(DiagnosticName name, slang::SourceLocation location, std::string message,
                              std::string hint) const;

    /// The symbol's path as reports give it, from the top module's name.
    [[nodiscard]] std::string path(const ast::Symbol& symbol) const;
    /// The same without that name, and without escapes.
    [[nodiscard]] std::string name_below_top(const ast::Symbol& symbol) const;
    /// The same as Verilog in the wrapper.
    [[nodiscard]] std::string code(const ast::Symbol& symbol) const;

    /// Whether this is in the text that was added to the top module, for the predicates and the monitor's instance.
    [[nodiscard]] bool is_added(slang::SourceLocation location) const;

    /// What constant_value() has found for calls. A function may take long, and many passes ask.
    [[nodiscard]] std::unordered_map<const ast::Expression*, slang::ConstantValue>& call_values() const {
        return call_values_;
    }

private:
    /// The user's text, which begins on the second line of its buffer.
    struct Addition {
        Place origin;
        std::string text;
        [[nodiscard]] Place place(std::size_t line, std::size_t column) const;
    };

    void add_predicates(const DesignOptions& options);
    syntax::MemberSyntax& add_monitor(const fs::path& file);
    syntax::MemberSyntax& parse_addition(const std::string& opening, const std::string& text,
                                         const std::string& closing, const Place& origin);
    std::shared_ptr<syntax::SyntaxTree> parse_added(const std::string& source, const std::string& text,
                                                    const Place& origin);
    void make_black_boxes(const DesignOptions& options);
    void add_shell(const DesignOptions& options);
    void compile(const std::string& top, const std::vector<std::string>& parameters);
    void parse(const DesignOptions& options, bool verilog_keywords);
    [[nodiscard]] std::string infer_top(const DesignOptions& options) const;
    void measure_macros();
    void select_declarations(const std::string& top);
    [[nodiscard]] bool is_error(const slang::Diagnostic& diagnostic) const;
    void throw_errors(const slang::Diagnostics& diagnostics) const;
    [[nodiscard]] slang::SourceLocation written_at(slang::SourceLocation location) const;
    [[nodiscard]] std::string file_name(slang::BufferID buffer) const;

    fs::path folder_;
    bool has_first_rules_ = false;
    bool is_simulated_ = false;
    bool has_verilog_keywords_ = false;
    std::unique_ptr<slang::SourceManager> sources_;
    std::map<fs::path, std::string> given_names_;  ///< From a file's full path to the name that the user gave.
    std::set<slang::BufferID> library_buffers_;
    std::vector<std::shared_ptr<syntax::SyntaxTree>> trees_;
    std::vector<std::shared_ptr<syntax::SyntaxTree>> added_trees_;
    std::map<slang::BufferID, Addition> additions_;
    std::shared_ptr<syntax::SyntaxTree> shell_;
    std::map<std::string, bool, std::less<>> black_boxes_;
    std::string top_name_;
    std::string compiled_top_;  ///< The compilation's options refer to it.
    std::unique_ptr<ast::Compilation> compilation_;
    const ast::InstanceSymbol* top_ = nullptr;
    std::vector<const ast::InstanceSymbol*> interfaces_;
    DebugCode debug_code_;
    mutable std::unordered_map<const ast::Expression*, slang::ConstantValue> call_values_;
    std::vector<const syntax::SyntaxNode*> declarations_;
    std::map<slang::SourceLocation, std::size_t> macro_sizes_;  ///< The tokens that each use of a macro gives.
};

/// With these, slang takes what other tools take.
ast::CompilationOptions lenient_settings();

/// The net of the top module that holds a predicate's value.
std::string predicate_net(std::size_t index);

}  // namespace hilt
