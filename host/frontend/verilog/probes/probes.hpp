#pragma once

// The table of probes, and the edits that put them into the source.
//
// The user's expressions are never changed. A probe is a statement of its own, in front of the statement that it
// watches or beside the continuous assignment, and it evaluates the conditions again. It reports a 64-bit key that
// says which decision in which instance it is. Instances share their text, so the key is computed: each instance gets
// its share through an added port, each generate loop declares one from its variable, and each probe adds a constant.

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace slang::ast {
class ProceduralBlockSymbol;
class AssignmentExpression;
}  // namespace slang::ast

namespace hilt {

struct AsynchronousBlock;

/// An instance, a generate block or a package: what a decision is counted once in.
struct Region {
    std::string instance;
    bool in_module = false;
    std::uint64_t instance_key = 0;
    std::uint64_t loop_key = 0;
    std::string loop_code = "64'd0";  ///< An expression for `loop_key`.
    std::shared_ptr<const DesignScope> scope;
};

/// Where probe statements go.
struct Anchor {
    enum class Kind : std::uint8_t { before_statement, after_declaration, beside_item, as_default_arm };

    const syntax::SyntaxNode* node = nullptr;
    Kind kind = Kind::before_statement;

    friend std::strong_ordering operator<=>(const Anchor&, const Anchor&) = default;
};

/// What is known at a place in the walk through the design.
struct Context {
    const Region* region = nullptr;
    std::string armed;  ///< An expression that is true while evaluations count.
    std::string fault;  ///< An expression for the input that selects a fault. Empty where there are to be no hooks.
    const ast::ProceduralBlockSymbol* reset_block = nullptr;  ///< Set for the test of an asynchronous reset.
    const AsynchronousBlock* loading = nullptr;  ///< Set in the parts of such a block that a control can run.
    std::optional<Branch> enclosing;
    const ast::SubroutineSymbol* subroutine = nullptr;
    const Edits* renames = nullptr;  ///< In a function: its result is a variable of another name in the twin.
    const syntax::SyntaxNode* construct = nullptr;        ///< The statement or item that is being probed.
    const ast::AssignmentExpression* compound = nullptr;  ///< The `x |= ...` that is being probed, if it is one.

    [[nodiscard]] Context under(Branch branch) const {
        Context inner = *this;
        inner.enclosing = branch;
        return inner;
    }
};

/// The statement that reports an evaluation. Its key is the exclusive or of the expressions `scope` and `constant`.
/// `bits` lists its conditions, last one first, and then its outcome.
std::string probe_statement(const Elaboration& design, std::string_view scope, std::string_view constant,
                            std::size_t conditions, std::string_view bits);

class Probes {
public:
    explicit Probes(const Elaboration& design) : design_(design) {}

    struct Key {
        std::uint64_t value = 0;  ///< In the context's region.
        std::string code;         ///< An expression for it.
    };
    Key key(const Context& context, const syntax::SyntaxNode& node, const std::string& variant);

    struct Added {
        PointId id = 0;
        std::string code;  ///< The statement that reports an evaluation.
    };
    /// Adds the point at `node`, unless the region has it already. `bits` is an expression for its conditions, last one
    /// first, and then its outcome.
    Added add(const Context& context, const syntax::SyntaxNode& node, Point point, const std::string& bits);
    /// Puts statements, which may be none, at an anchor. Every construct of every region must come through here.
    void place(const Context& context, Anchor anchor, const std::string& code);
    void skip(const Context& context, const syntax::SyntaxNode& node, const std::string& reason);
    /// Lists the node as skipped if it is debug code, and says whether it is.
    bool skip_debug(const Context& context, const syntax::SyntaxNode* node);

    /// A constant for keys that is particular to a place in the source and a variant of what stands there.
    std::uint64_t salt(const syntax::SyntaxNode& node, const std::string& variant);
    Region& add_region(Region region) { return regions_.emplace_back(std::move(region)); }
    Point& point(PointId id) { return points_[id]; }

    /// Moves the tables into `table`, and adds the probe statements to `edits`. Returns each point's new id.
    std::vector<PointId> finish(DecisionTable& table, Edits& edits);

private:
    struct Placed {
        std::string armed;
        std::vector<std::string> variants;
    };
    struct Site {
        std::set<std::uint64_t> salts;
        std::set<const Region*> regions;
    };

    const Elaboration& design_;
    std::deque<Region> regions_;
    std::vector<Point> points_;
    std::vector<std::string> signatures_;  ///< Of the points: their tokens, whatever the layout.
    std::map<std::pair<const Region*, std::uint64_t>, PointId> known_;
    std::map<std::pair<const syntax::SyntaxNode*, std::string>, std::uint64_t> salts_;
    std::map<const syntax::SyntaxNode*, Site> sites_;  ///< By construct.
    std::map<Anchor, Placed> placed_;
    std::set<std::pair<const Region*, const syntax::SyntaxNode*>> already_skipped_;
    std::vector<Skipped> skipped_;
};

}  // namespace hilt
