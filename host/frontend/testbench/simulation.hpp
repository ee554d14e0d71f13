#pragma once

// The design and its testbench, as slang parses the text that the simulator gets.

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <slang/ast/Expression.h>
#include <slang/ast/Statement.h>

#include "host/frontend/testbench/bench.hpp"
#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace hilt::bench {

class Simulation {
public:
    /// Throws an input error for bad syntax, or if the testbench has its own version of one of the design's modules.
    explicit Simulation(Text text);

    /// The result needs `top` for as long as it lives.
    [[nodiscard]] std::unique_ptr<ast::Compilation> compile(const std::string& top,
                                                            const std::vector<std::string>& parameters = {}) const;
    /// Without the later declarations of a name, which the simulator would pass over.
    [[nodiscard]] const Text& text() const { return text_; }
    [[nodiscard]] const syntax::SyntaxNode& root() const { return tree_->root(); }
    /// The modules and programs in a part of the text that nothing there instantiates.
    [[nodiscard]] std::vector<std::string> tops(std::size_t start, std::size_t end) const;
    [[nodiscard]] Place place(slang::SourceLocation location) const;
    [[nodiscard]] Error error(DiagnosticName name, slang::SourceLocation location, std::string message,
                              std::string hint) const;
    [[nodiscard]] Error error(const slang::Diagnostic& diagnostic) const;

private:
    void parse();
    bool drop_repeats();

    Text text_;
    std::unique_ptr<slang::SourceManager> sources_;
    std::shared_ptr<syntax::SyntaxTree> tree_;
};

/// Whether time can pass in the statement, or it can skip what follows it. Any call of a task can.
bool may_wait(const ast::Statement& statement);

}  // namespace hilt::bench
